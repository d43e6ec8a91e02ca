"""The generated gait: what the body above the feet does when it stands, walks and runs.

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
from .path import RUN_UP, Path
from .pose import (
    HANDS,
    LOWER_ARMS,
    SHOULDERS,
    SIGNS,
    UPPER_ARMS,
    UPPER_LEGS,
    Each,
    Physique,
    Poses,
    mirrored,
)
from .signals import ease, lag, mix, smooth
from .skeleton import INDEX, SPINE
from .style import Style

SPINE_JOINTS = [INDEX[name] for name in SPINE]
_GRAVITY = 9.81
_SOON = 0.1  # seconds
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
    """Add (..., 3) radians of bow, side bend and twist to the (j, ..., 3) angles of a pose."""
    for joint, shares in zip(SPINE_JOINTS, _SHARES, strict=True):
        angles[joint] += shares * bend


def arm_clearance(physique: Physique) -> Each:
    """Radians by which a hanging arm must stand out to miss the hips."""
    joints = physique.skeleton.joints
    usual = joints[UPPER_LEGS[0], ..., 0] + 0.09 * physique.size
    girth = np.where(physique.girth, physique.girth, usual)
    gap = girth + 0.1 * physique.arm - joints[UPPER_ARMS[0], ..., 0]
    return np.clip(gap / physique.arm, 0.08, 0.6)


def carry_body(
    path: Path, physique: Physique, style: Style, steps: Footsteps, feet: Sequence[Foot], ids: Array
) -> Poses:
    """Everything but the legs and the gaze. The hips see the feet only `_SOON` seconds ahead."""
    poses = Poses.zero(*path.yaw.shape)
    rate, size, run, soon = path.rate, physique.size, steps.running, _SOON * path.rate
    left, right = feet
    like_speed = smooth(path.speed, 0.3 * rate) / np.sqrt(size)
    # The left foot's lead over the right, in legs. In a run the thighs are ahead of the feet.
    lead = turned(right.ankle - left.ankle, -steps.swivel)[..., 1] / physique.leg
    hips_lead, lead = smooth(lead, soon), smooth(lead, 0.16 * rate)
    lead = mix(lead, path.at(lead, path.times + 0.07), run)
    support = smooth(right.aloft - left.aloft, 0.15 * rate, soon)  # 1 on the left foot
    resting = (1 - steps.stepping) * _weight_shifts(path, ids)
    breath = np.sin(2 * np.pi * (path.times[:, None] / (3.6 + ids % 7 * 0.15) + ids % 11 / 11))

    push = np.gradient(np.gradient(smooth(path.position, 0.42 * rate), axis=0), axis=0) * rate**2
    lean = 0.3 * np.tanh(turned(push, -path.yaw) / (0.3 * _GRAVITY))
    climb = np.clip(smooth(path.velocity[..., 2], 0.4 * rate), 0, 0.6)
    bow = 0.02 * np.minimum(like_speed, 2) + 0.11 * run + 0.5 * climb - 0.5 * lean[..., 1]
    tilt = -style.sway * (0.055 * np.minimum(like_speed, 1) * support + 0.05 * resting)
    feet_yaw = smooth((left.yaw + right.yaw) / 2, 0.15 * rate, soon)
    twist = mix(steps.swivel, feet_yaw, 0.55) - 0.11 * style.sway * hips_lead

    poses.angles[0] = vectors(0.6 * bow, tilt + 0.8 * lean[..., 0], twist)
    chest_twist = 0.09 * style.arm_swing * (1 + 1.2 * run) * hips_lead + 0.35 * steps.swivel
    bend_spine(poses.angles, vectors(0.4 * bow, -1.25 * tilt, chest_twist - twist))
    poses.angles[SPINE_JOINTS[-3:], ..., 0] += style.stoop / 3 - 0.006 * breath

    sway = style.sway * mix(mix(0.04, 0.022, ease(like_speed, 0.4, 1.4)), 0.008, run)
    poses.shift[..., 0] = size * (0.9 * sway * support + 0.032 * resting)
    poses.shift[..., 1] = -0.025 * size * (1 - ease(like_speed, 0, 0.8))
    poses.shift[..., :2] += 0.25 * size[:, None] * lean[..., :2]
    # A walker vaults over a stiff leg, which `lower_hips` sees to. A runner sinks into it.
    bounce = 0.048 + 0.032 * np.cos(4 * np.pi * (steps.phase + 0.02))
    poses.shift[..., 2] = -size * (run * bounce + 0.002 * steps.stepping)
    poses.shift[..., 2] += smooth(left.footing + right.footing, 0.35 * rate, soon) / 2

    clearance = arm_clearance(physique)
    for side, sign in enumerate(SIGNS):
        amount = style.arm_swing * (1 + sign * style.lopsided)
        back = sign * lead * mix(0.36 * amount, 0.4 + 0.2 * amount, run)
        forwards = lag(np.maximum(-back + 0.1, 0) ** 2 / (np.abs(back) + 0.2), 0.06 * rate)
        hang = mix(0.03 + 0.08 * np.minimum(like_speed, 1.3), 0.36, run) - style.stoop - 0.7 * bow
        out = clearance + 0.1 * run + 0.25 * sign * (0.1 * resting)
        upper = vectors(hang + back, -out, -0.15 - 0.25 * run + 0.3 * run * back)
        elbow = style.elbow + 0.04 * np.minimum(like_speed, 2) + 0.85 * forwards
        elbow = mix(elbow, 1.62 - 0.4 * back, run)
        collar = vectors(0.0, 0.02 - 0.008 * breath, 0.12 * back)
        poses.angles[SHOULDERS[side]] = mirrored(collar, side)
        poses.angles[UPPER_ARMS[side]] = mirrored(upper, side)
        poses.angles[LOWER_ARMS[side]] = mirrored(vectors(-elbow, 0.0, -0.12), side)
        wrist = vectors(0.2 * (lag(back, 0.1 * rate) - back) * (1 - run), 0.08, -0.05)
        poses.angles[HANDS[side]] = mirrored(wrist, side)
        relaxed, fist = (mirrored(shape, side)[:, None, None] for shape in (RELAXED, FIST))
        poses.angles[fingers_of(side)] = mix(
            relaxed, fist, 0.7 * run[..., None] if run.any() else 0
        )
    return poses


def _weight_shifts(path: Path, ids: Array) -> Array:
    """(n, a) 1 with the weight on the left leg and -1 on the right, changing every few seconds."""
    count, columns = int(max(path.times[-1], 0)) // 3 + 4, []
    for seed in ids.tolist():
        draws = random_stream(seed, "weight").random((count, 2))
        changes = np.cumsum(3 + 6 * draws[:, 0]) - 3 - RUN_UP
        legs = (-1.0) ** (np.arange(count) + seed % 2) * (0.35 + 0.65 * draws[:, 1])
        columns.append(legs[np.searchsorted(changes, path.times)])
    return smooth(np.column_stack(columns), 0.9 * path.rate)
