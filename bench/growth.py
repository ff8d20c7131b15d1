"""Gives each reader a large input and one ten times as large, and prints how its costs grow."""

import argparse
import contextlib
import math
import pathlib
import re
import subprocess
from collections.abc import Callable
from typing import Any, NamedTuple

from support.mock import ME, ROOM, Mock
from support.programs import PREFIX, Player, Server, wait_for
from support.protocol import Client, Ref
from support.worlds import world_with
from waits import cpu_seconds, fresh_home

HEADER = "#VRML V2.0 utf8\n"
BOX = "Shape { geometry Box {} }"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def cost_so_far(pid: int) -> Cost:
    peak = re.findall(r"VmHWM:\s*(\d+)", pathlib.Path(f"/proc/{pid}/status").read_text())[0]
    return Cost(cpu_seconds(pid), int(peak) / 1024)


def cost_of(program: str, *arguments: str) -> Cost:
    """Through GNU time, because a child of ours would start with this program's peak."""
    subprocess.run(["time", "-o", "cost", "-f", "%U %S %M", PREFIX / "bin" / program, *arguments],
                   stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL, check=True)
    user, system, peak = map(float, pathlib.Path("cost").read_text().split())
    return Cost(user + system, peak / 1024)


def each(count: int, template: str) -> str:
    return "\n".join(template.replace("@", str(i)) for i in range(count))


def drawing(make: Callable[[int], str], header: str = HEADER) -> Callable[[int], Cost]:
    def measure(count: int) -> Cost:
        pathlib.Path("world.wrl").write_text(header + make(count))
        return cost_of("cytosol-tool", "snapshot", "world.wrl", "world.png", "--size", "64x64")
    return measure


def inlines(count: int) -> str:
    for i in range(count):
        pathlib.Path(f"{i}.wrl").write_text(HEADER + BOX)
    return each(count, 'Inline { url "@.wrl" }')


def star(count: int) -> str:
    turns = [(1 + i % 2 / 10, 2 * math.pi * i / count) for i in range(count)]
    points = ",".join(f"{r * math.cos(angle)} {r * math.sin(angle)} 0" for r, angle in turns)
    return (f"Shape {{ geometry IndexedFaceSet {{ convex FALSE coordIndex [{each(count, '@')}]"
            f" coord Coordinate {{ point [{points}] }} }} }}")


def fan(count: int) -> str:
    faces = "".join(f"0 {i + 1} {i + 2} -1 " for i in range(count - 1))
    points = ",".join(f"{math.cos(6 * i / count)} {math.sin(6 * i / count)} 0"
                      for i in range(count))
    return (f"Shape {{ geometry IndexedFaceSet {{ creaseAngle 0.5 coordIndex [{faces}]"
            f" coord Coordinate {{ point [0 0 1, {points}] }} }} }}")


def hearing(send: Callable[[Any, int], None]) -> Callable[[int], Cost]:
    def measure(count: int) -> Cost:
        with contextlib.closing(Mock()) as mock, contextlib.closing(Player(mock)) as player:
            player.scene()
            send(mock, count)
            mock.send("Say", ME, "me", "The end")
            player.expect("The end")
            return cost_so_far(player.process.pid)
    return measure


def send_objects(mock: Any, count: int) -> None:
    mock.files["box.wrl"] = BOX
    numbers = [Ref(10 + i) for i in range(count)]
    mock.objects.update({number: {"Class": "Generic", "location": ROOM, "url": "box.wrl"}
                         for number in numbers})
    mock.set(ROOM, "contents", [ME, *numbers])
    wait_for(lambda: numbers[-1] in mock.watched)


def send_many(directive: str, make: Callable[[int], list[object]]) -> Callable[[Any, int], None]:
    def send(mock: Any, count: int) -> None:
        for i in range(count):
            mock.send(directive, *make(i))
    return send


def serve_objects(count: int) -> Cost:
    world = world_with(**{f"box{i}": {"parent": "Generic"} for i in range(count)})
    with (contextlib.closing(Server("--plain", "--guests", world=world)) as server,
          contextlib.closing(Client(server)) as client):
        client.drain()
        return cost_so_far(server.process.pid)


def roster(count: int) -> Cost:
    pathlib.Path("list.csv").write_text("ID,Name\n" + each(count, "S@,Student @"))
    return cost_of("cytosol-server", "--data", "class", "roster", "list.csv")


INPUTS: dict[str, tuple[int, Callable[[int], Cost]]] = {
    "Named shapes, each used again": (10000, drawing(lambda n: each(n, f"DEF S@ {BOX} USE S@"))),
    "PROTOs, each with an instance": (5000, drawing(
        lambda n: each(n, f"PROTO P@ [] {{ {BOX} }} P@ {{}}"))),
    "Routes from one clock": (10000, drawing(lambda n: "DEF T TimeSensor { loop TRUE }" + each(
        n, "DEF M@ Material {} ROUTE T.fraction_changed TO M@.transparency"))),
    "Routes into one field": (10000, drawing(lambda n: "DEF M Material {}" + each(
        n, "DEF T@ TimeSensor { loop TRUE } ROUTE T@.fraction_changed TO M.transparency"))),
    "Viewpoints and sensors": (5000, drawing(lambda n: each(
        n, 'Viewpoint { description "@" } ProximitySensor { size 99 99 99 } TouchSensor {}'))),
    "Inlines": (1000, drawing(inlines)),
    "Scripts": (100, drawing(lambda n: each(
        n, 'Script { mustEvaluate TRUE url "javascript: function initialize() { x = @; }" }'))),
    "Text nodes": (500, drawing(lambda n: each(n, 'Shape { geometry Text { string "@" } }'))),
    "Corners of a concave face": (1000, drawing(star)),
    "Faces around one vertex": (10000, drawing(fan)),
    "VRML 1.0 shapes": (5000, drawing(lambda n: "Separator {" + each(
        n, "Translation { translation 1 0 0 } Material { shininess 0.@ } Cube {}") + "}",
        "#VRML V1.0 ascii\n")),
    "Objects in the client's room": (2500, hearing(send_objects)),
    "Lab-book entries sent to the client": (1900, hearing(send_many(
        "Entry", lambda i: [f"e{i}", {"title": f"Trial {i}", "text": "The rate fell. " * 12}]))),
    "Lines of chat": (20000, hearing(send_many("Say", lambda i: [Ref(7), "Ada", f"Look at {i}"]))),
    "Objects in world.json": (2000, serve_objects),
    "Students in a roster": (100, roster),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench growth", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the inputs that match")
    pattern = parser.parse_args().pattern

    print("| Input | Count | Processor time, s | Growth | Peak memory, MiB | Growth |")
    print("|---" + "|--:" * 5 + "|")
    for name, (count, measure) in INPUTS.items():
        if re.search(pattern, name):
            costs = []
            for size in (count, 10 * count):
                with fresh_home():
                    costs.append(measure(size))
            small, large = costs
            print(f"| {name} | {count:,} | {small.seconds:.2f} to {large.seconds:.2f} "
                  f"| {large.seconds / small.seconds:.1f} | {small.mebibytes:.0f} to "
                  f"{large.mebibytes:.0f} | {large.mebibytes / small.mebibytes:.1f} |", flush=True)


if __name__ == "__main__":
    main()
