"""Measure two people's contact on their baked rigs and meshes, as Blender evaluates them."""

import bpy
import numpy as np
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from mathutils import Vector
from mathutils.bvhtree import BVHTree

_MIXAMO = {"hand": "Hand", "index": "HandIndex1", "middle": "HandMiddle1", "little": "HandPinky1"}


def gestures(take, verb):
    return [action for action in actions_of(take) if action.verb == verb and action.shown]


def go_to(seconds):
    """The nearest whole frame, as a film has no others."""
    bpy.context.scene.frame_set(1 + round(24 * seconds))


def joint(rig, name):
    return rig.matrix_world @ rig.pose.bones[name].head


def _hand_bone(rig, side, part):
    own = f"{side}_hand" if part == "hand" else f"{side}_{part}_proximal"
    theirs = side.title() + _MIXAMO[part]
    return joint(rig, next(b.name for b in rig.pose.bones if b.name.endswith((own, theirs))))


def skin(rig):
    """The (v, 3) points and the faces of all that an armature moves."""
    graph, points, faces = bpy.context.evaluated_depsgraph_get(), [], []
    for obj in (o for o in rig.children_recursive if o.type == "MESH" and not o.hide_render):
        mesh, first = obj.evaluated_get(graph).data, sum(map(len, points))
        own = np.empty(3 * len(mesh.vertices), np.float32)
        mesh.vertices.foreach_get("co", own)
        matrix = np.array(obj.matrix_world)
        points.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
        faces += [[first + corner for corner in face.vertices] for face in mesh.polygons]
    return np.concatenate(points), faces


def tree_of(rig):
    points, faces = skin(rig)
    return BVHTree.FromPolygons(points.tolist(), faces)


def palm(rig, side="right"):
    """The skin in the middle of a palm, and the way that it faces."""
    wrist, index, middle, little = (_hand_bone(rig, side, part) for part in _MIXAMO)
    facing = (middle - wrist).cross(index - little).normalized() * (1 if side == "left" else -1)
    inside = wrist.lerp(middle, 0.6)
    point, *_ = tree_of(rig).ray_cast(inside, facing, 0.04)
    return point or inside, facing


def palm_gap(one, other, sides=("right", "right")):
    """Metres between the middles of two palms, and degrees by which they fail to face."""
    (first, facing), (second, faced) = palm(one, sides[0]), palm(other, sides[1])
    return (first - second).length, np.degrees(facing.angle(-faced))


def gaze_error(one, other):
    """Degrees between where one's eyes point and the other's eyes."""
    eyes = [(joint(r, "left_eye") + joint(r, "right_eye")) / 2 for r in (one, other)]
    bone = one.pose.bones["left_eye"]
    return np.degrees((one.matrix_world.to_3x3() @ bone.vector).angle(eyes[1] - eyes[0]))


def overlap(one, other):
    """The metres by which the deepest point of one's skin is inside the other, and where it is.

    A point is inside if the first surface that it meets in each of six directions faces away.
    """
    (points, _), (theirs, faces) = skin(one), skin(other)
    tree = BVHTree.FromPolygons(theirs.tolist(), faces)
    points = points[((points > theirs.min(axis=0)) & (points < theirs.max(axis=0))).all(axis=1)]
    ways, worst = [Vector(way) for way in np.vstack([np.eye(3), -np.eye(3)])], (0.0, None)
    for point in map(Vector, points[:: 1 + len(points) // 3000]):
        *_, depth = tree.find_nearest(point, 0.15)
        if depth and depth > worst[0]:
            hits = ((tree.ray_cast(point, way)[1], way) for way in ways)
            if all(normal and normal.dot(way) > 0 for normal, way in hits):
                worst = depth, point
    return worst
