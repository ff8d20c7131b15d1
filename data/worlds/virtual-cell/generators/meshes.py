"""Meshes with a colour at each vertex."""

from dataclasses import dataclass, field, replace
from typing import Callable, Iterable

from vectors import Vec, X, Z


@dataclass
class Mesh:
    points: list[Vec] = field(default_factory=list)
    colours: list[Vec] = field(default_factory=list)
    faces: list[tuple[int, ...]] = field(default_factory=list)
    texture: str = ""  # a grey picture, which multiplies the colours
    uvs: list[tuple[float, float]] = field(default_factory=list)
    inked: bool = True  # whether it gets an outline

    def moved(self, move: Callable[[Vec], Vec]) -> "Mesh":
        return replace(self, points=[move(point) for point in self.points])

    def painted(self, paint: Callable[[Vec, Vec], Vec]) -> "Mesh":
        """paint() is given each point and its present colour."""
        return replace(self, colours=list(map(paint, self.points, self.colours)))

    def flipped(self) -> "Mesh":
        return replace(self, faces=[face[::-1] for face in self.faces])

    def plain(self) -> "Mesh":
        return replace(self, inked=False)

    def textured(self, texture: str, tile: float, across: Vec = X, up: Vec = Z) -> "Mesh":
        """Projects the texture straight onto the mesh, repeating at each tile's width."""
        uvs = [(point.dot(across) / tile, point.dot(up) / tile) for point in self.points]
        return replace(self, texture=texture, uvs=uvs)

    def face_areas(self) -> list[Vec]:
        """Each face's normal, twice as long as its area. Faces have three or four corners."""
        p = self.points
        return [(p[face[2]] - p[face[0]]).cross(p[face[-1]] - p[face[1]]) for face in self.faces]

    def normals(self) -> list[Vec]:
        sums = [Vec(0, 0, 0) for _ in self.points]
        for face, area in zip(self.faces, self.face_areas()):
            for corner in face:
                total = sums[corner]
                total.x += area.x
                total.y += area.y
                total.z += area.z
        return [total.unit() for total in sums]


Model = list[Mesh]


def moved(model: Model, move: Callable[[Vec], Vec]) -> Model:
    return [mesh.moved(move) for mesh in model]


def merged(meshes: Iterable[Mesh]) -> Model:
    """One mesh for each texture, so that a model takes few draw calls."""
    wholes: dict[str, Mesh] = {}
    for mesh in meshes:
        whole = wholes.setdefault(mesh.texture, Mesh(texture=mesh.texture))
        first = len(whole.points)
        whole.faces += [tuple([first + corner for corner in face]) for face in mesh.faces]
        whole.points += mesh.points
        whole.colours += mesh.colours
        whole.uvs += mesh.uvs
    return list(wholes.values())
