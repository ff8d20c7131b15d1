"""One smooth skin over many balls, by the method of surface nets."""

import itertools
import math
from typing import Iterable, NamedTuple

from meshes import Mesh
from vectors import Vec

Corner = tuple[int, int, int]

INFLUENCE = 1.5  # in radii
LEVEL = (1 - INFLUENCE ** -2) ** 2  # puts a lone ball's skin at its radius

# For an edge along each axis, its step and the four cubes round it, anticlockwise.
EDGES = (((1, 0, 0), ((0, -1, -1), (0, 0, -1), (0, 0, 0), (0, -1, 0))),
         ((0, 1, 0), ((-1, 0, -1), (-1, 0, 0), (0, 0, 0), (0, 0, -1))),
         ((0, 0, 1), ((-1, -1, 0), (0, -1, 0), (0, 0, 0), (-1, 0, 0))))


class Blob(NamedTuple):
    centre: Vec
    radius: float


def mean(points: list[Vec]) -> Vec:
    return sum(points[1:], points[0]) * (1 / len(points))


def sample(blobs: Iterable[Blob], step: float) -> dict[Corner, float]:
    """The density at the corners of a grid."""
    density: dict[Corner, float] = {}
    for centre, radius in blobs:
        reach = radius * INFLUENCE / step
        axes = [[(i, ((i - c) / reach) ** 2)
                 for i in range(math.ceil(c - reach), math.floor(c + reach) + 1)]
                for c in centre * (1 / step)]
        for (i, x), (j, y), (k, z) in itertools.product(*axes):
            if (share := 1 - x - y - z) > 0:
                density[i, j, k] = density.get((i, j, k), 0) + share * share
    return density


def skin(blobs: Iterable[Blob], step: float, colour: Vec) -> Mesh:
    """Each cube that the skin passes through gets a vertex, and each edge that it cuts a face."""
    density = sample(blobs, step)
    cubes: dict[Corner, int] = {}
    crossings: list[list[Vec]] = []
    mesh = Mesh()
    for (i, j, k), inside in density.items():
        if inside < LEVEL:
            continue
        for ((x, y, z), around), sign in itertools.product(EDGES, (1, -1)):
            neighbour = i + sign * x, j + sign * y, k + sign * z
            if (outside := density.get(neighbour, 0)) >= LEVEL:
                continue
            share = (inside ** 0.5 - LEVEL ** 0.5) / (inside ** 0.5 - outside ** 0.5)
            crossing = Vec(i, j, k).mix(Vec(*neighbour), share)
            a, b, c = min((i, j, k), neighbour)
            face = [cubes.setdefault((a + u, b + v, c + w), len(cubes)) for u, v, w in around]
            for vertex in face:
                if vertex == len(crossings):
                    crossings.append([])
                    mesh.colours.append(colour)
                crossings[vertex].append(crossing)
            mesh.faces.append(tuple(face[::sign]))
    mesh.points = [mean(points) * step for points in crossings]
    return relaxed(mesh)


def relaxed(mesh: Mesh) -> Mesh:
    """Draws each vertex towards the centres of its faces, which hides the grid."""
    centres: list[list[Vec]] = [[point] for point in mesh.points]
    for face in mesh.faces:
        a, b, c, d = (mesh.points[corner] for corner in face)
        for corner in face:
            centres[corner].append((a + b + c + d) * 0.25)
    mesh.points = list(map(mean, centres))
    return mesh
