"""How a foot rolls over its footprint and swings to the next."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit, vectors
from . import rotations
from .fitted import Fitted
from .footsteps import HEEL_RISE, Prints
from .heights import Heights
from .path import Path
from .pose import FEET, TOES, Physique
from .rotations import X, Z, about, multiply, rotate
from .signals import ease, hump, mix, smooth_above, widen
from .style import Style
from .terrain import heights_at

_CLEARANCE = 0.02  # metres under the sole in mid-swing
_OVER = 0.96  # the share of a swing after which the foot only comes down
_EAGER = 1.7  # the power of time by which a heel rises, if the leg needs it to


@dataclass(frozen=True, eq=False)
class Foot:
    """Where a foot should be, in the root's frame. The arrays are changed in place."""

    ankle: Array  # (n, a, 3)
    rotation: Array  # (n, a, 4)
    yaw: Array  # (n, a)
    toes: Array  # (n, a) radians about X
    swing: Array  # (n, a) 0 on the ground, then rising to 1 through the swing
    footing: Array  # (n, a) metres by which its ground is above the root's

    def agent(self, index: int) -> "Foot":
        return Foot(*(each[:, index] for each in vars(self).values()))

    @property
    def aloft(self) -> Array:
        """0 on the ground and 1 in mid-swing."""
        return np.sin(np.pi * self.swing) ** 2


def move_foot(path: Path, physique: Physique, style: Style, prints: Prints, side: int) -> Foot:
    times, now, size = path.times[:, None], prints.under(path.times), physique.size[prints.agent]
    following = np.arange(len(prints.land)) + (np.diff(prints.agent, append=-1) == 0)
    then, run = following[now], prints.running[following]
    climb = (prints.position[following] - prints.position)[:, 2] / size
    speed, spring = _speeds(path, physique, prints), style.spring[prints.agent]
    # The next step is not known until the foot lifts.
    standing, swinging = Fitted(speed, prints.running), Fitted(speed, run)
    landing = Fitted(np.roll(speed, 1), prints.running)
    levers = landing["strike"] * spring, standing["push"] * mix(1, spring, 0.5)
    strike, push = _pitches(path, physique, prints, climb, *levers)
    flatten = np.minimum(0.4 * prints.stance, landing["flatten"])
    rise, rising = _heel_rise(path, prints, now)
    flight = np.maximum(prints.land[following] - prints.lift, 1e-3)
    swing = np.clip((times - prints.lift[now]) / flight[now], 0, 1)
    airborne = swing > 0

    in_place = prints.stays[then] & airborne
    airborne &= ~in_place
    pitch = strike[now] * np.maximum(1 - (times - prints.land[now]) / flatten[now], 0) ** 2
    pitch += push[now] * rising**_EAGER
    pitch = mix(pitch, strike[then], in_place * ease(swing))

    # The swing is a cubic from the roll's end, at the roll's speed, to the next heel strike.
    lying = multiply(rotations.between(Z, prints.normal), about(Z, prints.yaw))

    def rolled(pitch: Array) -> Array:
        return prints.position + rotate(lying, _rolled(physique, side, pitch, prints.agent))

    pace = np.minimum(standing["roll"] * flight / rise, 5.0) * push
    leaving = rolled(push)
    onwards = rolled(push + 1e-3 * pace)
    arriving = rolled(strike)[following]
    progress, launch = ease(swing), swing * (1 - swing) ** 2
    # A runner's foot keeps a more even pace, or it would outrun the leg at both ends.
    even = swing + (swing**9 * (1 - swing) - swing * (1 - swing) ** 9)
    # Up a stair the foot rises before it goes on; down one it is over the tread before it drops.
    stairs = np.clip(climb / 0.15, -1, 1) * (prints.normal[:, 2] > 0.995)
    stair = stairs[now]
    onward = ease(swing, 0.24 * np.maximum(stair, 0), _OVER + 0.1 * np.minimum(stair, 0))
    onward = mix(onward, even, (swinging["even"] * (1 - np.abs(stairs)))[now])
    early, half, late = (hump(swing, *powers) for powers in ((1.6, 3.6), (3, 3), (4.2, 1.8)))

    def added(name: str, scale: Array, **humps: Array) -> Array:
        parts = [(swinging[f"{name} {when}"] * scale)[now] * each for when, each in humps.items()]
        return np.sum(parts, axis=0)

    way = turned(arriving - leaving, -prints.yaw) / size[:, None]
    # All that is fitted is of walking forwards on the level, and fades for anything else.
    stride = np.maximum(-way[:, 1], 0) * (1 - np.abs(stairs))
    onward += added("on", ease(stride, 0, 0.7), early=hump(swing, 2, 4.2), late=late)
    upward = ease(swing, -0.1 * np.minimum(stair, 0), 1 - 0.3 * np.maximum(stair, 0))
    ankle = mix(leaving[now], arriving[now], vectors(onward, onward, upward))
    ankle += 1e3 * (onwards - leaving)[now] * launch[..., None]
    ankle[..., 2] += added("up", stride * size * spring, early=early, half=half, late=late)
    ankle[..., 2] += (np.minimum(0.04 * (length(way) - stride), 0.045) * size)[now] * early
    # The toes are already falling, about the heel, as it lands.
    rocking = (2 * strike / flatten)[then] * flight[now] * swing**12 * (1 - swing)
    ankle += 1e3 * (rolled(strike + 1e-3) - rolled(strike))[then] * rocking[..., None]
    flying = (
        mix(push[now], strike[then], ease(swing, 0, 0.9))
        + pace[now] * launch * (1 - swing) ** 2
        + rocking
        + added("pitch", stride, early=early, late=late)
    )

    grounded = prints.position[now] + rotate(
        lying[now], _rolled(physique, side, pitch, slice(None))
    )
    ankle = np.where(airborne[..., None], ankle, grounded)
    swing *= airborne
    toes = -np.maximum(pitch, 0) * ease(swing, 0.55, 0.0)
    toes = toes - np.maximum(strike[then], 0) * ease(swing, 0.5, 1.0)
    pitch = np.where(airborne, flying, pitch)
    yaw = mix(prints.yaw[now], prints.yaw[then], progress) - path.yaw
    normal = unit(mix(prints.normal[now], prints.normal[then], progress[..., None]))
    tilt = rotations.between(Z, turned(normal, -path.yaw))
    rotation = multiply(tilt, about(Z, yaw), about(X, pitch))
    footing = mix(prints.above[now], prints.above[then], progress)
    return Foot(turned(ankle - path.position, -path.yaw), rotation, yaw, toes, swing, footing)


def heel_slack(path: Path, physique: Physique, prints: Prints) -> Array:
    """(n, a) the share of a heel's rise that is there only in case the leg would not reach."""
    now = prints.under(path.times)
    roll = Fitted(_speeds(path, physique, prints), prints.running)["roll"]
    rising = _heel_rise(path, prints, now)[1]
    return (1 - rising ** np.maximum(roll - _EAGER, 0)[now]) * (rising > 0)


def lowered_heel(physique: Physique, side: int, foot: Foot, drop: Array) -> tuple[Array, Array]:
    """The ankle and the rotation of a foot that is turned back about its ball by (n, a) radians."""
    knuckle, rotation = physique.bone(TOES[side]), multiply(foot.rotation, about(X, -drop))
    return foot.ankle + rotate(foot.rotation, knuckle) - rotate(rotation, knuckle), rotation


def unloading(path: Path, prints: Prints) -> Array:
    """(n, a) 0 to 1: how far the body has moved off this foot. It begins before the foot lifts."""
    times, now = path.times[:, None], prints.under(path.times)
    following = np.append(prints.land[1:], np.inf)
    following[np.diff(prints.agent, append=-1) != 0] = np.inf
    landed, lands = (ease(times - land[now], -0.08, 0.36) for land in (prints.land, following))
    return ease(times - prints.lift[now], -HEEL_RISE, 0.22) - lands + 1 - landed


def sole_points(physique: Physique, side: int, foot: Foot) -> Array:
    """(3, n, a, 3) the heel, the ball and the tip of the toes."""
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
    agents, rows = np.nonzero(foot.swing.T > 0)
    if not len(rows):
        return
    at = rows, agents
    swing, now = foot.swing[at], prints.under(path.times)[at]
    ends = prints.position[now, 2], prints.position[now + 1, 2]
    points = turned(sole_points(physique, side, foot)[:, rows, agents], path.yaw[at])
    points += path.position[at]
    probes = points.copy()
    probes[..., 2] = np.maximum(*ends) + 0.2
    heights = heights_at(ground, probes, prints.carried[now + 1])
    level = (prints.level[now] | prints.level[now + 1]) & (np.abs(ends[0] - ends[1]) < _CLEARANCE)
    heights = np.where(np.isnan(heights) | level, np.minimum(*ends), heights)
    depth = (heights - points[..., 2]).max(axis=0)
    # The sole leaves and meets the ground steeply, so that it is never seen to skim.
    clearance = _CLEARANCE * np.maximum(physique.size[agents], 1.0)
    stride = length(prints.position[now + 1] - prints.position[now])
    clearance *= mix(0.7, 1.0, ease(stride, 0.1, 0.25))  # A shuffle stays low.
    steep = mix(0.08, 0.045, prints.running[now + 1])
    depth += clearance * np.tanh(swing / steep) * np.tanh((1 - swing) / (1.6 * steep))
    depth = np.maximum(depth, 0)
    # The swings are smoothed in one row, too far apart to bear on each other.
    reach = max(1, round(0.09 * path.rate))
    places = np.arange(len(now)) + (5 * reach + 2) * np.cumsum(np.diff(now, prepend=-1) != 0)
    apart = np.zeros(places[-1] + 5 * reach + 2)
    apart[places] = depth
    lift = smooth_above(widen(apart, 1), reach)[places]
    inside = ease(swing, 0, 0.2) * ease(swing, 1, 0.8)
    foot.ankle[rows, agents, 2] += mix(np.minimum(depth, 1.5 * clearance), lift, inside)


def _speeds(path: Path, physique: Physique, prints: Prints) -> Array:
    """(p,) m/s as the foot lifts, for legs of the usual length."""
    return path.at(path.speed, prints.lift, prints.agent) / np.sqrt(physique.size[prints.agent])


def _heel_rise(path: Path, prints: Prints, now: Array) -> tuple[Array, Array]:
    """(p,) the seconds that it takes, and (n, a) how far it has got."""
    rise = np.clip(0.52 * (prints.lift - prints.land), 1e-3, HEEL_RISE)
    return rise, np.clip((path.times[:, None] - prints.lift[now]) / rise[now] + 1, 0, 1)


def _pitches(
    path: Path, physique: Physique, prints: Prints, climb: Array, strike: Array, push: Array
) -> tuple[Array, Array]:
    """Radians of heel up at each landing and lift. A longer step rolls the foot further."""

    def ahead(root: Array) -> Array:
        return -turned(prints.position - root, -prints.yaw)[:, 1] / physique.leg[prints.agent]

    strike = np.clip(0.1 - strike * ahead(prints.root), -0.5, 0.55)
    came_up = np.roll(climb, 1)
    level = prints.normal[:, 2] > 0.995
    strike = mix(strike, np.where(came_up > 0, 0.06, 0.4), ease(np.abs(came_up), 0.08, 0.2) * level)
    push = np.clip(
        0.2 - push * ahead(path.at(path.position, prints.lift, prints.agent)), -0.15, 1.12
    )
    # A foot that is long for its leg would lever the body up.
    return strike, push * np.minimum(1.0, 0.25 * physique.leg / physique.span(TOES[0]))[
        prints.agent
    ]


def _rolled(physique: Physique, side: int, pitch: Array, agents: Array | slice) -> Array:
    """The ankle above its footprint, with the foot rocked on its heel or on its toes' joint."""
    joints, heel = physique.skeleton.joints, physique.skeleton.contacts[side, 0, agents]
    ankle = joints[FEET[side], agents]
    pivot = np.where(pitch[..., None] > 0, joints[TOES[side], agents], heel)
    return pivot + rotate(about(X, pitch), ankle - pivot) - ankle * (1, 1, 0)
