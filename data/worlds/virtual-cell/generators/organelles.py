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
from shapes import (arc, ball, lathe, loft, offset, oval, polygon, ring, rod, scaled_rows, slab,
                    spline, tube)
from vectors import (Vec, X, Y, Z, about, at, jitter, polar, put, spread, standing, steps, turns,
                     wobble)

Maker = Callable[[random.Random, bool], Model]

NUCLEUS_RADIUS = 8.0


def bowl(outline: Sequence[Vec], depth: float, lip: float, colour: Vec, filling: Vec, sink: float,
         fine: bool, tile: float = 4) -> Model:
    """A body whose top has been sliced off at y = 0. Its filling lies a little below the cut."""
    cut = 1.9
    profile = [(r / math.sin(cut), (y + math.cos(cut)) * depth)
               for r, y in arc(1, 0, cut, 6 if fine else 4)]
    edge, inside = scaled_rows(outline, profile), offset(outline, -lip)
    crest = [[p + Y * (lip / 3) for p in offset(outline, -lip / 2)]] * fine
    rim = loft([outline, *crest, inside, [p - Y * sink for p in inside]],
               [lighter(colour, 0.45)] * (2 + fine) + [colour]).plain()
    levels = [(scale, -sink) for scale in steps(1, 0, 5 if fine else 2)]
    floor = loft(scaled_rows(inside, levels), filling).plain()
    return [loft(edge, colour).textured(textures.HEADS, tile / 2, X, Vec(0, 0.9, -0.45)), rim,
            floor.textured(textures.CROWD, tile)]


def fence(path: Sequence[Vec], width: float, drop: float, colour: Vec, fine: bool) -> Mesh:
    """A membrane that stands along a closed path, with a pale cut edge."""
    section = [(1, -drop), (1, -width), (0.6, 0), (-0.6, 0), (-1, -width), (-1, -drop)]
    colours = [colour] * 2 + [lighter(colour, 0.65)] * 2 + [colour] * 2
    rows = [[p + Y * y for p in offset(path, side * width)] for side, y in section]
    if fine:
        return loft(rows, colours)
    # With no outline, dark feet tell one fold from the next.
    foot, top = colour.times(colour).times(palette.SHADOW), lighter(colour, 0.35)
    return loft([rows[i] for i in (0, 1, 4, 5)], [foot, top, top, foot]).plain()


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

    downs = (1, 0.88, 0.6, 0.28, 0) if fine else (1, 0.75, 0)
    wall = [[lower(p, down) for p in around(0.02 if down == 1 else 1)] for down in downs]
    lip = [around(1), [p + Y * 0.04 for p in around(0.5)], [p - Y * 0.3 for p in around(0.01)]]
    return [loft(wall, colour), loft(lip[:2], lighter(colour, 0.7)).plain(),
            loft(lip[1:], darker(colour, 0.65)).plain()]


def nucleus(rng: random.Random, fine: bool) -> Model:
    colour, radius, cut, sides = palette.VIOLET, NUCLEUS_RADIUS, 2.2, 48 if fine else 32
    edge, top = radius * math.sin(cut), -radius * math.cos(cut)
    envelope = lathe(arc(radius, 0, cut, 16 if fine else 10), colour, sides)
    model = [envelope.textured(textures.HEADS, 3.5, X, Vec(0, 0.9, -0.45))]

    # The envelope is two membranes, with a gap between them.
    pale, gap = lighter(colour, 0.7), darker(colour, 0.8)
    for start, end, band in ((0, 0.24, pale), (0.24, 0.44, gap), (0.44, 0.68, pale)):
        model.append(lathe([(edge - start, top), (edge - end, top)], band, sides).plain())
    hollow = [((edge - 0.68) * math.cos(a), top - 2.2 * math.sin(a)) for a in steps(0, 1.57, 9)]
    plasm = lathe(hollow[::2 - fine], colour.mix(palette.PLUM, 0.45), sides)
    model.append(plasm.textured(textures.CROWD, 9).plain())

    pore = [lathe([(0.46, 0.06), (0.24, 0.14)], palette.CREAM, 7).plain(),
            lathe([(0.26, 0.13), (0, 0.1)], gap, 7).plain()]
    if fine:
        beads = [polar(a, 0.36 + 0.02 * (i % 2), 0.06) for i, a in enumerate(turns(16))]
        pore[0] = loft([[p * 1.55 - Y * 0.2 for p in beads],
                        [p * (1 + 0.25 * (i % 2)) + Y * (0.1 + 0.05 * (i % 2))
                         for i, p in enumerate(beads)], [p * 0.6 + Y * 0.08 for p in beads]],
                       [colour, palette.CREAM, pale]).plain()
    for direction in spread(110):  # none where the ER would hide it
        direction = (direction + jitter(rng, 0.06)).unit()
        if 0.4 * direction.z - 0.45 < direction.y < top / radius - 0.06:
            model += moved(pore, standing(direction * radius, direction))

    heart = Vec(0.9, top - 1.3, -0.6)
    nucleolus = ball(heart, 2, palette.BERRY.mix(palette.ROSE, 0.4), 28 if fine else 14)
    model.append(nucleolus.moved(lambda p: p + wobble(p, 1.9) * 0.11).textured(textures.CROWD, 5))
    for strand in range(8):
        # Chromatin: a thread that loops as it winds round the nucleolus.
        size, pace = rng.uniform(0.4, 0.65), rng.uniform(3.5, 5)
        thread = [polar(strand * 0.79 + 1.3 * s, 2.9 + 2.3 * (s if strand % 2 else 1 - s))
                  + polar(pace * math.tau * s, size * (1 + 0.4 * math.sin(9 * s + strand)),
                          0.16 * math.sin(pace * math.tau * s))
                  for s in steps(0, 1, 50 if fine else 30)]
        thread = [p + Y * (top - 1.85 + 0.045 * p.dot(p)) for p in thread]
        model.append(tube(thread, 0.14, lighter(colour, 0.55 + 0.3 * (strand % 2)),
                          4 if fine else 3))
        model[-1].inked = fine
    return moved(model, lambda p: p + wobble(p, 13) * 0.3)


def mitochondrion(rng: random.Random, fine: bool) -> Model:
    model = bowl(oval(4, 1.5, 36 if fine else 20, 2.7), 1.2, 0.13, palette.CORAL,
                 palette.RUST, 0.45, fine)

    def side(places: Sequence[float]) -> list[Vec]:
        """Half of the inner membrane, with a crista reaching in at each place."""
        knots = []
        for x in places:
            z = 1.2 * (1 - abs(x / 3.7) ** 2.7) ** 0.37
            tip = Vec(x + rng.uniform(-0.1, 0.1), 0, -z * rng.uniform(0.25, 0.5))
            knots += [Vec(x - 0.42, 0, z), Vec(x - 0.14, 0, z - 0.25), tip - X * 0.17,
                      tip + X * 0.17, Vec(x + 0.14, 0, z - 0.25), Vec(x + 0.42, 0, z)]
        return knots + [Vec(3.4, 0, 0.55), Vec(3.68, 0, 0)]

    places = (-2.65, -1.15, 0.35, 1.85)
    knots = side(places) + [Vec(-p.x, 0, -p.z) for p in side(places)]
    inner = spline(knots, 3 if fine else 1, closed=True)
    model.append(fence(inner, 0.075, 0.5, palette.CORAL.mix(palette.GOLD, 0.6), fine))
    return moved(model, lambda p: p + Vec(0, 0, 0.045 * p.x ** 2) + wobble(p, 6) * 0.1)


def granum(radius: float, count: int, thickness: float, fine: bool, sides: int = 14) -> Model:
    """A stack of thylakoids, standing on y = 0."""
    colour, top = palette.GREEN, count * thickness
    if fine:
        profile = [(radius * r, (i + y) * thickness)
                   for i in range(count) for r, y in ((0.88, 0), (1, 0.3), (1, 0.7))]
        bands = [darker(colour, 0.9), colour, lighter(colour, 0.12)] * count
        stack = lathe([*profile, (radius * 0.88, top)], [*bands, colour], sides)
    else:
        stack = lathe([(radius, 0), (radius, top)], lighter(colour, 0.1), sides)
        stack = stack.textured(textures.DISCS, thickness, X, Y)
    lid = lathe([(radius * (0.88 if fine else 1), top), (0, top + thickness / 4)],
                [colour.mix(palette.LIME, 0.15), colour.mix(palette.LIME, 0.4)], sides)
    return [stack, lid.plain()]


def chloroplast(rng: random.Random, fine: bool) -> Model:
    outline = oval(5.6, 3.2, 40 if fine else 24)
    model = bowl(outline, 1.9, 0.14, palette.GREEN, lighter(palette.LIME, 0.25), 0.45, fine, tile=6)
    model.append(fence(offset(outline, -0.34), 0.06, 0.5, palette.GREEN, fine).plain())
    for places in (((-2.5, -1.4), (0, -1.8), (2.5, -1.4)),
                   ((-3.9, 0.5), (-1.4, 1.3), (1.2, 1.3), (3.8, 0.5))):
        feet = [Vec(x, -0.45, z) + jitter(rng, 0.15).times(Vec(1, 0, 1)) for x, z in places]
        for foot in feet:
            model += moved(granum(rng.uniform(0.68, 0.82), rng.randint(4, 6), 0.3, fine,
                                  12 if fine else 9), put(foot, pitch=-0.15))
        # Lamellae join the stacks.
        for y, z in ((0.3, 0.2), (0.85, -0.25))[:1 + fine]:
            line = [p + Vec(0, y, z) for p in spline(feet, 1 + 2 * fine)]
            model.append(tube(line, 0.09, palette.GREEN, 5 if fine else 3))
    return moved(model, lambda p: p + wobble(p, 9) * 0.12)


def rough_er(rng: random.Random, fine: bool, radius: float, start: float, end: float) -> Model:
    """One sheet, curving round a nucleus at the origin."""
    def lower(point: Vec, down: float) -> Vec:
        """The sheet bellies outwards, and is shallower towards its ends."""
        middle = Vec(point.x, 0, point.z).unit().dot(polar((start + end) / 2))
        along = min(1, math.acos(min(1, middle)) / (end - start) * 2)
        return (point.times(Vec(1, 0, 1)) * (1 + 0.05 * math.sin(2.6 * down))
                + Y * (point.y - 3.6 * down * math.sqrt(1 - 0.75 * along ** 6)))

    def place(angle: float) -> Vec:
        taper = (2 * (angle - start) / (end - start) - 1) ** 6
        fold = math.sin(angle * 12 + radius * 0.3) + 0.5 * math.sin(angle * 7 - radius * 0.5)
        return polar(angle, radius + 0.5 * fold, 0.2 * math.sin(angle * 5 + radius) - 0.7 * taper)

    length = radius * (end - start)
    line = [place(a) for a in steps(start, end, int(length * (2 if fine else 1.15)))]
    model = sac(line, [0.1] + [0.36] * (len(line) - 2) + [0.1], lower, palette.COBALT, fine)

    shape = [(0.15, -0.05), (0.13, 0.11), (0, 0.19)]
    stud = (lathe(shape, palette.ROSE, 5).plain() if fine else
            polygon([polar(a, 0.17, 0.22) for a in turns(6)], lighter(palette.ROSE, 0.2)))
    for i, angle in enumerate(steps(start + 0.03, end - 0.03, int(length * 8))):
        outward = (place(angle) - place(angle + 0.01)).cross(Y).unit() * (1 if i % 3 == 0 else -1)
        down = 0.07 + 0.62 * ((i * 0.382 + rng.random() * 0.3) % 1)
        model.append(stud.moved(standing(lower(place(angle) + outward * 0.37, down), outward)))
    return model


def smooth_er(rng: random.Random, fine: bool) -> Model:
    """Bare tubes, which meet in threes and arch over each other."""
    joints = [Vec(1.75 * column, 0.7 * math.sin(2.1 * column + 2.6 * row),
                  2.7 * row + 1.2 * ((column + row) % 2) - 0.6) + jitter(rng, 0.4)
              for row in range(-1, 2) for column in range(-3, 4)]
    links = [(i, i + 1) for i in range(20) if i % 7 < 6] + [(i, i + 7) for i in range(1, 14, 2)]
    paths = [[joints[a], joints[a].mix(joints[b], 0.5) + jitter(rng, 0.25), joints[b]]
             for a, b in links]
    paths += [[joints[a], joints[a].mix(joints[b], 0.5) + Y * lift, joints[b]]
              for a, b, lift in ((2, 8, 1.3), (10, 18, 1.5), (4, 12, -1.3), (7, 15, -1.2))]
    if fine:
        return [skin([Blob(point, 0.32) for path in paths
                      for point in spline(path, 6)[1:-1]], 0.3, palette.MINT)]
    rows = [tube(spline(joints[i:i + 7], 3), [0.1] + [0.38] * 17 + [0.1], palette.MINT)
            for i in (0, 7, 14)]
    return rows + [tube(spline(path, 2), [0.4, 0.34, 0.32, 0.34, 0.4], palette.MINT)
                   for path in paths[18:]]


def golgi(rng: random.Random, fine: bool) -> Model:
    model = []
    for layer, span in enumerate((0.95, 1.02, 0.98, 0.86, 0.68)):
        radius, colour = 1.9 + 0.7 * layer, palette.GOLD.mix(palette.CORAL, 0.2 - 0.05 * layer)
        shares = [math.sin(a) for a in steps(-1.56, 1.56, 23 if fine else 11)]
        line = [polar(span * share, radius) - Vec(0, 0, 3.2) for share in shares]
        widths = [(0.17 + 0.36 * share ** 10) * math.sqrt(1.002 - share ** 24) for share in shares]

        def lower(point: Vec, down: float) -> Vec:
            pivot, squeeze = Vec(0, 0, -3.2), math.sqrt(1 - 0.8 * down ** 2)
            x, _, z = point - pivot
            return pivot + polar(math.atan2(x, z) * squeeze, math.hypot(x, z), -1.5 * down)

        model += sac(line, widths, lower, colour, fine)
        for end, before in ((line[0], line[3]), (line[-1], line[-4])):
            ahead = ((end - before).unit() + jitter(rng, 0.35)).unit()
            root, size = end - Y * 0.45, rng.uniform(0.24, 0.36)
            bud = root + ahead * rng.uniform(0.5, 1.2)
            model.append(ball(bud, size, colour, 10 if fine else 6))
            if (bud - root).length() < 0.9:
                model.append(tube([root - ahead * 0.2, root.mix(bud, 0.4), bud],
                                  [0.22, 0.1, 0.2], colour, 8 if fine else 4))
    return moved(model, lambda p: p + wobble(p, 5) * 0.1)


def lysosome(rng: random.Random, fine: bool) -> Model:
    """Enzymes, and scraps that they are digesting."""
    model = bowl(oval(1.35, 1.35, 24 if fine else 14), 1.4, 0.16,
                 palette.BERRY.mix(palette.ROSE, 0.45), palette.PLUM, 0.3, fine, tile=3)
    for i in range(11 if fine else 6):
        spot = polar(2.4 * i, 0.29 * math.sqrt(i + 0.4), -0.25)
        colour = (palette.CREAM, palette.ROSE, palette.SAND)[i % 3]
        model.append(rod(spot, spot + jitter(rng, 0.17), rng.uniform(0.09, 0.18), colour,
                         6 if fine else 4))
    return moved(model, lambda p: p + wobble(p, 3.5) * 0.08)


def peroxisome(rng: random.Random, fine: bool) -> Model:
    """Its core is a crystal of enzyme."""
    model = bowl(oval(1.3, 1.3, 24 if fine else 14), 1.35, 0.13, palette.SKY, palette.TEAL,
                 0.3, fine, tile=3)
    core = [slab(Y * -0.2, Vec(1.1, 0.5, 1.1), palette.CREAM, 0.04).textured(
        textures.DISCS, 0.275, Z, X)]
    if fine:
        core = [rod(Vec(x, y, -0.5), Vec(x, y, 0.5), 0.115, palette.CREAM, 6)
                for y, count in ((-0.2, 5), (0, 4)) for x in
                steps(0.115 * (1 - count), 0.115 * (count - 1), count)]
    model += moved(core, about(Y, 0.6))
    return moved(model, lambda p: p + wobble(p, 5) * 0.06)


def ribosome(fine: bool) -> Model:
    """A large and a small subunit, about two units from end to end."""
    sides = 8 if fine else 5
    model = [ball(X * 0.42, Vec(0.8, 0.9, 1), palette.ROSE, sides),
             ball(X * -0.6, Vec(0.5, 0.7, 0.82), lighter(palette.ROSE, 0.6), sides)]
    return moved(model if fine else [mesh.plain() for mesh in model],
                 lambda p: p + wobble(p, 1.7) * 0.08)


def polysome(rng: random.Random, fine: bool) -> Model:
    """Free ribosomes, reading one coiled messenger RNA. Each trails a longer protein."""
    def coil(share: float) -> Vec:
        return polar(share * 7.5, 0.35 + 1.45 * share, 0.2 * math.sin(share * 7))

    model = [tube([coil(s) for s in steps(0, 1.13, 40 if fine else 18)], 0.04, palette.CREAM,
                  3).plain()]
    for share in (step ** 0.68 for step in steps(0, 1, 8)):
        model += moved(ribosome(fine), put(coil(share), share * 7.5 - math.pi / 2, scale=0.36))
        if fine:
            chain = [coil(share) + polar(share * 7.5, 0.1 + s / 2, 0.25 + s) + polar(22 * s, 0.07)
                     for s in steps(0, 0.1 + 0.6 * share, 4 + int(10 * share))]
            model.append(tube(chain, 0.03, palette.GOLD, 3))
    return model


def vacuole(rng: random.Random, fine: bool) -> Model:
    """A taut bag of sap. Its top is cut away, to show how thin its membrane is."""
    sides = 64 if fine else 48
    outline, window = oval(19, 11.5, sides, 2.6), 2.2

    bag = scaled_rows(outline, [(r ** 0.7, y * 6.5)
                                for r, y in arc(1, 0, window, 16 if fine else 11)])
    edge = offset(bag[-1], -0.3)
    sap = [[p.times(Vec(s, 1, s)) - Y * (0.3 + 2.5 * (1 - s * s)) for p in edge]
           for s in steps(1, 0, 7)]
    model = [loft(bag, palette.SKY).textured(textures.HEADS, 5, X, Vec(0, 0.75, -0.66)),
             loft([bag[-1], edge], palette.CREAM).plain(),
             loft([edge, *sap], [palette.SKY.mix(palette.BLUE, s) for s in
                                 (1, 1, 0.75, 0.55, 0.4, 0.3, 0.25, 0.2)]).plain()]
    for _ in range(16):
        spot = polar(rng.uniform(0, math.tau), math.sqrt(rng.random())).times(Vec(14, 0, 8))
        model.append(ball(spot + Y * 3, rng.uniform(0.12, 0.36), lighter(palette.SKY, 0.7),
                          10 if fine else 7))
    return moved(model, lambda p: p + wobble(p, 26) * 0.8)


def centrosome(rng: random.Random, fine: bool) -> Model:
    """Two centrioles at right angles, each of nine triplets of microtubules."""
    barrel = [ring(0.3, 0.04, palette.CREAM, 9, 4).moved(at(0, 0.7, 0))]
    for blade, part in itertools.product(range(9), range(3) if fine else (1,)):
        foot = polar(math.tau * blade / 9 + 0.2 * part, 0.4 + 0.085 * part)
        barrel.append(rod(foot - Y * 0.8, foot + Y * 0.8, 0.065 if fine else 0.13, palette.FIBRE,
                          5 if fine else 3))
    return (moved(barrel, at(-0.8, 0, 0, pitch=0.5))
            + moved(barrel, at(0.9, 0, 0) @ about(Vec(0, 0, 1), 1.57)))


def vesicle() -> Model:
    """It rides on the two feet of a motor protein."""
    legs = [tube([Y * 0.5, Y * 0.28, Vec(x, 0.05, 0)], 0.045, palette.CORAL, 3).plain()
            for x in (-0.12, 0.12)]
    return [ball(Y * 0.8, 0.38, palette.GOLD, 9), *legs]
