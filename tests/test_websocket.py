"""The browser client's socket and files, from a client that writes its own frames."""

import random
import socket
import struct
import urllib.error
import urllib.parse
import urllib.request

import pytest

from support.programs import PATIENCE
from support.protocol import KEY, hang_up

FINAL, TEXT, CLOSE, PING, PONG = 0x80, 1, 8, 9, 10


def frame(payload, first=FINAL | TEXT, mask=b"\x01\x80\xfe\x55"):
    size = len(payload)
    length = (bytes([0x80 | size]) if size < 126 else struct.pack("!BH", 0xfe, size)
              if size < 2 ** 16 else struct.pack("!BQ", 0xff, size))
    return bytes([first]) + length + mask + bytes(b ^ mask[i % 4] for i, b in enumerate(payload))


class Socket:
    def __init__(self, server, host="127.0.0.1:{}", origin="http://127.0.0.1:{}"):
        port = urllib.parse.urlsplit(server.ready["http"]).port
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")
        self.send = self.socket.sendall
        self.send("\r\n".join([
            "GET /.web/socket HTTP/1.1", f"Host: {host.format(port)}", "Upgrade: websocket",
            "Connection: Upgrade", "Sec-WebSocket-Version: 13", f"Sec-WebSocket-Key: {'A' * 22}==",
            *[f"Origin: {origin.format(port)}"] * bool(origin), "", ""]).encode())
        self.status = int(self.input.readline().split()[1])
        while self.input.readline().strip():
            pass

    def close(self):
        hang_up(self.socket)

    def read(self):
        first, size = self.input.read(2)
        if size > 125:
            size = int.from_bytes(self.input.read(2 if size == 126 else 8), "big")
        assert first & FINAL
        return first & ~FINAL, self.input.read(size)

    def read_until(self, ending):
        data = b""
        while ending not in data:
            data += self.read()[1]
            assert data.endswith(b"\r\n")
        return data

    def join(self):
        self.send(frame(f'connect guest\n#$#vc hello|1|"{KEY}"|\n#$#vc ping|0|\n'.encode()))
        self.read_until(b"#Time")
        return self


@pytest.mark.parametrize("host, origin, status", [
    ("127.0.0.1:{}", "http://127.0.0.1:{}", 101),
    ("localhost:{}", "http://localhost:{}", 101),
    ("[::1]:{}", "http://[::1]:{}", 101),
    ("127.0.0.1:{}", "", 403),
    ("127.0.0.1:{}", "null", 403),
    ("127.0.0.1:{}", "http://127.0.0.1", 403),
    ("127.0.0.1:{}", "https://127.0.0.1:{}", 403),
    ("127.0.0.1:{}", "http://other.test:{}", 403),
    ("rebound.test:{}", "http://rebound.test:{}", 403),
    ("localhost.rebound.test:{}", "http://localhost.rebound.test:{}", 403),
])
def test_origins(server, closing, host, origin, status):
    assert closing(Socket(server, host, origin)).status == status


def test_lines_may_be_cut_into_frames_and_packets_anywhere(server, closing):
    chance = random.Random(4)
    client = closing(Socket(server)).join()
    lines = b"".join(b'#$#vc ping|%d|"%s"|\n' % (n, b"x" * chance.choice([0, 110, 700, 40000]))
                     for n in range(1, 21))
    stream = b""
    while lines:
        size = chance.choice([0, 1, 125, 126, 65535, 65536])
        middle = chance.randint(0, size)
        stream += (frame(lines[:size], mask=chance.randbytes(4)) if chance.random() < 0.5 else
                   frame(lines[:middle], TEXT) + frame(b"unasked", FINAL | PONG)
                   + frame(lines[middle:size], FINAL))
        lines = lines[size:]
    while stream:
        size = chance.choice([1, 1, 2, 3, 5000])
        client.send(stream[:size])
        stream = stream[size:]

    answers = client.read_until(b'"|20|').splitlines()
    assert [int(line.split(b"|")[2]) for line in answers] == list(range(1, 21))


def test_the_limits_are_those_of_a_line_socket(server, closing):
    client = closing(Socket(server)).join()
    client.send(frame(b'#$#vc say|"' + b"x" * 70000 + b'"|\n'))
    client.read_until(b"too long, and was ignored")

    # Past its allowance for chat it is made to wait, and then its goodbye is heard.
    client.send(frame(b'#$#vc say|"%s"|\n' % (b"y" * 2000) * 42) + frame(b"", FINAL | CLOSE))
    frames = list(iter(client.read, (CLOSE, b"")))
    assert b"".join(data for _, data in frames).count(b"#Say") == 42
    assert client.input.read() == b""


def test_a_ping_is_answered(server, closing):
    client = closing(Socket(server))
    client.send(frame(b"z" * 125, FINAL | PING))
    assert client.read() == (PONG, b"z" * 125)


@pytest.mark.parametrize("wrong", [b"\x81\x01a", frame(b"a", 0xc1), frame(b"a", FINAL | 3),
                                   frame(b"a", PING), frame(b"a" * 126, FINAL | PING)],
                         ids=["unmasked", "reserved", "unknown", "cut ping", "long ping"])
def test_a_wrong_frame_ends_the_connection(server, closing, wrong):
    client = closing(Socket(server))
    client.send(wrong)
    assert client.read() == (CLOSE, b"")


def test_the_page_is_at_the_root_and_nothing_else_is_beside_it(server):
    with urllib.request.urlopen(server.ready["http"]) as answer:
        assert answer.headers["Content-Security-Policy"].startswith("default-src 'none';")
        assert "unsafe" not in answer.headers["Content-Security-Policy"]
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
    for path in (".web", ".web/", ".web/none.js", ".web/%2e%2e%2fserver/behaviour-prelude.js"):
        with pytest.raises(urllib.error.HTTPError, match="40[04]"):
            urllib.request.urlopen(server.ready["http"] + path)
