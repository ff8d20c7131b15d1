"""Nothing that was acknowledged is lost, and nothing is done twice."""

import contextlib
import pathlib
import random
import resource
import signal
import socket
import sqlite3
import threading
import types

import pytest

from support.programs import PREFIX, run, wait_for
from support.protocol import hang_up
from support.worlds import edited_world, world_with

LEDGER = {"parent": "VRMLButton", "published": ["total"],
          "properties": {"url": "switch.wrl", "total": 0},
          "script": """verbs: {activate: function (player) {
              this.set('total', this.get('total') + 1);
              player.write('Receipt', 'receipt ' + this.get('total'));
          }}"""}


class Relay:
    """Stands between clients and a server, and cuts each connection after some bytes."""

    def __init__(self, port, allowance):
        self.server_port, self.allowance = port, allowance
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"moo://127.0.0.1:{self.socket.getsockname()[1]}"
        self.cuts = 0
        self.silenced = set()
        self.pairs = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self.socket.accept()[0]:
                try:
                    far = socket.create_connection(("127.0.0.1", self.server_port))
                except OSError:
                    hang_up(near)
                    continue
                self.pairs.append((near, far))
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if source in self.silenced:
                    continue
                kept = self.allowance(data)
                sink.sendall(data[:kept])
                if kept is not None:
                    self.cuts += 1
                    break
        if source not in self.silenced:
            hang_up(source)
            hang_up(sink)

    def go_silent(self):
        self.silenced.update(end for pair in self.pairs for end in pair)

    def close(self):
        hang_up(self.socket)


def stored_texts(data="class"):
    with contextlib.closing(sqlite3.connect(f"{data}/class.sqlite")) as db:
        return [fields.split('"')[7] for fields, in db.execute("SELECT fields FROM entries")]


@pytest.mark.parametrize("seed", range(3))
def test_each_call_takes_effect_once_whatever_is_cut_or_killed(seed, serve, play, closing):
    chance = random.Random(seed)
    world = world_with(ledger=LEDGER)
    server = serve("--plain", "--open", world=world)
    danger = types.SimpleNamespace(victim=None, kills=0)

    def allowance(data):
        """Strikes just as a call or its answer goes by: before it, within it or after it."""
        if (b"vc call|" in data or b"#Reply|" in data) and chance.random() < 0.2:
            if chance.random() < 0.3 and danger.victim:
                victim, danger.victim = danger.victim, None
                threading.Timer(chance.random() * 0.003, victim.process.kill).start()
                return None
            return chance.choice([0, chance.randrange(len(data)), len(data)])
        return None

    relay = closing(Relay(server.port, allowance))
    players = [play(relay, name, "--create") for name in ("Ada", "Ben", "Cy")]
    ledger = [player.ids()["ledger"] for player in players][0]
    notes, clicks = [], 0
    for player in players:
        for _ in range(20):
            if chance.random() < 0.5:
                notes.append(f"note {len(notes)}")
                player.send(f"note {notes[-1]}")
            else:
                clicks += 1
                player.send(f"click #{ledger}")
        player.send("scene")

    def is_done():
        nonlocal server
        if server.process.poll() is not None:
            server.expected_status = -9
            danger.kills += 1
            danger.victim = server = serve("--plain", world=world, port=server.port)
        return all(any(line[:1] == "{" for line in player.output.lines[player.output.read:])
                   for player in players)

    danger.victim = server
    wait_for(is_done)
    relay.allowance = lambda data: None
    server.kill()

    assert relay.cuts > 0 and danger.kills > 0
    assert sorted(stored_texts()) == sorted(notes + [f"receipt {n + 1}" for n in range(clicks)])
    server = serve("--plain", world=world, port=server.port)
    for player in players:
        assert player.get("ledger", "total") == str(clicks)
        player.close()


def test_a_network_that_goes_silent_is_noticed(server, play, closing):
    relay = closing(Relay(server.port, lambda data: None))
    ada = play(relay, "Ada", "--create")
    ada.send("move 1 2 3")
    ada.scene()
    relay.go_silent()
    ada.send("note in the dark")
    ada.expect("connection to the server was lost")
    ada.expect("^    in the dark")
    assert ada.get("Ada", "position") == "{1.0, 2.0, 3.0}"


def test_a_client_keeps_its_place_through_a_crash_but_yields_to_a_second_login(serve, play):
    server = serve("--plain", "--open", "--guests")
    ada, guest = play(server, "Ada", "--create"), play(server)
    ada.send("move 4 5 6")
    ada.scene(), guest.scene()
    server.kill()

    server = serve("--plain", "--guests", port=server.port)
    ada.expect("Joined again"), guest.expect("Joined again")
    wait_for(lambda: guest.get("Ada", "position") == "{4.0, 5.0, 6.0}")

    other = play(server, "Ada")
    ada.expected_status = 1
    ada.log.expect("You have joined from somewhere else")
    assert other.get("Ada", "position") == "{4.0, 5.0, 6.0}"
    other.close(), guest.close()


def test_another_certificate_after_a_loss_gets_no_password(serve, play):
    server = serve("--open")
    play(server, "Ada", "--create").close()
    server.url = server.url.split("?")[0]
    ada = play(server, "Ada")
    ada.scene()
    server.close()

    run("cytosol-server", "--data", "other", "account", "Ada", password="different")
    impostor = serve(data="other", port=server.port)
    ada.expected_status = 1
    ada.log.expect("class code has changed, so no password was sent")
    impostor.close()
    assert "Ada" not in str(impostor.log)


def test_a_full_disk_fails_the_action_aloud(serve, join):
    server = serve("--plain", "--open", world=world_with(ledger=LEDGER))
    ada = join(server, 'create "ada" "pw"', client_id="laptop")
    ids = ada.look()
    assert ada.call(ada.me, "note", "kept") == ("Reply", "1")

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    ada.send("call", 2, ids["ledger"], "activate", [])
    assert "cannot save, so that was not done" in ada.expect("Fail")[1]
    assert not any("total\"|1" in line or "receipt" in line for line in ada.input.lines)
    server.log.expect("Cannot save")

    ada = join(server, 'connect "ada" "pw"', client_id="laptop")
    assert ada.watch(ids["ledger"])["total"] == 0
    assert "cannot save" in ada.call(ada.me, "note", "lost", number=3)[1]
    assert "cannot save" in join(server, 'create "ben" "pw"').answer

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    ada.input.expect("starting its world again")
    ada = join(server, 'connect "ada" "pw"', client_id="laptop")
    assert ada.call(ids["ledger"], "activate", number=4)[0] == "Reply"
    server.kill()
    assert stored_texts() == ["kept", "receipt 1"]


def test_an_edited_world_keeps_progress_and_a_broken_one_is_not_taken(serve, join):
    server = serve("--plain", "--open", world=edited_world(lambda world: None))
    ada = join(server, 'create "ada" "pw"')
    ids = ada.look()
    for name in ("light", "bell", "door"):
        ada.call(ids[name], "activate")

    pathlib.Path("world/world.json").write_text("{")
    server.process.send_signal(signal.SIGHUP)
    server.log.expect("goes on as it was.*not JSON")
    assert "yard" in ada.look()

    def edit(world):
        for key in ("yard", "gate", "door"):
            del world["objects"][key]
        world["objects"]["light"]["properties"]["name"] = "lamp"
        world["goals"][0]["text"] = "Ring it"

    edited_world(edit)
    server.process.send_signal(signal.SIGHUP)
    ada.input.expect("starting its world again")
    ada = join(server, 'connect "ada" "pw"')
    assert ada.drain()[:-1] == [["Goal", "ring", "Ring it", "done", 2, 2]]
    assert ada.look()["lamp"] == ids["light"] and ada.watch(ids["light"])["state"] == 1


def test_a_backup_is_whole_while_the_server_writes(serve, play):
    server = serve("--open")
    ada = play(server, "Ada", "--create")
    for number in range(150):
        ada.send(f"note {number}")
    ada.expect("^    20$")
    lesson = (PREFIX / "share/cytosol/lessons/food-tests.json").read_text()
    pathlib.Path("class/lessons").mkdir()
    pathlib.Path("class/lessons/mine.json").write_text(lesson)
    run("cytosol-server", "--data", "class", "backup", "copy")

    assert pathlib.Path("copy/lessons/mine.json").read_text() == lesson
    texts = stored_texts("copy")
    assert len(texts) > 20 and texts == [str(number) for number in range(len(texts))]
    assert {path.stat().st_mode & 0o77 for path in pathlib.Path().glob("copy/**/*")} == {0}
    assert "new or empty" in run("cytosol-server", "--data", "class", "backup", "copy",
                                 status=1).stderr
    assert "no class" in run("cytosol-server", "--data", "none", "backup", "x", status=1).stderr

    restored = serve(data="copy")
    assert restored.ready["code"] == server.ready["code"]
    play(restored, "Ada").expect("^    20$")
