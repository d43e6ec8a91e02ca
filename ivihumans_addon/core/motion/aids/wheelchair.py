"""Sitting in a wheelchair, and driving it by its rims."""

from collections.abc import Iterable

import numpy as np

from ...geometry import turned, vectors
from ..feet import Foot
from ..gait import bend_spine
from ..hands import hand_turn
from ..limbs import plant_feet
from ..mixer import Layer
from ..pose import FEET, LOWER_LEGS, SIGNS, UPPER_LEGS, Poses
from ..rotations import X, Z, about, multiply, rotate
from ..signals import ease, mix, smooth
from ..skeleton import Part
from ..sources import Posing
from .using import Using

_CYCLE = 3.1  # radians that a wheel turns for each push
_CATCH, _RELEASE = -0.25, 0.9  # radians forwards from the top of the rim
_PUSH = (_RELEASE - _CATCH) / _CYCLE  # so that the hand goes with the rim
_SEATED = frozenset({Part.TORSO, Part.LEFT_LEG, Part.RIGHT_LEG})


class Wheeling(Using):
    def base(self, body: Posing) -> Iterable[Layer]:
        way, path, physique = self.begin(body), body.path, body.physique
        self.stand_on_wheels(body, way.origin, path.facing)
        super().correct(body)
        x, y, z, _ = self.chassis.rim
        rolled = np.array([-self.travel(np.array([sign * x, y, z]))[:, 1] for sign in SIGNS]) / z
        self._ways = smooth(np.tanh(rolled.T * self.rate / 0.3), 0.3 * self.rate).T
        self._phase = (np.cumsum(abs(rolled).max(axis=0)) / _CYCLE + body.id % 7 / 7) % 1
        self._driving = smooth(ease(abs(rolled).max(axis=0) * self.rate, 0.1, 0.6), 0.4 * self.rate)
        self.going = np.maximum(self.going, self._driving)
        self.holding = np.ones((2, len(self.times)))

        self._tilt = multiply(about(Z, -path.facing), self.rotation)
        hip = self._local(body, self.chassis.grip + 0.08 * physique.size * Z)
        pose, pitch = (
            Poses.zero(len(hip)),
            2 * np.arcsin(self._tilt[:, 1] * np.sign(self._tilt[:, 0])),
        )
        self._hips = hip - physique.skeleton.joints[list(UPPER_LEGS)].mean(axis=0), pitch - 0.16
        pose.shift[:], pose.angles[0, :, 0] = self._hips
        effort = self._driving * (0.2 - 0.1 * np.cos(2 * np.pi * (self._phase + 0.08)))
        bend_spine(
            pose.angles, vectors(0.2 - pitch + effort + 0.012 * np.sin(1.6 * self.times), 0.0, 0.0)
        )
        pose.angles[list(UPPER_LEGS), :, 0], pose.angles[list(LOWER_LEGS), :, 0] = -1.4, 1.4
        return [Layer(pose, slice(None), self.holding[0], _SEATED), *self.arms()]

    def _local(self, body: Posing, point: np.ndarray) -> np.ndarray:
        return turned(
            self.position + rotate(self.rotation, point) - body.path.root, -body.path.facing
        )

    def move_trunk(self, body: Posing) -> None:
        """Whatever a gesture does with the hips, they stay on the seat."""
        poses, (shift, pitch) = body.poses, self._hips
        poses.shift[:] = shift
        poses.angles[0] = vectors(np.clip(poses.angles[0, :, 0], pitch, pitch + 0.7), 0.0, 0.0)

    def correct(self, body: Posing) -> None:
        self.move_trunk(body)
        physique, still = body.physique, np.zeros(len(self.times))
        seat, zero = self.chassis.grip[2], physique.skeleton.joints
        ankles = (
            vectors(sign * 0.17 * seat, -0.92 * seat, 0.18 * seat + zero[FEET[0], 2])
            for sign in SIGNS
        )
        feet = [
            Foot(self._local(body, at), self._tilt, still, still, still, still) for at in ankles
        ]
        plant_feet(physique, body.poses, feet, np.zeros((2, len(still))))
        x, y, z, radius = self.chassis.rim
        back = np.clip((self._phase - _PUSH) / (1 - _PUSH), 0, 1)
        # The hand leaves the rim and comes to it at the rim's own speed.
        along = np.minimum(self._phase / _PUSH, 1) - ease(back)
        along += 0.6 * back * (1 - back) * (1 - 2 * back) * (1 - _PUSH) / _PUSH
        off = self._driving * np.sin(np.pi * back) ** 2
        for side, sign in enumerate(SIGNS):
            stroke = 0.5 + (along - 0.5) * self._ways[side]
            angle = mix(0.25, mix(_CATCH, _RELEASE, stroke), self._driving)
            out = radius - 0.02 * off
            bar = vectors(sign * (x + 0.04 * off), y - out * np.sin(angle), z + out * np.cos(angle))
            turn = multiply(
                about(X, 0.6 * angle - 0.25), hand_turn((0.25 * sign, 0, -1), (-sign, 0, 0), side)
            )
            self.hold(body, side, bar, turn, -0.45)
