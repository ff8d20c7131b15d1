"""Public files from many exporters, against values and pictures that other programs gave."""

import csv
import json
import math
import subprocess

import pytest
from PIL import Image, ImageChops, ImageStat

from support.programs import PREFIX, SHARED, needs_shared, run

pytestmark = needs_shared
CORPUS = SHARED / "corpus"

FROM_SIX_EXPORTERS = "@EXPORTERS@".split()


def rows():
    with open(CORPUS / "expected.tsv") as table:
        return {row["path"]: row for row in csv.DictReader(table, delimiter="\t")}


def agrees(row, found):
    if row["triangles"] and int(row["triangles"]) != found["triangles"]:
        return False
    box = list(map(float, row["bbox"].split()))
    return not box or found["bbox"] == pytest.approx(box, abs=0.02 * math.dist(box[:3], box[3:]))


def test_files_load_with_the_right_bounds_and_counts():
    wanted = {path: row for path, row in rows().items() if row["format"] == "vrml97"}
    done = subprocess.run([PREFIX / "bin" / "cytosol-tool", "info", "--json", *wanted],
                          cwd=CORPUS, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(results) == len(wanted)
    assert [r["file"] for r in results if not r["ok"] or not agrees(wanted[r["file"]], r)] == []


def difference(first, second):
    return max(ImageStat.Stat(ImageChops.difference(first, second)).mean)


@pytest.mark.parametrize("path", FROM_SIX_EXPORTERS)
def test_a_file_looks_the_same_opened_and_served(path, mock, play):
    run("cytosol-tool", "snapshot", CORPUS / path, "small.png", "--size", "320x240")
    reference = Image.open(CORPUS / rows()[path]["reference"]).convert("RGB")
    assert difference(Image.open("small.png").convert("RGB"), reference) < 4
