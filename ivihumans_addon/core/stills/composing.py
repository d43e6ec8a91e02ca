"""Compose for Camera: choose spots that fill a picture in depth, and spoil nothing in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..arrays import Array
from ..geometry import ahead, bearing, length, turn_between, unit, vectors
from .brushing import Fill, grounded, in_company, party
from .room import Room
from .spot import Spot, Stance

_RAYS = 120, 200  # across the picture, and up it
_TALLEST, _MARGIN = 2.05, 0.015  # metres; a share of the picture
_REACH = {Stance.STANDING: 0.5, Stance.WALKING: 0.65, Stance.SEATED: 0.7}  # metres from the hips
_SIZES = 0.04, 0.75  # the least and the greatest share of the picture's height that one takes up
_TURNS = (0, 1, 2, 1, 2, 2, 0, 1, 2, 1)  # near, middle or far: farther ones take less room
_AVERTED = 0.6  # radians from the lens
_FILLS = {Fill.WALKING: 0.55, Fill.TALKING: 0.25, Fill.STANDING: 0.2}
_TRIES = 120
_UP = np.array([0, 0, 1.0])


@dataclass(frozen=True, eq=False)
class Picture:
    """What a camera frames."""

    planes: Array  # (6, 4) as in `Shot`

    def _corners(self, end: int) -> Array:
        """(2, 2, 3) of its near or far side, from the bottom left."""
        meeting = self.planes[[[x, y, end] for x, y in product((0, 1), (2, 3))]]
        return np.linalg.solve(meeting[..., :3], -meeting[..., 3:]).reshape(2, 2, 3)

    def rays(self) -> tuple[Array, Array, Array]:
        """Their starts, ways and lengths, evenly over it."""
        x, y = ((np.arange(count) + 0.5) / count for count in _RAYS)
        shares = np.einsum("ax,by->xyab", [1 - x, x], [1 - y, y])
        near, far = (np.tensordot(shares, self._corners(end), 2).reshape(-1, 3) for end in (4, 5))
        return near, unit(far - near), length(far - near)

    def boxes(self, corners: Array) -> Array:
        """(..., 5) left, right, bottom and top from 0 to 1, and the least depth, of (..., c, 3)."""
        left, right, low, high, depth = np.moveaxis(
            corners @ self.planes[:5, :3].T + self.planes[:5, 3], -1, 0
        )
        # What is behind the lens reaches past an edge.
        x, y = left / np.maximum(left + right, 1e-6), low / np.maximum(low + high, 1e-6)
        return vectors(x.min(-1), x.max(-1), y.min(-1), y.max(-1), depth.min(-1))

    def figures(self, places: Array, reach: float, height: float = _TALLEST) -> Array:
        """The `boxes` of people at (..., 3) places."""
        ring = reach * ahead(np.arange(8) * np.pi / 4)
        return self.boxes(places[..., None, :] + np.concatenate([ring, ring + height * _UP]))

    def to_lens(self, point: Array) -> float:
        """The heading against the ray that shows this point."""
        left, right = self.planes[:2, :3] @ point + self.planes[:2, 3]
        share, near, far = left / (left + right), self._corners(4), self._corners(5)
        way = (near - far).mean(axis=1).T @ (1 - share, share)
        return bearing(np.zeros(2), way)


def _overlaps(box: Array, others: Array) -> Array:
    """(n,) the share of the smaller of the two that each pair has in common."""
    sides = np.minimum(box[[1, 3]], others[:, [1, 3]]) - np.maximum(box[[0, 2]], others[:, [0, 2]])
    areas = [
        (each[..., 1] - each[..., 0]) * (each[..., 3] - each[..., 2]) for each in (box, others)
    ]
    return np.maximum(sides, 0).prod(axis=1) / np.maximum(np.minimum(*areas), 1e-9)


def _is_whole(boxes: Array) -> Array:
    inside = (boxes[..., :4] > _MARGIN).all(-1) & (boxes[..., :4] < 1 - _MARGIN).all(-1)
    size = boxes[..., 3] - boxes[..., 2]
    return inside & (boxes[..., 4] > 0) & (size > _SIZES[0]) & (size < _SIZES[1])


class Composer:
    def __init__(
        self,
        picture: Picture,
        room: Room,
        kept: Sequence[Array],
        taken: Array,
        on_ground: Callable[[Array], Array] | None,
        random: np.random.Generator,
    ) -> None:
        """`kept` are the (c, 3) corners of each thing that must stay in view.

        `taken` are the places of people who are there already. Without a test of which points are
        `on_ground`, the level that fills most of the picture is the floor.
        """
        self._picture, self._room, self._random, self._taken = picture, room, random, taken
        self._kept = np.reshape([picture.boxes(each) for each in kept], (-1, 5))
        self._kept[:, 4] = [
            (each @ picture.planes[4, :3]).max() + picture.planes[4, 3] for each in kept
        ]
        self._shown = picture.figures(taken, 0.3)
        starts, ways, lengths = picture.rays()
        far = room.reach(starts, ways, lengths)
        hits = (starts + ways * far[:, None])[(far < 0.999 * lengths) & (ways[:, 2] < 0)]
        floors = hits[room.fits(hits, 0.28)]
        if on_ground:
            floors = floors[on_ground(floors)]
        elif len(floors):
            levels, counts = np.unique(np.round(floors[:, 2] / 0.1), return_counts=True)
            floors = floors[np.abs(floors[:, 2] - 0.1 * levels[counts.argmax()]) < 0.22]
        self._seats = self._seats_among(hits, floors)
        self.floors = floors[_is_whole(picture.figures(floors, _REACH[Stance.STANDING]))]

    def _seats_among(self, hits: Array, floors: Array) -> list[Spot]:
        if not len(floors):
            return []
        under = np.column_stack([hits[:, :2], np.full(len(hits), np.median(floors[:, 2]))])
        under = under[(hits[:, 2] > under[:, 2] + 0.15) & (hits[:, 2] < under[:, 2] + 1.0)]
        # A seat's top may be out of sight from eye level, so it is sought behind what shows.
        under = (under[:, None] + 0.22 * ahead(np.arange(4) * np.pi / 2)).reshape(-1, 3)
        under = under[np.unique(np.round(under[:, :2] / 0.2), axis=0, return_index=True)[1]]
        seats = self._room.seats_over(
            under[_is_whole(self._picture.figures(under, 0.3, 1.0))][:1500]
        )
        return [seats[each] for each in self._random.permutation(len(seats))]

    def compose(self, count: int) -> list[Spot]:
        """At most so many."""
        seated: list[Spot] = []
        for seat in self._seats:
            free = not (length(self._taken - seat.position) < 0.7).any()
            if free and len(seated) < count // 4 and self._cost([seat]) < 1:
                seated += self._place([seat])
        spots, depth = in_company(seated), np.log(self._picture.figures(self.floors, 0.0)[:, 4])
        if len(depth):
            bands = np.digitize(depth, np.linspace(depth.min(), depth.max(), 4)[1:3])
            for turn in range(3 * count):
                places = self.floors[bands == _TURNS[turn % len(_TURNS)]]
                if len(places) and len(spots) < count:
                    spots += self._place(self._best(places, count - len(spots)))
        return [self._averted(spot) for spot in spots]

    def _best(self, places: Array, most: int) -> list[Spot]:
        """Of some parties at these places, the one that covers least and fills the widest gap."""
        random, picture = self._random, self._picture
        fill = list(_FILLS)[random.choice(len(_FILLS), p=list(_FILLS.values()))]
        fill = Fill.WALKING if most == 1 and fill == Fill.TALKING else fill
        parties = []
        for at in places[random.integers(len(places), size=_TRIES)]:
            # Those near an edge walk into the picture, and nobody walks straight at the lens.
            inwards = 1 if picture.figures(at, 0.0)[0] < random.uniform(0.2, 0.8) else -1
            heading = picture.to_lens(at) + inwards * random.uniform(0.5, np.pi - 0.2)
            parties.append(party(fill, at, heading, random))
        size = min(len(parties[0]), most)  # or the smallest would always win
        costs = [self._cost(each) if len(each) == size else np.inf for each in parties]
        for index in np.argsort(costs)[:20].tolist():
            if costs[index] < 1 and (placed := grounded(parties[index], self._room, self._taken)):
                return placed if self._cost(placed) < 1 else []
        return []

    def _cost(self, spots: list[Spot]) -> float:
        """1 or more where they must not be."""
        places, stance = np.array([spot.position for spot in spots]), spots[0].stance
        height = spots[0].seat + 1.1 if stance == Stance.SEATED else _TALLEST
        whole = self._picture.figures(places, _REACH[stance], height)
        hides = ((_overlaps(box, self._kept) > 0) & (box[4] < self._kept[:, 4]) for box in whole)
        if not _is_whole(whole).all() or any(each.any() for each in hides):
            return np.inf
        bodies = self._picture.figures(places, 0.3, height)
        covered = max(_overlaps(box, self._shown).max(initial=0) for box in bodies)
        covered = max(
            [covered, *(_overlaps(box, bodies[:n]).max() for n, box in enumerate(bodies) if n)]
        )
        gaps = np.abs(self._shown[:, :2].mean(axis=1) - bodies[:, :2].mean())
        return float(2 * covered + 0.3 * self._random.random() - gaps.min(initial=0.25))

    def _place(self, spots: list[Spot]) -> list[Spot]:
        places = np.reshape([spot.position for spot in spots], (-1, 3))
        self._taken = np.concatenate([self._taken, places])
        self._shown = np.concatenate([self._shown, self._picture.figures(places, 0.3)])
        return spots

    def _averted(self, spot: Spot) -> Spot:
        """Whoever could look into the lens is given something else to look at."""
        lens, look = self._picture.to_lens(spot.position), spot.heading
        if spot.looks_at is not None:
            look = bearing(spot.position, spot.looks_at)
        off = turn_between(lens, look)
        if abs(off) > (np.pi / 2 if spot.looks_at is None else _AVERTED):
            return spot
        eyes = spot.seat + 0.75 if spot.stance == Stance.SEATED else 1.5
        way = ahead(lens + np.copysign(max(abs(off), _AVERTED), off))
        return replace(spot, looks_at=spot.position + 6 * way + eyes * _UP)
