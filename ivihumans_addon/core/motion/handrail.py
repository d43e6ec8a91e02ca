"""A hand on the rail beside someone: it slides along, or holds on and takes hold again."""

import numpy as np

from ..arrays import Array
from ..geometry import interpolated, length, turned, unit, vectors
from ..world.rails import BAR, rails_beside
from .acting import Acting
from .arm_poses import bend_arm
from .gait import bend_spine
from .hands import CUPPED, PALM_DEPTH, hand_turn, round_bar
from .pose import HANDS, SIGNS, UPPER_ARMS, Placement, Poses
from .rotations import X, Y, Z
from .signals import ease, hump, mix, smooth, widen
from .skeleton import HAND_PARTS, Part

_EVERY = 1 / 12  # seconds between two looks for the rail
_CYCLE, _HELD = 0.95, 0.62  # seconds from one grip to the next, and the share for which it holds
_STROKE = 0.36  # metres of an adult's: the furthest that the body goes past a hand that holds
_DIAGONAL = 0.62  # radians by which the fingers point along the rail, and not across it


def hold_rail(body: Acting, regrips: bool) -> None:
    """With the cue's hand, or the other if that carries something."""
    side = body.side ^ bool(body.taken(HAND_PARTS[body.side]).max() > 0.5)
    path, physique, times, sign = body.path, body.physique, body.times, SIGNS[side]
    shoulder = physique.skeleton.joints[UPPER_ARMS[side]]
    looks = np.arange(np.ceil(path.times[0] / _EVERY), path.times[-1] / _EVERY) * _EVERY
    looks = looks[(looks > times[0] - 0.6) & (looks < times[-1] + 0.6)]
    root, facing = path.at(path.root, looks), path.at(path.facing, looks)
    # Going up, the hand is well ahead. Going down, the rail falls away from it.
    moving = smooth(path.velocity, 0.4 * path.rate)
    grade = np.clip(path.at(moving[:, 2] / np.maximum(-moving[:, 1], 0.3), looks), -0.7, 0.7)
    lead = physique.arm * (0.55 + 0.2 * grade + 0.08 * regrips)
    floors = root + turned(np.outer(-lead, Y), facing) + np.outer(lead * grade, Z)
    across, onward = turned(sign * X, facing), turned(-Y, facing) + np.outer(grade, Z)
    far = abs(shoulder[0]) + 1.05 * physique.arm
    before, after = (
        rails_beside(body.heights, floors + by * onward, across, far) for by in (-0.06, 0.06)
    )
    tops, along = (before.top + after.top) / 2, after.top - before.top
    # A post, or the end of a rail, is no place for a hand.
    found = np.nan_to_num(length(along), nan=1.0) < 0.22
    if not found.any():
        return
    width = float(np.median(before.width[found]))

    def of_rail(values: Array, at: Array) -> Array:
        filled = interpolated(looks, looks[found], values[found])
        return interpolated(at, looks, smooth(filled, 1))

    # While the hand holds on, it is where it would have slid to at one moment.
    cycles = times / _CYCLE + body.id % 7 / 7
    share, speed = cycles % 1, np.interp(times, path.times, length(moving[:, :2]))
    lag = (ease(share, _HELD, 1) - share + _HELD / 2) * _CYCLE * regrips
    lag *= np.minimum(_STROKE * physique.size / np.maximum(speed * _HELD * _CYCLE, 1e-6), 1)
    loose = regrips * hump(np.clip((share - _HELD) / (1 - _HELD), 0, 1)) * ease(speed, 0.1, 0.3)
    top, way = body.local(of_rail(tops, times + lag)), body.local_way(of_rail(along, times + lag))
    way = unit(way)
    out = unit(sign * np.cross(Z, way))
    up = sign * np.cross(way, out)

    # On a low rail the hand is less far ahead, so that it reaches even as it takes hold.
    ahead = body.local(of_rail(tops, times)) - shoulder
    onward = (ahead * way).sum(axis=1)
    spare = (1.04 * physique.arm) ** 2 - (length(ahead) ** 2 - onward**2)
    back = onward + regrips * _STROKE / 3 * physique.size - np.sqrt(np.maximum(spare, 0))
    back = smooth(np.clip(back, 0, 0.6 * lead.max()), 0.6 * path.rate)
    top -= back[:, None] * way
    beyond = length(top - shoulder) / physique.arm - 1.02
    lost = 1 - np.interp(times, looks, found) * ease(smooth(beyond, 0.3 * path.rate), 0.36, 0.26)
    weight = 1 - smooth(widen(lost, 0.22 * path.rate), 0.3 * path.rate)
    weight = ease(weight, 0.1, 1) * body.fade() * (1 - body.taken(HAND_PARTS[side]))
    radius, turn = round(min(max(width / 2, 0.014), 0.04), 3), _DIAGONAL
    if width > BAR:
        palm, place, turn, shape = -up, top - PALM_DEPTH * up, 1.2, CUPPED
    else:
        palm, shape = unit(0.4 * out - up), round_bar(radius)
        place = top - radius * up - (radius - PALM_DEPTH) * palm
    place = place + (0.025 * loose)[:, None] * up
    fingers = np.sin(turn) * way + np.cos(turn) * sign * np.cross(way, palm)
    rotation = hand_turn(fingers, palm, side)
    body.hand_goal(place, rotation, weight, side, twist=-0.35, resting=True)
    body.shape_hand(shape, weight * (1 - 0.6 * loose), side)

    # The trunk leans to a rail that is nearly out of reach.
    pose, leaning = body.blank_pose(), smooth(np.clip(beyond + 0.1, 0, 0.3), 0.5 * path.rate)
    bend_spine(pose.angles, vectors(0.3 * leaning, 0.85 * sign * leaning, 0.0))
    body.layer(pose, {Part.TORSO}, weight, additive=True)

    def grip(poses: Poses) -> None:
        """A goal gives up the hand's attitude at full stretch. This takes it back."""
        gap = length(Placement(physique, poses).point(HANDS[side], physique.palm(side)) - place)
        firm = Poses(poses.angles.copy(), poses.shift)
        bend_arm(physique, firm, side, place, rotation, vectors(0.2 * sign, 0.8, -0.8))
        share = ease(gap, 0.14, 0.04) * ease(weight, 0.8, 1)
        poses.angles[:] = mix(poses.angles, firm.angles, share[:, None])

    body.finish(grip)
