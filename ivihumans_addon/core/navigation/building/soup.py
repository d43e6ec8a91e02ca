"""The set as one array of triangles in world space, and which tiles each of them touches."""

from collections.abc import Iterable
from math import floor, inf

import numpy as np

from ...arrays import Array
from ...kernels import kernel, lean_kernel
from ...world.scenery import Footing, Piece
from ..mesh_edges import rim_length
from ..queries import tile_index, tile_key
from ..surface import TILE
from .grid import Grid

# A triangle is a row of float64: its nine coordinates, then these.
FLAT = 9  # 1 if it is level enough to stand on, 0.5 if it is steeper, and 0 if it is upright
FOOTING = 10
BASE = 11  # the lowest point of its piece
SOLID = 12  # 1 if its piece is closed, and tall enough to stand inside
PIECE = 13
COLUMNS = 14

_UPRIGHT = 0.05  # of a unit normal, upwards

DETECTED, WALKABLE, BARRIER = int(Footing.DETECTED), int(Footing.WALKABLE), int(Footing.BARRIER)


def soup_of(placed: Iterable[tuple[int, Piece, Array]], grid: Grid) -> Array:
    """From each piece's index, the piece and the matrix at which it stands."""
    present = [each for each in placed if each[1].footing != Footing.PASSABLE]
    soup = np.empty((sum(len(piece.shape.triangles) for _, piece, _ in present), COLUMNS))
    start = 0
    for index, piece, matrix in present:
        shape = piece.shape
        rows = soup[start : start + len(shape.triangles)]
        matrix = np.ascontiguousarray(matrix)
        tall = _fill(rows, shape.vertices, shape.triangles, matrix, index, int(piece.footing), grid)
        # It takes a while to tell, and says nothing of a barrier, which has no floor of its own.
        if tall and piece.footing != Footing.BARRIER and rim_length(shape) == 0:
            rows[:, SOLID] = 1
        start += len(rows)
    return soup


@lean_kernel
def _fill(
    rows: Array,
    vertices: Array,
    triangles: Array,
    matrix: Array,
    piece: int,
    footing: int,
    grid: Grid,
) -> bool:
    """Returns whether the piece is as tall as an agent."""
    base, top = inf, -inf
    for t in range(len(rows)):
        row = rows[t]
        for corner in range(3):
            v = triangles[t, corner]
            for axis in range(3):
                row[3 * corner + axis] = matrix[axis, 3] + (
                    matrix[axis, 0] * vertices[v, 0]
                    + matrix[axis, 1] * vertices[v, 1]
                    + matrix[axis, 2] * vertices[v, 2]
                )
            base, top = min(base, row[3 * corner + 2]), max(top, row[3 * corner + 2])
        ux, uy, uz = row[3] - row[0], row[4] - row[1], row[5] - row[2]
        vx, vy, vz = row[6] - row[0], row[7] - row[1], row[8] - row[2]
        up = abs(ux * vy - uy * vx)
        length = np.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + up * up)
        row[FLAT] = 0.0
        if up > max(_UPRIGHT * length, 1e-12) and footing != BARRIER:
            row[FLAT] = 1.0 if up > grid.least_upward * length else 0.5
        row[FOOTING], row[SOLID], row[PIECE] = footing, 0, piece
    for t in range(len(rows)):
        rows[t, BASE] = base
    return top - base >= grid.height


@lean_kernel
def _extent_in_band(row: Array, low: float, high: float) -> tuple[float, float]:
    """The least and greatest x of a triangle between two values of y."""
    least, most = inf, -inf
    for corner in range(3):
        x, y = row[3 * corner], row[3 * corner + 1]
        to_x, to_y = row[(3 * corner + 3) % 9], row[(3 * corner + 4) % 9]
        if low <= y <= high:
            least, most = min(least, x), max(most, x)
        for level in (low, high):
            if (y < level) != (to_y < level):
                crossing = x + (to_x - x) * (level - y) / (to_y - y)
                least, most = min(least, crossing), max(most, crossing)
    return least, most


@kernel
def ground_tiles(soup: Array, cell: float, limit: int) -> tuple[Array, int]:
    """The keys of tiles with marked or detected ground, and the piece past `limit`, or -1."""
    size = TILE * cell
    keys = {0}
    keys.clear()
    for row in soup:
        if row[FLAT] < 1 or (row[FOOTING] != DETECTED and row[FOOTING] != WALKABLE):
            continue
        low, high = min(row[1], row[4], row[7]), max(row[1], row[4], row[7])
        for j in range(floor(low / size), floor(high / size) + 1):
            least, most = _extent_in_band(row, j * size, (j + 1) * size)
            if least > most:
                continue
            for i in range(floor(least / size), floor(most / size) + 1):
                keys.add(tile_key(i, j))
                if len(keys) > limit:
                    return np.empty(0, np.int64), int(row[PIECE])
    found = np.empty(len(keys), np.int64)
    for index, key in enumerate(keys):
        found[index] = key
    return found, -1


@lean_kernel
def _visit(soup: Array, tiles: Array, span: Array, grid: Grid, ends: Array, found: Array) -> None:
    """Count each tile's triangles into `ends`, and also list them if `found` has room."""
    size, apron = TILE * grid.cell, grid.apron * grid.cell
    for t in range(len(soup)):
        row = soup[t]
        low = max(min(row[1], row[4], row[7]) - apron, span[2] * size + apron)
        high = min(max(row[1], row[4], row[7]) + apron, (span[3] + 1) * size - apron)
        for j in range(floor(low / size), floor(high / size) + 1):
            least, most = _extent_in_band(row, j * size - apron, (j + 1) * size + apron)
            if least > most:
                continue
            first = int(max(np.floor((least - apron) / size), span[0]))
            for i in range(first, int(min(np.floor((most + apron) / size), span[1])) + 1):
                tile = tile_index(tiles, i, j)
                if tile >= 0:
                    if len(found):
                        found[ends[tile]] = t
                    ends[tile] += 1


def tile_places(keys: Array) -> tuple[Array, Array]:
    """The columns and rows behind tile keys."""
    rows, columns = np.divmod(keys, 2**32)
    return columns - 2**31, rows


def bin_triangles(soup: Array, tiles: Array, grid: Grid) -> dict[int, tuple[Array, int]]:
    """For each of these sorted tiles that has any: its triangles, and a digest of them."""
    if not len(tiles) or not len(soup):
        return {}
    columns, rows = tile_places(tiles)
    span = np.array([columns.min(), columns.max(), rows.min(), rows.max()])
    counts = np.zeros(len(tiles), np.int64)
    _visit(soup, tiles, span, grid, counts, np.empty(0, np.int32))
    starts = np.cumsum(counts) - counts
    found, ends = np.empty(counts.sum(), np.int32), starts.copy()
    _visit(soup, tiles, span, grid, ends, found)
    bits = soup.view(np.uint64)
    members = {int(tiles[t]): found[starts[t] : ends[t]] for t in np.flatnonzero(counts)}
    return {key: (each, _digest(bits, each)) for key, each in members.items()}


@lean_kernel
def _digest(bits: Array, triangles: Array) -> int:
    """A sum of hashes, so that neither order nor the split into two soups matters."""
    total = np.uint64(0)
    for t in triangles:
        mixed = np.uint64(0)
        for column in range(PIECE):
            mixed = (mixed ^ bits[t, column]) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(31)
        total += mixed
    return int(total >> np.uint64(1))
