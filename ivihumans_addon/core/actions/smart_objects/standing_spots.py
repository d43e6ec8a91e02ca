"""Where on the ground someone stands to use a slot, take a seat or reach a thing."""

import numpy as np

from ...arrays import Array
from ...geometry import ahead, level_distance
from ...journeys.obstacles import Obstacles
from ...navigation.locating import connected, on_ground
from ...perception.caster import Caster, solid_distance
from ...world.bodies import Bodies
from ...world.scenery import transformed
from ...world.stage import Stage
from .legroom import Fit

FARTHEST = 1.3  # metres from a seat or a thing
_OFF_GROUND = 0.35  # metres that a place to stand is moved, at most, to be on the ground
_CHEST = 1.25
_APART = 0.65  # metres between the middles of two people
_STRETCH = 0.1  # metres further than it would rather that someone reaches, to be out of the way
_BODY = 0.24  # metres from the middle of a body to what it stands beside

NOWHERE = np.empty((0, 3))
_RINGS = np.array(
    [
        (radius * np.cos(angle), radius * np.sin(angle), 0.0)
        for radius in np.arange(0.1, FARTHEST + 0.01, 0.08)
        for angle in np.arange(0, 2 * np.pi, 0.1 / max(radius, 0.4))
    ]
)


def _about(spots: Array, fit: Fit) -> Array:
    """(2, n) metres ahead of a seat, and to its left."""
    return ahead(fit.heading + np.array([0, np.pi / 2])) @ (spots - fit.hips).T


def _clear_of_chair(spots: Array, fit: Fit) -> Array:
    """Those that it does not hit as it is pulled out."""
    forward, left = _about(spots, fit)
    beside = (left < fit.sides[0] - _BODY) | (left > fit.sides[1] + _BODY)
    return spots[beside | (forward < -fit.out - fit.rear - _BODY)]


class Stances:
    """Each answer is a (3,) point that connects with where the agent is, or None."""

    def __init__(self, obstacles: Obstacles, caster: Caster, stage: Stage, bodies: Bodies) -> None:
        self._obstacles, self._caster, self._stage, self.bodies = obstacles, caster, stage, bodies

    def _ground(
        self, agent: int, points: Array, reach: float, rise: float, start: Array | None = None
    ) -> Array:
        surface = self._obstacles.fitted(
            self._obstacles.true, agent, self._obstacles.headroom.usual
        ).surface
        here: Array = self.bodies.position[agent] if start is None else start
        regions, snapped = on_ground(surface, points, reach, rise)
        (own,), _ = on_ground(surface, here[None], 1.5)
        return snapped[connected(surface, regions, own)]

    def standing(self, agent: int, point: Array, reach: float = _OFF_GROUND) -> Array | None:
        found = self._ground(agent, point[None], reach, 0.6)
        return found[0] if len(found) else None

    def beside(
        self, agent: int, thing: int, point: Array, away: float = 0.0, passers: Array = NOWHERE
    ) -> Array | None:
        """Near enough to put a hand on a point of a thing, with nothing else in between.

        Given how far `away` it would rather be, it also keeps clear of everyone else; and of
        `passers`, (n, 3) places that others will come by, as far as it can and still reach.
        """
        spots = self._ground(agent, point - (0, 0, 0.7) + _RINGS, 0.0, 1.3)
        spots = spots[np.hypot(*(spots - point)[:, :2].T) > 0.3]
        here = self.bodies.position[agent]
        costs = np.abs(np.hypot(*(spots - point)[:, :2].T) - away)
        costs += 0.12 * np.linalg.norm(spots - here, axis=1)
        if away:
            near = np.linalg.norm(self.bodies.position - point, axis=1) < 2 * FARTHEST
            for other in np.flatnonzero(near & self.bodies.present).tolist():
                body = self.bodies.position[other], self.bodies.eyes_of(other)  # apart, if it sits
                gaps = np.minimum(*(np.hypot(*(spots - part)[:, :2].T) for part in body))
                costs += 5 * np.maximum(_APART - gaps, 0) * (other != agent)
        if len(passers):
            gaps = level_distance(spots[:, None], passers).min(axis=1)
            in_reach = level_distance(spots, point) < away + _STRETCH
            costs += 5 * np.maximum(_APART - gaps * in_reach, 0)
        spots = spots[np.argsort(costs, kind="stable")[:96]]
        chests = spots + np.array([0, 0, _CHEST])
        hit, free, length = self._cast(chests, point + np.array([0, 0, 0.03]) - chests)
        clear = (hit == thing) | (free > length - 0.12)
        return spots[clear][0] if clear.any() else None

    def beside_chair(self, agent: int, fit: Fit, start: Array | None = None) -> Array | None:
        """To pull it out, and step in before it. `start` stands in for where the agent is."""
        middle = np.append((fit.hips + fit.pulled(fit.out / 2))[:2], fit.floor)
        spots = _clear_of_chair(self._ground(agent, middle + _RINGS, 0.0, 0.35, start), fit)
        forward, left = _about(spots, fit)
        beyond = np.maximum(fit.sides[0] - left, left - fit.sides[1])
        here = self.bodies.position[agent] if start is None else start
        # From right behind it, the way in would lead through its back.
        costs = np.hypot(forward + fit.out - 0.2, beyond - _BODY) + 0.5 * (beyond < 0.1)
        costs += 0.08 * np.linalg.norm(spots - here, axis=1)
        order = np.flatnonzero(forward < 0.4)[np.argsort(costs[forward < 0.4], kind="stable")[:96]]
        chests = np.tile(fit.hips + fit.pulled(fit.out - 0.3) + (0, 0, 0.8), (len(order), 1))
        _, free, length = self._cast(chests, (spots[order] - chests) * (1, 1, 0))
        clear = order[free >= length - 1e-3]
        return spots[clear[0]] if len(clear) else None

    def way_in(
        self, agent: int, fit: Fit, shift: Array | None = None, others: Array = NOWHERE
    ) -> Array | None:
        """From which a seat is taken. Its chair has that `shift`, and `others` are in the way."""
        if fit.out > fit.seated:
            return self.beside_chair(agent, fit)
        if shift is None or fit.seated > np.linalg.norm(shift) + 0.02:
            shift = fit.pulled(fit.seated)
        swept = fit if fit.seated else None
        return self.before_seat(agent, fit.hips + shift, fit.heading, others + shift, swept)

    def before_seat(
        self, agent: int, seat: Array, heading: float, others: Array, pulled: Fit | None = None
    ) -> Array | None:
        """In front of a seat, or beside one that is at a table. Never through the `others`."""
        spots = self._ground(agent, seat - (0, 0, 0.5) + _RINGS, 0.0, 0.6)
        spots = _clear_of_chair(spots, pulled) if pulled else spots
        ways = (spots - seat) * (1, 1, 0)
        lengths = np.linalg.norm(ways, axis=1)
        forward = ways @ ahead(heading)
        fit = np.ones(len(spots), bool)
        for other in others - seat:
            along = np.clip(ways @ other / lengths**2, 0, 1)
            fit &= np.hypot(*(along[:, None] * ways - other)[:, :2].T) > 0.3
        # Far ahead is the other side of the table.
        fit &= forward < 0.65
        costs = np.hypot(*(ways - 0.3 * ahead(heading))[:, :2].T) + 0.5 * np.maximum(-forward, 0)
        order = np.flatnonzero(fit)[np.argsort(costs[fit], kind="stable")]
        # The rays find a chair where the author has it, so they go over one that is pulled out.
        hips = np.tile(seat + np.array([0, 0, 0.8 if pulled else 0.2]), (len(order), 1))
        _, free, length = self._cast(hips, ways[order])
        clear = order[free >= length - 1e-3]
        return spots[clear[0]] if len(clear) else None

    def surface_under(self, points: Array, depth: float, but: int = -1) -> Array:
        """The height of what lies under each point; NaN where nothing does within `depth`.

        `but` is a thing to look through, such as one that is held over the surface.
        """
        things, free, _ = self._cast(points, np.tile([0.0, 0.0, -depth], (len(points), 1)))
        heights = np.where(free < depth - 1e-6, points[:, 2] - free, np.nan)
        for row in np.flatnonzero((things == but) & (things >= 0)).tolist():
            past = float(free[row]) + 0.005
            heights[row] = np.nan
            if past < depth:
                (heights[row],) = self.surface_under(
                    points[[row]] - (0, 0, past), depth - past, but
                )
        return heights

    def nearest_point(self, thing: int, point: Array) -> Array:
        """Of the boxes of a thing's pieces."""
        stage, found = self._stage, []
        for index in stage.pieces_of[thing][:32]:
            if (matrix := stage.matrix(index)) is not None:
                box = stage.scenery.pieces[index].shape.box
                inside = np.linalg.pinv(matrix[:3, :3]) @ (point - matrix[:3, 3])
                found.append(transformed(np.clip(inside, box[0], box[-1]), matrix))
        return min(found or [stage.centres[thing]], key=lambda at: ((at - point) ** 2).sum())

    def _cast(self, origins: Array, ways: Array) -> tuple[Array, Array, Array]:
        """What each ray hits, how far it is free, and its length."""
        lengths = np.linalg.norm(ways, axis=1)
        if not len(lengths):
            return np.empty(0, np.int32), lengths, lengths
        hits = self._caster.cast(np.ascontiguousarray(origins), ways / lengths[:, None], lengths)
        return hits.thing, solid_distance(hits), lengths
