"""A class that an earlier version stored opens whole. The folders are never written again."""

import shutil
import urllib.request

from support.learner import LIGHT, ORGANELLES, RESPIRATION, WireStudent
from support.programs import DATA, run


def test_format_1(serve, closing):
    shutil.copytree(DATA / "class-format-1", "class")
    assert run("cytosol-server", "--data", "class", "grades", "moodle").stdout.splitlines() == [
        f"ID number,Name,{ORGANELLES},{RESPIRATION},{LIGHT}",
        "002,Birch,0,15,", "003,Cedar,0,,10", "004,Elder,,,", "001,Álamo,28.5,,"]
    assert "Shown on paper" in run("cytosol-server", "--data", "class", "grades").stdout
    assert "give the --world" in run("cytosol-server", "--data", "class", "--world", "playground",
                                     "grades", status=1).stderr

    server = serve("--plain", world="virtual-cell")
    teacher = closing(WireStudent(server, "connect Tutor wand"))
    teacher.send("board")
    record = dict(teacher.wait("Class")[1][0])
    assert (record["title"], record["lesson"], record["chat"]) == ("Biology 2", "organelles", 0)

    student = closing(WireStudent(server, "connect 001 097519"))
    note, snapshot = list(student.book.values())[-2:]
    assert (len(student.book), student.points, note["text"]) == (8, 18, "Two membranes")
    assert urllib.request.urlopen(student.files + snapshot["image"]).read().endswith(b"picture")

    # The specimens that were dealt are the same ones, so the lesson can be finished.
    before = dict(student.book)
    student.finish()
    assert student.points == 90 and all(student.book[key] == before[key] for key in before)
