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
from palette import lighter
from shading import baked
from shapes import loft, offset, oval, ribbon, spline, tube
from vectors import Pose, Vec, X, Y, Z, at, jitter, put, standing, steps, wobble

ARRIVAL = at(0, 1, 47, pitch=-0.085)
HALF_THICKNESS = 1.05
HALF_GAP = 6.0  # from the middle of a sac to the middle of either membrane


def bilayer(path: Sequence[Vec], depth: float, colour: Vec) -> Model:
    """A closed membrane, which runs back from its cut edge."""
    def face(side: float, z: float) -> list[Vec]:
        return [p - Z * z + wobble(p - Z * z, 45) * (z / 18)
                for p in offset(path, side * HALF_THICKNESS, up=Z)]

    backs = steps(0, depth, 4)
    heads, tails = lighter(colour, 0.1), lighter(colour, 0.8)
    cut = ribbon([face(side, 0) for side in (1, 0.6, 0.5, -0.5, -0.6, -1)],
                 [heads, heads, tails, tails, heads, heads], textures.BILAYER, 2.11)
    return [cut, ribbon([face(1, z) for z in backs[::-1]], colour, textures.HEADS, 7),
            ribbon([face(-1, z) for z in backs], colour, textures.HEADS, 7)]


def finger(root: float, tip: float, y: float, gap: float = HALF_GAP) -> list[Vec]:
    """Out along one side of a flat sac, round its end, and back: anticlockwise."""
    way = math.copysign(1, tip - root)
    xs = steps(root, tip, max(2, round(abs(tip - root) / 6)))
    end = [Vec(tip + way * gap * math.sin(a), y - way * gap * math.cos(a), 0)
           for a in steps(0, math.pi, 15)[1:-1]]
    return ([Vec(x, y - way * gap, 0) for x in xs] + end
            + [Vec(x, y + way * gap, 0) for x in xs[::-1]])


def swaying(path: Sequence[Vec]) -> list[Vec]:
    """Bends everything but the stretch that carries the chain."""
    def freedom(p: Vec) -> float:
        return min(1, max(abs(p.x) - 22, abs(p.y + 6) - 9, 0) / 16)

    return [p + wobble(p, 75).times(Vec(2, 2, 0)) * freedom(p) for p in path]


def filling(path: Sequence[Vec], z: float, colour: Vec) -> Mesh:
    """Closes the back of a sac, whose path goes out and comes back in as many steps."""
    half = (len(path) + 1) // 2
    rows = [[p + Z * z for p in side[:half]] for side in (path, path[::-1])]
    return loft(rows, colour, closed=False).textured(textures.CROWD, 45, X, Y)


def scatter(document: vrml.Document, models: Sequence[Model], places: Sequence[Vec]) -> str:
    rng = random.Random(len(places))
    return vrml.intangible(*(document.copies(
        vrml.shapes(baked(model, 1.2, 0.09, sun=0.4, viewer=Z)),
        [put(place, rng.uniform(-0.8, 0.8), rng.uniform(-0.8, 0.8))
         for place in places[i::len(models)]]) for i, model in enumerate(models)))


def region(name: str, x: float, y: float) -> str:
    return vrml.intangible(vrml.placed(at(x, y, 3), labels.name_plate(name, 1.1)))


def mitochondrion(path: pathlib.Path) -> None:
    document, rng = vrml.Document(), random.Random(4)
    wall, depth, space = 40, 12, palette.LIVER_CYTOSOL

    def cap(radius: float, side: int) -> list[Vec]:
        return [Vec(side * radius * math.cos(a), side * (50 + radius * math.sin(a)), 0)
                for a in steps(0, math.pi, 25)]

    def crista(side: int, y: float) -> list[Vec]:
        """It grows from one wall, through a rounded neck."""
        def neck(way: int) -> list[Vec]:
            return [Vec(side * (wall - 4 + 4 * math.cos(a)),
                        y + way * (HALF_GAP + 4 - 4 * math.sin(a)), 0) for a in steps(0, 1.3, 5)]

        return neck(side) + finger(side * (wall - 5), -side * 22, y) + neck(-side)[::-1]

    def capsule(radius: float) -> list[Vec]:
        side = [Vec(radius, y, 0) for y in steps(-50, 50, 14)[1:-1]]
        return swaying(cap(radius, -1) + side + cap(radius, 1) + [p * -1 for p in side])

    # The inner membrane runs clockwise, with the matrix on its right.
    cristae = [crista(*place) for place in ((-1, -6), (1, 23), (1, -35))]
    inner = swaying(cap(wall, -1)[::-1] + cristae[0] + cap(wall, 1)[::-1] + cristae[1] + cristae[2])
    matrix = loft([[p * scale - Z * (depth - 1) for p in capsule(wall)]
                   for scale in steps(1.04, 0, 14)], palette.MATRIX)
    between = loft([[p - Z * 4.2 for p in capsule(r)] for r in (wall + 8, wall)], space)
    model = [*bilayer(inner, depth, palette.CORAL.mix(palette.GOLD, 0.6)),
             *bilayer(capsule(wall + 8), depth, palette.CORAL),
             matrix.textured(textures.CROWD, 52, X, Y), between.textured(textures.CROWD, 45, X, Y),
             *(filling(swaying(line), -4, space) for line in cristae)]

    places = [Vec(x, y, -8.5) + jitter(rng).times(Vec(2.5, 2.5, 1))
              for x in steps(-33, 33, 8) for y in (-21, 10.5, 36)]
    enzymes = [proteins.enzyme(count, 1.05, palette.MATRIX.mix(palette.RUST, 0.1 * count))
               for count in (2, 4, 3)]
    loop = spline([Vec(p.x, 60 + p.z, -7) + jitter(rng, 3).times(Vec(1, 1, 0.4))
                   for p in oval(24, 13, 22)], 5, closed=True)
    ribosomes = [Vec(x, y, -6) + jitter(rng, 3).times(X + Y)
                 for x, y in ((-18, -58), (0, -72), (19, -56), (2, 60))]
    synthase = proteins.rotor(8, proteins.COARSE) + proteins.stator(proteins.COARSE)
    synthases = [standing(swaying([Vec(x, y, 0)])[0], up) for x, y, up in (
        (-28, 23, X * -1), (-18, 29, Y), (-28, -35, X * -1), (-18, -41, Y * -1))]
    document.add(
        rooms.surroundings(palette.LIVER_HAZE, 640, 6, ARRIVAL, Vec(0, 0, 62), Vec(130, 210, 142)),
        vrml.shapes(baked(model, 5, sun=0.08)), scatter(document, enzymes, places),
        scatter(document, [moved(organelles.ribosome(True), Pose(scale=4.5))], ribosomes),
        document.copies(vrml.shapes(baked(synthase, 1, 0.1, sun=0.4)), synthases),
        vrml.shapes(baked([tube(loop, 0.5, palette.SKY, 4, closed=True)], 1, 0.09)),
        labels.callout("DNA", 2.4, loop[11], loop[11] + Vec(0, -6, 7)),
        labels.callout("Outer membrane", 2, swaying([Vec(-48, 0, 0)])[0], Vec(-62, 8, 1)),
        labels.callout("Inner membrane", 0.9, Vec(-23, -12, 0), Vec(-23, -9, 1.5)),
        region("Matrix", -1, 12), region("Intermembrane space", 5, -8.6))
    document.save(path)


def thylakoid(path: pathlib.Path) -> None:
    document, rng = vrml.Document(), random.Random(5)

    # One thylakoid reaches out of a granum, and into the stroma.
    model: Model = []
    for level in range(-2, 4):
        y, right = -6 + 14.6 * level, 22 if level == 0 else -34 - 2 * (level % 2)
        halves = [swaying(finger(-60, tip, y)) for tip in (right, -100)]
        model += bilayer(halves[0][:-1] + halves[1][:-1], 12, palette.LIME.mix(palette.GREEN, 0.2))
        model += [filling(half, -4, palette.LEAF_CYTOSOL) for half in halves]

    # Others stand in the distance, joined by lamellae.
    stack = moved(organelles.granum(26, 8, 7, True, 20), lambda p: p + wobble(p, 60) * 1.2)
    feet = [Vec(-130, -5, -210), Vec(-35, -5, -150), Vec(45, 10, -230), Vec(90, -25, -130),
            Vec(190, -40, -170), Vec(20, -125, -170), Vec(-75, -130, -190), Vec(140, -120, -130)]
    lamellae = [tube(spline([foot + Y * y for foot in feet[:5]], 4), 2.4, palette.GREEN)
                for y in (14, 36)]
    places = [Vec(x, y, -18) + jitter(rng).times(Vec(3, 4, 5))
              for x in steps(-26, 44, 6) for y in (19, -27)]
    enzymes = [proteins.enzyme(count, 1.1, palette.TEAL.mix(palette.STROMA, 0.3))
               for count in (4, 2, 3)]
    document.add(
        rooms.surroundings(palette.STROMA, 440, 6, ARRIVAL, Vec(-20, 0, 40), Vec(200, 120, 140)),
        vrml.shapes(baked(model, 5, sun=0.08)), scatter(document, enzymes, places),
        document.copies(vrml.shapes(baked(stack, 3, 0.4, viewer=Z)), list(map(put, feet))),
        vrml.shapes(baked(lamellae, 1)),
        labels.callout("Granum", 1, Vec(-29.5, 10, 0), Vec(-21, 14, 1)),
        labels.callout("Thylakoid membrane", 0.9, Vec(-16, -12, 0), Vec(-18, -9.2, 1.5)),
        region("Stroma", -1, 12), region("Thylakoid space", 0, -8.6))
    document.save(path)


def write(folder: pathlib.Path) -> None:
    mitochondrion(folder / "mitochondrion.wrz")
    thylakoid(folder / "thylakoid.wrz")
