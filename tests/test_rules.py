"""What the server holds players to, and what it lets wizards do."""

import hashlib
import http.client
import json
import pathlib
import socket
import subprocess
import time

from support.programs import PREFIX, Lines, run
from support.protocol import hang_up
from support.worlds import edited_world, make_wizard, world_with

UPRIGHT = [0.0, 1.0, 0.0, 0.0]
PNG = b"\x89PNG\r\n\x1a\n and so on"


def small_hall(world):
    world["objects"]["hall"]["properties"].update(
        bounds=[[-20, -20, -20], [20, 20, 20]], speed=0.001, reach=11)


def test_speed_bounds_and_reach(serve, join):
    make_wizard()
    server = serve("--plain", "--guests", world=edited_world(small_hall))
    ada, merlin = join(server), join(server, 'connect "merlin" "wand"')
    ids = ada.look()
    merlin.look()
    ada.drain()

    ada.send("move", [0, 0, 9.998], UPRIGHT)
    assert ada.drain() == []
    ada.send("move", [0, 0, 5], [0, 1, 0, 1])
    assert ada.drain() == [["Pose", ada.me, [0, 0, 9.998], [0, 1, 0, 1]]]
    assert [pose[2] for pose in merlin.drain()] == [[0, 0, 9.998]] * 2

    assert ada.call(ids["light"], "activate")[0] == "Reply"
    assert ada.call(ids["bell"], "activate") == ("Fail", "“bell” is too far away. Go closer.")
    ada.send("update", ids["dial"], "user_rotation", [0, 1, 0, 1])
    assert ada.watch(ids["joint"])["direction"] == [0, 1, 0, 0]

    # A wizard is held only to the bounds.
    assert merlin.call(ids["bell"], "activate")[0] == "Reply"
    merlin.send("move", [500, -3, 0], UPRIGHT)
    assert merlin.expect("Pose") == ada.expect("Pose") == [merlin.me, [20, -3, 0], UPRIGHT]


def test_reach_follows_the_turn_and_scale_of_what_holds_a_thing(serve, join):
    def knob(x):
        return {"parent": "GFSD", "location": "arm", "properties": {"position": [x, 0, 0]}}

    arm = {"properties": {"reach": 1, "scale": [5, 1, 1], "orientation": [0, 2, 0, -1.5708]}}
    ada = join(serve("--plain", "--guests", world=world_with(arm=arm, near=knob(2), far=knob(-2))))
    near, far = ada.watch(ada.look()["arm"])["contents"]
    assert [ada.call(knob, "activate")[0] for knob in (near, far)] == ["Reply", "Fail"]


def test_private_properties_and_verbs_stay_so(serve, join):
    safe = {"parent": "Robot", "properties": {"code": 1234}, "script": """
        verbs: {spin: function () { this.set('code', 4321); this.memory.code = 4321; }}"""}
    ada = join(serve("--plain", "--guests", world=world_with(safe=safe)))
    ids = ada.look()
    ada.call(ids["safe"], "spin")
    ada.send("update", ids["safe"], "code", 1)
    for verb in ("verify_interests", "notify_say", "express_interest"):
        assert ada.call(ids["safe"], verb, ada.me)[0] == "Fail"
    assert set(ada.watch(ids["safe"])) == {"Class", "name", "description", "url", "position",
                                           "orientation", "scale", "location", "contents"}
    assert not any("code" in line for line in ada.input.lines)


def test_floods_are_slowed_or_thinned_and_nothing_is_lost(server, join):
    ada, ben = join(server), join(server)
    ben.watch(ada.me)
    began = time.monotonic()
    for step in range(300):
        ada.send("move", [step / 100, 0, 10], UPRIGHT)
    ben.input.expect(r"^#Pose.*\{2\.99, ")
    poses = sum(line.startswith("#Pose") for line in ben.input.lines)
    assert poses <= 11 + 20 * (time.monotonic() - began)

    began = time.monotonic()
    for number in range(44):
        ada.send("say", str(number))
    assert [ben.expect("Say")[2] for _ in range(44)] == [str(number) for number in range(44)]
    assert time.monotonic() - began > 0.5


def test_guessing_is_slowed_for_that_account_alone(serve, join, closing):
    server = serve("--plain", "--open")
    for name in ("ada", "ben"):
        join(server, f'create "{name}" "pw"').close()

    # Guesses that come together, on many connections, get turns ever further apart.
    guessers = [closing(socket.create_connection(("127.0.0.1", server.port))) for _ in range(12)]
    for number, guesser in enumerate(guessers):
        guesser.sendall(f'connect "ADA" "guess{number}"\n'.encode())
    Lines(guessers[-1].makefile()).expect("too many wrong passwords for that name")
    assert join(server, 'connect "ben" "pw"').answer == "#Ready|1|"
    assert str(server.log).count("wrong password was given for ada") < 8
    # Nor is its owner kept out, on another computer.
    assert join(server, 'connect "ada" "pw"', source="127.0.0.2").answer == "#Ready|1|"
    for guesser in guessers:
        hang_up(guesser)

    # The owner's own slips are forgiven when they get it right.
    for _ in range(2):
        assert ["Ready" in join(server, f'connect "ben" "{password}"').answer
                for password in ("a", "b", "c", "d", "pw")] == [False] * 4 + [True]


def test_a_silent_client_is_dropped_and_its_guest_vanishes(serve, join):
    server = serve("--plain", "--guests", "--patience", "1")
    ada, ben = join(server), join(server)
    while ben.watch(ada.me) is not None:
        assert ada.input.thread.is_alive() or "too long" in ada.input.lines[-1]
    ada.input.expect("Nothing has come from you for too long")


def test_a_wizards_errands_and_the_log(serve, play):
    make_wizard()
    server = serve("--open")
    ada = play(server, "Ada", "--create", "--retry", "0", password="tr0ub4dor")
    ada.send("say my private thought")
    ada.click("door")
    assert "yard" in ada.ids()

    def admin(name, password, *errand, status=0):
        url = server.url.replace("//", f"//{name}@")
        return run("cytosol-tool", "admin", url, *errand, password=password, status=status)

    assert "Only a wizard" in admin("Ada", "tr0ub4dor", "shutdown", status=1).stderr
    assert "not right" in admin("Merlin", "misspelt", "shutdown", status=1).stderr
    assert "not right" in admin("tr0ub4dor", "x", "status", status=1).stderr
    text = admin("Merlin", "wand", "status").stdout
    assert text == "two-rooms, with 1 player\n  Ada is in yard\n"
    assert json.loads(admin("Merlin", "wand", "status", "--json").stdout)["players"] == [
        {"name": "Ada", "role": "player", "room": "yard", "position": [1, 2, 3]}]
    assert "another Cytosol server" in run("cytosol-server", "--data", "class", "account", "Eve",
                                           password="x", status=1).stderr

    ada.expected_status = 1
    admin("Merlin", "wand", "shutdown")
    server.wait()
    ada.log.expect("shutting down")
    log = str(server.log)
    assert "Ada joined" in log and "Merlin asked the server to stop" in log
    assert not any(secret in log for secret in ("tr0ub4dor", "wand", "misspelt", "thought"))


def test_a_schools_own_certificate(serve, play):
    serve(data="school").close()
    first = serve(data="first")
    first.close()
    key, certificate = pathlib.Path("first/certificate.pem").read_text().split("-----BEGIN CERT")
    pathlib.Path("key.pem").write_text(key)
    pathlib.Path("chain.pem").write_text("-----BEGIN CERT" + certificate)

    for key_file, message in [("school/certificate.pem", "not that of"), ("chain.pem", "chain")]:
        assert message in run("cytosol-server", "--data", "class", "--certificate", "chain.pem",
                              "--key", key_file, status=1).stderr

    server = serve("--guests", "--certificate", "chain.pem", "--key", "key.pem")
    assert server.ready["code"] == first.ready["code"]
    play(server).sees((255, 0, 0), (450, 360))


def test_private_files_are_for_one_login(serve, join):
    def request(method, url, body=None):
        connection = http.client.HTTPConnection(url.split("/")[2])
        connection.request(method, "/" + url.split("/", 3)[3], body)
        response = connection.getresponse()
        return response.status, response.read()

    server = serve("--plain", "--open")
    ada, ben = (join(server, f'create "{name}" "pw"') for name in ("ada", "ben"))
    name = hashlib.sha256(PNG).hexdigest()[:32] + ".png"
    assert request("POST", ada.files, PNG) == (201, name.encode())
    assert request("POST", ada.files, b"<script>")[0] == 415
    assert request("POST", ada.files, PNG + bytes(4_000_000))[0] == 413
    assert request("GET", ben.files + name)[0] == 404
    server.kill()

    again = join(serve("--plain", port=server.port), 'connect "ada" "pw"')
    assert request("GET", again.files + name) == (200, PNG)
    assert request("GET", again.assets + ada.files.split("/", 3)[3] + name)[0] == 404


def test_the_service_unit_is_sound():
    unit = PREFIX / "lib/systemd/system/cytosol-server@.service"
    done = subprocess.run(["systemd-analyze", "verify", "--man=no", unit],
                          capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
