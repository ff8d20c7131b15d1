"""The inside of a mitochondrion and of a chloroplast, cut across at z = 0.

Each has a membrane along y = 0 with a space below it, where a chain is placed.
"""

import math
import pathlib
import random
from typing import Sequence

import labels
import organelles
import palette
import proteins
import rooms
import textures
import vrml
from meshes import Mesh, Model, moved
from palette import darker, lighter
from shading import baked
from shapes import distances, loft, offset, oval, spline, tube
from vectors import Pose, Vec, X, Y, Z, at, jitter, put, standing, steps, wobble

ARRIVAL = at(0, 4, 34, pitch=-0.12)
HALF_THICKNESS = 1.05
HALF_GAP = 6.0  # from the middle of a sac to the middle of either membrane


def bilayer(path: Sequence[Vec], depth: float, colour: Vec) -> Model:
    """A closed membrane, which runs back from its cut edge."""
    def face(side: float) -> list[Vec]:
        edge = offset(path, side * HALF_THICKNESS, up=Z)
        return [*edge, edge[0]]

    along = distances([*path, path[0]])
    cut = loft([face(1), face(-1)], lighter(colour, 0.35), closed=False)
    cut.texture, cut.uvs = textures.BILAYER, [(u / 2.2, v) for v in (0.01, 0.99) for u in along]
    model = [cut]
    for side in (1, -1):
        backs = [depth * share ** 1.5 for share in steps(0, 1, 7)][::-side]
        rows = [[p - Z * z + wobble(p - Z * z, 45) * min(0.9, z / 12) for p in face(side)]
                for z in backs]
        sheet = loft(rows, colour, closed=False)
        sheet.texture, sheet.uvs = textures.HEADS, [(u / 7, z / 7) for z in backs for u in along]
        model.append(sheet)
    return model


def finger(root: float, tip: float, y: float, gap: float = HALF_GAP) -> list[Vec]:
    """Out along one side of a flat sac, round its end, and back: anticlockwise."""
    way = math.copysign(1, tip - root)
    xs = steps(root, tip, max(2, round(abs(tip - root) / 6)))
    end = [Vec(tip + way * gap * math.sin(a), y - way * gap * math.cos(a), 0)
           for a in steps(0, math.pi, 9)[1:-1]]
    return ([Vec(x, y - way * gap, 0) for x in xs] + end
            + [Vec(x, y + way * gap, 0) for x in xs[::-1]])


def swaying(path: Sequence[Vec]) -> list[Vec]:
    """Bends everything but the stretch that carries the chain."""
    def freedom(p: Vec) -> float:
        return min(1, max(abs(p.x) - 22, abs(p.y) - 3, 0) / 16)

    return [p + wobble(p, 75).times(Vec(2, 2, 0)) * freedom(p) for p in path]


def filling(path: Sequence[Vec], z: float, colour: Vec) -> Mesh:
    """Closes the back of a sac, whose path goes out and comes back in as many steps."""
    half = (len(path) + 1) // 2
    rows = [[p + Z * z for p in side[:half]] for side in (path, path[::-1])]
    return loft(rows, colour, closed=False).textured(textures.CROWD, 45, X, Y)


def scatter(document: vrml.Document, models: Sequence[Model], places: Sequence[Vec]) -> str:
    rng = random.Random(len(places))
    return vrml.intangible(*(document.copies(
        vrml.shapes(baked(model, 1.5, 0.09)),
        [put(place, rng.uniform(-0.8, 0.8), rng.uniform(-0.8, 0.8))
         for place in places[i::len(models)]]) for i, model in enumerate(models)))


def distant_synthases(document: vrml.Document, poses: Sequence[Pose], haze: Vec) -> str:
    model = baked(proteins.rotor(8, proteins.COARSE) + proteins.stator(proteins.COARSE), 1.5, 0.1)
    faded = [mesh.painted(lambda _, colour: colour.mix(haze, 0.35)) for mesh in model]
    return document.copies(vrml.shapes(faded), poses)


def mitochondrion(path: pathlib.Path) -> None:
    document, rng = vrml.Document(), random.Random(4)
    haze, lipid, space = palette.rgb(0x3A1F33), palette.SAND, palette.rgb(0x46507A)
    wall, depth = 42, 30

    def cap(radius: float, side: int) -> list[Vec]:
        return [Vec(-side * radius * math.cos(a), side * (52 + radius * math.sin(a)), 0)
                for a in steps(0, math.pi, 17)]

    def crista(side: int, y: float) -> list[Vec]:
        """It grows from one wall through a rounded neck."""
        def neck(way: int) -> list[Vec]:
            return [Vec(side * (wall - 4 + 4 * math.cos(a)),
                        y + way * (HALF_GAP + 4 - 4 * math.sin(a)), 0) for a in steps(0, 1.2, 3)]

        return neck(side) + finger(side * (wall - 5), -side * 24, y) + neck(-side)[::-1]

    cristae = [crista(*place) for place in ((-1, -6), (1, 21), (1, -33))]
    inner = swaying(cap(wall, -1) + cristae[0] + cap(wall, 1) + cristae[1] + cristae[2])
    bands = [swaying(cap(r, -1) + [Vec(-r, y, 0) for y in steps(-52, 52, 14)[1:-1]]
                     + cap(r, 1) + [Vec(r, y, 0) for y in steps(52, -52, 14)[1:-1]])
             for r in (wall, wall + 8)]
    back = loft([[Vec(p.x * s, p.y * s, -depth + 1) for p in bands[0][::-1]]
                 for s in steps(1.05, 0, 12)], palette.rgb(0xA8524F))
    model = [*bilayer(inner, depth, lipid), *bilayer(bands[1], 8, lighter(palette.CORAL, 0.3)),
             back.textured(textures.CROWD, 60, X, Y),
             loft([[p - Z * 5.2 for p in band] for band in bands], space).textured(
                 textures.CROWD, 45, X, Y)]
    for line in cristae:
        model.append(filling(swaying(line), -5, space))

    places = [Vec(x, y, -20) + jitter(rng).times(Vec(2.5, 2.6, 5))
              for x in steps(-36, 36, 10) for y in (8, -20)]
    enzymes = [proteins.enzyme(count, 1.25, palette.rgb(0xC9705F).mix(palette.ROSE, 0.1 * count))
               for count in (2, 4, 3)]
    loop = spline([Vec(p.x, 44 + p.z, -10) + jitter(rng, 3) for p in oval(20, 8, 16)], 6, True)
    document.add(
        rooms.surroundings(haze, 330, 6, ARRIVAL, Vec(0, 0, 50), Vec(130, 190, 156)),
        vrml.shapes(baked(model, 9, sun=0.2)), scatter(document, enzymes, places),
        distant_synthases(document, [
            standing(Vec(x, y, z), up) for z in (-7, -17) for x, y, up in (
                (30, -6, X), (-30, 21, X * -1), (-30, -33, X * -1))], haze),
        vrml.shapes(baked([tube(loop, 0.45, palette.GOLD)], 1, 0.09)),
        labels.callout(["DNA"], 1.4, loop[0], loop[0] + Vec(0, -4, 8)),
        labels.callout(["Outer membrane"], 1.2, Vec(-50, 6, 0), Vec(-48, 11, 3)),
        labels.callout(["Inner membrane of a crista"], 0.8, Vec(-9, -12, 0), Vec(-11, -14.5, 2)),
        vrml.placed(at(-2, 11.5, 0), labels.name_plate(["Matrix"], 1)),
        vrml.placed(at(2, -8.4, 2), labels.name_plate(["Intermembrane space"], 1)))
    document.save(path)


def thylakoid(path: pathlib.Path) -> None:
    document, rng = vrml.Document(), random.Random(5)
    haze, lipid, space = palette.rgb(0x1B4245), palette.LIME, palette.rgb(0x2C5470)

    # One thylakoid reaches out of a granum, and into the stroma.
    model: Model = []
    for level in range(-2, 4):
        y, right = -6 + 14.6 * level, 24 if level == 0 else -37 - 2 * (level % 2)
        halves = [swaying(finger(-60, tip, y)) for tip in (right, -110)]
        model += bilayer(halves[0][:-1] + halves[1][:-1], 30, lipid)
        model += [filling(half, -5, space) for half in halves]

    stack = baked(moved(
        [organelles.granum(26, 7, 7.5, True)], lambda p: p + wobble(p, 60) * 1.2), 5, 0.3)
    feet = [Vec(-25, -30, -130), Vec(55, -22, -105), Vec(35, -5, -220), Vec(-110, -5, -200),
            Vec(140, -30, -170), Vec(105, -50, -30)]
    places = [Vec(x, y, -16) + jitter(rng).times(Vec(3, 3, 8))
              for x in steps(-24, 40, 7) for y in (15, -22)]
    enzymes = [proteins.enzyme(count, 1.15, darker(palette.MINT, 0.6)) for count in (8, 2, 4)]
    document.add(
        rooms.surroundings(haze, 480, 6, ARRIVAL, Vec(-20, 0, 40), Vec(200, 120, 140)),
        vrml.shapes(baked(model, 9, sun=0.2)), scatter(document, enzymes, places),
        document.copies(vrml.shapes(stack), [put(foot) for foot in feet]),
        labels.callout(["Granum"], 1.4, Vec(-32, 23, 0), Vec(-24, 22, 2)),
        labels.callout(["Thylakoid membrane"], 0.8, Vec(-9, -12, 0), Vec(-11, -14.5, 2)),
        vrml.placed(at(-2, 11.5, 0), labels.name_plate(["Stroma"], 1)),
        vrml.placed(at(0, -8.4, 2), labels.name_plate(["Thylakoid space"], 1)))
    document.save(path)


def write(folder: pathlib.Path) -> None:
    mitochondrion(folder / "mitochondrion.wrz")
    thylakoid(folder / "thylakoid.wrz")
