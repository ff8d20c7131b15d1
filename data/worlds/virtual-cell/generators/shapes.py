"""The curves and surfaces that everything else is made from."""

import math
from typing import Sequence

from meshes import Mesh
from vectors import Vec, X, Y, polar, steps, turns

Profile = Sequence[tuple[float, float]]


def spline(knots: Sequence[Vec], pieces: int, closed: bool = False) -> list[Vec]:
    """A Catmull-Rom curve, with so many pieces between each pair of knots."""
    k = [knots[-1], *knots, *knots[:2]] if closed else [knots[0], *knots, knots[-1]]
    curve = [
        b + ((c - a) + (a * 2 - b * 5 + c * 4 - d + ((b - c) * 3 + d - a) * t) * t) * (t / 2)
        for a, b, c, d in zip(k, k[1:], k[2:], k[3:]) for t in steps(0, 1, pieces + 1)[:-1]]
    return curve if closed else [*curve, knots[-1]]


def tangents(path: Sequence[Vec], closed: bool = False) -> list[Vec]:
    padded = [path[-1], *path, path[0]] if closed else [path[0], *path, path[-1]]
    return [(after - before).unit() for before, after in zip(padded, padded[2:])]


def distances(path: Sequence[Vec]) -> list[float]:
    along = [0.0]
    for before, after in zip(path, path[1:]):
        along.append(along[-1] + (after - before).length())
    return along


def offset(path: Sequence[Vec], distance: float, closed: bool = True, up: Vec = Y) -> list[Vec]:
    """A flat path moved to its right, which is outwards if it runs anticlockwise."""
    return [p + t.cross(up).unit() * distance for p, t in zip(path, tangents(path, closed))]


def loft(rows: Sequence[Sequence[Vec]], colour: Vec | Sequence[Vec], closed: bool = True) -> Mesh:
    """A skin over rows of points. Seen from its front, rows run rightwards and stack upwards.

    A list of colours has one for each row.
    """
    width = len(rows[0])
    colours = [colour] * len(rows) if isinstance(colour, Vec) else colour
    faces: list[tuple[int, ...]] = [
        (row + i, row + (i + 1) % width, row + width + (i + 1) % width, row + width + i)
        for row in range(0, width * (len(rows) - 1), width) for i in range(width - (not closed))]

    # A row that has shrunk to a point is one vertex, so its quadrilaterals are triangles.
    poles = {i for i, row in enumerate(rows) if (row[0] - row[width // 2]).length() < 1e-6}
    if poles:
        faces = [tuple(dict.fromkeys(i - i % width if i // width in poles else i for i in face))
                 for face in faces]
    return Mesh([p for row in rows for p in row], [c for c in colours for _ in range(width)], faces)


def lathe(profile: Profile, colour: Vec | Sequence[Vec], sides: int) -> Mesh:
    """Turns (radius, height) pairs about Y. A profile that climbs faces outwards."""
    return loft([[polar(a, radius, y) for a in turns(sides)] for radius, y in profile], colour)


def arc(radius: float, start: float, end: float, count: int) -> Profile:
    """Part of a sphere's profile, between angles from its south pole."""
    return [(radius * math.sin(a), -radius * math.cos(a)) for a in steps(start, end, count)]


def ball(centre: Vec, size: float | Vec, colour: Vec, sides: int = 8) -> Mesh:
    radii = size if isinstance(size, Vec) else Vec(size, size, size)
    sphere = lathe(arc(1, 0, math.pi, sides // 2 + 1 + sides % 2), colour, sides)
    return sphere.moved(lambda point: centre + point.times(radii))


def ring(radius: float, thickness: float, colour: Vec, sides: int, around: int = 6) -> Mesh:
    return tube([polar(a, radius) for a in turns(sides)], thickness, colour, around, closed=True)


def tube(path: Sequence[Vec], radius: float | Sequence[float], colour: Vec, sides: int = 6,
         closed: bool = False) -> Mesh:
    radii = list(radius) if isinstance(radius, Sequence) else [radius] * len(path)
    rows, side = [], (X + Y * 0.01)
    circle = [(math.cos(a), math.sin(a)) for a in turns(sides)]
    for centre, ahead, reach in zip(path, tangents(path, closed), radii):
        # Each ring starts from the last one's side, so the tube does not twist.
        over = ahead.cross(side).unit()
        side = over.cross(ahead)
        rows.append([centre + side * (c * reach) + over * (s * reach) for c, s in circle])
    return loft(rows + rows[:closed], colour)


def rod(start: Vec, end: Vec, radius: float, colour: Vec, sides: int = 8) -> Mesh:
    """A tube with round ends."""
    tip = (end - start).unit() * radius
    path = [start - tip, start - tip * 0.7, start, end, end + tip * 0.7, end + tip]
    return tube(path, [radius * share for share in (0, 0.7, 1, 1, 0.7, 0)], colour, sides)


def oval(width: float, depth: float, count: int, squareness: float = 2) -> list[Vec]:
    """An anticlockwise superellipse about Y, given its half-axes."""
    def swell(value: float) -> float:
        return math.copysign(abs(value) ** (2 / squareness), value)

    return [Vec(width * swell(math.sin(a)), 0, depth * swell(math.cos(a))) for a in turns(count)]


def scaled_rows(outline: Sequence[Vec], profile: Profile) -> list[list[Vec]]:
    """Copies of a flat outline, one for each (scale, height)."""
    return [[point * scale + Y * y for point in outline] for scale, y in profile]


def slab(centre: Vec, size: Vec, colour: Vec, bevel: float = 0.02) -> Mesh:
    """A box with rounded upright edges and a bevelled top."""
    def outline(inset: float, y: float) -> list[Vec]:
        radius = 2 * bevel
        corners = [Vec(x * (size.x / 2 - radius), y, z * (size.z / 2 - radius))
                   for x, z in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
        return [centre + corner + polar((i + part) * math.pi / 2, radius - inset)
                for i, corner in enumerate(corners) for part in (0, 0.5, 1)]

    top = size.y / 2
    return loft([[centre - Y * top] * 12, outline(0, -top), outline(0, top - bevel),
                 outline(bevel, top), outline(2 * bevel, top), [centre + Y * top] * 12], colour)


def polygon(corners: Sequence[Vec], colour: Vec) -> Mesh:
    """Flat and convex, with its corners anticlockwise."""
    fan: list[tuple[int, ...]] = [(0, i, i + 1) for i in range(1, len(corners) - 1)]
    return Mesh(list(corners), [colour] * len(corners), fan, inked=False)


def panel(centre: Vec, width: float, height: float, colour: Vec) -> Mesh:
    """A rectangle that faces +Z."""
    return polygon([centre + Vec(x * width, y * height, 0) * 0.5
                    for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))], colour)


def ribbon(rows: Sequence[Sequence[Vec]], colour: Vec | Sequence[Vec], texture: str,
           tile: float) -> Mesh:
    """A loft over closed rows, with a texture laid along and across them."""
    rows = [[*row, row[0]] for row in rows]
    mesh = loft(rows, colour, closed=False)
    mesh.texture = texture
    mesh.uvs = [(u / tile, v / tile) for v in distances([row[0] for row in rows])
                for u in distances(rows[len(rows) // 2])]
    return mesh
