"""The proteins of the two membranes, as lumpy subunits. A nanometre is 0.4 units.

The membrane is at y = 0, with the matrix or the stroma above it.
"""

import math
import random
from typing import Sequence

import palette
import textures
from blobs import Blob, skin
from meshes import Mesh, Model
from palette import lighter
from shapes import ball, rod, spline, tube
from vectors import ORIGIN, Vec, X, Y, jitter, polar, turns, wobble

FINE, COARSE = 0.24, 0.5  # roughly the length of an edge

# Each subunit is its centre's x, y and z, and then its three radii.
Subunit = tuple[float, float, float, float, float, float]

COMPLEX_I: Sequence[Subunit] = (
    (6.6, 0, 0, 1.3, 1.7, 1.6), (4.5, -0.1, 0.2, 1.3, 1.8, 1.7), (2.4, 0, 0.1, 1.3, 1.7, 1.7),
    (0.2, 0.1, 0, 1.5, 1.8, 1.7), (0, 2.7, 0.2, 1.8, 1.6, 1.7), (-1.0, 4.9, 0, 1.6, 1.5, 1.5),
    (1.0, 5.1, -0.2, 1.3, 1.4, 1.4), (-0.3, 6.8, 0.1, 1.5, 1.2, 1.3))
COMPLEX_II: Sequence[Subunit] = (
    (0, 0, 0, 1.1, 1.6, 1.2), (0.1, 2.1, 0.2, 1.3, 1.0, 1.2), (-0.2, 3.7, 0, 1.8, 1.3, 1.5))
COMPLEX_III: Sequence[Subunit] = (
    (-1.1, 0, 0, 1.4, 1.7, 1.7), (1.1, 0, 0, 1.4, 1.7, 1.7), (-1.3, 2.8, 0, 1.6, 1.5, 1.7),
    (1.3, 2.8, 0, 1.6, 1.5, 1.7), (-1.4, -2.1, 0.3, 1.1, 0.9, 1.2), (1.4, -2.1, 0.3, 1, 0.9, 1.2))
COMPLEX_IV: Sequence[Subunit] = (
    (-0.9, 0, 0, 1.3, 1.8, 1.6), (1.0, 0, 0.1, 1.2, 1.7, 1.6), (0.5, -2.1, 0.2, 1.4, 1.0, 1.3),
    (-0.3, 2.0, 0.1, 1.4, 0.8, 1.2))
PHOTOSYSTEM_II: Sequence[Subunit] = (
    (-3.4, 0, -0.2, 1.1, 1.3, 1.4), (3.4, 0, -0.2, 1.1, 1.3, 1.4), (-1.25, 0, 0.1, 1.5, 1.7, 1.8),
    (1.25, 0, 0.1, 1.5, 1.7, 1.8), (-1.4, -2.3, 0.2, 1.3, 1.1, 1.3), (1.4, -2.3, 0.2, 1.3, 1, 1.3))
CYTOCHROME_B6F: Sequence[Subunit] = (
    (-1.0, 0.1, 0, 1.25, 1.7, 1.6), (1.0, 0.1, 0, 1.25, 1.7, 1.6), (-1.4, -2.1, 0.3, 1.2, 0.85, 1),
    (1.4, -2.1, 0.3, 1.2, 0.85, 1))
PHOTOSYSTEM_I: Sequence[Subunit] = (
    (-3.0, 0, -0.2, 1.1, 1.3, 1.4), (-1.0, 0, 0.1, 1.4, 1.6, 1.8), (1.3, 0, 0.1, 1.4, 1.6, 1.8),
    (0.2, 2.1, 0.2, 1.4, 1.0, 1.2))
REDUCTASE: Sequence[Subunit] = ((-0.6, 0, 0, 1.1, 1.2, 1.1), (0.8, 0.2, 0, 1.0, 1.1, 1.0))
SMALL_CARRIER: Sequence[Subunit] = ((0, 0, 0, 0.95, 0.9, 0.9),)


def subunit(rng: random.Random, centre: Vec, radii: Vec, colour: Vec, step: float) -> Mesh:
    """A ball with lumps, and a texture that stands for its atoms."""
    sides = max(5, round(3.6 * math.sqrt(max(radii) * min(radii)) / step))
    seed = jitter(rng, 9)
    lumpy = ball(ORIGIN, radii, colour, sides).moved(
        lambda p: centre + p + wobble(p + seed, 1.6 * min(radii)) * (0.11 * min(radii)))
    return lumpy.textured(textures.HEADS, 6.5, X, Y)


def protein(subunits: Sequence[Subunit], colour: Vec, step: float = FINE) -> Model:
    rng = random.Random(len(subunits))
    return [subunit(rng, Vec(*part[:3]), Vec(*part[3:]), lighter(colour, 0.18 * (i % 3)), step)
            for i, part in enumerate(subunits)]


def enzyme(count: int, radius: float, colour: Vec) -> Model:
    """A ring of like subunits."""
    centres = [polar(a, radius * (0.35 + 0.15 * count)) for a in turns(count)]
    return protein([(c.x, c.z, 0, radius, radius, radius) for c in centres], colour, 0.38)


def quinone(colour: Vec) -> Model:
    """A ring, with an oily tail that keeps it in the membrane."""
    head = [Blob(Vec(0.42 * math.cos(a), 0.35 + 0.42 * math.sin(a), 0), 0.27) for a in turns(6)]
    tail = [Blob(Vec(0.2 * i - 0.2, -0.2 - 0.11 * i + 0.16 * (i % 2), 0), 0.19)
            for i in range(7)]
    return [skin(head + tail, 0.12, colour).moved(lambda point: point * 1.2)]


def rotor(blades: int, step: float = FINE) -> Model:
    """What turns in ATP synthase: a ring in the membrane, and a bent axle."""
    radius = 0.6 + 0.085 * blades
    model = [rod(polar(a, radius, -1.1), polar(a, radius, 1.2), 0.42,
                 palette.GOLD if i % 2 else lighter(palette.GOLD), 8 if step == FINE else 4)
             for i, a in enumerate(turns(blades))]
    return model + protein([(0.2, 2.1, 0, 1.1, 0.7, 0.9), (0, 3.3, 0, 0.6, 1.4, 0.6),
                            (1.0, 2.6, 0, 0.6, 0.6, 0.6)], palette.GOLD, step)


def stator(step: float = FINE) -> Model:
    """What stays still: the head where ATP is made, and the arm that holds it."""
    rng = random.Random(0)
    head = [subunit(rng, polar(a, 1.3, 5.6), Vec(1.05, 1.75, 1.05),
                    palette.CORAL if i % 2 else lighter(palette.CORAL, 0.4), step)
            for i, a in enumerate(turns(6))]
    arm = spline([Vec(2.5, 0.5, 0), Vec(3, 3.5, 0), Vec(2.7, 6.6, 0), Vec(0.5, 7.9, 0), Y * 7], 4)
    return [*head, tube(arm, 0.33, palette.SAND, 6 if step == FINE else 4),
            subunit(rng, Vec(2.5, 0, 0), Vec(0.9, 1.5, 1.2), palette.SAND, step)]
