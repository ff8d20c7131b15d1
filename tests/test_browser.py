"""The browser client, in Chromium."""

import contextlib
import csv
import functools
import http.server
import json
import pathlib
import random
import re
import threading

import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from support.browser import Browser, BrowserStudent
from support.learner import EXPLANATION, ORGANELLES, RESPIRATION
from support.links import Station, link
from support.programs import DATA, run, wait_for
from support.protocol import Ref, read_values, write_values

MARKUP = '<img src=x onerror="document.title=1"><b>&amp;'


@pytest.fixture(scope="module")
def chromium():
    with contextlib.closing(Browser()) as browser:
        yield browser


@pytest.fixture
def page(chromium):
    yield chromium
    faults = chromium.list_faults()
    chromium.open("about:blank")
    assert faults == []


def enrol(names, world=DATA / "two-rooms"):
    """Returns the PINs. The IDs count from 1."""
    with open("list.csv", "w") as roster:
        csv.writer(roster).writerows([("ID", "Name"), *enumerate(names, 1)])
    slips = run("cytosol-server", "--data", "class", "--world", world, "roster", "list.csv").stdout
    return [line.rsplit(",", 1)[1] for line in slips.splitlines()[1:]]


def enter(page, server, name="ada"):
    page.open(server.ready["http"])
    page.sign_in(name, "pw", is_new=True)
    page.find(".rows li")
    page.settle()


def test_module_1_with_a_slip_over_tls_earns_full_marks(page, serve):
    pin, = enrol(["Alder"], "virtual-cell")
    server = serve(world="virtual-cell")
    page.open(server.ready["http"].replace("127.0.0.1", "school.test"))
    page.sign_in("1", "000")
    page.sees("not right", "[role=alert]")
    assert "Guest" not in page.text() and "account" not in page.text()

    page.sign_in("1", pin)
    student = BrowserStudent(page)
    page.find(".view > :not([hidden]) img[src$='lab.webp']")
    student.choose_lesson(ORGANELLES)
    student.finish()
    page.find(".view > :not([hidden]) img[src$='-cell.webp']")
    page.sees("Points: 90 of 90", ".goal-bar")
    page.press("Lab Book")
    page.sees(EXPLANATION, ".lab-book")

    page.press("Leave")
    page.find(".sign-in")
    assert "Alder" not in page.driver.page_source
    assert page.run("return [localStorage.length, sessionStorage.length, document.cookie]") == [
        0, 0, ""]
    grades = run("cytosol-server", "--data", "class", "--world", "virtual-cell", "grades").stdout
    assert grades.splitlines()[1].startswith("1,Alder,90")


def test_an_order_a_plot_and_a_page_at_the_width_of_a_phone(page, serve):
    page.open(serve("--plain", "--guests", world="virtual-cell").ready["http"])
    page.resize(320, 640)
    page.press("Join as Guest")
    student = BrowserStudent(page)
    student.choose_lesson(RESPIRATION)
    student.reach("Sample A")
    assert student.points == 20
    student.test("Pyruvate")
    assert page.find(".window .plot svg").accessible_name.startswith(
        "Plot of Oxygen (µM) against Time (s). Sample A: from 2")
    assert page.run("return document.activeElement.innerText").startswith("Pyruvate")
    assert page.run("return document.scrollingElement.scrollWidth") <= 320

    page.press("Shelf")
    page.sees(next(iter(student.shelf.values()))["title"], ".tabs")
    nodes = page.command("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in nodes if not node["ignored"]
             and node["role"]["value"] in ("button", "textbox", "tab", "image", "radio")]
    assert len(names) > 10 and all(names)
    page.resize(1366, 700)


def test_the_practice_by_keyboard_alone(page, serve):
    page.open(serve("--plain", "--open", world="virtual-cell").ready["http"])
    page.find("[name=name]:focus")

    def keys(*pressed):
        ActionChains(page.driver).send_keys(*pressed).perform()

    def tab_to(name):
        for _ in range(40):
            if page.driver.switch_to.active_element.accessible_name.startswith(name):
                return
            keys(Keys.TAB)
        raise AssertionError(f"Tab does not reach {name}")

    keys("ada", Keys.TAB, "pw", Keys.TAB, " ", Keys.ENTER)
    student = BrowserStudent(page)
    tab_to("Show Me")
    while student.form is None:
        keys(Keys.ENTER)
        student.catch_up()
    assert page.driver.switch_to.active_element.text == student.form.title
    keys(Keys.ESCAPE)
    assert page.text(".windows") == ""
    assert page.driver.switch_to.active_element.text == "Show Me"
    tab_to("Nearby")
    keys(Keys.RIGHT, Keys.RIGHT, Keys.TAB, Keys.TAB, "By keys")
    ActionChains(page.driver).key_down(Keys.CONTROL).send_keys("\n").key_up(Keys.CONTROL).perform()
    page.sees("By keys", ".lab-book article")


def test_players_text_stays_text(page, serve, join):
    pins = enrol([MARKUP, "Ben"])
    server = serve("--plain")
    other = join(server, f'connect "1" "{pins[0]}"')
    other.call(other.me, "dress", {"description": MARKUP})
    page.open(server.ready["http"])
    page.sign_in("2", pins[1])
    page.sees(MARKUP, ".person")

    other.send("say", MARKUP)
    other.send("emote", '#Bye|"0"|"x"|\r\n#Bye|')
    page.sees(f'{MARKUP} {MARKUP}\n\n{MARKUP} #Bye|"0"|"x"| #Bye|', ".log")
    page.press(f"About {MARKUP}")
    page.sees(MARKUP, ".window .words")
    assert page.run("return document.querySelectorAll('b, [onerror]').length") == 0

    page.find("[name=chat]").send_keys('/me says "é|~41\\}"\n')
    assert other.expect('Emote(?=.*"Ben")')[1:] == ["Ben", 'says "é|~41\\}"']


def test_the_policy_refuses_markup_and_inline_scripts(page, server):
    page.open(server.ready["http"])
    assert "TrustedHTML" in page.run(
        "try { document.body.innerHTML = '<b>' } catch (error) { return error.message }")
    assert page.run("document.body.setAttribute('style', 'opacity: 0');"
                    "return getComputedStyle(document.body).opacity") == "1"
    assert len(page.list_faults()) == 2


def test_values_survive_the_page(page, server):
    chance = random.Random(9)

    def invent(depth):
        return chance.choice([
            lambda: "".join(chance.choices('a ~4F"\\|{},#é\n\u2028\ufeff🦠', k=chance.randrange(9))),
            lambda: chance.randint(-10 ** 12, 10 ** 12), lambda: Ref(chance.randint(-1, 999)),
            lambda: chance.uniform(-1, 1) * 10.0 ** chance.choice([-30, 0, 3, 25]),
            lambda: [invent(depth + 1) for _ in range(chance.randrange(4 - depth))]])()

    values = [invent(0) for _ in range(500)]
    page.open(server.ready["http"])
    written = page.run("const wire = await import('/.web/wire.js');"
                       "return wire.write(wire.readValues(arguments[0]))", write_values(values))
    assert write_values(read_values(written)[0]) == write_values(values)


def test_the_rules_of_the_class(page, serve, join):
    pin, = enrol(["Alder"])
    run("cytosol-server", "--data", "class", "--world", DATA / "two-rooms", "account", "Tutor",
        "--wizard", password="wand")
    server = serve("--plain")
    teacher = join(server, 'connect "tutor" "wand"')
    page.open(server.ready["http"])
    page.sign_in("alder", pin)

    page.press("Raise Hand")
    page.sees("Lower Hand", ".top")
    teacher.send("board")
    student, fields = teacher.expect("Student")
    assert dict(fields)["hand"]

    teacher.call(teacher.me, "teach", "announce", MARKUP)
    page.sees(MARKUP, ".banner.teacher")
    teacher.call(teacher.me, "teach", "chat", 0)
    page.sees("turned the chat off", ".chat")
    assert not page.find("[name=chat]").is_displayed()

    page.press("Lab Book")
    page.find("[name=note]").send_keys("Half")
    teacher.call(teacher.me, "teach", "paused", 1)
    page.sees("Your teacher has paused the class.", ".notices")
    assert not page.find("[name=note]").is_displayed()
    page.press("Lower Hand")
    page.sees("Raise Hand", ".top")
    teacher.call(teacher.me, "teach", "paused", 0)
    page.sees("You can go on now.", ".notices")
    assert page.find("[name=note]:focus").get_property("value") == "Half"

    teacher.call(teacher.me, "teach", "leading", 1)
    page.sees("following your teacher", ".notices")
    page.press("Nearby")
    page.press("Use light")
    page.sees("following your teacher", ".toast")

    teacher.call(teacher.me, "teach", "pin", student)
    page.sees("new PIN", ".sign-in [role=alert]")


def test_a_call_whose_answer_was_lost_takes_effect_once(page, server, serve):
    enter(page, server)
    page.press("Lab Book")
    page.find("[name=note]").send_keys("First")
    page.run("tap.isDeaf = true")
    page.press("Add Note")
    wait_for(lambda: page.run("return tap.lost.includes('#Entry')"), "the server to store it")
    server.kill()
    page.run("tap.isDeaf = false")
    page.sees("Trying to join again", ".notices")
    serve("--plain", port=server.port)
    wait_for(lambda: page.find("[name=note]").get_property("value") == "", "the answer")
    page.settle()
    assert page.text(".lab-book .articles").count("First") == 1
    assert "Trying" not in page.text(".notices")

    page.find("[name=note]").send_keys("Half a")
    page.press("Leave")
    page.sign_in("ada", "pw")
    wait_for(lambda: page.find("[name=note]").get_property("value") == "Half a", "the draft")


def test_the_playground(page, serve, join):
    server = serve("--plain", "--open", world="playground")
    enter(page, server)
    other = join(server, 'create "ben" "pw"')
    ids = other.look()
    assert page.run("return [...document.querySelectorAll('.scenery .name')]"
                    ".some((name) => name.textContent == 'DNA model')")

    page.press("Use Field guide")
    x, _, z = other.expect("Pose")[1]
    thing = other.watch(ids["Field guide"])["position"]
    assert abs(complex(x - thing[0], z - thing[2])) == pytest.approx(2)
    page.press("Read", ".window")
    page.sees("field-guide.txt", ".window a")
    page.press("Use Lantern")
    page.press("Pick Up")
    page.press("Use To the garden")
    page.find(".view > :not([hidden]) img[src$='garden.webp']")
    page.sees("Lantern", ".carried")
    assert "ben" not in page.text(".rows")
    assert "picture" not in str(server.log)


def test_a_browser_is_not_sent_to_another_server(page, closing, play):
    home, annex = closing(Station("home")), closing(Station("annex"))
    link(home, annex)
    home.start(), annex.start()
    enter(page, home.server)
    page.press("Use To the garden")
    page.press("Use Annex")
    page.sees("a browser cannot follow", ".toast")

    ada = play(home, "ada", password="pw")
    page.sees("joined from somewhere else", ".sign-in")
    ada.send("go Annex")
    ada.expect("You have crossed")
    page.sign_in("ada", "pw")
    page.sees("You are on another server", ".sign-in")


def test_a_dot_is_where_the_renderer_draws_its_thing(page, serve):
    world = pathlib.Path("world")
    world.mkdir()
    (world / "room.wrl").write_text("""#VRML V2.0 utf8
        Viewpoint { position 1 3 9 orientation -2 1 0.5 0.3 fieldOfView 0.9 }
        Transform { translation -3 1 0 rotation 0 0 1 1 scale 2 2 2 children Transform {
          translation 0.5 0 0 children Shape { geometry Sphere { radius 0.05 } } } }""")
    run("cytosol-tool", "snapshot", world / "room.wrl", world / "room.png", "--size", "640x360")
    (world / "world.json").write_text(json.dumps({"id": "dots", "start": "room", "objects": {
        "top": {"parent": "SceneRoot"},
        "room": {"parent": "Room", "location": "top", "properties": {
            "picture": "room.png", "picture_viewpoint": {
                "position": [1, 3, 9], "orientation": [-2, 1, 0.5, 0.3], "fieldOfView": 0.9}}},
        "ball": {"parent": "VRMLButton", "location": "room", "published": ["focus"],
                 "properties": {"name": "Ball", "position": [-3, 1, 0], "scale": [2, 2, 2],
                                "orientation": [0, 0, 1, 1], "focus": [0.5, 0, 0]},
                 "verbs": {"activate": [{"do": "say", "text": "Boing"}]}}}}))
    enter(page, serve("--plain", "--open", world=world.resolve()))

    left, top, right, bottom = Image.open(world / "room.png").convert("L").getbbox()
    place = re.findall(r"[\d.]+", page.find(".dot").get_dom_attribute("transform"))
    assert list(map(float, place)) == pytest.approx([(left + right) / 2, (top + bottom) / 2], abs=1)
    page.find(".dot .target + circle").click()
    page.sees("Boing", ".log")


def test_another_site_cannot_open_the_socket(page, server):
    address = server.ready["http"]
    opens = """return new Promise((resolve) => {
        const socket = new WebSocket(arguments[0].replace("http", "ws") + ".web/socket");
        socket.onopen = () => resolve(true);
        socket.onerror = () => resolve(false);
    })"""
    page.open(address)
    assert page.run(opens, address)

    pathlib.Path("site").mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        page.open(f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()
    assert not page.run(opens, address)

    page.open(address.replace("127.0.0.1", "rebound.test"))
    assert "PIN" not in page.text()
