"""Sets structures out in a cell, and finds the sites where a lesson may pin its tags."""

import random
from collections import defaultdict
from typing import Sequence

import vrml
from meshes import Model, moved
from organelles import Maker
from shading import baked
from vectors import ORIGIN, Pose, Vec, X, Y, about, facing

# The cell is raked like a stage, so that a nearly level view takes in all of it.
RAKE = about(X, 0.36)
TOWARDS_VIEWER = Vec(0, 0.74, 0.67).unit()
SIGHT_LINE_WIDTH = 0.7

Site = dict[str, list[float]]


class Diorama:
    def __init__(self) -> None:
        self.document = vrml.Document()
        self.nodes: list[str] = []
        self.structures: list[tuple[str, Model]] = []
        self.aims: list[tuple[int, Vec]] = []

    def add(self, kind: str, make: Maker, poses: Sequence[Pose], near: float, reach: float = 1,
            aims: Sequence[Vec] = (ORIGIN,), ink: float = 0.03) -> None:
        """Within the distance near, the fine model is shown. A site is sought over each aim."""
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
        up = TOWARDS_VIEWER.cross(X)

        def sight_line(point: Vec) -> tuple[int, int]:
            return round(point.x / SIGHT_LINE_WIDTH), round(point.dot(up) / SIGHT_LINE_WIDTH)

        seen: dict[tuple[int, int], list[tuple[Vec, int]]] = defaultdict(list)
        for index, (_, model) in enumerate(self.structures):
            for mesh in model:
                for point in mesh.points:
                    seen[sight_line(point)].append((point, index))

        sites = defaultdict(list)
        for index, aim in self.aims:
            point, owner = max(seen[sight_line(aim)], default=(aim, -1),
                               key=lambda hit: hit[0].dot(TOWARDS_VIEWER))
            if owner == index:
                pose = facing(RAKE(point), RAKE.turn(TOWARDS_VIEWER))
                sites[self.structures[index][0]].append({
                    "position": [round(value, 2) for value in pose.position],
                    "orientation": [round(value, 3) for value in pose.axis_angle()]})
        return sites
