"""Names that are part of the scenery."""

import math
from typing import Sequence

import palette
import vrml
from meshes import Mesh, Model
from shading import baked
from shapes import ball, lathe, oval, tube
from vectors import Vec, put

LETTER_WIDTH = 0.56  # of the size, for an average letter of a bold sans face


def name_plate(lines: Sequence[str], size: float) -> str:
    """It turns to face whoever reads it."""
    width, height = LETTER_WIDTH * max(map(len, lines)) + 1, len(lines) + 0.5
    edge = [Vec(p.x + (width / 2 - 0.3) * (1 if p.x > 0 else -1),
                -p.z + (height / 2 - 0.3) * (1 if p.z < 0 else -1), -0.1) * size
            for p in oval(0.3, 0.3, 32)[1::2]]
    plate = Mesh(edge, [palette.NIGHT] * len(edge), [tuple(range(len(edge)))])
    return (f"Billboard {{ axisOfRotation 0 0 0 children [\n{vrml.shape(plate)}"
            f"{vrml.text(lines, size, palette.CREAM)}] }}\n")


def callout(lines: Sequence[str], size: float, target: Vec, place: Vec) -> str:
    """A name plate, with a line to what it names."""
    end = place + (target - place).unit() * (size * (len(lines) + 0.5) / 2)
    leader = [tube([target, end], size / 24, palette.CREAM, 4),
              ball(target, size / 6, palette.CREAM, 6)]
    return vrml.intangible(vrml.shapes(leader), vrml.placed(put(place), name_plate(lines, size)))


def counter(centre: Vec, radius: float, colour: Vec, sides: int) -> Mesh:
    """A flat disc with an ink edge, facing +Z."""
    ink = colour.times(palette.INK)
    mesh = lathe([(radius + 0.07, 0), (radius, 0), (radius - 0.01, 0), (0, 0)],
                 [ink, ink, colour, palette.lighter(colour)], sides)
    return mesh.moved(put(centre, pitch=math.pi / 2))


def token(radius: float, colour: Vec, name: str) -> str:
    """A small molecule, named on its face."""
    size = radius * min(2, 2.8 / len(name))
    return (f"Billboard {{ axisOfRotation 0 0 0 children [\n"
            f"{vrml.shape(counter(Vec(0, 0, -0.05), radius, colour, 16))}"
            f"{vrml.text([name], size, palette.NIGHT)}] }}\n")


def protons(centres: Sequence[Vec]) -> Model:
    return baked([ball(centre, 0.3, palette.CREAM, 6) for centre in centres], 0.1, 0.06, sun=0.2)
