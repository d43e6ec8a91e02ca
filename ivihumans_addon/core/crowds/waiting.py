"""Where those who wait choose to be: apart from strangers, and with their backs to a wall."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..geometry import ahead, length
from ..navigation.locating import on_ground
from ..navigation.surface import Surface
from ..world.overhead import Reach
from ..world.supports import leaning_spot

_TALKING_DISTANCE = 1.8  # metres between two seats
_SAME_TABLE = 1.15  # metres between the places before them
_MOST_AT_A_TABLE = 4
_DRAWN_FROM = 1.4  # metres from a wall or a rail
_RING = np.concatenate([far * ahead(np.arange(8) * np.pi / 4) for far in (0.4, 0.8, 1.2)])


def seat_parties(seats: Array, seated: int, talkers: int) -> tuple[Array, Array]:
    """The (n, 4) seats in the order in which they are taken, and the sizes of the parties.

    Those who chat share a table or a bench, and nobody has their back to another. The rest each
    take the seat that is furthest from anyone.
    """
    free, groups, faces = np.ones(len(seats), bool), list[Array](), ahead(seats[:, 3])
    for seat in range(len(seats)):
        if talkers < 2:
            break
        way = seats[:, :3] - seats[seat, :3]
        near = free & (length(way) < _TALKING_DISTANCE)
        near &= length(way + 0.6 * (faces - faces[seat])) < _SAME_TABLE
        near &= np.minimum(way @ faces[seat], -(way * faces).sum(axis=1)) > -0.25
        if free[seat] and len(own := np.flatnonzero(near)) > 1:
            groups.append(own[np.argsort(length(way[own]))][: min(talkers, _MOST_AT_A_TABLE)])
            free[groups[-1]], talkers = False, talkers - len(groups[-1])
    order, gaps = [seat for group in groups for seat in group.tolist()], np.full(len(seats), 3.0)
    for number in range(seated):
        if number == len(order):
            order.append(int(np.where(free, gaps, -1).argmax()))
        free[order[number]] = False
        gaps = np.minimum(gaps, length(seats[:, :3] - seats[order[number], :3]))
    sizes = [len(group) for group in groups]
    return seats[order].reshape(-1, 4), np.array(sizes + [1] * (seated - sum(sizes)), np.int64)


def to_walls(
    surface: Surface, reach: Reach, points: Array, choosers: Array
) -> Iterator[tuple[int, Array, float]]:
    """Those of `choosers` who are near a wall or a rail, each with a place and a heading at it."""
    ring = points[choosers, None] + _RING
    off = (on_ground(surface, ring.reshape(-1, 3))[0] < 0).reshape(-1, len(_RING)).any(axis=1)
    for person in choosers[off].tolist():
        if found := leaning_spot(reach, points[person], 1.72, _DRAWN_FROM):
            yield person, *found
