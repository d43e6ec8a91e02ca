"""Key the props that agents carry. Delta transforms are used, so the author's own stay."""

from math import ceil
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ....core.actions.smart_objects.moved_things import GONE, Placed, handled_objects, placed_at
from ....core.arrays import Array
from ....core.geometry import turned
from ....core.motion import rotations
from ....core.motion.cues import Grip, Hold, grip_of
from ....core.motion.performer import Animation
from ....core.motion.signals import ease
from ....core.take import Take
from ....core.world.clock import STEP
from ....core.world.scenery import transformed
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import value_before
from ...base.units import take_timeline, timeline, world_matrix
from ..rigs.armatures import parent_space
from ..rigs.channels import Keyer
from ..rigs.resting import _delta_turn, resting_matrix

_GROUP = "Carried"
_SETTLING = 1 / 3  # seconds
_PUT_DOWN = 2 * STEP  # from the end of a hold until the run has the thing at rest


class Carrying(NamedTuple):
    hold: Hold
    rows: slice
    palm: Array  # (r, 3) metres from the tracks' origin
    yaw: Array  # (r,)
    present: Array  # (r,) bool: whether the carrier is in the scene
    by_run: bool  # the run has the thing held by its grip, and says where it comes to rest


def carrying(motion: Animation, hold: Hold, by_run: bool) -> Carrying:
    first, last = np.searchsorted(motion.times, [hold.start, hold.end])
    rows = slice(min(int(first), len(motion.times) - 1), int(last) + 1)
    palm = motion.palm(hold.cue.side)
    return Carrying(hold, rows, palm[rows], motion.yaw[rows], motion.present[rows], by_run)


def _corners(obj: Any, rest: Array) -> Array:
    """Of the boxes of the object and of all that goes with it, at rest."""
    to_rest = rest @ np.linalg.pinv(np.array(obj.matrix_world))
    parts = [(part, np.array(part.matrix_world)) for part in (obj, *obj.children_recursive)]
    if instanced := obj.instance_type == "COLLECTION" and obj.instance_collection:
        placing = np.array(obj.matrix_world @ Matrix.Translation(-instanced.instance_offset))
        parts += [(part, placing @ np.array(world_matrix(part))) for part in instanced.all_objects]
    solid = [pair for pair in parts if pair[0].data] or parts[:1]
    return np.concatenate([transformed(np.array(o.bound_box), to_rest @ at) for o, at in solid])


def placed(keyer: Keyer, obj: Any, take: Take | None) -> Placed | None:
    """Where the run moved an object, if it did."""
    things = {name: thing for thing, name in handled_objects(take.records).items()} if take else {}
    if not take or obj.name not in things:
        return None
    times = take_timeline(bpy.context.scene, take).time(keyer.frames)
    return placed_at(take.records, things[obj.name], times)


def size_curves(keyer: Keyer, obj: Any, size: Array) -> list[Curve]:
    """It shrinks as it is eaten."""
    if (size == 1).all():
        return []
    scale = np.cbrt(np.clip(size, 0, 1))[:, None] * np.array(value_before(obj, "delta_scale"))
    return keyer.curves("delta_scale", _GROUP, scale, 0.01)


def prop_curves(
    keyer: Keyer, obj: Any, carryings: list[Carrying], take: Take | None = None
) -> list[Curve]:
    """It stays upright and turns with its carrier, so that a cup does not spill."""
    rest, count, run = resting_matrix(obj), len(keyer.frames), placed(keyer, obj, take)
    corners = _corners(obj, rest)
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    centres, yaws, shown = np.tile(middle, (count, 1)), np.zeros(count), np.ones(count, bool)
    if run:
        centres, yaws, shown = middle + run.shift / keyer.unit_scale, run.turn, run.size > GONE
    rate = keyer.per_frame * timeline(bpy.context.scene).fps  # samples a second
    back, down = grip_of(np.ptp(corners, axis=0) * keyer.unit_scale)
    simulated = centres.copy(), yaws.copy()
    for hold, rows, palm, yaw, present, by_run in sorted(carryings, key=lambda c: c.hold.start):
        last = rows.start + len(palm) - 1
        if by_run and hold.end < 0:
            continue
        palm = palm + by_run * turned(np.array([0, -back, down]), yaw)
        palm = (palm + keyer.origin) / keyer.unit_scale
        # What the hand fell short of is drawn into it.
        settling = ease(np.arange(len(palm)), _SETTLING * rate, 0)[:, None]
        if hold.cue.gesture.grip == Grip.TAKES and hold.start >= 0:
            palm += (centres[rows.start] - palm[0]) * settling
        shown[rows] &= present
        if by_run:
            centres[rows.start :], yaws[rows.start :] = (each[rows.start :] for each in simulated)
            ends, settled = last < count - 1, min(last + ceil(_PUT_DOWN * rate), count - 1)
            centres[rows] = palm + ends * (centres[settled] - palm[-1]) * settling[::-1]
            centres[last:settled] = centres[last]
            continue
        centres[rows], yaws[rows] = palm, yaws[rows.start] + yaw - yaw[0]
        centres[last:], yaws[last:] = centres[last], yaws[last]

    extra = size_curves(keyer, obj, run.size) if run and not obj.children else []
    space = parent_space(obj)
    origins = centres + turned(rest[:3, 3] - middle, yaws)
    delta = transformed(origins, np.linalg.inv(space)) - np.array(obj.location)
    within = 0.002 / keyer.unit_scale / float(np.linalg.norm(space[:3, 0]))
    curves = keyer.curves("delta_location", _GROUP, delta, within) + keyer.visibility(shown) + extra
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
