"""Bakes light, occlusion and ink outlines into meshes, so that nothing is lit at run time."""

import itertools
import math
from collections import defaultdict
from dataclasses import replace

import palette
from meshes import Mesh, Model, merged
from vectors import Vec

KEY_LIGHT = Vec(-0.35, 0.8, 0.48).unit()
RIM_LIGHT = Vec(0.8, 0.1, -0.6).unit()

Cell = tuple[int, int, int]
Patch = tuple[float, float, float, float]  # its centre, and its area over pi


class Occluder:
    """A model's surface as patches, each hiding part of the sky as a disc would."""

    def __init__(self, model: Model, reach: float) -> None:
        self.reach = reach
        sums: dict[Cell, list[float]] = defaultdict(lambda: [0, 0, 0, 1e-9])
        for mesh in model:
            for face, normal in zip(mesh.faces, mesh.face_areas()):
                centre = mesh.points[face[0]].mix(mesh.points[face[2]], 0.5)
                area, total = normal.length() / 2, sums[self.cell(centre, reach / 2)]
                total[0] += centre.x * area
                total[1] += centre.y * area
                total[2] += centre.z * area
                total[3] += area

        # Each patch is listed in the eight cells from which it may be in reach.
        self.nearby: dict[Cell, list[Patch]] = defaultdict(list)
        for x, y, z, area in sums.values():
            centre = Vec(x, y, z) * (1 / area)
            i, j, k = self.cell(centre - Vec(reach, reach, reach) * 0.5, reach)
            for cell in itertools.product((i, i + 1), (j, j + 1), (k, k + 1)):
                self.nearby[cell].append((centre.x, centre.y, centre.z, area / math.pi))

    @staticmethod
    def cell(point: Vec, size: float) -> Cell:
        return int(point.x // size), int(point.y // size), int(point.z // size)

    def openness(self, point: Vec, normal: Vec) -> float:
        px, py, pz, nx, ny, nz = point.x, point.y, point.z, normal.x, normal.y, normal.z
        limit, hidden = self.reach ** 2, 0.0
        ahead = point + normal * (self.reach / 2)
        for x, y, z, area in self.nearby.get(self.cell(ahead, self.reach), ()):
            x, y, z = x - px, y - py, z - pz
            height = x * nx + y * ny + z * nz
            if height > 0 and (square := x * x + y * y + z * z) < limit:
                hidden += height / math.sqrt(square + area) * area / (square + area) * (
                    1 - square / limit)
        return math.exp(-1.8 * hidden)


def shade(colour: Vec, normal: Vec, openness: float, sun: float) -> Vec:
    """Shadows turn cool and deep, as a wash of paint does, and never grey."""
    facing = normal.dot(KEY_LIGHT)
    light = min(1, 1 - sun * (0.8 - facing)) * (0.25 + 0.75 * openness)
    gleam = 0.5 * max(0, facing) ** 5 + 0.8 * max(0, normal.dot(RIM_LIGHT)) ** 3
    return colour.times(palette.SHADOW).mix(colour, light).mix(palette.RIM, gleam * sun * openness)


def outline(mesh: Mesh, normals: list[Vec], width: float, viewer: Vec | None) -> Mesh:
    """A larger copy of the surface, turned inside out, which shows only round its edges.

    If the viewer's direction is roughly known, faces that are far from any edge are left out.
    """
    faces = mesh.faces
    if viewer is not None:
        facing = [normal.dot(viewer) for normal in normals]
        faces = [face for face in faces
                 if min(facing[i] for i in face) < 0.3 and max(facing[i] for i in face) > -0.55]
    return Mesh([point + normal * width for point, normal in zip(mesh.points, normals)],
                [colour.times(palette.INK) for colour in mesh.colours], faces).flipped()


def baked(model: Model, reach: float, ink: float = 0, others: Model | None = None,
          sun: float = 0.55, viewer: Vec | None = None) -> Model:
    """Surfaces shade each other within reach, and the others shade them too."""
    occluder = Occluder(model + (others or []), reach)
    result = []
    for mesh in model:
        normals = mesh.normals()
        colours = [shade(colour, normal, occluder.openness(point, normal), sun)
                   for point, normal, colour in zip(mesh.points, normals, mesh.colours)]
        result.append(replace(mesh, colours=colours))
        if ink and mesh.inked:
            result.append(outline(mesh, normals, ink, viewer))
    return merged(result)
