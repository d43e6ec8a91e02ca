"""Find the T-pose that a capture or a clip opens or closes with, which is no part of its motion."""

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from .rig import BoneMap

_LIMBS = ("upper_arm", "lower_arm", "upper_leg", "lower_leg", "foot")
_WATCHED = (*(f"{side}_{limb}" for limb in _LIMBS for side in ("left", "right")), "head")
_STILL, _JUMP = 0.03, 0.2  # lengths of the leg that any joint moves
_LOWERING = 2.0  # seconds within which the arms come down from a T-pose
_HELD = 0.3  # seconds
_SHORTEST = 0.5  # seconds of motion that must be left


def watched_bones(bones: BoneMap) -> list[int]:
    return [bones[joint] for joint in _WATCHED]


def motion_frames(points: Array, rest: Array, frame_time: float, acted: bool = True) -> slice:
    """`points` (n, w, 3) are the heads of the `watched_bones`, and `rest` (w, 3) those at rest.

    A pose that was put before the motion is always left out. With `acted`, so is a T-pose from
    which the performer lowers their arms.
    """
    leg = float(
        np.median(length(points[:, 4] - points[:, 6]) + length(points[:, 6] - points[:, 8]))
    )
    points, rest = points / max(leg, 1e-9), rest / max(leg, 1e-9)
    first = _inserted(points, rest)
    last = len(points) - _inserted(points[first:][::-1], rest)
    if acted:
        start, end = (_acted(points[first:last][::way], frame_time) for way in (1, -1))
        # Jumping jacks pass through a T-pose again and again.
        between = points[first + start : last - end]
        if start and len(between) * frame_time >= _SHORTEST and not _in_t_pose(between).any():
            first, last = first + start, last - end
    return slice(first, last)


def _arms(points: Array) -> Array:
    """(n, 2, 3) along the upper arms."""
    return unit(points[:, 2:4] - points[:, :2])


def _in_t_pose(points: Array, arms: float = 0.92, legs: float = 0.9) -> Array:
    """(n,) from the least cosine of an arm with the shoulders, and the least reach of a leg."""
    out = np.einsum("nsi,ni->ns", _arms(points), unit(points[:, 0] - points[:, 1])) * (1, -1)
    return (out > arms).all(axis=1) & (length(points[:, 4:6] - points[:, 8:10]) > legs).all(axis=1)


def _shape(points: Array) -> Array:
    """The distances between (w, 3) points, which no move or turn of the whole body changes."""
    return length(points[:, None] - points)


def _inserted(points: Array, rest: Array) -> int:
    """How many frames hold a T-pose or the rest pose, before a jump to the motion."""
    moved = length(points - points[0]).max(axis=1) > _STILL
    count = int(moved.argmax())
    at_rest = np.abs(_shape(points[0]) - _shape(rest)).max() < _STILL
    if not count or not (at_rest or _in_t_pose(points[:1])[0]):
        return 0
    steps = length(np.diff(points[count - 1 : count + 4], axis=0)).max(axis=1)
    return count * bool(len(steps) > 1 and steps[0] > max(_JUMP, 2 * steps[1:].min()))


def _acted(points: Array, frame_time: float) -> int:
    """How many frames pass before the arms have come down from a T-pose."""
    held = _in_t_pose(points)
    left = int(held.argmin())
    # Arms are thrown out in a landing, too. A T-pose is held, or else it is exact.
    if not left or (left * frame_time < _HELD and not _in_t_pose(points[:1], 0.98, 0.98)[0]):
        return 0
    points = points[left - 1 : left + round(_LOWERING / frame_time) + 1]
    down = unit((points[:, 4:6] - points[:, :2]).sum(axis=1))
    hanging = np.einsum("nsi,ni->ns", _arms(points), down).min(axis=1)
    slowed = np.diff(hanging, append=hanging[-1]) < 0.3 * frame_time
    # An animator's first key may come a few frames after the T-pose, wherever it has the arms.
    arms = _arms(points)
    speed = length(np.diff(arms, axis=0, append=arms[-1:])).max(axis=1)
    keyed = (length(arms - arms[0]) > 0.6).all(axis=1) & (speed < 0.2 * speed.max())
    keyed[round(_HELD / frame_time) + 2 :] = False
    settled = np.flatnonzero((hanging > 0.6) & slowed | keyed)
    return left - 1 + int(settled[0]) if len(settled) else 0
