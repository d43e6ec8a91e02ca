"""Where the tiles' cells are kept."""

import zlib
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Array
from ..surface import TILE
from .tile import Tile

_SPARE_CELLS = 64 * TILE**2


class CellPool:
    """One array for the cells of all tiles, so that a changed tile does not copy the others'.

    It is only ever added to, since earlier surfaces still read it. When it is full, the tiles in
    use move to a new one.
    """

    def __init__(self) -> None:
        self.cells, self._used = np.empty((0, 3), np.int16), 0
        self._starts: WeakKeyDictionary[Tile, int] = WeakKeyDictionary()

    def hold(self, tiles: Sequence[Tile]) -> Array:
        """Returns where the cells of each start."""
        new = [tile for tile in tiles if tile not in self._starts]
        if self._used + sum(tile.cell_count for tile in new) > len(self.cells):
            self._renew(tiles)
            new = list(tiles)
        for tile in new:
            room = self.cells[self._used : self._used + tile.cell_count]
            if isinstance(tile.cells, bytes):
                room[:] = np.frombuffer(zlib.decompress(tile.cells), np.int16).reshape(-1, 3)
            else:
                room[:] = tile.cells
            tile.cells, self._starts[tile] = room, self._used
            self._used += len(room)
        return np.array([self._starts[tile] for tile in tiles], np.int64)

    def _renew(self, tiles: Sequence[Tile]) -> None:
        # A spare tile's view would keep the whole of the old array alive.
        for spare in set(self._starts).difference(tiles):
            spare.cells = zlib.compress(bytes(spare.cells), 1)
        needed = sum(tile.cell_count for tile in tiles)
        self.cells = np.empty((needed + needed // 2 + _SPARE_CELLS, 3), np.int16)
        self._used = 0
        self._starts.clear()
