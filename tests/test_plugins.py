"""Plugins as a third party builds them: against nothing but what is installed."""

import gzip
import json
import os
import pathlib
import re
import shutil
import subprocess

import pytest

from support.programs import DATA, PREFIX, TESTS, run, wait_for
from test_things import BLUE, SWITCH

LIBDIR = next(PREFIX.glob("lib*/**/pkgconfig")).parent
MOLECULE = TESTS.parent / "examples" / "molecule-thing"
ENVIRONMENT = {"PKG_CONFIG_PATH": str(LIBDIR / "pkgconfig"),
               "PATH": f"{PREFIX / 'bin'}:{os.environ['PATH']}"}


def shell(script, **options):
    done = subprocess.run(["sh", "-ec", script], env={**os.environ, **ENVIRONMENT}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture
def plugins(monkeypatch):
    folder = pathlib.Path(shutil.copytree(DATA / "counter-plugin", "plugins")).resolve()
    for name in "counter", "reader":
        shell(f"cc -shared -fPIC -Wall -Werror {name}.c -o lib{name}.so"
              " $(pkg-config --cflags --libs cytosol)", cwd=folder)
    monkeypatch.setenv("CYTOSOL_PLUGIN_PATH", f"{folder}::{folder}/.")
    return folder


def test_the_guide_works_word_for_word(tmp_path, monkeypatch):
    """All but the step that opens a window."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME")
    guide = (TESTS.parent / "docs" / "plugins.md").read_text().split("\n## The key file")[0]
    steps = [step for step in re.findall(r"```sh\n(.*?)```", guide, re.S) if "--window" not in step]
    output = shell("".join(steps))
    assert re.search(r"Ok: +1", output) and "Window: What shall be done with the cube?" in output
    assert re.search(r"^WeatherVane +Installed for you: .*plugin\n(?! )", output, re.M)
    manifest = pathlib.Path("weather-vane/org.cytosol.Cytosol.Plugin.WeatherVane.json")
    assert json.loads(manifest.read_text())["id"] == manifest.stem


@pytest.mark.parametrize("name, stem, class_name", [
    ("pH meter", "ph-meter", "PHMeter"), ("StopWatch2", "stop-watch2", "StopWatch2"),
    ("my_thing", "my-thing", "MyThing")])
def test_a_new_plugin_is_named_as_typed_and_overwrites_nothing(name, stem, class_name):
    run("cytosol-tool", "new-plugin", name)
    assert f"[Class {class_name}]" in pathlib.Path(name, f"{stem}.plugin").read_text()
    assert "exists" in run("cytosol-tool", "new-plugin", name, status=1).stderr


@pytest.mark.parametrize("name", ["../up", "2d", "", "a--b", "café", "generic", "Thing"])
def test_a_name_that_cannot_work_is_refused(name):
    run("cytosol-tool", "new-plugin", name, status=2)


def test_the_abi_matches_its_baseline_and_hides_the_rest():
    baseline = DATA / "plugin-abi-1.c"
    shell(f"cc -fsyntax-only -Wall -Werror '{baseline}' $(pkg-config --cflags cytosol)")
    exported = set(re.findall(r" T (\w+)", shell(f"nm -D '{LIBDIR}/libcytosol.so'")))
    assert exported >= set(re.findall(r"\b(cyt_\w+) \(", baseline.read_text()))
    assert all(name.startswith(("cyt_thing_", "cyt_value_")) for name in exported)
    assert "cyt_thing_new" not in exported


def test_the_reference_describes_the_api():
    reference = PREFIX / "share" / "doc" / "cytosol-1"
    if not reference.is_dir():
        pytest.skip("it was built without -Dreference=true")
    assert "another format" in (reference / "method.Thing.convert_geometry.html").read_text()


def test_each_broken_plugin_costs_only_its_class(plugins, mock, play):
    head = "[Plugin]\nModule=libcounter.so\nABI=1\n"
    for name, text in {
        "broken": head + "[Class Absent]\nParent=Generic\n[Class Orphan]\nParent=Nobody\n"
                         "[Class Hen]\nParent=Egg\n[Class Egg]\nParent=Hen\n",
        "old": head.replace("ABI=1", "ABI=0") + "[Class Old]\n",
        "lost": head.replace("counter", "nothing") + "[Class Lost]\n",
        "rival": head + "[Class Counter]\nParent=Generic\n",
        "garbled": "not a key file", "empty": head,
        "counter": "\ufeff" + (plugins / "counter.plugin").read_text().replace("\n", " \r\n"),
    }.items():
        (plugins / f"{name}.plugin").write_text(text)

    listed = map(json.loads, run("cytosol-tool", "plugins", "--json").stdout.splitlines())
    errors = {(pathlib.Path(line["file"]).stem, line["class"]): line["error"]
              for line in listed if line["error"]}
    causes = {("broken", "Absent"): "cyt_plugin_register_Absent", ("broken", "Orphan"): "“Nobody”",
              ("broken", "Hen"): "own ancestor", ("broken", "Egg"): "own ancestor",
              ("old", "Old"): "plugin ABI 0", ("lost", "Lost"): "libnothing.so",
              ("rival", "Counter"): "counter.plugin comes first",
              ("garbled", None): "not a key file", ("empty", None): "no [Class NAME]"}
    assert errors.keys() == causes.keys() and all(causes[key] in errors[key] for key in causes)

    counter = mock.add("Counter", SWITCH, state=2)
    for name in "Absent", "Orphan", "Hen", "Old", "Lost":
        mock.add(name, position=[50, 0, 0])
    player = play(mock)
    player.sees(BLUE)
    for _ in range(2):
        player.send(f"click #{counter}")
    mock.expect("call", 2, counter, "count", [2])
    wait_for(lambda: len(player.log.lines) == 5)


@pytest.mark.parametrize("notes, field, shown", [
    ("short.txt", "translation", r"Window: \{1\.0, 2\.0, 3\.0\}\n.*a few words"),
    ("short.txt", "children", "MFNode cannot travel"), ("short.txt", "mass", "no field “mass”"),
    ("long.txt", "translation", "Failed\n.*long.txt"),
    ("file:///etc/hostname", "translation", "may not read files")])
def test_a_thing_fetches_a_file_and_reads_a_field(plugins, mock, play, notes, field, shown):
    mock.files.update({"short.txt": b"a few words", "long.txt": b"x" * 101})
    mock.add("Reader", notes=notes, field=field)
    player = play(mock)
    wait_for(lambda: re.search(shown, str(player.output)), shown)


def test_try_explains_a_faulty_world():
    pathlib.Path("world").mkdir()
    assert "world.json" in run("cytosol-tool", "try", "world", status=1).stderr


def atom(name, x, element, kind="ATOM", location=" "):
    return (f"{kind:6}    1 {name:4}{location}UNK A   1    {x:8.3f}{30:8.3f}{30:8.3f}"
            f"  1.00  0.00          {element:>2}\n")


def test_the_molecule_plugin(mock, play, monkeypatch):
    shell(f"meson setup build '{MOLECULE}' -Dwerror=true -Dbuildtype=debug; meson compile -C build;"
          "meson test -C build")
    monkeypatch.setenv("CYTOSOL_PLUGIN_PATH", str(pathlib.Path("build").resolve()))
    text = (atom(" N", 96, "N") + atom(" CA", 97.45, "C") + atom(" SG", 100, "S", location="A")
            + atom(" SG", 120, "S", location="B") + "TER\n" + atom(" O", 104, "O", "HETATM"))
    mock.files.update({"a.pdb.gz": gzip.compress(text.encode()), "bad.pdb": b"<html>"})
    molecule = mock.add("Molecule", url="a.pdb.gz", position=[0, 0, -10])
    player = play(mock)

    def widths():
        """Of the sulphur in the middle, and of the water, in ångströms at 20 from the eye."""
        row = list(player.picture().crop((0, 360, 1280, 361)).getdata())
        yellow = sum(red > 40 and green > 0.9 * red and blue < red / 2 for red, green, blue in row)
        water = sum(red > 40 and green < red / 4 for red, green, _ in row)
        return pytest.approx([count * 2 * 20 * 0.5463 / 720 for count in (yellow, water)], abs=0.5)

    assert widths() == [3.3, 3.1]
    mock.set(molecule, "style", "Ball and stick")
    assert widths() == [0.9, 0.76]
    player.send(f"click #{molecule}")
    player.send("choose 3")
    assert widths() == [0, 0] and player.picture().getbbox() is not None
    assert mock.heard("call") == [] and str(player.log) == ""

    mock.set(molecule, "url", "bad.pdb")
    player.log.expect("bad.pdb: it has no ATOM or HETATM records")

    player = run("cytosol-tool", "try", MOLECULE / "world", input="look\n")
    assert player.stdout.count("helix [click]") == 3 and "!" not in player.stdout
