"""A client for any server, a MOO included, which has an account of its own."""

import re
import secrets
import socket
import ssl
import urllib.parse

from .programs import Lines
from .protocol import KEY, Client

TELNET = re.compile(b"\xff[\xfb-\xfe].", re.DOTALL)


def connect(url, receive_buffer=None):
    address = urllib.parse.urlsplit(url)
    family, kind, _, _, place = socket.getaddrinfo(
        address.hostname, address.port or 7777, type=socket.SOCK_STREAM)[0]
    connection = socket.socket(family, kind)
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.connect(place)
    return trusting().wrap_socket(connection) if address.scheme == "cytosol" else connection


def trusting():
    """A class's certificate is its own, and these accounts guard nothing."""
    context = ssl.create_default_context()
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def read_lines(connection):
    return Lines(TELNET.sub(b"", line).decode() for line in connection.makefile("rb"))


def new_name():
    return "t" + secrets.token_hex(5)


class Student(Client):
    """Makes a new account unless it is given a name."""

    def __init__(self, url, name=None, client_id=None):
        self.name = name or new_name()
        self.socket = connect(url)
        self.input = read_lines(self.socket)
        self.numbers = 0
        self.send_line(f'{"connect" if name else "create"} "{self.name}" "open sesame"')
        self.input.expect(r"^#Ready\|1\|$")
        self.send("hello", 1, KEY, *([{"client": client_id}] if client_id else []))
        self.me, self.assets, *_ = self.expect("Self")

    def news(self, *subjects):
        """What has come about these objects. Others may be coming and going meanwhile."""
        return [directive for directive in self.drain() if directive[1] in subjects]

    def look(self):
        room = self.watch(self.me)["location"]
        ids = [room, *self.watch(room)["contents"]]
        self.send("watch", *ids)
        return {dict(rest[0])["name"]: n for kind, n, *rest in self.drain() if kind == "Object"}
