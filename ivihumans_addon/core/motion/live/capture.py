"""Captured motion from any humanoid skeleton, as postures of the reference body."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...geometry import length, unit, wrapped
from ...problems import AuthoringError
from .. import rotations
from ..pose import FEET, SHOULDERS, Physique, Placement, Poses
from ..rigs.fitting import Fit
from ..rigs.mapping import REQUIRED, label, map_bones
from ..rigs.rig import BoneMap, Rig
from ..rigs.source import STUDIED, Source, source_of
from ..rigs.t_pose import motion_frames, watched_bones
from ..signals import ease
from ..skeleton import BODY_JOINTS, INDEX
from .bvh import Bvh
from .inference import ARMS, LEGS, Effector, bend_limb
from .reference import HIPS, REFERENCE, carried, relaxed, seen_from, travel_of

_Y_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])
_ABOVE_THE_ARMS = [*range(1, INDEX["upper_chest"] + 1), *SHOULDERS]
_BATCH = 1000  # frames
_SEAM = 0.5  # seconds over which a loop's end fades into its beginning
_GOING = 0.5  # metres between a capture's ends, beyond which each lap goes on from the last


@dataclass(frozen=True, eq=False)
class Capture:
    """It starts at the stage's origin, facing -Y."""

    poses: Poses
    frame_time: float  # seconds
    fingers: bool  # whether they were captured

    @property
    def seconds(self) -> float:
        return len(self.poses.shift) * self.frame_time

    def at(self, time: float) -> Poses:
        """One pose. Past its end it plays again."""
        last = len(self.poses.shift) - 1
        lap, into = divmod(time, self.seconds)
        place = min(into / self.frame_time, last)
        pose = _mixed(self._row(int(place)), self._row(min(int(place) + 1, last)), place % 1)
        end = self._row(last)
        onward = travel_of(end) * (1, 1, 0) * (np.hypot(*end.shift[0, :2]) > _GOING)
        if lap and into < (seam := min(_SEAM, self.seconds)):
            end, start, left = seen_from(end, onward), self._row(0), 1 - ease(into, 0, seam)
            pose.angles[:] += left * wrapped(end.angles - start.angles)
            pose.shift[:] += left * (end.shift - start.shift)
        return carried(pose, lap * onward)

    def _row(self, row: int) -> Poses:
        return self.poses.rows(slice(row, row + 1))


def _mixed(first: Poses, second: Poses, share: float) -> Poses:
    angles = first.angles + share * wrapped(second.angles - first.angles)
    return Poses(angles, first.shift + share * (second.shift - first.shift))


def performed(bvh: Bvh) -> tuple[Fit, Iterator[Poses]]:
    """The performer's own body, and its poses in batches, without any T-pose."""
    bones = _bones(bvh.rig)
    watched = watched_bones(bones)
    points = np.concatenate([batch[..., :3, 3][:, watched] for batch in _batches(bvh)])
    frames = motion_frames(points, bvh.rig.heads[watched], bvh.frame_time)
    bvh = replace(bvh, values=bvh.values[frames])
    source = _source(bvh, bones)
    return source.fit, map(source.poses, _batches(bvh))


def capture_of(bvh: Bvh) -> Capture:
    """Any unit, up axis, rest pose and proportions. Feet stay where the performer's were."""
    fit, batches = performed(bvh)
    poses = Poses.joined([_retargeted(fit.physique, each) for each in batches])
    poses = seen_from(poses, travel_of(poses)[:1])
    # Files differ on whether the root's channels include its offset, so the feet find the floor.
    placement = Placement(REFERENCE, poses)
    ankles = np.minimum(*(placement.position(foot)[:, 2] for foot in FEET))
    poses.shift[:, 2] += REFERENCE.skeleton.joints[FEET[0], 2] - np.percentile(ankles, 10)
    fingers = max(fit.bones) >= BODY_JOINTS
    if not fingers:
        poses.angles[BODY_JOINTS:] = relaxed().angles[BODY_JOINTS:]
    poses.limit(slice(1, None))
    return Capture(poses, bvh.frame_time, fingers)


def _batches(bvh: Bvh) -> Iterator[Array]:
    for start in range(0, len(bvh.values), _BATCH):
        yield bvh.matrices(slice(start, start + _BATCH))


def _bones(rig: Rig) -> BoneMap:
    extent = np.ptp(rig.heads, axis=0)
    bones = map_bones(rig, _Y_UP if extent[1] >= extent[2] else np.eye(3))
    if missing := [label(joint) for joint in REQUIRED if joint not in bones]:
        raise AuthoringError(
            f"BVH file '{rig.name}' has no joint that can be told to be its "
            f"{', '.join(missing)}. Name the joints as Mixamo or Rigify does."
        )
    return bones


def _source(bvh: Bvh, bones: BoneMap) -> Source:
    frames = bvh.matrices(slice(None, None, math.ceil(len(bvh.values) / STUDIED)))
    extent = float(np.ptp(frames[0, list(bones.values()), :3, 3], axis=0).max())
    try:
        return source_of(bvh.rig, bones, 1.6 / max(extent, 1e-9), frames)
    except AuthoringError as error:
        cause = str(error).rpartition(". ")[0]
        cause = cause.replace(f"Armature '{bvh.rig.name}'", "It")
        cause = cause.replace(f" of armature '{bvh.rig.name}'", "")
        raise AuthoringError(
            f"BVH file '{bvh.rig.name}' is no humanoid. {cause}. "
            "Export it again, with the joints named as Mixamo or Rigify does."
        ) from error


def _retargeted(source: Physique, own: Poses) -> Poses:
    """Elbows and knees are bent anew, since a capture's are seldom hinges."""
    scale, theirs = REFERENCE.leg / source.leg, Placement(source, own)
    pelvis = (theirs.position(LEGS[0][0]) + theirs.position(LEGS[1][0])) / 2
    to_pelvis = REFERENCE.bone(LEGS[0][0]) * (0, 1, 1)
    shift = scale * pelvis - rotations.rotate(theirs.rotation(0), to_pelvis) - HIPS
    # With other hips, a foot may be out of reach until they come down a little.
    placed = Placement(REFERENCE, Poses(own.angles, shift))
    legs = (placed.position(leg[0]) - scale * theirs.position(leg[2]) for leg in LEGS)
    shift[:, 2] -= np.maximum(np.maximum(*map(length, legs)) - REFERENCE.leg, 0)
    poses = Poses(own.angles.copy(), shift)
    poses.limit(_ABOVE_THE_ARMS)
    ours = Placement(REFERENCE, Poses(own.angles, shift))
    for limb in (*ARMS, *LEGS):
        placement, back = (ours, 0.02) if limb in ARMS else (theirs, -0.2)
        root, hinge, tip = (placement.position(joint) for joint in limb)
        along = unit(tip - root)
        pole = hinge - root - along * np.einsum("ni,ni->n", hinge - root, along)[:, None]
        # A straight limb points the way that its upper bone does, and a knee mostly so.
        pole += rotations.rotate(placement.rotation(limb[0]), rotations.Y) * back
        # An arm points as it did, even where a limit has held its shoulder back.
        tip = (
            tip - root + Placement(REFERENCE, poses).position(limb[0])
            if limb in ARMS
            else scale * tip
        )
        bend_limb(poses, limb, Effector(tip, placement.rotation(limb[2])), pole)
    return poses
