"""The server, through a client that shares no code with it."""

import contextlib
import http.client
import pathlib
import socket
import sqlite3
import time

import pytest

from support.programs import DATA, Lines, run, wait_for
from support.protocol import KEY, Ref
from support.worlds import edited_world

UPRIGHT = [0.0, 1.0, 0.0, 0.0]


def test_a_new_password_keeps_a_wizard_and_a_tilde_is_no_escape(serve, play):
    for options, is_wizard in [(["--wizard"], 1), ([], 1), (["--no-wizard"], 0)]:
        run("cytosol-server", "--data", "class", "account", "Ada", *options, password="~a~41~~é")
        with contextlib.closing(sqlite3.connect("class/class.sqlite")) as stored:
            assert stored.execute("SELECT is_wizard FROM accounts").fetchall() == [(is_wizard,)]
    assert "Ada" in play(serve("--plain"), "Ada", password="~a~41~~é").ids()


def test_accounts(serve, join):
    server = serve("--plain", "--open")
    first = join(server, 'create "Zo~C3~AB" "p \\"w"')
    for login, reason in [('create "ZO~C3~8B" "x"', "taken"), ('connect "Zoë" "no"', "not right"),
                          ('connect "nobody" "x"', "not right"), ('create "" "x"', "1 to 32"),
                          ('create "a~0Ab" "x"', "printed"), ('create "Guest 2" "x"', "reserved"),
                          ('create "eve" ""', "password is needed"), ("connect guest", "guests")]:
        assert reason in join(server, login).answer

    second = join(server, 'connect "zoë" "p \\"w"')
    first.input.expect("You have joined from somewhere else")
    assert second.me == first.me and second.watch(second.me)["name"] == "Zoë"

    server.close()
    stored = sqlite3.connect("class/class.sqlite").execute("SELECT password FROM accounts")
    assert [hash[:3] for hash, in stored] == ["$y$"]
    assert {path.stat().st_mode & 0o77 for path in pathlib.Path().glob("class*/**/*")} == {0}
    assert "does not let" in join(serve("--plain"), 'create "eve" "x"').answer


def test_turning_is_no_step_and_a_bad_watch_does_nothing(serve, join):
    goal = {"id": "walk", "text": "Walk", "when": "player.move"}
    ada = join(serve("--plain", "--guests", world=edited_world(lambda w: w.update(goals=[goal]))))
    me = ada.watch(ada.me)
    ada.send("move", me["position"], [0, 1, 0, 2])
    ada.send("watch", me["location"], 3)
    assert ada.drain() == []
    ada.send("move", [5, 5, 5], [0, 1, 0, 2])
    assert [directive[0] for directive in ada.drain()] == ["Goal"]


def test_only_watchers_are_told(server, join):
    ada, ben = join(server), join(server)
    light = ada.look()["light"]
    ben.drain()
    assert ada.call(light, "activate") == ("Reply", 1)
    assert ben.drain() == []

    assert ben.watch(light)["state"] == 1 and ben.watch(ada.me)["name"] == "Guest 1"
    ada.call(light, "activate")
    ada.send("move", [1, 2, 3.5], UPRIGHT)
    ada.send("move", [9, 9, 9], UPRIGHT, Ref(999))
    assert ada.drain() == []
    assert ben.drain() == [["Update", light, "state", 2], ["Pose", ada.me, [1, 2, 3.5], UPRIGHT]]

    ben.send("unwatch", light)
    ben.drain()
    ada.call(light, "activate")
    ada.close()
    assert ben.expect("Gone") == [ada.me]
    assert not any('"state", 0' in line or '"state"|0' in line for line in ben.input.lines)


def test_racing_updates_end_on_the_servers_value(server, join):
    ada, ben = join(server), join(server)
    ben.look()
    ids = ada.look()

    def turn(client, angle):
        client.send("update", ids["dial"], "user_rotation", [0, 1, 0, angle])
        return [(target, value[3]) for _, target, _, value in client.drain()]

    assert turn(ada, 1.0) == [(ids["joint"], 1.0)]
    assert turn(ada, 2.0) == [(ids["joint"], 2.0)]
    assert turn(ben, 3.0)[-2:] == [(ids["dial"], 3.0), (ids["joint"], 3.0)]


def test_wrong_commands_change_nothing(server, join):
    ada, ben = join(server), join(server)
    ids = ada.look()
    ben.look()

    ada.send("update", ids["light"], "state", 2)
    ada.send("update", ids["joint"], "direction", [1, 0, 0, 1])
    assert ada.drain() == [["Update", ids["light"], "state", 0],
                           ["Update", ids["joint"], "direction", [0, 1, 0, 0]]]

    ada.send("update", ids["dial"], "user_rotation", "sideways")
    ada.send("update", ada.me, "name", "teacher")
    ada.send("move", [1e300, 0, 0], UPRIGHT)
    ada.send("move", [0, 0], UPRIGHT)
    ada.send("say", 5)
    ada.send("levitate", 1)
    ada.send_line('#$#vc say|"unclosed')
    ada.send_line("#$#vc say|" + "x" * 70000)
    assert ada.call(ids["light"], "explode")[0] == "Fail"
    assert ada.call(ben.me, "note", "in your book") == (
        "Fail", "You can write only in your own lab book.")
    assert ada.call(Ref(999), "activate") == ("Fail", "That is not here.")
    assert ben.drain() == []


def test_personal_objects_and_values(server, join):
    ada, ben = join(server), join(server)
    hers, his = ada.look(), ben.look()
    assert hers["seedling"] != his["seedling"] and hers["vote"] == his["vote"]
    assert hers["seedling"] not in ben.watch(his["hall"])["contents"]
    assert ben.watch(hers["seedling"]) is None
    assert ben.call(hers["seedling"], "activate")[0] == "Fail"

    ada.call(hers["seedling"], "activate")
    ada.call(hers["vote"], "activate")
    assert ben.drain() == []
    assert [ada.watch(hers[name])["state"] for name in ("seedling", "vote")] == [1, 1]
    assert [ben.watch(his[name])["state"] for name in ("seedling", "vote")] == [0, 0]


def test_another_scene_is_out_of_reach(server, join):
    ada = join(server)
    ids = ada.look()
    ada.call(ids["door"], "activate")
    assert ada.watch(ids["light"]) is None
    assert ada.call(ids["light"], "activate")[0] == "Fail"


def test_what_was_acknowledged_survives_a_kill(serve, join):
    server = serve("--plain", "--open")
    ada = join(server, 'create "ada" "pw"', client_id="laptop")
    ids = ada.look()
    for name in ("light", "vote", "seedling", "bell"):
        ada.call(ids[name], "activate")
    assert ada.call(ada.me, "note", "two\nlines, café", number=50) == ("Reply", "1")
    server.kill()

    # The world has been edited meanwhile.
    world = edited_world(lambda world: world["objects"].update(
        {"aardvark": {"location": "hall", "properties": {"name": "aardvark"}}}))
    again = join(serve("--plain", world=world), 'connect "ada" "pw"', client_id="laptop")
    goal, entry, _bag = again.drain()
    assert goal == ["Goal", "ring", "Ring the bell", "done", 2, 2]
    assert dict(entry[2])["text"] == "two\nlines, café"
    assert again.look().items() > ids.items()
    assert [again.watch(ids[name])["state"] for name in ("light", "vote", "seedling")] == [1, 1, 1]

    # A repeated call is answered from the store, and does nothing.
    assert again.call(again.me, "note", "again", number=50) == ("Reply", "1")
    assert again.call(again.me, "note", "new", number=51) == ("Reply", "2")


def test_without_an_id_nothing_is_a_repeat(server, join):
    ada = join(server)
    assert [ada.call(ada.me, "note", "x", number=1)[1] for _ in range(2)] == ["1", "2"]
    ada.send("ping", 7)
    number, now = ada.expect("Time")
    assert number == 7 and abs(now - time.time()) < 600


def test_a_stalled_reader_gets_the_latest_pose(server, join, closing):
    ada = join(server)
    talkers = [join(server) for _ in range(14)]
    slow = closing(socket.socket())
    slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    slow.connect(("127.0.0.1", server.port))
    slow.sendall(f'connect guest\n#$#vc hello|1|"{KEY}"|\n#$#vc watch|#{ada.me}|\n'
                 '#$#vc say|"here"|\n'.encode())
    ada.expect("Say")

    # Enough speech to fill the kernel's buffers, after which poses are held back.
    for talker in talkers:
        for _ in range(35):
            talker.send("say", "細" * 2000)
        talker.drain()
        talker.close()
    for step in range(1, 11):
        ada.send("move", [step, 0, 0], UPRIGHT)
    ada.drain()

    heard = Lines(slow.makefile())
    heard.expect(r"^#Pose.*\{10, 0, 0\}")
    assert sum(line.startswith("#Pose") for line in heard.lines) == 1
    wait_for(lambda: sum(line.startswith("#Say") for line in heard.lines) == 14 * 35 + 1)


def test_only_public_files_are_served(serve):
    world = edited_world(lambda world: None)
    pathlib.Path("secret.wrl").write_text("outside")
    pathlib.Path("world/link.wrl").symlink_to("../secret.wrl")
    pathlib.Path("world/alias.wrl").symlink_to("world.json")
    pathlib.Path("world/robot.js").write_text("private")
    address = serve("--plain", world=world).ready["http"].split("/")[2]

    def get(path, **headers):
        connection = http.client.HTTPConnection(address)
        connection.request("GET", path, headers=headers)
        return connection.getresponse()

    hall = get("/hall.wrl")
    assert hall.read() == (DATA / "two-rooms" / "hall.wrl").read_bytes()
    assert get("/hall.wrl", **{"If-None-Match": hall.headers["ETag"]}).status == 304
    for path in ("/world.json", "/robot.js", "/link.wrl", "/alias.wrl", "/../secret.wrl",
                 "/%2e%2e/secret.wrl", "/..%2fsecret.wrl"):
        assert get(path).status in (400, 404), path


@pytest.mark.parametrize("path, value, message", [
    ("objects.light.parent", "lamp", "“light”: there is no object “lamp”"),
    ("objects.switch.parent", "light", "it is its own ancestor"),
    ("objects.indoors.location", "light", "it is inside itself"),
    ("objects.light.propertys", {}, "“propertys” is not one of parent, location"),
    ("objects.light.properties.position", [1, 2], "“light”: “position” must be an SFVec3f"),
    ("objects.dial.properties.vrml_outputs", {"kids": "MFNode"}, "MFNode, which cannot travel"),
    ("objects.bell.verbs.log", [{"do": "set", "object": "light", "property": "state", "value": ""}],
     "“bell”: verb “log”, action 1: “state” must be an SFInt32"),
    ("routes", [{"from": "dial.user_rotation", "to": "light.state"}], "SFRotation to an SFInt32"),
    ("goals", [{"id": "a", "text": "b", "when": "bell.ring"}], "neither a verb nor an output"),
    ("goals", [{"id": "a", "text": "b", "when": "player.say", "points": "1"}], "a whole number"),
    ("start", "attic", "start: there is no object “attic”"),
])
def test_a_fault_in_a_world_is_named(path, value, message):
    def edit(node):
        *parents, last = path.split(".")
        for name in parents:
            node = node[name]
        node[last] = value

    log = run("cytosol-server", "--data", "class", "--world", edited_world(edit), status=1).stderr
    assert "world.json: " in log and message in log


def test_a_likely_slip_in_a_world_is_pointed_out(serve):
    def edit(world):
        world["objects"]["light"]["properties"].update(postion=[0, 0, 0], URL="a", colour=1)
        world["objects"]["hall"]["properties"]["url"] = "Hall.wrl"

    server = serve("--plain", world=edited_world(edit))
    server.close()
    log = str(server.log)
    assert all(text in log for text in ("for “position”", "for “url”", "“Hall.wrl” is not"))
    assert "colour" not in log

    pathlib.Path("world/world.json").write_text('{\n"id": "a",}')
    log = run("cytosol-server", "--data", "class", "--world", "./world", status=1).stderr
    assert "world.json:2:" in log and "stray or missing comma" in log


def test_a_data_folder_is_guarded(serve):
    server = serve("--plain")
    assert "another Cytosol server" in run("cytosol-server", "--data", "class", status=1).stderr
    server.close()

    sqlite3.connect("class/class.sqlite").execute("PRAGMA user_version = 99").connection.close()
    assert "newer Cytosol" in run("cytosol-server", "--data", "class", status=1).stderr
    assert "loopback" in run("cytosol-server", "--data", "class", "--plain",
                             "--listen", "0.0.0.0:0", status=2).stderr


@pytest.mark.parametrize("start", ["", "['\"', ", '[/* " */'])
def test_json_that_is_nested_too_deeply_is_refused(start):
    pathlib.Path("world.json").write_text(start + "[" * 1_000_000)
    for arguments in (["--data", "class", "--world", "./", "--listen", "127.0.0.1:0"],
                      ["check-lesson", "world.json"]):
        done = run("cytosol-server", *arguments, status=1)
        assert "world.json: lists are nested too deeply" in done.stderr + done.stdout
