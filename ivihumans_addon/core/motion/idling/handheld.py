"""Idle poses with a thing: a phone, a book, a cup and a laptop."""

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ..hands import CUPPED, GRIP, HOOK, PINCH, RELAXED, hand_turn, round_bar
from ..idle_episode import FADE, LIFTING, SWINGING
from ..pose import LOWER_ARMS, LOWER_LEGS, SIGNS, UPPER_ARMS, UPPER_LEGS
from ..rotations import IDENTITY, X, Y, Z, about, blend, from_matrix, rotate
from ..signals import ease, mix
from ..skeleton import INDEX
from . import models
from .arms import Arm
from .idler import Idler, Shown
from .standing import RIBS, Arms, front_of

_HEAD = INDEX["head"]
_SIP, _SIPS_APART = 3.6, 11.0  # seconds
_ROUND_A_PHONE = 0.5 * (RELAXED + GRIP)
_ROUND_A_PHONE[3::3, 1] = np.radians([4, 8, 12, 16])


def _lying(up: Array, onward: Array) -> Array:
    """The rotation of a model whose top faces one way, and whose far side (-Y) is another."""
    up = unit(up)
    x = unit(np.cross(up, onward))
    return from_matrix(np.stack(np.broadcast_arrays(x, np.cross(up, x), up), axis=-1))


def _low_elbow(body: Idler, side: int, out: float = 0.12) -> Array:
    return body.placed.position(UPPER_ARMS[side]) + vectors(out * SIGNS[side], 0.05, -0.4)


def _before_chest(body: Idler, x: float, away: float, rise: float) -> Array:
    """So far from the chest and so far above the hanging elbows, and clear of any table."""
    z = body.joints[LOWER_ARMS[0], 2] - body.joints[RIBS, 2]
    front = front_of(body, RIBS, (float(z), float(z) + 0.08), 0.05 * body.size)
    place = body.placed.point(RIBS, vectors(x, -front - away * body.size, z + rise * body.size))
    if body.around.seat is not None and body.around.ledge:
        place[:, 2] = np.maximum(place[:, 2], body.around.ledge.top + 0.13)
    return place + 0.008 * vectors(body.drift(3, 2.1), body.drift(4, 2.9), body.drift(5, 1.7))


def _phone_place(body: Idler) -> Array:
    return _before_chest(body, 0.04 * body.sign, 0.17, 0.1 + 0.08 * body.throw)


def watch_phone(body: Idler) -> None:
    body.bend(0.0 * Z, 0.04 * X)
    body.look_at(_phone_place(body) - 0.08 * Y)


def phone(body: Idler) -> Arms:
    """It lies across the fingers, and the thumb scrolls."""
    place, sign = _phone_place(body), body.sign
    up = unit(body.eyes() - place + 0.25 * Z)
    turn = _lying(up, body.way(RIBS, -0.15 * sign, -1, 0.4))
    body.shown.append(Shown(models.phone(), place, turn, body.side))
    palm, fingers = (
        rotate(turn, np.array(w)) for w in ((-0.3 * sign, 0, 1), (-0.62 * sign, -0.78, -0.1))
    )
    under = place + rotate(turn, np.array([0.02 * sign, 0.03, -0.016]))
    shape = np.repeat(_ROUND_A_PHONE[:, None], len(place), axis=1)
    shape[1:3, :, 0] += 0.25 * body.drift(6, 0.45) * (body.drift(7, 2.0) + 1) / 2
    return {body.side: Arm(under, palm, _low_elbow(body, body.side), shape, fingers)}


def call(body: Idler) -> Arms:
    sign, size = body.sign, body.size
    eyes = (body.joints[INDEX["left_eye"]] - body.joints[_HEAD]) * (0, 1, 1)
    ear = body.placed.point(_HEAD, eyes + np.array([0.082 * sign, 0.035, -0.06]) * size)
    inwards = body.way(_HEAD, -sign, 0.25, 0.1)
    turn = _lying(inwards, body.way(_HEAD, 0, 0.6, 0.8))
    body.shown.append(Shown(models.phone(), ear, turn, body.side))
    place = ear + rotate(turn, np.array([0, 0.035, -0.018]))
    elbow = body.placed.point(RIBS, np.array([0.2 * sign, -0.35, 0.0]) * size)
    return {body.side: Arm(place, inwards, elbow, _ROUND_A_PHONE, body.way(_HEAD, 0, 0.35, 1))}


def _camera(body: Idler) -> tuple[Array, Array]:
    """Where the phone is, and the way to what it shows."""
    eyes, target = body.eyes(), body.target()
    way = (
        vectors(0.2 * body.drift(8, 3.0), -1.0, 0.25 * body.throw)
        if target is None
        else target - eyes
    )
    yaw = np.clip(np.arctan2(way[:, 0], -way[:, 1]), -0.7, 0.7)
    pitch = np.clip(np.arcsin(unit(way)[:, 2]), -0.6, 0.6)
    way = vectors(np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch))
    neck = body.placed.position(INDEX["neck"])
    return neck + 0.76 * body.physique.arm * way + 0.06 * body.size * Z, way


def watch_camera(body: Idler) -> None:
    body.look_at(_camera(body)[0])


def photo(body: Idler) -> Arms:
    """The phone is on its side, between both hands."""
    place, way = _camera(body)
    left, arms = unit(np.cross(Z, way)), {}
    body.shown.append(Shown(models.phone(), place, _lying(-way, left), body.side))
    for side, sign in enumerate(SIGNS):
        at = place + sign * 0.108 * left - 0.045 * Z - 0.01 * way
        fingers, palm = Z + 0.55 * way, 0.25 * way - sign * left
        arms[side] = Arm(at, palm, _low_elbow(body, side, 0.2), PINCH, fingers)
    return arms


def _colour(body: Idler) -> int:
    return body.id % 4


def _resting(body: Idler) -> tuple[Array, Array] | None:
    spot = body.episode.spot
    return None if spot is None else (body.fixed(spot), body.fixed_turn(IDENTITY))


def _lifted(body: Idler) -> Array | None:
    """(n,) a thing leaves the table once the hand has come, and is back before the hand goes."""
    episode = body.episode
    inside = np.minimum(body.times - episode.start, episode.end - body.times)
    return None if episode.spot is None else ease(inside, FADE, FADE + LIFTING)


def left_lying(body: Idler) -> Arms:
    """The thing, where it was put."""
    model = {"CUP": models.cup, "BOOK": models.book}.get(body.episode.habit)
    if rest := _resting(body):
        body.shown.append(Shown(model(_colour(body)) if model else models.laptop(), *rest))
    return {}


def _book_place(body: Idler) -> Array:
    return _before_chest(body, 0.0, 0.21, 0.13)


def watch_book(body: Idler) -> None:
    body.bend(0.0 * Z, 0.06 * X)
    lines = (body.times / 2.3 + body.throw) % 1 - 0.5
    body.look_at(_book_place(body) + np.outer(-0.08 * lines + 0.06 * body.drift(9, 9.0), X))


def read(body: Idler) -> Arms:
    place, arms = _book_place(body), {}
    turn = _lying(unit(body.eyes() - place) + 0.15 * Z, body.way(RIBS, 0, -1, 0.6))
    if (lifted := _lifted(body)) is not None and (rest := _resting(body)):
        place, turn = mix(rest[0], place, lifted[:, None]), blend(rest[1], turn, lifted)
    body.shown.append(Shown(models.book(_colour(body)), place, turn, body.side, lifted))
    for side, sign in enumerate(SIGNS):
        at, palm, fingers = (
            rotate(turn, np.array(each))
            for each in (
                (0.128 * sign, 0.05, -0.008),
                (-0.55 * sign, 0, 1),
                (-0.4 * sign, -1, -0.2),
            )
        )
        if lifted is not None:  # on the table it is taken by its edges
            at = mix(np.array([0.16 * sign, 0.05, 0.05]), at, ease(lifted, 0.2, 0.8)[:, None])
            palm = mix(-sign * X, palm, lifted[:, None])
        arms[side] = Arm(place + at, palm, _low_elbow(body, side), CUPPED, fingers)
    return arms


def _sips(body: Idler) -> Array:
    """(n,) 1 with the cup at the lips. The first sip is soon, and the others come unevenly."""
    since, cue = body.times - body.episode.start - FADE, body.episode.cue
    sip = min(_SIP, max(cue.duration - 2 * FADE, 1.0)) if cue else _SIP
    lifted = _lifted(body)
    number, within = np.divmod(
        since if cue else body.times + 40 * body.throw, _SIPS_APART * (0.8 + 0.5 * body.throw)
    )
    within -= 4 * (number * (0.618 + body.throw) % 1)
    return (
        ease(within, 0, 0.36 * sip)
        * ease(within, sip, 0.64 * sip)
        * (ease(body.weight, 0.5, 1) if lifted is None else lifted)
        * body.silent
    )


def watch_cup(body: Idler) -> None:
    body.look_at(body.eyes() + vectors(0, -2.0, -0.1), _sips(body))


def drink(body: Idler) -> Arms:
    """The cup stays in the hand between sips: on the table, or before the chest."""
    sign, size, sip, rest = body.sign, body.size, _sips(body), _resting(body)
    low = rest[0] if rest else _before_chest(body, 0.11 * sign, 0.13, -0.03)
    lips = body.eyes() + body.way(_HEAD, 0, -0.42, -1) * 0.08 * size
    turn = about(X, -0.8 * ease(sip, 0.65, 1))
    rim = rotate(turn, np.array([0, models.CUP_RADIUS + 0.004, models.CUP_HEIGHT]))
    place = mix(low, lips - rim, sip[:, None]) - np.outer(0.2 * sip * (1 - sip), Y)
    body.shown.append(
        Shown(models.cup(_colour(body)), place, turn, body.side, sip if rest else None)
    )
    fingers = rotate(turn, vectors(-sign * (0.3 + 0.5 * sip), -1.0, 0.0))
    hand = hand_turn(fingers, np.cross(fingers, sign * rotate(turn, Z)), body.side)
    palm = rotate(hand, -sign * X)
    at = place + rotate(turn, 0.056 * Z) - models.CUP_RADIUS * palm
    elbow = _low_elbow(body, body.side, 0.25) - np.outer(0.2 * sip, Y)
    return {body.side: Arm(at, palm, elbow, round_bar(models.CUP_RADIUS), fingers)}


def bag_off(body: Idler) -> Arms:
    """It swings round the side into a hand, which stands it on the floor; and later back."""
    episode, sign, size = body.episode, body.sign, body.size
    assert episode.bag and episode.spot is not None
    model, joint, offset, half = episode.bag
    off = np.minimum(np.minimum(body.times - episode.start, episode.end - body.times) / SWINGING, 1)
    round_, down = ease(off, 0, 0.5), ease(off, 0.4, 0.85)
    bearing = round_ * np.pi / 2
    beside = body.placed.position(0) + vectors(0.33 * sign * size, 0.0, 0.02 - half)
    worn = body.placed.point(joint, offset)
    place = mix(worn, beside, vectors(np.sin(bearing), 1 - np.cos(bearing), round_))
    place = mix(place, body.fixed(episode.spot + half * Z), down[:, None])
    turn = blend(body.placed.rotation(joint), body.fixed_turn(about(Z, -1.3 * sign)), round_)
    body.shown.append(Shown(model, place, turn))
    body.weight = ease(off, 0.05, 0.4) * ease(off, 1, 0.75)
    elbow = body.placed.position(UPPER_ARMS[body.side]) + vectors(0.3 * sign, 0.4, -0.2)
    return {body.side: Arm(place + (half + 0.04) * Z, -sign * X, elbow, HOOK, -Z)}


def _desk(body: Idler) -> tuple[Array, Array]:
    """Where the laptop is: on the table, or else on the thighs."""
    if rest := _resting(body):
        return rest
    along = -0.72 * body.physique.span(LOWER_LEGS[0]) * Z
    place = sum(body.skin(joint, along, -Y) for joint in UPPER_LEGS) / 2
    return np.asarray(place), _lying(body.way(UPPER_LEGS[0], 0, -1, 0) * (0, 1, 1), -Y)


def watch_laptop(body: Idler) -> None:
    body.bend(0.1 * X * (body.episode.spot is not None), 0.08 * X)
    rest = _resting(body)
    screen = rest[0] + vectors(0, -0.14, 0.13) if rest else body.eyes() + vectors(0, -0.5, -0.4)
    body.look_at(screen + np.outer(0.08 * body.drift(9, 1.3), X))


def laptop(body: Idler) -> Arms:
    """The fingers type in bursts."""
    (place, turn), arms = _desk(body), {}
    body.shown.append(Shown(models.laptop(), place, turn))
    typing = ease(body.drift(10, 2.5), -0.5, 0.0)
    for side, sign in enumerate(SIGNS):
        at = vectors(0.075 * sign + 0.012 * typing * body.drift(11 + side, 0.4), 0.05, 0.042)
        shape = np.repeat(RELAXED[:, None], len(place), axis=1)
        for finger in range(1, 5):
            shape[3 * finger, :, 1] += (
                0.22 * typing * body.drift(12 + 4 * side + finger, 0.17) - 0.12
            )
        palm, fingers = (
            rotate(turn, np.array([-0.2 * sign, 0, -1])),
            rotate(turn, np.array([-0.3 * sign, -1, 0.05])),
        )
        arms[side] = Arm(
            place + rotate(turn, at), palm, _low_elbow(body, side, 0.3), shape, fingers
        )
    return arms
