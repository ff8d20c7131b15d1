"""Lists of students, as schools' programs save them."""

import csv
import io
import pathlib
import random

import pytest

from support.programs import DATA, run

CLASS = [["007", "Zoë Alder"], ["0120", "Ángel de la Birch"]]
WORLD = ("--data", "class", "--world", DATA / "two-rooms")


def enrol(content, status=0):
    data = content if isinstance(content, bytes) else content.encode()
    pathlib.Path("list.csv").write_bytes(data)
    return run("cytosol-server", *WORLD, "roster", "list.csv", status=status)


def grades(*form):
    return list(csv.reader(io.StringIO(run("cytosol-server", *WORLD, "grades", *form).stdout)))


PLAIN = "ID,Name\r\n007,Zoë Alder\r\n0120,Ángel de la Birch\r\n"


@pytest.mark.parametrize("content", [
    PLAIN,
    "\ufeff" + PLAIN,
    PLAIN.encode("cp1252"),
    PLAIN.replace(",", "\t").encode("utf-16"),
    PLAIN.replace("\r\n", "\r").replace("ë", "e\u0308").replace("la B", "la\u00a0 B"),
    "sep=;\n\nBiology, period 2;;\n;;\nSURNAME;name;Student No.\nAlder;Zoë;007\n;;\n"
    "de la Birch;Ángel;0120",
    'name;id\nAlder, Zoë;007\nde la Birch, Ángel;"=""0120"""\n',
    "007, Zoë Alder\n0120, Ángel de la Birch",
    "Zoë Alder\t007\nÁngel de la Birch\t0120\n\n",
    PLAIN.replace("0120,", "ID,Name\r\n0120,"),
    # Moodle's participants, and Canvas's gradebook.
    '"First name","Last name","ID number","Email address",Groups\n'
    'Zoë,Alder,007,z@example.org,"a, b"\nÁngel,"de la Birch",0120,a@example.org,\n',
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5)\n,,,,,Manual Posting\n"
    '    Points Possible,,,,,10.00\n"Alder, Zoë",007,s1,zoe,A,9\n'
    '"de la Birch, Ángel",0120,s2,angel,A,\n"Student, Test",999,,abc123,A,\n',
])
def test_every_way_of_saving_gives_the_same_class(content):
    printed = list(csv.reader(io.StringIO(enrol(content).stdout)))
    assert [row[:2] for row in printed] == [["id", "name"], *CLASS]
    assert all(len(row[2]) == 6 and row[2].isdigit() for row in printed[1:])
    assert sorted(grades()) == [*CLASS, ["id", "name"]]


def test_an_email_address_will_do_for_an_id():
    enrol("Last Name,First Name,Email Address,ID number,Essay\nDate,,,,3 May\nPoints,,,,100\n"
          "Class average,,,,80\nCedar,Kim,kim@example.org,,80\n")
    assert grades()[1:] == [["kim@example.org", "Kim Cedar"]]
    assert grades("moodle") == [["Email address", "Name"], ["kim@example.org", "Kim Cedar"]]
    assert grades("canvas")[2] == ["Kim Cedar", "", "", "kim@example.org", ""]


def test_only_canvas_own_ids_go_in_its_id_column():
    enrol("Student,ID,SIS User ID,SIS Login ID,Section\nAlder,12,s1,a,X\n")
    enrol("ID,Name\n13,Birch\n")
    assert grades("canvas") == [["Student", "ID", "SIS User ID", "SIS Login ID", "Section"],
                                ["Points Possible", "", "", "", ""],
                                ["Alder", "12", "", "", ""], ["Birch", "", "13", "", ""]]


@pytest.mark.parametrize("content, message", [
    ("Title\r\n\r\nID,Name\r\n1,A\r\nx2,B\r\nX2,C", "Row 6: the ID “X2” is repeated from row 5"),
    ("ID,Name\n1,A\n,B", "Row 3: the ID is missing"),
    ("ID,Name\n1,A\n2,", "Row 3: the name is missing"),
    ("ID,Name\n1,A\n2,Birch, Ángel", "Row 3: it has more cells"),
    ("ID,Name\n1.23457E+11,A", "Row 2: a spreadsheet has rounded the ID"),
    ('ID,Name\n1,"A\n2,"B"\n', "Row 2: the ID or the name holds a line break"),
    ('ID,Name\n1,A\n2,"B\n', "Row 3: a quotation mark is opened"),
    ("ID,Student ID,Name\n1,2,A", "Row 1: it is not clear whether to use column 1, “ID”, or"),
    ("\nName,Form\nA,3", "Row 2: no column is headed “ID”"),
    ("ID,Form\n1,3", "Row 1: no column is headed “Name”"),
    ("Zoë Alder\nKim Cedar", "Row 1: expected the headings"),
    ("ID,Name\n", "no students"),
    (b"PK\x03\x04\x14\x00\x06\x00", "not a text file"),
    ("ID,Name\n" + "".join(f"{n},A\n" for n in range(1001)), "Row 1002: a class can have at most"),
], ids=lambda value: str(value)[:20])
def test_a_doubtful_list_is_refused_and_changes_nothing(content, message):
    enrol("ID,Name\n1,First")
    assert message in enrol(content, status=1).stderr
    assert grades()[1:] == [["1", "First"]]


def test_a_second_import_renames_and_keeps_pins():
    first = enrol(PLAIN).stdout.splitlines()[1]
    assert enrol("ID,Name\n007,Zoë Cedar").stdout.splitlines()[1] == first.replace("Alder", "Cedar")
    assert len(grades()) == 3


@pytest.mark.parametrize("seed", range(3))
def test_names_stay_text_and_an_export_can_be_imported(seed):
    chance = random.Random(seed)
    names = ["=HYPERLINK(1)", "+1", "-2", "@SUM(A1)", "<b>&amp;"] + [
        "x " + "".join(chance.choices("ab\"';=<é細", k=8)) for _ in range(30)]
    text = io.StringIO()
    csv.writer(text).writerows([["id", "name"], *([f"s{n}", name] for n, name in enumerate(names))])
    enrol(text.getvalue())

    exported = grades()
    assert sorted(name for _, name in exported[1:]) == sorted(
        "'" + name if name[0] in "=+-@" else name for name in names)
    enrol(run("cytosol-server", *WORLD, "grades").stdout)
    assert grades() == exported
