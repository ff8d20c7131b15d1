"""Students who work the real clients. They read over the client's shoulder, through a relay."""

import contextlib
import socket
import threading

from .programs import wait_for
from .protocol import Ref, hang_up, read_values, write_values
from .learner import QUESTIONS, Student

NOBODY = 10 ** 9


class Relay(Student):
    def __init__(self, server):
        super().__init__()
        self.server_port = server.port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"moo://127.0.0.1:{self.listener.getsockname()[1]}"
        self.sockets = [self.listener]
        self.calls, self.answers, self.watched = [], {}, set()
        self.lock = threading.Lock()
        self.probes = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        for each in self.sockets:
            hang_up(each)

    def _accept(self):
        with contextlib.suppress(OSError):
            self.client = self.listener.accept()[0]
            server = socket.create_connection(("127.0.0.1", self.server_port))
            self.sockets += [self.client, server]
            threading.Thread(target=self._pass, args=(server, self.client, self._from_server),
                             daemon=True).start()
            self._pass(self.client, server, self._from_client)

    def _pass(self, source, sink, note):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(OSError):
            for line in source.makefile("rb"):
                with self.lock:
                    sink.sendall(line)
                    note(line.decode().rstrip())
        hang_up(sink)

    def _from_server(self, line):
        name, values = self.read(line)
        if name in ("Reply", "Fail"):
            self.answers[values[0]] = name, values[1]

    def _from_client(self, line):
        command, _, values = line.removeprefix("#$#vc ").partition("|")
        values = read_values(values)
        if command == "hello":
            self.key = values[1]
        elif command == "watch":
            self.watched.update(values)
        elif command == "call" and values[2] not in ("keep", "draft", "approach"):
            self.calls.append(values[0])

    def catch_up(self):
        """Waits until the client has read all that it was sent, by naming one more object."""
        wait_for(lambda: self.objects.get(self.me, {}).get("location") in self.objects
                 and set(self.room["contents"]) <= set(self.objects), "the room")
        self.probes += 1
        probe = write_values([self.me, "contents", [Ref(NOBODY + self.probes)]])
        with self.lock:
            self.client.sendall(f'#Update|"{self.key}"|{probe}\r\n'.encode())
        wait_for(lambda: NOBODY + self.probes in self.watched, "the client")

    @contextlib.contextmanager
    def one_call(self):
        self.catch_up()
        count = len(self.calls)
        yield
        wait_for(lambda: len(self.calls) > count and self.calls[count] in self.answers, "a call")
        assert self.answers[self.calls[count]][0] == "Reply", self.answers[self.calls[count]]
        self.catch_up()


class TextStudent(Relay):
    """Set its player to the text client."""

    def proceed(self):
        with self.one_call():
            self.player.send("next")

    def press(self, label, **answers):
        with self.one_call():
            for letter, (name, question) in zip("abcdef", self.form.questions.items()):
                if name in answers and question["kind"] == "text":
                    self.player.send(f"fill {letter} {answers[name]}")
                elif name in answers:
                    chosen = [answers[name]] if question["kind"] == "one" else answers[name]
                    numbers = [self.form.values(name).index(value) + 1 for value in chosen]
                    self.player.send(f"fill {letter} {' '.join(map(str, numbers))}")

            # The number is the one that the client prints.
            self.player.send("form")
            self.player.send("scene")
            start = self.player.output.read
            self.player.expect("^{")
            printed = [line.strip().split(" — ")[0].split(". ", 1)
                       for line in self.player.output.lines[start:]]
            number = [words[0] for words in printed if words[1:] == [label]][-1]
            self.player.send(f"choose {number}")


class KeyboardStudent(Relay):
    """Set its window. It knows the order in which Tab goes through a form."""

    def proceed(self):
        with self.one_call():
            self.window.do("key", "g")

    def list_stops(self):
        stops = []
        for part in self.form.parts:
            if part["kind"] in ("one", "text", "page"):
                stops.append((part["kind"], part["id"]))
            elif part["kind"] in QUESTIONS:
                stops += [(part["kind"], option[1]) for option in part["options"]]
            elif part["kind"] == "actions":
                step = -1 if part["style"] == "bar" else 1
                stops += [(part["style"], option[0]) for option in part["options"][::step]]
        return stops

    def press(self, label, **answers):
        stops, keys = self.list_stops(), ["alt+0"]
        here = next((i for i, (kind, _) in enumerate(stops) if kind in (*QUESTIONS, "tiles")),
                    len(stops) - 1 if self.form.bar else 0)

        def go(name):
            nonlocal here
            there = [name for _, name in stops].index(name)
            keys.extend(["Tab" if there > here else "shift+Tab"] * abs(there - here))
            here = there

        with self.one_call():
            for name, answer in answers.items():
                question = self.form.questions[name]
                if question["kind"] == "one":
                    go(name)
                    labels = [label for label, _ in question["options"]]
                    columns = max(min(44 // (max(map(len, labels)) + 2), 2 + (len(labels) < 4)), 1)
                    down, right = divmod(self.form.values(name).index(answer), columns)
                    keys += ["space"] + ["Right"] * right + ["Down"] * down
                elif question["kind"] == "text":
                    self.window.do("key", *keys)
                    self.window.type(answer, then=None)
                    keys.clear()
                else:
                    for value in answer:
                        go(value)
                        keys.append("space")

            if self.form.bar[:1] == [label]:
                keys.append("ctrl+Return")
            else:
                go(label)
                keys.append("space")
            self.window.do("key", "--delay", 2, *keys)
