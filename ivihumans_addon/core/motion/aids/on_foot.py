"""Pushing a pram or a trolley, pulling a suitcase, and walking with a cane."""

from collections.abc import Iterable

import numpy as np

from ...arrays import Array
from ...geometry import ahead, length, turned, unit, vectors, wrapped
from ..gait import bend_spine
from ..hands import bar_middle, hand_turn
from ..mixer import Layer
from ..pose import HANDS, SIGNS, UPPER_ARMS, Placement
from ..rotations import X, Z, about, between, blend, multiply, rotate
from ..signals import ease, mix, smooth, widen
from ..sources import Posing
from .models import BAR
from .using import Using


def _overhand(pitch: Array | float, side: int) -> Array:
    """On a bar that lies across. The fingers point so many radians forwards from straight down."""
    return multiply(about(X, -pitch), hand_turn((0, 0, -1), (0, 1, 0), side))


class Pushing(Using):
    def base(self, body: Posing) -> Iterable[Layer]:
        way = self.begin(body)
        self.stand_on_wheels(body, way.origin, way.angle + np.pi / 2)
        swing = wrapped(way.angle + np.pi / 2 - body.path.facing)
        # Someone who turns away keeps the nearer hand on it the longer.
        holding = [way.kept * ease(abs(swing - 0.2 * sign), 0.95, 0.55) for sign in SIGNS]
        moved = length(np.gradient(self.position + way.reach[:, None] * ahead(way.angle), axis=0))
        steered = widen(ease(moved * self.rate, 0.1, 0.3), 0.25 * self.rate) * way.kept
        for side, sign in enumerate(SIGNS):  # It never moves by itself.
            holding[side] = np.maximum(holding[side], steered * ease(sign * swing, -0.1, 0.1))
        self.holding = smooth(np.array(holding).T, 0.25 * self.rate).T
        return self.arms()

    def move_trunk(self, body: Posing) -> None:
        """The shoulders stay square to the handle, and lean until it is in easy reach."""
        physique, weight = body.physique, self.holding.min(axis=0)
        handle = body.path.local(self.position + rotate(self.rotation, self.chassis.grip))
        far = length(handle - physique.skeleton.joints[UPPER_ARMS[0]]) / physique.arm
        lean = weight * (0.05 * self.going + np.clip(1.3 * (far - 1.02), 0, 0.5))
        body.poses.angles[1:6, :, 2] *= 1 - 0.5 * weight
        body.poses.angles[0, :, 0] += 0.4 * lean
        bend_spine(body.poses.angles, vectors(0.6 * lean, 0.0, 0.0))

    def correct(self, body: Posing) -> None:
        super().correct(body)
        for side, sign in enumerate(SIGNS):
            self.hold(body, side, self.chassis.grip * (sign, 1, 1), _overhand(1.3, side))


class Pulling(Using):
    def base(self, body: Posing) -> Iterable[Layer]:
        way, sign, physique = self.begin(body), SIGNS[self.side], body.physique
        # It faces the hand while it trails, and as its user did when that stood it up.
        aside = np.interp(way.reach, (0.43, 0.46, 0.52, 0.62, 0.85), (1.6, 1.2, 0.85, 0.55, 0.3))
        grip, axle = self.chassis.grip, self.chassis.parts[0].radius if self.chassis.parts else 0
        hanging = physique.skeleton.joints[HANDS[0], 2] + physique.palm(0)[2] + 0.04
        most = np.arccos(min((hanging - axle) / (grip[2] - axle), 0.95))
        tilt = np.arcsin(np.clip((way.reach * np.cos(aside) - 0.13) / grip[2], 0, np.sin(most)))
        self._tilt = tilt = smooth(tilt * way.kept, 0.15 * self.rate)
        yaw = way.angle - np.pi / 2 + sign * aside
        under = way.origin + way.reach[:, None] * ahead(way.angle)
        under += turned(vectors(0.0, -0.09, 0.0), yaw)  # The line leads to its middle.
        under[:, 2] = self.floor(body, under)
        self.rotation = multiply(about(Z, yaw), about(X, tilt))
        self.position = under + axle * Z - rotate(self.rotation, axle * Z)
        swing = abs(wrapped(sign * (way.angle + np.pi / 2 - body.path.facing) - 2.2))
        self.holding = np.zeros((2, len(tilt)))
        near = np.maximum(ease(swing, 1.2, 0.9) * ease(self.going, 0, 0.5), ease(tilt, 0.02, 0.15))
        self.holding[self.side] = smooth(way.kept * near, 0.25 * self.rate)
        return self.arms()

    def correct(self, body: Posing) -> None:
        super().correct(body)
        self.going = np.maximum(self.going, ease(self._tilt, 0.02, 0.15))
        pitch = mix(1.15, -0.1, ease(self._tilt, 0, 0.6)) + self._tilt
        self.hold(body, self.side, self.chassis.grip, _overhand(pitch, self.side), 0.1)


class Leaning(Using):
    """The cane is put down with the opposite foot, and lifted with it."""

    def base(self, body: Posing) -> Iterable[Layer]:
        self.begin(body)
        self.holding = np.zeros((2, len(self.times)))
        self.holding[self.side] = 1
        return self.arms()

    def move_trunk(self, body: Posing) -> None:
        weight = smooth(1 - body.feet[1 - self.side].aloft, 0.2 * self.rate)
        bend_spine(body.poses.angles, vectors(0.06, 0.035 * SIGNS[self.side] * weight, 0.0))

    def _tip(self, body: Posing) -> Array:
        """(n, 3) in the root's frame."""
        path, prints, sign = body.path, body.steps.prints[1 - self.side], SIGNS[self.side]
        now = np.maximum(np.searchsorted(prints.land, path.times, "right") - 1, 0)
        then = np.minimum(now + 1, len(prints.land) - 1)
        facing = path.at(path.yaw, prints.land)
        out = sign * (max(body.physique.girth, 0.17) + 0.17 * body.physique.size)
        spots = prints.position + turned(vectors(out, -0.14 * body.physique.size, 0.0), facing)
        spots[prints.stays] = spots[np.maximum.accumulate(np.arange(len(spots)) * ~prints.stays)][
            prints.stays
        ]
        flight = np.maximum(prints.land[then] - prints.lift[now], 1e-3)
        share = np.clip((path.times - prints.lift[now]) / flight, 0, 1)
        step = spots[then] - spots[now]
        tip = spots[now] + step * ease(share)[:, None]
        tip[:, 2] += np.sin(np.pi * share) * (
            np.minimum(0.2 * length(step), 0.05) + 0.6 * abs(step[:, 2])
        )
        return turned(tip - path.position, -path.yaw)

    def correct(self, body: Posing) -> None:
        super().correct(body)
        path, physique, side, tip = body.path, body.physique, self.side, self._tip(body)
        shaft, sign = self.chassis.grip, SIGNS[side]
        hips = physique.skeleton.joints[0] + body.poses.shift
        beside = vectors(sign * (max(physique.girth, 0.17) + 0.06), -0.12, 0.0)
        beside = beside + ease(hips[:, 2], 0.8 * physique.leg, 0.7 * physique.leg)[:, None] * (
            0,
            0.1,
            0,
        )
        level = 0.62 * (beside - tip) * (1, 1, 0)
        upright = np.sqrt(np.maximum(shaft @ shaft - length(level) ** 2, 0.25 * shaft @ shaft))
        self._place(body, tip + level + upright[:, None] * Z, tip)
        # Someone on the ground lays it beside them.
        low = smooth(ease(hips[:, 2], 0.5 * physique.leg, 0.35 * physique.leg), 0.3 * self.rate)
        self.holding[side] = 1 - ease(low, 0.5, 1)
        turn = hand_turn((0, -0.3, -1), (-sign, 0, 0), side)
        self.hold(body, side, np.zeros(3), turn, -0.2)
        # It stays in the hand, wherever that has got to.
        placement = Placement(physique, body.poses)
        held = placement.point(HANDS[side], physique.palm(side) + bar_middle(BAR) * (sign, 1, 1))
        short = np.maximum(length(held - tip) / length(shaft), 1e-3)
        slid = np.sqrt(np.maximum(shaft @ shaft - (held - tip)[:, 2] ** 2, 0))
        away = unit((tip - held) * (1, 1, 0) + (0, -0.01, 0)) * slid[:, None]
        on_floor = vectors(*(held + away)[:, :2].T, tip[:, 2])
        self._place(body, held, mix(tip, on_floor, ease(short, 0.99, 0.93)[:, None]))
        lying = path.root + turned(vectors(2.2 * beside[:, 0], 0.3, 0.015), path.facing)
        self.position = mix(self.position, lying, low[:, None])
        flat = multiply(about(Z, path.facing), about(X, -np.pi / 2), about(Z, np.pi / 2))
        self.rotation = blend(self.rotation, flat, low)

    def _place(self, body: Posing, grip: Array, tip: Array) -> None:
        path = body.path
        self.position = path.root + turned(grip, path.facing)
        lean = between(unit(self.chassis.grip), unit(tip - grip))
        self.rotation = multiply(about(Z, path.facing), lean)
