"""The laboratory itself, in metres. world.json adds its furniture."""

import itertools
import math
import pathlib
import random

import furniture
import palette
import textures
import vrml
from meshes import Mesh, Model, merged, moved
from palette import WHITE, darker, lighter
from shading import baked
from shapes import ball, lathe, loft, polygon, ring, slab, tube
from vectors import ORIGIN, Pose, Vec, Y, Z, about, at, polar, put, steps, turns, wobble

RADIUS, EAVES = 7.5, 3.3
MURAL, WINDOWS = 2.2, 1.0  # the angles at which they begin and end, either side of +Z
DOME = [(2.2, 5.3), (3.6, 5.1), (5, 4.7), (6.3, 4.15), (RADIUS - 0.25, EAVES + 0.22)]


def against_wall(angle: float, inset: float, y: float = 0) -> Pose:
    return put(polar(angle, RADIUS - inset, y), angle + math.pi)


def wall(top: float, colour: Vec, start: float, end: float) -> Mesh:
    """It darkens towards the floor and under the eaves."""
    angles = steps(end, start, round((end - start) * 10))
    heights, shades = (0, 0.2 * top, 0.8 * top, top), (0.35, 0.05, 0, 0.25)
    mesh = loft([[polar(a, RADIUS, y) for a in angles] for y in heights],
                [darker(colour, shade) for shade in shades], closed=False)
    mesh.uvs = [(a * RADIUS / 7, y / 7) for y in heights for a in angles]
    return mesh


def floor(rng: random.Random) -> Model:
    """A timber walk round a floor of tiles, which are laid like the cells of a tissue."""
    model = [lathe([(r, 0.008) for r in steps(outer, inner, count)], colour, 64)
             for outer, inner, count, colour in ((RADIUS, 4.6, 8, palette.TIMBER),
                                                 (4.6, 4.5, 2, palette.TEAL))]
    for row, column in itertools.product(range(-8, 9), repeat=2):
        centre = Vec(0.4 * math.sqrt(3) * (column + row % 2 / 2), 0, 0.6 * row)
        if centre.length() < 4.9:
            model.append(polygon([centre + polar(a, 0.4) for a in turns(6)],
                                 palette.FLOOR.mix(palette.MINT, 0.22 * rng.random() ** 2)))
    return model


def shell() -> Model:
    """A round room, with a mural behind the stations, windows opposite, and a ribbed dome."""
    mural = wall(EAVES, palette.TEAL, MURAL, math.tau - MURAL)
    mural.texture = textures.CROWD
    plaster = palette.CREAM
    return [mural, wall(0.8, plaster, -WINDOWS, WINDOWS),
            wall(EAVES, plaster, WINDOWS, MURAL), wall(EAVES, plaster, -MURAL, -WINDOWS),
            lathe([DOME[-1], (DOME[-1][0], EAVES), (RADIUS, EAVES)],
                  darker(palette.TIMBER, 0.2), 64),
            lathe(DOME, [WHITE, WHITE, *(lighter(palette.SKY, s) for s in (0.7, 0.5, 0.3))], 64)]


def timbers() -> Model:
    ribs = [tube([polar(a, r, y - 0.03) for r, y in DOME], 0.07, palette.TIMBER, 4)
            for a in turns(20)]
    posts = [tube([polar(a, RADIUS - 0.03, y) for y in (0, EAVES)], 0.08, palette.TIMBER, 4)
             for a in (*steps(-WINDOWS, WINDOWS, 7), MURAL, -MURAL)]
    sill = tube([polar(a, RADIUS - 0.04, 0.8) for a in steps(-WINDOWS, WINDOWS, 19)], 0.09,
                palette.TIMBER, 4)
    return [*ribs, *posts, sill, ring(DOME[0][0], 0.12, palette.TIMBER, 40).moved(at(0, 5.25, 0))]


def garden(rng: random.Random) -> Model:
    hills = [ball(polar(a, 70, -4), Vec(34, rng.uniform(9, 15), 26),
                  palette.GREEN.mix(palette.SKY, rng.uniform(0.4, 0.6)), 14)
             for a in steps(-1.5, 1.5, 6)]
    trees = [ball(polar(a, rng.uniform(15, 24), rng.uniform(0.2, 1.2)), rng.uniform(1.3, 2.4),
                  palette.GREEN.mix(palette.LIME, rng.random() * 0.7), 16)
             for a in steps(-1.4, 1.4, 11)]
    lawn = loft([[polar(a, r, -0.3) for a in steps(-1.9, 1.9, 16)] for r in (70, RADIUS)],
                palette.LIME, closed=False)
    return [lawn, *hills, *(tree.moved(lambda p: p + wobble(p, 3.4) * 0.16) for tree in trees)]


def counter(rng: random.Random) -> Model:
    model = furniture.cabinet(2.4, 0.7, 4)
    colours = (palette.CORAL, palette.BLUE, palette.GOLD, palette.GREEN, palette.BERRY)
    for y in (1.6, 2.15):
        model.append(slab(Vec(0, y, -0.2), Vec(2.2, 0.04, 0.3), palette.TIMBER, 0.008))
        for x in steps(-0.88, 0.88, 5):
            make = rng.choice((furniture.bottle, furniture.bottle, furniture.flask))
            place = at(x + rng.uniform(-0.1, 0.1), y + 0.02, -0.2, scale=rng.uniform(1.1, 1.6))
            model += moved(make(rng.choice(colours)), place)
    return model + moved(furniture.microscope(), at(0.5, 0.9, 0, 2.4))


def helix() -> Model:
    """Two turns of right-handed DNA, on a stand."""
    def strand(share: float, side: int) -> Vec:
        return polar(2 * math.tau * share + 2.4 * side, 0.25, 0.5 + 1.7 * share)

    model = [lathe([(0.42, 0), (0.42, 0.06), (0.3, 0.1), (0.3, 0.4), (0, 0.42)], WHITE, 20)]
    model += [tube([strand(s, side) for s in steps(-0.06, 1.02, 36)], 0.035, palette.VIOLET)
              for side in (0, 1)]
    pairs = ((palette.GOLD, palette.BLUE), (palette.CORAL, palette.MINT))
    rng = random.Random(7)
    for share in steps(0, 1, 21):
        ends = strand(share, 0), strand(share, 1)
        model += [tube([end, ends[0].mix(ends[1], 0.5)], 0.02, colour, 5)
                  for end, colour in zip(ends, rng.sample(rng.choice(pairs), 2))]
    return model


def plant() -> Model:
    model = [lathe([(0.17, 0), (0.26, 0.42), (0.23, 0.42), (0, 0.36)], palette.CORAL, 14)]
    blade = furniture.leaf()[0].plain()
    for i in range(6):
        lean = about(Y, 2.4 * i) @ at(0, 0.4, 0, pitch=0.75 - 0.12 * i)
        reach = 0.45 + 0.1 * i
        model += [tube([lean(ORIGIN), lean(Y * reach)], 0.012, palette.LIME, 4),
                  blade.moved(lean @ at(0, reach + 0.25, 0, math.pi, scale=0.65))]
    return model


def write(folder: pathlib.Path) -> None:
    document, rng = vrml.Document(), random.Random(6)
    fitting, pot = counter(rng), plant()
    counters = [against_wall(side * angle, 0.48) for side in (1, -1) for angle in (1.82, 1.38)]
    pots = [against_wall(side * angle, 0.9) for side in (1, -1) for angle in (2.13, 0.95)]
    ornament = moved(helix(), at(-3.3, 0, -0.9))
    contents = ornament + [mesh for model, poses in ((fitting, counters), (pot, pots))
                           for pose in poses for mesh in moved(model, pose)]
    room = merged(shell() + baked(floor(rng), 0.8, others=contents, sun=0)
                  + baked(timbers(), 0.1, sun=0.25))
    glass = lathe([(RADIUS - 0.1, 0), (RADIUS - 0.1, 5.3), (0, 5.3)], WHITE, 24)
    document.add(f"""
NavigationInfo {{ type "WALK" headlight FALSE speed 2.4 avatarSize [0.3 1.6 0.35] }}
Viewpoint {{ position 0 1.6 4.4 fieldOfView 1 }}
Background {{
  skyColor [{vrml.numbers(palette.BLUE)}, {vrml.numbers(lighter(palette.SKY))}] skyAngle 1.57
}}
DirectionalLight {{ direction 0.35 -0.8 -0.48 intensity 0.4 ambientIntensity 0.68 }}
Collision {{ proxy {vrml.shape(glass)} children {vrml.shapes(baked(garden(rng), 0.1, sun=0.4))} }}
""")
    document.add(vrml.shapes(room), furniture.solid(ornament),
                 document.copies(furniture.solid(fitting, viewer=Z), counters),
                 document.copies(furniture.solid(pot), pots))
    document.save(folder / "lab.wrz")
