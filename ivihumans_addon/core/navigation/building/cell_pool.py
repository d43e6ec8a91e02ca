"""Storage for the tiles' cells."""

import weakref
import zlib
from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ..surface import TILE
from .tile import Tile

_SPARE_CELLS = 400 * TILE**2  # They take no memory until they are written.


class CellPool:
    """One array for the cells of all tiles, so that a changed tile does not copy the others'.

    A tile keeps its place while any surface reads it. After that its cells are compressed, in
    case it is wanted again, and the place goes to another.
    """

    def __init__(self) -> None:
        self._cells = np.empty((0, 3), np.int16)
        self._starts: dict[Tile, int] = {}
        self._readers: list[tuple[weakref.ref[Array], Sequence[Tile]]] = []

    def hold(self, tiles: Sequence[Tile]) -> tuple[Array, Array]:
        """The cells for one surface, good for as long as it lives, and where each tile's start."""
        self._readers = [reader for reader in self._readers if reader[0]() is not None]
        self._keep_only(set(tiles).union(*(theirs for _, theirs in self._readers)))
        if not self._place([tile for tile in tiles if tile not in self._starts]):
            self._keep_only(set(tiles))
            needed = sum(tile.cell_count for tile in tiles)
            self._cells = np.empty((needed + needed // 2 + _SPARE_CELLS, 3), np.int16)
            self._starts, self._readers = {}, []
            self._place(tiles)
        view = self._cells[:]
        self._readers.append((weakref.ref(view), tiles))
        return view, np.array([self._starts[tile] for tile in tiles], np.int64)

    def _keep_only(self, wanted: set[Tile]) -> None:
        for spare in self._starts.keys() - wanted:
            spare.cells = zlib.compress(bytes(spare.cells), 1)
            del self._starts[spare]

    def _place(self, tiles: Sequence[Tile]) -> bool:
        """Each in the first gap that fits it. False if one has none."""
        gaps = self._gaps() if tiles else []
        for tile in tiles:
            gap = next((gap for gap in gaps if gap[1] - gap[0] >= tile.cell_count), None)
            if gap is None:
                return False
            room = self._cells[gap[0] : gap[0] + tile.cell_count]
            if isinstance(tile.cells, bytes):
                room[:] = np.frombuffer(zlib.decompress(tile.cells), np.int16).reshape(-1, 3)
            else:
                room[:] = tile.cells
            tile.cells, self._starts[tile] = room, gap[0]
            gap[0] += tile.cell_count
        return True

    def _gaps(self) -> list[list[int]]:
        """The start and the end of each."""
        taken = sorted((at, at + t.cell_count) for t, at in self._starts.items() if t.cell_count)
        starts, ends = [0, *(end for _, end in taken)], [*(at for at, _ in taken), len(self._cells)]
        return [[start, end] for start, end in zip(starts, ends, strict=True) if start < end]
