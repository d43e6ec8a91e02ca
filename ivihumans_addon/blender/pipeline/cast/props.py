"""Key the props that agents carry. Delta transforms are used, so the author's own stay."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.smart_objects.moved_things import GONE, Placed, handled_objects, placed_at
from ....core.arrays import Array
from ....core.motion import rotations
from ....core.motion.carrying import held_frame
from ....core.motion.cues import Grip, Hold
from ....core.motion.grips import Touch
from ....core.motion.performer import Animation
from ....core.motion.signals import ease, mix
from ....core.take import Take
from ....core.world.scenery import transformed
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import value_before
from ...base.units import take_timeline, timeline
from ..rigs.armatures import parent_space
from ..rigs.channels import Keyer
from ..rigs.resting import _delta_turn, resting_matrix
from ..rigs.solid_parts import whole_box
from .handling import Handling

_GROUP = "Carried"
_SETTLING = 1 / 3  # seconds
_GRAVITY = 9.81


class Carrying(NamedTuple):
    hold: Hold
    plan: Handling
    rows: slice
    middle: Array  # (r, 3) metres from the tracks' origin: where the hands have the grasp
    turn: Array  # (r, 4)
    present: Array  # (r,) bool: whether the carrier is in the scene


def carrying(motion: Animation, hold: Hold, plan: Handling) -> Carrying:
    first, last = np.searchsorted(motion.times, [hold.start, hold.end])
    rows = slice(min(int(first), len(motion.times) - 1), int(last) + 1)
    held = held_frame(motion, plan.taken.grasp, rows)
    return Carrying(hold, plan, rows, *held, motion.present[rows])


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


def _drawn_to(
    middle: Array, turn: Array, row: int, touch: Touch, share: Array
) -> tuple[Array, Array]:
    """What the hand falls short of at a row is made up, by a share for each row."""
    error = rotations.multiply(touch.turn, rotations.inverse(turn[row]))
    turn = rotations.multiply(rotations.blend(rotations.IDENTITY, error, share), turn)
    return middle + np.outer(share, touch.middle - middle[row]), turn


def _handled(each: Carrying, simulated: Array, rate: float) -> tuple[Array, Array]:
    """The grasp's frame from the first row of the hold to the last of the take."""
    (hold, plan, rows, middle, turn, _), count = each, len(simulated)
    settling = ease(np.arange(len(middle)), min(_SETTLING * rate, len(middle)), 0)
    if hold.cue.gesture.grip == Grip.TAKES and hold.start >= 0:
        middle, turn = _drawn_to(middle, turn, 0, plan.taken, settling)
    if not plan.left or not (after := count - rows.start - len(middle)):
        return middle, turn
    if not plan.falls:
        middle, turn = _drawn_to(middle, turn, -1, plan.left, settling[::-1])
    seconds = np.sqrt(2 * max(middle[-1, 2] - plan.left.middle[2], 1e-6) / _GRAVITY)
    share = (
        np.minimum(np.arange(1, after + 1) / rate / seconds, 1) if hold.end >= 0 else np.ones(after)
    )
    rest = mix(middle[-1], plan.left.middle, share[:, None] ** (1, 1, 2))
    settled = int(np.clip(np.ceil(plan.settled * rate), count - after, count - 1))
    rest[settled - count :] += simulated[settled:] - simulated[settled]
    lying = rotations.blend(turn[-1], plan.left.turn, share)
    return np.concatenate([middle, rest]), np.concatenate([turn, lying])


def prop_curves(
    keyer: Keyer, obj: Any, carryings: list[Carrying], take: Take | None = None
) -> list[Curve]:
    """Hands move it, and whatever else the run did."""
    rest, count, run = resting_matrix(obj), len(keyer.frames), placed(keyer, obj, take)
    shifts, yaws, shown = np.zeros((count, 3)), np.zeros(count), np.ones(count, bool)
    if run:
        shifts, yaws, shown = run.shift, run.turn, run.size > GONE
    middle, turns = whole_box(obj).mean(axis=0), rotations.about(rotations.Z, yaws)
    if carryings:
        middle = (carryings[0].plan.thing.middle + keyer.origin) / keyer.unit_scale
    centres = middle + shifts / keyer.unit_scale
    rate = keyer.per_frame * timeline(bpy.context.scene).fps  # samples a second
    for each in sorted(carryings, key=lambda each: each.hold.start):
        onward, (places, held) = slice(each.rows.start, None), _handled(each, shifts, rate)
        from_found = each.plan.taken.grasp.turn, rotations.inverse(each.plan.thing.turn)
        centres[onward] = (places + keyer.origin) / keyer.unit_scale
        turns[onward] = rotations.multiply(held, *from_found)
        shown[each.rows] &= each.present | (each.hold.end < 0)
    if obj.rotation_mode == "AXIS_ANGLE":  # It has no delta to turn by.
        turns[:] = rotations.IDENTITY

    extra = size_curves(keyer, obj, run.size) if run and not obj.children else []
    space = parent_space(obj)
    origins = centres + rotations.rotate(turns, rest[:3, 3] - middle)
    delta = transformed(origins, np.linalg.inv(space)) - np.array(obj.location)
    within = 0.002 / keyer.unit_scale / float(np.linalg.norm(space[:3, 0]))
    curves = keyer.curves("delta_location", _GROUP, delta, within) + keyer.visibility(shown) + extra
    if obj.rotation_mode == "AXIS_ANGLE":
        return curves
    parent = rotations.from_matrix(space[:3, :3])
    turns = rotations.multiply(
        rotations.inverse(parent),
        rotations.continuous(turns),
        parent,
        np.array(_delta_turn(obj, before=True)),
    )
    return curves + keyer.rotation("delta_", obj.rotation_mode, _GROUP, turns, 0.01)
