"""The catalogue that ships, in a class where others speak English."""

import collections
import gettext
import re
import urllib.request

import pytest

from support.learner import MODULES, WireStudent
from support.programs import PREFIX, TESTS
from support.protocol import KEY, read_values, write_values

SPANISH = {english: spanish for english, spanish in gettext.translation(
    "cytosol", PREFIX / "share/locale", ["es"])._catalog.items() if isinstance(english, str)}
ENGLISH = {spanish: english for english, spanish in SPANISH.items()}
BACK = re.compile(SPANISH["Back to %s"] % "(.*)")


def look_up(value):
    if isinstance(value, list):
        return list(map(look_up, value))
    if not isinstance(value, str):
        return value
    if back := BACK.fullmatch(value):
        return "Back to " + back[1]
    return ENGLISH.get(value) or ": ".join(ENGLISH.get(part, part) for part in value.split(": "))


class Reading(WireStudent):
    """Keeps the titles, labels and goals as they were shown."""

    def __init__(self, server):
        self.shown = set()
        super().__init__(server)

    def read(self, line):
        name, values = super().read(line)
        if name == "Form":
            self.shown.update([self.form.title, *self.form.actions], *(
                (option[0] for option in part.get("options", [])) for part in self.form.parts))
        elif name == "Goal":
            self.shown.add(values[1])
        return name, values


class SpanishStudent(Reading):
    """The textbook is in English, so this student looks up what they are shown. Two options that
    were translated alike would look up as one, and cost them marks."""

    def send(self, command, *values):
        super().send(command, *values, *[{"locale": "es_MX.UTF-8"}] * (command == "hello"))

    def read(self, line):
        if line.startswith(("#Form|", "#Goal|")):
            super().read(line)
        match = re.match(r'(#\w+\|"\w{16}"\|)(.*)', line)
        return WireStudent.read(
            self, match[1] + write_values(look_up(read_values(match[2]))) if match else line)


@pytest.mark.parametrize("module", MODULES)
def test_two_languages_in_one_class_earn_the_same_marks(serve, closing, module):
    school = serve("--plain", "--guests", world="virtual-cell")
    ada, bea = students = closing(Reading(school)), closing(SpanishStudent(school))
    for student in students:
        student.choose_lesson(module)
        student.find_form()
    while working := [student for student in students if student.form.title != "What next?"]:
        for student in working:
            student.work()

    assert ada.points == bea.points == 90
    assert "You earned 90 of 90" in ada.form.words and "Has ganado 90 de 90" in bea.form.words
    assert "Make a Claim" in ada.shown and "Hacer una afirmación" in bea.shown
    assert [text for text in ada.shown if ENGLISH.get(text, text) != text] == []
    assert [text for text in bea.shown if SPANISH.get(text, text) != text] == []


@pytest.fixture
def pair(serve, join):
    server = serve("--plain", "--open", world="playground")
    ada, bea = (join(server, f'create "{name}" "secret"') for name in ("Ada", "Bea"))
    things = ada.look()
    bea.send("hello", 1, KEY, {"locale": "es"})
    for client in (bea, ada):
        client.drain()
    return ada, bea, things


def test_each_hears_what_the_other_does_in_their_own_language(pair):
    ada, bea, things = pair
    bea.send("call", 1, things["Bubble button"], "activate", [])
    assert ada.expect("Emote")[1:] == ["Bubble button", "clicks as Bea presses it."]
    assert bea.expect("Emote")[1:] == ["Botón de burbujas", "hace clic cuando Bea lo pulsa."]

    for verb, arguments, english, spanish in [
            ("take", [], "picks up “Lantern”.", "recoge «Farol»."),
            ("drop", [], "drops “Lantern”.", "suelta «Farol»."),
            ("take", [], "picks up “Lantern”.", "recoge «Farol»."),
            ("give", [bea.me], "gives “Lantern” to Bea.", "le da «Farol» a Bea.")]:
        ada.send("call", 2, things["Lantern"], verb, arguments)
        assert (ada.expect("Emote")[2], bea.expect("Emote")[2]) == (english, spanish)
    assert bea.call(things["Field guide"], "drop") == ("Fail", "No tienes «Guía de campo».")


def test_a_worlds_file_opens_in_the_readers_language(pair):
    ada, bea, things = pair
    for client, opening in ((ada, "Places."), (bea, "Lugares.")):
        client.send("call", 1, things["Field guide"], "open", [])
        with urllib.request.urlopen(client.assets + client.expect("File")[2]) as file:
            assert file.read().decode().startswith(opening)


def test_the_gardener_knows_the_places_in_spanish(pair):
    _, bea, _ = pair
    assert bea.call(bea.me, "go", "rincon")[0] == "Reply"
    bea.send("say", "llevame al RINCON lejano")
    assert bea.expect("Say")[1] == "Bea"
    name, words = bea.expect("Say")[1:]
    assert name == "Jardinero" and re.fullmatch(r"Sígueme: .*Rincón lejano\.", words)


def test_the_server_speaks_the_language_that_the_client_fell_back_on(serve, play, monkeypatch):
    server = serve("--plain", "--open", "--guests", world="playground")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("LANGUAGE", "gl:es")
    assert "Farol" in play(server).ids()


def test_no_screen_has_one_mnemonic_twice():
    def list_labels(name):
        source = (TESTS.parent / f"data/ui/{name}.ui").read_text()
        return {label for label in re.findall(r'translatable="yes">([^<]*_[^<]*)<', source)}

    screens = [[path.stem] for path in (TESTS.parent / "data/ui").glob("*.ui")]
    screens += [["class-page", "roster-page"], ["class-page", "marks-page"],
                ["class-page", "world-page", "lab-book"]]
    for screen in screens:
        keys = collections.defaultdict(list)
        for label in set().union(*map(list_labels, screen)) & SPANISH.keys():
            keys[re.search("_(.)", SPANISH[label])[1].lower()].append(label)
        assert [labels for labels in keys.values() if len(labels) > 1] == [], screen
