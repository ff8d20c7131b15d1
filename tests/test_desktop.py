"""What an installation gives the desktop and the shell."""

import gzip
import os
import pathlib
import re
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from PIL import Image

from support.programs import PREFIX, TESTS, run

SHARE = PREFIX / "share"
APP = "org.cytosol.Cytosol"
PROGRAMS = ["cytosol", "cytosol-server", "cytosol-tool"]


def output_of(*command, **environment):
    done = subprocess.run(command, capture_output=True, text=True,
                          env={**os.environ, **environment})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_desktop_file_and_appstream_data_are_valid():
    desktop = SHARE / f"applications/{APP}.desktop"
    assert output_of("desktop-file-validate", desktop) == ""
    icon = re.search("^Icon=(.*)", desktop.read_text(), re.MULTILINE)[1]
    assert ElementTree.parse(SHARE / f"icons/hicolor/scalable/apps/{icon}.svg")

    metainfo = SHARE / f"metainfo/{APP}.metainfo.xml"
    output_of("appstreamcli", "validate", "--no-net", metainfo)
    component = ElementTree.parse(metainfo)
    site = component.find("url[@type='homepage']").text
    sizes = [Image.open(TESTS.parent / image.text.removeprefix(site)).size
             for image in component.iter("image")]
    assert len(sizes) > 1 and set(sizes) == {(1366, 768)}

    version = run("cytosol", "--version").stdout.split()[1]
    assert component.find("releases/release").get("version") == version
    assert (TESTS.parent / "debian/changelog").read_text().startswith(f"cytosol ({version})")


def opens_with_cytosol(kind):
    only_ours = {"XDG_DATA_DIRS": str(SHARE), "PATH": f"{PREFIX / 'bin'}:{os.environ['PATH']}"}
    return output_of("gio", "mime", kind, **only_ours).split("\n")[0].endswith(APP + ".desktop")


def test_the_desktop_opens_links_with_cytosol():
    assert opens_with_cytosol("x-scheme-handler/cytosol")


@pytest.mark.parametrize("name", ["a.wrl", "a.wrz", "a.wrl.gz"])
def test_the_desktop_opens_worlds_with_cytosol(name):
    text = b"#VRML V2.0 utf8\n"
    pathlib.Path(name).write_bytes(text if name == "a.wrl" else gzip.compress(text))
    for folders in (f"{SHARE}:/usr/share", f"/usr/share:{SHARE}"):
        facts = output_of("gio", "info", "-a", "standard::content-type", name,
                          XDG_DATA_DIRS=folders)
        assert opens_with_cytosol(re.search("content-type: (.*)", facts)[1])


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_manual_page_is_sound_and_has_every_option(program):
    page = SHARE / f"man/man1/{program}.1"
    assert output_of("mandoc", "-Tlint", "-Wwarning", page) == ""
    text = re.sub(".\b", "", output_of("mandoc", "-Tutf8", page))
    asked = ["snapshot", "--help"] if program == "cytosol-tool" else ["--help"]
    for option in re.findall(r"^  (--(?!version)\S+)", run(program, *asked).stdout, re.MULTILINE):
        assert option in text
    assert run(program, "--version").stdout.split()[1] in text


@pytest.mark.parametrize("line, expected", [
    ("cytosol ", ["a.wrl"]),
    ("cytosol-tool sn", ["snapshot"]),
    ("cytosol-tool snapshot --ex", ["--exact"]),
    ("cytosol-tool snapshot a.w", ["a.wrl"]),
    ("cytosol-server --gue", ["--guests"]),
    ("cytosol-server --world vir", ["virtual-cell"]),
    ("cytosol-server --listen ", []),
    ("cytosol-server --data class backu", ["backup"]),
])
def test_the_shell_completes(line, expected):
    for name in ("a.wrl", "a.txt"):
        pathlib.Path(name).touch()
    words = line.split(" ")
    offered = output_of("bash", "-c", """
        . /usr/share/bash-completion/bash_completion; . "$1"
        COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3))
        _cytosol "$3"; echo "${COMPREPLY[@]}"
        """, "bash", SHARE / "bash-completion/completions" / words[0], line, *words,
                        PATH=f"{PREFIX / 'bin'}:{os.environ['PATH']}")
    assert offered.split() == expected


def test_the_debian_package_builds_with_the_libraries_that_dev_installs():
    control = (TESTS.parent / "debian/control").read_text()
    assert [name for name in output_of(TESTS.parent / "dev", "packages").split()
            if name.endswith("-dev") and name != "libc6-dev" and f" {name}," not in control] == []
