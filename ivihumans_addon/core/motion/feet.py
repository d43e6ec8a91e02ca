"""How a foot rolls over its footprint and swings to the next."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit, vectors
from . import rotations
from .footsteps import Footsteps, Prints
from .heights import Heights
from .path import Path
from .pose import FEET, TOES, Physique
from .rotations import X, Z, about, multiply, rotate
from .signals import ease, hump, mix, smooth_above, widen
from .terrain import heights_at

_CLEARANCE = 0.02  # metres under the sole in mid-swing
_ROLL = 2.15  # the heel rises as this power of time


@dataclass(frozen=True, eq=False)
class Foot:
    """Where a foot should be, in the root's frame. The arrays are changed in place."""

    ankle: Array  # (n, 3)
    rotation: Array  # (n, 4)
    yaw: Array  # (n,)
    toes: Array  # (n,) radians about X
    swing: Array  # (n,) 0 on the ground, then rising to 1 through the swing

    @property
    def aloft(self) -> Array:
        """(n,) 0 on the ground and 1 in mid-swing."""
        return np.sin(np.pi * self.swing) ** 2


def move_foot(path: Path, physique: Physique, steps: Footsteps, side: int) -> Foot:
    prints, times, size = steps.prints[side], path.times, physique.size
    now = np.searchsorted(prints.land, times, "right") - 1
    following = np.minimum(np.arange(len(prints.land)) + 1, len(prints.land) - 1)
    then = following[now]
    run = path.at(steps.running, prints.lift)
    climb = (prints.position[following] - prints.position)[:, 2] / size
    strike, push = _pitches(path, physique, prints, run, climb)
    stance = prints.lift - prints.land
    flatten = np.minimum(0.24 * stance, 0.16)
    rise = np.minimum(0.52 * stance, 0.42)
    flight = np.maximum(prints.land[following] - prints.lift, 1e-3)
    swing = np.clip((times - prints.lift[now]) / flight[now], 0, 1)
    airborne = swing > 0

    rising = np.clip((times - prints.lift[now]) / rise[now] + 1, 0, 1)
    pitch = strike[now] * (1 - ease(times - prints.land[now], 0, flatten[now]))
    pitch += push[now] * rising**_ROLL

    # The swing is a cubic from the roll's end, at the roll's speed, to the next heel strike.
    lying = multiply(rotations.between(Z, prints.normal), about(Z, prints.yaw))
    pace = np.minimum(_ROLL * flight / rise, 4.0) * push
    leaving = prints.position + rotate(lying, _rolled(physique, side, push))
    onwards = prints.position + rotate(lying, _rolled(physique, side, push + 1e-3 * pace))
    arriving = (prints.position + rotate(lying, _rolled(physique, side, strike)))[following]
    progress, launch = ease(swing), swing * (1 - swing) ** 2
    # A runner's foot keeps a more even pace, or it would outrun the leg at both ends.
    even = swing + (swing**9 * (1 - swing) - swing * (1 - swing) ** 9)
    # Up a stair the foot rises before it goes on; down one it is over the tread before it drops.
    stair = (np.clip(climb / 0.15, -1, 1) * (prints.normal[:, 2] > 0.995))[now]
    onward = ease(swing, 0.24 * np.maximum(stair, 0), 1 + 0.14 * np.minimum(stair, 0))
    onward = mix(onward, even, 0.65 * run[now] * (1 - np.abs(stair)))
    upward = ease(swing, -0.1 * np.minimum(stair, 0), 1 - 0.3 * np.maximum(stair, 0))
    ankle = mix(leaving[now], arriving[now], vectors(onward, onward, upward))
    ankle += 1e3 * (onwards - leaving)[now] * launch[:, None]
    stride = length(arriving - leaving) / size
    kick = run * np.clip(0.13 * (stride - 0.9), 0.03, 0.4)
    arc = hump(swing, 1.35, 2.2)
    knee_lift = np.clip(0.03 * stride, 0.012, 0.045)[now] * hump(swing, 1.3, 3.2)
    ankle[:, 2] += size * (knee_lift + kick[now] * arc)
    flying = (
        mix(push[now], strike[then], ease(swing, 0, 0.9))
        + pace[now] * launch * (1 - swing) ** 2
        + 1.7 * kick[now] * arc
    )

    grounded = prints.position[now] + rotate(lying[now], _rolled(physique, side, pitch))
    ankle = np.where(airborne[:, None], ankle, grounded)
    toes = -np.maximum(pitch, 0) * ease(swing, 0.55, 0.0)
    toes = toes - np.maximum(strike[then], 0) * ease(swing, 0.5, 1.0)
    pitch = np.where(airborne, flying, pitch)
    yaw = mix(prints.yaw[now], prints.yaw[then], progress) - path.yaw
    normal = unit(mix(prints.normal[now], prints.normal[then], progress[:, None]))
    tilt = rotations.between(Z, turned(normal, -path.yaw))
    rotation = multiply(tilt, about(Z, yaw), about(X, pitch))
    return Foot(turned(ankle - path.position, -path.yaw), rotation, yaw, toes, swing)


def sole_points(physique: Physique, side: int, foot: Foot) -> Array:
    """(3, n, 3) the heel, the ball and the tip of the toes."""
    joints, (heel, ball, tip) = physique.skeleton.joints, physique.skeleton.contacts[side]
    bend = about(X, foot.toes)
    knuckle = physique.bone(TOES[side])
    offsets = [knuckle + rotate(bend, point - joints[TOES[side]]) for point in (ball, tip)]
    offsets.insert(0, heel - joints[FEET[side]])
    return np.stack([foot.ankle + rotate(foot.rotation, offset) for offset in offsets])


def clear_ground(
    path: Path, physique: Physique, prints: Prints, side: int, foot: Foot, ground: Heights
) -> None:
    """Lift a swinging foot over whatever lies between its footprints."""
    rows = np.flatnonzero(foot.swing > 0)
    if not len(rows):
        return
    swing = foot.swing[rows]
    now = np.searchsorted(prints.land, path.times[rows], "right") - 1
    ends = prints.position[now, 2], prints.position[now + 1, 2]
    points = turned(sole_points(physique, side, foot)[:, rows], path.yaw[rows])
    points += path.position[rows]
    probes = points.copy()
    probes[..., 2] = np.maximum(*ends) + 0.2
    heights = heights_at(ground, probes, path.carried[rows])
    level = path.level[rows] | (path.at(path.level.astype(float), prints.lift[now + 1]) > 0)
    level &= np.abs(ends[0] - ends[1]) < _CLEARANCE
    heights = np.where(np.isnan(heights) | level, np.minimum(*ends), heights)
    depth = np.zeros(len(path.times))
    depth[rows] = (heights - points[..., 2]).max(axis=0)
    # The sole leaves and meets the ground steeply, so that it is never seen to skim.
    clearance = _CLEARANCE * max(physique.size, 1.0)
    depth[rows] += clearance * np.tanh(swing / 0.08) * np.tanh((1 - swing) / 0.1)
    depth = np.maximum(depth, 0)
    inside = ease(foot.swing, 0, 0.2) * ease(foot.swing, 1, 0.8)
    lift = smooth_above(widen(depth, 1), 0.09 * path.rate)
    foot.ankle[:, 2] += mix(np.minimum(depth, 1.5 * clearance), lift, inside)


def _pitches(
    path: Path, physique: Physique, prints: Prints, run: Array, climb: Array
) -> tuple[Array, Array]:
    """Radians of heel up at each landing and lift. A longer step rolls the foot further."""

    def ahead(times: Array) -> Array:
        offset = prints.position - path.at(path.position, times)
        return -turned(offset, -prints.yaw)[:, 1] / physique.leg

    strike = np.clip(0.1 - 1.25 * ahead(prints.land), -0.36, 0.55)
    strike = mix(strike, np.maximum(strike, -0.1), run)
    came_up = np.roll(climb, 1)
    level = prints.normal[:, 2] > 0.995
    strike = mix(strike, np.where(came_up > 0, 0.06, 0.4), ease(np.abs(came_up), 0.08, 0.2) * level)
    push = np.clip(0.2 - 1.35 * ahead(prints.lift), -0.15, 1.12)
    # A foot that is long for its leg would lever the body up.
    reach = float(np.linalg.norm(physique.bone(TOES[0])))
    return strike, push * min(1.0, 0.25 * physique.leg / reach)


def _rolled(physique: Physique, side: int, pitch: Array) -> Array:
    """The ankle above its footprint, with the foot rocked on its heel or on its toes' joint."""
    skeleton = physique.skeleton
    ankle = skeleton.joints[FEET[side]]
    pivot = np.where(pitch[:, None] > 0, skeleton.joints[TOES[side]], skeleton.contacts[side, 0])
    return pivot + rotate(about(X, pitch), ankle - pivot) - ankle * (1, 1, 0)
