"""Tell from a thing's shape how it is held, and which way up it is put down."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..geometry import length, triangle_normals, turned
from .rotations import IDENTITY, X, Y, Z, about, from_matrix, inverse, multiply, rotate

_SAMPLES = 6000
SPAN = 0.125  # metres across what one hand goes round, at most
PALMED = 0.15  # and what it holds from above
_DENSITY, _HEAVIEST = 200.0, 12.0  # kg/m³ of a thing's box, and kg


class GripKind(IntEnum):
    """The numbers are stored."""

    CUP = 1
    BOTTLE = 2
    BALL = 3
    BOOK = 4  # or a folder
    PLATE = 5
    BAG = 6
    BOX = 7


@dataclass(frozen=True, eq=False)
class Graspable:
    """In its own frame a bottle stands, a book lies, and a bag's handle runs along Y. Metres."""

    kind: GripKind
    points: Array  # (n, 3) all over its surface, from its middle
    middle: Array  # (3,) where it is found
    turn: Array  # (4,) from its own frame to how it is found
    topples: bool  # it is put down on its side
    one_handed: bool = False  # however large a ball it is

    def for_one_hand(self) -> "Graspable":
        """For someone whose other hand is full. A box is palmed, unless it is too large."""
        palmed = self.kind in (GripKind.BOX, GripKind.BALL) and self.size.max() < 2 * PALMED
        return replace(self, kind=GripKind.BALL, one_handed=True) if palmed else self

    @property
    def size(self) -> Array:
        return np.ptp(self.points, axis=0)

    @property
    def mass(self) -> float:
        return min(_DENSITY * float(self.size.prod()), _HEAVIEST)


def graspable(corners: Array, kind: GripKind | None = None) -> Graspable:
    """From (t, 3, 3) triangles, with Z up. `kind` is the author's choice."""
    points = _samples(corners)
    turn = _box_axes(points)
    own, _ = _centred(points, turn)
    kind = kind or _kind_of(own)
    size, lying = np.ptp(own, axis=0), False
    upright = {GripKind.BOOK: size.argmin(), GripKind.BOTTLE: size.argmax()}.get(kind, 2)
    if lying := upright != 2:
        turn = multiply(turn, about((Y, X)[upright], np.pi / 2))
        if kind == GripKind.BOTTLE and _centred(points, turn)[0][:, 2].mean() > 0:  # neck up
            turn = multiply(turn, about(X, np.pi))
    if (
        kind == GripKind.BAG
        and _handle_axis(own) != 1
        and (_handle_axis(own) == 0 or size[0] > size[1])
    ):
        turn = multiply(turn, about(Z, np.pi / 2))
    own, middle = _centred(points, turn)
    wide, deep, tall = np.ptp(own, axis=0)
    foot = np.ptp(own[own[:, 2] < -0.48 * tall, :2], axis=0).min()
    topples = tall > 6 * min(wide, deep) or foot < (0.6 if lying else 0.3) * min(wide, deep)
    return Graspable(kind, own, middle, turn, bool(topples and kind == GripKind.BOTTLE))


def _samples(corners: Array) -> Array:
    """Long, thin faces count for more than their area, so that no handle is missed."""
    chance = np.random.default_rng(0)
    odds = length(triangle_normals(corners)) + 0.005 * length(corners[:, 0] - corners[:, 1]) + 1e-12
    faces = corners[chance.choice(len(corners), _SAMPLES, p=odds / odds.sum())]
    inside = np.einsum("nc,nci->ni", chance.dirichlet((1, 1, 1), _SAMPLES), faces)
    vertices = corners.reshape(-1, 3)
    ends = vertices[[*vertices.argmin(axis=0), *vertices.argmax(axis=0)]]
    return np.concatenate([inside, faces[::4, 0], ends])


def _centred(points: Array, turn: Array) -> tuple[Array, Array]:
    own = rotate(inverse(turn), points)
    middle = (own.min(axis=0) + own.max(axis=0)) / 2
    return own - middle, rotate(turn, middle)


def _box_axes(points: Array) -> Array:
    """(4,) the turn of a tight box round them. It is upright unless the thing plainly leans."""

    def volume(turn: Array) -> float:
        return float((np.ptp(rotate(inverse(turn), few), axis=0) + 0.005).prod())

    def spun(turn: Array) -> Array:
        return min(multiply(turn, about(Z, np.radians(np.arange(0, 90, 1.5)))), key=volume)

    few = points[::-8]
    axes = np.linalg.eigh(np.cov(points.T))[1]
    axes = np.roll(axes, 2 - int(abs(axes[2]).argmax()), axis=1)
    axes[:, 2] *= np.sign(axes[2, 2])
    axes[:, 0] = np.cross(axes[:, 1], axes[:, 2])
    upright, leaning = spun(IDENTITY), spun(from_matrix(axes))
    return leaning if volume(leaning) < 0.75 * volume(upright) else upright


def _handle_axis(points: Array) -> int:
    """0 or 1 if a thin bar runs that way over its top, with room for fingers under it; or -1."""
    for along in range(2):
        slab = points[abs(points[:, along]) < 0.02]
        heights = np.sort(slab[:, 2])[::-1]
        if len(gaps := np.flatnonzero(-np.diff(heights) > 0.022)):
            bar = slab[slab[:, 2] >= heights[gaps[0]]]
            is_top = heights[0] > points[:, 2].max() - 0.02
            if is_top and np.ptp(bar[:, 2]) < 0.05 and np.ptp(bar[:, 1 - along]) < 0.14:
                return along
    return -1


def _kind_of(points: Array) -> GripKind:
    size, radii = np.ptp(points, axis=0), length(points)
    (thin, mid, long), wide, tall = np.sort(size), size[:2].min(), size[2]
    dish = points[points[:, 2] < (0.04 - tall / 2 if tall > 0.55 * wide else tall)]
    widths = [np.ptp(turned(dish, angle)[:, 0]) for angle in np.arange(4) * np.pi / 4]
    is_round = max(widths) < 1.2 * min(widths) and max(widths) > 0.85 * wide
    if long < 1.2 * thin and radii.std() < 0.07 * radii.mean():
        return GripKind.BALL
    if tall > 0.14 and mid > SPAN and _handle_axis(points) >= 0:
        return GripKind.BAG
    # What is heaped on a plate is narrower than it.
    heaped = tall < 1.1 * wide and np.ptp(points[points[:, 2] > 0, :2], axis=0).min() < 0.75 * wide
    if is_round and SPAN < wide < 0.36 and (tall < 0.55 * wide or heaped):
        return GripKind.PLATE
    if thin < min(0.075, 0.35 * mid) and mid > 0.09 and long < 0.55:
        return GripKind.BOOK
    if mid > SPAN:
        return GripKind.BOX if long > PALMED else GripKind.BALL
    if long > max(0.15, 1.6 * mid):
        return GripKind.BOTTLE
    return GripKind.CUP if tall > max(0.6 * wide, 0.05) else GripKind.BALL
