"""Fixtures. Every test drives the installed programs, in folders and on ports of its own."""

import contextlib
import os

import pytest

from support import programs
from support.mock import Mock
from support.protocol import Client


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("DATA", "STATE", "CACHE", "CONFIG"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / name.lower()))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in programs.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def closing():
    """Takes things to close at the end of the test, last first."""
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def serve(closing):
    return lambda *options, **named: closing(programs.Server(*options, **named))


@pytest.fixture
def server(serve):
    return serve("--plain", "--open", "--guests")


@pytest.fixture
def join(closing):
    return lambda *arguments, **named: closing(Client(*arguments, **named))


@pytest.fixture
def play(closing):
    return lambda *arguments, **named: closing(programs.Player(*arguments, **named))


@pytest.fixture
def mock(closing):
    return closing(Mock())


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is not None and not hasattr(config, "workerinput"):
        def count(*outcomes):
            return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

        skipped = f", {count('skipped')} skipped" if count("skipped") else ""
        print(f"{count('passed')} passed, {count('failed', 'error')} failed{skipped}")
