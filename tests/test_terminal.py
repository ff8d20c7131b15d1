"""The text client at a terminal. pyte works out what the screen shows."""

import contextlib
import fcntl
import os
import pathlib
import signal
import struct
import subprocess
import termios
import threading

import pyte
import pytest

from support.programs import DATA, PATIENCE, PREFIX, run, wait_for
from support.protocol import Ref

COLUMNS = 40
UP, LEFT, CTRL_A, CTRL_C, CTRL_D, CTRL_U = "\033[A", "\033[D", "\1", "\3", "\4", "\25"


class Terminal:
    def __init__(self, *arguments, **environment):
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", 100, COLUMNS, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.screen = pyte.Screen(COLUMNS, 100)
        self.lock = threading.Lock()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", PREFIX / "bin/cytosol-tool", *arguments],
            stdin=self.slave, stdout=self.slave, stderr=self.slave,
            env={**os.environ, "TERM": "xterm", "HOME": os.getcwd(), **environment})
        threading.Thread(target=self._show, daemon=True).start()

    def _show(self):
        stream = pyte.ByteStream(self.screen)
        with contextlib.suppress(OSError), open(self.master, "rb", buffering=0) as output:
            while data := output.read(4096):
                with self.lock:
                    stream.feed(data)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def rows(self):
        with self.lock:
            return "\n".join(row.rstrip() for row in self.screen.display).rstrip().split("\n")

    def ends_with(self, *rows):
        try:
            wait_for(lambda: self.rows()[-len(rows):] == list(rows))
        except AssertionError:
            assert self.rows()[-len(rows):] == list(rows)

    def wait(self, status=0):
        assert self.process.wait(PATIENCE) == status, "\n".join(self.rows())
        assert termios.tcgetattr(self.slave) == self.modes

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE)
        os.close(self.slave)


@pytest.fixture
def terminal(closing):
    return lambda server, name="guest", *options, **environment: closing(
        Terminal("play", server.url.replace("//", f"//{name}@"), *options, **environment))


def test_giving_up_a_line_leaves_the_tried_world_running(closing):
    ada = closing(Terminal("try", DATA / "two-rooms"))
    ada.ends_with(">")
    ada.type("say never")
    ada.ends_with("> say never")
    ada.type(CTRL_C)
    ada.ends_with(">")
    ada.type("say still here\r")
    ada.ends_with("<Guest 1> still here", ">")


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_lines_are_edited_and_recalled(server, terminal, locale):
    ada = terminal(server, LC_ALL=locale)
    ada.ends_with(">")
    ada.type(f"caé{LEFT}f{CTRL_A}say \r")
    ada.ends_with("<Guest 1> café", ">")
    ada.type(f"{UP}s\r")
    ada.ends_with("> say cafés", "<Guest 1> cafés", ">")
    ada.type("say never")
    ada.ends_with("> say never")
    ada.type(CTRL_C)
    ada.ends_with("<Guest 1> cafés", ">")
    ada.type(CTRL_D)
    ada.wait()


@pytest.mark.parametrize("typed, rows", [
    ("half a", ["> say half a"]),
    ("x" * 34, ["> say " + "x" * 34]),
    ("x" * 80, ["> say " + "x" * 34, "x" * 40, "x" * 6]),
    ("細" * 20, ["> say " + "細" * 17, "細" * 3]),
    ("x" * 40 + LEFT * 10, ["> say " + "x" * 34, "x" * 6]),
], ids=["short", "full", "wrapped", "wide", "cursor above"])
def test_what_the_server_says_goes_above_the_line(server, terminal, join, typed, rows):
    ben = join(server, 'create "ben" "pw"')
    ada = terminal(server)
    ada.ends_with(">")
    ben.send("say", "zero")
    ada.ends_with("<ben> zero", ">")
    ada.type(f"say {typed}")
    ada.ends_with(*rows)
    ben.send("say", "one")
    ben.send("say", "two\033[2J")
    ada.ends_with("<ben> zero", "<ben> one", "<ben> two [2J", *rows)
    ada.type("\r")
    assert ben.expect('Say(?=.*"Guest 1")')[2] == typed.replace(LEFT, "")


def test_completion(serve, terminal, join):
    server = serve("--plain", "--guests", world="playground")
    ids = join(server).look()
    pathlib.Path("papers").mkdir()
    ada = terminal(server)
    ada.ends_with(">")
    ada.type("wait 0\rgoals\r")
    wait_for(lambda: "> goals" in ada.rows() and ada.rows()[-1] == ">")
    for typed, completed in [("cli\tmicro\t", f"click #{ids['Microscope']:d}"),
                             ("give lant\t\t", f"give #{ids['Lantern']:d} #{ids['Guest 1']:d}"),
                             ("go far c\t", "go Far corner"), ("export pa\t", "export papers/"),
                             ("say micro\t!", "say micro!")]:
        ada.type(CTRL_U + typed)
        ada.ends_with(f"> {completed}")
    ada.type(CTRL_U + "click model\t")
    ada.ends_with("> click model")
    wait_for(lambda: {"DNA model", "Model cell"} <= {row[11:] for row in ada.rows()})


def test_no_password_is_recalled_and_no_history_is_left(server, terminal):
    ada = terminal(server, "ada", "--create")
    ada.ends_with("Password:")
    ada.type("204817\r")
    ada.ends_with(">")
    ada.type("note mine\r")
    ada.ends_with("    mine", ">")
    assert "204817" not in "".join(ada.rows())
    for slip in ["204817", "204 817", "note my PIN is 204817"]:
        ada.type(f"{slip}\r")
        wait_for(lambda: f"> {slip}" in ada.rows() and ada.rows()[-1] == ">")
    ada.type(UP)
    ada.ends_with("> note mine")
    ada.process.send_signal(signal.SIGTERM)
    ada.wait()

    ben = terminal(server)
    ben.ends_with(">")
    ben.type(f"{UP}x")
    ben.ends_with("> x")
    assert not [path for path in pathlib.Path().rglob("*")
                if path.is_file() and b"note mine" in path.read_bytes()]


def test_editing_goes_on_after_a_shell_has_had_the_terminal(server, terminal):
    ada = terminal(server)
    ada.ends_with(">")
    editing = termios.tcgetattr(ada.slave)
    termios.tcsetattr(ada.slave, termios.TCSANOW, ada.modes)
    ada.process.send_signal(signal.SIGCONT)
    wait_for(lambda: termios.tcgetattr(ada.slave) == editing != ada.modes)


def test_a_dismissal_runs_nothing_half_typed(server, terminal, join):
    ada = terminal(server, "ada", "--create", CYTOSOL_PASSWORD="pw")
    ada.ends_with(">")
    ada.type("snapshot half.png")
    ada.ends_with("> snapshot half.png")
    join(server, 'connect "ada" "pw"')
    ada.wait(1)
    assert not pathlib.Path("half.png").exists()


def test_piped_input_has_no_prompt_and_no_editing(server):
    done = run("cytosol-tool", "play", server.url, input=f"say a{CTRL_U}b\tc\nlook\n",
               env={**os.environ, "TERM": "xterm"})
    assert "<Guest 1> a b c" in done.stdout.splitlines()
    assert "\033" not in done.stdout and "\n> " not in done.stdout and "help" not in done.stdout


def test_the_rules_of_the_class(serve, join, play):
    run("cytosol-server", "--data", "class", "--world", DATA / "two-rooms", "account", "Tutor",
        "--wizard", password="wand")
    server = serve("--plain", "--open", "--guests")
    teacher = join(server, 'connect "tutor" "wand"')
    ada = play(server, "ada", "--create")
    me = Ref(ada.scene()["self"])
    ada.send("hand")
    ada.expect("Your hand is up")
    for order, told in [(["hand", me, 0], "Your hand is down"), (["paused", 1], "has paused"),
                        (["paused", 0], "go on now"), (["leading", 1], "following your teacher"),
                        (["leading", 0], "go on now"), (["muted", me, 1], "has muted you"),
                        (["muted", me, 0], "can chat now"), (["chat", 0], "turned the chat off"),
                        (["announce", "Stop"], "^! That was your teacher")]:
        assert teacher.call(teacher.me, "teach", *order)[0] == "Reply"
        ada.expect(told)
    ada.send("class")
    ada.expect("turned the chat off")
    ada.expect("^Announcement: Stop")

    guest = play(server)
    guest.send("hand")
    guest.log.expect("only a student")


def test_goals_pages_and_windows_by_their_words(serve, play):
    ada = play(serve("--plain", "--guests", world="virtual-cell"))
    ada.send("next say hello")
    ada.expect("You are at “Mentor”")
    ada.send("next")
    title = ada.expect("^Form: .*").group()
    ada.send("windows")
    ada.expect(title)
    ada.send("close\nwindows\nform\nclose")
    ada.log.expect("no form is open")
    ada.log.expect("no window is open")
    ada.send("note one\nbook nothing")
    ada.log.expect("no title has those words")
    ada.expect("^Lab book: Note")
    ada.send("book no")
    ada.expect("^Lab book: Note")


def test_each_of_several_controls_and_a_link(serve, play):
    world = pathlib.Path("world")
    world.mkdir()
    (world / "signs.wrl").write_text("#VRML V2.0 utf8\n" + "".join(
        f'Anchor {{ url "https://{name}.test/" children Shape {{ geometry Box {{}} }} }}\n'
        for name in ("first", "second")))
    (world / "world.json").write_text("""{"id": "signs", "start": "room", "objects": {
        "top": {"parent": "SceneRoot"}, "room": {"parent": "Room", "location": "top"},
        "signs": {"location": "room", "properties": {"name": "Signs", "url": "signs.wrl"}}}}""")
    ada = play(serve("--plain", "--guests", world=world.resolve()))
    ada.send("look")
    signs = ada.expect(r"(#\d+) Signs \[click 1-2\]")[1]
    ada.send(f"click {signs} 2")
    ada.expect("link to https://second.test/")
    ada.send(f"click {signs}\nclick {signs} 3")
    ada.expect("link to https://first.test/")
    ada.log.expect("no such control")
