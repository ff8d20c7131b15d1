"""Places and portals, carrying, files and avatars, on one real server."""

import gzip
import os
import pathlib
import random
import urllib.error
import urllib.request

import pytest
from PIL import Image

from support.links import allow_uploads, make_wizard
from support.programs import run, wait_for
from support.worlds import world_with

RED = "appearance Appearance { material Material { diffuseColor 0 0 0 emissiveColor 1 0 0 } }"


@pytest.fixture
def playground(serve):
    make_wizard()
    return serve("--plain", "--open", "--guests", world="playground")


def http(url, body=None):
    try:
        with urllib.request.urlopen(url, body) as answer:
            return answer.status, answer.read()
    except urllib.error.HTTPError as error:
        return error.code, b""


# Places

def test_portals_places_and_back(playground, play):
    ada = play(playground)
    assert "garden.wrl" in ada.get("To the garden", "beyond")
    ada.click("To the garden")
    assert "Pumpkin" in ada.ids() and "Dial" not in ada.ids()

    ada.send("go orch")
    ada.expect("^You are at: Orchard")
    ada.expect("^  Exit to Pond$")
    for place in ("Gate", "Pavilion"):
        ada.send("back")
        ada.expect(f"^You are at: {place}")
    ada.send("back")
    ada.log.expect("nowhere to go back to")
    ada.send("go Atlantis")
    ada.log.expect("no place called “Atlantis”")

    ada.send("wait 0.6")
    ada.send("move -2.3 1.6 -6.9")
    wait_for(lambda: "Pumpkin" in ada.ids(), "walking into the portal")
    ada.send("go annex")
    ada.log.expect("has not been linked")


def test_the_place_beyond_is_fetched_ahead(playground, play):
    ada = play(playground)
    ada.scene()
    ada.close()
    cached = [path.read_bytes() for path in pathlib.Path("cache").rglob("*") if path.is_file()]
    assert any(b"a lawn within a hedge" in content for content in cached)


def test_the_textures_beyond_are_fetched_ahead_and_once(mock, play):
    Image.new("RGB", (4, 4), "red").save("wall.png")
    mock.files.update({
        "room.wrl": 'Inline { url "wall.wrl" }', "wall.png": pathlib.Path("wall.png").read_bytes(),
        "wall.wrl": 'Shape { geometry Box {} appearance Appearance {'
                    ' texture ImageTexture { url "wall.png" } } }'})
    mock.add("Portal", beyond=["room.wrl"], position=[0, 50, 0])
    player = play(mock)
    wait_for(lambda: ("wall.png", 200) in mock.http.answers, "the texture")
    mock.add(url="room.wrl")
    red, green, _ = player.picture().resize((9, 9)).getpixel((4, 4))
    assert red > 200 and green < 50
    assert [name for name, _ in mock.http.answers] == ["room.wrl", "wall.wrl", "wall.png"]


def test_the_server_keeps_a_closed_or_guarded_way(serve, join):
    portal = {"parent": "Portal", "properties": {"to": "yard"}}
    server = serve("--plain", "--guests", world=world_with(
        shut={"parent": "Portal", "properties": {"to": "yard", "open": False}},
        guarded={**portal, "script": """verbs: { activate: function (player, word) {
            if (word !== 'please') fail('Ask nicely.');
            this.pass();
        } }"""}))
    ada = join(server)
    things, hall = ada.look(), ada.watch(ada.me)["location"]

    assert ada.call(things["shut"], "activate") == ("Fail", "“shut” is closed.")
    assert "must use yourself" in ada.call(ada.me, "go", "yard")[1]
    assert ada.call(things["guarded"], "activate", "now") == ("Fail", "Ask nicely.")
    assert ada.watch(ada.me)["location"] == hall
    assert ada.call(things["guarded"], "activate", "please")[0] == "Reply"
    assert ada.watch(ada.me)["location"] != hall
    assert "No way leads" in ada.call(ada.me, "back")[1]


def test_a_robot_finds_its_way(serve, join):
    def place(room, x):
        return {"parent": "Place", "location": None,
                "properties": {"room": room, "position": [x, 1.6, 0]}}

    def path(*ends, **more):
        return {"parent": "Path", "location": None, "properties": {"ends": ends, **more}}

    server = serve("--plain", "--guests", world=world_with(
        west=place("hall", -2), middle=place("hall", 0), east=place("hall", 2),
        island=place("hall", 9), lawn=place("yard", 0),
        one=path("west", "middle"), two=path("middle", "east"),
        shortcut=path("west", "east", open=False),
        ring={"parent": "Portal", "properties": {"to": "lawn", "position": [3, 0, 0]}},
        robot={"parent": "Robot", "properties": {"position": [-2, 0, 0], "pace": 20}, "script": """
            verbs: { send: function (player, key) {
                this.walkTo(find(key));
                return String(this.routeTo(find(key)));
            } },
            arrived: function (place) { find('ring').say('arrived in ' + this.location.name); },
            blocked: function (place) { this.say('blocked from ' + place.name); }"""}))
    ada = join(server)
    robot = ada.look()["robot"]
    assert ada.call(robot, "send", "island") == ("Reply", "null")
    assert ada.expect("Say")[2] == "blocked from island"
    assert ada.call(robot, "send", "lawn") == ("Reply", "middle,east,lawn")
    assert ada.expect("Say")[2].lower() == "arrived in yard"


@pytest.mark.parametrize("fields, fault", [
    ({"parent": "Portal", "properties": {"to": "yrad"}}, "no Place or Room “yrad”"),
    ({"parent": "Place", "properties": {"room": "nowhere"}}, "must be the key of a Room"),
    ({"parent": "Path", "properties": {"ends": ["hall"]}}, "two places"),
    ({"parent": "Item", "properties": {"weight": -1}}, "at least 0"),
    ({"parent": "Item", "properties": {"file": "files/../world.json"}}, "folder “files”"),
])
def test_faults_in_a_world_are_named(fields, fault):
    message = run("cytosol-server", "--data", "class", "--world", world_with(odd=fields),
                  "--listen", "127.0.0.1:0", status=1).stderr
    assert fault in message and "“odd”" in message


# Carrying

def test_take_give_drop_and_the_weight_limit(playground, play):
    ada, ben = (play(playground, name, "--create") for name in ("Ada", "Ben"))
    ben.scene()
    things = ada.ids()
    ada.click("Lantern")
    ada.send("choose 1")
    ben.expect("Ada picks up “Lantern”")
    ben.send(f"take #{things['Lantern']}")
    ben.expect("Ada has “Lantern”")
    ben.send(f"take #{things['Picture of a cell']}")
    ben.expect("cannot be picked up")

    for player in (ada, ben):
        player.send("go orchard")
        player.expect("^You are at: Orchard")
    pumpkin = ada.ids()["Pumpkin"]
    ada.send(f"take #{pumpkin}")
    ada.expect("cannot carry “Pumpkin” as well")
    ben.send(f"take #{pumpkin}")
    ada.expect("Ben picks up")
    ada.send(f"give #{things['Lantern']} #{things['Ben']}")
    ada.expect("Ben cannot carry “Lantern” as well")
    ben.send(f"drop #{pumpkin}")
    assert ben.get("Pumpkin", "position").startswith("{-6.99")
    ada.send(f"give #{things['Lantern']} #{things['Ben']}")
    ben.expect("gives “Lantern” to Ben")
    ben.send("bag")
    ben.expect("Carrying 1.5 of 10 kg")


def test_however_players_race_each_item_is_in_one_place(playground, serve, join):
    chance = random.Random(9)
    players = [join(playground, f'create "P{n}" "secret"') for n in range(3)] + [join(playground)]
    items = [players[0].look()[name] for name in ("Lantern", "Field guide", "Hand bell")]

    for player in players:
        player.send("call", 1000, items[0], "take", [])
    answers = [player.input.expect(r"^#(Reply|Fail)\|.*\|1000\|")[1] for player in players]
    assert sorted(answers) == ["Fail", "Fail", "Fail", "Reply"]

    for number in range(1001, 1300):
        chance.choice(players).send("call", number, chance.choice(items),
                                    chance.choice(["take", "take", "drop", "give"]),
                                    [chance.choice(players).me])
    for player in players:
        player.drain()
    playground.kill()

    server = serve("--plain", world="playground")
    players = [join(server, f'connect "P{n}" "secret"') for n in range(3)]
    holders = [players[0].watch(players[0].me)["location"], *(player.me for player in players)]
    held = [thing for holder in holders for thing in players[0].watch(holder)["contents"]]
    assert [held.count(item) for item in items] == [1, 1, 1]


def test_a_guest_leaves_things_behind(playground, join):
    guest, ada = join(playground), join(playground)
    lantern = guest.look()["Lantern"]
    before = ada.watch(lantern)
    guest.call(lantern, "take")
    guest.call(guest.me, "go", "pond")
    guest.close()
    assert wait_for(lambda: ada.watch(lantern)) == before


# Files

def test_files_on_objects_go_by_their_type(serve, play):
    contents = {"notes.txt": "Café\r\nau lait".encode("utf-16"), "run.exe": b"MZ\0\1",
                "a b#.pdf": b"%PDF-1.4\n\0"}
    world = world_with(**{
        f"item{n}": {"parent": "Item", "properties": {"file": f"files/{name}", "fixed": True}}
        for n, name in enumerate([*contents, "gone.txt"])})
    os.mkdir("world/files")
    for name, content in contents.items():
        pathlib.Path("world/files", name).write_bytes(content)
    ada = play(serve("--plain", "--guests", world=world))

    ada.click("item0")
    ada.expect("^    Café$")
    ada.click("item2")
    ada.expect("a b#.pdf · PDF")
    ada.click("item3")
    ada.expect("“files/gone.txt” is missing")
    ada.click("item1")
    for name in ("run.exe", "run (2).exe"):
        ada.send("save kept")
        ada.expect("^Saved")
        assert pathlib.Path("kept", name).read_bytes() == contents["run.exe"]
        assert not os.stat(f"kept/{name}").st_mode & 0o111


def test_a_behaviour_guards_an_item_and_shows_a_file(serve, join):
    world = world_with(sword={"parent": "Item", "script": """verbs: { take: function (player) {
        if (!player.memory.worthy) player.memory.worthy = true;
        else this.pass();
        player.showFile('Legend', 'files/legend.txt');
    } }"""})
    os.mkdir("world/files")
    pathlib.Path("world/files/legend.txt").write_text("Try twice.")
    ada = join(serve("--plain", "--guests", world=world))
    sword = ada.look()["sword"]
    for held in ([], [sword]):
        ada.send("call", len(held) + 1, sword, "take", [])
        assert ada.expect("File") == ["Legend", "legend.txt", "files/legend.txt"]
        assert ada.watch(ada.me)["contents"] == held
    assert http(ada.assets + "files/legend.txt") == (200, b"Try twice.")


def test_a_teacher_can_silence_and_delete_a_carrier(playground, join):
    teacher = join(playground, 'connect "Teacher" "secret"')
    ada = join(playground, 'create "Ada" "secret"')
    lantern = ada.look()["Lantern"]
    ada.call(lantern, "take")
    assert teacher.call(teacher.me, "teach", "muted", ada.me, 1)[0] == "Reply"
    assert "muted" in ada.expect("Bag")[1]
    assert "muted" in ada.call(ada.me, "dress", {"description": "Psst"})[1]
    assert teacher.call(teacher.me, "teach", "delete", ada.me)[0] == "Reply"
    assert teacher.look()["Lantern"] == lantern


def test_sending_needs_the_teacher_and_the_world(playground, serve, play, join):
    allow_uploads(playground, False)
    ada, ben = (play(playground, name, "--create") for name in ("Ada", "Ben"))
    raw = join(playground)
    ben.scene()
    pathlib.Path("hello.txt").write_text("Hello, Ben")
    pathlib.Path("huge.bin").write_bytes(bytes(4_000_001))
    send = f"send #{ada.ids()['Ben']} "
    ada.send(send + "hello.txt")
    ada.expect("Uploads are off in this class")
    assert http(raw.files + "file", b"text")[0] == http(raw.files + "avatar", b"#VRML x")[0] == 403

    allow_uploads(playground, True)
    ada.send(send + "huge.bin")
    ada.expect("larger than 4.0.MB")
    ada.send(send + "hello.txt")
    ben.expect("Ada sent you the file “hello.txt”")
    upload = http(raw.files + "file", b"text")[1].decode()
    assert raw.call(raw.me, "send_file", raw.look()["Ben"], upload, "../x")[0] == "Fail"
    ada.close(), ben.close()
    playground.kill()

    ben = play(serve("--plain", world="playground"), "Ben")
    ben.send("open 1")
    ben.expect("^    Hello, Ben")
    ben.send("delete 1")
    ben.send("open 1")
    ben.log.expect("no such file")

    strict = serve("--plain", "--guests", data="strict")
    assert http(join(strict).files + "file", b"text")[0] == 403


# Avatars

def facing_each_other(playground, play):
    ada, ben = play(playground, "Ada", "--create"), play(playground)
    ada.send("move 0 1.6 2.5 180")
    ada.scene()
    ben.send("move 0 1.3 4.6 0")
    return ada, ben


def test_an_uploaded_avatar_is_only_shapes(playground, play, join):
    ada, ben = facing_each_other(playground, play)
    pathlib.Path("me.wrz").write_bytes(gzip.compress(f"""#VRML V2.0 utf8
        Background {{ skyColor 0 1 0 }} PointLight {{ color 0 1 0 }} Fog {{ visibilityRange 1 }}
        Inline {{ url "missing.wrl" }} Sound {{ source AudioClip {{ url "missing.wav" }} }}
        Anchor {{ url "missing.wrl" children DEF Body Transform {{
          children Shape {{ {RED} geometry Box {{ size 300 500 300 }} }} }} }}
        Shape {{ appearance Appearance {{ texture ImageTexture {{ url "missing.png" }} }} }}
        DEF Grow Script {{ eventOut SFVec3f size
          url "javascript: function initialize () {{ size = new SFVec3f (99, 99, 99); }}" }}
        ROUTE Grow.size TO Body.set_scale""".encode()))
    corner = ben.picture().getpixel((100, 100))
    ada.send("avatar me.wrz")
    ben.sees((255, 0, 0))
    assert ben.picture().getpixel((100, 100)) == corner and str(ben.log) == ""
    ben.click("Ada")
    ben.expect("^Window: Ada")

    allow_uploads(playground, False)
    assert ben.get("Ada", "avatar_model") == '""'
    assert ben.picture().getpixel((640, 360)) != (255, 0, 0)


DOUBLING = "DEF G0 Shape { geometry Box { } }" + "".join(
    f"DEF G{n + 1} Group {{ children [ USE G{n} USE G{n} ] }}" for n in range(40))
NESTING = "PROTO P0 [] { Shape { geometry Box { } } }" + "".join(
    f"PROTO P{n + 1} [] {{ Group {{ children [ P{n} {{ }} P{n} {{ }} ] }} }}" for n in range(40))
SWEEPING = "Shape { geometry Extrusion { spine [ %s ] crossSection [ %s ] } }" % (
    "0 1 0, " * 9000, "1 1, " * 9000)


def test_a_heavy_avatar_is_refused_by_its_owner_and_by_those_who_see_it(playground, play, join):
    ben, cy = play(playground), join(playground)
    assert http(cy.files + "avatar", b"#VRML" + bytes(256_000))[0] == 415
    assert http(cy.files + "avatar", gzip.compress(b"#VRML V2.0 utf8\n"))[0] == 415

    for body, fault in [(DOUBLING, "5000 nodes"), (NESTING + "P40 { }", "5000 nodes"),
                        (SWEEPING, "5000 parts"), ('Inline { url "x" }', "no shapes of its own")]:
        pathlib.Path("me.wrl").write_text("#VRML V2.0 utf8\n" + body)
        ben.send("avatar me.wrl")
        ben.log.expect(fault)
        upload = http(cy.files + "avatar", pathlib.Path("me.wrl").read_bytes())[1].decode()
        assert cy.call(cy.me, "dress", {"avatar_model": upload})[0] == "Reply"
        ben.click(cy.watch(cy.me)["name"])
        ben.expect("^Window: Guest") if body is DOUBLING else ben.scene()
    assert "could not be loaded" not in str(ben.output)

    assert cy.call(cy.me, "dress", {"description": "x" * 201})[0] == "Fail"
    assert cy.call(cy.me, "dress", {"description": "kept out", "tint": "red"})[0] == "Fail"
    assert cy.call(cy.me, "dress", {"avatar_model": "another.wrl"})[0] == "Fail"
    assert cy.watch(cy.me)["description"] == ""
