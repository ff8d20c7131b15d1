"""The installed Flatpak and its extension. flatpak/check builds them, and then runs this."""

import os
import pathlib
import shutil
import subprocess

import pytest
from PIL import Image

from support.listener import finish_module_1
from support.programs import PATIENCE, TESTS, wait_for
from support.reader import Reader
from support.window import Display

APP = "org.cytosol.Cytosol"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Flatpak keeps an application's files under the home folder."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("CYTOSOL_NO_DISCOVERY", "1")
    monkeypatch.chdir(tmp_path)


def in_sandbox(command, *arguments, options=(), **named):
    return subprocess.run(["flatpak", "run", f"--command={command}", *options, APP, *arguments],
                          text=True, stdout=subprocess.PIPE, timeout=5 * PATIENCE, **named)


def test_a_lesson_is_played_alone(closing):
    display = closing(Display())
    reader = closing(Reader(display))
    log = pathlib.Path("log")
    window = subprocess.Popen(
        ["flatpak", "run", "--die-with-parent", APP], stderr=log.open("w"),
        env={**os.environ, "DISPLAY": display.name, **reader.environment})
    try:
        points, out_of = finish_module_1(reader)
        assert points == out_of > 0
        assert not any("Cannot Show 3D" in item.name for item in reader.items())
        display.run("xdotool", "search", "--onlyvisible", "--class", "cytosol", "windowfocus",
                    "--sync", "key", "ctrl+q")
        wait_for(lambda: window.poll() == 0, "the window to close")
    finally:
        window.kill()
        print(log.read_text())
    assert list(pathlib.Path(f".var/app/{APP}/data/cytosol/alone").glob("*.sqlite"))


def test_the_sandbox_has_none_of_the_users_files():
    pathlib.Path("private").touch()
    assert in_sandbox("test", "-e", os.path.abspath("private")).returncode == 1
    assert in_sandbox("test", "-e", "/app/bin/cytosol").returncode == 0


def test_a_class_is_kept_only_where_it_will_last():
    def make(folder, *options):
        return in_sandbox("cytosol-server", "--data", folder, "account", "Ada",
                          options=["--env=CYTOSOL_PASSWORD=secret", *options],
                          stderr=subprocess.PIPE)

    assert "would forget" in make("/home/teacher/class").stderr
    assert make(os.path.abspath("class"), f"--filesystem={os.getcwd()}").returncode == 0
    assert pathlib.Path("class/class.sqlite").exists()


def test_the_extension_draws_a_molecule():
    assert any(line.startswith("Molecule") and "/app/extensions/" in line
               for line in in_sandbox("cytosol-tool", "plugins").stdout.splitlines())

    shutil.copytree(TESTS.parent / "examples/molecule-thing/world", "world")
    in_sandbox("cytosol-tool", "try", os.path.abspath("world"), check=True,
               options=[f"--filesystem={os.getcwd()}"], input="snapshot view.png\nquit\n")
    pixels = Image.open("view.png").convert("RGB").getdata()
    assert sum(red > 2 * max(others) + 60 for red, *others in pixels) > 2000, "no oxygen atoms"
