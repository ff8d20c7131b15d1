"""Names that are part of the scenery."""

import math

import palette
import vrml
from meshes import Model, merged
from shading import baked
from shapes import ball, oval, panel, polygon, tube
from vectors import ORIGIN, Vec, Z, facing, turns

LETTER_WIDTH = 0.58  # of the size, for an average letter of a bold sans face


def name_plate(name: str, size: float, paper: Vec = palette.NIGHT, ink: Vec = palette.CREAM) -> str:
    """It faces +Z."""
    width, height = LETTER_WIDTH * len(name) + 1, 1.5
    edge = [Vec(p.x + math.copysign(width / 2 - 0.3, p.x),
                -p.z - math.copysign(height / 2 - 0.3, p.z), -0.1) * size
            for p in oval(0.3, 0.3, 32)[1::2]]
    return vrml.group(vrml.shape(polygon(edge, paper)),
                      vrml.text(name, size, ink, (width - 0.3) * size))


def callout(name: str, size: float, target: Vec, place: Vec, viewer: Vec = Z) -> str:
    """A name plate, with a line to what it names."""
    leader = [tube([target, place - viewer * (size / 4)], size / 18, palette.CREAM, 4),
              ball(target, size / 5, palette.CREAM)]
    return vrml.intangible(vrml.shapes(baked(leader, 0.01, size / 20, sun=0)),
                           vrml.placed(facing(place, viewer), name_plate(name, size)))


def counter(centre: Vec, radius: float, colour: Vec, sides: int) -> Model:
    """A flat disc with an ink edge, facing +Z."""
    return [polygon([centre + Vec(math.cos(a) * r, math.sin(a) * r, z) for a in turns(sides)], fill)
            for r, z, fill in ((radius + 0.07, -0.1, colour.times(palette.INK)),
                               (radius, -0.05, colour))]


def charge(centre: Vec, positive: bool) -> Model:
    """A proton or an electron."""
    radius, colour, sides = (0.34, palette.CREAM, 10) if positive else (0.55, palette.GOLD, 16)
    bars = [(1.2 * radius, 0.28 * radius), (0.28 * radius, 1.2 * radius)][:1 + positive]
    return counter(centre, radius, colour, sides) + [panel(centre, *bar, palette.NIGHT)
                                                     for bar in bars]


def molecule(radius: float, colour: Vec, name: str) -> str:
    """A small molecule, named on its face."""
    return vrml.group(vrml.shapes(merged(counter(ORIGIN, radius, colour, 20))),
                      vrml.text(name, radius * min(0.95, 2.5 / len(name)), palette.NIGHT))
