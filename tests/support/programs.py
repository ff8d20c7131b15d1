"""The real programs, as the tests run them."""

import json
import os
import pathlib
import re
import subprocess
import threading
import time

import pytest
from PIL import Image

TESTS = pathlib.Path(__file__).resolve().parent.parent
BUILD = pathlib.Path(os.environ["CYTOSOL_BUILD"])
PREFIX = BUILD / "prefix"
DATA = TESTS / "data"
SHARED = TESTS.parent.parent / "shared"

# Long enough for a sanitized program on a busy machine. Only a failing test waits it out.
PATIENCE = int(os.environ.get("CYTOSOL_TEST_PATIENCE", 60))

# ASan spends a tenth of the run noting where blocks came from, unless those stacks are short.
ASAN_OPTIONS = ("exitcode=99:malloc_context_size=4:quarantine_size_mb=64:"
                + os.environ.get("ASAN_OPTIONS", ""))

ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "G_DEBUG": "fatal-criticals",
    "G_SLICE": "always-malloc",
    "ASAN_OPTIONS": ASAN_OPTIONS,
    "LSAN_OPTIONS": f"suppressions={TESTS / 'leaks.supp'}:print_suppressions=0",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1:exitcode=99",
    "MESA_SHADER_CACHE_DIR": str(BUILD / "shader-cache"),
    "GST_REGISTRY": str(BUILD / "gstreamer-registry"),
    "CYTOSOL_AUDIO_SINK": "fakesink sync=true",
    "CYTOSOL_NO_DISCOVERY": "1",
    "CYTOSOL_HOST_ADDRESS": "127.0.0.1:0",
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "GIO_USE_PROXY_RESOLVER": "dummy",
    "GIO_USE_VFS": "local",
    "GSETTINGS_BACKEND": "memory",
    "NO_AT_BRIDGE": "1",
}

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared files are not here")


def wait_for(condition, what="the condition"):
    """Returns the first true result of condition()."""
    deadline = (asked := time.monotonic()) + PATIENCE
    while not (result := condition()):
        assert asked < deadline, f"gave up waiting for {what}"
        # A costly condition must leave time for the program that it waits on.
        time.sleep(min(0.005 + time.monotonic() - asked, 0.25))
        asked = time.monotonic()
    return result


def run(program, *arguments, status=0, password=None, **options):
    command = [PREFIX / "bin" / program, *map(str, arguments)]
    options.setdefault("input", "")
    if password is not None:
        options["env"] = {**os.environ, "CYTOSOL_PASSWORD": password}
    done = subprocess.run(command, capture_output=True, text=True, timeout=10 * PATIENCE, **options)
    assert status in (None, done.returncode), done.stderr
    return done


def snapshot(vrml, *options, size="200x200"):
    pathlib.Path("scene.wrl").write_text("#VRML V2.0 utf8\n" + vrml)
    run("cytosol-tool", "snapshot", "scene.wrl", "scene.png", "--size", size, *options)
    return Image.open("scene.png").convert("RGB")


def is_near(colour, expected, tolerance=4):
    return all(abs(a - b) <= tolerance for a, b in zip(colour, expected))


class Lines:
    """Gathers a stream's lines on a thread."""

    def __init__(self, stream):
        self.lines = []
        self.read = 0
        self.thread = threading.Thread(target=self._gather, args=(stream,), daemon=True)
        self.thread.start()

    def _gather(self, stream):
        try:
            for line in stream:
                self.lines.append(line.rstrip("\r\n"))
        except OSError:
            pass

    def _next_match(self, pattern):
        has_ended = not self.thread.is_alive()
        while self.read < len(self.lines):
            self.read += 1
            if match := re.search(pattern, self.lines[self.read - 1]):
                return match
        assert not has_ended, f"ended without {pattern!r}: {self.lines[-20:]}"
        return None

    def expect(self, pattern):
        """Skips to the next line that matches."""
        return wait_for(lambda: self._next_match(pattern), pattern)

    def __str__(self):
        return "\n".join(self.lines)


class Program:
    expected_status = 0

    def __init__(self, program, *arguments, environment=(), computer=None):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            [*(computer.as_user if computer else []), PREFIX / "bin" / program,
             *map(str, arguments)],
            stdin=pipe, stdout=pipe, stderr=pipe, text=True,
            env={**os.environ, **dict(environment)})
        self.output = Lines(self.process.stdout)
        self.log = Lines(self.process.stderr)

    def children(self):
        lists = pathlib.Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [pid for listing in lists for pid in listing.read_text().split()]

    def stop(self):
        self.process.terminate()

    def wait(self):
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        self.log.thread.join(PATIENCE)
        self.output.thread.join(PATIENCE)
        status = self.process.returncode
        assert status == self.expected_status, f"status {status}: {self.log}"

    def close(self):
        if self.process.poll() is None:
            self.stop()
        self.wait()


class Server(Program):
    def __init__(self, *options, world=DATA / "two-rooms", data="class", port=0, secret=None):
        super().__init__("cytosol-server", "--data", data, "--world", world,
                         "--listen", f"127.0.0.1:{port}", *options)
        if secret:
            print(secret, file=self.process.stdin, flush=True)
        self.ready = json.loads(self.output.expect("^{.*").group())
        self.url = self.ready["url"]
        self.port = int(re.search(r":(\d+)", self.url).group(1))

    def kill(self):
        self.expected_status = -9
        self.process.kill()
        self.wait()


class Player(Program):
    """The text client."""

    def __init__(self, server, name="guest", *options, password="secret", environment=()):
        super().__init__("cytosol-tool", "play", server.url.replace("//", f"//{name}@"), *options,
                         environment={"CYTOSOL_PASSWORD": password, **dict(environment)})

    def send(self, command):
        self.process.stdin.write(command + "\n")
        self.process.stdin.flush()

    def stop(self):
        self.process.stdin.close()

    def expect(self, pattern):
        return self.output.expect(pattern)

    def scene(self):
        self.send("scene")
        return json.loads(self.expect("^{.*").group())

    def catch_up(self):
        """Once for it to hear what the server has sent, and again for the server to hear back."""
        self.scene()
        self.scene()

    def ids(self):
        return {thing["name"]: thing["id"] for thing in self.scene()["objects"]}

    def click(self, name):
        self.send(f"click #{self.ids()[name]}")

    def get(self, name, property):
        self.send(f"get #{self.ids()[name]} {property}")
        return self.expect(rf"^#\d+\.{property} = (.*)").group(1)

    def picture(self):
        self.send("snapshot view.png")
        self.expect("^Saved view.png")
        return Image.open("view.png").convert("RGB")

    def sees(self, colour, at=(640, 360)):
        wait_for(lambda: is_near(self.picture().getpixel(at), colour), f"{colour} at {at}")
