"""The suite runs against CYTOSOL_TEST_URL if that is set, and otherwise against cytosol-server.

The server needs the world beside this file, and must let players make accounts.
"""

import os

import pytest

from support.programs import TESTS
from support.student import Student


@pytest.fixture
def url(serve):
    return (os.environ.get("CYTOSOL_TEST_URL")
            or serve("--plain", "--open", world=TESTS / "conformance" / "world").url)


@pytest.fixture
def join(url, closing):
    return lambda *arguments, **named: closing(Student(url, *arguments, **named))


@pytest.fixture
def ada(join):
    return join()


@pytest.fixture
def ben(join):
    return join()
