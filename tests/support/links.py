"""Two linked servers, each behind a relay that can hold back one line."""

import contextlib
import pathlib
import re
import socket
import threading

from .programs import PATIENCE, Server, run
from .protocol import Client, hang_up

SECRET = "a secret that both operators hold in common"


def write_links(data, **peers):
    pathlib.Path(data).mkdir(exist_ok=True)
    pathlib.Path(data, "links.ini").write_text("".join(
        f"[{name}]\naddress={url}\nsecret={secret}\n" for name, (url, secret) in peers.items()))


def make_wizard(data="class", world="playground"):
    run("cytosol-server", "--data", data, "--world", world, "account", "Teacher", "--wizard",
        password="secret")


def allow_uploads(server, is_allowed):
    with contextlib.closing(Client(server, 'connect "Teacher" "secret"')) as teacher:
        assert teacher.call(teacher.me, "teach", "sharing", int(is_allowed))[0] == "Reply"


class Trap:
    """Springs on the first line that matches, and holds it until it is told what to do."""

    def __init__(self, pattern):
        self.pattern = re.compile(pattern.encode())
        self.sprung, self.released = threading.Event(), threading.Event()
        self.delivers = False

    def admits(self, line):
        if self.sprung.is_set() or not self.pattern.search(line):
            return True
        self.sprung.set()
        self.released.wait(PATIENCE)
        return self.delivers

    def release(self, delivers):
        self.delivers = delivers
        self.released.set()


class Station:
    """A server at an address that outlasts it."""

    def __init__(self, data, world="playground"):
        self.data, self.world = data, world
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.url = f"moo://127.0.0.1:{self.port}"
        self.server = self.trap = None
        self.last_port = 0
        self.lines = []
        threading.Thread(target=self._accept, daemon=True).start()

    def start(self):
        self.server = Server("--plain", "--open", "--guests", world=self.world, data=self.data,
                             port=self.last_port)
        self.last_port = self.server.port

    def kill(self):
        server, self.server = self.server, None
        server.kill()

    def close(self):
        hang_up(self.listener)
        if self.server:
            self.server.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                try:
                    far = socket.create_connection(("127.0.0.1", self.server.port))
                except (AttributeError, OSError):
                    hang_up(near)
                    continue
                for ends in ((near, far), (far, near)):
                    ends[1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink):
        with contextlib.suppress(OSError, ValueError), source.makefile("rb") as lines:
            for line in lines:
                # libsoup 3.2 logs a critical if a server is killed while a cached file is checked.
                if line.startswith(b"#Glimpse|"):
                    break
                self.lines.append(line.decode())
                if self.trap and not self.trap.admits(line):
                    break
                sink.sendall(line)
        hang_up(sink)


def link(home, annex):
    """The playground's portal leads through the link called "annex", on either server."""
    write_links(home.data, annex=(annex.url, SECRET))
    write_links(annex.data, annex=(home.url, SECRET))
