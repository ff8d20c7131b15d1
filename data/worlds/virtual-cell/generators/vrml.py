"""Writes VRML97."""

import gzip
import pathlib
from typing import Iterable, Sequence

from meshes import Mesh, Model
from vectors import Pose, Vec

HEADER = "#VRML V2.0 utf8\n"


def numbers(values: Iterable[float]) -> str:
    return " ".join([f"{round(value, 3):g}" for value in values])


def vectors(values: Iterable[Vec], places: int = 3) -> str:
    row = " ".join([f"%.{places}f"] * 3)
    return "[" + ",".join([row % (v.x, v.y, v.z) for v in values]) + "]"


def shape(mesh: Mesh) -> str:
    """With no Material a shape is unlit, and shows its colours as they were baked."""
    appearance = mapping = ""
    if mesh.texture:
        appearance = f'appearance Appearance {{ texture ImageTexture {{ url "{mesh.texture}" }} }}'
        uvs = ",".join(["%.3f %.3f" % uv for uv in mesh.uvs])
        mapping = f"texCoord TextureCoordinate {{ point [{uvs}] }}"
    corners = " -1 ".join([" ".join(map(str, face)) for face in mesh.faces])
    return (f"Shape {{ {appearance} geometry IndexedFaceSet {{ creaseAngle 3.2\n"
            f"coord Coordinate {{ point {vectors(mesh.points)} }}\n"
            f"color Color {{ color {vectors(mesh.colours, 2)} }}\n"
            f"{mapping} coordIndex [{corners} -1] }} }}\n")


def group(*children: str) -> str:
    return f"Group {{ children [\n{''.join(children)}] }}\n"


def shapes(model: Model) -> str:
    return group(*map(shape, model))


def placed(pose: Pose, *children: str) -> str:
    return (f"Transform {{ translation {numbers(pose.position)} "
            f"rotation {numbers(pose.axis_angle())} scale {numbers([pose.scale] * 3)} "
            f"children [\n{''.join(children)}] }}\n")


def by_distance(near: str, limit: float, far: str) -> str:
    return f"LOD {{ range {limit:g} level [\n{near}{far}] }}\n"


def intangible(*children: str) -> str:
    return f"Collision {{ collide FALSE children [\n{''.join(children)}] }}\n"


def text(words: str, size: float, colour: Vec, widest: float = 0) -> str:
    """A translation that is wider than it may be is squeezed."""
    return (f"Shape {{ appearance Appearance {{ material Material {{ diffuseColor 0 0 0 "
            f'emissiveColor {numbers(colour)} }} }} geometry Text {{ string "{words}" '
            f"maxExtent {widest or size * (0.6 * len(words) + 0.8):g} "
            f'fontStyle FontStyle {{ family "SANS" style "BOLD" size {size:g} '
            f'language "en-x-cytosol" justify ["MIDDLE" "MIDDLE"] }} }} }}\n')


class Document:
    """One file. Its DEF names are only numbers, which give no answer away."""

    def __init__(self) -> None:
        self.nodes: list[str] = []
        self.count = 0

    def add(self, *nodes: str) -> None:
        self.nodes += nodes

    def name(self) -> str:
        self.count += 1
        return f"N{self.count}"

    def uses(self, node: str, count: int) -> list[str]:
        """The node and then its USEs, which must be written in this order."""
        name = self.name()
        return [f"DEF {name} {node}"] + [f"USE {name}\n"] * (count - 1)

    def copies(self, node: str, poses: Sequence[Pose]) -> str:
        return "".join(map(placed, poses, self.uses(node, len(poses))))

    def following(self, node: str, path: Sequence[Vec], clock: str, lead: float = 0) -> str:
        """Moves the node along the path once in each of the clock's cycles, ahead by a share."""
        last = len(path) - 1
        start = round(lead * last)
        points = [*path[start:], *path[:start + 1]]
        keys = [i / last for i in (*range(last - start + 1), *range(last - start, last + 1))]
        track, mover = self.name(), self.name()
        return (f"DEF {mover} Transform {{ translation {numbers(points[0])} children {node} }}\n"
                f"DEF {track} PositionInterpolator {{ key [{numbers(keys)}] "
                f"keyValue {vectors(points)} }}\n"
                f"ROUTE {clock}.fraction_changed TO {track}.set_fraction\n"
                f"ROUTE {track}.value_changed TO {mover}.set_translation\n")

    def travelling(self, node: str, path: Sequence[Vec], seconds: float, lead: float = 0) -> str:
        """The same, by the world's clock."""
        clock = self.name()
        return (f"DEF {clock} TimeSensor {{ loop TRUE cycleInterval {seconds:g} }}\n"
                + self.following(node, path, clock, lead))

    def save(self, path: pathlib.Path) -> None:
        """Compressed, since a whole class fetches it at once."""
        data = (HEADER + "".join(self.nodes)).encode()
        path.write_bytes(gzip.compress(data, 4, mtime=0))
