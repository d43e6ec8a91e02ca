"""Things that agents pick up. They move by their delta transforms, so the author's own stay."""

from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Quaternion

from ...core.arrays import Array
from ...core.body import rotations
from ...core.body.animate import Motion
from ...core.body.cues import Act, Hold
from ...core.body.signals import ease
from ...core.world.scenery import transformed
from .armatures import parent_space
from .channels import Keyer
from .curves import Curve
from .layering import baked_action, value_before

_GROUP = "Carried"
_SETTLING = 8  # frames


class Carrying(NamedTuple):
    hold: Hold
    rows: slice
    palm: Array  # (r, 3) metres from the tracks' origin
    yaw: Array  # (r,)
    present: Array  # (r,) bool: whether the carrier is in the scene


def carrying(motion: Motion, hold: Hold) -> Carrying:
    first, last = np.searchsorted(motion.times, [hold.start, hold.end])
    rows = slice(min(int(first), len(motion.times) - 1), int(last) + 1)
    palm = motion.palm(hold.cue.side)
    return Carrying(hold, rows, palm[rows], motion.yaw[rows], motion.present[rows])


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
        return np.array(obj.matrix_world, np.float64)
    basis = np.array(obj.matrix_basis, np.float64)
    undo = _delta_turn(obj, before=True) @ _delta_turn(obj, before=False).inverted()
    basis[:3, :3] = np.array(undo.to_matrix()) @ basis[:3, :3]
    basis[:3, 3] = np.array(obj.location) + value_before(obj, "delta_location")
    return parent_space(obj) @ basis


def prop_curves(keyer: Keyer, obj: Any, carryings: list[Carrying], take: Any = None) -> list[Curve]:
    """It stays upright and turns with its carrier, so that a cup does not spill."""
    rest, count = resting_matrix(obj), len(keyer.frames)
    middle = transformed(np.array(obj.bound_box).mean(axis=0), rest)
    centres, yaws = np.tile(middle, (count, 1)), np.zeros(count)
    shown = np.ones(count, bool)
    for hold, rows, palm, yaw, present in sorted(carryings, key=lambda each: each.hold.start):
        palm = (palm + keyer.origin) / keyer.unit_scale
        grip = (centres[rows.start] - palm[0]) * (hold.cue.act == Act.PICK_UP)
        # What the hand fell short of is drawn into it.
        settling = ease(np.arange(len(palm)), _SETTLING * keyer.per_frame, 0)
        centres[rows] = palm + grip * settling[:, None]
        yaws[rows] = yaws[rows.start] + yaw - yaw[0]
        shown[rows] = present
        last = rows.start + len(palm) - 1
        centres[last:], yaws[last:] = centres[last], yaws[last]

    space = parent_space(obj)
    origins = centres + rotations.turned(rest[:3, 3] - middle, yaws)
    delta = transformed(origins, np.linalg.inv(space)) - np.array(obj.location)
    within = 0.002 / keyer.unit_scale / float(np.linalg.norm(space[:3, 0]))
    curves = keyer.curves("delta_location", _GROUP, delta, within) + keyer.visibility(shown)
    if obj.rotation_mode == "AXIS_ANGLE":
        return curves
    parent = rotations.from_matrix(space[:3, :3])
    turns = rotations.multiply(
        rotations.inverse(parent),
        rotations.about(rotations.Z, yaws),
        parent,
        np.array(_delta_turn(obj, before=True)),
    )
    return curves + keyer.rotation("delta_", obj.rotation_mode, _GROUP, turns, 0.01)
