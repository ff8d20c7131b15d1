"""Runs the C tests, each in a process of its own."""

import os
import subprocess

import pytest

from support.programs import BUILD, DATA, PATIENCE, PREFIX, SHARED, TESTS


def cases():
    for source in sorted((TESTS / "unit").glob("test-*.c")):
        program = BUILD / "tests" / source.stem
        listing = subprocess.run([program, "-l"], capture_output=True, text=True, check=True).stdout
        paths = [line.lstrip("# ") for line in listing.splitlines()]
        yield from (pytest.param(program, path, id=path) for path in paths if path.startswith("/"))


@pytest.mark.parametrize("program, path", cases())
def test_unit(program, path):
    environment = {**os.environ, "CYTOSOL_SHARED": str(SHARED), "CYTOSOL_TEST_DATA": str(DATA),
                   "CYTOSOL_SERVER": str(PREFIX / "bin" / "cytosol-server")}
    done = subprocess.run([program, "-p", path], capture_output=True, text=True, errors="replace",
                          env=environment, timeout=5 * PATIENCE)
    told = [line for line in done.stdout.splitlines() if "-DEBUG" not in line]
    assert done.returncode == 0 and f"ok 1 {path}" in done.stdout, "\n".join(told) + done.stderr
    if "# SKIP" in done.stdout:
        pytest.skip(done.stdout.split("# SKIP")[1].splitlines()[0])
