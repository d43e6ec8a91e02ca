"""Measure posed people, and what the camera makes of them."""

import bpy
import numpy as np
from ivihumans import api


def points(obj):
    """(n, 3) in the world, as it is evaluated."""
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    own = np.empty((len(shown.data.vertices), 3))
    shown.data.vertices.foreach_get("co", own.ravel())
    matrix = np.array(shown.matrix_world)
    return own @ matrix[:3, :3].T + matrix[:3, 3]


def velocities(obj):
    own = np.empty((len(obj.data.vertices), 3))
    obj.data.attributes["velocity"].data.foreach_get("vector", own.ravel())
    return own @ np.array(obj.matrix_world)[:3, :3].T


def facing(obj):
    return api.values_of(obj)["heading"]
