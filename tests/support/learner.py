"""A student who does lessons from what the server shows them, and from the textbook.

Student decides what to do. Its subclasses do it: over the protocol here, and through the real
clients in hands.py.
"""

import itertools
import re
import socket

from . import textbook
from .programs import PATIENCE
from .protocol import KEY, hang_up, read_values, write_values
from .student import connect

ORGANELLES = "Name that organelle"
RESPIRATION = "Repair the electron transport chain"
LIGHT = "The light reactions"
MODULES = [ORGANELLES, RESPIRATION, LIGHT]

QUESTIONS = ("one", "many", "order", "text")
EXPLANATION = "Protons & <b>pumps</b>, 100%"


class Form:
    def __init__(self, window, title, target, parts, draft):
        self.title, self.target, self.draft = title, target, draft
        self.parts = [dict(part) for part in parts]
        self.actions = {action[0]: action for part in self.parts if part["kind"] == "actions"
                        for action in part["options"]}
        self.questions = {part["id"]: part for part in self.parts if part["kind"] in QUESTIONS}
        self.tests = [action[0] for part in self.parts if part.get("style") == "tiles"
                      for action in part["options"]]
        self.bar = [action[0] for action in self.parts[-1]["options"]]
        self.words = "\n".join(f"{part['label']}\n{part['text']}" for part in self.parts
                               if part["kind"] == "label")

    def values(self, question):
        return [value for _, value in self.questions[question]["options"]]


class Student:
    def __init__(self):
        self.me = self.form = self.destination = None
        self.goals, self.book, self.shelf, self.windows, self.objects = {}, {}, {}, {}, {}
        self.offers, self.claims = {}, {}

    def read(self, line):
        """Keeps track of one line from the server. Returns its directive and values."""
        match = re.match(r'#(\w+)\|"\w{16}"\|(.*)', line)
        name, values = (match[1], read_values(match[2])) if match else (None, [])
        if name == "Self":
            self.me, self.assets, self.files = values
        elif name == "Object":
            self.objects[values[0]] = dict(values[1])
        elif name == "Update" and values[0] in self.objects:
            self.objects[values[0]][values[1]] = values[2]
        elif name == "Gone":
            self.objects.pop(values[0], None)
        elif name == "Form":
            self.form = Form(*values)
        elif name == "Text":
            self.windows[values[0]] = values[2]
        elif name == "Close":
            self.windows.pop(values[0], None)
            self.form = None if values[0] == "lesson" else self.form
        elif name == "Goal":
            self.goals[values[0]] = dict(zip(("text", "state", "points", "out_of"), values[1:]),
                                         **dict(values[5]))
        elif name == "Forget":
            (self.goals if values[0] == "Goal" else self.shelf).pop(values[1])
        elif name in ("Entry", "Page"):
            (self.book if name == "Entry" else self.shelf)[values[0]] = dict(values[1])
        elif name == "Offer":
            self.offers[values[0]] = values[1]
        elif name == "Approach":
            self.destination = values[0] if values[1:] == [1] else None
        return name, values

    @property
    def points(self):
        return sum(goal["points"] for goal in self.goals.values())

    @property
    def goal(self):
        return next(goal for goal in self.goals.values() if goal["present"])

    @property
    def room(self):
        return self.objects[self.objects[self.me]["location"]]

    # What a subclass does

    def press(self, label, **answers):
        """Fills in the form, and presses one of its buttons."""
        raise NotImplementedError

    def proceed(self):
        """Goes towards the present goal, or uses what that has led to."""
        raise NotImplementedError

    # Getting about

    def find_form(self):
        for _ in range(8):
            if self.form is not None:
                return
            self.proceed()
        raise AssertionError(f"the goal leads nowhere: {self.goal}")

    def choose_lesson(self, title):
        """From a newcomer's first moment."""
        self.find_form()
        self.press("All Lessons")
        self.press(title)

    def reach(self, title):
        """Does what comes before the form with this title."""
        self.find_form()
        while self.form.title != title:
            self.work()

    # Thinking

    def suspects(self, results):
        return {name: row for name, row in textbook.SUSPECTS[self.room["name"]].items()
                if results.items() <= row.items()}

    def test(self, name):
        self.press(name)
        entry = next(part["id"] for part in self.form.parts if part["kind"] == "entry")
        return self.book[entry]["result"]

    def investigate(self):
        """Tests the open sample. Returns what it is, and the fewest results that show that."""
        results = {}
        while True:
            for count in (1, 2, 3):
                for cited in map(dict, itertools.combinations(results.items(), count)):
                    if len(self.suspects(cited)) == 1:
                        return *self.suspects(cited), cited

            rows = self.suspects(results).values()
            assert rows, f"nothing in the textbook gives {results}"
            every = self.suspects({}).values()

            def worth(test):
                outcomes = [row[test] for row in rows]
                return (max(map(outcomes.count, outcomes)),
                        sum(row[test] == outcomes[0] for row in every))

            test = min((test for test in self.form.tests if test not in results), key=worth)
            results[test] = self.test(test)

    def claim(self, name, tests):
        """From the form that has the tests, or the one that has the claim."""
        if "claim" not in self.form.questions:
            self.press("Make a Claim")
        evidence = [entry for label, entry in self.form.questions["evidence"]["options"]
                    if label.split(": ")[0] in tests]
        self.claims[self.form.title] = name, evidence
        self.press("Check My Claim", claim=name, evidence=evidence)

    def run_control(self, test):
        sample = self.form.title
        self.press("Control")
        result = self.test(test)
        self.press(f"Back to {sample}")
        return result

    def solve_case(self):
        name, cited = self.investigate()
        if "Control" not in self.form.actions:
            self.claim(name, cited)
            return
        healthy = self.suspects({})["Healthy"]
        failed = next(test for test in cited if cited[test] != healthy[test])
        assert self.run_control(failed) == healthy[failed]
        self.claim(name, cited)
        self.press("Make the Repair", part=textbook.REPAIRS[name])
        assert self.test(failed) == healthy[failed]

    def work(self):
        """Does whatever the open form asks, and opens the next."""
        form = self.form
        if "Make a Claim" in form.actions:
            self.solve_case()
        elif "order" in form.questions:
            self.press(form.bar[0], order=textbook.PATHS[self.room["name"]])
        elif "text" in form.questions:
            self.press(form.bar[0], text=EXPLANATION)
        elif form.questions:
            self.press(form.bar[0], **dict(zip(form.questions, textbook.OUTCOMES[form.title])))
        else:
            self.press(form.bar[0])
        self.find_form()

    def finish(self):
        self.reach("What next?")


class WireStudent(Student):
    """Speaks the protocol itself, and waits for each answer."""

    def __init__(self, server, login="connect guest"):
        super().__init__()
        self.socket = connect(server.url)
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile(encoding="utf-8")
        self.socket.sendall(login.encode() + b"\r\n")
        assert self.input.readline() == "#Ready|1|\n"
        self.send("hello", 1, KEY)
        self.sync()
        self.look()

    def close(self):
        hang_up(self.socket)

    def send(self, command, *values):
        self.socket.sendall(f"#$#vc {command}|{write_values(values)}\r\n".encode())

    def wait(self, *directives):
        for line in self.input:
            name, values = self.read(line)
            if name in directives:
                return name, values
        raise AssertionError("the server has gone")

    def sync(self):
        self.send("ping", 0)
        self.wait("Time")

    def watch(self, *objects):
        if missing := [number for number in objects if number not in self.objects]:
            self.send("watch", *missing)
            self.sync()

    def look(self):
        """Returns all that is in the room, by name."""
        self.watch(self.me)
        self.watch(self.objects[self.me]["location"])
        self.watch(*self.room["contents"])
        return {self.objects[n]["name"]: n for n in self.room["contents"] if n in self.objects}

    def call(self, target, verb, *arguments):
        """Returns why it was refused, or None."""
        self.send("call", 1, target, verb, arguments)
        name, values = self.wait("Reply", "Fail")
        self.watch(self.objects[self.me]["location"])
        return values[1] if name == "Fail" else None

    def use(self, name):
        assert self.call(self.look()[name], "activate") is None

    def try_press(self, label, **answers):
        _, verb, arguments, *_ = self.form.actions[label]
        return self.call(self.form.target, verb, *arguments, answers)

    def press(self, label, **answers):
        assert self.try_press(label, **answers) is None

    def proceed(self):
        target, verb, arguments = ((self.destination, "activate", []) if self.destination
                                   else self.goal["guide"])
        self.destination = None
        assert self.call(target, verb, *arguments) is None
