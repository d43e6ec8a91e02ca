"""Choose where two people stand to meet: on free ground, with nothing between their hands."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import (
    ahead,
    bearing,
    length,
    length_of,
    level_distance,
    points_along,
    turned,
    vectors,
    wrapped,
)
from ..navigation.locating import connected, on_ground
from ..perception.caster import solid_distance
from .actor import Actor

SHOULDER = 0.12  # of the height, below the eyes
_ROUND = ahead(np.arange(8) * np.pi / 4)
_SHIFTS = np.vstack([np.zeros(3), *(radius * _ROUND for radius in (0.25, 0.6, 1.1, 1.8))])
_TURNS = np.radians(np.arange(-180, 180, 15))
_LOOKED_AT, _WALKED = 48, 3  # of the spots round each seed: with rays, and then with routes
_ELBOW_ROOM = 0.3  # metres beyond the body that should be free ground
_STRANGERS = 0.9  # metres within which others are in the way
_FEET, _FOOTRESTS = 0.48, 0.85  # metres from a sitter's root, or a wheelchair's, to a partner
_OVER_SHOULDER = 1.75  # radians: the furthest round that a sitter turns
_OVER_TABLE = 0.12  # metres by which hands clear what is between them


class Formation(NamedTuple):
    """How the partner stands to the one who asks. Metres, between their trunks."""

    ahead: float
    left: float = 0.0
    turn: float = np.pi  # from the one's heading to the other's
    stretch: float = 1.0  # times as far apart as they may be, as across a table


class Spot(NamedTuple):
    stances: Array  # (2, 4) the position and the heading of each
    hands: Array  # (3,) where their hands meet


def sits(actor: Actor) -> bool:
    """On a seat, or in a wheelchair."""
    aid = actor.situation.scenario.agents[actor.index].aid
    return bool(actor.seat or (aid and aid.seated))


def trunk_of(actor: Actor) -> Array:
    """(3,) the ground under it, which is behind the feet of someone who sits."""
    return np.append(actor.situation.bodies.eyes_of(actor.index)[:2], actor.position[2])


def shoulder_height(actor: Actor) -> float:
    bodies = actor.situation.bodies
    eyes = bodies.eyes_of(actor.index)[2] - actor.position[2]
    return float(eyes - SHOULDER * bodies.height[actor.index])


def choose_spot(
    pair: tuple[Actor, Actor], formation: Formation, level: float, share: float
) -> Spot | None:
    """The partner comes this `share` of the way, and a sitter none. Hands meet at `level`."""
    return _Search(pair, formation, level, share).best()


class _Search:
    def __init__(
        self, pair: tuple[Actor, Actor], formation: Formation, level: float, share: float
    ) -> None:
        self._pair, self._formation, self._level = pair, formation, level
        self._situation = situation = pair[0].situation
        self._seated = np.array([sits(each) for each in pair])
        self._share = 0.0 if self._seated[1] else 1.0 if self._seated[0] else share
        self._here = np.array([trunk_of(each) for each in pair])
        self._headings = np.array([each.heading for each in pair])
        self._heights = situation.bodies.height[[each.index for each in pair]]
        self._routers = [situation.obstacles.router(each.index) for each in pair]
        self._offset = np.array([formation.ahead, formation.left, 0.0])
        self._apart = float(length(self._offset))
        self._skew = np.arctan2(formation.left, formation.ahead)

    def best(self) -> Spot | None:
        found = self._weighed(*self._as_they_are())
        for seed in () if self._seated.all() else self._seeds():
            found += self._weighed(*self._round(*seed))
        cost, spot = min(found, key=lambda each: each[0], default=(np.inf, None))
        return spot if cost < np.inf else None

    def _as_they_are(self) -> tuple[Array, Array]:
        """Nobody takes a step to be a hand's breadth nearer."""
        stretch = level_distance(*self._here) / self._apart
        fits = self._formation.stretch > 1 and 0.8 < stretch < self._formation.stretch
        heading = np.full(int(fits), bearing(*self._here))
        cost = np.full(int(fits), 0.0 if self._seated.all() else 2 * max(stretch - 1.12, 0) - 0.1)
        return self._stances(np.repeat(self._here[None], int(fits), 0), heading), cost

    def _seeds(self) -> list[tuple[Array, float]]:
        """Where whoever moves less might stand, and the way from the asker to the partner there."""
        staying, straight = int(self._share <= 0.5), bearing(*self._here)
        if self._seated.any():
            front = self._headings[staying] - 0.35 + np.pi * staying
            return [(self._here[staying], front + 0.35 * wrapped(straight - front))]
        ways = [self._here, self._routers[0].path(*self._here)]
        seeds: list[tuple[Array, float]] = []
        for way in (way for way in ways if way is not None and (way is ways[0] or len(way) > 2)):
            first = (length_of(way) - self._apart) * (1 - self._share)
            ends = points_along(way, (first, first + self._apart))
            towards = bearing(*ends) if level_distance(*ends) > 0.05 else straight
            if first < 0:  # they are too near
                ends = self._here + np.outer((1, -1), first * ahead(straight))
            seeds.append((ends[staying], towards))
        return seeds

    def _round(self, seed: Array, towards: float) -> tuple[Array, Array]:
        """(n, 2, 4) stances near a seed, and their costs."""
        formation, staying = self._formation, int(self._share <= 0.5)
        shifts = _SHIFTS[: 1 if self._seated.any() else None]
        stretches = np.unique(np.linspace(1, formation.stretch, 4))
        grid = np.meshgrid(np.arange(len(shifts)), _TURNS, stretches)
        shift, turn, stretch = shifts[grid[0].ravel()], grid[1].ravel(), grid[2].ravel()
        # Side by side they face as the asker does, and otherwise along the way between them.
        heading = turn + (towards - self._skew if formation.turn else self._headings[0])
        across = turned(self._offset * stretch[:, None], heading)
        asker = seed + shift - staying * across
        cost = length(shift) + 0.3 * np.abs(turn) + 2 * (stretch - 1)
        return self._stances(np.stack([asker, asker + across], 1), heading), cost

    def _stances(self, places: Array, heading: Array) -> Array:
        headings = vectors(heading, heading + self._formation.turn)
        return np.dstack([places, np.where(self._seated, self._headings, headings)])

    def _weighed(self, stances: Array, cost: Array) -> list[tuple[float, Spot]]:
        """The best few that will do."""
        for weigh, most in (
            (self._footing, None),
            (self._crowding, _LOOKED_AT),
            (self._room, _WALKED),
        ):
            stances, cost = _cheapest(stances, cost, weigh, most)
        spots = map(Spot, stances, self._hands(stances)) if len(stances) else ()
        return [(c + self._walking(s.stances), s) for c, s in zip(cost, spots, strict=True)]

    def _footing(self, stances: Array) -> Array:
        """It puts them down on the ground."""
        fit = np.ones(len(stances), bool)
        for who, actor in enumerate(self._pair):
            own, other = stances[:, who], stances[:, 1 - who]
            if self._seated[who]:
                feet = _FEET if actor.seat else _FOOTRESTS
                x, y = (other - own)[:, :2].T
                fit &= np.abs(wrapped(np.arctan2(y, x) - own[:, 3])) < _OVER_SHOULDER
                fit &= self._seated[1 - who] | (level_distance(other, actor.position) > feet)
                continue
            surface = self._routers[who].surface
            regions, own[:, :3] = on_ground(surface, own[:, :3], 0.021)
            fit &= connected(surface, regions, on_ground(surface, actor.position[None], 1.5)[0][0])
        if self._formation.stretch == 1:
            fit &= on_ground(self._routers[0].surface, stances[..., :3].mean(axis=1))[0] >= 0
        return np.where(fit, 8 * np.abs(stances[:, 0, 2] - stances[:, 1, 2]), np.inf)

    def _crowding(self, stances: Array) -> Array:
        bodies = self._situation.bodies
        others = bodies.present & (level_distance(bodies.position, stances[0, 0]) < 6)
        others &= np.abs(bodies.position[:, 2] - stances[0, 0, 2]) < 1
        others &= length(bodies.velocity) < 0.3  # whoever walks will have gone
        others[[each.index for each in self._pair]] = False
        places = np.hstack([stances[:, ~self._seated], stances.mean(axis=1, keepdims=True)])
        gaps = level_distance(places[:, :, None], bodies.position[others])
        return 12 * (np.maximum(_STRANGERS - gaps, 0) ** 2).sum(axis=(1, 2))

    def _room(self, stances: Array) -> Array:
        """Walls and furniture count against a spot, and so do doorways."""
        cost = np.zeros(len(stances))
        for who in np.flatnonzero(~self._seated):
            round_it = (stances[:, who, None, :3] + _ELBOW_ROOM * _ROUND).reshape(-1, 3)
            blocked = on_ground(self._routers[who].surface, round_it)[0] < 0
            cost += 0.14 * blocked.reshape(len(stances), -1).sum(axis=1)
        hands, shoulders = self._hands(stances), [shoulder_height(each) for each in self._pair]
        lifted = hands[:, 2] - stances[..., 2].mean(axis=1) - self._level
        cost[lifted > max(min(shoulders) + 0.1 * self._heights.min() - self._level, 0.01)] = np.inf
        for who, height in enumerate(shoulders):
            origins = stances[:, who, :3] + (0, 0, height)
            far = length(hands - origins)
            caster = self._situation.minds.sensors.caster
            hits = caster.cast(origins, (hands - origins) / far[:, None], far)
            cost[solid_distance(hits) < far - 1e-3] = np.inf
        return cost

    def _hands(self, stances: Array) -> Array:
        """(n, 3): the longer arm goes further, and both go over whatever stands between them."""
        first, second = stances[:, 0, :3], stances[:, 1, :3]
        hands = first + (second - first) * self._heights[0] / self._heights.sum()
        asker = self._pair[0]
        above = hands + np.array([0, 0, self._level + 0.4])
        top = asker.objects.stances.surface_under(above, 0.6, asker.held)
        hands[:, 2] = np.fmax(hands[:, 2] + self._level, top + _OVER_TABLE)
        return hands

    def _walking(self, stances: Array) -> float:
        walks = [0.0, 0.0]
        for who in np.flatnonzero(~self._seated).tolist():
            if (way := self._routers[who].path(self._here[who], stances[who, :3])) is None:
                return np.inf
            walks[who] = length_of(way)
        unfair = abs(self._share * walks[0] - (1 - self._share) * walks[1])
        return 0.2 * sum(walks) + 0.4 * unfair


def _cheapest(
    stances: Array, cost: Array, weigh: Callable[[Array], Array], most: int | None
) -> tuple[Array, Array]:
    cost = cost + weigh(stances) if len(stances) else cost
    order = np.argsort(cost, kind="stable")[:most]
    order = order[np.isfinite(cost[order])]
    return stances[order], cost[order]
