"""The real window, on an X server of its own, with real pointer and key events."""

import contextlib
import os
import pathlib
import re
import struct
import subprocess

from PIL import Image, ImageChops

from .programs import ASAN_OPTIONS, Program, wait_for

WIDTH, HEIGHT = 1366, 768


def prefer(**settings):
    """Replaces the preferences, which are in GVariant's syntax. Returns the environment that has a
    window read and follow them."""
    path = pathlib.Path("config/glib-2.0/settings/keyfile")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".new").write_text("[org/cytosol/Cytosol]\n" + "".join(
        f"{name.replace('_', '-')}={value}\n" for name, value in settings.items()))
    path.with_suffix(".new").replace(path)
    return {"GSETTINGS_BACKEND": "keyfile"}


class Display:
    def __init__(self):
        # -r: on a busy machine, a key that is held for a moment would repeat.
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r",
             "-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.name = ":" + self.process.stdout.readline().strip()

    def run(self, *command):
        return subprocess.run(list(map(str, command)), env={**os.environ, "DISPLAY": self.name},
                              capture_output=True).stdout

    def close(self):
        self.process.terminate()
        self.process.wait()


class Window(Program):
    def __init__(self, display, *arguments, environment=(), computer=None):
        # GTK and Mesa keep much until the process ends. The text client checks our code for leaks.
        super().__init__("cytosol", *arguments, computer=computer, environment={
            "DISPLAY": display.name, "GDK_BACKEND": "x11",
            "ASAN_OPTIONS": ASAN_OPTIONS + ":detect_leaks=0:handle_sigtrap=1", **dict(environment)})
        self.display = display
        self.id = wait_for(self.toplevels, "the window")[0]
        self.do("windowmove", self.id, 0, 0, "windowsize", "--sync", self.id, WIDTH, HEIGHT)
        self.focus(self.id)

    def toplevels(self):
        assert self.process.poll() is None, str(self.log)
        return self.do("search", "--all", "--onlyvisible", "--pid", self.process.pid,
                       "--class", "cytosol").split()

    def do(self, *arguments):
        return self.display.run("xdotool", *arguments).decode().strip()

    def focus(self, window):
        self.do("windowfocus", "--sync", window)

    def wait_for_title(self, title):
        wait_for(lambda: self.do("getwindowname", self.id) == title, f"the title {title}")

    def picture(self):
        dump = self.display.run("xwd", "-root", "-silent")
        row_bytes = struct.unpack_from(">I", dump, 48)[0]
        pixels = dump[-row_bytes * HEIGHT:]
        return Image.frombytes("RGB", (WIDTH, HEIGHT), pixels, "raw", "BGRX", row_bytes)

    def locate(self, colour):
        """Returns the middle of all that has this colour, or None."""
        picture = self.picture().resize((WIDTH // 4, HEIGHT // 4), Image.NEAREST)
        strays = ImageChops.difference(picture, Image.new("RGB", picture.size, tuple(colour)))
        matches = strays.point(lambda stray: 255 * (stray > 2)).convert("L").tobytes()
        found = [divmod(each.start(), picture.width) for each in re.finditer(b"\0", matches)]
        if len(found) < 20:
            return None
        return [4 * sum(axis) // len(found) for axis in reversed(list(zip(*found)))]

    def find(self, colour):
        return wait_for(lambda: self.locate(colour), f"{colour} in the window")

    def click(self, colour):
        self.do("mousemove", *self.find(colour), "click", 1)

    def drag(self, start, end):
        self.do("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def type(self, text, then="Return"):
        self.do("type", text)
        if then:
            self.do("key", then)

    def enter_dialog(self):
        dialog = wait_for(lambda: set(self.toplevels()) - {self.id}, "a dialog").pop()
        self.focus(dialog)
        return dialog

    def leave_dialog(self):
        wait_for(lambda: self.toplevels() == [self.id], "the dialog to close")
        self.focus(self.id)

    @contextlib.contextmanager
    def in_dialog(self):
        """Once the dialog has gone, keys go to what is under the pointer, which is then nothing."""
        dialog = self.enter_dialog()
        self.do("windowmove", "--sync", self.id, 0, 20, "mousemove", 0, 0)
        yield dialog
        self.do("windowmove", "--sync", self.id, 0, 0)
        self.leave_dialog()

    def confirm_code(self, code):
        """It asks for one group, by chance. Enter does nothing after a wrong one."""
        with self.in_dialog():
            for group in code.split("-"):
                self.do("key", "ctrl+a")
                self.type(group.lower())

    def stop(self):
        self.focus(self.id)
        self.do("key", "ctrl+q")
