"""Find where to kneel, sit or lie: on even ground, on a step, or on a bed. The world's metres."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import ahead, bearing, length, level_distance, wrapped
from ...motion.signals import spans
from ...motion.skeleton import REFERENCE_HEIGHT
from ...navigation.locating import connected, on_ground
from ...world.scenery import transformed
from ..actor import Actor
from ..smart_objects.furniture_shapes import Form

FURTHEST = 4.0  # from where it is asked for
# On an adult: the middle line of the body, from so far behind the root to so far ahead.
LINES = {"KNEEL": (-0.6, 0.0), "SIT_ON_GROUND": (-0.6, 0.2), "LIE_DOWN": (-1.15, 0.25)}
_APART = 0.62  # between the middle lines of two bodies
_EVEN, _STEEPEST, _ASKEW = 0.035, 0.4, 0.14  # metres off a plane; slopes along and across
_FINE = 0.02  # between the probes of a profile
_UP = np.array([0.0, 0.0, 1.0])
_RINGS = np.array(
    [
        radius * ahead(angle)
        for radius in (0.0, *np.arange(0.3, FURTHEST, 0.25))
        for angle in np.linspace(0, 2 * np.pi, int(radius * 20) + 1, endpoint=False)
    ]
)


class Place(NamedTuple):
    root: Array  # (3,) where it stands first
    heading: float
    line: Array  # (2, 3) of the body once it is down
    seat: Array | None = None  # (3,) under the hips, on a step or a bed
    slope: float = 0.0  # by which the ground rises behind it
    flips: bool | None = None  # on a bed: its head goes to its left
    room: tuple[float, float] = (np.inf, np.inf)  # along a bed, and across it


class Places:
    """For one agent, as things and people are now."""

    def __init__(self, actor: Actor) -> None:
        self._actor, self._bodies = actor, actor.situation.bodies
        self.size = float(self._bodies.height[actor.index] / REFERENCE_HEIGHT)
        self._surface = actor.situation.obstacles.true.surface
        self._own = int(on_ground(self._surface, actor.position[None], 1.5)[0][0])

    def _heights(self, points: Array, over: float = 0.9) -> Array:
        """Of whatever is within `over` above and below (..., 3) points; NaN for nothing."""
        stances, flat = self._actor.objects.stances, points.reshape(-1, 3)
        return stances.surface_under(flat + over * _UP, 2 * over).reshape(points.shape[:-1])

    def _ground(self, points: Array, reach: float, rise: float) -> tuple[Array, Array]:
        """Whether it can walk to each of (..., 3) points, and the ground there."""
        regions, found = on_ground(self._surface, points.reshape(-1, 3), reach, rise)
        joined = connected(self._surface, regions, self._own)
        return joined.reshape(points.shape[:-1]), found.reshape(points.shape)

    def are_free(self, lines: Array) -> Array:
        """Whether nobody stands, lies or means to lie on each of (n, 2, 3) lines."""
        bodies, middle = self._bodies, lines.mean(axis=(0, 1))
        still = bodies.present & (np.hypot(*bodies.velocity.T) < 0.3)
        trunks = np.stack([bodies.position, bodies.eyes * (1, 1, 0)], axis=1)
        trunks[:, 1, 2] = bodies.position[:, 2]
        down = ~np.isnan(bodies.berth[:, 0, 0])
        others = np.where(down[:, None, None], bodies.berth, trunks)
        near = np.linalg.norm(others[:, 0] - middle, axis=1) < np.ptp(lines, axis=(0, 1)).sum() + 3
        near[self._actor.index] = False
        others, shares = others[near & (still | down)], np.linspace(0, 1, 6)[:, None, None]
        own, theirs = (each[:, 0] + shares * (each[:, 1] - each[:, 0]) for each in (lines, others))
        gaps = np.linalg.norm((own[:, :, None] - theirs.reshape(-1, 3)) * (1, 1, 0.6), axis=-1)
        return gaps.min(axis=(0, 2), initial=np.inf) > _APART * min(self.size, 1.0)

    def on_ground(self, verb: str, goal: Array, facing: float | None, faced: bool) -> Place | None:
        """The nearest even ground with room. It is before the goal, if that is to be `faced`."""
        here, (back, front) = self._actor.position, self.size * np.array(LINES[verb])
        walkable, spots = self._ground(goal + _RINGS, 0.12, 1.8)
        spots = spots[walkable]
        away = level_distance(spots, goal)
        costs = np.abs(away - 0.8 * faced) + 0.15 * level_distance(spots, here)
        wanted = np.full(len(spots), self._actor.heading if facing is None else facing)
        if faced and facing is None:
            wanted = np.arctan2(*(goal - spots)[:, 1::-1].T)
        elif facing is None and len(spots):
            # People sit and lie with their feet downhill, and kneel facing up it.
            around = self._heights(spots[np.argmin(costs)] + 0.4 * ahead(np.arange(4) * np.pi / 2))
            if np.hypot(*(fall := np.nan_to_num(around[2:] - around[:2]))) > 0.05:
                wanted[:] = np.arctan2(fall[1], fall[0]) + np.pi * (verb == "KNEEL")
        turns = wrapped(np.arange(12) * np.pi / 6)
        order = np.argsort(
            costs[:, None] + (0.25, 1.0)[faced or facing is not None] * abs(turns), None
        )
        along = np.linspace(back - 0.1, front + 0.15, 11)
        for chunk in filter(len, np.split(order, [1, *range(60, len(order), 400)])):
            rows, headings = chunk // 12, wanted[chunk // 12] + turns[chunk % 12]
            middles = spots[rows, None] + along[:, None] * ahead(headings)[:, None]
            walkable, middles = self._ground(middles, 0.1, 0.7)
            lines = middles[:, [1, -2]]
            if not len(fit := np.flatnonzero(walkable.all(axis=1) & self.are_free(lines))):
                continue
            sides = np.array([-0.2, 0, 0.2])[:, None, None] * ahead(headings[fit] + np.pi / 2)
            points = middles[fit] + sides[:, :, None]
            heights = self._heights(points, 0.5)
            heights = np.where(np.isnan(heights), points[..., 2], heights)
            slope = (heights[1, :, 0] - heights[1, :, -1]) / np.ptp(along)
            askew = (heights[2] - heights[0]).mean(axis=1) / 0.4
            rest = heights + slope[:, None] * along - np.outer((-0.2, 0, 0.2), askew)[..., None]
            even = (np.ptp(rest, axis=(0, 2)) < 2 * _EVEN) & (abs(slope) < _STEEPEST)
            for n in np.flatnonzero(even & (abs(askew) < _ASKEW))[:1].tolist():
                at = fit[n]
                return Place(spots[rows[at]], float(headings[at]), lines[at], None, float(slope[n]))
        return None

    def _edges(self, starts: Array, ways: Array, reach: float) -> tuple[Array, Array, Array]:
        """Profiles through (n, 3) points: their probes, (n, k) heights and each one's drop."""
        along = np.arange(-reach, reach, _FINE)
        points = starts[:, None] + along[:, None] * np.reshape(ways, (-1, 1, 3))
        points[..., 2] = heights = self._heights(points, 1.1)
        drops = np.nan_to_num(-np.diff(heights))
        return points, heights, np.where((drops > 0.07) & (drops < 0.55), drops, 0)

    def _downstairs(self, goal: Array) -> Array | None:
        """(3,) the level way square off the nearest step's edge."""
        ways = ahead(np.arange(12) * np.pi / 6)
        points, _, drops = self._edges(np.tile(goal, (12, 1)), ways, 1.2)
        if not drops.any():
            return None
        gaps = np.where(drops > 0, level_distance(points[:, :-1], goal), np.inf)
        line, probe = np.unravel_index(np.argmin(gaps), gaps.shape)
        edge, way = points[line, probe], ways[line]
        for aside in (0.06, 0.15, 0.25):
            side = np.cross(_UP, way)
            points, _, drops = self._edges(edge + np.outer((-aside, aside), side), way, 0.3)
            own = (drops > 0) & (np.abs(points[:, :-1, 2] - edge[2]) < 0.04)
            if own.any(axis=1).all():
                right, left = points[(0, 1), own.argmax(axis=1)]
                way = ahead(bearing(right, left) - np.pi / 2)
        return way

    def on_step(self, goal: Array, anywhere: bool) -> Place | None:
        """On a tread, with the feet one or two below. Only `anywhere` may it be unwalkable."""
        if (way := self._downstairs(goal)) is None:
            return None
        asides = np.outer(np.arange(-12, 13) * 0.22, np.cross(_UP, way))
        points, heights, drops = self._edges(goal + asides, way, 2.0)
        lines, edges = (each[:, None] for each in np.nonzero(drops[:, 12:-45]))
        hips, feet = edges + 12 - round(0.13 * self.size / _FINE), edges + 12 + np.arange(8, 34)

        def is_flat(at: Array, back: int, on: int) -> Array:
            ends = (heights[lines, at + each] - heights[lines, at] for each in (-back, on))
            return np.maximum(*map(np.abs, ends)) < 0.03

        seats, roots = np.broadcast_arrays(points[lines, hips], points[lines, feet])
        above, behind = (seats - roots)[..., 2] / self.size, (feet - hips) * _FINE / self.size
        fit = is_flat(hips, 4, 4) & is_flat(feet, 5, 6) & (above > 0.07) & (above < 0.6)
        fit &= (behind > 0.33) & (behind < 0.66)
        costs = 3 * abs(above - 0.36) + 2 * abs(behind - 0.45) + level_distance(roots, goal)
        order = np.argsort(costs[fit])[:400]
        seats, roots = seats[fit][order], roots[fit][order]
        if not len(order):
            return None
        walkable, grounds = self._ground(roots, 0.0, 0.3)
        beside = self._heights(seats + np.outer((-0.17, 0.17), np.cross(_UP, way))[:, None], 0.6)
        fit = walkable & (np.abs(beside - seats[:, 2]) < 0.04).all(axis=0)
        fit &= self._ground(seats, 0.25, 0.25)[0] | anywhere
        lines = np.stack([seats, grounds], axis=1)
        for n in np.flatnonzero(fit & self.are_free(lines))[:1].tolist():
            return Place(grounds[n], bearing(np.zeros(2), way), lines[n], seats[n])
        return None

    def form_of(self, thing: int) -> Form | None:
        stage = self._actor.situation.stage
        placed = ((stage.shape(each), stage.matrix(each)) for each in stage.pieces_of[thing])
        parts = [transformed(s.vertices, m)[s.triangles] for s, m in placed if m is not None]
        return Form.of(np.concatenate(parts)) if sum(map(len, parts)) else None

    def ground_of(self, form: Form) -> Array | None:
        """Where to go on what is walked on: the middle of a rug, the near part of stairs."""
        walkable, points = self._ground(form.foot + form.tops, 0.0, 0.2)
        if walkable.mean() < 0.15:
            return None
        near = form.foot if form.size[0] < 3 else self._actor.position
        point = points[walkable][np.argmin(length((points[walkable] - near) * (1, 1, 4)))]
        under = self._ground(np.append(near[:2], point[2]), 0.0, 0.1)
        inside = (np.abs(form.axes @ (near - form.foot)) < form.size[:2] / 2).all()
        return under[1] if under[0] and inside and form.size[2] < 0.3 else point

    def on_bed(self, form: Form) -> Place | None:
        """Along a side that it can stand at, with its head at the pillow or the higher end."""
        found = filter(None, (self._along_side(form, side) for side in form.sides))
        free = (each for each in found if self.are_free(each[1].line[None])[0])
        return min(free, key=lambda each: each[0], default=(0.0, None))[1]

    def _along_side(self, form: Form, out: Array) -> tuple[float, Place] | None:
        """With its cost."""
        size, right = self.size, np.cross(out, _UP)
        edge = form.foot + form.extent(out) / 2 * out + 0.5 * _UP
        inwards = np.arange(0.0, form.extent(out), _FINE)
        across = self._heights(edge - np.outer(inwards, out), 1.0)
        top = np.median(np.nan_to_num(across[5:20], nan=-1e3)) if len(across) > 15 else -1e3
        if (
            not len(deck := spans(np.abs(across - top) < 0.1))
            or (depth := np.ptp(deck[0]) * _FINE) < 0.33
        ):
            return None
        edge = np.append((edge - inwards[deck[0, 0]] * out)[:2], top)
        middle = edge - np.clip(depth - 0.42, min(depth / 2, 0.25), 0.46) * out
        along = np.arange(-0.5, 0.5, _FINE / (form.extent(right) + 0.4)) * (
            form.extent(right) + 0.4
        )
        rises = np.nan_to_num(self._heights(middle + np.outer(along, right), 1.0) - top, nan=-1)
        if not len(runs := spans((rises > -0.1) & (rises < 0.19))):
            return None
        first, last = runs[np.argmax(np.diff(runs))]
        room, ends = (
            (last - first) * _FINE,
            rises[[max(first - 3, 0), min(last + 2, len(rises) - 1)]],
        )
        # A pillow tells most; then a headboard or an arm rest.
        pillows = np.array([rises[first:][3:20].mean(), rises[:last][-20:-3].mean()])
        heads = 10 * pillows + ends.clip(0, 0.5) if room > 1.2 * size else None
        if heads is None:
            return None
        flips = bool(heads[0] > heads[1] + 0.02)
        to_head = -right if flips else right
        crown = middle + along[first if flips else last - 1] * right
        seat = crown - min(0.93 * size, room - 0.5 * size) * to_head
        reached, root = self._ground(seat + (edge - middle) + 0.24 * out - 0.4 * _UP, 0.22, 0.5)
        if not reached or not 0.1 < top - root[2] < 0.95:
            return None
        seat += ((root - seat) @ right) * right
        line = np.array(
            [seat + 0.7 * size * to_head, seat - min(0.7 * size, room - 1.1 * size) * to_head]
        )
        cost = 0.1 * level_distance(root, self._actor.position) - min(room, 2.0) - 2 * np.ptp(heads)
        return cost, Place(root, bearing(np.zeros(2), out), line, seat, 0.0, flips, (room, depth))
