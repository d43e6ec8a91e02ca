"""`Using`: what all aids share as sources of motion: their place, their wheels, and the hands."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, turned, vectors
from ...world.aids import AidKind
from ...world.bodies import Posture
from ...world.clock import STEP
from ..hands import bar_middle, fingers_of, round_bar
from ..limbs import HandGoal, reach_goal
from ..mixer import Layer
from ..performer import Animation
from ..pose import LOWER_ARMS, SIGNS, Poses, mirrored
from ..props import Prop, rows_between
from ..rotations import IDENTITY, X, Z, about, inverse, multiply, rotate
from ..signals import ease, mix, smooth, spans, widen
from ..skeleton import ARM_PARTS, HAND_PARTS
from ..sources import MotionSource, Posing
from .models import BAR, Chassis, chassis_of

_FETCHING = 0.6  # seconds in which what was parked is drawn back to its user


class Way(NamedTuple):
    """Where an aid is, at the times that are posed."""

    origin: Array  # (n, 3) in the set: its user's root, or where that was when it was parked
    angle: Array  # (n,) radians from +X to its far end
    reach: Array  # (n,) metres to there
    kept: Array  # (n,) 1 while it is with its user, and 0 while it is parked


class Using(MotionSource):
    """A subclass sets `position`, `rotation` and `holding` in `base`."""

    position: Array  # (n, 3) of the chassis, in the set
    rotation: Array  # (n, 4)
    holding: Array  # (2, n) how far each hand is on it, if that has nothing else to do

    def __init__(self, kind: AidKind, rows: Array, side: int, own: Chassis | None = None) -> None:
        """`rows` are this agent's of `aids.WAYS`. `own` is the author's model."""
        self.kind, self.rows, self.side, self._own = kind, rows, side, own

    def begin(self, body: Posing) -> Way:
        path, rows = body.path, self.rows
        self.chassis = self._own or chassis_of(self.kind, body.physique, body.id)
        self.times, self.rate = path.times, path.rate
        self.going = smooth(widen(ease(path.speed, 0.05, 0.25), 0.4 * path.rate), 0.3 * path.rate)
        now = rows[np.maximum(np.searchsorted(rows["time"], path.times + STEP / 2) - 1, 0)]
        posture = body.window.posture[body.window.rows(path.times), body.column]
        parked = ~np.isin(posture, (Posture.ABSENT, Posture.ON_FOOT, Posture.RIDING))
        parked = (parked | (now["parked"] > 0)) & (self.kind != AidKind.WHEELCHAIR)
        swing, reach = (
            smooth(each, 0.2 * path.rate)
            for each in (np.unwrap(now["swing"].astype(float)), now["reach"].astype(float))
        )
        state = np.column_stack([path.root, path.facing - np.pi / 2 + swing, reach])
        for first, end in spans(parked).tolist():
            left = state[max(first - round(0.15 * path.rate), 0)].copy()
            state[max(first - round(0.15 * path.rate), 0) : end] = left
            if end < len(state):
                state[end:, 3] -= 2 * np.pi * np.round((state[end, 3] - left[3]) / (2 * np.pi))
                share = ease(path.times[end:] - path.times[end], 0, _FETCHING)[:, None]
                state[end:] = mix(left, state[end:], share)
        kept = 1 - smooth(widen(1.0 * parked, 0.25 * path.rate), 0.25 * path.rate)
        return Way(state[:, :3], state[:, 3], state[:, 4], kept)

    def floor(self, body: Posing, points: Array) -> Array:
        """(n,) the height of the ground at points that are level with the root."""
        rise = np.nan_to_num(body.ground(points + 0.45 * Z) - points[:, 2])
        rise *= (abs(rise) < 0.45) & ~body.path.level
        return points[:, 2] + smooth(rise, 0.08 * self.rate)

    def stand_on_wheels(self, body: Posing, origin: Array, yaw: Array) -> None:
        back, front = self.chassis.axles
        rear, fore = (
            self.floor(body, origin + turned(vectors(0, y, 0), yaw)) for y in (back, front)
        )
        pitch = np.arctan2(rear - fore, back - front)
        self.rotation = multiply(about(Z, yaw), about(X, pitch))
        self.position = vectors(origin[:, 0], origin[:, 1], rear - back * np.sin(pitch))

    def arms(self) -> list[Layer]:
        """They neither swing nor idle."""
        pose = Poses.zero(1)
        pose.angles[list(LOWER_ARMS), :, 0] = -0.4
        return [
            Layer(pose, slice(None), weight, frozenset({ARM_PARTS[side], HAND_PARTS[side]}))
            for side, weight in enumerate(self.holding)
            if weight.any()
        ]

    def hold(self, body: Posing, side: int, bar: Array, turn: Array, twist: float = -0.1) -> Array:
        """Close a hand on a bar. Both are in the chassis' frame. Returns (n,): how far it is on.

        Any gesture takes the hand; but not the leading one while the aid is moving.
        """
        path, physique = body.path, body.physique
        busy = body.busy[side] * (1 - self.going * (side == self.side))
        weight = self.holding[side] * (1 - busy)
        palm = bar - rotate(turn, bar_middle(BAR) * (SIGNS[side], 1, 1))
        place = path.local(self.position + rotate(self.rotation, palm))
        turn = multiply(about(Z, -path.facing), self.rotation, turn)
        reach_goal(
            physique, body.poses, HandGoal(side, slice(None), weight, place, turn, True, twist)
        )
        fingers = body.poses.angles[fingers_of(side)]
        shape = mirrored(round_bar(BAR, physique), side)[:, None]
        fingers[:] = mix(fingers, shape, ease(weight, 0.5, 1)[:, None])
        body.exact[:] |= weight > 0.5
        return weight

    def travel(self, point: Array) -> Array:
        """(n, 3) metres that a point of the chassis goes in each row, along the chassis' axes."""
        moves = np.gradient(self.position + rotate(self.rotation, point), axis=0)
        moves *= (self.rolls & (length(moves) < 8 / self.rate))[:, None]
        return rotate(inverse(self.rotation), moves)

    def correct(self, body: Posing) -> None:
        posture = body.window.posture[body.window.rows(self.times), body.column]
        self.rolls = posture != Posture.RIDING

    def shown(self, motion: Animation) -> Iterable[Prop]:
        first = int(np.searchsorted(self.times, motion.times[0]))
        own, rows = slice(first, first + len(motion.times)), rows_between(motion, -np.inf, np.inf)
        yield Prop(self.chassis.body, rows, self.position[own], self.rotation[own])
        for part, turn in zip(self.chassis.parts, self._turns(), strict=True):
            turn = turn[own] if turn.ndim > 1 else turn
            yield Prop(part.model, rows, part.centre, turn, self.chassis.body.name)

    def _turns(self) -> Iterator[Array]:
        for part in self.chassis.parts:
            if not part.radius:
                yield IDENTITY
                continue
            moves = self.travel(part.centre)
            swivel, onward = np.zeros(len(moves)), np.copysign(length(moves[:, 1:]), -moves[:, 1])
            if part.swivels:  # It lines up with its way as it rolls, whichever end leads.
                ways, shares = np.arctan2(moves[:, 0], -moves[:, 1]), np.tanh(length(moves) / 0.06)
                for row in np.flatnonzero(shares > 1e-3).tolist():
                    off = (ways[row] - swivel[row - 1] + np.pi / 2) % np.pi - np.pi / 2
                    swivel[row : row + 1] = swivel[row - 1] + shares[row] * off
                    if row + 1 < len(moves) and shares[row + 1] <= 1e-3:
                        swivel[row:] = swivel[row]
                onward = moves[:, 0] * np.sin(swivel) - moves[:, 1] * np.cos(swivel)
            yield multiply(about(Z, swivel), about(X, np.cumsum(onward) / part.radius))
