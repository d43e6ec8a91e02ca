"""Where a set that has changed no longer lets a locked agent repeat its take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...actions.smart_objects.journal import entries_of
from ...arrays import Array
from ...navigation.locating import on_ground
from ...navigation.surface import Surface
from ...perception.caster import Caster, solid_distance
from ...perception.read_records import Recollection
from ...take import Take
from ...world.bodies import Posture
from ...world.scenery import Scenery

_LEEWAY = 0.12  # metres by which a jostled walker may be off the ground's edge
_UNEVEN = 0.03  # metres of height, past which the ground has been raised or lowered
_MOVED = 0.05  # metres
_LOOK_AHEAD = 0.1  # metres
_SHARES = (0.3, 0.55, 0.85)  # of its height, at which it is tried against what moves


class Hindrance(NamedTuple):
    time: float  # seconds
    column: int
    what: str  # as a message has it


def regrounded(
    take: Take, columns: Sequence[int], surface: Surface, since: float
) -> tuple[Take, list[Hindrance]]:
    """These agents at the height of the ground as it now is, and where each first leaves it."""
    tracks, found = take.tracks, list[Hindrance]()
    root, later = tracks.root.copy(), tracks.times >= since
    for column in columns:
        points, posture = root[:, column] + tracks.origin, tracks.posture[:, column]
        regions, ground = on_ground(surface, points, _LEEWAY)
        walks = (posture == Posture.ON_FOOT) & later
        lift = np.where(walks & (regions >= 0), ground[:, 2] - points[:, 2], 0.0)
        # On stairs, a recorded height lags behind the treads for a moment.
        for start, stop in _runs(np.abs(lift) > _UNEVEN):
            if stop - start > 12:
                root[start:stop, column, 2] += lift[start:stop]
        carried = np.isin(posture, (Posture.SEATED, Posture.RIDING))
        for start, stop in _runs(walks & (regions < 0)):
            # The last steps to a seat are off the ground, but no way through a wall is.
            if not carried[max(start - 1, 0) : stop + 1].any():
                found.append(Hindrance(float(tracks.times[start]), column, "its way is blocked"))
                break
    return replace(take, tracks=replace(tracks, root=root)), found


def _runs(flags: Array) -> Iterable[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True)


def missed_things(take: Take, columns: Sequence[int], scenery: Scenery) -> Iterator[Hindrance]:
    """The uses of smart objects that are no longer where they stood."""
    centres = np.reshape([thing.centre for thing in scenery.things if thing.smart], (-1, 3))
    stood, wanted = dict(map(tuple, Recollection(take.records).smart)), set(columns)
    for entry in entries_of(take.records):
        if entry.what in ("claim", "hold") and entry.agent in wanted and entry.subject in stood:
            gaps = np.linalg.norm(centres - stood[entry.subject], axis=1)
            if gaps.min(initial=np.inf) > _MOVED:
                what = f"'{take.subjects[entry.subject]}' is no longer where it was"
                yield Hindrance(entry.time, entry.agent, what)


def bumps(
    take: Take, columns: Sequence[int], rows: tuple[int, int], caster: Caster
) -> Iterator[Hindrance]:
    """Of those who walk into anything between two rows of the take."""
    tracks, agents = take.tracks, np.array(columns, np.int64)
    start, end = (tracks.root[row, agents] + tracks.origin for row in rows)
    lengths = np.linalg.norm(end - start, axis=1)
    walk = (tracks.posture[list(rows)][:, agents] == Posture.ON_FOOT).all(axis=0) & (lengths > 0.02)
    if not walk.any():
        return
    agents, start, ways, lengths = agents[walk], start[walk], (end - start)[walk], lengths[walk]
    for share in _SHARES:
        origins = start + np.outer(np.array(take.heights)[agents] * share, (0, 0, 1))
        hits = caster.cast(origins, ways / lengths[:, None], lengths + _LOOK_AHEAD)
        for column in agents[solid_distance(hits) < lengths].tolist():
            yield Hindrance(float(tracks.times[rows[0]]), column, "its way is blocked")
