"""A student who has only a screen reader, and what a textbook says."""

import itertools
import re

from .textbook import SUSPECTS


def find_proof(suspects, truth, tests):
    for count in (1, 2, 3):
        for chosen in itertools.combinations(tests, count):
            fits = [name for name, row in suspects.items()
                    if all(row[test] == suspects[truth][test] for test in chosen)]
            if fits == [truth]:
                return chosen
    raise AssertionError(f"{tests} cannot prove {truth}")


def prove(reader, specimen, place):
    suspects = possible = SUSPECTS[place]
    results = {}
    reader.sees("Make a Claim")
    offered = {item.name for item in reader.list_controls()}
    kit = [test for test in next(iter(suspects.values())) if test in offered]

    def run(test):
        if test not in results:
            reader.press(re.escape(test) + "$")
            results[test] = reader.hears(rf"In the lab book: {specimen}: {test}\. (\w+)")[1].lower()
        return results[test]

    while len(possible) > 1:
        test = min(kit, key=lambda test: abs(
            2 * sum(row[test] == "positive" for row in possible.values()) - len(possible)))
        possible = {name: row for name, row in possible.items() if row[test] == run(test)}
    truth, = possible
    evidence = [f"{test}: {run(test)}" for test in find_proof(suspects, truth, kit)]

    reader.press("Make a Claim")
    reader.sees("Check My Claim")
    for choice in (truth, *evidence):
        reader.press(re.escape(choice) + "$")
    reader.press("Check My Claim")
    reader.hears(f"Goal reached: .*{specimen}")


def finish_module_1(reader):
    """From the start page. Returns the points that it is told of at the end."""
    for control in ("Play Alone", "Use: Mentor", "All Lessons", "Name that organelle", "Let’s Go",
                    "Use “Assay kit”"):
        reader.press(control)

    place = reader.hears(r"Next goal: .*Specimen A.* the (\w+ cell)")[1].capitalize()
    reader.press("Next Goal")
    reader.press("Use “Shrink")
    reader.hears(f"(?m)^{place}\n")
    for letter in "ABCDE":
        reader.press(f"Use: Specimen {letter}")
        reader.hears(f"(?m)^Specimen {letter}$")
        prove(reader, f"Specimen {letter}", place)

    reader.press("Next Goal")
    reader.write("Your explanation", "A double membrane fitted the nucleus too.")
    reader.press("I Have Finished")
    return tuple(map(int, reader.hears(r"(\d+) of (\d+) points\. All your work").groups()))
