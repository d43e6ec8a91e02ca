"""Read the motion of someone else's skeleton, whatever its rest pose and whichever way is up."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from ...problems import AuthoringError
from .. import rotations
from ..pose import FEET, LOWER_LEGS, UPPER_ARMS, UPPER_LEGS, Poses
from ..rotations import Z
from ..skeleton import INDEX, JOINTS, LIMITS
from .fitting import Fit, fit_rig
from .mapping import check_map, label
from .retarget import from_bones
from .rig import BoneMap, Rig
from .standing import nearest_axis, standing_rig, stands

STUDIED = 400  # frames, which are enough to tell how a skeleton is built
_JUDGED = [*range(1, INDEX["head"] + 1), *UPPER_ARMS, *UPPER_LEGS, *LOWER_LEGS, *FEET]
_UNNATURAL = np.radians(45)  # past a joint's limit, for most of the time


@dataclass(frozen=True, eq=False)
class Source:
    fit: Fit
    level: Array  # (3, 3) turns the space of the motion so that Z is up

    def poses(self, matrices: Array) -> Poses:
        """From (n, b, 4, 4) posed bones."""
        return from_bones(self.fit, _turned(self.fit.axes.T @ self.level, matrices))


def source_of(
    rig: Rig, bones: BoneMap, scale: float, matrices: Array, up: Array | None = None
) -> Source:
    """`matrices` (n, b, 4, 4) are frames from all through the motion. `up` is the likeliest way.

    An error's last sentence is its mend for an armature in the scene.
    """
    check_map(rig, bones)
    points = matrices[..., :3, 3][:, list(bones.values())]
    at = dict(zip(bones, points.swapaxes(0, 1), strict=True))
    skinned, fits = len(rig.skin) > 0, []
    if skinned or stands(rig, bones):
        fits.append(fit_rig(rig, bones, scale))
    if up is None and fits:
        up = fits[0].axes[2]
    level = _levelling(up if skinned and up is not None else _up(at, points, up))
    if skinned:  # its rest pose is the mesh's, and its maker saw what the motion looks like
        return Source(fits[0], level)
    if fits and not _strained(source := Source(fits[0], level), matrices):
        return source
    stood = standing_rig(rig, bones, _turned(level, matrices))
    source = Source(fit_rig(stood, bones, scale), level)
    if joint := _strained(source, matrices):
        raise AuthoringError(
            f"Armature '{rig.name}' turns its {label(joint)} as no person can, so its bones may "
            "be mirrored or mistaken. Check them under Agents > Body > Bones."
        )
    return source


def _turned(turn: Array, matrices: Array) -> Array:
    whole = np.eye(4)
    whole[:3, :3] = turn
    return whole @ matrices


def _levelling(up: Array) -> Array:
    return (
        rotations.to_matrix(rotations.between(up, Z)) if up[2] > -0.99 else np.diag([1, -1, -1.0])
    )


def _up(at: dict[str, Array], points: Array, likeliest: Array | None) -> Array:
    """The likeliest way if the body ever stands along it. Else one that has a floor under it."""
    body = at["head"] - (at["left_foot"] + at["right_foot"]) / 2
    if likeliest is not None and (unit(body) @ likeliest).max() > 0.7:
        return likeliest
    standing, height = nearest_axis(unit(body).mean(axis=0)), max(length(body).max(), 1e-9)

    def floored(up: Array, depth: float) -> bool:
        lowest = (points @ up).min(axis=1) / height
        return bool(np.mean((lowest > -depth) & (lowest < 0.15)) > 0.6)

    if floored(standing, 0.05):
        return standing
    lying = [rotations.Y, Z] if likeliest is None else [likeliest]
    return next((up for up in lying if floored(up, 0.02)), standing)


def _strained(source: Source, matrices: Array) -> str:
    """The joint that is furthest past its limits, if that is too far to be believed."""
    angles, limits = source.poses(matrices).angles[_JUDGED], LIMITS[_JUDGED, None]
    past = np.median(length(angles - np.clip(angles, limits[..., 0], limits[..., 1])), axis=1)
    return JOINTS[_JUDGED[int(past.argmax())]] if not past.max() <= _UNNATURAL else ""
