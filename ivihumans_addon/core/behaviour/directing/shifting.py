"""Moving one agent's whole recorded way aside, so that it keeps to the ground and clear of others.

The way may lie in any of a grid of lanes, which reaches from the place asked for back towards the
simulated way. That one is always free. The cheapest sequence of lanes is found by dynamic
programming.
"""

from itertools import product
from math import ceil

import numpy as np

from ...actions.posing import cues_of, touches
from ...arrays import Array
from ...motion.signals import smooth
from ...navigation.locating import on_ground
from ...navigation.surface import Surface
from ...problems import AuthoringError
from ...take import Take
from ...world.bodies import Posture
from .dragging import rerouted

_LANE = 0.07  # metres between two lanes
_EVERY = 2  # steps in which it may change to the next lane
_BESIDE, _MOST_BACK = 9, 120  # lanes to each side and beyond, and back
_RISE = 1.3  # metres over or under the way in which its ground is sought
_LEEWAY = 0.04
_STEP = 0.45  # metres of height between two lanes or steps, past which it is other ground
_APART = 0.5  # metres between the middles of two people
_CHANGING, _CROWDING, _BLOCKED = 0.02, 200.0, 1e7  # beside a cost of 1 for a metre astray
_TIGHT = 1.0  # the cost of passing right beside what blocks
_EASE = 7  # steps each way, over which a change of lane is spread
_NEAR = 0.35  # metres within which it must come to the place asked for


def shifted(take: Take, column: int, offset: Array, surface: Surface, others: Array) -> Take | None:
    """The take with that way moved by about `offset`, or None if it can be moved by just that.

    `others` is (a, 3): how far each agent is shown from its way; NaN for one that is not shown.
    """
    tracks, name = take.tracks, take.names[column]
    posture, points = tracks.posture[:, column], tracks.root[:, column] + tracks.origin
    walks = posture == Posture.ON_FOOT
    regions, under = on_ground(surface, points, 2 * _LEEWAY)
    if not (walks & (regions >= 0)).any():  # it only sits, or the ground is gone
        return None
    rows = np.arange(0, len(points), _EVERY)
    field = _Lanes(take, column, surface, others, _pinned(take, column) | (regions < 0))
    costs, heights = field.costs(rows, offset[None])
    lift = points[:, 2] - under[:, 2]
    level = np.abs(heights[:, 0] + lift[rows] - points[rows, 2] - offset[2]) < 0.02
    if not costs.any() and level[walks[rows]].all():
        return None
    lanes = _lanes(offset)
    costs, heights = field.costs(rows, lanes.reshape(-1, 3))
    astray = np.linalg.norm((lanes - offset)[..., :2], axis=2)
    grid = (len(rows), *astray.shape)
    costs = costs.reshape(grid)
    costs += _TIGHT * _nearness(costs >= _BLOCKED) + astray**2
    chosen, total = _cheapest(costs, heights.reshape(grid))
    if total >= _BLOCKED or astray[chosen][walks[rows]].min(initial=np.inf) > _NEAR:
        raise AuthoringError(
            f"Agent '{name}' has no free ground there that its way can reach. "
            "Choose another place, or paint ground there."
        )
    moves = [np.interp(np.arange(len(points)), rows, axis) for axis in lanes[chosen].T]
    moved = points + np.column_stack([smooth(axis, _EASE) for axis in moves])
    levels = heights.reshape(grid)[np.arange(len(rows)), *chosen]
    known = np.isfinite(levels)
    moved[:, 2] = np.interp(np.arange(len(points)), rows[known], levels[known])
    regions, under = on_ground(surface, moved, 2 * _LEEWAY)
    moved[:, 2] = np.where(walks & (regions >= 0), under[:, 2] + lift, moved[:, 2])
    moved[~walks, 2] = points[~walks, 2]
    return rerouted(take, column, moved, "Move it less far.")


def _pinned(take: Take, column: int) -> Array:
    """(s,) where it sits, rides or handles something, and so must be where it was simulated."""
    tracks = take.tracks
    pinned = np.isin(tracks.posture[:, column], (Posture.RIDING, Posture.SEATED))
    for given in cues_of(take):
        if given.agent == column and touches(given.cue):
            pinned |= (tracks.times >= given.cue.start) & (tracks.times <= given.cue.end)
    return pinned


def _lanes(offset: Array) -> Array:
    """(back, beside, 3) offsets, with `offset` among them, and 0 unless that is too far back."""
    length = max(float(np.hypot(*offset[:2])), 1e-9)
    ahead = offset[:2] / length if length > 1e-6 else np.array([1.0, 0.0])
    count = ceil(length / _LANE)
    back = np.linspace(0, length, count + 1)[-_MOST_BACK:]
    along = np.concatenate([back, length + _LANE * np.arange(1, _BESIDE + 1)])
    beside = _LANE * np.arange(-_BESIDE, _BESIDE + 1)
    lanes = np.empty((len(along), len(beside), 3))
    lanes[..., :2] = along[:, None, None] * ahead + beside[:, None] * (-ahead[1], ahead[0])
    lanes[..., 2] = np.minimum(along / length, 1)[:, None] * offset[2]
    return lanes


class _Lanes:
    def __init__(
        self, take: Take, column: int, surface: Surface, others: Array, pinned: Array
    ) -> None:
        self._tracks, self._column, self._surface = take.tracks, column, surface
        self._others, self._pinned = others.copy(), pinned
        self._others[column] = np.nan

    def costs(self, rows: Array, lanes: Array) -> tuple[Array, Array]:
        """(rows, lanes) each: what being there costs, and the ground's height; NaN if absent."""
        tracks, home = self._tracks, ~lanes.any(axis=1)
        costs = np.zeros((len(rows), len(lanes)), np.float32)
        heights = np.full(costs.shape, np.nan, np.float32)
        for number, row in enumerate(rows.tolist()):
            present = tracks.posture[row] != Posture.ABSENT
            if not present[self._column]:
                continue
            places = tracks.root[row, self._column] + tracks.origin + lanes
            regions, ground = on_ground(self._surface, places, _LEEWAY, _RISE)
            people = (tracks.root[row] + tracks.origin + self._others)[present]
            low, high = ground.min(axis=0) - _APART, ground.max(axis=0) + _APART
            people = people[((people > low) & (people < high)).all(axis=1)]
            gaps = np.linalg.norm(ground[:, None] - people, axis=2)
            costs[number] = _CROWDING * (np.maximum(_APART - gaps, 0) / _APART).sum(axis=1)
            costs[number, ~home & ((regions < 0) | self._pinned[row])] = _BLOCKED
            heights[number] = ground[:, 2]
        return costs, heights


def _nearness(blocked: Array) -> Array:
    """From 1 to 0, over three lanes or rows from what is blocked, so that no corner is cut."""
    near, nearness = blocked, np.zeros(blocked.shape, np.float32)
    for _ in range(3):
        for axis in range(3):
            along, near = np.moveaxis(near, axis, 0), near.copy()
            widened = np.moveaxis(near, axis, 0)
            widened[1:] |= along[:-1]
            widened[:-1] |= along[1:]
        nearness += near / np.float32(3)
    return nearness


def _cheapest(costs: Array, heights: Array) -> tuple[tuple[Array, Array], float]:
    """Through (rows, back, beside) costs: the lane at each row, and the sum."""
    changes = np.array(list(product((0, -1, 1), repeat=2)))
    prices = _CHANGING * np.hypot(*changes.T)[:, None, None]
    count, across, along = costs.shape

    def neighbours(values: Array, outside: float) -> Array:
        padded = np.full((across + 2, along + 2), outside)
        padded[1:-1, 1:-1] = values
        return np.stack([padded[i : i + across, j : j + along] for i, j in (changes + 1).tolist()])

    total, came_by = costs[0].astype(np.float64), np.zeros(costs.shape, np.int8)
    for row in range(1, count):
        leaps = np.abs(neighbours(heights[row - 1], np.nan) - heights[row]) > _STEP
        leaps[0] = False  # within a lane, it may ride a lift
        ways = neighbours(total, np.inf) + prices + _BLOCKED * leaps
        came_by[row], total = ways.argmin(axis=0), ways.min(axis=0) + costs[row]
    lanes = np.empty((count, 2), np.int64)
    lanes[-1] = np.unravel_index(total.argmin(), total.shape)
    for row in range(count - 1, 0, -1):
        lanes[row - 1] = lanes[row] + changes[came_by[row, lanes[row, 0], lanes[row, 1]]]
    return (lanes[:, 0], lanes[:, 1]), float(total.min())
