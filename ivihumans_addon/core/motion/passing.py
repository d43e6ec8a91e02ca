"""Passing close to someone: the near arm is tucked in, and that shoulder is turned away."""

import numpy as np

from ..arrays import Array
from ..geometry import vectors
from ..kernels import inline_kernel, lean_kernel
from ..world.bodies import Posture
from ..world.clock import STEP
from ..world.tracks import Tracks
from .gait import arm_clearance, bend_spine
from .path import Path
from .pose import LOWER_ARMS, SHOULDERS, UPPER_ARMS, Physique, Poses, mirrored
from .signals import mix, smooth, widen

_EVERY = 2  # steps between two looks to the sides
_EARLY, _EASING = 0.3, 0.3  # seconds
_PASSED, _FADE = 0.64, 0.16  # metres between two roots for a whole tuck, and more for none
# m/s between two, from which it is whole. In a queue a raised forearm would poke whoever is ahead.
_PASSING = 0.7
_TURNED = 0.35  # radians of the chest
_ON_FOOT, _ABSENT = int(Posture.ON_FOOT), int(Posture.ABSENT)


def closeness_along(tracks: Tracks, columns: Array, times: Array, rate: float) -> Array:
    """(n, a, 2) from 0 to 1: how close anyone passes each of these, on its left and right."""
    rows = tracks.rows(times)
    looks = np.arange(rows[0] // _EVERY, rows[-1] // _EVERY + 1) * _EVERY
    state = (
        np.require(each, None, ["C", "W"]) for each in (tracks.root, tracks.heading, tracks.posture)
    )
    close = np.zeros((len(looks), len(columns), 2))
    _look_aside(tuple(state), looks, columns.astype(np.int64), close)
    close = close[rows // _EVERY - rows[0] // _EVERY]
    return smooth(widen(close, _EARLY * rate), _EASING * rate) if close.any() else close


@inline_kernel
def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@lean_kernel
def _look_aside(state: tuple[Array, ...], rows: Array, columns: Array, close: Array) -> None:
    root, heading, posture = state
    for look in range(len(rows)):
        row = rows[look]
        now, last = root[row], root[max(row - 1, 0)]
        for agent in range(len(columns)):
            me = columns[agent]
            for other in range(len(now) if posture[row, me] == _ON_FOOT else 0):
                dx, dy = now[other, 0] - now[me, 0], now[other, 1] - now[me, 1]
                if dx * dx + dy * dy > (_PASSED + _FADE) ** 2 or other == me:
                    continue
                if posture[row, other] == _ABSENT or abs(now[other, 2] - now[me, 2]) > 1:
                    continue
                apart = np.hypot(dx, dy) + 1e-9
                left = dy * np.cos(heading[row, me]) - dx * np.sin(heading[row, me])
                vx, vy = dx - last[other, 0] + last[me, 0], dy - last[other, 1] + last[me, 1]
                share = _share(1 + (_PASSED - apart) / _FADE) * _share(3 * abs(left) / apart - 0.6)
                share *= _share(2 * np.hypot(vx, vy) / STEP / _PASSING - 1)
                side = 0 if left > 0 else 1
                close[look, agent, side] = max(close[look, agent, side], share)


def tuck_arms(path: Path, physique: Physique, poses: Poses, close: Array) -> None:
    """The elbow comes in and the forearm before the waist, with a little of the swing left."""
    upper = vectors(-0.22, -0.15 * arm_clearance(physique), -0.7)
    for side in range(2):
        share = 0.85 * close[..., side, None]
        for joints, angles in ((UPPER_ARMS, upper), (LOWER_ARMS, (-1.3, 0.0, -0.1))):
            joint = joints[side]
            poses.angles[joint] = mix(poses.angles[joint], mirrored(angles, side), share)
        poses.angles[SHOULDERS[side]] += share * mirrored((0.0, 0.0, -0.2), side)
    # Someone who stands has no need to.
    turn = _TURNED * np.minimum(path.speed / _PASSING, 1) * (close[..., 0] - close[..., 1])
    bend_spine(poses.angles, vectors(0.0, 0.0, turn))
