"""`Grasp`: where the hands are on a thing, and the shape of their fingers.

A grasp has a frame of its own, at the thing's middle. It has the body's axes when the thing is in
front of its holder, the right way up.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors
from .graspable import PALMED, Graspable, GripKind
from .hands import CUPPED, GRIP, HOOK, PALM_DEPTH, PINCH, SPREAD, closed_on, hand_turn
from .pose import SIGNS, Physique
from .rotations import IDENTITY, X, Y, Z, about, inverse, multiply, rotate

_RISE = np.linspace(-1, 1, 151)
_AROUND = 2.399963 * np.arange(len(_RISE))
# The faces of the hulls that fingers close on: the axes, and an even spread.
_WAYS = vectors(
    np.sqrt(1 - _RISE**2) * np.cos(_AROUND), np.sqrt(1 - _RISE**2) * np.sin(_AROUND), _RISE
)
_WAYS = np.concatenate([_WAYS, np.eye(3), -np.eye(3), unit(_WAYS[::5] * (1, 1, 0) + 1e-9)])
_LEVEL = (GripKind.CUP, GripKind.PLATE, GripKind.BAG, GripKind.BOX)


class Hand(NamedTuple):
    place: Array  # (3,) of the palm's point
    turn: Array  # (4,)
    like: Array  # the shape from which its fingers close
    hull: Array  # metres along each of `_WAYS` to the part that it holds


@dataclass(frozen=True, eq=False)
class Grasp:
    kind: GripKind
    turn: Array  # (4,) from the thing's own frame
    size: Array  # (3,)
    hands: dict[int, Hand]  # by side
    _shapes: dict[tuple[int, Physique], Array] = field(default_factory=dict)

    @property
    def is_level(self) -> bool:
        """Whether it is kept upright, whatever the wrist does."""
        return self.kind in _LEVEL

    def fingers(self, side: int, physique: Physique) -> Array:
        place, turn, like, hull = self.hands[side]

        def distance(points: Array) -> Array:
            return ((place + rotate(turn, points * (SIGNS[side], 1, 1))) @ _WAYS.T - hull).max(-1)

        if (side, physique) not in self._shapes:
            self._shapes[side, physique] = closed_on(distance, like, physique)
        return self._shapes[side, physique]


class Touch(NamedTuple):
    """A grasp, and where its frame is as a thing is taken or let go."""

    grasp: Grasp
    middle: Array  # (3,) metres from the tracks' origin
    turn: Array  # (4,)

    def palm(self, side: int) -> Array:
        return self.middle + rotate(self.turn, self.grasp.hands[side].place)

    def hand_turn(self, side: int) -> Array:
        return multiply(self.turn, self.grasp.hands[side].turn)


def take_hold(thing: Graspable, middle: Array, turn: Array, yaw: float, side: int) -> Touch:
    """Of a thing whose own frame is so placed, by the side that suits a body with this yaw."""
    count = {GripKind.BAG: 2, GripKind.BOOK: 4, GripKind.BOX: 4}.get(thing.kind, 24)
    options = about(Z, 2 * np.pi * np.arange(count) / count)
    if thing.kind in (GripKind.BOOK, GripKind.BALL):
        flips = about(X, np.pi * np.arange(0, 2, 1 if thing.kind == GripKind.BOOK else 0.5))
        options = multiply(flips[:, None], options).reshape(-1, 4)
    frames = multiply(turn, inverse(options))
    # A book on a shelf is taken with the thumb up.
    natural = multiply(about(Z, yaw), about(Y, 0.2 * SIGNS[side] * (thing.kind == GripKind.BOOK)))
    suits: Array = abs(frames @ natural)
    suits -= 1.0 * (rotate(frames, -Y)[:, 2] > 0.5)  # No hand comes from underneath.
    if thing.kind == GripKind.BOX:  # Arms cannot span a long one.
        suits -= np.maximum(abs(rotate(inverse(options), X)) @ thing.size - 0.55, 0)
    best = int(suits.argmax())
    points = rotate(options[best], thing.points)
    size = np.ptp(points, axis=0)
    both = thing.kind == GripKind.BOX or (thing.kind == GripKind.BALL and size.min() > PALMED)
    both = both and not thing.one_handed
    hands = {each: _hand(thing.kind, points, each, both) for each in ((side, 1 - side)[: 1 + both])}
    return Touch(Grasp(thing.kind, options[best], size, hands), middle, frames[best])


def set_down(thing: Graspable, grasp: Grasp, surface: Array, yaw: float) -> Touch:
    """As it would lie on a point of a surface, in front of a body with this yaw."""
    side = next(iter(grasp.hands))
    turn = about(Y, -SIGNS[side] * np.pi / 2) if thing.topples else IDENTITY
    lowest = rotate(multiply(turn, grasp.turn), thing.points)[:, 2].min()
    return Touch(grasp, surface - lowest * Z, multiply(about(Z, yaw), turn))


def _hand(kind: GripKind, points: Array, side: int, both: bool) -> Hand:
    """The palm comes from outside towards a point within the thing, until it touches."""
    sign, (_, deep, tall) = SIGNS[side], np.ptp(points, axis=0) / 2
    if both:
        within = vectors(0, max(deep - 0.12, 0) * (kind == GripKind.BOX), 0.0)
        within[2] = min(0.03 - 0.35 * tall, 0.0) if tall < 0.25 else tall - 0.3
        fingers, palm, like = (0, -1, -0.45), (-sign, 0, 0), CUPPED
    elif kind in (GripKind.CUP, GripKind.BOTTLE):
        height = max(-0.15 * tall, min(0.05 - tall, 0.3 * tall))
        slab = points[abs(points[:, 2] - height) < 0.045]
        within = np.append(np.median(slab[:, :2] if len(slab) else points[:, :2], axis=0), height)
        radii = length((points - within)[:, :2])
        # A mug's handle is left out.
        points = points[radii < 1.35 * np.percentile(radii[abs(points[:, 2] - height) <= tall], 70)]
        points = points[abs(points[:, 2] - height) < 0.06] if len(slab) > 20 else points
        fingers, palm, like = (-0.3 * sign, -1, 0), (-sign, 0.3, 0), GRIP
    elif kind == GripKind.BALL:
        within, fingers, palm, like = np.zeros(3), (-0.15 * sign, -1, -0.3), (0, 0.3, -1), SPREAD
    elif kind == GripKind.BOOK:
        within = vectors(sign * min(0.04, np.ptp(points[:, 0]) / 6), deep - 0.012, 0.0)
        fingers, palm, like = (0, -1, 0.12), (0, -0.12, -1), PINCH
    elif kind == GripKind.PLATE:
        rim = points[length(points[:, :2]) > 0.85 * deep]
        points = points[points[:, 2] <= rim[:, 2].max() + 0.002]
        within = vectors(0.35 * sign * deep, 0.8 * deep, rim[:, 2].max())
        fingers, palm, like = (-0.35 * sign, -1, -0.1), (-0.15 * sign, 0, 1), PINCH
    else:
        top = points[(points[:, 2] > tall - 0.03) & (abs(points[:, 1]) < 0.05)]
        within = vectors(top[:, 0].mean() if len(top) else 0.0, 0.0, tall - 0.01)
        points = within + 0.01 * _WAYS + np.outer(np.sign(_WAYS[:, 1]), 0.06 * Y)
        fingers, palm, like = (0, 0, -1), (-sign, 0, 0), HOOK
    hull, palm = (points @ _WAYS.T).max(axis=0), unit(np.array(palm, float))
    out = _WAYS @ -palm
    depth = max(float(((hull - _WAYS @ within)[out > 0.2] / out[out > 0.2]).min()), 0.0)
    place = within + palm * (PALM_DEPTH - depth) + 0.012 * Z * (kind == GripKind.BAG)
    return Hand(place, hand_turn(fingers, palm, side), like, hull)
