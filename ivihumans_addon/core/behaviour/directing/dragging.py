"""Bending one agent's recorded path, with its timing kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ...actions.posing import cues_of, touches
from ...arrays import Array
from ...geometry import distances_along, wrapped
from ...motion.cues import Cue
from ...motion.signals import ease, smooth
from ...navigation.locating import on_ground
from ...navigation.surface import Surface
from ...problems import AuthoringError
from ...take import Take
from ...world.bodies import Posture
from ...world.clock import STEPS_PER_SECOND
from .revision import revised_tracks

_STAYS_AT = frozenset({"arrived", "left", "boarded"})  # events that name where they happen
_LEEWAY = 0.08  # metres by which a recorded path may lie off the ground's edge
_LEAST_ROOM = 0.3  # metres of path between the point dragged and one that is pinned
_TURN_REACH = 0.2 * STEPS_PER_SECOND


@dataclass(frozen=True, eq=False)
class Bend:
    """A path after a drag, in the world's metres."""

    points: Array  # (s, 3)
    moved: Array  # (s,) bool
    astray: Array  # (s,) bool: off the ground


class PathDrag:
    """One point of a path, taken hold of.

    The falloff runs along the path, so a stay moves as a whole and another lap of a loop does not.
    It ends early where the agent arrives, rides, sits or handles something, as that must not move.
    """

    def __init__(
        self, take: Take, column: int, time: float, surface: Surface, cues: Sequence[Cue] = ()
    ) -> None:
        """`cues` are the author's, besides those in the take."""
        self._take, self._column, self._surface = take, column, surface
        tracks = take.tracks
        self.points = tracks.root[:, column] + tracks.origin
        self.row = int(tracks.rows(np.array(time)))
        self._present = tracks.posture[:, column] != Posture.ABSENT
        along = distances_along(self.points[:, :2])
        self._along = along - along[self.row]
        pins = self._along[self._pinned(cues)]
        self._room = -pins[pins <= 0].max(initial=-inf), pins[pins >= 0].min(initial=inf)
        where = f"Agent '{take.names[column]}' at frame {take.timeline.frame(time):.0f}"
        if not self._present[self.row]:
            raise AuthoringError(f"{where} is not in the scene. Choose another frame.")
        if min(self._room) < _LEAST_ROOM:
            raise AuthoringError(
                f"{where} arrives, rides, sits or handles something, which keeps its place. "
                "Drag another part of its path, or move that place and simulate again."
            )
        self._grounded = self._locate(self.points, _LEEWAY)[0] >= 0

    def _pinned(self, authored: Sequence[Cue]) -> Array:
        take, tracks = self._take, self._take.tracks
        pinned = np.isin(tracks.posture[:, self._column], (Posture.RIDING, Posture.SEATED))
        name = take.names[self._column]
        times = [e.time for e in take.events if e.agent == name and e.kind in _STAYS_AT]
        recorded = [given.cue for given in cues_of(take) if given.agent == self._column]
        for cue in (*recorded, *authored):
            if touches(cue) or cue.gesture.seats:
                times.append(cue.middle)
        pinned[tracks.rows(np.array([t for t in times if t <= take.seconds]))] = True
        return pinned

    def _locate(self, points: Array, reach: float) -> tuple[Array, Array]:
        return on_ground(self._surface, points, reach)

    def bend(self, offset: Array, falloff: float) -> Bend:
        """`offset` is (2,) metres; `falloff` is the metres of path that follow, each way."""
        before, after = (min(falloff, room) for room in self._room)
        weight = ease(1 - np.where(self._along < 0, -self._along / before, self._along / after))
        moved = weight > 0
        points = self.points.copy()
        points[moved, :2] += weight[moved, None] * offset
        # In stages, so that each point follows a slope or stairs and keeps to its storey.
        here, on = self.points[moved], np.ones(moved.sum(), bool)
        ground = self._locate(here, _LEEWAY)[1][:, 2]
        lift = here[:, 2] - ground
        for share in np.linspace(0, 1, int(min(np.hypot(*offset), 20) / 0.4) + 2)[1:]:
            stage = here + share * (points[moved] - here)
            regions, found = self._locate(np.column_stack([stage[:, :2], ground]), _LEEWAY)
            on, ground = regions >= 0, found[:, 2]
        points[moved, 2] = ground + lift * (1 - weight[moved])
        astray = np.zeros(len(points), bool)
        astray[moved] = ~on
        return Bend(points, moved, astray & self._grounded & self._present)

    def bent_take(self, bend: Bend) -> Take:
        take, column, tracks = self._take, self._column, self._take.tracks
        if bend.astray.any():
            frame = take.timeline.frame(tracks.times[bend.astray.argmax()])
            raise AuthoringError(
                f"Agent '{take.names[column]}' would leave the ground at frame {frame:.0f}. "
                "Drag it less far, or change the falloff."
            )
        return rerouted(take, column, bend.points, "Drag it less far, or widen the falloff.")


def rerouted(take: Take, column: int, points: Array, mend: str) -> Take:
    """With one agent on a new way of (s, 3) metres, facing along it and looking where it did."""
    tracks = take.tracks
    before = tracks.root[:, column] + tracks.origin
    turn, head = _turn(before, points), tracks.head[:, column].copy()
    head[:, 0] += _head_turn(tracks.gaze[:, column] + tracks.origin, before, points, turn)
    heading = tracks.heading[:, column] + turn
    rows = {"root": points - tracks.origin, "heading": heading, "head": head}
    return replace(take, tracks=revised_tracks(take, column, rows, mend))


def _turn(before: Array, after: Array) -> Array:
    """How far the way's direction has changed. Whoever stands keeps facing as it did."""
    old, new = (np.gradient(points[:, :2], axis=0) for points in (before, after))
    cross = old[:, 0] * new[:, 1] - old[:, 1] * new[:, 0]
    turn = np.arctan2(cross, (old * new).sum(axis=1))
    walking = ease(np.hypot(*old.T) * STEPS_PER_SECOND, 0.05, 0.4)
    return smooth(turn * walking * (before != after).any(axis=1), _TURN_REACH)


def _head_turn(gaze: Array, before: Array, after: Array, turn: Array) -> Array:
    """What keeps the head on the point that it looked at."""
    old, new = (np.arctan2(*(gaze - at)[:, 1::-1].T) for at in (before, after))
    change = np.nan_to_num(wrapped(new - old - turn))
    return smooth(np.clip(change, -0.6, 0.6), _TURN_REACH)
