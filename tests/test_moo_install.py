"""What the installer for a MOO does without one. tests/conformance has the rest."""

import pathlib
import shutil

import pytest

from support.programs import PREFIX, run

DEMO = PREFIX / "share" / "cytosol" / "moo" / "demo"


def install(*options, url="moo://127.0.0.1:1", status=1):
    return run("cytosol-tool", "moo-install", url, *options, status=status).stderr


def test_no_password_goes_to_what_is_not_a_moo(server, monkeypatch):
    monkeypatch.delenv("CYTOSOL_PASSWORD", raising=False)
    assert "CYTOSOL_PASSWORD" in install(url=server.url, status=2)
    monkeypatch.setenv("CYTOSOL_PASSWORD", "secret")
    assert "not a MOO" in install(url=server.url)


@pytest.mark.parametrize("name, text, message", [
    ("world.json", '{\n"id": "a",}', "world.json:2:"),
    ("world.moo", "\ufeff// A note\r\n\r\n@object guide\r\nsay hello\r\n", "world.moo:4: expected"),
    ("world.moo", "@object guide\n@verb respond\nreturn 1;\n", "world.moo:2: this verb has no"),
    ("world.moo", "@property lonely\n", "world.moo:1: expected"),
])
def test_a_fault_is_named_before_connecting(name, text, message):
    shutil.copytree(DEMO, "world")
    pathlib.Path("world", name).write_text(text)
    assert message in install("--world", "world")


def test_the_demonstration_has_all_its_files():
    files = sorted(DEMO.glob("*.wrl"))
    named = {line.split('"')[3] for line in (DEMO / "world.json").read_text().splitlines()
             if line.strip().startswith('"url"')}
    assert named and named <= {file.name for file in files}
    assert run("cytosol-tool", "info", "--json", *files).stdout.count('"warnings":[]') == len(files)
