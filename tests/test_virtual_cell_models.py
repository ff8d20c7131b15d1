"""The Virtual Cell's models, as they are installed."""

import gzip
import json
import math
import pathlib
import re
import shutil
import subprocess
import sys

import pytest
from PIL import ImageChops

from support.programs import PREFIX, TESTS, is_near, run, snapshot

WORLD = PREFIX / "share/cytosol/worlds/virtual-cell"
IN_BOTH = {"nucleus", "mitochondrion", "rough-er", "smooth-er", "golgi", "peroxisome", "ribosome"}
STRUCTURES = {"leaf-cell": IN_BOTH | {"chloroplast", "vacuole"},
              "liver-cell": IN_BOTH | {"lysosome"}}

# Where things are in a picture of a chain: left, top, right, bottom.
ROTOR, LUMEN = (470, 130, 505, 160), (20, 175, 560, 250)


def numbers(values):
    return " ".join(map(str, values))


def sites(cell):
    return json.loads((WORLD / "sites.json").read_text())[cell]


def differ(a, b, box=None):
    return ImageChops.difference(a.crop(box), b.crop(box)).convert("L").getextrema()[1] > 60


def test_every_model_loads_cleanly():
    files = sorted(WORLD.glob("*.wr[lz]"))
    reports = map(json.loads, run("cytosol-tool", "info", "--json", *files).stdout.splitlines())
    by_name = {pathlib.Path(report["file"]).name: report for report in reports}
    assert {name: report["warnings"] for name, report in by_name.items()} == {
        file.name: [] for file in files}
    assert {name for name, report in by_name.items() if not report["triangles"]} == {
        "motion.wrl", "parts.wrl"}


def test_the_build_installs_all_that_is_generated_and_gives_the_same_bytes_again():
    generate = TESTS.parent / "data/worlds/virtual-cell/generators/generate.py"
    made = pathlib.Path("made")
    made.mkdir()
    subprocess.run([shutil.which("python3") or sys.executable, "-B", generate, made], check=True)
    assert (made / "sites.json").exists()
    assert [file.name for file in made.iterdir()
            if file.read_bytes() != (WORLD / file.name).read_bytes()] == []


@pytest.mark.parametrize("cell", STRUCTURES)
def test_a_cell_names_none_of_its_organelles(cell):
    text = gzip.decompress((WORLD / f"{cell}.wrz").read_bytes()).decode()
    words = set(re.findall("[a-z]{4,}", text.lower()))
    assert "cytoskeleton" in words
    assert not [word for word in words for name in STRUCTURES[cell] if name[:5] in word]


@pytest.mark.parametrize("cell", STRUCTURES)
def test_every_structure_has_sites_in_the_open(cell):
    found = sites(cell)
    assert set(found) == STRUCTURES[cell] and min(map(len, found.values())) >= 3

    # They all face one way, so one picture from far off looks down every line of sight.
    everywhere = [site for places in found.values() for site in places]
    (*axis, angle), = {tuple(site["orientation"]) for site in everywhere}
    pitch, away, span, size = angle * axis[0], 600, 80, 800
    ahead, up = (0, -math.sin(pitch), math.cos(pitch)), (0, math.cos(pitch), math.sin(pitch))
    beads = "".join(
        f"Transform {{ translation {numbers(p + 0.5 * a for p, a in zip(site['position'], ahead))} "
        "children Shape { geometry Sphere { radius 0.2 } } }" for site in everywhere)
    picture = snapshot(
        f"Viewpoint {{ position {numbers(away * a for a in ahead)} orientation 1 0 0 {pitch} "
        f"fieldOfView {2 * math.atan(span / 2 / away)} }} NavigationInfo {{ avatarSize 200 }} "
        f'Inline {{ url "{(WORLD / cell).as_uri()}.wrz" }} {beads}', size=f"{size}x{size}")

    def pixel(position):
        depth, height = (sum(p * d for p, d in zip(position, way)) for way in (ahead, up))
        scale = size / span * away / (away - depth)
        return int(size / 2 + position[0] * scale), int(size / 2 - height * scale)

    assert [(name, site["position"]) for name, places in found.items() for site in places
            if not is_near(picture.getpixel(pixel(site["position"])), (255, 255, 255))] == []


def chain(name, time, flow=(0,) * 8, gradient=0, synthase=0, leak=0):
    inputs = {"flow": "MFFloat", "gradient": "SFFloat", "synthase": "SFFloat", "leak": "SFFloat"}
    return snapshot(f"""
        EXTERNPROTO Chain [ {" ".join(f"eventIn {t} set_{n}" for n, t in inputs.items())} ]
          "{(WORLD / name).as_uri()}-chain.wrl"
        Viewpoint {{ position 0 0 200 fieldOfView 0.135 }}
        DEF C Chain {{ }}
        DEF S Script {{
          {" ".join(f"eventOut {t} {n}" for n, t in inputs.items())}
          url "javascript: function initialize() {{
            flow = new MFFloat({", ".join(map(str, flow))});
            gradient = {gradient}; synthase = {synthase}; leak = {leak};
          }}"
        }}
        {" ".join(f"ROUTE S.{n} TO C.set_{n}" for n in inputs)}
        """, "--time", time, size="600x290")


@pytest.mark.parametrize("name", ["respiratory", "light"])
def test_a_chain_follows_its_inputs(name):
    dead = chain(name, 0.7)
    assert not differ(dead, chain(name, 1.9))

    # Each input moves its own things, and nothing else.
    assert differ(dead, chain(name, 0.7, synthase=1), ROTOR)
    for inputs in {"leak": 1}, {"flow": (1,) + (0,) * 7}, {"flow": (0,) * 7 + (1,)}:
        picture = chain(name, 0.7, **inputs)
        assert differ(dead, picture) and not differ(dead, picture, ROTOR), inputs

    def protons(picture):
        return sum(picture.crop(LUMEN).convert("L").histogram()[200:])

    low, high = (protons(chain(name, 0.7, gradient=g)) - protons(dead) for g in (0.3, 0.9))
    assert 2 * low < high < 4 * low


def test_half_the_rate_takes_twice_the_time():
    def running(rate, time):
        return chain("respiratory", time, (rate,) * 8, synthase=rate, leak=rate)

    fast = running(1, 0.8)
    assert not differ(fast, running(0.5, 1.6)) and differ(fast, running(0.5, 0.8))
