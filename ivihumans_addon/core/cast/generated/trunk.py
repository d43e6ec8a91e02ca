"""The trunk and neck, as cross-sections over the spine.

Its left half is a grid of nine columns, from the breastbone round to the spine. Heights are
shares of the way from the hip joints to the base of the neck.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...motion.signals import ease
from ...motion.skeleton import INDEX, NECK, SPINE, Skeleton
from ..look import Look, Top
from ..palettes import Paint
from .surface import Ring, SkinnedMesh, along_chain, blend, bound_to, sheet, squared
from .tailoring import Cut, stations

# Share; then half the width, the front and the back in metres, of a man and of a woman.
_SECTIONS = np.array(
    [
        (-0.06, 0.170, -0.086, 0.104, 0.184, -0.082, 0.114),
        (0.08, 0.168, -0.094, 0.114, 0.180, -0.092, 0.124),
        (0.20, 0.154, -0.096, 0.098, 0.162, -0.093, 0.101),
        (0.34, 0.143, -0.096, 0.084, 0.135, -0.089, 0.078),
        (0.47, 0.146, -0.101, 0.088, 0.133, -0.091, 0.080),
        (0.58, 0.156, -0.111, 0.098, 0.140, -0.095, 0.089),
        (0.68, 0.160, -0.114, 0.106, 0.143, -0.094, 0.092),
        (0.77, 0.166, -0.106, 0.110, 0.148, -0.088, 0.096),
        (0.87, 0.172, -0.082, 0.104, 0.154, -0.068, 0.093),
        (0.94, 0.172, -0.056, 0.094, 0.154, -0.046, 0.085),
        (1.00, 0.172, -0.038, 0.082, 0.154, -0.030, 0.075),
    ]
)
_AROUND = np.linspace(0, np.pi, 9)
_BELOW_ARMS = (-0.05, 0.08, 0.2, 0.34, 0.47, 0.58)
# The rim of the armhole, as (row from the armpit, column), in the order of an arm's ring.
_ARMHOLE = np.array([(2, 3, 3, 3, 2, 1, 0, 0, 0, 1), (3, 3, 4, 5, 5, 5, 5, 4, 3, 3)])
_HIP_CREASE = np.array([-0.034, -0.022, -0.002, 0.01, 0.012, 0.004, -0.012, -0.024, -0.028])


@dataclass(frozen=True, eq=False)
class Trunk:
    """One person's measures, at the reference height."""

    look: Look
    skeleton: Skeleton
    cut: Cut

    def level(self, share: float | Array) -> Array:
        """The height of a share, in metres."""
        hip, neck = self.skeleton.joints[[INDEX["left_upper_leg"], INDEX["neck"]], 2]
        return hip + share * (neck - hip)

    @property
    def knee_level(self) -> float:
        return self.skeleton.joints[INDEX["left_lower_leg"], 2]

    @property
    def neck_radius(self) -> float:
        look = self.look
        return (0.051 - 0.009 * look.curves + 0.005 * look.build) * look.proportions.head**0.5

    @cached_property
    def _sections(self) -> Array:
        """Half the width, the front and the back of each of this person's sections."""
        look, shares = self.look, _SECTIONS[:, 0]
        table = _SECTIONS[:, 1:4] + look.curves * (_SECTIONS[:, 4:] - _SECTIONS[:, 1:4])
        usual = 1.06 - 0.11 * look.curves + 0.06 * look.build
        table[:, 0] *= np.interp(
            shares,
            (0.1, 0.7),
            (
                look.proportions.hips / (1 + 0.04 * look.curves),
                look.proportions.shoulders / usual * (1 + 0.07 * look.build),
            ),
        )
        belly = np.exp(-(((shares - 0.3) / 0.27) ** 2)) * max(look.build, 0.3 * look.build)
        table[:, 0] += 0.024 * belly
        table[:, 1:] *= 1 + 0.11 * look.build * (shares < 0.9)[:, None]
        table[:, 1] -= 0.04 * belly
        straight = blend(table[1], table[6], (shares[2:6] - 0.08) / 0.6)
        hollow = np.maximum(np.abs(straight) - np.abs(table[2:6]), 0)
        table[2:6] += self.cut.drape * hollow * (1, -1, 1)
        return table

    def outline(
        self, share: Array, ease: float | Array, around: Array, width: Array | None = None
    ) -> Array:
        """Points of the clothed trunk. `around` is in radians from the front, towards the left."""
        look = self.look
        half, front, back = (np.interp(share, _SECTIONS[:, 0], c) for c in self._sections.T)
        half = half if width is None else width
        sine, cosine = squared(np.array([np.sin(around), np.cos(around)]), 0.14)
        x = (half + ease) * sine
        y = (front + back) / 2 - ((back - front) / 2 + ease) * cosine
        spread = np.where(share > 0.65, 0.13, 0.11 + 0.1 * self.cut.drape)
        bust = np.exp(-(((share - 0.65) / spread) ** 2))
        across = np.interp(np.abs(around), (0, 0.4, 0.8, 1.3), (0.85, 1, 0.85, 0))
        y = y - look.bust * (0.036 + 0.012 * look.build) * bust * across
        return vectors(x, y, self.level(share))

    def weights(self, points: Array) -> Array:
        """For points on the trunk's left half, or near it."""
        joints = ("hips", *SPINE)
        levels = self.skeleton.joints[[INDEX[joint] for joint in SPINE], 2]
        weights = along_chain(points[..., 2], joints, [(z - 0.06, z + 0.06) for z in levels])
        share = (points[..., 2] - self.level(0)) / (self.level(1) - self.level(0))
        collarbone = ease(points[..., 0], 0.04, 0.17) * ease(share, 0.6, 0.9)
        weights = blend(weights, bound_to("left_shoulder"), 0.85 * collarbone)
        thigh = ease(share, 0.2, -0.2) * np.interp(points[..., 1], (-0.05, 0.1), (0.8, 0.5))
        return blend(weights, bound_to("left_upper_leg"), thigh)

    def half(self) -> tuple[SkinnedMesh, Ring, Ring]:
        """The left half's cage, its armhole, and the ring from which its leg grows."""
        lower = stations(_BELOW_ARMS, self.cut.trunk, 0.02)
        ease = lower.ease[-1]
        below = self.outline(lower.where[:, None], lower.ease[:, None], _AROUND)
        below[0, :, 2] += _HIP_CREASE
        chest, neck = self._chest(ease, _AROUND), self._neck()
        rows = np.concatenate([below, chest, neck])
        weights = self.weights(rows)
        levels = self.skeleton.joints[[INDEX[joint] for joint in NECK], 2]
        handovers = [(z - 0.025, z + 0.025) for z in levels - (-0.01, 0.005, 0.02)]
        weights[-len(neck) :] = along_chain(neck[..., 2], ("upper_chest", *NECK), handovers)

        armhole = (_ARMHOLE[0] + len(below), _ARMHOLE[1])
        pull = np.array([0.1, 0.22, 0.3, 0.25])[_ARMHOLE[0]]
        weights[armhole] = blend(weights[armhole], bound_to("left_upper_arm"), pull)
        paints = [*lower.paints[1:], *[Paint.TOP] * len(chest), *[Paint.SKIN] * len(neck)]
        paints = np.repeat(np.array(paints)[:, None], len(_AROUND) - 1, 1)
        if self.look.top in (Top.JACKET, Top.SUIT):
            paints[-len(neck) - 3, 0] = paints[-len(neck) - 2 : -len(neck), :2] = Paint.INNER
        cage = sheet(rows, paints, weights)
        kept = np.ones((len(rows) - 1, len(_AROUND) - 1), bool)
        kept[len(below) : len(below) + 3, 3:5] = False

        crotch = np.array([0, 0.008, self.level(0) - 0.092])
        between = (bound_to("hips") + bound_to("left_upper_leg")) / 2
        leg = Ring(np.vstack([rows[0], crotch]), np.vstack([weights[0], between]))
        return cage.only(kept.ravel()), Ring(rows[armhole], weights[armhole]), leg

    def neckline(self, around: Array) -> Array:
        return self._chest(0.0, around)[-2]

    def _chest(self, ease: float, around: Array) -> Array:
        """The rows from the armpit to the neckline, which dip at the front."""
        scoop = self.cut.scoop
        front = np.array([0.68, 0.76, 0.83, 0.885, 0.925, 0.95, 0.962, 0.958])
        front -= scoop * np.array([0, 0.2, 0.5, 0.85, 1, 1, 1, 1])
        side = np.array([0.67, 0.76, 0.855, 0.945, 0.99, 1.022, 1.034, 1.024])
        side[4:] -= 0.1 * scoop
        back = np.array([0.68, 0.77, 0.86, 0.93, 0.98, 1.015, 1.03, 1.02])
        cosine = np.cos(around)
        ends = np.where(cosine > 0, front[:, None], back[:, None])
        share = side[:, None] + (ends - side[:, None]) * np.abs(cosine) ** 1.5
        armholes = self.outline(share[:4], ease, around)
        armholes[3, :, 2] += 0.5 * ease
        neck = self.neck_radius + 0.25 * scoop
        shoulder = armholes[3, :, 0].max()
        widths = np.array([0.55 * neck + 0.45 * shoulder, neck + 0.012, neck + 0.006, neck])
        eases = np.array([0.7 * ease, 0.005, 0.004, -0.002])
        yoke = self.outline(share[4:], eases[:, None], around, widths[:, None])
        return np.concatenate([armholes, yoke])

    def _neck(self) -> Array:
        """The rows from the collarbones up into the skull, where the last closes the cage."""
        base, _, head = self.skeleton.joints[[INDEX[joint] for joint in NECK]]
        rise = np.array([0.08, 0.3, 0.65, 1.0, 1.25])[:, None]
        radius = self.neck_radius * np.array([1.06, 0.98, 0.97, 1.03, 0.3])[:, None]
        centre = blend(base, head, rise)
        tilt = np.array([0.02, 0.016, 0.012, 0.006, 0])[:, None]
        sine, cosine = np.round(np.sin(_AROUND), 9), np.cos(_AROUND)
        rows = centre + vectors(radius * sine, -1.04 * radius * cosine, -tilt * cosine)
        rows[0, :, 2] += 0.008 * sine
        rows[-1, :, 0] = 0
        return rows
