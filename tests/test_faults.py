"""What goes wrong in a classroom, brought about on purpose."""

import concurrent.futures
import itertools
import json
import os
import pathlib
import random
import signal
import sqlite3
import subprocess
import time

import pytest

from support.learner import WireStudent
from support.network import BadWifi, Computer, needs_namespaces
from support.programs import DATA, PREFIX, Program, run, wait_for
from support.worlds import world_with

KILLS = int(os.environ.get("CYTOSOL_TEST_KILLS", 4))
COUNTER = {"parent": "VRMLButton", "published": ["total"],
           "properties": {"url": "switch.wrl", "total": 0},
           "script": "verbs: {activate: function () { this.set('total', this.get('total') + 1); }}"}


def contents(folder="class"):
    return {path.name: path.read_bytes() for path in pathlib.Path(folder).iterdir()}


def test_kills_under_a_class_s_load_lose_nothing_that_was_acknowledged(serve):
    pathlib.Path("list.csv").write_text("".join(f"{n},Student {n}\n" for n in range(30)))
    slips = run("cytosol-server", "--data", "class", "roster", "list.csv").stdout.splitlines()[1:]
    logins = [f"connect {slip.split(',')[0]} {slip.split(',')[-1]}" for slip in slips]
    chance, numbers, acknowledged = random.Random(1), itertools.count(), set()

    def work(student):
        try:
            while True:
                note = f"note {next(numbers)}"
                assert student.call(student.me, "note", note) is None
                acknowledged.add(note)
        except (AssertionError, OSError, ValueError):
            student.close()

    with concurrent.futures.ThreadPoolExecutor(len(logins)) as pool:
        for _ in range(KILLS):
            server = serve("--plain", world="virtual-cell")
            students = list(pool.map(WireStudent, itertools.repeat(server), logins))
            enough = len(acknowledged) + chance.randrange(1, 150)
            working = pool.map(work, students)
            wait_for(lambda: len(acknowledged) >= enough)
            server.kill()
            list(working)

    serve("--plain", world="virtual-cell").close()
    stored = [fields.split('"')[7] for fields, in
              sqlite3.connect("class/class.sqlite").execute("SELECT fields FROM entries")]
    assert acknowledged <= set(stored) and len(stored) == len(set(stored))
    print(len(acknowledged), "acknowledged")


def overwrite_a_page(path):
    """One that starting up does not read."""
    database = sqlite3.connect(path)
    page, = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'trial'").fetchone()
    database.close()
    with open(path, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def make_newer(path):
    sqlite3.connect(path).execute("PRAGMA user_version = 99").connection.close()


@pytest.mark.parametrize("name, harm, message", [
    ("class.sqlite", overwrite_a_page, "is damaged"),
    ("class.sqlite", lambda path: os.truncate(path, 10000), "is damaged"),
    ("class.sqlite", lambda path: path.write_text("not a database" * 100), "is damaged"),
    ("class.sqlite", make_newer, "newer Cytosol"),
    ("certificate.pem", lambda path: os.truncate(path, 100), "certificate.pem"),
])
def test_a_damaged_or_newer_folder_is_refused_untouched(serve, name, harm, message):
    serve().close()
    harm(pathlib.Path("class", name))
    before = contents()
    options = ("--data", "class", "--world", DATA / "two-rooms", "--listen", "127.0.0.1:0")
    assert message in run("cytosol-server", *options, status=1).stderr
    if name == "class.sqlite":
        assert message in run("cytosol-server", *options, "grades", status=1).stderr
    assert contents() == before


@needs_namespaces
@pytest.mark.parametrize("locked", ["class", "class/class.sqlite"])
def test_a_read_only_folder_is_refused_at_the_start(serve, locked):
    serve().close()
    os.chmod(locked, 0o500)
    # As a user whom permissions bind, even if the tests are run by root.
    done = subprocess.run(["unshare", "--map-user=1", PREFIX / "bin/cytosol-server", "--data",
                           "class", "--world", DATA / "two-rooms", "--listen", "127.0.0.1:0"],
                          capture_output=True, text=True, timeout=60)
    os.chmod(locked, 0o700)
    assert done.returncode == 1 and "readonly" in done.stderr.replace("-", "")


def test_a_killed_behaviour_worker_costs_at_most_one_call(serve, join):
    server = serve("--plain", "--guests", world=world_with(counter=COUNTER))
    ada = join(server)
    counter, done = ada.look()["counter"], 0
    for _ in range(3):
        done += ada.call(counter, "activate")[0] == "Reply"
        assert ada.call(counter, "activate")[0] == "Reply"
        done += 1
        for worker in server.children():
            os.kill(int(worker), signal.SIGKILL)
    assert ada.watch(counter)["total"] == done


def test_a_killed_script_worker_does_not_stop_a_world_s_scripts(mock, play):
    doubler = mock.add("GenericIO", """Script { eventIn SFFloat set_a eventOut SFFloat b_changed
        url "javascript: function set_a(value) { b_changed = 2 * value; }" }""",
                       vrml_inputs={"a": "SFFloat"}, vrml_outputs={"b": "SFFloat"}, a=1.0)
    player = play(mock)
    mock.expect("update", doubler, "b", 2.0)
    for value in range(2, 7):
        worker, = player.children()
        os.kill(int(worker), signal.SIGKILL)
        wait_for(lambda: worker not in player.children())
        mock.set(doubler, "a", float(value))
        mock.expect("update", doubler, "b", 2.0 * value)


@pytest.mark.parametrize("sleeper", ["student", "teacher"])
def test_a_laptop_sleeps(serve, play, sleeper):
    server = serve("--plain", "--open", "--patience", "8")
    ada = play(server, "Ada", "--create")
    ada.scene()
    asleep = (ada if sleeper == "student" else server).process
    asleep.send_signal(signal.SIGSTOP)
    try:
        ada.send("note written meanwhile")
        server.log.expect("Ada left") if sleeper == "student" else ada.expect("was lost")
    finally:
        asleep.send_signal(signal.SIGCONT)
    ada.expect("^    written meanwhile")
    ada.send("book")
    ada.scene()
    assert str(ada.output).count("written meanwhile") == 2


@pytest.mark.parametrize("jump", ["-20y", "+20y"])
def test_a_clock_that_jumps_stops_no_timer_and_no_login(serve, play, monkeypatch, jump):
    pathlib.Path("offset").write_text("+0")
    for name, value in {"LD_PRELOAD": "/usr/$LIB/faketime/libfaketime.so.1",
                        "FAKETIME_TIMESTAMP_FILE": "offset", "FAKETIME_NO_CACHE": "1",
                        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
                        "ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
                        }.items():
        monkeypatch.setenv(name, value)
    server = serve("--open", world=world_with(alarm={**COUNTER, "script": """
        verbs: {activate: function () { this.after(2, 'ring'); this.say('Set.'); }},
        ring: function () { this.say('Ring!'); }"""}))
    ada = play(server, "Ada", "--create")
    ada.click("alarm")
    ada.expect("Set")
    pathlib.Path("later").write_text(jump)
    os.replace("later", "offset")
    ada.expect("Ring")

    ben = play(server, "Ben", "--create")
    ben.send("note hello")
    ben.expect("hello")
    ben.picture()
    assert str(ben.log) == ""
    written = sqlite3.connect("class/class.sqlite").execute("SELECT fields FROM entries").fetchone()
    assert abs(int(written[0].split('"time", ')[1].split("}")[0]) - time.time()) > 19 * 365 * 86400


@needs_namespaces
@pytest.mark.skipif(not os.access("/dev/net/tun", os.W_OK), reason="there is no tunnel device")
def test_a_lesson_goes_on_over_wifi_that_loses_and_delays(closing):
    teacher = closing(Computer())
    student = closing(Computer(teacher))
    wifi = closing(BadWifi((teacher, student), "10.1.0", loss=0.05, delay=0.15))
    server = closing(Program("cytosol-server", "--data", "class", "--listen", "10.1.0.1", "--open",
                             computer=teacher))
    url = json.loads(server.output.expect("^{.*").group())["url"].replace("//", "//Ada@")
    notes = [f"note {number}" for number in range(10)]
    done = subprocess.run(
        [*student.as_user, PREFIX / "bin/cytosol-tool", "play", url, "--create"], text=True,
        input="\n".join([*notes, "snapshot lab.png"]), capture_output=True,
        env={**os.environ, "CYTOSOL_PASSWORD": "secret"})
    assert (done.returncode, done.stderr) == (0, "") and wifi.lost > 0
    assert [line.strip() for line in done.stdout.splitlines() if line.strip().isdigit()] == [
        note.split()[1] for note in notes]


def test_a_stalled_download_costs_only_its_object(mock, play):
    def stall(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n#VRML V2.0 utf8\n")
        request.rfile.read()

    player = play(mock)
    player.scene()
    stalled = mock.add(vrml=stall)
    other = mock.add(vrml="Shape { geometry Box {} }")
    wait_for(lambda: (f"{other}.wrl", 200) in mock.http.answers)
    mock.send("Say", other, "box", "Still here")
    player.expect("Still here")
    assert "timed out" not in str(player.log)
    player.log.expect(f"{stalled}.wrl: .*timed out")
    player.sees((255, 255, 255))
