"""The structures of a cell, most of them cut open towards +Y. A micrometre is 2.5 units.

Each is made twice from one seed: fine to be seen from near by, and coarse from afar.
"""

import itertools
import math
import random
from typing import Callable, Sequence

import palette
import textures
from blobs import Blob, skin
from meshes import Mesh, Model, moved
from palette import darker, lighter
from shapes import arc, ball, lathe, loft, offset, oval, ring, rod, scaled_rows, slab, spline, tube
from vectors import (ORIGIN, Vec, X, Y, about, at, jitter, polar, put, spread, standing, steps,
                     wobble)

Maker = Callable[[random.Random, bool], Model]

NUCLEUS_RADIUS = 8.0


def bowl(outline: Sequence[Vec], depth: float, lip: float, colour: Vec, filling: Vec, sink: float,
         fine: bool, tile: float = 4) -> Model:
    """A body whose top has been sliced off at y = 0. Its filling lies a little below the cut."""
    cut = 1.9
    profile = [(r / math.sin(cut), (y + math.cos(cut)) * depth)
               for r, y in arc(1, 0.01, cut, 9 if fine else 5)]
    edge, inside = scaled_rows(outline, profile), offset(outline, -lip)
    rim = loft([outline, [p + Y * (lip / 3) for p in offset(outline, -lip / 2)], inside,
                [p - Y * sink for p in inside]], [lighter(colour, 0.6)] * 3 + [colour])
    levels = [(scale, -sink) for scale in steps(1, 0, 7 if fine else 3)]
    floor = loft(scaled_rows(inside, levels), filling).plain()
    return [loft(edge, colour).textured(textures.HEADS, tile / 2, X, Vec(0, 0.9, -0.45)), rim,
            floor.textured(textures.CROWD, tile)]


def fence(path: Sequence[Vec], width: float, drop: float, colour: Vec, fine: bool) -> Mesh:
    """A membrane that stands along a closed path, with a pale cut edge."""
    section = [(1, -drop), (1, -width), (0.6, 0), (-0.6, 0), (-1, -width), (-1, -drop)]
    colours = [colour] * 2 + [lighter(colour, 0.65)] * 2 + [colour] * 2
    rows = [[p + Y * y for p in offset(path, side * width)] for side, y in section]
    kept = range(6) if fine else (0, 2, 3, 5)
    return loft([rows[i] for i in kept], [colours[i] for i in kept])


def sac(line: Sequence[Vec], widths: Sequence[float], lower: Callable[[Vec, float], Vec],
        colour: Vec, fine: bool) -> Model:
    """A flattened sac that hangs from a line, and is cut open along it.

    lower() takes a point of the cut edge down the wall, as its second argument goes from 0 to 1.
    """
    def around(share: float) -> list[Vec]:
        across = [(side - p) * (w * share) for p, side, w in
                  zip(line, offset(line, 1, closed=False), widths)]
        return ([p + step for p, step in zip(line, across)]
                + [p - step for p, step in zip(line, across)][::-1])

    downs = (1, 0.92, 0.75, 0.55, 0.35, 0.15, 0) if fine else (1, 0.85, 0.45, 0)
    wall = [[lower(p, down) for p in around(0.1 if down == 1 else 1)] for down in downs]
    lip = [around(1), [p + Y * 0.04 for p in around(0.5)], [p - Y * 0.3 for p in around(0.01)]]
    return [loft(wall, colour),
            loft(lip[:2], lighter(colour, 0.7)).plain(), loft(lip[1:], darker(colour, 0.6)).plain()]


def nucleus(rng: random.Random, fine: bool) -> Model:
    colour, radius, cut, sides = palette.VIOLET, NUCLEUS_RADIUS, 2.2, 48 if fine else 32
    edge, top = radius * math.sin(cut), -radius * math.cos(cut)
    envelope = lathe(arc(radius, 0, cut, 20 if fine else 12), colour, sides)
    model = [envelope.textured(textures.HEADS, 3.5, X, Vec(0, 0.9, -0.45))]

    # The envelope is two membranes, with a gap between them.
    pale, gap = lighter(colour, 0.7), darker(colour, 0.8)
    for start, end, band in ((0, 0.24, pale), (0.24, 0.44, gap), (0.44, 0.68, pale)):
        model.append(lathe([(edge - start, top), (edge - end, top)], band, sides).plain())
    hollow = [((edge - 0.68) * math.cos(a), top - 2.2 * math.sin(a)) for a in steps(0, 1.57, 9)]
    model.append(lathe(hollow, darker(colour, 0.25), sides).textured(textures.CROWD, 9).plain())

    pore = lathe([(0.5, -0.08), (0.42, 0.16), (0.26, 0.18), (0.17, 0.04), (0, 0.04)][::2 - fine],
                 [darker(colour), palette.CREAM, palette.CREAM, gap, gap][::2 - fine],
                 8 if fine else 6).plain()
    for direction in spread(120):
        direction = (direction + jitter(rng, 0.06)).unit()
        if -0.8 < direction.y < top / radius - 0.06:
            model.append(pore.moved(standing(direction * radius, direction)))

    heart = Vec(0.9, top - 1.3, -0.6)
    model.append(skin([Blob(heart + d * 1.35 + jitter(rng, 0.15), 0.55, palette.BERRY)
                       for d in spread(36)] + [Blob(heart, 1.4, palette.BERRY)],
                      0.25 if fine else 0.48))
    for strand in range(9):
        knots = [polar(strand * 0.7 + step * 0.16, rng.uniform(2.7, 5.2)) for step in range(8)]
        knots = [k + Y * (top - 2.2 + 0.062 * k.dot(k) + rng.uniform(0, 0.45)) for k in knots]
        model.append(tube(spline(knots, 6 if fine else 3), 0.15,
                          lighter(colour, 0.3 + 0.2 * (strand % 3)), 5 if fine else 3))
    return moved(model, lambda p: p + wobble(p, 13) * 0.3)


def mitochondrion(rng: random.Random, fine: bool) -> Model:
    model = bowl(oval(4, 1.5, 40 if fine else 20, 2.7), 1.2, 0.13, palette.CORAL,
                 darker(palette.CORAL, 0.45), 0.55, fine)

    def side(places: Sequence[float]) -> list[Vec]:
        """Half of the inner membrane, with a crista reaching in at each place."""
        knots = []
        for x in places:
            z = 1.2 * (1 - abs(x / 3.7) ** 2.7) ** 0.37
            tip = Vec(x + rng.uniform(-0.1, 0.1), 0, -z * rng.uniform(0.25, 0.5))
            knots += [Vec(x - 0.42, 0, z), Vec(x - 0.14, 0, z - 0.25), tip - X * 0.15,
                      tip + X * 0.15, Vec(x + 0.14, 0, z - 0.25), Vec(x + 0.42, 0, z)]
        return knots + [Vec(3.4, 0, 0.55), Vec(3.68, 0, 0)]

    places = (-2.65, -1.15, 0.35, 1.85)
    knots = side(places) + [Vec(-p.x, 0, -p.z) for p in side(places)]
    inner = spline(knots, 3 if fine else 1, closed=True)
    model.append(fence(inner, 0.075, 0.6, palette.CORAL.mix(palette.GOLD, 0.45), fine))
    return moved(model, lambda p: p + Vec(0, 0, 0.045 * p.x ** 2) + wobble(p, 6) * 0.1)


def granum(radius: float, count: int, thickness: float, fine: bool) -> Mesh:
    """A stack of thylakoids, standing on y = 0."""
    layer = ((0.82, 0), (1, 0.28), (1, 0.72)) if fine else ((0.85, 0), (1, 0.55))
    profile = [(radius * r, (i + y) * thickness) for i in range(count) for r, y in layer]
    colours = ([darker(palette.GREEN, 0.9)] + [palette.GREEN] * (len(layer) - 1)) * count
    return lathe(profile + [(radius * 0.82, count * thickness), (0, count * thickness)],
                 colours + [lighter(palette.GREEN, 0.15)] * 2, 12 if fine else 7)


def chloroplast(rng: random.Random, fine: bool) -> Model:
    outline = oval(5.6, 3.2, 40 if fine else 22)
    model = bowl(outline, 1.9, 0.16, palette.GREEN, palette.LIME, 0.8, fine, tile=6)
    model.append(fence(offset(outline, -0.38), 0.07, 0.8, palette.GREEN, False).plain())
    for places in (((-2.7, -1.1), (-0.2, -1.6), (2.4, -1.2)),
                   ((-3.9, 0.3), (-1.5, 0.9), (1.1, 0.9), (3.6, 0.4))):
        feet = [Vec(x, -0.8, z) + jitter(rng, 0.15).times(Vec(1, 0, 1)) for x, z in places]
        for foot in feet:
            stack = granum(rng.uniform(0.68, 0.85), rng.randint(4, 6), 0.27, fine)
            model.append(stack.moved(put(foot)))
        for y in (0.3, 0.85):
            lamella = tube(feet, 0.32, lighter(palette.GREEN, 0.25), 6 if fine else 4)
            model.append(lamella.moved(lambda p: Vec(p.x, (p.y + 0.8) * 0.2 - 0.8 + y, p.z)))
    return moved(model, lambda p: p + wobble(p, 9) * 0.12)


def rough_er(rng: random.Random, fine: bool, radius: float, start: float, end: float) -> Model:
    """One sheet, curving round a nucleus at the origin."""
    def lower(point: Vec, down: float) -> Vec:
        return point - Y * (4.6 * down) + wobble(point - Y * (5 * down), 7) * (0.4 * down)

    def place(angle: float) -> Vec:
        taper = (2 * (angle - start) / (end - start) - 1) ** 4
        return polar(angle, radius + 0.55 * math.sin(angle * 11 + radius * 0.35),
                     0.45 * math.sin(angle * 5 + radius) - 1.1 * taper)

    length = radius * (end - start)
    line = [place(a) for a in steps(start, end, int(length * (2.2 if fine else 1.1)))]
    model = sac(line, [0.16] + [0.36] * (len(line) - 2) + [0.16], lower, palette.BLUE, fine)

    shape = [(0.15, -0.08), (0.13, 0.1), (0, 0.18)] if fine else [(0.19, -0.06), (0, 0.22)]
    stud = lathe(shape, palette.BERRY, 6 if fine else 3).plain()
    for angle, side in itertools.product(steps(start + 0.03, end - 0.03, int(length * 4)), (1, -1)):
        outward = (place(angle + 0.01) - place(angle)).cross(Y).unit() * side
        spot = lower(place(angle) + outward * 0.37, 0.04 + 0.7 * rng.random() ** 1.4)
        model.append(stud.moved(standing(spot, outward)))
    return model


def smooth_er(rng: random.Random, fine: bool) -> Model:
    """Bare tubes, which meet in threes."""
    joints = [Vec(1.9 * column, 0.9 * ((column + row) % 2), 3.1 * row + (column + row) % 2 - 0.5)
              + jitter(rng, 0.55) for row in range(-1, 2) for column in range(-3, 4)]
    links = [(i, i + 1) for i in range(20) if i % 7 < 6] + [(i, i + 7) for i in range(1, 14, 2)]
    blobs = [Blob(joint, 0.42, palette.MINT) for joint in joints]
    for a, b in links:
        bend = joints[a].mix(joints[b], 0.5) + jitter(rng, 0.3)
        blobs += [Blob(p, 0.37, palette.MINT) for p in spline([joints[a], bend, joints[b]], 4)]
    return [skin(blobs, 0.25 if fine else 0.46)]


def golgi(rng: random.Random, fine: bool) -> Model:
    model = []
    for layer, span in enumerate((0.72, 0.86, 0.9, 0.86, 0.74, 0.58)):
        radius, colour = 2.2 + 0.58 * layer, palette.GOLD.mix(palette.CORAL, 0.35 - 0.07 * layer)
        shares = [math.sin(a) for a in steps(-1.5, 1.5, 25 if fine else 13)]
        line = [polar(span * share, radius) - Vec(0, 0, 3.2) for share in shares]
        widths = [(0.17 + 0.45 * share ** 8) * math.sqrt(1.005 - share ** 10) for share in shares]

        def lower(point: Vec, down: float) -> Vec:
            pivot, squeeze = Vec(0, 0, -3.2), math.sqrt(1 - 0.8 * down ** 2)
            x, _, z = point - pivot
            return pivot + polar(math.atan2(x, z) * squeeze, math.hypot(x, z), -2 * down)

        model += sac(line, widths, lower, colour, fine)
        for end, before in ((line[0], line[3]), (line[-1], line[-4])):
            ahead = ((end - before).unit() + jitter(rng, 0.35)).unit()
            root, size = end - Y * 0.45, rng.uniform(0.24, 0.36)
            bud = root + ahead * rng.uniform(0.5, 1.2)
            model.append(ball(bud, size, colour, 12 if fine else 6))
            if (bud - root).length() < 0.9:
                model.append(tube([root - ahead * 0.2, root.mix(bud, 0.4), bud],
                                  [0.22, 0.1, 0.2], colour, 8 if fine else 4))
    return moved(model, lambda p: p + wobble(p, 5) * 0.1)


def lysosome(rng: random.Random, fine: bool) -> Model:
    """Enzymes, and scraps that they are digesting."""
    model = bowl(oval(1.35, 1.35, 24 if fine else 12), 1.4, 0.13, palette.ROSE, palette.BERRY,
                 0.3, fine, tile=3)
    for i in range(11 if fine else 6):
        spot = polar(2.4 * i, 0.29 * math.sqrt(i + 0.4), -0.25)
        colour = (palette.CREAM, palette.ROSE, palette.SAND)[i % 3]
        model.append(rod(spot, spot + jitter(rng, 0.17), rng.uniform(0.09, 0.18), colour,
                         7 if fine else 4))
    return moved(model, lambda p: p + wobble(p, 3.5) * 0.08)


def peroxisome(rng: random.Random, fine: bool) -> Model:
    """Its core is a crystal of enzyme."""
    model = bowl(oval(1.3, 1.3, 24 if fine else 12), 1.35, 0.13, palette.SKY, palette.TEAL,
                 0.3, fine, tile=3)
    count = 4 if fine else 2
    for x, z in itertools.product(steps(-0.6, 0.6, 2 * count + 1)[1::2], repeat=2):
        cube = slab(Vec(x, -0.15, z), Vec(1.1 / count, 0.5, 1.1 / count), palette.CREAM, 0.03)
        model.append(cube.moved(about(Y, 0.6)))
    return moved(model, lambda p: p + wobble(p, 5) * 0.06)


def ribosome(fine: bool) -> Model:
    """A large and a small subunit, about two units high."""
    sides = 12 if fine else 5
    model = [ball(Y * 0.5, Vec(1, 0.8, 0.9), palette.BERRY, sides),
             ball(Y * -0.55, Vec(0.85, 0.5, 0.7), palette.ROSE, sides)]
    return moved(model, lambda p: p + wobble(p, 1.7) * 0.09)


def polysome(rng: random.Random, fine: bool) -> Model:
    """Free ribosomes, reading one coiled messenger RNA."""
    def coil(share: float) -> Vec:
        return polar(share * 8.5, 0.4 + 1.2 * share, 0.3 * math.sin(share * 7))

    model = [tube([coil(s) for s in steps(0, 1.12, 40 if fine else 18)], 0.04, palette.CREAM, 4)]
    for share in steps(0.02, 1, 9):
        model += moved(ribosome(fine), put(coil(share ** 0.7), rng.uniform(0, 6), scale=0.3))
    return model


def vacuole(rng: random.Random, fine: bool) -> Model:
    sides = 64 if fine else 44
    outline = oval(19, 11.5, sides, 2.5)
    model = bowl(outline, 5.5, 0.35, palette.SKY, palette.SKY, 0.5, True, tile=8)[:2]
    hollow = [(math.cos(a), -0.5 - 5 * math.sin(a)) for a in steps(0, 1.57, 8)]
    sap = [palette.SKY.mix(palette.BLUE, share) for share in steps(0, 1, 8)]
    model.append(loft(scaled_rows(offset(outline, -0.35), hollow), sap).plain())
    for _ in range(26):
        spot = polar(rng.uniform(0, math.tau), math.sqrt(rng.random())).times(Vec(15, 0, 8.5))
        model.append(ball(spot - Y * rng.uniform(0, 1.5), rng.uniform(0.1, 0.3), palette.CREAM, 6))
    return moved(model, lambda p: p + wobble(p, 24) * 0.8)


def centrosome(rng: random.Random, fine: bool) -> Model:
    """Two centrioles at right angles, each of nine triplets of microtubules."""
    barrel = [ring(0.3, 0.04, palette.CREAM, 9, 4).moved(at(0, 0.7, 0))]
    for blade, part in itertools.product(range(9), range(3) if fine else (1,)):
        foot = polar(math.tau * blade / 9 + 0.2 * part, 0.4 + 0.085 * part)
        barrel.append(rod(foot - Y * 0.8, foot + Y * 0.8, 0.065 if fine else 0.13, palette.LIME,
                          5 if fine else 3))
    return (moved(barrel, at(-0.8, 0, 0, pitch=0.5))
            + moved(barrel, at(0.9, 0, 0) @ about(Vec(0, 0, 1), 1.57)))


def vesicle(colour: Vec) -> Model:
    return [ball(ORIGIN, 0.36, colour, 10)]
