"""One class in several languages. The tests have one of their own, made from the texts that
translators are given, in which every vowel has an accent."""

import pathlib
import random
import re
import subprocess

import pytest

from support.browser import Browser
from support.programs import BUILD, PREFIX, TESTS, run
from support.protocol import KEY, Ref

LOCALE = "qps"
ACCENTS = str.maketrans("aeiou", "áéíóú")
UNTRANSLATED = re.compile("[aeiou]")
SLOT = r"(%[-\d.$l]*[a-zA-Z]|\$\w+|\\.)"


def accent(text):
    return "".join(piece if i % 2 else piece.translate(ACCENTS)
                   for i, piece in enumerate(re.split(SLOT, text)))


@pytest.fixture(scope="module", autouse=True)
def catalogue(tmp_path_factory):
    sources = [name for name in (TESTS.parent / "po/POTFILES").read_text().split()
               if name.endswith((".c", ".h", ".js"))]
    template = subprocess.check_output(
        ["xgettext", "--from-code=UTF-8", "-k_", "-kN_", "-o-", *sources, BUILD / "po/texts.pot"],
        cwd=TESTS.parent, text=True, stderr=subprocess.DEVNULL)
    translation = re.sub(r'^msgid (?!""\nmsgstr)((?:".*"\n)+)msgstr ""\n',
                         lambda match: f"msgid {match[1]}msgstr {accent(match[1])}", template,
                         flags=re.MULTILINE)
    folder = PREFIX / "share/locale" / LOCALE / "LC_MESSAGES"
    folder.mkdir(parents=True, exist_ok=True)
    # Another worker's server may be reading it.
    draft = folder / tmp_path_factory.getbasetemp().name
    subprocess.run(["msgfmt", "-o", draft, "-"], input=translation, text=True, check=True)
    draft.replace(folder / "cytosol.mo")


def speaking(client, locale):
    client.drain()
    client.send("hello", 1, KEY, {"locale": locale})
    return client


def list_shown(directive, *values):
    """The texts of a directive that a student reads."""
    if directive == "Form":
        yield values[1]
        for part in map(dict, values[3]):
            yield from (part.get(name, "") for name in ("label", "text"))
            for option in part.get("options", []):
                yield from option[:1] + option[3 if part["kind"] == "actions" else 2:]
    elif directive in ("Entry", "Page", "Object"):
        fields = dict(values[1])
        if fields.get("Class") != "Player":
            for name in ("name", "description", "title", "text", "conditions", "sample"):
                yield str(fields.get(name, ""))
            yield from (text for term in fields.get("terms", []) for text in term)
    elif directive == "Update" and values[1] in ("name", "description"):
        yield values[2]
    elif directive in ("Goal", "Fail"):
        yield values[1]
    elif directive == "Text":
        yield from values[1:3]


def choose_answers(parts, chance):
    answers = {}
    for part in parts:
        values = [option[1] for option in part.get("options", [])]
        if part["kind"] == "text":
            answers[part["id"]] = "why"
        elif part["kind"] == "one":
            answers[part["id"]] = chance.choice(values)
        elif part["kind"] in ("many", "order"):
            answers[part["id"]] = chance.sample(values, min(part.get("most") or 99, len(values)))
    return answers


@pytest.mark.parametrize("lesson", ["first-steps", "organelles", "respiration", "light-reactions"])
def test_every_text_that_a_lesson_shows_is_translated(serve, join, lesson):
    client = speaking(join(serve("--plain", "--guests", world="virtual-cell")), LOCALE)
    chance, shown = random.Random(1), set()
    client.send("call", 1, client.me, "begin", [lesson])

    for number in range(2, 250):
        news = client.drain()
        shown.update(text for directive in news for text in list_shown(*directive))
        forms = [values for name, *values in news if name == "Form"]
        leads = [values[0] for name, *values in news if name == "Approach" and values[1:] == [1]]
        parts = [dict(part) for part in forms[-1][3]] if forms else []
        actions = [option for part in parts if part["kind"] == "actions"
                   for option in part["options"] if option[1] != "begin"]
        if leads:
            room = client.watch(client.me)["location"]
            client.send("watch", room, *client.watch(room)["contents"])
            client.send("call", number, leads[-1], "activate", [])
        elif actions:
            _, verb, arguments, *_ = chance.choice(actions)
            answers = choose_answers(parts, chance)
            client.send("call", number, client.me, verb, [*arguments, answers])
        else:
            client.send("call", number, client.me, "guide", [chance.randrange(-1, 8)])

    assert len(shown) > 50
    assert sorted(filter(UNTRANSLATED.search, shown)) == []


def test_one_room_hears_the_world_in_two_languages_and_each_other_as_typed(serve, join):
    server = serve("--plain", "--open", "--guests", world="playground")
    english = speaking(join(server, 'create "Onion skin" "secret"'), "en_GB.UTF-8")
    foreign = speaking(join(server), LOCALE + "_ZZ.UTF-8@euro")
    ids = english.look()
    assert foreign.look() == {name if number in (english.me, foreign.me) else accent(name): number
                              for name, number in ids.items()}

    english.send("say", "Onion skin")
    assert foreign.expect("Say")[1:] == ["Onion skin", "Onion skin"]
    assert english.call(Ref(12345), "activate") == ("Fail", "That is not here.")
    assert foreign.call(Ref(12345), "activate") == ("Fail", accent("That is not here."))
    foreign.close()
    server.log.expect("Guest 1 left")


@pytest.mark.parametrize("locale", ["", "../../locale/" + LOCALE, "C", 7, "x" * 5000])
def test_a_language_that_is_not_installed_is_english(server, join, locale):
    assert speaking(join(server), locale).call(Ref(12345), "activate")[1] == "That is not here."


@pytest.fixture
def comma(monkeypatch):
    """A locale with a decimal comma, and the tests' own language."""
    pathlib.Path("locales").mkdir()
    subprocess.run(["localedef", "-i", "es_ES", "-f", "UTF-8", "locales/es_ES.UTF-8"], check=True)
    monkeypatch.setenv("LOCPATH", str(pathlib.Path("locales").resolve()))
    monkeypatch.setenv("LC_ALL", "es_ES.UTF-8")
    monkeypatch.setenv("LANGUAGE", LOCALE)
    # glibc does not free its copy of LOCPATH.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def test_a_server_in_another_locale_changes_no_word_or_number(comma, serve, join, play):
    server = serve("--plain", "--open", world="virtual-cell")
    client = join(server, 'create "Ada" "secret"')
    assert client.watch(client.look()["Bench"])["position"] == [2.6, 0, 0.2]
    client.send("move", [0.25, 1.6, 4.125], [0, 1, 0, 0.5])
    client.drain()
    client.close()
    server.log.expect(accent("%s left.") % "Ada")
    server.close()

    server = serve("--plain", world="virtual-cell")
    player = play(server, "Ada")
    assert accent("Laboratory") in player.ids()
    assert player.get("Ada", "position") == "{0.25, 1.6, 4.125}"

    # Before "hello", it is the client that translates.
    assert "name or password" in join(server, 'connect "Ada" "guess"').answer
    assert accent("name or password") in run(
        "cytosol-tool", "play", server.url.replace("//", "//Ada@"), password="guess",
        status=1).stderr


def test_only_the_signs_that_ask_for_it_are_translated(comma):
    def count_triangles(text, language):
        pathlib.Path("a.wrl").write_text(f"""#VRML V2.0 utf8
            Shape {{ geometry Text {{ string "{text}"
                                     fontStyle FontStyle {{ language "{language}" }} }} }}""")
        return re.search(r'"triangles": ?(\d+)',
                         run("cytosol-tool", "info", "--json", "a.wrl").stdout)[1]

    assert (count_triangles("Cell wall", "en-x-cytosol") == count_triangles("Céll wáll", "en")
            != count_triangles("Cell wall", "en"))


def test_the_browser_speaks_the_first_language_that_the_server_has(serve, closing):
    address = serve("--plain", "--guests", world="virtual-cell").ready["http"]
    page = closing(Browser())
    page.open(address, f"tlh,en-GB,{LOCALE}")
    page.sees("Join as Guest")

    page.open(address, f"tlh,{LOCALE}-XX,en")
    page.sign_in("nobody", "wrong")
    page.sees(accent("is not right"))
    page.press(accent("Join as Guest"))
    page.sees(accent("Mentor"), ".rows")
    assert not UNTRANSLATED.search(page.text().replace("Guest 1", ""))
    assert page.run("return document.documentElement.lang") == f"{LOCALE}-XX"

    # Both xgettext and the server have found every text.
    scripts = "".join(path.read_text() for path in (TESTS.parent / "data/web").glob("*.js"))
    words = page.run("return (await (await fetch('/.web/setup.json')).json()).words")
    assert words == {text: accent(text) for text in re.findall(r'_\("(.*?)"', scripts)}
