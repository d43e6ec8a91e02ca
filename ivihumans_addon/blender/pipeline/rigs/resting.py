"""Find an object's rest transform, without the deltas that a bake keys on it."""

from typing import Any

import numpy as np
from mathutils import Euler, Quaternion

from ....core.arrays import Array
from ...base.animation_data import baked_action
from ...base.keyframes.layering import value_before
from ...base.units import world_matrix
from .armatures import parent_space


def _delta_turn(obj: Any, before: bool) -> Quaternion:
    read = value_before if before else getattr
    if obj.rotation_mode == "QUATERNION":
        return Quaternion(read(obj, "delta_rotation_quaternion")).normalized()
    if obj.rotation_mode == "AXIS_ANGLE":  # it has no delta that Python can reach
        return Quaternion()
    return Euler(read(obj, "delta_rotation_euler"), obj.rotation_mode).to_quaternion()


def resting_matrix(obj: Any) -> Array:
    """(4, 4) where the object is when no bake moves it."""
    if not baked_action(obj):
        return np.array(world_matrix(obj), np.float64)
    basis = np.array(obj.matrix_basis, np.float64)
    undo = _delta_turn(obj, before=True) @ _delta_turn(obj, before=False).inverted()
    basis[:3, :3] = np.array(undo.to_matrix()) @ basis[:3, :3]
    basis[:3, 3] = np.array(obj.location) + value_before(obj, "delta_location")
    return parent_space(obj) @ basis
