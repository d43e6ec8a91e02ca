"""Key poses of a way down, by what touches the ground.

Lengths are the metres of a person of 1.75 m, in the root's frame; angles are radians.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import turned
from ..skeleton import MIRROR

Triple = tuple[float, float, float]
GROUND = -1  # in place of a joint


class Leg(NamedTuple):
    at: Triple  # under the ankle, were the foot flat; z is the level near which the ground is
    knee: Triple = (0.0, -1.0, 0.3)  # the way that it points
    pitch: float = 0.0  # of the foot on its ball, heel up
    yaw: float = 0.0
    lift: float = 0.0  # off the ground
    home: float = 0.0  # 1: it is where it stood, whatever `at` says
    kneels: float = 0.0
    slack: float = 0.0  # 1: the foot hangs from the shin, and the ankle is over `at`


class Hand(NamedTuple):
    """A palm on the ground at `at`, or that far from a joint."""

    joint: int
    at: Triple
    fingers: Triple = (0.0, -1.0, 0.0)
    palm: Triple = (0.0, 0.0, -1.0)
    elbow: Triple = (0.6, 1.0, 0.0)  # the way that it points
    carried: bool = False  # all these turn with the joint, and not only with the whole body
    straight: bool = False  # it props the last pose up, and is as far out as the arm is long


class Key(NamedTuple):
    seconds: float  # since the key before
    hips: Triple  # between the hip joints
    pelvis: Triple  # its bow, its lean to the left, and its roll about the spine
    spine: Triple
    legs: tuple[Leg, Leg]
    hands: tuple[Hand, Hand]
    yaw: float = 0.0  # of the whole body
    sits: float = 0.0  # 1: the pelvis rests on what is under it
    lies: float = 0.0  # 1: so do the chest and the head


def _flip(point: Triple) -> Triple:
    return -point[0], point[1], point[2]


def other_leg(leg: Leg) -> Leg:
    return leg._replace(at=_flip(leg.at), knee=_flip(leg.knee), yaw=-leg.yaw)


def other_hand(hand: Hand) -> Hand:
    joint = hand.joint if hand.joint == GROUND else int(MIRROR[hand.joint])
    at, fingers, palm, elbow = map(_flip, (hand.at, hand.fingers, hand.palm, hand.elbow))
    return hand._replace(joint=joint, at=at, fingers=fingers, palm=palm, elbow=elbow)


def flipped(key: Key) -> Key:
    """Left for right."""
    return key._replace(
        hips=_flip(key.hips),
        pelvis=(key.pelvis[0], -key.pelvis[1], -key.pelvis[2]),
        spine=(key.spine[0], -key.spine[1], -key.spine[2]),
        legs=(other_leg(key.legs[1]), other_leg(key.legs[0])),
        hands=(other_hand(key.hands[1]), other_hand(key.hands[0])),
        yaw=-key.yaw,
    )


def moved(key: Key, pivot: Triple, to: Triple, yaw: float) -> Key:
    """Turned about a point of the ground, and carried with that to another."""

    def way(offset: Triple | Array) -> Triple:
        x, y, z = turned(np.array(offset), yaw).tolist()
        return x, y, z

    def place(point: Triple) -> Triple:
        x, y, z = way(np.subtract(point, pivot))
        return x + to[0], y + to[1], z + to[2]

    left, right = (
        leg._replace(at=place(leg.at), knee=way(leg.knee), yaw=leg.yaw + yaw, home=0.0)
        for leg in key.legs
    )
    one, other = (
        Hand(GROUND, place(h.at), way(h.fingers), h.palm, way(h.elbow)) if h.joint == GROUND else h
        for h in key.hands
    )
    return key._replace(
        hips=place(key.hips), legs=(left, right), hands=(one, other), yaw=key.yaw + yaw
    )


def between_keys(stamps: Array, values: Array, times: Array) -> Array:
    """(n, c) from (k, c) values, by a cubic that never overshoots, so what is planted stays."""
    spans = np.diff(stamps)[:, None]
    rates = np.diff(values, axis=0) / spans
    both = np.maximum(rates[:-1] * rates[1:], 0)
    slopes = np.pad(2 * both / np.where(both > 0, rates[:-1] + rates[1:], 1), ((1, 1), (0, 0)))
    key = np.clip(np.searchsorted(stamps, times, "right") - 1, 0, len(spans) - 1)
    u = np.clip((times - stamps[key])[:, None] / spans[key], 0, 1)
    bends = (1 - u) * (slopes[key] - rates[key]) - u * (slopes[key + 1] - rates[key])
    return values[key] + spans[key] * u * (rates[key] + (1 - u) * bends)
