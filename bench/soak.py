"""Keeps a class of thirty changing rooms for a period, and prints what its programs hold."""

import argparse
import contextlib
import pathlib
import re
import subprocess
import time
from typing import Any

from support.learner import WireStudent
from support.programs import Server, run
from support.window import Display, Window, prefer
from waits import fresh_home

STATIONS = {"Shrink into the leaf cell": "Leaf cell", "Shrink into the liver cell": "Liver cell",
            "Shrink into the mitochondrion": "Inside a mitochondrion",
            "Shrink to the thylakoid": "Thylakoid membrane"}
REPORTS = 10
PROBE = pathlib.Path(__file__).resolve().with_name("object-probe.c")


def describe(program: Any) -> str:
    folder = pathlib.Path(f"/proc/{program.process.pid}")
    kilobytes = int(re.findall(r"RssAnon:\s*(\d+)", (folder / "status").read_text())[0])
    return f"{kilobytes / 1024:.1f} | {len(list((folder / 'fd').iterdir()))}"


def soak(stack: contextlib.ExitStack, minutes: float, changes: int) -> None:
    def closing(thing: Any) -> Any:
        return stack.enter_context(contextlib.closing(thing))

    run("cytosol-server", "--data", "class", "account", "Tutor", "--wizard", password="wand")
    server = closing(Server("--plain", "--guests", world="virtual-cell"))
    teacher = closing(WireStudent(server, "connect Tutor wand"))
    students = [closing(WireStudent(server)) for _ in range(29)]
    probe, gl_objects = pathlib.Path.cwd() / "probe.so", pathlib.Path.cwd() / "gl-objects"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", PROBE, "-o", probe, "-lepoxy"], check=True)
    window = closing(Window(closing(Display()), server.url.replace("//", "//guest@"), environment={
        "LD_PRELOAD": str(probe), "OBJECT_PROBE_FILE": str(gl_objects),
        **prefer(pause_animations="true")}))
    window.wait_for_title("Laboratory")

    print("| Changes | Server, MiB | Descriptors | Window, MiB | Descriptors | GL objects |")
    print("|--:" * 6 + "|")
    began = time.monotonic()
    for change in range(1, changes + 1):
        station, place = list(STATIONS.items())[change // 2 % len(STATIONS)]
        if change % 2:
            teacher.use(station)
        else:
            teacher.call(teacher.me, "home")
        teacher.call(teacher.me, "teach", "gather")
        for student in students:
            student.sync()
            student.objects.clear()
            student.look()
        window.wait_for_title(place if change % 2 else "Laboratory")
        time.sleep(max(began + 60 * minutes * change / changes - time.monotonic(), 0))
        if change % (changes // REPORTS) == 0:
            print(f"| {change} | {describe(server)} | {describe(window)} "
                  f"| {int(gl_objects.read_text())} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=50)
    parser.add_argument("--changes", type=int, default=1000)
    options = parser.parse_args()

    with fresh_home() as stack:
        soak(stack, options.minutes, options.changes)


if __name__ == "__main__":
    main()
