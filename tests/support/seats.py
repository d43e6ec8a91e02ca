"""Seats of boxes, whose true heights and sides are known. Each faces its own -Y."""

import bpy
import numpy as np
import sets
from ivihumans import api
from mathutils import Matrix

LEGS = [((x, y, 0), (x + 0.04, y + 0.04, 0.42)) for x in (-0.21, 0.17) for y in (-0.21, 0.17)]
CHAIR = [
    ((-0.22, -0.22, 0.42), (0.22, 0.22, 0.46)),
    ((-0.22, 0.18, 0.46), (0.22, 0.22, 0.9)),
    *LEGS,
]
STOOL = [((-0.18, -0.18, 0.7), (0.18, 0.18, 0.75)), ((-0.04, -0.04, 0), (0.04, 0.04, 0.7))]


def sofa(width, arm=0.32):
    """The cushion is at 0.41 m, and `width` between the arms."""
    half = width / 2
    return [
        ((-half, -0.45, 0), (half, 0.25, 0.41)),
        ((-half, 0.25, 0), (half, 0.45, 0.85)),
        ((-half - arm, -0.45, 0), (-half, 0.45, 0.63)),
        ((half, -0.45, 0), (half + arm, 0.45, 0.63)),
    ]


def bench(length, y=0.0):
    half = length / 2
    legs = [((x, y - 0.1, 0), (x + 0.05, y + 0.1, 0.4)) for x in (0.05 - half, half - 0.1)]
    return [((-half, y - 0.16, 0.4), (half, y + 0.16, 0.45)), *legs]


def desk(length=1.6):
    """0.8 m deep."""
    half = length / 2
    return [((-half, -0.4, 0.72), (half, 0.4, 0.75)), ((-0.04, -0.04, 0), (0.04, 0.04, 0.72))]


def made(name, parts, x=0.0, y=0.0, turn=0.0, z=0.0):
    """One mesh, turned by degrees."""
    vertices, faces = [], []
    for low, high in parts:
        corners, sides = sets.box_mesh(np.array(low, float), np.array(high, float))
        faces += (np.array(sides) + len(vertices)).tolist()
        vertices += np.asarray(corners).tolist()
    obj = sets.mesh_object(name, vertices, faces)
    obj.matrix_world = Matrix.Translation((x, y, z)) @ Matrix.Rotation(np.radians(turn), 4, "Z")
    bpy.context.view_layer.update()
    return obj


def joint(who, name, frame):
    bpy.context.scene.frame_set(int(frame))
    return np.array(api.baked_rig(who).matrix_world @ api.bone(who, name).head)


def place_at(obj, frame):
    bpy.context.scene.frame_set(int(frame))
    return np.array(obj.matrix_world.translation)
