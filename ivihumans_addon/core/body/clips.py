"""Users' clips on the canonical skeleton: measured once, then played on any body."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..geometry import length, turned
from ..problems import AuthoringError
from . import rotations
from .gait import arm_clearance
from .pose import FEET, SIGNS, TOES, UPPER_ARMS, Physique, Placement, Poses
from .rotations import Z, about, multiply
from .signals import ease, spans


@dataclass(frozen=True, eq=False)
class Clip:
    """Evenly sampled poses that face -Y. A stride begins with the left foot in mid-stance."""

    poses: Poses  # with the hips' shift in lengths of the leg
    duration: float  # seconds from the first sample to the last
    clearance: float  # radians by which the arms of its own body stand out
    stride: float = 0.0  # lengths of the leg covered, if it is one stride of a walk or run

    def at(self, shares: Array, physique: Physique) -> Poses:
        """The poses at (n,) shares of the clip's length, for this body."""
        poses = self.poses.at(np.clip(shares, 0, 1 - 1e-9) * (len(self.poses.shift) - 1))
        angles = poses.angles
        wider = arm_clearance(physique) - self.clearance
        for joint, sign in zip(UPPER_ARMS, SIGNS, strict=True):
            hanging = ease(length(angles[joint, :, :2]), 1.5, 0.7)
            angles[joint, :, 1] -= sign * wider * hanging
        return Poses(angles, physique.leg * poses.shift)

    def looped(self, times: Array, physique: Physique) -> Poses:
        return self.at(times / self.duration % 1, physique)

    def played(self, times: Array, physique: Physique) -> Poses:
        """From its start. A clip that ends as it begins repeats; any other holds its last pose."""
        seam = np.abs(self.poses.angles[:, 0] - self.poses.angles[:, -1]).max()
        if seam < 0.05:
            return self.looped(times, physique)
        return self.at(times / self.duration, physique)

    def stance(self, physique: Physique) -> Array:
        """(2, 3) the x, y and yaw at which each foot stands, on average."""
        placement = Placement(physique, self.at(np.linspace(0, 1, 16), physique))
        places = np.array([placement.position(foot).mean(axis=0) for foot in FEET])
        for side, foot in enumerate(FEET):
            left = rotations.rotate(placement.rotation(foot), rotations.X).mean(axis=0)
            places[side, 2] = np.arctan2(left[1], left[0])
        return places

    def speed(self, physique: Physique) -> float:
        """Metres a second at which this body travels when the clip plays at its own rate."""
        return self.stride * physique.leg / self.duration


@dataclass(frozen=True, eq=False)
class Repertoire:
    """One agent's clips. The procedural motion serves for any that it lacks."""

    walk: Clip | None = None
    run: Clip | None = None
    idle: Clip | None = None
    sit: Clip | None = None
    gestures: Mapping[str, Clip] = field(default_factory=dict)


def clip_of(physique: Physique, poses: Poses, duration: float) -> Clip:
    """Poses read from a rig, stood on the ground at the root and turned to face forwards."""
    hips = rotations.from_angles(poses.angles[0])
    left = rotations.rotate(hips, rotations.X).mean(axis=0)
    askew = float(np.arctan2(left[1], left[0]))
    angles = poses.angles.copy()
    angles[0] = rotations.to_angles(multiply(about(Z, -askew), hips))
    angles[..., 2] = np.unwrap(angles[..., 2], axis=1)
    shift = turned(poses.shift, -askew)
    shift[:, :2] -= np.linspace(shift[0, :2], shift[-1, :2], len(shift))
    soles = _soles(physique, Poses(angles, shift))
    shift[:, 2] -= np.percentile(soles[..., 2].min(axis=(0, 1)), 10)
    ankles = [Placement(physique, Poses(angles, shift)).position(foot) for foot in FEET]
    shift[:, :2] -= np.mean(ankles, axis=(0, 1))[:2]
    return Clip(Poses(angles, shift / physique.leg), duration, arm_clearance(physique))


def loop_of(clip: Clip) -> Clip:
    """The clip with any difference between its ends spread through it."""
    return replace(clip, poses=clip.poses.closed())


def stride_of(clip: Clip, physique: Physique, name: str) -> Clip:
    """One stride of a walk or a run, in place or with root motion, measured from its feet."""
    soles = _soles(physique, clip.at(np.linspace(0, 1, len(clip.poses.shift)), physique))
    lead = soles[1, 1, :, 1] - soles[0, 1, :, 1]
    strides = spans(lead > lead.mean() + 0.5 * lead.std())[:, 0]
    strides = strides[strides > 0] / (len(lead) - 1)
    shares = np.linspace(0, 1, 65)
    start, end = strides[len(strides) // 2 - 1 :][:2] if len(strides) > 1 else (0.0, 1.0)
    poses = clip.at(start + shares * (end - start), physique)
    poses = Poses(poses.angles, poses.shift / physique.leg)
    cycle = loop_of(Clip(poses, clip.duration * (end - start), clip.clearance))

    soles = _soles(physique, cycle.at(shares, physique))
    heights = soles[..., :-1, 2]
    down = heights < heights.min(axis=(1, 2), keepdims=True) + 0.03 * physique.leg
    stride = float(np.median(np.diff(soles[..., 1])[down])) * (len(shares) - 1) / physique.leg
    if stride < 0.3:
        raise AuthoringError(
            f"The feet in action '{name}' do not step forwards. "
            "Choose another action, or use this one for idling or as a gesture."
        )
    turns = np.exp(2j * np.pi * shares[:-1])
    stance = np.angle(turns @ down[0].any(axis=0) - turns @ down[1].any(axis=0)) / (2 * np.pi)
    poses = cycle.at((shares + stance) % 1, physique)
    poses.shift[:, :2] -= poses.shift[:, :2].mean(axis=0)
    return replace(cycle, poses=Poses(poses.angles, poses.shift / physique.leg), stride=stride)


def _soles(physique: Physique, poses: Poses) -> Array:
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
