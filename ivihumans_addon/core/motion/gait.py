"""The generated gait: what the body above the feet does when it stands, walks and runs.

Everything follows from where the feet are, so starts, stops, turns and sidesteps need no case of
their own.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, vectors
from .cues import Cue, holds_of
from .feet import Foot, heel_slack, lowered_heel, unloading
from .fitted import SPEEDS, Fitted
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
    Each,
    Physique,
    Placement,
    Poses,
    mirrored,
)
from .signals import ease, lag, mix, smooth
from .skeleton import INDEX, NECK, SPINE
from .style import Style

SPINE_JOINTS = [INDEX[name] for name in SPINE]
_NECK_JOINTS = [INDEX[name] for name in NECK]
_SHIFT = 0.75  # the share of the way to the other foot that the hips go, for a step on the spot
_STRONGEST = 25.0  # kilograms in a hand, beyond which nobody leans further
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
    path: Path,
    physique: Physique,
    style: Style,
    steps: Footsteps,
    feet: Sequence[Foot],
    ids: Array,
    held: Array,
) -> Poses:
    """Everything but the legs and the gaze. `held` is (2, n, a) kilograms in each hand.

    The body sees the feet only `_SOON` seconds ahead.
    """
    poses = Poses.zero(*path.yaw.shape)
    rate, size, run, soon = path.rate, physique.size, steps.running, _SOON * path.rate
    left, right = feet
    like_speed = smooth(path.speed, 0.3 * rate) / np.sqrt(size)
    fitted, going = Fitted(like_speed, run), ease(like_speed, 0, SPEEDS[0])
    apart = smooth(turned(right.ankle - left.ankle, -steps.swivel), soon)
    lead = np.clip(apart[..., 1] / physique.leg, -1.4, 1.4)
    passing = lead - lag(lead, 0.15 * rate)
    on_left, on_right = (unloading(path, prints) for prints in steps.prints[::-1])
    support = smooth(mix(on_left - on_right, right.aloft - left.aloft, run), soon)
    breath = np.sin(2 * np.pi * (path.times[:, None] / (3.6 + ids % 7 * 0.15) + ids % 11 / 11))

    def each_stride(name: str) -> Array:
        return fitted[f"{name} lead"] * lead + fitted[f"{name} passing"] * passing

    def each_step(name: str) -> Array:
        return each_stride(name) * lead * going

    push = np.gradient(np.gradient(smooth(path.position, 0.42 * rate), axis=0), axis=0) * rate**2
    lean = 0.3 * np.tanh(turned(push, -path.yaw) / (0.3 * _GRAVITY))
    climb = np.clip(smooth(path.velocity[..., 2], 0.4 * rate), 0, 0.6)
    velocity = turned(smooth(path.velocity, 0.3 * rate), -steps.swivel) / np.sqrt(size)[:, None]
    sideways = ease(np.abs(velocity[..., 0]), 0, 0.5)
    # A load is balanced by leaning away from it. It is as heavy as the body is small.
    held = _STRONGEST * np.tanh(held / size**3 / _STRONGEST)
    aside, laden = -0.008 * (held[0] - held[1]), held.sum(axis=0)
    bow = 0.025 * np.minimum(like_speed, 2) + 0.09 * run + 0.5 * climb + 0.05 * sideways
    bow += style.lean - 0.003 * laden - 0.1 * np.tanh(lean[..., 1] / 0.1) - 0.15 * lean[..., 1]
    tilt = each_step("tilt")
    listing = -style.sway * (fitted["list"] * support + fitted["list lead"] * lead)
    feet_yaw = smooth((left.yaw + right.yaw) / 2, 0.15 * rate, soon)
    twist = mix(steps.swivel, feet_yaw, 0.55) - np.sqrt(style.sway) * each_stride("turn")
    poses.angles[0] = vectors(0.6 * bow + tilt, listing + 0.8 * lean[..., 0], twist)

    # The chest goes against the hips, and is into a turn before them.
    turning = 0.3 * (path.at(path.yaw, path.times + 0.2) - path.yaw)
    chest = style.twist * each_stride("chest") + 0.35 * steps.swivel + turning
    bend = style.sway * (fitted["bend"] * support + fitted["bend lead"] * lead) + aside
    bend_spine(
        poses.angles, vectors(0.4 * bow + each_step("bow") - tilt, bend - listing, chest - twist)
    )
    poses.angles[SPINE_JOINTS[-3:], ..., 0] += style.stoop / 3 - 0.006 * breath
    poses.angles[_NECK_JOINTS, ..., 0] += style.droop / 3

    # The hips go furthest over for a first step, from standing wide and still.
    over = np.clip(-apart[..., 0] / 2, 0.04 * size, 0.2 * size) * mix(_SHIFT, fitted["sway"], going)
    over = lag(over, 0.35 * rate) * np.sqrt(style.sway) * support
    surge = -size * each_step("surge") * (1 - ease(climb, 0, 0.2))
    poses.shift[:] = turned(vectors(over, surge, 0.0), steps.swivel)
    poses.shift[..., 0] += 0.25 * size * aside
    # The weight stays over the feet, however the trunk is bent.
    poses.shift[..., 1] += size * (0.25 * style.lean + 0.06 * style.stoop) * (1 - going)
    poses.shift[..., 1] -= 0.025 * size * (1 - ease(like_speed, 0, 0.8))
    poses.shift[..., :2] += 0.25 * size[:, None] * lean[..., :2]
    crouch = (style.crouch + 0.004 * laden + 0.15 * sideways) * mix(0.6, 1.0, going)
    rise = fitted["rise"] * going + each_step("rise") - 0.003 * steps.stepping
    poses.shift[..., 2] = size * (rise - 0.1 * crouch * (crouch + 0.4))
    poses.shift[..., 2] += smooth(left.footing + right.footing, 0.35 * rate, soon) / 2

    plain = ease(-velocity[..., 1], 0.2, 0.6) * ease(np.abs(velocity[..., 2]), 0.15, 0.03)
    knees = fitted["knee early"] + crouch, fitted["knee late"] + crouch
    poses.shift[..., 2] += plain * (1 - run) * _vault(path, physique, steps, feet, poses, knees)

    # An arm hangs from the chest as a pendulum does, and so is left behind by a start or a stop.
    hang = fitted["arm"] * going + 0.03 - style.stoop - bow - 0.5 * lag(lean[..., 1], 0.15 * rate)
    arm, elbow = (smooth(each_stride(name), soon) for name in ("arm", "elbow"))
    clearance = arm_clearance(physique) + style.spread + 0.1 * run + 0.06 * sideways
    for side, sign in enumerate(SIGNS):
        own, other = held[side], held[1 - side]
        amount = mix(style.arm_swing, np.sqrt(style.arm_swing), run) * (1 + sign * style.lopsided)
        amount = amount * (1 + 0.03 * other + 1.5 * climb) / (1 + 0.3 * own)
        back, bent = sign * amount * arm, -sign * np.minimum(amount, amount**0.5) * elbow
        shrug = style.shrug + 0.008 * breath - 0.02 - 0.008 * own
        collar = vectors(0.0, -shrug, 0.06 * back - style.hunch)
        out = clearance - shrug - 0.02 + 0.018 * np.maximum(other - own, 0) - sign * aside
        inwards = mix(0.15, fitted["arm inwards"], going) - 0.2 * back
        upper = vectors(hang + back, -out, -inwards)
        bent += fitted["elbow peak"] * bent**2 + fitted["elbow"] * going + 0.7 * climb
        bent = np.maximum(mix(style.elbow, 0.25, run) + bent, 0.06) / (1 + 0.2 * own * (1 - run))
        # The hand trails the forearm, which rolls palm back as it comes forwards.
        forearm = (back - bent) * (1 - 0.7 * run)
        trailing = lag(forearm, 0.1 * rate) - forearm
        wrist = vectors(0.35 * trailing, 0.08 + 0.15 * trailing, -0.05)
        poses.angles[SHOULDERS[side]] = mirrored(collar, side)
        poses.angles[UPPER_ARMS[side]] = mirrored(upper, side)
        poses.angles[LOWER_ARMS[side]] = mirrored(vectors(-bent, 0.0, -0.15 + 0.25 * back), side)
        poses.angles[HANDS[side]] = mirrored(wrist, side)
        relaxed, fist = (mirrored(shape, side)[:, None, None] for shape in (RELAXED, FIST))
        clenched = np.maximum(np.minimum(style.fists, 1), 0.7 * run if run.any() else 0)
        poses.angles[fingers_of(side)] = mix(relaxed, fist, clenched[..., None])
    return poses


def _vault(
    path: Path,
    physique: Physique,
    steps: Footsteps,
    feet: Sequence[Foot],
    poses: Poses,
    knees: tuple[Array, Array],
) -> Array:
    """(n, a) metres to raise the hips, for the standing knee to go from one bend to the other.

    Near straight, a millimetre is a degree, so a height that was fitted to other legs will not do.
    """
    placement, lift, most = (
        Placement(physique, poses),
        np.zeros(path.yaw.shape),
        0.04 * physique.size,
    )
    for side, foot in enumerate(feet):
        swing = feet[1 - side].swing
        drop = -foot.toes * heel_slack(path, physique, steps.prints[side])
        leg = placement.position(UPPER_LEGS[side]) - lowered_heel(physique, side, foot, drop)[0]
        reach = physique.leg * np.cos(mix(*knees, ease(swing, 0.05, 0.85)) / 2)
        height = np.sqrt(np.maximum(reach**2 - length(leg[..., :2]) ** 2, 0))
        alone = ease(swing, 0, 0.36) * ease(swing, 1, 0.6) * ease(foot.swing, 0.1, 0)
        lift += alone * most * np.tanh((height - leg[..., 2]) / most)
    return lift


def masses_held(path: Path, cues: Sequence[Sequence[Cue]]) -> Array:
    """(2, n, a) kilograms in the left and the right hand, from each agent's cues."""
    held = np.zeros((2, *path.yaw.shape))
    for agent, own in enumerate(cues):
        for hold in (each for each in holds_of(own) if each.cue.mass):
            inside = np.minimum(path.times - hold.start, hold.end - path.times)
            held[hold.cue.side, :, agent] += hold.cue.mass * ease(inside, 0, 0.7)
    return held
