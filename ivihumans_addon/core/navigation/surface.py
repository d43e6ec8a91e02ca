"""The walkable surface: rectangles of cells where an agent's centre may be, joined by portals."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array

TILE = 96  # cells along a tile's side
REGION = 48  # the most cells along a region's side
PORTAL_POINTS = 5  # the most points at which a search may cross a portal
NO_WALL = 32767  # in place of a cell's offset to a wall, where none is near

REGION_RECORD = np.dtype(
    [
        # Metres. `z` is the lowest cell and `top` the highest.
        *[(name, np.float64) for name in ("x0", "y0", "x1", "y1", "z", "top")],
        ("first_cell", np.int64),  # its cells follow row by row
        ("columns", np.int32),
        ("rows", np.int32),
        ("fringe", np.int64),  # 1 for a sliver by a wall that no way through needs
        # What paint gave it: a cost for each metre, a one-way direction or none, and a timer,
        # which is absent where `closed` is 0.
        *[(name, np.float32) for name in ("cost", "way_x", "way_y", "open", "closed", "offset")],
    ]
)

# A portal lies across the X axis or the Y axis at `at`, from `low` to `high` along the other, with
# region `a` on its lesser side. A ride leads one way from `a` to `b`, and `at` is its index.
# `cells` is its length.
ACROSS_X, ACROSS_Y, RIDE = 0, 1, 2
PORTAL_RECORD = np.dtype(
    [
        *[(name, np.float64) for name in ("at", "low", "high")],
        *[(name, np.int32) for name in ("a", "b", "kind", "cells")],
    ]
)

RIDE_RECORD = np.dtype(
    [
        *[(name, np.float64) for name in ("x0", "y0", "z0", "x1", "y1", "z1")],
        ("cost", np.float64),  # metres of walking that take as long
        ("link", np.int32),  # index into `Scenario.links`
        ("back", np.int32),  # 1 from the link's end to its start
    ]
)


class Standing(IntEnum):
    """Whether a connected part counts as ground."""

    STRAY = 0  # a table top, a roof, a sliver
    ENCLOSED = 1  # seems to be the inside of a solid; used only when asked for by position
    KEPT = 2


class Surface(NamedTuple):
    cell: float  # metres
    radius: float  # of the agents that it was built for
    step: float
    headroom: float  # the least, and so the least between two floors at one spot
    tiles: Array  # (t,) int64 keys, sorted
    tile_regions: Array  # (t + 1,) int32: where each tile's regions start
    regions: Any  # (r,) REGION_RECORD
    # (c, 3) int16 millimetres: height over the region's `z`, then the offset to the nearest wall.
    cells: Array
    portals: Any  # (p,) PORTAL_RECORD
    region_portals: Array  # (r + 1,) int32: where each region's run of `portal_list` starts
    portal_list: Array  # int32
    rides: Array  # RIDE_RECORD
    part: Array  # (r,) int32: regions that connect share a number
    standing: Array  # (r,) uint8 `Standing`

    @property
    def areas(self) -> Array:
        """(r,) square metres."""
        return self.regions["columns"] * self.regions["rows"] * self.cell**2

    @property
    def kept(self) -> Array:
        """The indices of the regions that count as ground."""
        return np.flatnonzero(self.standing == Standing.KEPT)
