"""The laboratory itself, in metres. What can be clicked in it is furniture."""

import math
import pathlib
import random

import furniture
import palette
import textures
import vrml
from furniture import WHITE
from meshes import Mesh, Model, moved
from palette import lighter
from shading import baked
from shapes import lathe, loft, slab
from vectors import Pose, Vec, at, polar, put, steps

RADIUS, HEIGHT = 7.5, 3.9
TIMBER = palette.rgb(0xD9A66C)


def against_wall(angle: float, inset: float, y: float = 0) -> Pose:
    return put(polar(angle, RADIUS - inset, y), angle + math.pi)


def band(bottom: float, top: float, colour: Vec, start: float, end: float) -> Mesh:
    angles = steps(end, start, round((end - start) * 14))
    rows = [[polar(a, RADIUS, y) for a in angles] for y in steps(bottom, top, 4)]
    mesh = loft(rows, colour, closed=False)
    mesh.uvs = [(a * RADIUS / 6, y / 6) for y in steps(bottom, top, 4) for a in angles]
    return mesh


def shell() -> Model:
    """A round room, with a mural behind the stations and a skylight."""
    mural = band(0, 3.3, palette.TEAL, 2.15, math.tau - 2.15)
    mural.texture = textures.CROWD
    floor = [lathe([(r, 0) for r in steps(outer, inner, count)], colour, 72)
             for outer, inner, count, colour in (
                 (RADIUS, 4.3, 10, TIMBER), (4.3, 4.2, 2, palette.TEAL),
                 (4.2, 0, 9, palette.FLOOR))]
    return [mural, band(0, 3.3, WHITE, -2.15, 2.15), *floor,
            lathe([(RADIUS, 3.3), (RADIUS - 0.3, 3.3), (RADIUS - 0.3, 3.5)][::-1], TIMBER, 72),
            lathe([(2.4, 5), (2.4, 4.7), (4, 4.5), (6, HEIGHT), (RADIUS - 0.3, 3.5)], WHITE, 72)]


def counter(rng: random.Random) -> Model:
    model = furniture.cabinet(2.4, 0.7, 4)
    colours = (palette.CORAL, palette.BLUE, palette.GOLD, palette.GREEN, palette.BERRY)
    for y in (1.55, 2.05):
        model.append(slab(Vec(0, y, -0.2), Vec(2.2, 0.04, 0.3), TIMBER, 0.008))
        for x in steps(-0.92, 0.92, 6):
            make = rng.choice((furniture.bottle, furniture.bottle, furniture.flask))
            model += moved(make(rng.choice(colours)),
                           at(x + rng.uniform(-0.06, 0.06), y + 0.02, -0.2,
                              scale=rng.uniform(1, 1.4)))
    return model + moved(furniture.microscope(), at(0.5, 0.9, 0, 2.4))


def write(folder: pathlib.Path) -> None:
    document, fitting = vrml.Document(), counter(random.Random(6))
    places = [against_wall(side * angle, 0.48) for side in (1, -1) for angle in (1.95, 1.55, 1.15)]
    contents = [mesh for place in places for mesh in moved(fitting, place)]
    document.add(f"""
NavigationInfo {{ type "WALK" headlight FALSE speed 2.4 avatarSize [0.3 1.6 0.35] }}
Viewpoint {{ position 0 1.6 4.4 }}
Background {{ skyColor {vrml.numbers(lighter(palette.SKY, 0.2))} }}
DirectionalLight {{ direction 0.35 -0.8 -0.48 intensity 0.4 ambientIntensity 0.68 }}
""")
    document.add(vrml.shapes(baked(shell(), 1.2, others=contents, sun=0.06)),
                 document.copies(furniture.solid(fitting), places))
    document.save(folder / "lab.wrz")
