"""The gait phase: when people step. It is worked out here alone, from how their roots have moved.

A phase counts strides. At a whole number the left foot is in mid-stance and the right passes it; at
a half it is the other way round. Both are beats, and a standing person's phase rests on one.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from ..random_streams import shares_of
from ..world.bodies import Bodies, Posture
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.tracks import GRAINS, Tracks
from .skeleton import REFERENCE_HEIGHT
from .stride import cadence

TELEPORT = 15.0  # m/s, from which a move is a cut
FASTEST_TURN = 3.2  # radians a second that feet can keep up with
# Steps a second, for a person of the reference height.
SLOWEST, CLOSING, _QUICKEST = 1.15, 1.8, 3.1
# The most that one step covers: radians, and metres.
_TURN_A_STEP, _SIDESTEP, _BACK_STEP = 0.8, 0.21, 0.5
# Metres and radians that the root may stray before the feet follow.
_DRIFT, _TWIST = 0.07, 0.3
# Metres and radians a second: from which someone sets off at once, and below which they stop.
_BRISK, _BRISK_TURN, _STILL, _STILL_TURN = 0.2, 0.7, 0.06, 0.25
_COMMITTED = 0.55  # the share of a step after which its footprint no longer changes
_ABSENT, _RIDING = int(Posture.ABSENT), int(Posture.RIDING)
# `cadence` at the reference height, by the root of the speed, in which a walk's is linear.
_PER_ROOT = 100
_CADENCES = cadence((np.arange(600) / _PER_ROOT) ** 2, np.array(REFERENCE_HEIGHT))

WALKING_RECORD = np.dtype(
    [
        *((name, np.float64) for name in ("size", "quickness", "tempo", "eagerness")),
        # At the last step. The speed is negative if it is not known.
        *((name, np.float64) for name in ("x", "y", "speed", "rising_yaw", "yaw")),
        # How far the root has gone from where the feet are.
        *((name, np.float64) for name in ("stray_x", "stray_y", "stray_yaw")),
        # The way that it faces, kept from when the yaw was `faced`: sines are slow.
        *((name, np.float64) for name in ("faced", "cos", "sin")),
        ("present", np.bool_),
    ],
    align=True,
)


def steady_cadence(speed: Array, height: Array) -> Array:
    """Steps a second of an average person who goes straight on, from m/s and metres."""
    least = SLOWEST * np.sqrt(REFERENCE_HEIGHT / height)
    return np.maximum(cadence(speed, height), least) * (speed > _STILL * height / REFERENCE_HEIGHT)


def swivel_of(left: Array, back: Array, size: Array | float) -> Array:
    """Radians by which the hips turn to the way, from m/s: nobody sidesteps fast."""
    speed = np.maximum(np.sqrt(left * left + back * back), 1e-6)
    brisk = np.minimum(np.maximum((speed / np.sqrt(size) - 0.45) / 0.65, 0.0), 1.0)
    return 0.9 * brisk * brisk * (3 - 2 * brisk) * left / speed * np.tanh(1.8 - 4 * back / speed)


_swivel_of = inline_kernel(swivel_of)


class GaitPhase:
    """Keeps `Bodies.phase` during a run."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies, self._walking = bodies, _walking(bodies.ids, bodies.height)
        bodies.phase[:] = _first_foot(bodies.ids)
        self.advance(np.zeros(len(bodies.ids), bool))

    def advance(self, given: Array) -> None:
        """After a move. The agents in the mask `given` keep the phase that they were given."""
        bodies, kept = self._bodies, self._bodies.phase[given]
        _advance(self._walking, bodies.position, bodies.heading, bodies.posture, bodies.phase)
        bodies.phase[given] = kept


def with_phase(
    tracks: Tracks,
    ids: Sequence[int],
    heights: Sequence[float],
    columns: Sequence[int] | None = None,
) -> Tracks:
    """The tracks with the phase that a run would have given these columns, or all of them.

    Whatever moves a recorded root must call this, or the feet stay behind.
    """
    chosen = np.arange(len(ids)) if columns is None else np.array(columns, np.int64)
    own_ids = np.array(ids, np.int64)[chosen]
    walking, phase = _walking(own_ids, np.array(heights)[chosen]), _first_foot(own_ids)
    phases = np.array(tracks.phase)
    if len(phases) > 1:  # Those who are under way when it opens are anywhere in their stride.
        moves = tracks.root[1, chosen, :2] - tracks.root[0, chosen, :2]
        phase += shares_of(own_ids, 14) * (np.hypot(*moves.T) > _BRISK * STEP)
    for row in range(len(phases)):
        root, heading = (
            each[row, chosen].astype(np.float64) for each in (tracks.root, tracks.heading)
        )
        _advance(walking, root, heading, tracks.posture[row, chosen].astype(np.uint8), phase)
        phases[row, chosen] = np.rint(phase / GRAINS["phase"]) * GRAINS["phase"]
    return replace(tracks, phase=phases)


def _first_foot(ids: Array) -> Array:
    return 0.5 * (shares_of(ids, 11) < 0.5)


def _walking(ids: Array, heights: Array) -> Array:
    """Each has a tempo and a way of setting off of their own, so that crowds do not march."""
    walking = np.zeros(len(ids), WALKING_RECORD)
    walking["cos"] = 1.0
    walking["size"] = heights / REFERENCE_HEIGHT
    walking["quickness"] = walking["size"] ** -0.5
    walking["tempo"] = 0.97 + 0.06 * shares_of(ids, 12)
    walking["eagerness"] = 0.15 + 0.5 * shares_of(ids, 13)  # seconds
    return walking


@inline_kernel
def _cadence(speed: float, quickness: float) -> float:
    place, last = np.sqrt(speed * quickness) * _PER_ROOT, len(_CADENCES) - 2.0
    place = place if place < last else last  # and so for a damaged take's NaN
    below = int(place)
    return quickness * (
        _CADENCES[below] + (_CADENCES[below + 1] - _CADENCES[below]) * (place - below)
    )


@inline_kernel
def _awkward_cadence(own: Record, vx: float, vy: float) -> float:
    """Steps a second that it takes to go sideways or backwards."""
    if abs(own["yaw"] - own["faced"]) > 0.05:
        own["faced"], own["cos"], own["sin"] = own["yaw"], np.cos(own["yaw"]), np.sin(own["yaw"])
    cos, sin, size = own["cos"], own["sin"], own["size"]
    left, back = vy * cos - vx * sin, -vx * cos - vy * sin
    if max(abs(left), back) <= _SIDESTEP * size:
        return 0.0
    if abs(left) > _SIDESTEP * size:
        swivel = _swivel_of(left, back, size)
        cos, sin = np.cos(swivel), np.sin(swivel)
        left, back = left * cos + back * sin, back * cos - left * sin
    return max(abs(left) / _SIDESTEP, back / _BACK_STEP) / size


@inline_kernel
def _strayed(own: Record) -> float:
    """1 when the feet must follow."""
    way = (own["stray_x"] ** 2 + own["stray_y"] ** 2) / (_DRIFT * own["size"]) ** 2
    return way + (own["stray_yaw"] / _TWIST) ** 2


@lean_kernel
def _advance(walking: Array, position: Array, heading: Array, posture: Array, phase: Array) -> None:
    for i in range(len(walking)):
        own = walking[i]
        dx, dy = position[i, 0] - own["x"], position[i, 1] - own["y"]
        own["x"], own["y"] = position[i, 0], position[i, 1]
        entered, own["present"] = not own["present"], posture[i] != _ABSENT
        speed, was, before = np.sqrt(dx * dx + dy * dy) * STEPS_PER_SECOND, own["speed"], own["yaw"]
        if entered or not own["present"]:
            own["rising_yaw"] = own["yaw"] = heading[i]
            own["speed"] = -1.0
            continue
        if speed > TELEPORT:
            own["rising_yaw"] = own["yaw"] = before = heading[i]
        if speed > TELEPORT or posture[i] == _RIDING:
            dx = dy = speed = 0.0
        # As `signals.limit_rate` turns the posed root.
        own["rising_yaw"] = min(heading[i], own["rising_yaw"] + FASTEST_TURN * STEP)
        own["yaw"] = max(own["rising_yaw"], own["yaw"] - FASTEST_TURN * STEP)
        own["speed"], turning = speed, abs(own["yaw"] - before) * STEPS_PER_SECOND
        own["stray_x"] += dx
        own["stray_y"] += dy
        own["stray_yaw"] += own["yaw"] - before
        size, quickness = own["size"], own["quickness"]
        steps = 2 * phase[i]
        beat = np.floor(steps)
        if steps == beat and speed < _BRISK * size and turning < _BRISK_TURN and _strayed(own) < 1:
            continue
        moving = speed > _STILL * size or turning > _STILL_TURN
        # The first step of a walk is as quick as those that follow, and so is the last.
        gain = min(max((speed - was) * STEPS_PER_SECOND, -3.0), 3.0) if was >= 0 else 0.0
        haste = min(abs(gain) * own["eagerness"], max(1.3 - speed, 0.0))
        least = max(
            turning / _TURN_A_STEP,
            _awkward_cadence(own, dx * STEPS_PER_SECOND, dy * STEPS_PER_SECOND),
        )
        least = min(max(least, (SLOWEST if moving else CLOSING) * quickness), _QUICKEST * quickness)
        steps += STEP * max(_cadence(speed + haste, quickness) * own["tempo"], least)
        if steps - beat < _COMMITTED:
            own["stray_x"] = own["stray_y"] = own["stray_yaw"] = 0.0
        elif steps >= beat + 1 and not moving and _strayed(own) < 0.3:
            steps = beat + 1
        phase[i] = steps / 2
