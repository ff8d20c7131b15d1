"""The three modules, played against the real server by students who see only what it sends."""

import collections
import itertools
import json
import math
import pathlib
import random
import re
import urllib.error
import urllib.request

import pytest

from support import textbook
from support.programs import PREFIX
from support.learner import EXPLANATION, LIGHT, MODULES, ORGANELLES, RESPIRATION, WireStudent

LESSONS = PREFIX / "share" / "cytosol" / "lessons"


@pytest.fixture
def school(serve):
    return serve("--plain", "--open", "--guests", world="virtual-cell")


@pytest.fixture
def enrol(closing):
    def enrol(server, lesson=None, sample=None, login="connect guest"):
        student = closing(WireStudent(server, login))
        if lesson:
            student.choose_lesson(lesson)
        if sample:
            student.reach(sample)
        return student
    return enrol


def add_lesson(name, edit=lambda lesson: None):
    lesson = json.loads((LESSONS / f"{name}.json").read_text())
    edit(lesson)
    pathlib.Path("class/lessons").mkdir(parents=True, exist_ok=True)
    pathlib.Path(f"class/lessons/{name}.json").write_text(json.dumps(lesson))


def names(student):
    return tuple(name for name, _ in student.claims.values())


def find_wrong(student, cited):
    """Returns an answer that the cited results rule out."""
    return next(name for name in student.suspects({}) if name not in student.suspects(cited))


@pytest.mark.parametrize("module, deals", [(ORGANELLES, 50), (RESPIRATION, 42), (LIGHT, 35)])
def test_fifty_students_earn_every_point(school, enrol, module, deals):
    students = []
    for _ in range(50):
        student = enrol(school, module)
        student.finish()
        assert student.points == sum(goal["out_of"] for goal in student.goals.values()) == 90
        assert "You earned 90 of 90" in student.form.words
        assert EXPLANATION in [entry["text"] for entry in student.book.values()]
        students.append(student)

    # Nobody has another's cases until there are no others left.
    assert len({names(student) for student in students[:deals]}) == deals
    assert len({names(student) for student in students}) == deals
    for student in students if module == ORGANELLES else []:
        assert len(set(names(student))) == 5
        assert len({"Rough ER", "Smooth ER"} & set(names(student))) == 1


def guess(question, chance):
    values = [value for _, value in question["options"]]
    if question["kind"] == "one":
        return chance.choice(values)
    count = chance.randint(1, 3) if question["kind"] == "many" else len(values)
    return chance.sample(values, min(count, len(values)))


def click_at_random(student, chance, clicks):
    """Presses any button of the open form, or any open goal. It is cannier than chance: it never
    wanders off or leaves the lesson, and it fills in a form before handing that in."""
    while clicks > 0:
        clicks -= 1
        form = student.form
        if form is None:
            student.proceed()
            continue

        label = chance.choice([*form.actions, None])
        if label is None or form.actions[label][1] in ("lessons", "begin"):
            goal = chance.choice([g for g in student.goals.values() if g["state"] == "open"])
            student.call(*goal["guide"][:2], *goal["guide"][2])
        elif form.actions[label][1] == "answer":
            answers = {name: guess(question, chance) for name, question in form.questions.items()}
            clicks -= sum(1 if isinstance(each, str) else len(each) for each in answers.values())
            student.try_press(label, **answers)
        else:
            student.try_press(label)


@pytest.mark.parametrize("module", MODULES)
def test_a_period_of_random_clicks_earns_little(school, enrol, module):
    """That is a click every three seconds for fifty minutes."""
    chance, students = random.Random(5), [enrol(school, module) for _ in range(8)]
    for student in students:
        click_at_random(student, chance, 1000)
        assert any("result" in entry for entry in student.book.values())
    scores = [student.points for student in students]
    print(module, scores, sum(scores) / len(scores))
    assert sum(scores) / len(scores) < 20


@pytest.mark.parametrize("module, sample", [(ORGANELLES, "Specimen A"), (LIGHT, "Sample A")])
def test_a_neighbours_answers_prove_nothing(school, enrol, module, sample):
    neighbour = enrol(school, module)
    neighbour.finish()
    name, evidence = neighbour.claims[sample]

    copier = enrol(school, module, sample)
    before = copier.points
    for test in copier.form.tests:
        copier.test(test)
    copier.press("Make a Claim")
    refusal = copier.try_press("Check My Claim", claim=name, evidence=evidence)
    assert "only your own results" in refusal

    # The name alone is never confirmed, and nor are results from another of one's own samples.
    copier.press("Check My Claim", claim=name, evidence=[])
    assert "Proved" not in copier.form.words and copier.points == before
    own = copier.form.values("evidence")[:3]
    copier.use(sample.replace("A", "B"))
    copier.press("Make a Claim")
    assert "only your own" in copier.try_press("Check My Claim", claim=name, evidence=own)


def test_nothing_that_is_sent_tells_one_deal_from_another(school, enrol):
    """Students in one cell with one kit differ only in where their pins are, and in colour."""
    views = collections.defaultdict(list)
    for _ in range(14):
        student = enrol(school, ORGANELLES, "Specimen A")
        markers = {name: dict(student.objects[number], position=0, orientation=0, colour=0)
                   for name, number in student.look().items() if name.startswith("Specimen")}
        assert len(markers) == 5
        view = [markers, [goal["text"] for goal in student.goals.values()], student.form.parts]
        views[student.room["name"], *student.form.tests].append(view)
    assert all(view == group[0] for group in views.values() for view in group)
    assert len(views) <= 5

    for name in ("sites.json", "course.json", "world.json", "../../lessons/organelles.json"):
        with pytest.raises(urllib.error.HTTPError):
            urllib.request.urlopen(student.assets + name)


def test_a_newcomer_is_taught_to_move_test_and_claim(school, enrol):
    student = enrol(school)
    assert "hold ↑" in student.goal["text"]
    student.send("move", [0, 1.6, 3], [0, 1, 0, 0])
    student.sync()
    assert "mentor" in student.goal["text"]
    student.use("Mentor")
    assert "Tube A" in student.goal["text"]

    student.use("Tube A")
    assert student.test("Microscope") == "cells"
    student.claim("Yeast", ["Microscope"])
    assert "fits all of these: Algae, Yeast." in student.form.words
    student.press("More Tests")
    student.finish()
    assert list(student.form.actions) == MODULES


def test_an_open_claim_is_answered_alike_whether_it_is_right_or_wrong(school, enrol):
    student = enrol(school, ORGANELLES, "Specimen A")
    left = student.suspects({"Protein synthesis": student.test("Protein synthesis")})
    replies = set()
    for name in left:
        student.claim(name, ["Protein synthesis"])
        replies.add(student.form.words.split("The tutor asks")[0].strip())
    assert len(left) > 2 and len(replies) == 1 and student.points == 0

    student.press("More Tests")
    student.solve_case()
    assert student.points == 18


@pytest.mark.parametrize("mistakes, points", [(1, 16), (2, 14), (4, 12)])
def test_contradicted_claims_cost_naming_points(school, enrol, mistakes, points):
    student = enrol(school, ORGANELLES, "Specimen A")
    name, cited = student.investigate()
    for count, wrong in enumerate([n for n in student.suspects({}) if n != name][:mistakes]):
        for _ in range(2):
            student.claim(wrong, cited)
        assert "ruled out" in student.form.words
        assert ("The tutor asks" in student.form.words) == (count > 0)
    student.claim(name, cited)
    assert student.points == points


def test_hints_come_in_three_steps_and_only_the_last_costs(school, enrol):
    student = enrol(school, ORGANELLES, "Specimen A")
    name, cited = student.investigate()
    student.press("Hint")
    student.press("Where can I read about this?")
    page, = [part["id"] for part in student.form.parts if part["kind"] == "page"]
    assert student.shelf[page]["title"] == "The structures of a cell"
    student.claim(name, cited)
    assert student.points == 18

    student.reach("Specimen B")
    student.use("Tutor")
    student.press("Where can I read about this?")
    results = {}
    student.press("Name a useful test (points lost: 6)")
    while len(student.suspects(results)) > 1:
        test = re.search(r"would help: (.*)\.", student.form.words)[1]
        results[test] = student.test(test)
        student.press("Hint")
    student.claim(*student.suspects(results), results)
    assert student.points == 18 + 12


def test_the_tutors_question_fits_the_claim(school, enrol):
    student = enrol(school, ORGANELLES, "Specimen A")
    student.claim("Nucleus", [])
    student.press("Hint")
    assert "hunch from its shape" in student.form.words

    student.press("More Tests")
    cited = {"Catalase": student.test("Catalase")}
    wrong = find_wrong(student, cited)
    student.claim(wrong, cited)
    assert f"were “{wrong}”. What would your “Catalase” test have shown?" in student.form.words


def test_pressing_hint_over_and_over_moves_no_button_and_costs_nothing(school, enrol):
    student = enrol(school, ORGANELLES, "Specimen A")
    name, cited = student.investigate()
    student.press("Make a Claim")
    bar = student.form.bar
    for count in range(4):
        student.press("Hint")
        assert student.form.bar == bar
        assert any(part["kind"] == "page" for part in student.form.parts) == (count > 0)
    student.claim(name, cited)
    assert student.points == 18


def test_the_tutor_points_to_the_vacuole_only_after_a_digestive_enzyme(school, enrol):
    students = (enrol(school, ORGANELLES, "Specimen A") for _ in range(50))
    student = next(each for each in students if each.room["name"] == "Leaf cell")
    student.test("Catalase")
    student.claim("Lysosome", ["Catalase"])
    student.press("Hint")
    assert "The tutor asks" in student.form.words and "digests" not in student.form.words


def test_lessons_that_are_left_to_do_come_before_finished_ones(school, enrol):
    student = enrol(school, ORGANELLES)
    student.finish()
    student.press(RESPIRATION)
    student.finish()
    assert list(student.form.actions)[-3:] == [LIGHT, "Try an extra case", ORGANELLES]


def test_a_class_that_takes_one_door_does_not_land_on_one_spot(school, enrol):
    students = [enrol(school) for _ in range(30)]
    for door, gap in (("Shrink into the leaf cell", 0.8), ("Back to the lab", 0.5)):
        for student in students:
            student.use(door)
        spots = [student.objects[student.me]["position"] for student in students]
        assert min(math.dist(*pair) for pair in itertools.combinations(spots, 2)) > gap


def test_the_tutor_offers_help_to_a_student_who_is_stuck(serve, enrol):
    add_lesson("organelles", lambda lesson: lesson.update(patience=1))
    student = enrol(serve("--plain", "--guests", world="virtual-cell"), ORGANELLES, "Specimen A")
    while "tutor" not in student.windows:
        student.wait("Text")
    assert student.windows["tutor"].endswith("?")


def test_a_diagnosis_needs_a_control_and_a_repair_needs_a_rerun(school, enrol):
    student = enrol(school, RESPIRATION, "Sample A")
    name, cited = student.investigate()
    failed = next(t for t in cited if cited[t] != textbook.RESPIRATION["Healthy"][t])
    unused = next(test for test in student.form.tests if test not in cited)
    student.run_control(unused)
    student.claim(name, cited)
    assert "you need a control" in student.form.words and student.points == 20
    assert "Choose what you claim" in student.try_press("Check My Claim", part="Membrane patch")

    student.run_control(failed)
    student.press("Make a Claim")
    assert student.form.words.strip() == "You have your control now. Check your claim again."
    student.claim(name, cited)
    assert student.points == 45 and "25 of 25 points" in student.form.words
    student.press("Make the Repair", part="Membrane patch")
    assert "did that work?" in student.form.words
    assert student.test(failed) == cited[failed] and "did not mend it" in student.form.words
    student.press("Try Another Repair")
    student.press("Make the Repair", part=textbook.REPAIRS[name])
    assert student.points == 45 and "did that work?" in student.form.words
    student.test(failed)
    assert student.points == 55 and "35 of 35 points" in student.form.words


def test_orders_and_predictions_are_marked(school, enrol):
    student = enrol(school, LIGHT, "The path of an electron")
    path = textbook.PATHS["Thylakoid membrane"]
    assert student.form.values("order") != path
    assert "all of them" in student.try_press("Check My Order", order=path[:-1] + path[:1])
    student.press("Check My Order", order=[path[0], path[5], *path[2:5], path[1], *path[6:]])
    student.press("Hint")
    assert "4 of 8" in student.form.words and "discovered first" in student.form.words
    student.work()
    assert student.points == 8

    student.press("Next Goal")
    form = student.form
    right = dict(zip(form.questions, textbook.OUTCOMES[form.title]))
    first = next(iter(right))
    wrong = next(value for value in form.values(first) if value != right[first])
    student.press("Run the Experiment", **{**right, first: wrong})
    student.form = form
    assert "finished" in student.try_press("Run the Experiment", **right) and student.points == 8


def test_traces_and_the_membrane_follow_the_result(school, enrol):
    student, other = (enrol(school, RESPIRATION, "Sample A") for _ in range(2))
    chain = student.look()["Electron transport chain"]
    other.look()
    others_view = dict(other.objects[chain])
    rates = collections.defaultdict(list)

    for sample in ("Sample A", "Sample B", "Healthy control"):
        student.use(sample)
        for test in student.form.tests[:7]:
            result = student.test(test)
            entry = list(student.book.values())[-1]
            plot = dict(entry["plot"])
            assert plot["x"] == ["Time", "s"] and plot["y"][:2] == ["Oxygen", "µM"]
            (_, start), *_, (seconds, end) = plot["series"][0][1]
            rate = int(re.search(r"(\d+) µM/min", entry["text"])[1])
            assert (start - end) / (seconds - 16) * 60 == pytest.approx(rate, abs=3)
            rates[result].append(rate)

            shown = student.objects[chain]
            assert shown["flow"][-1] == {"fast": 1, "slow": 0.3, "none": 0}[result]
            assert shown["leak"] == (test == "Pyruvate + uncoupler")

    assert max(rates["none"]) < min(rates["slow"]) <= max(rates["slow"]) < min(rates["fast"])
    assert len(set(rates["fast"])) > 1
    other.sync()
    assert other.objects[chain] == others_view


def test_work_is_refused_out_of_place_or_turn(school, enrol):
    student = enrol(school, ORGANELLES)
    assert "Collect an assay kit" in student.call(student.me, "test", 1, "Catalase")
    student.use("Assay kit")
    assert "another place" in student.call(student.me, "test", 1, "Catalase")
    assert student.call(student.me, "keep", 1, {"claim": "Nucleus"}) is None
    student.reach("Specimen A")
    lacking, = set(textbook.ORGANELLES["Nucleus"]) - set(student.form.tests)
    assert "no such test" in student.call(student.me, "test", 1, lacking)
    assert "no such part" in student.call(student.me, "test", 6, "Catalase")
    for verb in ("hand-in", "retake"):
        assert "your teacher" in student.call(student.me, verb, 1)
    first, second = enrol(school), enrol(school)
    assert "yourself" in first.call(second.me, "begin", "organelles")

    chance = random.Random(2)
    junk = [0, 1, 7, -1, 99, 2 ** 62, 1.5, "", "Catalase", [], [[]], [["claim", 3]],
            [["text", []]], [["evidence", [1, []]], ["claim", "Nucleus"]], [["order", "x"]]]
    for _ in range(400):
        verb = chance.choice(["show", "test", "keep", "answer", "hint", "guide", "begin",
                              "approach", "snapshot", "draft"])
        student.call(student.me, verb, *chance.choices(junk, k=chance.randrange(4)))
    assert student.points == 0


@pytest.mark.parametrize("module, sample", [(ORGANELLES, "Specimen C"), (LIGHT, "Sample B")])
def test_a_crash_midway_loses_nothing(serve, enrol, module, sample):
    server = serve("--plain", "--open", world="virtual-cell")
    before = enrol(server, module, sample, login='create "ada" "pw"')
    before.test(before.form.tests[0])
    before.press("Make a Claim")
    draft = {"claim": before.form.values("claim")[3], "evidence": before.form.values("evidence")}
    assert before.call(before.me, before.form.draft[0], *before.form.draft[1], draft) is None
    assert before.call(before.me, "draft", "Half a no") is None
    markers = {name: before.objects[number] for name, number in before.look().items()}
    server.kill()

    after = enrol(serve("--plain", world="virtual-cell"), login='connect "ada" "pw"')
    assert (after.goals, after.book, after.shelf) == (before.goals, before.book, before.shelf)
    assert after.objects[after.look()[sample]] == markers[sample]
    assert after.offers["draft"] == "Half a no"
    after.proceed()
    after.test(after.form.tests[0])
    after.press("Make a Claim")
    assert {name: part["value"] for name, part in after.form.questions.items()} == draft
    after.press("More Tests")
    after.finish()
    assert after.points == 90


def test_handing_in_pays_for_a_right_open_claim_and_a_retake_starts_afresh(serve, enrol):
    server = serve("--plain", "--solo", world="virtual-cell", secret="pw")
    student = enrol(server, ORGANELLES, "Specimen A", login='connect "me" "pw"')
    name, _ = student.investigate()
    student.claim(name, [])
    student.use("Specimen B")
    other, _ = student.investigate()
    student.claim(next(n for n in student.suspects({}) if n != other), [])
    entries = set(student.book)

    student.use("Back to the lab")
    student.use("Mentor")
    student.press("Hand In…")
    assert student.points == 0
    student.press("Hand It In")
    assert student.points == 6
    assert "closed" in student.call(student.me, "keep", 7, [["text", "late"]])

    student.press("Do this lesson again")
    assert student.points == 0
    student.finish()
    assert student.points == 90 and entries < set(student.book)


def test_the_same_picture_can_be_taken_twice(school, enrol):
    student = enrol(school)
    with urllib.request.urlopen(student.files, b"\xff\xd8\xff0") as answer:
        name = answer.read().decode()
    before = len(student.book)
    for caption in ("first", "second"):
        assert student.call(student.me, "snapshot", name, caption) is None
    assert len(student.book) == before + 2


def test_a_book_takes_sixty_snapshots_of_the_students_own(school, enrol):
    student, other = enrol(school), enrol(school)
    refusals = []
    for number in range(61):
        with urllib.request.urlopen(student.files, b"\xff\xd8\xff%d" % number) as answer:
            name = answer.read().decode()
        refusals.append(student.call(student.me, "snapshot", name, ""))
    assert refusals[:60] == [None] * 60 and "60 snapshots" in refusals[60]
    assert "not been uploaded" in other.call(other.me, "snapshot", name, "")


def test_an_early_finisher_gets_an_unmarked_case(school, enrol):
    student = enrol(school, RESPIRATION)
    student.reach("Oxygen in, no ATP out")
    assert "Sample C" not in student.look()
    student.finish()
    student.press("Try an extra case")
    student.solve_case()
    assert len(set(names(student))) == 3 and student.points == 90


def test_a_teachers_lesson_is_offered_and_rewording_it_keeps_the_work(serve, enrol):
    def start(login, edit=lambda lesson: None):
        add_lesson("food-tests", edit)
        server = serve("--plain", "--open", world="virtual-cell")
        return server, enrol(server, login=f'{login} "ada" "pw"')

    server, student = start("create")
    student.choose_lesson("Food tests")
    student.reach("Powder A")
    results = tuple(student.test(test) for test in student.form.tests)
    student.claim({("blue-black", "blue", "blue"): "Cornflour",
                   ("orange", "brick red", "blue"): "Glucose",
                   ("orange", "brick red", "violet"): "Milk powder",
                   ("orange", "blue", "blue"): "Table sugar"}[results], student.form.tests)
    assert student.points == 15

    for edit, points in [(lambda lesson: lesson["tasks"][0].update(noun="Jar"), 15),
                         (lambda lesson: lesson["tasks"][0]["candidates"].reverse(), 0),
                         (lambda lesson: None, 15)]:
        server.close()
        server, student = start("connect", edit)
        assert student.points == points and len(student.book) == 4
