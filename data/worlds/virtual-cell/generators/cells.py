"""The leaf cell and the liver cell, each sliced open among its neighbours. A µm is 2.5 units."""

import math
import pathlib
import random
from dataclasses import replace
from typing import Callable, Sequence

import labels
import organelles
import palette
import rooms
import textures
import vrml
from diorama import RAKE, TOWARDS_VIEWER, Diorama, Site
from meshes import Mesh, Model, moved
from shading import baked
from shapes import ball, distances, loft, offset, oval, ribbon, scaled_rows, spline, tube
from vectors import ORIGIN, Pose, Vec, Y, at, jitter, polar, put, steps, turns, wobble

DEPTH = 7
ARRIVAL = at(0, 17, 48, pitch=-0.47)
SMOOTH_ER_AIMS = [Vec(x, 1, z) for x in (-3.5, 3.5) for z in (0, 2.7)]
GOLGI_AIMS = [Vec(0, 0, 0.1), Vec(1.7, 0, 0.4), Vec(-1.7, 0, 0.4)]


def basin(outline: Sequence[Vec], colour: Vec, rings: int) -> Mesh:
    """The cytosol: steep at the edge, and flat in the middle."""
    profile = [(1, 0), (0.985, -0.35), (0.95, -0.7), (0.89, -0.92)]
    profile += [(scale, -1) for scale in steps(0.82, 0, rings)]
    mesh = loft(scaled_rows(outline, [(scale, y * DEPTH) for scale, y in profile]), colour)
    # The wall is unrolled outwards, so that the texture is not stretched down it.
    mesh.texture = textures.CROWD
    mesh.uvs = [(p.x / tile, p.z / tile) for p in mesh.points for tile in [14 - 2 * p.y / DEPTH]]
    return mesh


def plasma_membrane(outline: Sequence[Vec]) -> Model:
    colour = palette.GOLD.mix(palette.CORAL, 0.4)
    inner, outer = ([p + Y * 0.5 for p in offset(outline, out)] for out in (0, 0.9))
    return [ribbon([outer, inner], palette.lighter(colour, 0.3), textures.BILAYER, 0.91),
            ribbon([[p - Y * DEPTH for p in outer], outer], colour, textures.HEADS, 3),
            ribbon([inner, [p - Y * 1.2 for p in inner]], colour, textures.HEADS, 3)]


def add_nucleus(cell: Diorama, centre: Pose, sheets: Sequence[tuple[float, float, float]]) -> None:
    """Each sheet of rough ER has a radius, and the angles at which it starts and ends.

    The innermost has no sites, since a tag there would seem to be on the nucleus.
    """
    cell.add("nucleus", organelles.nucleus, [centre @ at(0, 0, 0, pitch=0.3)], near=22,
             reach=2.2, aims=[polar(a, 3.5, 3.3) for a in turns(6)], ink=0.04)
    for radius, start, end in sheets:
        middle = polar((start + end) / 2, radius)

        def sheet(rng: random.Random, fine: bool) -> Model:
            return moved(organelles.rough_er(rng, fine, radius, start, end), lambda p: p - middle)

        cell.add("rough-er", sheet, [centre @ put(middle + Y * (4.9 - 0.5 * radius))], near=15,
                 aims=[polar(start + (end - start) * share, radius + 0.5, -0.5) - middle
                       for share in (0.3, 0.7) if radius > 10])


def add_cytoskeleton(cell: Diorama, fibres: Sequence[Sequence[Vec]]) -> None:
    """Vesicles are carried along the fibres."""
    paths = [spline(knots, 5) for knots in fibres]
    strands = baked([tube(path, 0.11, palette.FIBRE, 4) for path in paths], 0.2)
    cargo = vrml.shapes(baked(organelles.vesicle(), 0.3, 0.045, viewer=TOWARDS_VIEWER))
    cell.nodes.append(vrml.intangible(vrml.shapes(strands), *(
        cell.document.travelling(node, path, distances(path)[-1], i * 0.38 % 1)
        for i, (path, node) in enumerate(zip(paths, cell.document.uses(cargo, len(paths)))))))


def callout(name: str, target: Vec, away: Vec) -> str:
    """Labels at the back are larger, so that all can be read on arrival."""
    return labels.callout(name, 1.05 - target.z / 55, target, target + away, TOWARDS_VIEWER)


def finish(cell: Diorama, path: pathlib.Path, outline: Sequence[Vec], cytosol: Vec, haze: Vec,
           border: Callable[[Sequence[Vec]], Model], neighbours: Sequence[Pose],
           filling: Model) -> dict[str, list[Site]]:
    """The neighbours are only sketched, and lie in shadow. Nobody can slip under them."""
    mottled = basin(outline, cytosol, 15).painted(
        lambda p, colour: colour.mix(palette.MINT, 0.08 + 0.08 * wobble(p, 26).y))
    floor = baked([mottled], 6, others=cell.contents(), sun=0.25)
    bare = [replace(mesh, texture="")
            for mesh in (basin(outline[::3], cytosol, 2), *filling, *border(outline[::3]))]
    sketch = [mesh.painted(lambda _, colour: colour.mix(haze, 0.7))
              for mesh in baked(bare, 1, sun=0.4)]
    document = cell.document
    document.add(rooms.surroundings(haze, 480, 4.5, ARRIVAL, Vec(0, 8, 10), Vec(90, 56, 100)),
                 vrml.placed(RAKE, *cell.nodes, vrml.shapes(floor),
                             rooms.barrier(Y * -(DEPTH + 0.5), Vec(200, 0.5, 200)),
                             vrml.shapes(baked(border(outline), 0.5, sun=0.3)),
                             document.copies(vrml.shapes(sketch), neighbours)))
    document.save(path)
    return cell.sites()


def add_small_bodies(cell: Diorama, **places: Sequence[tuple[float, float, float, float]]) -> None:
    """Each place is x, y, z and a yaw."""
    rng = random.Random(1)
    for kind, make, near in (("mitochondrion", organelles.mitochondrion, 20),
                             ("lysosome", organelles.lysosome, 22),
                             ("peroxisome", organelles.peroxisome, 22),
                             ("ribosome", organelles.polysome, 16)):
        poses = [at(*place, rng.uniform(0, 0.3), rng.uniform(0.9, 1.1))
                 for place in places.get(kind, ())]
        if poses:
            cell.add(kind, make, poses, near=near, reach=0.5, ink=0.025)


def liver(path: pathlib.Path) -> dict[str, list[Site]]:
    cell, rng = Diorama(), random.Random(2)
    add_nucleus(cell, at(-2, -1, -9), [
        (9.7, -2.2, -0.2), (9.7, -0.15, 2.1), (11.6, -2.0, -0.8), (11.6, -0.75, 0.7),
        (11.6, 0.75, 1.9), (13.5, -1.7, -0.3), (13.5, -0.25, 1.3)])
    cell.add("smooth-er", organelles.smooth_er,
             [at(17.5, -2, -12, 1.9, 0.1), at(-18, -3, 3, -1, 0.1)],
             near=17, reach=1.5, aims=SMOOTH_ER_AIMS)
    cell.add("golgi", organelles.golgi,
             [at(9.5, -2, 10.5, 3.4, 0.1, 1.25), at(18, -2, 3.5, 3.9, 0.1, 1.05)],
             near=17, reach=0.35, aims=GOLGI_AIMS)
    hub = Vec(-1, -3, 10.5)
    cell.add("centrosome", organelles.centrosome, [put(hub)],
             near=14, reach=0.5, aims=(), ink=0.015)
    add_small_bodies(
        cell,
        mitochondrion=[(-9, -2.5, 17, -0.5), (7, -2.5, 21, 0.4), (24, -1, -4, 1.4),
                       (-22, -1, -7, 1.2), (-17, 0, -17.5, 0.7), (10, 0, -21, -0.5),
                       (19.5, -2, 12.5, 0.8), (-19, -2, 12, -0.8),
                       (-8, 0, -23.5, 0.4), (13, -3.5, -3, 1.2)],
        lysosome=[(13, -2, 17, 0), (-1.5, -3, 18, 1), (-11.5, -3, 9.5, 2), (24, -1, 5, 3),
                  (-24, 0, -13.5, 4), (2, 1, -25, 5)],
        peroxisome=[(-6, -2, 23, 0), (18.5, -2, -2.5, 1), (-24.5, -1, 1, 2), (17, 0, -19, 3),
                    (-14.5, -2, 19.5, 4)],
        ribosome=[(3.5, -3, 16, 0), (-6.5, -3.5, 11, 1), (0, -2, 25, 2), (24, 0, -12, 3),
                  (-19, -1, -12, 4)])
    fibres = [[hub + polar(a, 0.9, -0.5), hub + polar(a + 0.1, 6, -2) + jitter(rng, 0.6),
               (hub + polar(a + 0.15, 13)).mix(polar(a, 18), 0.6).times(Vec(1, 0, 1)) - Y * 5.6,
               polar(a * 0.9, 23.5, -5.3), polar(a * 0.88, 28.6, -4.5)]
              for a in steps(-1.75, 1.75, 13)]
    add_cytoskeleton(cell, fibres)

    outline = spline([polar(a + d, 30.2) for a in turns(6) for d in (-0.14, 0.14)], 6, closed=True)
    cell.nodes += [callout("Plasma membrane", outline[-26] * 1.015 + Y * 0.5, Vec(-4, 5, 0)),
                   callout("Centrosome", hub + Vec(0, 0.6, -0.2), Vec(0, 1.4, -1.6)),
                   callout("Cytoskeleton", spline(fibres[9], 5)[-3], Vec(-1, 4, 1.2))]
    filling = [ball(Y * -3, Vec(8, 5, 8), palette.VIOLET, 20)] + [
        ball(ORIGIN, Vec(3.8, 1.4, 1.4), palette.CORAL, 8).moved(
            put(polar(a, rng.uniform(14, 22), -4), rng.uniform(0, 3))) for a in turns(7)]
    return finish(cell, path, outline, palette.LIVER_CYTOSOL, palette.LIVER_HAZE,
                  plasma_membrane, [put(polar(a + math.pi / 6, 59.2)) for a in turns(6)], filling)


def walled(outline: Sequence[Vec]) -> Model:
    colour = palette.GREEN.mix(palette.LIME, 0.6)
    inner, outer = offset(outline, 1), offset(outline, 3.4)
    rows = [[p + Y * y for p in row] for row, y in (
        (outer, -DEPTH), (outer, 0.8), (offset(outer, -0.4), 1.2), (offset(inner, 0.3), 1.2),
        (inner, 0.8), (inner, -1))]
    return [ribbon(rows, colour, textures.FIBRES, 4), *plasma_membrane(outline)]


def leaf(path: pathlib.Path) -> dict[str, list[Site]]:
    cell, rng = Diorama(), random.Random(3)
    cell.add("vacuole", organelles.vacuole, [at(5.5, -2.5, -4)], near=40, reach=2,
             aims=[Vec(x, 3, 11) for x in steps(-10, 10, 5)], ink=0.04)
    add_nucleus(cell, at(-23, -1.5, -9, scale=0.8),
                [(9.7, -1.0, 0.75), (11.6, -0.85, 0.7), (13.5, -0.7, 0.6)])
    cell.add("chloroplast", organelles.chloroplast, [
        at(x, y, z, yaw, 0.05) for x, y, z, yaw in (
            (-9, -2, 19.5, -0.1), (8, -2, 20, 0.1), (25, -1.5, 17.5, 0.6), (29.5, -0.5, 3, 1.4),
            (28, 0, -15, -1.0), (14, 0.5, -21, -0.1), (1.5, 0.5, -21.3, 0), (-11, 0.5, -20.5, 0.2),
            (-25.5, -1.5, 18, -0.55))], near=17, reach=0.6, aims=[Vec(1.2, 1.5, 1.2)])
    cell.add("smooth-er", organelles.smooth_er, [at(-23, -3.5, 8, 0.1, 0.1, 0.9)],
             near=17, reach=1.5, aims=SMOOTH_ER_AIMS)
    cell.add("golgi", organelles.golgi,
             [at(-12, -2.5, 11, 3.0, 0.1, 0.8), at(15, -2.5, 13, 3.4, 0.1, 0.8)],
             near=16, reach=0.35, aims=GOLGI_AIMS)
    add_small_bodies(
        cell,
        mitochondrion=[(-1.5, -2.5, 12.5, 0.1), (23.5, -2, 9.5, 0.6), (-28, 0.5, -19, 0.6),
                       (-31, -1, 3, 1.4)],
        peroxisome=[(-0.5, -2, 17.5, 0), (-17.3, -2, 21.5, 1), (30, -1, 11.5, 2), (22, 0, -21, 3)],
        ribosome=[(7, -3, 12.5, 0), (-17, -3, 15.5, 1), (-0.5, -2, 22, 2), (17, -2, 21.5, 3)])
    fibres = [[Vec(x * side, -5.6 + 0.0016 * x * x, z - 0.005 * x * x + rng.uniform(-1.5, 1.5))
               for x in steps(-34, 34, 7)]
              for z, side in ((21, 1), (19, -1), (16.5, 1), (14, -1), (10, 1), (-15, 1))]
    add_cytoskeleton(cell, fibres)

    cell.nodes += [callout("Cell wall", Vec(-15, 1.2, -27.3), Vec(-3, 5, -1)),
                   callout("Plasma membrane", Vec(21, 0.5, -25.3), Vec(1, 6, -1)),
                   callout("Cytoskeleton", fibres[4][4], Vec(0, 3, -0.5))]
    filling = [ball(Y * -4, Vec(21, 5, 13), palette.SKY, 22)] + [
        ball(ORIGIN, Vec(5.5, 2, 3), palette.GREEN, 10).moved(put(p - Y * 3, math.atan2(p.x, p.z)))
        for p in oval(27, 19, 9, 3)]
    neighbours = [at(x, 0, z) for x, z in ((-77, 0), (77, 0), (-38.5, -58), (38.5, -58),
                                           (-38.5, 58), (38.5, 58))]
    outline = spline(oval(34, 25, 32, 5), 3, closed=True)
    return finish(cell, path, outline, palette.LEAF_CYTOSOL, palette.LEAF_HAZE, walled,
                  neighbours, filling)
