"""Looking: the eyes jump first, the head follows, and the torso helps with what is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import vectors, wrapped
from ..world.tracks import Tracks
from . import rotations
from .gait import bend_spine
from .path import Path
from .pose import EYES, Physique, Placement, Poses
from .rotations import IDENTITY, X, Z, about, inverse, multiply, to_angles
from .signals import ease, lag, limit_rate, mix, smooth
from .skeleton import INDEX, LIMITS, NECK

NECK_JOINTS = [INDEX[name] for name in NECK]
_EYE_DELAY, _HEAD_DELAY, _TORSO_DELAY = 0.03, 0.22, 0.45  # seconds
_FURTHEST = np.radians([125, 70])  # of yaw and pitch, with everything turned
_SACCADE = 8.0  # radians a second
_LOWER_SHARE = 0.27  # of the head's turn, for each of the two joints under it
_NECK_YAW = np.radians(62)
_NECK_PITCH = np.radians([-48, 45])


@dataclass(frozen=True, eq=False)
class Glance:
    """A cue's claim on the gaze, over some rows."""

    rows: slice
    weight: Array  # (r,)
    point: Array  # (r, 3) in the root's frame


def line_of_sight(
    path: Path, window: Tracks, eyes: Array, glances: Mapping[int, Sequence[Glance]]
) -> Array:
    """(n, a, 2) radians to the left and upwards, in the root's frame, from (n, a, 3) eyes."""

    def towards(way: Array) -> Array:
        level = np.hypot(way[..., 0], way[..., 1])
        return vectors(np.arctan2(way[..., 0], -way[..., 1]), np.arctan2(way[..., 2], level))

    sight = window.sample(window.head, path.times).astype(np.float64)
    # The head is into a turn before the body is.
    sight[..., 0] += 0.6 * (path.at(path.yaw, path.times + 0.3) - path.yaw)
    # People watch their feet on stairs.
    steep = ease(np.abs(path.velocity[..., 2]) / np.maximum(path.speed, 0.2), 0.3, 0.5)
    sight[..., 1] -= 0.4 * path.at(smooth(steep, 0.3 * path.rate), path.times + 0.2)
    attended = towards(path.local(window.sample(window.gaze, path.times)) - eyes)
    # Something right behind is looked at over the shoulder that the simulation chose.
    attended[..., 0] = sight[..., 0] + wrapped(attended[..., 0] - sight[..., 0])
    sight = np.where(np.isnan(attended), sight, attended)
    for agent, own in glances.items():
        for glance in own:
            at = glance.rows, agent
            wanted = towards(glance.point - eyes[at])
            wanted[:, 0] = np.unwrap(wanted[:, 0])
            sight[at] = mix(sight[at], wanted, glance.weight[:, None])
    return np.clip(sight, -_FURTHEST, _FURTHEST)


def turn_torso(poses: Poses, sight: Array, reaching: Array, rate: float) -> None:
    """Where `reaching` is 1 the trunk is left alone, as a turn would pull the hand off its goal."""
    beyond = sight - np.clip(sight, -0.6, 0.6)
    turn = lag(0.08 * sight + beyond * (0.36, 0.15), _TORSO_DELAY * rate)
    turn *= 1 - reaching[..., None]
    bend_spine(poses.angles, vectors(-turn[..., 1], 0.0, turn[..., 0]))


def neck_angles(turn: Array) -> Array:
    """(3, ..., 3) the head's (..., 4) rotation on the chest, shared among `NECK_JOINTS`."""
    lower = rotations.blend(IDENTITY, turn, np.array(_LOWER_SHARE))
    return to_angles(np.stack([lower, lower, multiply(inverse(multiply(lower, lower)), turn)]))


def turn_head(physique: Physique, poses: Poses, sight: Array, played: Array, rate: float) -> None:
    """Aim the head and eyes. Where `played` is 1, a clip's own head motion is kept."""
    chest = Placement(physique, poses).rotation(INDEX["upper_chest"])
    upright = to_angles(chest)
    # The eyes alone take small angles.
    head = lag(sight - np.tanh(sight / 0.6) * (0.16, 0.22), _HEAD_DELAY * rate)
    slow = smooth(upright, 0.4 * rate, 0.2 * rate)
    yaw = slow[..., 2] + _NECK_YAW * np.tanh(1.15 * (head[..., 0] - slow[..., 2]) / _NECK_YAW)
    yaw = np.where(
        np.abs(yaw - slow[..., 2]) > np.abs(head[..., 0] - slow[..., 2]), head[..., 0], yaw
    )
    pitch = np.clip(head[..., 1] + slow[..., 0] * 0.75, *_NECK_PITCH) - slow[..., 0]
    aim = multiply(about(Z, yaw), about(X, -pitch))
    steadied = rotations.blend(chest, rotations.from_angles(slow * (0, 0, 1)), played)
    poses.angles[NECK_JOINTS] += neck_angles(multiply(inverse(steadied), aim))
    poses.limit(NECK_JOINTS)

    yaw, pitch = np.moveaxis(lag(sight, _EYE_DELAY * rate), -1, 0)
    way = vectors(np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch))
    skull = Placement(physique, poses).rotation(NECK_JOINTS[2])
    way = rotations.rotate(inverse(skull), way)
    across = np.arctan2(way[..., 0], np.maximum(-way[..., 1], 0.05))
    for axis, angle in ((0, -np.arcsin(np.clip(way[..., 2], -1, 1))), (2, across)):
        within = np.clip(angle, *LIMITS[EYES[0], axis])
        poses.angles[list(EYES), ..., axis] = limit_rate(within, _SACCADE / rate)
