"""Writing steps into a finished take's tracks, and taking them out again."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import ceil, inf

import numpy as np

from ...arrays import Array
from ...geometry import level_distance
from ...motion.gait_phase import with_phase
from ...motion.signals import ease, spans
from ...navigation.routes import Router
from ...take import Take
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.tracks import GRAINS, Tracks
from .clear_walks import TimedWalk, clearest
from .record import REPLACED, REPLACED_ROW
from .walks import PACE, Spot, is_at, walk_rows, walking_time, way_between, way_by

STILL = 0.2  # m/s
_MOVING, _LOOKING = ("root", "heading", "posture"), ("head", "target", "gaze")
_HURRY, _CHASE = 1.9, 12.0  # m/s, and for how many seconds at most, to catch up with its own path
_WAITS = (0.75, 1.5, 2.25, 3.0)  # seconds, for someone to pass
_LEEWAY, _NEAR = 0.5, 1.8  # seconds and metres round a gesture in which others count as passing
_NO_ROWS = np.empty((0, 4))


def as_simulated(take: Take) -> Take:
    """Without what bakes have changed for gestures."""
    if (rows := take.records.get(REPLACED)) is None:
        return take
    tracks = _copied(take.tracks, (*_MOVING, *_LOOKING))
    for name in (*_MOVING, "head", "target"):
        getattr(tracks, name)[rows["row"], rows["agent"]] = rows[name]
    tracks = _followed(take, tracks, np.unique(rows["agent"]).tolist())
    tracks.gaze[rows["row"], rows["agent"]] = rows["gaze"]
    records = {name: record for name, record in take.records.items() if name != REPLACED}
    return replace(take, tracks=tracks, records=records)


def same_steps(one: Take, other: Take) -> list[bool]:
    """For each agent, whether two fittings of one take have it do the same."""
    same = np.ones(len(one.ids), bool)
    for name in (*_MOVING, "head"):
        first, second = getattr(one.tracks, name), getattr(other.tracks, name)
        if first is not second:
            same &= (first == second).reshape(len(first), len(same), -1).all(axis=(0, 2))
    return same.tolist()


def _followed(take: Take, tracks: Tracks, agents: list[int]) -> Tracks:
    """With these agents' strides counted again, and others' eyes still on them."""
    old = take.tracks
    rows, watchers = np.nonzero(np.isin(old.target, take.first_agent + np.array(agents, np.int64)))
    watched = old.target[rows, watchers] - take.first_agent
    tracks.gaze[rows, watchers] += tracks.root[rows, watched] - old.root[rows, watched]
    return with_phase(tracks, take.ids, take.heights, agents)


def _copied(tracks: Tracks, names: Iterable[str]) -> Tracks:
    return replace(tracks, **{name: getattr(tracks, name).copy() for name in names})


@dataclass(frozen=True)
class Stay:
    """Seconds for which an agent stands still. One that the take cuts off has no end there."""

    start: float
    end: float
    latest: float  # by when it must be back on its path, to sit, ride or handle something


@dataclass(frozen=True, eq=False)
class _Outing:
    spot: Spot
    free: float  # from when it may leave that spot
    back: float  # when it is on its path again


class Steps:
    """A take's tracks under revision. Times are seconds, and points the world's metres.

    Steps are taken out first. Then `fix_paths` says what agents return to, and steps are added.
    """

    def __init__(self, take: Take) -> None:
        self.take, self.tracks, self._paths = take, take.tracks, take.tracks
        self._touched: set[int] = set()
        self._pinned: dict[int, list[tuple[float, float]]] = {}
        self._outings: dict[int, _Outing] = {}

    def row(self, time: float) -> int:
        """It may be before the first row, or after the last."""
        return round((min(max(time, -1e6), 1e6) - self.tracks.start) / STEP)

    def spot(self, agent: int, time: float) -> Spot:
        return self._spot(self.tracks, agent, time)

    def _spot(self, tracks: Tracks, agent: int, time: float) -> Spot:
        row = min(max(self.row(time), 0), len(tracks.root) - 1)
        return Spot(tracks.root[row, agent] + tracks.origin, float(tracks.heading[row, agent]))

    def _rows(self, start: float, end: float) -> slice:
        return slice(max(self.row(start), 0), max(self.row(end) + 1, 0))

    def _own(self, agent: int, names: tuple[str, ...] = _MOVING) -> Tracks:
        """The tracks, with copies of these to write into."""
        shared = (n for n in names if getattr(self.tracks, n) is getattr(self._paths, n))
        self.tracks = _copied(self.tracks, shared)
        self._touched.add(agent)
        return self.tracks

    def write(self, agent: int, time: float, rows: Array) -> float:
        """(n, 4) positions and headings for the steps after `time`. Returns when they end."""
        tracks, places = self._own(agent), self.row(time) + 1 + np.arange(len(rows))
        inside = (places >= 0) & (places < len(tracks.root))
        tracks.root[places[inside], agent] = _grained(rows[inside, :3] - tracks.origin, "root")
        tracks.heading[places[inside], agent] = _grained(rows[inside, 3], "heading")
        return time + STEP * len(rows)

    def stand(self, agent: int, spot: Spot, start: float, end: float) -> None:
        tracks, rows = self._own(agent), self._rows(start, end)
        tracks.root[rows, agent] = _grained(spot.position - tracks.origin, "root")
        tracks.heading[rows, agent] = _grained(np.array(spot.heading), "heading")

    def set_posture(self, agent: int, posture: Posture, start: float, end: float) -> None:
        postures = self._own(agent).posture[self._rows(start, end), agent]
        postures[postures != Posture.ABSENT] = posture

    # Taking out what a run did for a gesture.

    def take_out(self, agent: int, spot: Spot, start: float, end: float, router: Router) -> None:
        """It stays at the spot instead, and leaves only in time to be where the take goes on."""
        goal, speed = self.spot(agent, end), self._speed(self.tracks, agent, end)
        self.stand(agent, spot, start, end)
        self.set_posture(agent, Posture.ON_FOOT, start, end)
        if self.row(end) < len(self.tracks.root) - 1:
            way = way_between(router, spot.position, goal.position)
            way = np.array([spot.position, goal.position]) if way is None else way
            seconds = max(walking_time(way, spot.heading, goal.heading), 1.0)
            count = max(self.row(end) - self.row(max(end - seconds, start)), 1)
            rows = walk_rows(way, spot.heading, goal.heading, count, speed)
            self.write(agent, end - count * STEP, rows)

    def look_ahead(self, agent: int, start: float, end: float) -> None:
        tracks, rows = self._own(agent, _LOOKING), self._rows(start, end)
        tracks.target[rows, agent], tracks.gaze[rows, agent] = -1, np.nan
        kept = np.maximum(ease(tracks.times, start, start - 0.2), ease(tracks.times, end, end + 1))
        tracks.head[:, agent] = _grained(tracks.head[:, agent] * kept[:, None], "head")

    # Adding steps.

    def fix_paths(self, pinned: Iterable[tuple[int, float, float]]) -> None:
        """`pinned` has each agent with two times, between which it must keep its place."""
        self._paths = self.tracks
        for agent, start, end in pinned:
            self._pinned.setdefault(agent, []).append((start, end))

    def stay(self, agent: int, start: float, end: float) -> Stay | None:
        """The one that has most of this time."""
        paths, last = self._paths, len(self._paths.root) - 1
        free = paths.posture[:, agent] == Posture.ON_FOOT
        for pin in self._pinned.get(agent, ()):
            free[self._rows(*pin)] = False
        root = paths.root[:, agent]
        speeds = np.append(level_distance(root[1:], root[:-1]), 0) / STEP
        rows = spans(free & (speeds < STILL)) - (0, 1)
        if not len(rows):
            return None
        times = np.where(rows == (0, last), (-inf, inf), paths.times[rows])
        best = np.argmax(np.minimum(times[:, 1], end) - np.maximum(times[:, 0], start))
        (bound,) = np.nonzero(~free[rows[best, 1] :])
        latest = paths.times[rows[best, 1] + bound[0] - 1] if len(bound) else inf
        return Stay(float(times[best, 0]), float(times[best, 1]), float(latest))

    def whence(self, agent: int, time: float) -> tuple[Spot, float]:
        """Where it would set off from at this time, and the soonest that it can."""
        outing = self._outings.get(agent)
        if outing and time < outing.back + 1.0:
            return outing.spot, outing.free
        return self._spot(self._paths, agent, time), outing.back if outing else -inf

    def is_out(self, agent: int, spot: Spot) -> bool:
        """Whether what `whence` gave is the place of an earlier gesture."""
        return agent in self._outings and self._outings[agent].spot is spot

    def passers(self, agent: int, point: Array, start: float, end: float) -> Array:
        """(n, 3): where the others are between two times, while they are near a point."""
        tracks, rows = self.tracks, self._rows(start - _LEEWAY, end + _LEEWAY)
        places = tracks.root[rows][::2] + tracks.origin
        near = (level_distance(places, point) < _NEAR) & (np.abs(places - point)[..., 2] < _NEAR)
        near &= tracks.posture[rows][::2] != Posture.ABSENT
        near[:, agent] = False
        return np.unique(places[near].round(2), axis=0)

    def way_there(
        self, agent: int, start: Spot, goal: Spot, time: float, soonest: float, router: Router
    ) -> TimedWalk | None:
        """It sets off at this time; or sooner or later, to go round someone or let them by."""
        direct = way_between(router, start.position, goal.position)
        arrives = time + (
            0.0 if direct is None else walking_time(direct, start.heading, goal.heading)
        )

        def attempt(via: Array, delay: float) -> TimedWalk | None:
            if (way := way_by(router, start.position, via, goal.position)) is None:
                return None
            count = ceil((seconds := walking_time(way, start.heading, goal.heading)) / STEP)
            rows = walk_rows(way, start.heading, goal.heading, count) if count else _NO_ROWS
            return TimedWalk(max(arrives + delay - seconds, min(soonest, time)), rows)

        return clearest(self.tracks, agent, router, attempt, (*(-w for w in _WAITS), *_WAITS))

    def set_off(self, agent: int, start: Spot, walk: TimedWalk) -> float:
        """From where `whence` has it. Returns when it arrives."""
        if self.is_out(agent, start):
            outing = self._outings.pop(agent)
            rows, tracks = self._rows(outing.free + STEP, outing.back), self._own(agent)
            for name in ("root", "heading"):
                getattr(tracks, name)[rows, agent] = getattr(self._paths, name)[rows, agent]
            self.stand(agent, start, outing.free, walk.start)
        return self.write(agent, *walk)

    def way_back(
        self, agent: int, spot: Spot, time: float, stay: Stay, router: Router
    ) -> Array | None:
        """(n, 4) rows from a spot to the first place at which it can rejoin its path."""
        if self.row(time) >= len(self.tracks.root) - 1:
            return _NO_ROWS

        def attempt(via: Array, delay: float) -> TimedWalk | None:
            waiting = np.tile(np.append(*spot), (round(delay / STEP), 1))
            rows = self._rejoining(agent, spot, time + STEP * len(waiting), stay, router, via)
            return None if rows is None else TimedWalk(time, np.vstack([waiting, rows]))

        walk = clearest(self.tracks, agent, router, attempt, _WAITS)
        return None if walk is None else walk.rows

    def _rejoining(
        self, agent: int, spot: Spot, time: float, stay: Stay, router: Router, via: Array
    ) -> Array | None:
        lasts = min(stay.latest - time, _CHASE + max(min(stay.end - time, 60.0), 0.0))
        known, way = None, None
        for count in (*range(1, int(lasts / STEP), 4), int(lasts / STEP)) if lasts > STEP else ():
            then = time + count * STEP
            goal = self._spot(self._paths, agent, then)
            if known is None or not is_at(known, goal):
                known, way = goal, way_by(router, spot.position, via, goal.position)
            pace = PACE if then < stay.end else _HURRY
            if (
                way is not None
                and walking_time(way, spot.heading, goal.heading, pace) <= count * STEP
            ):
                way = np.vstack([way[:-1], goal.position])
                speed = self._speed(self._paths, agent, then)
                return walk_rows(way, spot.heading, goal.heading, count, speed)
        return None

    def go_back(self, agent: int, spot: Spot, time: float, rows: Array) -> None:
        """Along `way_back`, unless its next gesture takes it straight on from the spot."""
        self._outings[agent] = _Outing(spot, time, self.write(agent, time, rows))

    def _speed(self, tracks: Tracks, agent: int, time: float) -> float:
        here, onward = (self._spot(tracks, agent, at).position for at in (time, time + STEP))
        return float(level_distance(here, onward)) / STEP

    def finished(self) -> Take:
        """With the new tracks, and a record of the rows that they replace."""
        if not self._touched:
            return self.take
        old, tracks = self.take.tracks, _copied(self.tracks, ("gaze", "heading"))
        replaced = []
        for agent in sorted(self._touched):
            turns = np.round(np.diff(tracks.heading[:, agent]) / (2 * np.pi)).cumsum()
            tracks.heading[1:, agent] -= _grained(2 * np.pi * turns, "heading")
            differs = np.zeros(len(old.root), bool)
            for name in ("target", "head", *_MOVING):
                changes = getattr(tracks, name)[:, agent] != getattr(old, name)[:, agent]
                differs |= changes.reshape(len(differs), -1).any(axis=1)
            differs |= np.isnan(tracks.gaze[:, agent, 0]) != np.isnan(old.gaze[:, agent, 0])
            rows = np.zeros(np.count_nonzero(differs), REPLACED_ROW)
            rows["row"], rows["agent"] = np.flatnonzero(differs), agent
            for name in (*_MOVING, *_LOOKING):
                rows[name] = getattr(old, name)[differs, agent]
            replaced.append(rows)
        tracks = _followed(self.take, tracks, sorted(self._touched))
        records = {**self.take.records, REPLACED: np.concatenate(replaced)}
        return replace(self.take, tracks=tracks, records=records)


def _grained(values: Array, track: str) -> Array:
    return np.round(values / GRAINS[track]) * GRAINS[track]
