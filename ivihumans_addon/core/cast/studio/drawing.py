"""Draw a character for each person from a cast, and the size and colours of their copy."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import dist

import numpy as np

from ...arrays import Array
from ...random_streams import shares_of
from .. import palettes

_NEAR = 2.5  # metres within which two people are seen together
_MOST_AVOIDED = 3
_TOPS = np.array(palettes.CASUAL + palettes.SHIRTS + palettes.OUTERWEAR + palettes.SUITS)
_BOTTOMS = np.array(palettes.DENIM + palettes.CLOTH + palettes.SUITS)


def _shares(ids: Array, seed: int, purpose: str) -> Array:
    return shares_of(ids, zlib.crc32(f"{seed} {purpose}".encode()))


def draw_characters(
    ids: Array, places: Array, keys: Sequence[str], weights: Array, seed: int
) -> Array:
    """(n,) indices into `keys`, for people at (n, 3) metres, by (n, c) `weights`.

    Each person ranks the characters by -ln(u) / weight, where u is a hash of the id and the key
    (rendezvous hashing), so a new character takes its share of people and leaves the others'
    rankings alone. Each then takes the first that no near neighbour with a lower id has.
    """
    throws = np.column_stack([_shares(ids, seed, key) for key in keys])
    waits = -np.log1p(-throws) / np.maximum(weights, 1e-12)
    ranked = np.argsort(waits, axis=1)[:, : _MOST_AVOIDED + 1].tolist()
    # Avoiding more would even out the weights, and pass a change on from neighbour to neighbour.
    avoided = np.minimum(weights.sum(axis=1) / weights.max(axis=1) // 2, _MOST_AVOIDED).astype(int)
    chosen, spots = [0] * len(ids), places.tolist()
    cells: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for row in np.argsort(ids).tolist():
        spot = spots[row]
        x, y = (int(each // _NEAR) for each in spot[:2])
        around = product((x - 1, x, x + 1), (y - 1, y, y + 1))
        near = sorted((dist(spot, spots[o]), o) for cell in around for o in cells.get(cell, ()))
        taken = {chosen[other] for far, other in near[: avoided[row]] if far < _NEAR}
        chosen[row] = next(each for each in ranked[row] if each not in taken)
        cells[x, y].append(row)
    return np.array(chosen, np.int64)


def sizes_of(ids: Array, seed: int, spread: float) -> Array:
    """(n,) factors within `spread` of 1, most of them near it."""
    return 1 + spread * (_shares(ids, seed, "size") - _shares(ids, seed, "size again"))


def tints_of(ids: Array, seed: int, share: float) -> Array:
    """(n, 2, 3) linear colours for the top and the bottom. Black leaves one as it was made."""
    tints = np.zeros((len(ids), 2, 3))
    for garment, colours in enumerate((_TOPS, _BOTTOMS)):
        pick, shade, changes = (_shares(ids, seed, f"{word} {garment}") for word in "abc")
        tints[:, garment] = colours[(pick * len(colours)).astype(np.int64)]
        tints[:, garment] *= ((0.55 + 0.35 * shade) * (changes < share))[:, None]
    return tints
