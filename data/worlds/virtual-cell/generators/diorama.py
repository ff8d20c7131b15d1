"""Sets structures out in a cell, and finds the sites where a lesson may pin its tags."""

import math
import random
from collections import defaultdict
from typing import Sequence

import vrml
from meshes import Model, moved
from organelles import Maker
from shading import baked
from vectors import ORIGIN, Pose, Vec, X, Y, about, at, facing

# The cell is raked like a stage, so that a nearly level view takes in all of it.
RAKE = about(X, 0.36)
TOWARDS_VIEWER = Vec(0, 0.74, 0.67).unit()

Site = dict[str, list[float]]


class Diorama:
    def __init__(self) -> None:
        self.document = vrml.Document()
        self.nodes: list[str] = []
        self.structures: list[tuple[str, Model]] = []
        self.aims: list[tuple[int, Vec]] = []

    def add(self, kind: str, make: Maker, poses: Sequence[Pose], *, near: float, reach: float = 1,
            aims: Sequence[Vec] = (ORIGIN,), ink: float = 0.03) -> None:
        """Within the distance near, the fine model is shown. Shadows fall as far as reach.

        A site is sought close to each aim.
        """
        fine, coarse = (make(random.Random(kind), is_fine) for is_fine in (True, False))
        viewer = TOWARDS_VIEWER.mix(Y, 0.5).unit() if len(poses) > 1 else TOWARDS_VIEWER
        node = vrml.by_distance(vrml.shapes(baked(fine, reach, ink)), near,
                                vrml.shapes(baked(coarse, reach, 2.3 * ink, viewer=viewer)))
        self.nodes.append(self.document.copies(node, poses))
        for pose in poses:
            self.aims += [(len(self.structures), pose(aim)) for aim in aims]
            self.structures.append((kind, moved(coarse, pose)))

    def contents(self) -> Model:
        return [mesh for _, model in self.structures for mesh in model]

    def sites(self) -> dict[str, list[Site]]:
        """An aim gives a site if its own structure is the first that the viewer sees there."""
        view = facing(ORIGIN, TOWARDS_VIEWER)
        across, up = view.turn(X), view.turn(Y)
        sights = [Silhouette(moved(model, lambda p: Vec(p.dot(across), p.dot(up),
                                                        p.dot(TOWARDS_VIEWER))))
                  for _, model in self.structures]
        sites = defaultdict(list)
        for index, aim in self.aims:
            kind, model = self.structures[index]
            spot = nearest_face(model, aim)
            x, y = spot.dot(across), spot.dot(up)
            depth, owner = max((sight.depth(x, y), i) for i, sight in enumerate(sights))
            if owner == index:
                pose = RAKE @ view @ at(x, y, depth)
                sites[kind].append({
                    "position": [round(value, 2) for value in pose.position],
                    "orientation": [round(value, 3) for value in pose.axis_angle()]})
        return sites


def nearest_face(model: Model, aim: Vec) -> Vec:
    """The centre of a face that is turned to the viewer."""
    centres = (mesh.points[face[0]].mix(mesh.points[face[1]].mix(mesh.points[face[2]], 0.5), 0.67)
               for mesh in model for face, normal in zip(mesh.faces, mesh.face_areas())
               if normal.dot(TOWARDS_VIEWER) > 0.5 * normal.length())
    return min(centres, key=lambda centre: (centre - aim).length())


class Silhouette:
    """A model as it is seen from +Z."""

    def __init__(self, model: Model) -> None:
        self.triangles = [(mesh.points[face[0]], mesh.points[face[i]], mesh.points[face[i + 1]])
                          for mesh in model for face in mesh.faces for i in range(1, len(face) - 1)]
        xs, ys = ([point.dot(axis) for mesh in model for point in mesh.points] for axis in (X, Y))
        self.left, self.right, self.bottom, self.top = min(xs), max(xs), min(ys), max(ys)

    def depth(self, x: float, y: float) -> float:
        """The greatest z at which it crosses this line of sight."""
        nearest = -math.inf
        if self.left < x < self.right and self.bottom < y < self.top:
            for a, b, c in self.triangles:
                if ((u := (b.x - x) * (c.y - y) - (c.x - x) * (b.y - y)) > 0
                        and (v := (c.x - x) * (a.y - y) - (a.x - x) * (c.y - y)) > 0
                        and (w := (a.x - x) * (b.y - y) - (b.x - x) * (a.y - y)) > 0):
                    nearest = max(nearest, (u * a.z + v * b.z + w * c.z) / (u + v + w))
        return nearest
