"""Shifts of weight and slow drift: random signals of an agent's id and the time, with no period.

Sizes and rates lie within those of ReActIdle's three idlers (Atxa Landa et al., arXiv:2509.05023),
who differ tenfold. So each person has a temperament.
"""

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...random_streams import shares_of
from ..gait import bend_spine
from ..path import Path
from ..pose import SHOULDERS, UPPER_ARMS, Physique, Poses
from ..signals import ease, mix

TURNED = (0.4, 0.1)  # radians of a simulated head at which glances cease, and are in full
_EARLIEST = -30.0  # seconds, before which the signals are held
_CELL = 1.4  # seconds in which at most one change begins, and the longest that one takes
_GAPS = (11.0, 3.5)  # mean seconds between shifts, of the calmest and of the most restless
_REACHES = (0.03, 0.06)  # metres to one side, likewise


def _throws(ids: Array, salt: int, times: Array, cell: Array) -> tuple[Array, Array, Array]:
    """(n, a) each time's cell and its share of that, and (cells, a) keys for `shares_of`."""
    place = np.maximum(times[:, None] - _EARLIEST, 0) / cell + 2 + shares_of(ids, salt)
    keys = (shares_of(ids, salt + 1) * 2**52).astype(np.int64)
    return place.astype(np.int64), place % 1, keys + np.arange(int(place.max()) + 2)[:, None]


def drift(ids: Array, salt: int, times: Array, seconds: float) -> Array:
    """(n, a) from -1 to 1, smooth, and forgetting itself in about so many seconds."""
    cell, share, keys = _throws(ids, salt, times, seconds * (0.75 + 0.5 * shares_of(ids, salt + 2)))
    levels, agents = 2 * shares_of(keys) - 1, np.arange(len(ids))
    return mix(levels[cell, agents], levels[cell + 1, agents], ease(share))


def changes(ids: Array, salt: int, times: Array, gap: Array | float, pace: float = 1.0) -> Array:
    """(n, a) from -1 to 1: held, but for changes at random, `gap` seconds apart on average."""
    cell, share, keys = _throws(ids, salt, times, _CELL * (0.9 + 0.2 * shares_of(ids, salt + 2)))
    level, happens, begins, lasts = (shares_of(keys, number) for number in range(1, 5))
    rows, agents = np.arange(len(keys))[:, None], np.arange(len(ids))
    levels = 2 * level[np.maximum.accumulate(rows * (happens < _CELL / gap)), agents] - 1
    result = levels[cell - 2, agents]
    for back in (1, 0):
        at = cell - back, agents
        done = ease((share + back - begins[at]) * pace / (0.65 + 0.35 * lasts[at]))
        result += (levels[at] - levels[at[0] - 1, agents]) * done
    return result


def weight_shifts(ids: Array, times: Array, restlessness: Array) -> tuple[Array, Array]:
    """(n, a) metres by which an adult's hips are to the left, and to the back."""
    temper, amount = shares_of(ids, 40), np.minimum(restlessness, 1)
    gap = mix(*_GAPS, temper) / np.maximum(restlessness, 0.5)
    leg = np.tanh(2.2 * changes(ids, 41, times, gap))  # mostly on one leg or the other
    aside = mix(*_REACHES, temper) * leg + 0.009 * drift(ids, 44, times, 1.5)
    return amount * aside, amount * (0.01 + 0.01 * temper) * drift(ids, 47, times, 2.3)


def glances(ids: Array, times: Array) -> Array:
    """(n, a, 2) radians of yaw and pitch by which someone with nothing to look at looks about."""
    gap = mix(4.0, 8.0, shares_of(ids, 59))
    yaw, pitch = (changes(ids, salt, times, gap, 3.0) for salt in (60, 63))
    return vectors(0.6 * yaw * np.abs(yaw), 0.1 * pitch - 0.03)


def sway(
    poses: Poses, path: Path, physique: Physique, standing: Array, ids: Array, restlessness: Array
) -> None:
    """Add all of it to the poses of several agents, as far as they are (n, a) `standing`."""
    if not (standing.any() and restlessness.any()):
        return
    aside, back = (standing * each for each in weight_shifts(ids, path.times, restlessness))
    twist = 0.06 * standing * np.minimum(restlessness, 1) * drift(ids, 50, path.times, 3.1)
    put_weight(poses, physique, aside, back, twist)


def put_weight(poses: Poses, physique: Physique, aside: Array, back: Array, twist: Array) -> None:
    """The hips go over one leg and drop on the other side, whose knee gives."""
    poses.shift[..., :2] += vectors(physique.size * aside, physique.size * back)
    poses.angles[0] += vectors(0.0, -1.5 * aside, 0.9 * aside)
    bend_spine(poses.angles, vectors(-0.8 * back, 2.3 * aside, twist - 0.6 * aside))
    poses.angles[list(SHOULDERS), ..., 1] -= 0.3 * aside
    poses.angles[list(UPPER_ARMS), ..., 1] -= 0.8 * aside  # they hang, and clear the hip
