"""Joining tiles and links into one surface."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...kernels import lean_kernel
from ...world.layout import Link
from ..queries import locate
from ..surface import PORTAL_RECORD, REGION_RECORD, RIDE, RIDE_RECORD, TILE, Standing, Surface
from .cell_pool import CellPool
from .floors import COUNTED_FLAGS
from .grid import Grid
from .soup import tile_places
from .tile import Tile, portals_between

_WALKING_SPEED = 1.34


def _joined(arrays: Sequence[Array], dtype: np.dtype) -> Array:
    # Many times quicker than np.concatenate, which compares the fields of every pair.
    return np.frombuffer(bytearray().join(array.view(np.uint8).data for array in arrays), dtype)


def assemble(
    keys: Array, tiles: Sequence[Tile], links: Sequence[Link], grid: Grid, pool: CellPool
) -> tuple[Surface, Array]:
    """The surface with every part kept, and its regions' counts of flags."""
    cells, first_cells = pool.hold(tiles)
    sizes = np.array([len(tile.regions) for tile in tiles], np.int32)
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    regions = _joined([tile.regions for tile in tiles], REGION_RECORD)
    regions["first_cell"] += np.repeat(first_cells, sizes)
    nothing = np.empty(0, np.int32)
    surface = Surface(
        *(grid.cell, grid.radius, grid.step, grid.height, keys, starts, regions, cells),
        portals=np.empty(0, PORTAL_RECORD),
        region_portals=np.zeros(len(regions) + 1, np.int32),
        portal_list=nothing,
        rides=np.empty(0, RIDE_RECORD),
        part=np.arange(len(regions), dtype=np.int32),
        standing=np.full(len(regions), Standing.KEPT, np.uint8),
    )
    rides, ride_portals = _rides(surface, links)
    seams = portals_between(regions, cells, _seams(keys, starts, grid), grid, len(regions))
    portals = _joined([*(tile.portals for tile in tiles), seams, ride_portals], PORTAL_RECORD)
    shifts = np.repeat(starts[:-1], np.array([len(tile.portals) for tile in tiles], np.int64))
    for side in "ab":
        portals[side][: len(shifts)] += shifts
    portal_list = np.empty(2 * len(portals), np.int32)
    surface = surface._replace(portals=portals, portal_list=portal_list, rides=rides)
    _index_portals(surface)
    counts = np.concatenate([nothing.reshape(0, COUNTED_FLAGS), *(tile.counts for tile in tiles)])
    return surface, counts


def _seams(keys: Array, starts: Array, grid: Grid) -> Array:
    """A row for `find_portals` for each two tiles that touch."""
    columns, rows = tile_places(keys)
    pairs = []
    for axis, (shift, places) in enumerate(((1, columns), (2**32, rows))):
        beyond = np.searchsorted(keys, keys + shift)
        near = np.flatnonzero(np.append(keys, 0)[beyond] == keys + shift)
        near = near[beyond[near] < len(keys)]
        lines = np.full((len(near), 2), np.inf)
        lines[:, axis] = (places[near] + 1) * TILE * grid.cell
        runs = [starts[near], starts[near + 1], starts[beyond[near]], starts[beyond[near] + 1]]
        pairs.append(np.column_stack([*runs, lines]))
    return np.ascontiguousarray(np.concatenate(pairs))


def _rides(surface: Surface, links: Sequence[Link]) -> tuple[Array, Array]:
    """For the links that have ground at both ends."""
    rides, portals = [], []
    for index, link in enumerate(links):
        regions, ends = locate(surface, np.array([link.start, link.end]), 0.75, 0.6, 0)
        if regions.min() < 0 or (regions[0] == regions[1] and np.allclose(*ends)):
            continue
        length = float(np.linalg.norm(ends[1] - ends[0]))
        seconds = length / link.speed
        # A lift is waited for, on average, for half of its round trip.
        seconds += seconds + link.dwell if link.lift else 0
        for back in range(2 if link.lift else 1):
            portals.append((len(rides), 0, 0, regions[back], regions[1 - back], RIDE, 1))
            cost = max(seconds * _WALKING_SPEED, length)
            rides.append((*ends[back], *ends[1 - back], cost, index, back))
    return np.array(rides, RIDE_RECORD), np.array(portals, PORTAL_RECORD)


@lean_kernel
def _root(part: Array, region: int) -> int:
    while part[region] != region:
        part[region] = part[part[region]]
        region = part[region]
    return region


@lean_kernel
def _index_portals(surface: Surface) -> None:
    """Fill in `region_portals`, `portal_list` and `part`."""
    starts, part = surface.region_portals, surface.part
    for portal in surface.portals:
        starts[portal["a"]] += 1
        starts[portal["b"]] += 1
        one, two = _root(part, int(portal["a"])), _root(part, int(portal["b"]))
        part[max(one, two)] = min(one, two)
    for region in range(len(part)):
        starts[region + 1] += starts[region]
    for index in range(len(surface.portals)):
        for region in (surface.portals[index]["a"], surface.portals[index]["b"]):
            starts[region] -= 1
            surface.portal_list[starts[region]] = index
    # Each region points to a lesser one, which has its final number by then.
    count = 0
    for region in range(len(part)):
        if part[region] == region:
            part[region] = count
            count += 1
        else:
            part[region] = part[part[region]]
