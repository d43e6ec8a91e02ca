"""Building one tile of the surface."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ..surface import PORTAL_RECORD, REGION, REGION_RECORD, TILE
from .floors import (
    BLOCKED,
    COUNTED_FLAGS,
    FLOOR_RECORD,
    Floors,
    find_ceilings,
    find_cliffs,
    find_floors,
    join_floors,
)
from .fragments import FRAGMENT_RECORD, Fragments, cut, polygon_room
from .fringe import mark_fringe
from .grid import Grid
from .paint import PLAIN_RULE, RADIUS, RULE, apply_dabs
from .regions import STOUT, find_portals, free_floors, merge_regions
from .walls import find_walls, mark_near_ground

_RULE_FIELDS = ("cost", "way_x", "way_y", "open", "closed", "offset")


@dataclass(eq=False)
class Tile:
    """Its regions, cells and portals are numbered from 0."""

    regions: Array
    portals: Array
    counts: Array  # (r, COUNTED_FLAGS) int32: how many of a region's cells have each flag
    cells: Array | bytes  # the `CellPool` makes it a view of its own array, or compresses it
    cell_count: int
    blocked: Array  # (n, 5) x0, y0, x1, y1, z: strips that are painted as blocked, for display
    ceilings: int = 0  # see `headroom`


def portals_between(regions: Array, cells: Array, pairs: Array, grid: Grid, guess: int) -> Array:
    portals = np.empty(guess, PORTAL_RECORD)
    count = find_portals(regions, cells, pairs, grid, portals)
    return (
        portals[:count] if count <= guess else portals_between(regions, cells, pairs, grid, count)
    )


class TileBuilder:
    """Keeps its working arrays from one tile to the next."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._make_room(4 * grid.side**2)

    def _make_room(self, size: int) -> None:
        self._fragments = np.empty(size, FRAGMENT_RECORD)
        self._floors = np.empty(size, FLOOR_RECORD)
        self._regions = np.empty(size, REGION_RECORD)
        self._counts = np.empty((size, COUNTED_FLAGS), np.int32)

    def build(self, column: int, row: int, triangles: Array, dabs: Array, headroom: float) -> Tile:
        """Takes rows of the soup and dabs, and overwrites both."""
        grid, work = self.grid.under(headroom), polygon_room()
        corner = np.array([column, row]) * TILE
        for rows, ends in ((triangles, 9), (dabs, 6)):
            for axis in range(2):
                rows[:, axis:ends:3] = rows[:, axis:ends:3] / grid.cell - (
                    corner[axis] - grid.apron
                )
        fragments = self._cut(triangles, work)
        first = np.empty(grid.side**2 + 1, np.int32)
        count = find_floors(
            fragments, grid, Floors(first, self._floors, np.empty((0, 4), np.int32))
        )
        floors = Floors(first, self._floors[:count], np.full((count, 4), -1, np.int32))
        rules = self._paint(floors, dabs, grid)
        find_cliffs(floors, grid)
        join_floors(floors, grid)
        queue = np.empty(count + 1, np.int32)
        mark_near_ground(floors, grid, queue)
        find_walls(fragments, floors, grid, queue, work)
        tile = self._merge(floors, corner, rules)
        tile.ceilings = find_ceilings(fragments, grid)
        return tile

    def _cut(self, triangles: Array, work: Array) -> Fragments:
        while True:
            first = np.full((self.grid.side, self.grid.side), -1, np.int32)
            fragments = Fragments(triangles, first, self._fragments)
            if cut(fragments, work):
                return fragments
            self._make_room(2 * len(self._fragments))

    def _paint(self, floors: Floors, dabs: Array, grid: Grid) -> Array:
        """Returns the rules that the floors' numbers stand for."""
        numbers: dict[tuple[float, ...], int] = {PLAIN_RULE: 0}
        used = [numbers.setdefault(tuple(rule), len(numbers)) for rule in dabs[:, RULE].tolist()]
        dabs[:, RADIUS] /= grid.cell
        apply_dabs(floors, dabs, np.array(used, np.int64), grid)
        return np.array(list(numbers))

    def _merge(self, floors: Floors, corner: Array, rules: Array) -> Tile:
        grid, block = self.grid, np.empty((REGION, REGION), np.int32)
        cells = np.empty((free_floors(floors, grid), 3), np.int16)
        count = merge_regions(floors, grid, block, self._regions, cells, self._counts)
        regions = self._regions[:count].copy()
        # A long sliver that was left out would stand in the search's way like a wall.
        slim = np.maximum(regions["columns"], regions["rows"]) <= STOUT + 2
        # What lies beyond the tile's edge is not known here.
        inner = (np.minimum(regions["x0"], regions["y0"]) > 0) & (
            np.maximum(regions["x1"], regions["y1"]) < TILE
        )
        candidates = np.flatnonzero(slim & inner)
        for name, start in zip(("x0", "y0", "x1", "y1"), (*corner, *corner), strict=True):
            regions[name] = (regions[name] + start) * grid.cell
        for name, values in zip(_RULE_FIELDS, rules[regions["cost"].astype(int)].T, strict=True):
            regions[name] = values
        everywhere = np.array([[0, count, 0, count, np.nan, np.nan]])
        portals = portals_between(regions, cells, everywhere, grid, 3 * count).copy()
        mark_fringe(regions, portals, candidates, np.empty(6, np.int64))
        counts, blocked = self._counts[:count].copy(), self._blocked(floors, corner)
        return Tile(regions, portals, counts, cells, len(cells), blocked)

    def _blocked(self, floors: Floors, corner: Array) -> Array:
        records = floors.records[floors.records["flags"] & BLOCKED != 0]
        if not len(records):
            return np.empty((0, 5))
        column, row = (
            records[name].astype(np.int64) - self.grid.apron for name in ("column", "row")
        )
        inside = (np.minimum(column, row) >= 0) & (np.maximum(column, row) < TILE)
        keys = (np.round(records["z"] * 50).astype(np.int64) * TILE + row) * 2 * TILE + column
        keys = np.sort(keys[inside])
        firsts = keys[np.diff(keys, prepend=keys[:1] - 2) != 1]
        lasts = keys[np.diff(keys, append=keys[-1:] + 2) != 1]
        level, row = np.divmod(firsts // (2 * TILE), TILE)
        strips = np.stack([firsts % (2 * TILE), row, lasts % (2 * TILE) + 1, row + 1], axis=1)
        return np.column_stack([(strips + np.tile(corner, 2)) * self.grid.cell, level / 50])
