"""Users' clips on the canonical skeleton: measured once, then played on any body."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, wrapped
from . import rotations
from .gait import arm_clearance
from .lying import under_the_trunk
from .pose import FEET, LOWER_ARMS, SIGNS, TOES, UPPER_ARMS, Physique, Placement, Poses
from .rotations import Z, about, multiply
from .signals import ease, smooth, spans, widen


@dataclass(frozen=True, eq=False)
class Clip:
    """Evenly sampled poses that face -Y."""

    poses: Poses  # with the hips' shift in lengths of the leg
    duration: float  # seconds from the first sample to the last
    clearance: float  # radians by which the arms of its own body stand out
    down: Array  # (2, n) bool: that foot is on the ground, in the samples as they were read
    rests: Array | None = None  # (n,) 1 where its own trunk is on the ground, if it ever is

    @property
    def is_low(self) -> bool:
        """It lies, kneels or sits at some time, so no standing legs could go with it."""
        return self.rests is not None or bool(self.poses.shift[:, 2].min() < -0.35)

    def at(self, shares: Array, physique: Physique) -> Poses:
        """The poses at (n,) shares of the clip's length, for this body."""
        poses = self.poses.at(np.clip(shares, 0, 1 - 1e-9) * (len(self.poses.shift) - 1))
        angles = poses.angles
        wider = arm_clearance(physique) - self.clearance
        for joint, sign in zip(UPPER_ARMS, SIGNS, strict=True):
            hanging = ease(length(angles[joint, :, :2]), 1.5, 0.7)
            angles[joint, :, 1] -= sign * wider * hanging
        poses = Poses(angles, physique.leg * poses.shift)
        if self.rests is not None:
            rests = np.interp(shares, np.linspace(0, 1, len(self.rests)), self.rests)
            poses.shift[:, 2] -= rests * under_the_trunk(physique, poses)
        return poses

    def looped(self, times: Array, physique: Physique) -> Poses:
        return self.at(times / self.duration % 1, physique)

    def played(self, times: Array, physique: Physique) -> tuple[Poses, Array]:
        """From its start, with its feet at the root, and (2, n) whether each of them is down.

        A clip that ends as it begins repeats; any other holds its last pose.
        """
        seam = np.abs(self.poses.angles[:, 0] - self.poses.angles[:, -1]).max()
        shares = times / self.duration % 1 if seam < 0.05 else np.minimum(times / self.duration, 1)
        poses, start = (
            self.at(shares, physique),
            Placement(physique, self.at(np.zeros(1), physique)),
        )
        poses.shift[:, :2] -= np.mean([start.position(foot)[0, :2] for foot in FEET], axis=0)
        # The hips' angles leap where the body is upside down, so their rotations are blended.
        places, hips = (
            shares * (self.down.shape[1] - 1),
            rotations.from_angles(self.poses.angles[0]),
        )
        before = np.minimum(places.astype(np.int64), len(hips) - 2)
        turns = rotations.blend(hips[before], hips[before + 1], places - before)
        poses.angles[0] = rotations.to_angles(turns)
        return poses, self.down[:, places.round().astype(np.int64)]


def clip_of(physique: Physique, poses: Poses, duration: float) -> Clip:
    """Poses read from a rig, stood on the ground at the root and turned to face forwards."""
    hips = rotations.from_angles(poses.angles[0])
    lefts = rotations.rotate(hips, rotations.X)
    left = lefts.mean(axis=0)
    left = left if length(left[:2]) > 0.7 else lefts[0]  # One that turns round has no usual way.
    askew = float(np.arctan2(left[1], left[0]))
    angles = poses.angles.copy()
    angles[0] = rotations.to_angles(multiply(about(Z, -askew), hips))
    hinge_elbows(angles)
    angles[..., 2] = np.unwrap(angles[..., 2], axis=1)
    shift, rate = turned(poses.shift, -askew), (len(hips) - 1) / duration
    soles = soles_of(physique, Poses(angles, shift))
    floor = _floor(soles[..., 2].min(axis=(0, 1)), np.gradient(shift[:, 2]) * rate / physique.leg)
    down = _contacts((soles - floor * Z) / physique.leg, rate)
    # It is kept on the spot. Its travel is taken out while it steps, and not while it stands.
    stepping = smooth(widen(np.where(down.all(axis=0), 0.0, 1.0), 0.2 * rate), 0.2 * rate) + 1e-4
    gone = np.cumsum(stepping) - stepping[0]
    shift[:, :2] -= np.outer(gone / gone[-1], shift[-1, :2] - shift[0, :2])
    shift[:, 2] -= floor
    ankles = [Placement(physique, Poses(angles, shift)).position(foot) for foot in FEET]
    shift[:, :2] -= np.mean(ankles, axis=(0, 1))[:2]
    gaps = under_the_trunk(physique, Poses(angles, shift))
    usual = under_the_trunk(physique, Poses.zero(1))
    rests = smooth(ease(gaps / np.maximum(usual, 1e-3), 0.32, 0.1), 0.1 * rate)
    poses, clearance = Poses(angles, shift / physique.leg), arm_clearance(physique)
    return Clip(poses, duration, clearance, down, rests=rests if rests.max() > 0.9 else None)


def hinge_elbows(angles: Array) -> None:
    """An elbow that bends sideways has the upper arm twisted to suit it, in place."""
    for upper, lower in zip(UPPER_ARMS, LOWER_ARMS, strict=True):
        x, y = angles[lower, :, 0], angles[lower, :, 1]
        twist: Array = np.arctan2(-y, -x) * ease(np.abs(y), 0.05, 0.3)
        angles[upper, :, 2] = wrapped(angles[upper, :, 2] + twist)
        bend = multiply(about(Z, -twist), rotations.from_angles(angles[lower]))
        angles[lower] = rotations.to_angles(bend)


def _floor(lowest: Array, rising: Array) -> float:
    """A low height of the feet. Moments of rest count most, since a clip may sink between keys."""
    order = np.argsort(lowest)
    weights = np.cumsum(1 / (0.03 + np.abs(rising[order])))
    return float(lowest[order][np.searchsorted(weights, 0.15 * weights[-1])])


def _contacts(soles: Array, rate: float) -> Array:
    """(2, n) whether each foot is down, from `soles_of` in lengths of the leg above the ground."""
    heights, places = soles[..., 2], np.moveaxis(soles[..., :2], 2, 0)
    velocity = smooth(np.gradient(places, axis=0).reshape(len(places), -1), 0.04 * rate) * rate
    velocity = np.moveaxis(velocity.reshape(places.shape), 0, 2)
    # Under a walk that is made on the spot, the ground goes by.
    lowest = (heights == heights.min(axis=(0, 1))) & (heights < 0.03)
    ground = np.median(velocity[lowest], axis=0) if lowest.any() else np.zeros(2)
    speed = np.where(heights < 0.07, length(velocity - ground), np.inf).min(axis=1)
    down = speed < max(0.45, 0.5 * length(ground))
    for side, own in enumerate(down):
        for first, last in spans(own):
            if length(ground) < 0.2 and speed[side, first:last].sum() / rate > 0.25:
                own[first:last] = speed[side, first:last] < 0.1  # It is slid on purpose.
        for first, last in spans(heights[side].min(axis=0) < 0.02):  # A small skid is a fault.
            own[first:last] |= speed[side, first:last].sum() / rate < 0.25
        for first, last in spans(~own):
            own[first:last] = last - first < 0.08 * rate
    return down


def loop_of(clip: Clip) -> Clip:
    """The clip with any difference between its ends spread through it."""
    return replace(clip, poses=clip.poses.closed())


def soles_of(physique: Physique, poses: Poses) -> Array:
    """(2, 2, n, 3) the heel and the ball of each foot."""
    placement, skeleton = Placement(physique, poses), physique.skeleton
    return np.array(
        [
            [
                placement.point(joint, skeleton.contacts[side, contact] - skeleton.joints[joint])
                for contact, joint in enumerate((FEET[side], TOES[side]))
            ]
            for side in range(2)
        ]
    )
