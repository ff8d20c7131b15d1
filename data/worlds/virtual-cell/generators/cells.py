"""The leaf cell and the liver cell, each sliced open among its neighbours."""

import math
import pathlib
import random
from typing import Sequence

import labels
import organelles
import palette
import rooms
import textures
import vrml
from diorama import RAKE, Diorama, Site
from meshes import Mesh, Model, moved
from shading import baked
from shapes import ball, distances, loft, offset, oval, scaled_rows, spline, tube
from vectors import Pose, Vec, Y, about, at, jitter, polar, put, steps, turns, wobble

DEPTH = 9
ARRIVAL = at(0, 17, 48, pitch=-0.47)


def basin(outline: Sequence[Vec], colour: Vec, rings: int) -> Mesh:
    """The cytosol: steep at the edge, and flat in the middle."""
    profile = [(1, 0), (0.995, -0.25), (0.98, -0.5), (0.945, -0.75), (0.89, -0.92)]
    profile += [(scale, -1) for scale in steps(0.82, 0, rings)]
    rows = scaled_rows(outline, [(scale, y * DEPTH) for scale, y in profile])
    mesh = loft(rows, colour).textured(textures.CROWD, 17)
    # The wall is unrolled outwards, so that the texture is not stretched down it.
    mesh.uvs = [(u * (1.25 + p.y / DEPTH / 4), v * (1.25 + p.y / DEPTH / 4))
                for (u, v), p in zip(mesh.uvs, mesh.points)]
    return mesh


def plasma_membrane(outline: Sequence[Vec], colour: Vec) -> Model:
    inner, outer = [*outline, outline[0]], offset(outline, 0.9)
    edge = loft([[*outer, outer[0]], inner], palette.lighter(colour, 0.5), closed=False)
    edge.texture = textures.BILAYER
    edge.uvs = [(along, v) for v in (0.02, 0.98) for along in distances(inner)]
    sides = [loft([[p - Y * 3 for p in outer], outer], colour),
             loft([outline, [p - Y * 0.9 for p in offset(outline, -0.1)]], colour)]
    return moved([edge, *sides], lambda p: p + Y * 0.5)


def add_nucleus(cell: Diorama, centre: Pose, sheets: Sequence[tuple[float, float, float]]) -> None:
    """Each sheet of rough ER has a radius, and the angles at which it starts and ends."""
    cell.add("nucleus", organelles.nucleus, [centre @ at(0, 0, 0, pitch=0.3)], 24, 2.2,
             [Vec(-3, 3.5, 0), Vec(3.6, 3.5, 1), Vec(0, 4.7, 6.3), Vec(-4.4, 4.7, 4.6)], 0.04)
    for radius, start, end in sheets:
        middle = polar((start + end) / 2, radius)

        def sheet(rng: random.Random, fine: bool) -> Model:
            return moved(organelles.rough_er(rng, fine, radius, start, end), lambda p: p - middle)

        cell.add("rough-er", sheet, [centre @ put(middle + Y * (5.2 - 0.55 * radius))], 15,
                 aims=[polar(start + (end - start) * s, radius) - middle for s in (0.3, 0.7)])


def add_cytoskeleton(cell: Diorama, fibres: Sequence[Sequence[Vec]]) -> None:
    """Vesicles are carried along the fibres."""
    paths = [spline(knots, 5) for knots in fibres]
    strands = [tube(path, 0.11, palette.LIME, 4) for path in paths]
    cargo = vrml.shapes(baked(organelles.vesicle(palette.GOLD), 1, 0.035))
    cell.nodes.append(vrml.intangible(vrml.shapes(baked(strands, 0.2, 0.035)), *(
        cell.document.travelling(node, [p + Y * 0.42 for p in path], distances(path)[-1],
                                 i * 0.38 % 1)
        for i, (path, node) in enumerate(zip(paths, cell.document.uses(cargo, len(paths)))))))


def finish(cell: Diorama, path: pathlib.Path, outline: Sequence[Vec], cytosol: Vec, haze: Vec,
           border: Model, neighbours: Sequence[Pose], filling: Model) -> dict[str, list[Site]]:
    """The neighbours have the same border, and only a rough filling."""
    floor = baked([basin(outline, cytosol, 22)], 8, others=cell.contents())
    sketch = baked([basin(outline[::3], cytosol, 6), *filling], 7)
    dimmed = [mesh.painted(lambda _, colour: colour.mix(haze, 0.45)) for mesh in sketch]
    document = cell.document
    document.add(rooms.surroundings(haze, 260, 4.5, ARRIVAL, Vec(0, 8, 10), Vec(90, 56, 100)),
                 vrml.placed(RAKE, *cell.nodes, vrml.shapes(floor),
                             document.copies(vrml.shapes(baked(border, 1)), [Pose(), *neighbours]),
                             document.copies(vrml.shapes(dimmed), neighbours)))
    document.save(path)
    return cell.sites()


def add_small_bodies(cell: Diorama, **places: Sequence[tuple[float, float, float]]) -> None:
    rng = random.Random(1)
    for kind, make, near in (("mitochondrion", organelles.mitochondrion, 18),
                             ("lysosome", organelles.lysosome, 13),
                             ("peroxisome", organelles.peroxisome, 13),
                             ("ribosome", organelles.polysome, 13)):
        poses = [at(*place, rng.uniform(-0.9, 0.9), rng.uniform(0.1, 0.45), rng.uniform(0.9, 1.1))
                 for place in places.get(kind, ())]
        if poses:
            cell.add(kind, make, poses, near, 0.7, ink=0.025)


SMOOTH_ER_AIMS = [Vec(x, 0.5, z) for x in (-3.8, 0, 3.8) for z in (-2.9, 0, 2.9)]


def liver(path: pathlib.Path) -> dict[str, list[Site]]:
    cell, rng = Diorama(), random.Random(2)
    add_nucleus(cell, at(-3, -1.5, -8), [
        (radius, start + 0.1 * i, end - 0.12 * i) for i, radius in enumerate((9.8, 11.6, 13.4))
        for start, end in ((-2.3, -0.75), (-0.7, 0.75), (0.8, 2.2))])
    cell.add("smooth-er", organelles.smooth_er,
             [at(17, -3, -12, 1.0, 0.3), at(-17, -4.5, 6, -0.9, 0.1)], 16, 1.5, SMOOTH_ER_AIMS)
    cell.add("golgi", organelles.golgi,
             [at(9, -2.5, 11, 3.6, 0.3, 1.25), at(16.5, -2.5, 5, 4.1, 0.3, 1.1)], 20, 0.8,
             [Vec(0, 0, 0.2), Vec(1.6, 0, 0.8)])
    hub = Vec(0, -2.5, 11)
    cell.add("centrosome", organelles.centrosome, [put(hub)], 14, 0.5, (), 0.015)
    add_small_bodies(
        cell,
        mitochondrion=[(-8, -2.5, 16), (5, -3, 21), (21, -2, -2), (-22, -1, -5), (-17, 0, -17),
                       (7, 0, -22), (-5, 1, -24), (17, -3.5, 13), (-18, -2, 12)],
        lysosome=[(12, -2, 18), (-2, -3, 17), (-11, -3, 9.5), (23, -1, 6), (-22, 0, -11)],
        peroxisome=[(-4, -2, 23), (14, -1, -2), (-23, -1, 3), (15, 1, -19), (-13, -2, 19)],
        ribosome=[(4, -3.5, 15.5), (-6, -4, 10), (1, -2, 25), (22, 0, -8), (-12, 0, -21)])
    add_cytoskeleton(cell, [
        [hub + polar(a, 1.5, -0.6), hub + polar(a + 0.1, 6, -3) + jitter(rng),
         (hub + polar(a + 0.15, 13)).mix(polar(a, 18), 0.6) - Y * 4.2, polar(a * 0.9, 29, -3)]
        for a in steps(-2.2, 2.2, 12)])

    outline = spline([polar(a + d, 31.5) for a in turns(6) for d in (-0.12, 0.12)], 6, closed=True)
    outline = [p + wobble(p, 15).times(Vec(0.3, 0, 0.3)) for p in outline]
    cell.nodes += [
        labels.callout(["Plasma membrane"], 0.9, Vec(-14, 0.5, 24.5), Vec(-14, 3, 26)),
        labels.callout(["Centrosome"], 0.7, hub + Y, hub + Vec(-1, 3, 1)),
        labels.callout(["Cytoskeleton"], 0.7, Vec(9, -5.5, 17), Vec(11, -1, 23))]
    filling = [ball(Vec(0, -4, 0), 8, palette.VIOLET, 16)] + [
        ball(Vec(0, 0, 0), Vec(3.8, 1.4, 1.4), palette.CORAL).moved(
            put(polar(a, rng.uniform(14, 23), -3), rng.uniform(0, 3))) for a in turns(9)]
    return finish(cell, path, outline, palette.rgb(0x6A7FA8), palette.NIGHT,
                  plasma_membrane(outline, palette.SAND),
                  [put(polar(a + math.pi / 6, 59.5)) for a in turns(6)], filling)


def cell_wall(outline: Sequence[Vec]) -> Model:
    colour, outer = palette.SAND.mix(palette.LIME, 0.45), oval(37.5, 28.5, len(outline), 14)
    inner = offset(outline, 1.1)
    rows = [[p + Y * y for p in row] for row, y in (
        (outer, 0.9), (offset(outer, -0.25), 1.2), (offset(inner, 0.25), 1.2), (inner, 0.9),
        (inner, -1))]
    return [loft(rows, [palette.darker(colour)] + [colour] * 4).textured(textures.FIBRES, 5)]


def leaf(path: pathlib.Path) -> dict[str, list[Site]]:
    cell, rng = Diorama(), random.Random(3)
    cell.add("vacuole", organelles.vacuole, [at(6, 0.5, -4, pitch=0.12)], 30, 3,
             [Vec(x, 0, z) for x, z in ((-9.5, 10.6), (-5, 11.3), (0, 11.5), (5, 11.3), (9.5, 10.6),
                                        (14, 9), (-14, 9))], 0.04)
    add_nucleus(cell, at(-22.5, -1.5, -8, scale=0.78), [
        (radius, start + 0.1 * i, end - 0.1 * i) for i, radius in enumerate((9.8, 11.6, 13.4))
        for start, end in ((-0.95, 0.75),)] + [(9.8, 2.2, 4.0)])
    cell.add("chloroplast", organelles.chloroplast, [
        at(x, y, z, yaw, 0.3) for x, y, z, yaw in (
            (-9, -2, 18.5, -0.1), (8, -2, 19, 0.15), (24, -1.5, 16, 0.6), (29.5, 0, 2, 1.5),
            (28, 1, -13, 2.0), (15, 2, -21, 0.1), (2, 2, -21, 0), (-11, 2, -20, 0.2),
            (-25, -1.5, 17, -0.6))], 22, 1.1)
    cell.add("smooth-er", organelles.smooth_er, [at(-22, -3.5, 8, 0.1, 0.15, 0.9)], 16, 1.5,
             SMOOTH_ER_AIMS)
    cell.add("golgi", organelles.golgi,
             [at(-11, -2, 10.5, 3.3, 0.3, 0.8), at(16, -2, 12, 2.8, 0.3, 0.8),
              at(-29, 0, -18, 2.6, 0.3, 0.8)], 18, 0.8, [Vec(0, 0, 0.2), Vec(1.6, 0, 0.8)])
    add_small_bodies(
        cell,
        mitochondrion=[(-1, -2.5, 12.5), (24, -1, 8.5), (-21, 1, -20), (17, -2, 22)],
        peroxisome=[(-0.5, -2, 19), (-17, -2, 21), (30, -1, 10), (23, 2, -20)],
        ribosome=[(7, -2.5, 12), (-16, -2.5, 15), (-1, -2, 23), (-31, -1, 3)])
    add_cytoskeleton(cell, [
        [Vec(x * side, -5 + rng.uniform(-0.6, 0.6) + 0.0025 * x * x,
             z - 0.006 * x * x + rng.uniform(-1.5, 1.5)) for x in steps(-33, 33, 6)]
        for z, side in ((22, 1), (19, -1), (16, 1), (13, -1), (-15, 1))])

    outline = oval(34, 25, 96, 5)
    cell.nodes += [
        labels.callout(["Cell wall"], 0.9, Vec(9, 1.2, 27.3), Vec(10, 3, 28)),
        labels.callout(["Plasma membrane"], 0.9, Vec(-9, 0.5, 25.4), Vec(-10, 3, 27)),
        labels.callout(["Cytoskeleton"], 0.7, Vec(2, -5, 16), Vec(2, 0, 16))]
    filling = [ball(Vec(0, -4, 0), Vec(21, 5, 13), palette.SKY, 16)] + [
        ball(Vec(0, 0, 0), Vec(5.5, 2, 3), palette.GREEN).moved(
            put(p - Y * 3) @ about(Y, math.atan2(p.x, p.z))) for p in oval(27, 19, 11, 3)]
    neighbours = [at(x, 0, z) for x, z in ((-75, 0), (75, 0), (-37.5, -57), (37.5, -57),
                                           (-37.5, 57), (37.5, 57))]
    return finish(cell, path, outline, palette.rgb(0x4F8F8C), palette.rgb(0x12303A),
                  plasma_membrane(outline, palette.SAND) + cell_wall(outline), neighbours, filling)
