"""Dancing on the spot. Beats count from the start of the take, so everyone hears one music."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import vectors
from ..random_streams import random_stream, shares_of
from .acting import Acting
from .arm_poses import Arm, swing_arm
from .gait import bend_spine
from .hands import FIST, RELAXED
from .pose import SIGNS, TOES, Poses
from .rotations import X, Z, about, multiply, rotate
from .signals import ease, hump, mix
from .skeleton import INDEX, Part

_BAR, _PHRASE = 4, 16  # beats
_SIDE_STEP = 0.2  # metres


class _Move(NamedTuple):
    """An adult's metres and radians, with a row for each time."""

    shift: Array  # of the hips
    pelvis: Array
    spine: Array
    arms: tuple[Arm, Arm]
    heels: tuple[Array | float, Array | float] = (0.0, 0.0)  # how far each is up
    swivel: Array | float = 0.0  # of both feet, on their balls


def _down(beat: Array) -> Array:
    """1 on each beat, and 0 between."""
    return (1 + np.cos(2 * np.pi * beat)) / 2


def _side(beat: Array) -> Array:
    """1 on the even beats and -1 on the odd, lingering at both."""
    return np.tanh(1.3 * np.cos(np.pi * beat)) / np.tanh(1.3)


def _both(arm: Callable[[float], Arm]) -> tuple[Arm, Arm]:
    return arm(SIGNS[0]), arm(SIGNS[1])


def _unweighted(side: Array, pitch: float) -> tuple[Array, Array]:
    return pitch * ease(-side), pitch * ease(side)


def _sway(beat: Array) -> _Move:
    side, late = _side(beat / 2), _side(beat / 2 - 0.2)
    return _Move(
        vectors(0.085 * side, 0.0, -0.03 - 0.025 * (1 - side**2) - 0.008 * _down(beat)),
        vectors(0.04, -0.11 * side, 0.16 * late),
        vectors(0.03, 0.09 * side + 0.1 * late, 0.1 * late),
        _both(
            lambda s: Arm(0.25 - 0.2 * s * late, 1.6 - 0.25 * s * late, 0.25, 0.3 * s * late, 0.4)
        ),
        _unweighted(side, 0.3),
    )


def _bounce(beat: Array) -> _Move:
    down, late, side = _down(beat), _down(beat - 0.12), _side(beat)
    return _Move(
        vectors(0.03 * side, 0.03 * down, -0.025 - 0.065 * down),
        vectors(0.06 + 0.1 * down, -0.03 * side, 0.08 * side),
        vectors(0.04 + 0.12 * late, 0.08 * side, -0.26 * side),
        _both(lambda s: Arm(0.35 + 0.35 * s * side, 2.05 - 0.4 * late, 0.25, -0.25)),
    )


def _step_touch(beat: Array) -> _Move:
    down, side = _down(beat), _side(beat / 2 - 0.9)
    return _Move(
        vectors(0.0, 0.01 * down, -0.025 - 0.035 * down),
        vectors(0.05 + 0.03 * down, -0.06 * side, 0.12 * side),
        vectors(0.05 * down, 0.14 * side, 0.16 * side),
        _both(
            lambda s: Arm(0.25 - 0.3 * s * side, 1.9 - 0.3 * down, 0.25, 0.35 * s * side - 0.1, 0.2)
        ),
    )


def _twist(beat: Array) -> _Move:
    turn, low = np.cos(2 * np.pi * beat), _down(beat / 8 + 0.5)
    side = np.sin(2 * np.pi * beat / _PHRASE)
    return _Move(
        vectors(0.04 * side - 0.02 * turn, 0.02 + 0.04 * low, -0.05 - 0.11 * low),
        vectors(0.14 + 0.2 * low, 0.0, 0.36 * turn),
        vectors(0.04, 0.08 * side, -0.55 * turn),
        _both(lambda s: Arm(0.45 + 0.25 * s * turn, 1.7, 0.45, -0.15 - 0.3 * s * turn, 0.6)),
        (0.22, 0.22),
        0.3 * turn,
    )


def _hands_up(beat: Array) -> _Move:
    down, side, late = _down(beat), _side(beat / 2), _side(beat / 2 - 0.15)
    return _Move(
        vectors(0.055 * side, 0.015 * down, -0.02 - 0.04 * down),
        vectors(0.03 * down, -0.08 * side, 0.1 * side),
        vectors(0.06 * down - 0.08, 0.08 * side + 0.13 * late, 0.0),
        _both(lambda s: Arm(2.5 - 0.3 * down, 0.6 + 0.5 * down, 0.42 + 0.2 * s * late, 0, 1.1)),
        _unweighted(side, 0.22),
    )


def _disco(beat: Array) -> _Move:
    up, side = (1 + _side(beat / 2)) / 2, _side(beat)
    pointing = Arm(
        mix(0.55, 2.65, up), 0.3 + 1.2 * hump(up, 1, 1), 0.6 * up, mix(-0.7, 0.3, up), 0.7
    )
    return _Move(
        vectors(0.055 * side, 0.0, -0.03 - 0.025 * (1 - side**2)),
        vectors(0.04, -0.13 * side, 0.1 - 0.2 * up),
        vectors(0.12 - 0.2 * up, 0.16 * side + 0.08 * up, 0.25 - 0.45 * up),
        (Arm(-0.25, 1.5 + 0.15 * side, 0.45, -0.45, 0.5), pointing),
        _unweighted(side, 0.3),
    )


# Each with the odds that someone chooses it.
WAYS: dict[str, tuple[Callable[[Array], _Move], int]] = {
    "SWAY": (_sway, 3),
    "BOUNCE": (_bounce, 4),
    "STEP_TOUCH": (_step_touch, 4),
    "TWIST": (_twist, 1),
    "HANDS_UP": (_hands_up, 2),
    "DISCO": (_disco, 1),
}


def _ways_at(beat: Array, way: str, agent_id: int) -> Array:
    """(n,) indices of `WAYS`. Left to themselves, people change at the end of some phrases."""
    if way in WAYS:
        return np.full(len(beat), list(WAYS).index(way))
    phrases = np.floor(beat / _PHRASE + agent_id % _BAR / _BAR).astype(np.int64)
    odds = np.cumsum([odds for _, odds in WAYS.values()])
    return np.searchsorted(odds / odds[-1], shares_of(phrases + 2**20, agent_id % 2**31), "right")


def _channels(move: _Move, count: int) -> Array:
    """(n, 24) as `dance` takes them apart."""
    rest = (*move.arms[0], *move.arms[1], *move.heels, move.swivel)
    return np.column_stack([*move[:3], *(np.broadcast_to(each, count) for each in rest)])


def dance(body: Acting, way: str, tempo: float) -> None:
    """`tempo` is in beats a minute. Someone who sits or walks dances from the waist up."""
    draw, cue, size = random_stream(body.id, "dance").uniform, body.cue, body.physique.size
    pace, late, flipped = tempo / 60 / (1 + (tempo > 160)), draw(-0.03, 0.07), int(draw() < 0.5)
    beat, weight = body.times * pace - late, body.fade(0.7)
    values, turned = np.zeros((len(beat), 24)), ease((beat + 0.5) % _BAR)
    before, after = (_ways_at(_BAR * ((beat + 0.5) // _BAR - n), way, body.id) for n in (1, 0))
    for number, (move, _) in enumerate(WAYS.values()):
        if (share := mix(1.0 * (before == number), 1.0 * (after == number), turned)).any():
            values += share[:, None] * _channels(move(beat), len(beat))
    # Nobody keeps up one size of move, and fast music leaves time for less.
    swell = 1 + 0.18 * np.sin(draw(0.25, 0.5) * body.times + draw(0, 6))
    vigour = draw(0.7, 1.15) * swell * min(2 / pace, 1.15) ** 0.5
    mirror, standing = SIGNS[flipped], body.standing()
    shift, pelvis, spine = (values[:, n : n + 3] * vigour[:, None] for n in (0, 3, 6))
    pelvis, spine = (each * (1, mirror, mirror) for each in (pelvis, spine))

    # Steps are taken in whole bars, and not while the dance begins or ends.
    bar = _BAR * (beat // _BAR)
    whole = ((bar + late) / pace > cue.start + 0.3) & ((bar + _BAR + late) / pace < cue.end - 0.3)
    steps = whole * standing * (_ways_at(bar, way, body.id) == list(WAYS).index("STEP_TOUCH"))
    within, stride = beat - bar, mirror * _SIDE_STEP * size * cue.weight
    # The leading foot goes on the first beat and comes back on the last; the other follows it.
    there = [ease(within, n + 0.3, n + 1) - ease(within, 3.3 - n, 4 - n) for n in range(2)]
    follows = ease(within, 0.45, 1.55) - ease(within, 2.45, 3.55)
    # The weight goes over the foot that is to stay.
    leaning = np.sin(np.pi * within / 2 - 0.15 - np.pi / 2) * hump(within / _BAR, 0.4, 0.4)
    shift = size * shift * (mirror, 1, 1)
    shift[:, 0] += steps * stride * (follows + 0.22 * leaning)
    body.move_hips(shift, pelvis, weight * standing)

    for role in range(2):
        side, own = role ^ flipped, values[:, 9 + 6 * role :][:, :6].copy()
        own[:, :4] += draw(-0.12, 0.12, 4)
        swing_arm(body, side, Arm(*own.T), weight)
        body.shape_hand(mix(RELAXED, FIST, draw(0.1, 0.6)), weight, side)
        aloft = hump(there[role] * steps, 0.8, 0.8)
        heel, swivel = values[:, 21 + role] * vigour, mirror * values[:, 23] * vigour
        way_out = vectors(stride * ease(there[role] * steps), 0.0, 0.025 * size * aloft)
        feet = weight * standing
        _on_its_ball(body, side, way_out, feet * heel + 0.3 * aloft, feet * swivel)

    pose = body.blank_pose()
    bend_spine(pose.angles, spine + 0.6 * pelvis * (1 - standing)[:, None] * (0, 1, 1))
    body.layer(pose, {Part.TORSO}, weight, additive=True)
    nod = draw(0.02, 0.09) * weight * np.cos(2 * np.pi * (beat - 0.15))

    def keep_time(poses: Poses) -> None:
        poses.angles[INDEX["head"], :, 0] += nod

    body.finish(keep_time)
    body.shape_face(dict.fromkeys(("mouthSmileLeft", "mouthSmileRight"), draw(0.1, 0.7) * weight))


def _on_its_ball(body: Acting, side: int, offset: Array, pitch: Array, yaw: Array) -> None:
    foot, knuckle = body.foot(side), body.physique.bone(TOES[side])
    ball = foot.ankle + rotate(foot.rotation, knuckle)
    rise = body.ground(ball + offset * (1, 1, 0)) - body.ground(ball)
    offset = offset + np.outer(rise * (np.abs(rise) < 0.06), Z)
    rotation = multiply(about(Z, yaw), foot.rotation, about(X, pitch))
    ankle = ball + offset - rotate(rotation, knuckle)
    body.foot_goal(side, ankle, rotation, np.ones(len(ankle)), toes=foot.toes - pitch)
