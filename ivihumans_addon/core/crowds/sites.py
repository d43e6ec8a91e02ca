"""Points of the ground at which people could stand, and who is too close to whom."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..navigation.locating import on_ground
from ..navigation.surface import Surface

SPACING = 0.5  # metres between two people in a crowd that is full
SITE_AREA = SPACING**2 * np.sqrt(3) / 2
STOREY = 1.5  # metres of height beyond which two people are not near each other


class Sites(NamedTuple):
    points: Array  # (n, 3) metres
    parts: Array  # (n,) the connected part of the ground that each is on
    avoided: Array  # (n,) whether it is painted to be avoided

    def where(self, chosen: Array) -> "Sites":
        return Sites(*(column[chosen] for column in self))

    @property
    def preferred(self) -> "Sites":
        """Without those to be avoided, unless there are no others."""
        return self if self.avoided.all() else self.where(~self.avoided)


def runs(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths, end to end: the run of each item, and its place in that."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def ground_sites(surface: Surface, pitch: float = SPACING) -> Sites:
    """A hexagonal lattice over all the ground, but for timed crossings."""
    kept = surface.kept[surface.regions["closed"][surface.kept] == 0]
    boxes, rise = surface.regions[kept], pitch * np.sqrt(3) / 2
    # Off the edges of cells, where rounding would give a point to two regions or to none.
    first_row, end_row = (np.ceil(boxes[name] / rise - 0.513) for name in ("y0", "y1"))
    box, row = runs((end_row - first_row).astype(np.int64))
    row = row + first_row[box]
    shift = 0.263 + row % 2 / 2
    first, end = (np.ceil(boxes[name][box] / pitch - shift) for name in ("x0", "x1"))
    line, column = runs((end - first).astype(np.int64))
    x, y = (column + (first + shift)[line]) * pitch, (row[line] + 0.513) * rise
    z = ((boxes["z"] + boxes["top"]) / 2)[box[line]]
    regions, points = on_ground(surface, np.column_stack([x, y, z]), rise=np.inf)
    own = regions == kept[box[line]]
    return Sites(points, surface.part[regions], surface.regions["cost"][regions] > 1).where(own)


def close_pairs(points: Array, others: Array, distance: float) -> tuple[Array, Array]:
    """Indices into both, of the pairs that are nearer than `distance` and on one storey."""

    def keys(of: Array) -> Array:
        cells = np.floor(of[:, :2] / distance).astype(np.int64)
        return cells[:, 1] * 2**32 + cells[:, 0]

    order = np.argsort(theirs := keys(others))
    theirs, rows = theirs[order], (np.array([[-1], [0], [1]]) * 2**32 + keys(points)).ravel()
    first = np.searchsorted(theirs, rows - 1)
    row, place = runs(np.searchsorted(theirs, rows + 2) - first)
    one, other = row % max(len(points), 1), order[first[row] + place]
    x, y, z = (points[one] - others[other]).T
    near = (x * x + y * y < distance**2 - 1e-9) & (np.abs(z) < STOREY)
    return one[near], other[near]


def clear_of(points: Array, others: Array, distance: float = SPACING) -> Array:
    clear = np.ones(len(points), bool)
    clear[close_pairs(points, others, distance)[0]] = False
    return clear
