"""A wizard changes a running world, and exports it."""

import json
import pathlib
import random
import shutil
import sqlite3
import urllib.error
import urllib.request

import pytest

from support.programs import PREFIX, wait_for
from support.protocol import Ref, read_values
from support.window import Display, Window
from support.worlds import edited_world, make_wizard, world_with

MERLIN = 'connect "merlin" "wand"'
GREEN = (0, 255, 0)
CUBE = """#VRML V2.0 utf8
Shape { appearance Appearance { material Material { diffuseColor 0 0 0 emissiveColor 0 1 0 } }
        geometry Box { size 1 1 1 } }"""


@pytest.fixture
def start(serve, join):
    def start(data="class", **options):
        if not pathlib.Path(data).exists():
            make_wizard(data)
        server = serve("--plain", "--open", "--guests", data=data, **options)
        return server, join(server, MERLIN)

    return start


def order(wizard, *arguments):
    return wizard.call(wizard.me, "build", *arguments)


def build(wizard, *arguments):
    kind, value = order(wizard, *arguments)
    assert kind == "Reply", value
    return value


def drop(client, name, content):
    request = urllib.request.Request(f"{client.files}world/{name}", content.encode())
    return read_values(urllib.request.urlopen(request).read().decode())[0]


def status_of(url, data=None):
    try:
        return urllib.request.urlopen(url, data).status
    except urllib.error.HTTPError as error:
        return error.code


def describe(wizard):
    """All that is in the wizard's room, private properties included, by key."""
    room = wizard.watch(wizard.me)["location"]
    found = (order(wizard, "inspect", number) for number in wizard.watch(room)["contents"])
    return {reply[0]: reply[1:] for kind, reply in found if kind == "Reply"}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in pathlib.Path(folder).rglob("*") if path.is_file()}


def export(play, server, folder):
    merlin = play(server, "merlin", password="wand")
    merlin.send(f"build export {folder}")
    merlin.expect("^Exported")
    merlin.close()
    return files_in(folder)


def test_only_a_wizard_can_build(start, join, play):
    server, merlin = start()
    before = describe(merlin)
    build(merlin, "set", merlin.look()["light"], "name", "light")
    for student in (join(server), join(server, 'create "ada" "pw"')):
        light = student.look()["light"]
        for arguments in (["create", "Block", []], ["set", light, "name", "mine"], ["undo"],
                          ["clone", light, []], ["remove", light], ["inspect", light], ["redo"],
                          ["reload"]):
            for body in (student.me, merlin.me):
                assert student.call(body, "build", *arguments) == (
                    "Fail", "Only a wizard can build.")
        assert [status_of(student.files + "world/" + path) for path in ("", "world.json")] == [
            403, 403]
        assert status_of(student.files + "world/cube.wrl", CUBE.encode()) == 403
        assert '"build"' not in str(student.input)
    assert describe(merlin) == before


def test_others_watch_and_a_drag_is_one_step(start, join):
    server, merlin = start()
    ada = join(server)
    ids = ada.look()
    block = build(merlin, "create", "Block", {"position": [1, 0, 0]})
    assert ada.expect("Update")[:2] == [ids["hall"], "contents"]
    assert ada.watch(block)["name"] == "Block"

    for x in (2, 3, 4):
        build(merlin, "set", block, "position", [x, 0, 0], "one drag")
        assert ada.expect("Update") == [block, "position", [x, 0, 0]]
    assert build(merlin, "undo") == "Move “Block”"
    assert ada.expect("Update") == [block, "position", [1, 0, 0]]
    assert build(merlin, "undo") == "Add “Block”"
    assert ada.expect("Gone") == [block]
    assert order(merlin, "undo") == ("Fail", "There is nothing to undo.")
    build(merlin, "redo")
    build(merlin, "redo")
    assert ada.watch(block)["position"] == [4, 0, 0]

    # A clone has the verbs of its original, and values of its own.
    bell = build(merlin, "clone", ids["bell"], {"position": [0, 1, 0]})
    build(merlin, "set", ids["bell"], "url", "yard.wrl")
    assert [ada.watch(bell)[name] for name in ("name", "url")] == ["bell 2", "switch.wrl"]
    ada.send("call", 1, bell, "activate", [])
    assert ada.expect("Say")[1:] == ["bell 2", "Ding, Guest 1!"]


def test_an_edit_that_a_file_could_not_have_is_refused(start):
    _, merlin = start()
    ids = merlin.look()
    slider, portal = (build(merlin, "create", kind, []) for kind in ("Slider", "Portal"))
    build(merlin, "set", ids["light"], "state", 2)
    before = describe(merlin)

    for arguments, cause in [
        (["set", ids["light"], "position", [1, 2]], "must be an SFVec3f"),
        (["set", ids["light"], "states", 2], "less than “states”"),
        (["set", ids["light"], "colour", 1], "there is no property “colour”"),
        (["set", ids["light"], "memory", "{}"], "the server’s own"),
        (["set", ids["light"], "behaviour", "../x.js"], "must be a .js file in the world’s folder"),
        (["set", ids["joint"], "vrml_inputs", {"direction": "SFFloat"}], "must be an SFFloat"),
        (["set", slider, "drives", "joint.direction"], "cannot join an SFFloat to an SFRotation"),
        (["set", slider, "vrml_inputs", [Ref(3)]], "could not hold that value"),
        (["set", portal, "to", "attic"], "there is no Place or Room “attic”"),
        (["set", merlin.me, "name", "Gandalf"], "came about in play"),
        (["set", Ref(999), "name", "x"], "not here"),
        (["remove", ids["hall"]], "in world.json"),
        (["clone", ids["seedling"], []], "in world.json"),
        (["create", "Player", []], "is not one of Block"),
        (["create", "Block", [1]], "needs a name and a value"),
        (["demolish"], "not a way to build"),
    ]:
        kind, message = order(merlin, *arguments)
        assert kind == "Fail" and cause in message, arguments
    assert describe(merlin) == before
    assert build(merlin, "undo") == "Change the state of “light”"


def edit_at_random(merlin, chance):
    ids = {name: number for name, number in merlin.look().items()
           if name not in ("hall", "Merlin", "seedling")}
    target = chance.choice(sorted(ids.values()))
    numbers = [round(chance.uniform(0.1, 9), 3) for _ in range(4)]
    build(merlin, *chance.choice([
        ["create", chance.choice(["Block", "Label", "Dial", "Chart", "Portal", "Item"]), []],
        ["clone", target, {"position": numbers[:3]}],
        ["remove", target],
        ["set", target, "position", numbers[:3]],
        ["set", target, "orientation", numbers],
        ["set", target, "scale", numbers[:3]],
        ["set", target, "reach", numbers[0]],
        ["set", target, "description", f'“{numbers[0]}” \\ "🦠"\n'],
    ]))


def test_undo_and_redo_retrace_any_edits(start):
    _, merlin = start()
    chance, states = random.Random(9), [describe(merlin)]
    for _ in range(12):
        edit_at_random(merlin, chance)
        states.append(describe(merlin))
    for expected in reversed(states[:-1]):
        build(merlin, "undo")
        assert describe(merlin) == expected
    for _ in states[1:]:
        build(merlin, "redo")
    assert describe(merlin) == states[-1] != states[0]


def test_an_edited_world_survives_a_crash_and_is_rebuilt_from_its_export(start, join, play):
    server, merlin = start()
    chance = random.Random(4)
    for _ in range(25):
        edit_at_random(merlin, chance)
    cube = build(merlin, "create", "GenericIO", {
        "name": "cube", "url": drop(merlin, "My%20Cube.WRL", CUBE)[0], "position": [0, 0, 8]})
    build(merlin, "set", cube, "behaviour", drop(merlin, "answer.js", """
        behaviour({verbs: {activate: function () { return 42; }}});""")[0])
    unused = drop(merlin, "unused.wrl", CUBE + "\n")[0]
    built = describe(merlin)

    server.kill()
    server, merlin = start()
    assert describe(merlin) == built
    assert status_of(merlin.assets + unused) == 404
    assert status_of(merlin.assets + dict((row[0], row[-1]) for row in built["cube"][1])["url"]) \
        == 200
    first = export(play, server, "first")

    server, merlin = start(data="elsewhere", world="./first")
    assert describe(merlin) == built
    assert merlin.call(merlin.look()["cube"], "activate") == ("Reply", 42)
    assert export(play, server, "second") == first
    assert "cytosol-server:" not in str(server.log)


def test_an_export_has_nothing_private(start, join, play):
    world = world_with(diary={"parent": "GFSD", "script": """
        verbs: {activate: function (player) {
          this.memory.last = player.name; this.set('description', player.name); this.pass();
          this.clone().move(this.location);
        }}"""})
    for path in ("private/key.png", "lessons/quiz.json", "marks.csv", ".git/a.png", "files/a.txt"):
        pathlib.Path(world, path).parent.mkdir(exist_ok=True)
        pathlib.Path(world, path).write_text("" if path.startswith("files") else "Zuleika")
    pathlib.Path("outside.png").write_text("Zuleika")
    pathlib.Path(world, "link.png").symlink_to("../outside.png")
    for path in ("facts.sqlite", "private/key.sqlite"):
        sqlite3.connect(f"world/{path}").execute("CREATE TABLE t (a)").connection.close()

    server, merlin = start(data="world/class", world=world)
    diary = merlin.look()["diary"]
    assert join(server, 'create "Zuleika" "pw"').call(diary, "activate")[0] == "Reply"
    sqlite3.connect("world/class/class.sqlite").execute("VACUUM INTO 'world/copy.db'")
    build(merlin, "clone", diary, [])
    build(merlin, "set", diary, "position", [1, 1, 1])
    for path in ("private/key.png", "marks.csv", "class/class.sqlite", "copy.db", "link.png"):
        assert status_of(merlin.files + "world/" + path) == 404

    files = export(play, server, "out")
    assert {path for path in files if not path.endswith(".wrl")} == {
        "world.json", "diary.js", "facts.sqlite", "files/a.txt"}
    assert not any(b"Zuleika" in content for content in files.values())
    assert json.loads(files["world.json"])["objects"]["diary"]["properties"] == {
        "name": "diary", "position": [1, 1, 1]}


def test_a_course_is_exported_without_its_own_lessons(start, play):
    shutil.copytree(PREFIX / "share/cytosol/worlds/virtual-cell", "world")
    shutil.copytree(PREFIX / "share/cytosol/lessons", "world/lessons")
    shutil.move("world/lessons/food-tests.json", "world/lessons/ours.json")
    course = json.loads(pathlib.Path("world/course.json").read_text())
    pathlib.Path("world/course.json").write_text(
        json.dumps({**course, "lessons": course["lessons"] + ["ours"]}))

    files = export(play, start(world="./world")[0], "out")
    assert json.loads(files["course.json"]) == course
    assert not any(path.startswith("lessons") for path in files)
    assert "Mentor" in start(data="elsewhere", world="./out")[1].look()


def test_behaviours_are_reloaded_while_everyone_stays(start, join):
    server, merlin = start(world=world_with(oracle={
        "script": "verbs: {old: function () { return this.memory.n = 1; }}"}))
    ada = join(server)
    oracle, script = ada.look()["oracle"], pathlib.Path("world/oracle.js")
    assert ada.call(oracle, "old") == ("Reply", 1)

    script.write_text("behaviour({\n  verbs: {")
    kind, message = order(merlin, "reload")
    assert kind == "Fail" and "oracle.js" in message and "SyntaxError" in message
    assert ada.call(oracle, "old") == ("Reply", 1)

    script.write_text("behaviour({verbs: {ask: function () { return this.memory.n + 1; }}});")
    build(merlin, "reload")
    assert ada.call(oracle, "ask") == ("Reply", 2)
    assert ada.call(oracle, "old")[0] == "Fail"


def test_edits_that_no_longer_suit_the_file_wait_for_it(start):
    server, merlin = start(world=edited_world(lambda world: None))
    ids = merlin.look()
    build(merlin, "clone", ids["vote"], [])
    build(merlin, "set", ids["vote"], "name", "poll")
    build(merlin, "set", ids["light"], "name", "lamp")
    server.close()

    server, merlin = start(world=edited_world(lambda world: world["objects"].pop("vote")))
    server.log.expect("The edits to “vote-2” no longer suit")
    assert {"lamp", "poll", "vote 2"} & set(merlin.look()) == {"lamp"}
    server.close()
    assert {"lamp", "poll", "vote 2"} <= set(start(world=edited_world(lambda _: None))[1].look())


def test_the_text_client_builds_and_explains_bad_files(start, play):
    server, _ = start()
    merlin, ada = play(server, "merlin", password="wand"), play(server)
    for name, content in (("Green cube.wrl", CUBE), ("photo.wrl", "JFIF"), ("notes.txt", "")):
        pathlib.Path(name).write_text(content)

    merlin.send("build add Green cube.wrl")
    cube = merlin.expect(r"^(#\d+) green-cube \(GenericIO\)").group(1)
    merlin.send(f"build set {cube} position [0, 0, 8]")
    ada.send("move 0 0 9.5")
    ada.sees(GREEN)

    for command, cause in (("add photo.wrl", "not a VRML file"), ("add notes.txt", "a model"),
                           ("export .", "new or empty"), (f"set {cube} name Bob", "as in world"),
                           (f"set {cube}", "the ways to build")):
        merlin.send("build " + command)
        merlin.log.expect(cause)
    ada.send("build undo")
    ada.log.expect("Only a wizard")


def test_handles_move_turn_and_scale(start, join, closing):
    server, merlin = start()
    cube = build(merlin, "create", "GenericIO", {"url": drop(merlin, "cube.wrl", CUBE)[0]})
    merlin.close()
    window = closing(Window(closing(Display()), server.url.replace("//", "//merlin@")))
    window.type("wand")
    before = window.find(GREEN)
    ada = join(server)

    def grab(colour):
        return wait_for(lambda: find_tip(window.picture(), colour), "a handle")

    def becomes(name, test):
        return wait_for(lambda: test(*ada.watch(cube)[name]), name)

    window.do("key", "ctrl+b")
    wait_for(lambda: window.find(GREEN)[0] > before[0] + 100, "the pane")
    home = window.find(GREEN)
    window.click(GREEN)
    x, y = grab((237, 76, 64))
    window.drag((x, y), (x + 80, y + 30))
    becomes("position", lambda x, y, z: 1 < x < 2.5 and y == z == 0)
    window.do("key", "ctrl+z")
    becomes("position", lambda *position: position == (0, 0, 0))

    window.do("key", "ctrl+Page_Up", "ctrl+Page_Up")
    becomes("position", lambda *position: position == (0, 0.5, 0))
    window.do("key", "alt+t")
    # The picture glides after the server's value, and the handles go with it.
    wait_for(lambda: window.find(GREEN) == pytest.approx([home[0], home[1] - 29], abs=3), "rest")
    x, y = wait_for(lambda: find_tip(window.picture(), (64, 140, 255), far=60), "the ring of Z")
    window.drag((x, y), (x, y - 24))
    becomes("orientation", lambda x, y, z, angle: z == 1 and 0.2 < angle < 0.3)
    window.do("key", "ctrl+z")
    becomes("orientation", lambda *turn: turn[3] == 0)
    window.do("key", "alt+s")
    wait_for(lambda: not find_tip(window.picture(), (64, 140, 255), far=60), "the boxes")
    wait_for(lambda: abs(grab((237, 76, 64))[1] - (home[1] - 29)) < 6, "the box to be level")
    x, y = grab((237, 76, 64))
    window.drag((x, y), (x + 87, y))
    becomes("scale", lambda x, y, z: 1.8 < x < 2.2 and y == z == 1)
    window.do("key", "Delete")
    wait_for(lambda: ada.watch(cube) is None, "its removal")


def find_tip(picture, colour, far=0):
    """Returns a point in the rightmost handle of that colour, if it is that far off the middle."""
    for x in range(900, 672 + far, -2):
        for y in range(250, 600, 2):
            if all(max(abs(a - b) for a, b in zip(picture.getpixel((x, y + dy)), colour)) < 3
                   for dy in (-3, 0, 3, 5)):
                return x - 4, y
    return None
