"""Play a clip on the legs with its feet planted, on any body and any ground."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit
from .clips import Clip
from .cues import Cue
from .feet import Foot, sole_points
from .heights import Heights
from .limbs import hinge_angles, lower_hips
from .lying import under_the_trunk
from .mixer import Layer
from .path import Path
from .pose import FEET, LOWER_LEGS, TOES, UPPER_LEGS, Physique, Placement, Poses
from .rotations import X, Y, Z, between, inverse, multiply, rotate, to_angles
from .signals import ease, hump, mix, smooth, smooth_above, spans, widen, window
from .skeleton import Part
from .terrain import heights_at

LEGS = [Part.LEFT_LEG, Part.RIGHT_LEG]
LEG_JOINTS = [*UPPER_LEGS, *LOWER_LEGS, *FEET, *TOES]

_FADE = 0.3  # seconds, and the time of a step into or out of the clip's stance
_STEP, _DRAGGED = 0.18, 0.35  # lengths of the leg
_KNEE = 0.04  # metres of flesh round it
_KERB = 0.25  # metres from the root's height, past which a surface is not the ground


@dataclass(frozen=True, eq=False)
class PlayedClip:
    """One cue's clip."""

    layers: list[Layer]  # the first has all of the cue's parts
    down: Array  # (2, r) bool: the clip has that foot on the ground


def play_clip(
    cue: Cue, clip: Clip, path: Path, physique: Physique, rows: slice, rank: int
) -> PlayedClip:
    """If the agent walks and the clip does not keep up, the gait has the legs meanwhile."""
    times = path.times[rows]
    weight = cue.weight * window(times, cue.start, cue.end, _FADE)
    poses, down = clip.played(times - cue.start, physique)
    if cue.weight < 1:  # A share of a turn must not leap. A whole turn must not be wound back.
        poses.angles[0, :, 2] = np.unwrap(poses.angles[0, :, 2])
    kept = np.ones(len(times))
    if len(times) and not cue.parts.isdisjoint(LEGS) and _drags(path, physique, rows, poses, down):
        walking = widen(ease(path.speed, 0.05, 0.2), 2 * _FADE * path.rate)
        kept -= smooth(walking, _FADE / 2 * path.rate)[rows]
        kept[kept < 1e-6] = 0
    shares = (kept, cue.parts), (1 - kept, cue.parts - set(LEGS))
    layers = [Layer(poses, rows, weight * s, parts, rank, in_place=True) for s, parts in shares]
    return PlayedClip(layers, down)


def _drags(path: Path, physique: Physique, rows: slice, poses: Poses, down: Array) -> bool:
    placement = Placement(physique, poses)
    for side, toes in enumerate(TOES):
        places = path.position[rows] + turned(placement.position(toes), path.yaw[rows])
        for first, last in spans(down[side]):
            if length(np.ptp(places[first:last, :2], axis=0)) > _DRAGGED * physique.leg:
                return True
    return False


def plant_clips(
    path: Path,
    physique: Physique,
    poses: Poses,
    feet: Sequence[Foot],
    plays: Sequence[PlayedClip],
    shares: Array,
    ground: Heights,
) -> None:
    """Hold still each foot that is down, in place. `shares` (2, n) of the legs are the clips'."""
    if not shares.any():
        return
    keep_off_the_ground(path, physique, poses, ease(shares.max(axis=0), 0, 0.1))
    placement, planted = Placement(physique, poses), []
    half_a_foot = physique.flesh.half_a_foot if physique.flesh else 0.0
    for side, (gait, share) in enumerate(zip(feet, shares, strict=True)):
        joint, toes = FEET[side], poses.angles[TOES[side], :, 0]
        swing = np.zeros(len(share))
        placed = placement.position(joint), placement.rotation(joint)
        foot = Foot(*placed, gait.yaw, toes, swing, gait.footing)
        down = ((gait.swing == 0) | (share > 0.9)) & (
            _down(plays, side, len(share)) | (share < 0.1)
        )
        lift = _step_into_stance(path, physique, side, share, foot.ankle - gait.ankle, down)
        soles = turned(sole_points(physique, side, foot), path.yaw) + path.position
        rolled = ease(np.abs(rotate(foot.rotation, X)[:, 2]), 0.3, 0.9)  # onto its side
        depth = _depth(path, soles, ground) + rolled * half_a_foot
        depth *= ease(share, 0, 0.1)
        mend = _bridged(
            np.column_stack([_unslid(soles, down, share > 0), depth]), down | (share == 0)
        )
        mend[:, 2] = np.maximum(mend[:, 2], depth + _clearance(path, physique, down) * share) + lift
        foot.ankle[:] += turned(mend, -path.yaw)
        swing[:] = 0.5 * (1 - smooth(widen(down.astype(float), 0.1 * path.rate), 0.1 * path.rate))
        planted.append(foot)
    lower_hips(physique, poses, planted, 1 - ease(shares.max(axis=0), 0, 0.1), path.rate)
    # Feet that are down may have drawn the hips after them.
    keep_off_the_ground(path, physique, poses, ease(shares.max(axis=0), 0, 0.1))
    for side, foot in enumerate(planted):
        _bend_leg(physique, poses, side, foot, ease(shares.max(axis=0), 0, 0.02))


def keep_off_the_ground(path: Path, physique: Physique, poses: Poses, weight: Array) -> None:
    """Lying or kneeling, a body of other proportions than the clip's would sink."""
    placement = Placement(physique, poses)
    knees = [placement.position(knee)[:, 2] - _KNEE * physique.size for knee in LOWER_LEGS]
    depth = -np.min([under_the_trunk(physique, poses), *knees], axis=0).clip(max=0)
    poses.shift[:, 2] += smooth_above(depth, 0.1 * path.rate) * weight


def _clearance(path: Path, physique: Physique, down: Array) -> Array:
    """(n,) metres under a foot that is not down, so that it steps where the clip has it skim."""
    clear = np.zeros(len(down))
    for first, last in spans(~down):
        inside = np.minimum(np.arange(last - first) + 1, np.arange(last - first, 0, -1))
        clear[first:last] = np.tanh(inside / (0.05 * path.rate))
    return 0.025 * physique.size * clear


def _down(plays: Sequence[PlayedClip], side: int, count: int) -> Array:
    """(n,) whether the clips, by their weights, have a foot on the ground."""
    votes = np.zeros(count)
    for play in plays:
        if LEGS[side] in (layer := play.layers[0]).parts:
            votes[layer.rows] += layer.weight * np.where(play.down[side], 1, -1)
    return votes >= 0


def _step_into_stance(
    path: Path, physique: Physique, side: int, share: Array, gap: Array, down: Array
) -> Array:
    """(n,) metres of lift, for a foot that the clip stands far from the agent's. Amends `down`."""
    lift, count = np.zeros(len(share)), round(_FADE * path.rate)
    for first, last in spans(share > 0).tolist():
        full = first + np.flatnonzero(share[first:last] > 0.95 * share[first:last].max())
        # One foot goes after the other, if there is time.
        wait = count * (last - first >= 4 * count)
        for row, start in (
            (full[0], first + wait * side),
            (full[-1], last - count - wait * (1 - side)),
        ):
            rows = slice(max(start, first), min(start + count, last))
            if down[rows].all() and length(gap[row, :2]) > _STEP * physique.leg:
                down[rows] = False
                lift[rows] = 0.06 * physique.leg * hump(np.linspace(0, 1, len(lift[rows])), 1, 1)
    return lift


def _depth(path: Path, soles: Array, ground: Heights) -> Array:
    """(n,) how far the sole is under the ground, from its (3, n, 3) points."""
    probes, root = soles.copy(), path.position[:, 2]
    probes[..., 2] = root + _KERB
    heights = heights_at(ground, probes, path.carried)
    heights = np.where((heights > root - _KERB) & ~path.level, heights, root)
    return (heights - soles[..., 2]).max(axis=0)


def _unslid(soles: Array, down: Array, played: Array) -> Array:
    """(n, 2) what takes the slip out of each contact. One that the gait shares keeps its place."""
    bearing = np.exp((soles[..., 2].min(axis=0) - soles[..., 2]) / 0.004)[..., None]
    slips = (np.diff(soles[..., :2], axis=1, prepend=soles[:, :1, :2]) * bearing).sum(axis=0)
    mend = -np.cumsum(slips / bearing.sum(axis=0), axis=0)
    for first, last in spans(down):
        own, fixed = mend[first:last], np.flatnonzero(~played[first:last])
        for axis in own.T:
            axis -= (
                np.interp(range(len(own)), fixed, axis[fixed]) if len(fixed) else np.median(axis)
            )
    return mend * (down & played)[:, None]


def _bridged(values: Array, known: Array) -> Array:
    """(n, 3) with the gaps between known rows eased across."""
    for first, last in spans(~known):
        start, end = values[max(first - 1, 0)], values[min(last, len(values) - 1)]
        values[first:last] = mix(start, end, ease(np.arange(first, last), first - 1, last)[:, None])
    return values


def _bend_leg(physique: Physique, poses: Poses, side: int, foot: Foot, weight: Array) -> None:
    """Put the ankle on the foot's, with the knee pointing the way that it does."""
    placement, joints = Placement(physique, poses), [UPPER_LEGS[side], LOWER_LEGS[side], FEET[side]]
    hip, knee, ankle = (placement.position(joint) for joint in joints)
    upper, lower = physique.span(joints[1]), physique.span(joints[2])
    was, aim = unit(ankle - hip), unit(foot.ankle - hip)
    pole = knee - hip - rotate(placement.rotation(joints[0]), Y) * 0.1 * upper
    pole = rotate(between(was, aim), unit(pole - was * (pole * was).sum(axis=1, keepdims=True)))
    lead = hinge_angles(length(foot.ankle - hip), upper, lower)[1][:, None]
    along = aim * np.cos(lead) + pole * np.sin(lead)
    # A knee that would go into the floor lies on it.
    rise = np.clip((_KNEE * physique.size - hip[:, 2:]) / upper, along[:, 2:], 1)
    along = unit(along * (1, 1, 0) + 1e-9) * np.sqrt(1 - rise**2) + rise * Z
    thigh = multiply(between(unit(knee - hip), along), placement.rotation(joints[0]))
    down = unit(foot.ankle - hip - upper * along)
    shin = multiply(between(unit(ankle - knee), down), placement.rotation(joints[1]))
    chain = placement.rotation(0), thigh, shin, foot.rotation
    angles = [to_angles(multiply(inverse(chain[n]), chain[n + 1])) for n in range(3)]
    poses.angles[joints] = mix(poses.angles[joints], np.array(angles), weight[:, None])
