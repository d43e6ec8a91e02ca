"""What the body above the feet does when it stands, walks and runs.

Everything follows from where the feet are, so starts, stops, turns and sidesteps need no case of
their own.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import turned, vectors
from ..random_streams import random_stream
from .feet import Foot
from .footsteps import Footsteps
from .hands import FIST, RELAXED, fingers_of
from .path import Path
from .pose import (
    HANDS,
    LOWER_ARMS,
    SHOULDERS,
    SIGNS,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Poses,
    mirrored,
)
from .signals import ease, lag, mix, smooth
from .skeleton import INDEX, SPINE
from .style import Style

SPINE_JOINTS = [INDEX[name] for name in SPINE]
_GRAVITY = 9.81
# How the spine shares out a bow, a side bend and a twist.
_SHARES = np.array(
    [
        [0.28, 0.26, 0.12],
        [0.25, 0.24, 0.16],
        [0.19, 0.2, 0.23],
        [0.15, 0.16, 0.25],
        [0.13, 0.14, 0.24],
    ]
)


def bend_spine(angles: Array, bend: Array) -> None:
    """Add (n, 3) radians of bow, side bend and twist to the (j, n, 3) angles of a pose."""
    angles[SPINE_JOINTS] += _SHARES[:, None] * bend


def arm_clearance(physique: Physique) -> float:
    """Radians by which a hanging arm must stand out to miss the hips."""
    joints = physique.skeleton.joints
    girth = physique.girth or joints[UPPER_LEGS[0], 0] + 0.09 * physique.size
    gap = girth + 0.1 * physique.arm - joints[UPPER_ARMS[0], 0]
    return float(np.clip(gap / physique.arm, 0.08, 0.6))


def carry_body(
    path: Path, physique: Physique, style: Style, steps: Footsteps, feet: Sequence[Foot], seed: int
) -> Poses:
    """Everything but the legs and the gaze."""
    poses = Poses.zero(len(path.times))
    rate, size, run = path.rate, physique.size, steps.running
    beat = np.sqrt(size) * rate
    left, right = feet
    like_speed = smooth(path.speed, 0.3 * rate) / np.sqrt(size)
    # The left foot's lead over the right, in legs. In a run the thighs are ahead of the feet.
    lead = turned(right.ankle - left.ankle, -steps.swivel)[:, 1] / physique.leg
    lead = path.at(smooth(lead, 0.16 * beat), path.times + 0.07 * run * np.sqrt(size))
    support = smooth(right.aloft - left.aloft, 0.2 * beat)  # 1 on the left foot
    resting = (1 - steps.stepping) * _weight_shifts(path, seed)
    breath = np.sin(2 * np.pi * (path.times / (3.6 + seed % 7 * 0.15) + seed % 11 / 11))

    push = np.gradient(np.gradient(smooth(path.position, 0.45 * rate), axis=0), axis=0) * rate**2
    lean = 0.3 * np.tanh(turned(push, -path.yaw) / (0.3 * _GRAVITY))
    climb = np.clip(smooth(path.velocity[:, 2], 0.4 * rate), 0, 0.6)
    bow = 0.02 * np.minimum(like_speed, 2) + 0.11 * run + 0.5 * climb - 0.5 * lean[:, 1]
    tilt = -style.sway * (0.055 * np.minimum(like_speed, 1) * support + 0.05 * resting)
    feet_yaw = smooth((left.yaw + right.yaw) / 2, 0.15 * beat)
    twist = mix(steps.swivel, feet_yaw, 0.55) - 0.11 * style.sway * lead

    poses.angles[0] = vectors(0.6 * bow, tilt + 0.8 * lean[:, 0], twist)
    chest_twist = 0.09 * style.arm_swing * (1 + 1.2 * run) * lead + 0.35 * steps.swivel
    bend_spine(poses.angles, vectors(0.4 * bow, -1.25 * tilt, chest_twist - twist))
    poses.angles[SPINE_JOINTS[-3:], :, 0] += style.stoop / 3 - 0.006 * breath

    sway = style.sway * mix(mix(0.04, 0.022, ease(like_speed, 0.4, 1.4)), 0.008, run)
    poses.shift[:, 0] = size * (sway * lag(support, 0.04 * beat) + 0.032 * resting)
    poses.shift[:, 1] = -0.025 * size * (1 - ease(like_speed, 0, 0.8))
    poses.shift[:, :2] += 0.25 * size * lean[:, :2]
    # A walker vaults over a stiff leg, which `lower_hips` sees to. A runner sinks into it.
    bounce = 0.048 + 0.032 * np.cos(4 * np.pi * (steps.phase + 0.02))
    poses.shift[:, 2] = -size * (run * bounce + 0.002 * steps.stepping)

    poses.shift[:, 2] += _footing(path, steps)

    clearance = arm_clearance(physique)
    for side, sign in enumerate(SIGNS):
        amount = style.arm_swing * (1 + sign * style.lopsided)
        back = sign * lead * mix(0.36 * amount, 0.4 + 0.2 * amount, run)
        forwards = lag(np.maximum(-back + 0.1, 0) ** 2 / (np.abs(back) + 0.2), 0.06 * beat)
        hang = mix(0.03 + 0.08 * np.minimum(like_speed, 1.3), 0.36, run) - style.stoop - 0.7 * bow
        out = clearance + 0.1 * run + 0.25 * sign * (0.1 * resting)
        upper = vectors(hang + back, -out, -0.15 - 0.25 * run + 0.3 * run * back)
        elbow = style.elbow + 0.04 * np.minimum(like_speed, 2) + 0.85 * forwards
        elbow = mix(elbow, 1.62 - 0.4 * back, run)
        collar = vectors(0.0, 0.02 - 0.008 * breath, 0.12 * back)
        poses.angles[SHOULDERS[side]] = mirrored(collar, side)
        poses.angles[UPPER_ARMS[side]] = mirrored(upper, side)
        poses.angles[LOWER_ARMS[side]] = mirrored(vectors(-elbow, 0.0, -0.12), side)
        wrist = vectors(0.2 * (lag(back, 0.1 * beat) - back) * (1 - run), 0.08, -0.05)
        poses.angles[HANDS[side]] = mirrored(wrist, side)
        grip = mix(RELAXED[:, None], FIST[:, None], 0.7 * run[:, None])
        poses.angles[fingers_of(side)] = mirrored(grip, side)
    return poses


def _footing(path: Path, steps: Footsteps) -> Array:
    """(n,) metres by which the footprints are above the root, whose ground is only approximate."""
    above = np.zeros(len(path.times))
    for prints in steps.prints:
        middles = (prints.land + np.minimum(prints.lift, prints.land + 1)) / 2
        heights = prints.position[:, 2] - path.at(path.position[:, 2], middles)
        times = np.column_stack([prints.land, prints.lift]).ravel()
        above += np.interp(path.times, times, heights.repeat(2)) / 2
    return smooth(above, 0.5 * path.rate)


def _weight_shifts(path: Path, seed: int) -> Array:
    """(n,) 1 with the weight on the left leg and -1 on the right, changing every few seconds."""
    count = int(path.times[-1] - path.times[0]) // 3 + 3
    draws = random_stream(seed, "weight").random((count, 2))
    changes = path.times[0] + np.cumsum(3 + 6 * draws[:, 0]) - 3
    legs = (-1.0) ** (np.arange(count) + seed % 2) * (0.35 + 0.65 * draws[:, 1])
    return smooth(legs[np.searchsorted(changes, path.times)], 0.9 * path.rate)
