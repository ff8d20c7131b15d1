"""The wire protocol, written from docs/protocol.md and sharing nothing with the programs."""

import contextlib
import re
import socket

from .programs import Lines

KEY = "0123456789abcdef"
TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]|[^{},| ]+')
ESCAPES = re.compile(rb"\\(.)|(?:~[0-9A-F]{2})+")


class Ref(int):
    """An object's number."""


def write(value):
    if isinstance(value, Ref):
        return f"#{int(value)}"
    if isinstance(value, str):
        text = value.replace("\\", "\\\\").replace('"', '\\"').encode()
        return '"' + "".join(chr(b) if 32 <= b < 126 else f"~{b:02X}" for b in text) + '"'
    if isinstance(value, dict):
        return write([list(pair) for pair in value.items()])
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(write, value)) + "}"
    return repr(value)


def write_values(values):
    return "".join(write(value) + "|" for value in values)


def unescape(match):
    return match[1] or bytes.fromhex(match[0].replace(b"~", b"").decode())


def read_values(text):
    stack = [[]]
    for token in TOKEN.findall(text):
        if token == "{":
            stack.append([])
        elif token == "}":
            stack[-2].append(stack.pop())
        elif token[0] == '"':
            stack[-1].append(ESCAPES.sub(unescape, token[1:-1].encode("latin-1")).decode())
        elif token[0] == "#":
            stack[-1].append(Ref(token[1:]))
        else:
            stack[-1].append(float(token) if re.search("[.e]", token) else int(token))
    return stack[0]


def hang_up(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()


class Client:
    """A client that does only what the test says."""

    def __init__(self, server, login="connect guest", client_id=None, source="127.0.0.1"):
        self.socket = socket.create_connection(("127.0.0.1", server.port), None, (source, 0))
        self.input = Lines(self.socket.makefile(encoding="utf-8"))
        self.numbers = 0
        self.send_line(login)
        self.answer = self.input.expect("^#(Ready|Refused).*").group()
        if self.answer == "#Ready|1|":
            self.send("hello", 1, KEY, *([{"client": client_id}] if client_id else []))
            self.me, self.assets, self.files = self.expect("Self")

    def close(self):
        hang_up(self.socket)

    def send_line(self, line):
        self.socket.sendall(line.encode() + b"\r\n")

    def send(self, command, *values):
        self.send_line(f"#$#vc {command}|{write_values(values)}")

    def expect(self, directive):
        return read_values(self.input.expect(rf'^#(?:{directive})\|"{KEY}"\|(.*)').group(1))

    def drain(self):
        """Returns every unread directive but the offers that end each greeting."""
        start = self.input.read
        self.send("ping", 0)
        self.expect("Time")
        lines = self.input.lines[start:self.input.read - 1]
        found = (re.match(rf'#(\w+)\|"{KEY}"\|(.*)', line) for line in lines)
        return [[match[1], *read_values(match[2])] for match in found
                if match and match[1] != "Offer"]

    def watch(self, number):
        self.send("watch", number)
        answer = self.expect(rf'(?:Object|Gone)(?=\|"{KEY}"\|#{int(number)}\|)')
        return dict(answer[1]) if len(answer) > 1 else None

    def look(self):
        """Watches the room and all in it. Returns their numbers by name."""
        room = self.watch(self.me)["location"]
        return {self.watch(n)["name"]: n for n in [room, *self.watch(room)["contents"]]}

    def call(self, target, verb, *arguments, number=None):
        self.numbers += 1
        self.send("call", number or self.numbers, target, verb, arguments)
        match = self.input.expect(rf'^#(Reply|Fail)\|"{KEY}"\|{number or self.numbers}\|(.*)')
        return match[1], read_values(match[2])[0]
