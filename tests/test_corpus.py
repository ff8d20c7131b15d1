"""Public files from many exporters, against values and pictures that other programs gave."""

import csv
import json
import math
import pathlib
import subprocess

import pytest
from PIL import Image, ImageChops, ImageStat

from support.programs import PREFIX, SHARED, needs_shared, run

pytestmark = needs_shared
CORPUS = SHARED / "corpus"

EXPORTERS = {
    "Blender": "castle/lights_materials/cubes_mesh.wrl",
    "Cosmo Worlds": "titania-tests/Geometry3D/TriangleSphere.wrl",
    "KiCad": "kicad/Button.3dshapes/Wurth/WS-TASV/Wurth_WS-TASV_4.1x2.8x1.9mm.wrl",
    "Titania": "titania-tests/Geometry3D/Achteck.wrl",
    "Wings 3D": "white-dune/docs/usage_docs/xwing_planet.wrl",
    "X3dToVrml97": "xj3d/Appearance/Texture-non2.wrl",
}

# Coin draws geometry that has no Shape around it. Clause 4.6.5 does not allow it as a child.
BARE_GEOMETRY = ["coin/vrml97/sensors/touch_and_fan_in.wrl",
                 "cybertown/worlds/cafe/vrml/slotbot.wrl"]


def rows():
    with open(CORPUS / "expected.tsv") as table:
        return {row["path"]: row for row in csv.DictReader(table, delimiter="\t")}


def agrees(row, found):
    if row["triangles"] and int(row["triangles"]) != found["triangles"]:
        return False
    box = list(map(float, row["bbox"].split()))
    return not box or found["bbox"] == pytest.approx(box, abs=0.02 * math.dist(box[:3], box[3:]))


def test_files_load_with_the_right_bounds_and_counts():
    wanted = rows()
    done = subprocess.run([PREFIX / "bin" / "cytosol-tool", "info", "--json", *wanted],
                          cwd=CORPUS, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(results) == len(wanted)
    wrong = [r["file"] for r in results if not r["ok"] or not agrees(wanted[r["file"]], r)]
    assert wrong == BARE_GEOMETRY


def difference(first, second):
    return max(ImageStat.Stat(ImageChops.difference(first, second)).mean)


def test_the_pitfalls_look_right():
    pitfalls = {path: row for path, row in rows().items() if path.startswith("pitfalls/")}
    assert pitfalls
    for path, row in pitfalls.items():
        run("cytosol-tool", "snapshot", CORPUS / path, "shown.png", "--size", "320x240")
        reference = Image.open(CORPUS / row["reference"]).convert("RGB")
        assert difference(Image.open("shown.png").convert("RGB"), reference) < 1.5, path


@pytest.mark.parametrize("path", EXPORTERS.values(), ids=EXPORTERS)
def test_a_file_looks_right_opened_and_served(path, mock, play):
    source = CORPUS / path
    run("cytosol-tool", "snapshot", source, "opened.png", "--size", "320x240")
    reference = Image.open(CORPUS / rows()[path]["reference"]).convert("RGB")
    assert difference(Image.open("opened.png").convert("RGB"), reference) < 5
    assert difference(Image.new("RGB", reference.size), reference) > 0.1

    # The player's field of view is not the standard's, so the file is opened again with theirs.
    pathlib.Path("wide.wrl").write_text(
        f'#VRML V2.0 utf8\nViewpoint {{ fieldOfView 1 }} Inline {{ url "{source.as_uri()}" }}')
    run("cytosol-tool", "snapshot", "wide.wrl", "opened.png")
    mock.files.update({f.name: f.read_bytes() for f in source.parent.iterdir() if f.is_file()})
    mock.add(url=source.name)
    served = play(mock).picture()
    assert served.getbbox() and difference(served, Image.open("opened.png").convert("RGB")) == 0
