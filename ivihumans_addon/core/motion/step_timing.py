"""Fit the simulation's gait phase to what it does not know: treads, a rig's legs, a clip's pace.

Most people step exactly on the recorded phase. The others start and stop with it, and anyone whom
only stairs have put out of step falls back into it.
"""

from math import floor

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from .gait_phase import CLOSING
from .heights import Heights
from .path import Trail
from .terrain import Treads, treads_in_sight

LEAP = 0.5  # steps between two rows: the phase was set, and nobody stepped
_PATTER = 3.7  # treads a second, above which they are taken two at a time
_CATCHING_UP = 0.15  # the share by which steps are longer or shorter, to get back into phase


def timed_steps(trail: Trail, gears: Array, sizes: Array, ground: Heights) -> Array:
    """(s, a) steps taken. `gears` (s, a) are factors on the recorded cadence."""
    steps, treads = trail.steps.copy(), treads_in_sight(trail, ground)
    for agent in {*np.flatnonzero((gears != 1).any(axis=0)).tolist(), *treads}:
        recorded, gear, speed = (
            each[:, agent].tolist() for each in (trail.steps, gears, trail.speed)
        )
        quickness = float(sizes[agent]) ** -0.5
        steps[:, agent] = _followed(recorded, gear, speed, treads.get(agent, {}), quickness)
    return steps


def _followed(
    recorded: list[float],
    gears: list[float],
    speeds: list[float],
    treads: dict[int, Treads],
    quickness: float,
) -> list[float]:
    steps = [recorded[0]]
    for row in range(1, len(recorded)):
        taken, gain = steps[-1], recorded[row] - recorded[row - 1]
        if gain == 0:
            steps.append(min(taken + CLOSING * quickness * STEP, -floor(-taken)))
            continue
        if 0 < gain < LEAP:
            behind = (recorded[row - 1] - taken + 1) % 2 - 1
            slack = _CATCHING_UP * gain * (gears[row] == 1)
            gain = gain * gears[row] + min(max(behind, -slack), slack)
            if stairs := treads.get(row - 1):
                left = floor(taken) + 1 - taken
                gain = _onto_tread(stairs, left, gain, speeds[row] * STEP, quickness)
        steps.append(taken + gain)
    return steps


def _onto_tread(treads: Treads, left: float, gain: float, move: float, quickness: float) -> float:
    """Steps to take in a move of so many metres, for the share `left` to end over a tread."""
    length = move / gain
    if treads.middles[0] < 0.02 < treads.middles[-1]:
        length = treads.depth * (2 if move / treads.depth > _PATTER * quickness * STEP else 1)
    ahead = [middle for middle in treads.middles if middle > 0]
    way = min(ahead, key=lambda middle: abs(middle - left * length), default=0.0)
    if not way or not move or abs(way - left * length) > 0.55 * length:
        return gain
    return min(move * min(max(left / way, 0.6 / length), 1.5 / length), 0.9 * LEAP)
