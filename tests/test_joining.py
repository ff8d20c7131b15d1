"""From a student's start page into a class, between computers on networks of their own."""

import os
import pathlib

import pytest

from support.network import Computer, needs_namespaces
from support.programs import Program, wait_for
from support.reader import Reader
from support.window import Display, Window

pytestmark = needs_namespaces


class Laptop(Computer):
    def __init__(self, closing, name, beside=None):
        super().__init__(beside)
        self.closing = closing
        self.home = pathlib.Path(name).resolve()
        self.display = closing(Display())
        self.reader = closing(Reader(self.display))
        self.press, self.sees, self.write = self.reader.press, self.reader.sees, self.reader.write

    def open_window(self, choice="Join a Class"):
        folders = {f"XDG_{name}_HOME": str(self.home / name.lower())
                   for name in ("DATA", "STATE", "CACHE", "CONFIG")}
        keyring = {"SECRET_BACKEND": "file", "SECRET_FILE_TEST_PASSWORD": "test",
                   "SECRET_FILE_TEST_PATH": str(self.home / "keyring")}
        self.window = self.closing(Window(self.display, computer=self, environment={
            **folders, **keyring, **self.reader.environment}))
        self.press(".*" + choice)

    def misses(self, name):
        self.reader.wait_for(lambda: all(item.name != name for item in self.reader.items()),
                             f"{name} to go")

    def sign_in(self, name, pin):
        self.write("ID or name", name)
        self.write("PIN or password", pin)
        self.press("Join$")

    def holds(self, text):
        return [path for path in self.home.rglob("*")
                if path.is_file() and text.encode() in path.read_bytes()]


@pytest.fixture
def laptops(closing, monkeypatch):
    for name in ("CYTOSOL_NO_DISCOVERY", "CYTOSOL_HOST_ADDRESS"):
        monkeypatch.delenv(name)
    teacher = closing(Laptop(closing, "teacher"))
    student = closing(Laptop(closing, "student", teacher))
    return teacher, student


def test_a_class_is_found_on_its_own_network_and_no_other(laptops, closing):
    teacher, student = laptops
    student.open_window()
    teacher.open_window("Host a Class")
    teacher.write("New Class", "Biología 2")
    teacher.press("Create")
    teacher.press("Name that organelle")
    teacher.write("New student’s name", "S0417, Tamarack")
    teacher.reader.act("New student’s name", "EditableText", "CutText", "(ii)", 0, -1)
    teacher.press("Paste a List")
    pin = teacher.sees(r"\d{6}$").group()
    teacher.press("Start Class")
    teacher.plug(student, "classroom", "10.1.0")  # The Wi-Fi may come up late.
    teacher.press("Project")
    code = teacher.sees(r"\w{4}(-\w{4}){3}$").group()
    teacher.sees(r"10\.1\.0\.1")

    student.sees("Biología 2")
    student.window.do("key", "alt+a", "shift+Tab", "Return")
    student.sign_in("S0417", pin)
    student.window.confirm_code(code)
    teacher.sees("Students in: 1 of 1")

    # A shared laptop keeps nothing of her.
    student.window.do("key", "ctrl+w")
    student.press("Join a Class")
    student.sees("Biología 2")
    assert student.holds("S0417") + student.holds("Tamarack") + student.holds(pin) == []

    teacher.window.close()
    student.misses("Biología 2")

    # Told to listen on one network, a server says nothing on another.
    office = closing(Computer(teacher))
    teacher.plug(office, "office", "10.2.0")
    folder, = (teacher.home / "data/cytosol/classes").iterdir()
    # The slow unwinder lets leaks.supp tell GSSDP's leak from one of ours.
    unwinding = {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"]
                 + ":fast_unwind_on_malloc=0:malloc_context_size=16"}
    server = closing(Program("cytosol-server", "--data", folder, "--listen", "10.1.0.1:7777",
                             computer=teacher, environment=unwinding))
    student.sees("Biología 2")

    # On her own laptop, she can ask it to keep her PIN in the keyring.
    student.write("Address", "10.1.0.1")
    student.press("Remember me")
    student.sign_in("S0417", pin)
    student.sees("Use: Mentor")
    wait_for((student.home / "keyring").exists, "the keyring")
    student.window.close()
    assert student.holds(pin) == []
    student.open_window()
    student.write("Address", "10.1.0.1")
    wait_for(lambda: student.reader.read("ID or name") == "S0417", "her ID")
    student.press("Join$")
    student.sees("Use: Mentor")

    # libsoup logs a critical if a server goes while it checks a cached file.
    student.window.close()
    server.close()
    assert office.packets_heard("office") == 0 and student.packets_heard("classroom") > 0


def test_the_connection_check_names_the_step_that_failed(laptops, closing):
    teacher, student = laptops
    teacher.plug(student, "classroom", "10.1.0")
    student.open_window()

    def check(address, verdict):
        student.write("Address", address)
        student.sign_in("S0417", "123456")
        student.sees(verdict)

    check("10.9.9.9", "This computer is on a network: no")
    check("10.1.0.1", "A class is open there: no")

    closing(Program("cytosol-server", "--data", "class", "--listen", "10.1.0.1",
                    computer=teacher)).output.expect("url")
    check("cytosol://10.1.0.1?code=0000-0000-0000-0000", "It has your class code: no")

    # Client isolation, like a firewall, drops packets without a word.
    teacher.configure("ip route add blackhole 10.1.0.2")
    check("10.1.0.1", "The teacher’s computer answers: no")
    student.sees(".*client isolation")
