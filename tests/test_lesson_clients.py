"""Whole modules in the text client, and in the window by keyboard alone."""

import pathlib
import re
import subprocess

import pytest

from support.hands import KeyboardStudent, TextStudent
from support.learner import EXPLANATION, MODULES, ORGANELLES, RESPIRATION, WireStudent
from support.window import Display, Window


@pytest.fixture
def school(serve):
    return serve("--plain", "--open", "--guests", world="virtual-cell")


@pytest.fixture
def at_keyboard(school, closing):
    def at_keyboard(name="guest", **environment):
        display = closing(Display())
        student = closing(KeyboardStudent(school))
        url = student.url.replace("//", f"//{name}@")
        student.window = closing(Window(display, url, environment=environment))
        if name != "guest":
            student.window.type("pw")
        student.window.wait_for_title("Laboratory")
        return student
    return at_keyboard


@pytest.mark.parametrize("module", MODULES)
def test_a_module_in_the_text_client(school, closing, play, module):
    student = closing(TextStudent(school))
    student.player = play(student)
    student.choose_lesson(module)
    student.finish()
    assert student.points == 90
    assert "You earned 90 of 90" in str(student.player.output)
    assert f"    {EXPLANATION}" in student.player.output.lines


@pytest.mark.parametrize("module", MODULES)
def test_a_module_by_keyboard_with_no_graphics(at_keyboard, module):
    student = at_keyboard(GDK_GL="disable")
    student.choose_lesson(module)
    student.finish()
    assert student.points == 90
    assert EXPLANATION in [entry["text"] for entry in student.book.values()]
    assert "arkup" not in str(student.window.log)

    student.window.do("key", "h")
    student.window.wait_for_title("Laboratory")


def test_a_double_click_does_not_press_a_button_of_the_next_form(at_keyboard):
    settings = pathlib.Path("config/gtk-3.0/settings.ini")
    settings.parent.mkdir(parents=True)
    settings.write_text("[Settings]\ngtk-double-click-time=600000\n")
    student = at_keyboard(GDK_GL="disable")
    student.choose_lesson(ORGANELLES)
    student.reach("Specimen A")
    student.claim(*student.investigate())

    next_goal, hint = (("mousemove", x, 708, "click", 1) for x in (300, 60))
    with student.one_call():
        student.window.do(*next_goal)
    assert student.form.title == "Specimen B"
    # Make a Claim is now where Next Goal was.
    with student.one_call():
        student.window.do(*next_goal, *hint)
    assert "The tutor asks" in student.form.words and "claim" not in student.form.questions


def test_closing_the_window_keeps_a_snapshot_and_the_last_letter_typed(school, closing,
                                                                       at_keyboard):
    first = closing(WireStudent(school, 'create "ada" "pw"'))
    first.choose_lesson(ORGANELLES)
    first.reach("When “positive” is not enough")
    first.call(first.me, "home")
    first.close()

    student = at_keyboard("ada")
    with student.one_call():
        student.window.do("key", "alt+3", "alt+s", "Escape")
    student.proceed()
    student.window.type("So far", then=None)
    student.window.close()

    again = closing(WireStudent(school, 'connect "ada" "pw"'))
    again.proceed()
    assert again.form.questions["text"]["value"] == "So far"
    assert [entry["title"] for entry in again.book.values() if "image" in entry] == [
        "Snapshot: Laboratory"]


def test_the_lab_book_is_exported_with_its_plots_and_pictures(school, closing, play):
    student = closing(TextStudent(school))
    player = student.player = play(student)
    student.choose_lesson(RESPIRATION)
    student.reach("Sample A")
    student.test("Pyruvate")
    player.send("photo The <i>crista")
    player.send("note " + "word " * 2500 + "end")
    player.send("export book.pdf")
    player.expect("^Saved book.pdf")
    assert re.search(r"Plot of Oxygen \(µM\) against Time \(s\)\. Sample A: from 2\d\d",
                     str(player.output))

    def run(*command):
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    text = run("pdftotext", "-layout", "book.pdf", "-")
    for expected in ["Lab book: Guest 1", "Done, 10 of 10", "Sample A: Pyruvate", "Oxygen (µM)",
                     "Time (s)", "The <i>crista", "page 2 of"]:
        assert expected in text
    assert len(re.findall(r"\bword\b", text)) == 2500
    assert re.search(r"image +800 +450", run("pdfimages", "-list", "book.pdf"))

    player.send("export missing/book.pdf")
    player.log.expect("missing/book.pdf")
