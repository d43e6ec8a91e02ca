"""The areas that a crowd may fill. Each tells which (n, 3) points of the ground it holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..journeys.places import SNAP_RISE
from ..perception.embree import EmbreeCaster
from ..world.scenery import Piece, Scenery, Shape, Thing
from ..world.stage import Stage
from .sites import STOREY, runs

_SUNK = 0.3  # metres by which a mesh may lie under the ground that it marks


class Area(Protocol):
    def holds(self, points: Array) -> Array: ...


class Everywhere:
    def holds(self, points: Array) -> Array:
        return np.ones(len(points), bool)


class Band(NamedTuple):
    """The ground within `radius` of some segments, on their storey."""

    segments: Array  # (n, 2, 3) metres
    radius: float
    erases: bool = False

    @classmethod
    def along(cls, line: Array, radius: float, erases: bool = False) -> "Band":
        """A line of one point makes a disc."""
        return cls(np.stack([line, np.concatenate([line[1:], line[-1:]])], 1), radius, erases)


@dataclass(frozen=True, eq=False)
class Bands:
    """Paint, a curve or a disc. A later band covers an earlier one."""

    bands: tuple[Band, ...]

    def holds(self, points: Array) -> Array:
        order = np.argsort(points[:, 0])
        ordered, inside = points[order], np.zeros(len(points), bool)
        xs = np.ascontiguousarray(ordered[:, 0])
        for segments, radius, erases in self.bands:
            firsts = np.searchsorted(xs, segments[:, :, 0].min(axis=1) - radius)
            lasts = np.searchsorted(xs, segments[:, :, 0].max(axis=1) + radius, "right")
            for (start, end), first, last in zip(segments, firsts, lasts, strict=True):
                way, offsets = end - start, ordered[first:last] - start
                share = np.clip(offsets[:, :2] @ way[:2] / (way[:2] @ way[:2] + 1e-12), 0, 1)
                x, y, z = (offsets - share[:, None] * way).T
                near = (x * x + y * y <= radius**2) & (np.abs(z) <= SNAP_RISE)
                inside[order[first:last][near]] = not erases
        return inside

    def tiles(self, across: int) -> tuple[Array, float]:
        """The middles of level squares that picture it, about `across` wide, and their side."""
        painted = [band for band in self.bands if not band.erases]
        if not painted:
            return np.empty((0, 3)), 1.0
        ends = np.concatenate([band.segments.reshape(-1, 3) for band in painted])
        side = (np.ptp(ends[:, :2], axis=0).max() + 2 * max(b.radius for b in painted)) / across
        found = []
        for segments, radius, _ in painted:
            ways = segments[:, 1] - segments[:, 0]
            counts = (np.hypot(*ways.T[:2]) / radius).astype(np.int64) + 1
            segment, step = runs(counts)
            dabs = segments[segment, 0] + ways[segment] * ((step + 0.5) / counts[segment])[:, None]
            dabs = dabs[np.unique(np.floor(2 * dabs / radius), axis=0, return_index=True)[1]]
            dabs[:, :2] = np.round(dabs[:, :2] / side) * side
            reach = np.arange(-int(2 * radius / side), int(2 * radius / side) + 1) * side
            found.append(dabs[:, None] + np.stack(np.meshgrid(reach, reach, 0), -1).reshape(-1, 3))
        points = np.concatenate([each.reshape(-1, 3) for each in found])
        keys = np.round(points / (side, side, STOREY)) @ (1, 4 * across, 16 * across**2)
        points = points[np.unique(keys, return_index=True)[1]]
        return points[self.holds(points)], side


@dataclass(frozen=True, eq=False)
class Footprint:
    """The ground that a mesh is, lies on, encloses or hovers just above."""

    vertices: Array  # (v, 3) metres
    triangles: Array  # (t, 3) int32

    @cached_property
    def _caster(self) -> EmbreeCaster:
        middle, matrix = self.vertices.mean(axis=0), np.eye(4)
        matrix[:3, 3] = middle
        shape = Shape((self.vertices - middle).astype(np.float32), self.triangles)
        return EmbreeCaster(Stage(Scenery((Thing("", middle),), (Piece(0, shape, matrix),))))

    def holds(self, points: Array) -> Array:
        low, high = self.vertices.min(axis=0), self.vertices.max(axis=0)
        low[2], high[2] = low[2] - SNAP_RISE, high[2] + _SUNK
        inside = ((points >= low) & (points <= high)).all(axis=1)
        if count := int(inside.sum()):
            up, length = np.tile([0.0, 0.0, 1.0], (count, 1)), high[2] - low[2] + _SUNK
            hits = self._caster.cast(points[inside] - _SUNK * up, up, np.full(count, length))
            inside[inside] = hits.thing >= 0
        return inside
