"""How often the meshes of baked people pass through each other."""

from typing import Any

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from scipy.spatial import cKDTree
from staged import stage

_TRUNK = ("hips", "spine", "chest")  # in the names of its bones
_ARMS_LENGTH = 1.0  # metres between two who might touch


def baked_overlap(scenario: Scenario, start: float, end: float) -> tuple[float, float]:
    """The share of people and moments at which any triangle cuts another person's, and at which
    one of the trunk cuts another trunk's. It looks twice a second."""
    stage(scenario)
    take = api.simulate(end + 1)
    api.bake(take, method="RIGS")
    rigs = [obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE"]
    skins = [_Skin(rig) for rig in rigs]
    touching, total = np.zeros(2), 0
    for frame in range(round(start * take.fps), round(end * take.fps), round(take.fps / 2)):
        bpy.context.scene.frame_set(1 + frame)
        there = [skin for skin in skins if not skin.mesh.hide_render]
        points = [skin.points() for skin in there]
        pairs = cKDTree([each.mean(axis=0)[:2] for each in points]).query_pairs(_ARMS_LENGTH)
        for part in range(2):
            trees = {k: there[k].tree(points[k], part) for k in set().union(*pairs)}
            cut = [pair for pair in pairs if trees[pair[0]].overlap(trees[pair[1]])]
            touching[part] += len({k for pair in cut for k in pair})
        total += len(there)
    return touching[0] / total, touching[1] / total


class _Skin:
    def __init__(self, rig: Any) -> None:
        meshes = (child for child in rig.children_recursive if child.type == "MESH")
        self.mesh = mesh = max(meshes, key=lambda child: len(child.data.vertices))
        trunk = {g.index for g in mesh.vertex_groups if any(n in g.name.lower() for n in _TRUNK)}
        on_trunk = [
            sum(each.weight for each in vertex.groups if each.group in trunk) > 0.5
            for vertex in mesh.data.vertices
        ]
        faces = [tuple(face.vertices) for face in mesh.data.polygons]
        self._faces = (faces, [face for face in faces if all(on_trunk[k] for k in face)])
        if not self._faces[1]:
            raise ValueError(f"No trunk among the vertex groups of '{mesh.name}'.")

    def points(self) -> Any:
        posed = self.mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points = np.empty((len(self.mesh.data.vertices), 3), np.float32)
        posed.data.vertices.foreach_get("co", points.ravel())
        matrix = np.array(posed.matrix_world)
        return points @ matrix[:3, :3].T + matrix[:3, 3]

    def tree(self, points: Any, part: int) -> Any:
        from mathutils.bvhtree import BVHTree

        return BVHTree.FromPolygons(points.tolist(), self._faces[part])
