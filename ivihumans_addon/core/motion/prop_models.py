"""Models of generated props, and the solids that they are made of. Metres."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors
from .rotations import IDENTITY, between, rotate

Point = Array | Sequence[float]
_CREASE = np.cos(np.radians(50))  # a profile that turns by more has a sharp edge there


class Material(NamedTuple):
    stuff: str  # the name of one of `cast.shading.Stuff`: PLASTIC, METAL, NYLON, SCREEN...
    colour: tuple[float, float, float]  # linear
    roughness: float = 0.5


@dataclass(frozen=True, eq=False)
class Solid:
    """Smooth shaded: a sharp edge has its points twice."""

    points: Array  # (n, 3)
    quads: Array  # (m, 4) counter-clockwise from outside
    material: Material

    def moved(self, to: Point = (0, 0, 0), turn: Array = IDENTITY) -> "Solid":
        """Turned about the origin by a quaternion, and then shifted."""
        return replace(self, points=rotate(turn, self.points) + to)

    def scaled(self, factors: Point) -> "Solid":
        """Along X, Y and Z. (-1, 1, 1) mirrors it."""
        quads = self.quads[:, ::-1] if np.prod(factors) < 0 else self.quads
        return Solid(self.points * factors, quads, self.material)


class PropModel(NamedTuple):
    name: str  # a person has one object for each name, such as "Ana Cup"
    solids: Sequence[Solid]
    piece: Any = None  # a `cast.model.Piece` in place of solids, such as a look's own bag


def sheet(rows: Array, material: Material, closed: bool = False) -> Solid:
    """A (rows, columns, 3) grid, which faces whoever sees rows go up and columns go right."""
    index = np.arange(rows.size // 3).reshape(rows.shape[:2])
    index = np.column_stack([index, index[:, 0]]) if closed else index
    corners = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return Solid(rows.reshape(-1, 3), np.stack(corners, -1).reshape(-1, 4), material)


def lathe(profile: Iterable[Point], material: Material, sides: int = 20) -> Solid:
    """Turn (radius, z) points about Z. They run outwards along the bottom, and then up."""
    line = np.array(list(profile), float)
    ways = unit(np.diff(line, axis=0))
    sharp = np.concatenate([[False], (ways[1:] * ways[:-1]).sum(axis=1) < _CREASE, [False]])
    radius, z = np.repeat(line, 1 + sharp, axis=0).T[..., None]
    angles, radius = np.arange(sides) * 2 * np.pi / sides, np.maximum(radius, 1e-5)
    solid = sheet(vectors(radius * np.cos(angles), radius * np.sin(angles), z), material, True)
    spans = np.hypot(np.diff(radius[:, 0]), np.diff(z[:, 0])) > 0
    return replace(solid, quads=solid.quads[np.repeat(spans, sides)])


def box(centre: Point, size: Point, material: Material, rounding: float = 0.003) -> Solid:
    """Its edges are rounded by that radius."""
    half = np.divide(size, 2)
    rounding = min(rounding, 0.999 * float(half.min()))
    # The tiny first and last turns keep the flat sides shaded flat.
    quarter = np.pi / 2 * np.array([0, 0.02, 0.34, 0.66, 0.98, 1])
    around = (np.arange(4)[:, None] * np.pi / 2 + quarter).ravel()
    up = np.concatenate([quarter[1:] - np.pi / 2, quarter[:-1]])[:, None]
    normals = vectors(np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up))
    across, along = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], len(quarter), axis=0).T
    sides = vectors(across, along, np.repeat([-1, 1], len(quarter) - 1)[:, None])
    rings = sides * (half - rounding) + rounding * normals
    ends = rings[[0, -1]] * (1e-4, 1e-4, 1)
    return sheet(np.concatenate([ends[:1], rings, ends[1:]]) + centre, material, True)


def bent(corners: Iterable[Point], radius: float) -> Array:
    """(n, 3) a line through these points, with each corner rounded from that far before it."""
    line, share = np.array(list(corners), float), np.linspace(0, 1, 6)[:, None]
    parts = [line[:1]]
    for before, at, after in zip(line, line[1:], line[2:], strict=False):
        back, on = (
            unit(end - at) * min(radius, 0.49 * float(length(end - at))) for end in (before, after)
        )
        parts.append(at + back * (1 - share) ** 2 + on * share**2)
    return np.concatenate([*parts, line[-1:]])


def pipe(line: Iterable[Point], radius: float, material: Material, sides: int = 10) -> Solid:
    """A round bar along a line, with closed ends."""
    points = np.array(list(line), float)
    ways = unit(np.diff(points, axis=0))
    ways = unit(np.concatenate([ways[:1], ways[1:] + ways[:-1], ways[-1:]]))
    across = [unit(np.cross(ways[0], np.eye(3)[np.argmin(abs(ways[0]))]))]
    for turn in between(ways[:-1], ways[1:]):
        across.append(rotate(turn, across[-1]))
    angles = np.arange(sides)[:, None] * 2 * np.pi / sides
    first, second = np.array(across)[:, None], np.cross(ways, across)[:, None]
    rings = radius * (first * np.cos(angles) + second * np.sin(angles))
    rows = [0, 0, *range(len(points)), -1, -1]
    widths = np.array([1e-3, 0.9, *[1] * len(points), 0.9, 1e-3])[:, None, None]
    return sheet(points[rows, None] + widths * rings[rows], material, True)
