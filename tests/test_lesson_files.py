"""cytosol-server check-lesson, on good files and on the slips that a teacher makes."""

import itertools
import json
import pathlib
import random
import re

import pytest

from support.programs import PREFIX, TESTS, run

LESSONS = PREFIX / "share" / "cytosol" / "lessons"


def load(name):
    return json.loads((LESSONS / f"{name}.json").read_text())


def check(*texts, status=0):
    paths = [pathlib.Path(f"{number}.json") for number in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_text(text if isinstance(text, str) else json.dumps(text))
    return run("cytosol-server", "check-lesson", *paths, status=status)


def test_the_lessons_are_sound_and_the_manual_has_their_keys():
    manual = (TESTS.parent / "docs" / "teaching.md").read_text()
    for name in ("organelles", "respiration", "light-reactions"):
        key = check(load(name)).stdout
        assert key.endswith("three results or fewer. Points that the server marks: 90.\n")
        for case, proof in re.findall(r"^ {6}(\w.*) — (.*)", key, re.M):
            assert re.search(rf"^\| {re.escape(case)} \|.*{re.escape(proof)}", manual, re.M), case


def test_the_manuals_example_is_the_installed_one():
    manual = (TESTS.parent / "docs" / "lessons.md").read_text()
    example = re.search(r"```json\n(.*?)```", manual, re.S)[1]
    assert json.loads(example) == load("food-tests")
    assert "Milk powder — Biuret: violet" in check(example).stdout


def test_a_file_from_another_editor_reads_the_same():
    text = (LESSONS / "respiration.json").read_text()
    padded = text.replace('"fast", "slow"', '" fast", "slow "').replace("\n", "\r\n")
    assert check("\ufeff" + padded).stdout == check(text).stdout


@pytest.mark.parametrize("kept", [lambda tasks: tasks + tasks[-1:], lambda tasks: tasks[-1:]])
def test_no_explanation_can_go_unmarked(kept):
    lesson = load("food-tests")
    assert lesson["tasks"][-1]["kind"] == "explain"
    lesson["tasks"] = kept(lesson["tasks"])
    assert "only one “explain” task" in check(lesson, status=1).stderr


SLIPS = [
    ("food-tests", "id", "Food", "small letters"),
    ("food-tests", "titel", "x", "“titel” is not one of id, title,"),
    ("food-tests", "tasks", [], "tasks: the list is empty"),
    ("food-tests", "tasks 0 kind", "case", "item 1: “case” is not one of step, order,"),
    ("food-tests", "tasks 0 points", "5", "points: expected a whole number"),
    ("food-tests", "tasks 0 noun", None, "“noun” is missing"),
    ("food-tests", "tasks 0 page", "Reagents", "“Reagents” is not among the pages"),
    ("food-tests", "tasks 0 settings 0 place", "labb", "no place “labb”; it has lab, leaf-cell"),
    ("food-tests", "tasks 0 settings 0 place", "leaf-cell", "“Cornflour” needs a “site”"),
    ("food-tests", "tasks 0 candidates 1 name", "Cornflour", "“Cornflour” is there twice"),
    ("food-tests", "tasks 0 candidates 1 results", ["blue"], "each of the 3 tests, and has 1"),
    ("food-tests", "tasks 0 candidates 1 results 2", "violet", "tells “Glucose” from “Milk powder"),
    ("food-tests", "tasks 0 candidates 1 results 2", "Blue", "spelt both “blue” and “Blue”"),
    ("food-tests", "tasks 0 candidates 1 results 2", "ｂlue.", "spelt both “blue” and “ｂlue.”"),
    ("food-tests", "tasks 0 draws", [{}] * 5, "draw 5 may find nothing left"),
    ("food-tests", "tasks 0 hints 0 cited", {"Iodine": "red"}, "no candidate gives “red”"),
    ("food-tests", "tasks 0 repair_points", 5, "repairs need a “control”"),
    ("organelles", "tasks 0 when", "box.activate", "“box.activate” names no object"),
    ("organelles", "tasks 1 candidates 0 site", "sac", "“leaf-cell” has no site “sac”"),
    ("organelles", "tasks 1 candidates 0 results 0", "negatve", "“negatve”, which is not in"),
    ("organelles", "tasks 1 draws 0 withhold Nucleus", "Catalase",
     "without “Catalase”: “Peroxisome” cannot be settled with three results"),
    ("organelles", "tasks 1 settings 0 lacks", [], "“Central vacuole” from “Lysosome”"),
    ("respiration", "tasks 0 hints 0 puts 0", "O2", "“O2” is not among the steps"),
    ("respiration", "tasks 1 count", 7, "“count” must be from 1"),
    ("respiration", "tasks 1 experiments 0 answers 0", "nil", "“nil” is not among the options"),
    ("respiration", "tasks 2 meters 0 levels slow", -100, "noise could turn one into the other"),
    ("respiration", "tasks 2 candidates 1 part", None, "“Complex I” needs a “part”"),
    ("respiration", "tasks 2 draws 0 from 0", "Healthy", "the control cannot be dealt"),
]


def edit(lesson, path, value):
    *steps, last = [int(step) if step.isdigit() else step for step in path.split()]
    place = lesson
    for step in steps:
        place = place[step]
    if value is None:
        del place[last]
    else:
        place[last] = value
    return lesson


def test_each_slip_is_named():
    files = [edit(load(name), path, value) for name, path, value, _ in SLIPS]
    errors = check(*files, "", '{\n  "id": “x”}', status=1).stderr.splitlines()
    causes = [slip[-1] for slip in SLIPS] + ["the file is empty", ":2:"]
    assert len(errors) == len(causes)
    for number, (error, cause) in enumerate(zip(errors, causes)):
        assert f" {number}.json" in error and cause in error


def test_no_edit_crashes_the_reader():
    def list_paths(value, path=""):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for name, member in members:
            if " " not in str(name):
                yield f"{path} {name}"
                if isinstance(member, (dict, list)):
                    yield from list_paths(member, f"{path} {name}")

    chance, files = random.Random(1), []
    for name in ("organelles", "respiration", "light-reactions"):
        for path in chance.sample(list(list_paths(load(name))), 120):
            value = chance.choice([None, 0, -1, 1e300, True, "", "x", [], {}, [[]], [{}], [None]])
            files.append(edit(load(name), path, value))
    done = check(*files, status=1)
    assert len(done.stderr.splitlines()) + done.stdout.count("Every case can") == len(files)


def test_a_table_passes_only_if_three_results_settle_each_case():
    chance, files, expected = random.Random(2), [], []
    for number in range(150):
        rows = [[chance.choice("+---") for _ in range(7)] for _ in range(chance.randint(2, 7))]
        lesson = dict(load("food-tests"), title=f"Table {number}")
        lesson["tasks"][0].update(
            tests=[{"name": f"T{i}", "conditions": "x"} for i in range(7)], hints=[], draws=[{}],
            candidates=[{"name": f"C{i}", "results": row} for i, row in enumerate(rows)])
        files.append(lesson)
        if all(any(sum(all(other[i] == row[i] for i in tests) for other in rows) == 1
                   for tests in itertools.combinations(range(7), 3)) for row in rows):
            expected.append(f"Table {number}")
    assert 20 < len(expected) < 130
    assert re.findall(r"^Table \d+", check(*files, status=1).stdout, re.M) == expected


@pytest.mark.parametrize("arguments, status, cause", [
    ([], 2, "give a lesson file"), (["none.json"], 1, "none.json"),
    (["--world", "playground", "x"], 1, "teaches no lessons")])
def test_wrong_usage(arguments, status, cause):
    assert cause in run("cytosol-server", "check-lesson", *arguments, status=status).stderr


def test_a_server_does_not_start_on_a_broken_lesson():
    pathlib.Path("class/lessons").mkdir(parents=True)
    pathlib.Path("class/lessons/Mine.JSON").write_text('{"id": "mine"}')
    done = run("cytosol-server", "--data", "class", "--listen", "127.0.0.1:0", status=1)
    assert "Mine.JSON: “title” is missing" in done.stderr
