"""Validate a take loaded from a file, so that its readers may trust it.

Records are checked against the `schema.py` of each folder of `core/`. A record that none of them
declares, such as one of a feature that is not installed, is kept as it is.
"""

import numpy as np

from ..arrays import Array
from ..schemas import FAR, NUMBER, Table, all_are, require, schemas, within
from ..world.bodies import Posture
from ..world.clock import LONGEST_RUN, STEP
from . import Take, reporting_damage


def sound_take(data: bytes) -> Take:
    """Raises `AuthoringError` if it is damaged or newer."""
    take, declared = Take.from_bytes(data), schemas()
    with reporting_damage():
        _check_header(take)
        _check_tracks(take)
        for schema in declared:
            for names in schema.together:
                require(len({name in take.records for name in names}) == 1)
            for name in schema.tables.keys() & take.records.keys():
                _check_table(take, schema.tables[name], take.records[name])
        for schema in declared:
            if schema.check:
                schema.check(take)
    return take


def _check_header(take: Take) -> None:
    line, events = take.timeline, take.events
    require(all_are(take.names, str) and all_are(take.subjects, str))
    require(all_are(take.ids, int) and all_are([take.seed, line.frame_start], int))
    require(all_are(take.heights, NUMBER) and within(take.heights, 0.1, 10))
    require(len(take.names) == len(take.heights) == len(set(take.ids)) == len(take.ids))
    require(len(take.subjects) >= len(take.ids) and within(take.ids, -(2**63), 2**63 - 1))
    require(0 < take.seconds <= LONGEST_RUN and 1e-3 < line.fps < 1e6 and 0 < line.unit_scale < FAR)
    require(abs(line.frame_start) < FAR)
    require(all(all_are(event[1:], str) and abs(event.time) < FAR for event in events))


def _check_tracks(take: Take) -> None:
    tracks = take.tracks
    recorded = tracks.start + STEP * len(tracks.root)
    require(-10 < tracks.start < STEP and take.seconds <= recorded + 1)
    for track in (tracks.origin, tracks.root, tracks.heading, tracks.head, tracks.phase):
        require(within(track, -FAR, FAR))
    require(within(tracks.posture, 0, max(Posture)))
    require(within(tracks.target, -1, len(take.subjects) - 1))


def _check_table(take: Take, table: Table, rows: Array) -> None:
    require(rows.ndim == 1)
    if isinstance(table.fields, str):
        forms = dict(field.split(":") for field in table.fields.split())
        require(rows.dtype.names == tuple(forms))
        for field, form in forms.items():
            kind, size = rows.dtype[field], form[1:]
            require(kind.base.kind == form[0] and kind.ndim == bool(size))
            require(size in ("", "?") or kind.shape == (int(size),))
    else:
        require(rows.dtype == table.fields)
    for field in rows.dtype.names or ():
        _check_field(take, table, field, rows[field])


def _check_field(take: Take, table: Table, field: str, values: Array) -> None:
    unknown, is_float = field in table.unknown, values.dtype.kind == "f"
    if unknown and is_float:
        values = values[np.isfinite(values)]
    if field in table.ranges:
        require(within(values, *table.ranges[field]))
    elif field == "agent":
        require(within(values, -1 if unknown else 0, len(take.ids) - 1))
    elif field in ("subject", "thing", "prop"):
        require(within(values, -1, len(take.subjects) - 1))
    elif field in ("time", "start", "end", "seconds") and is_float:
        require(within(values, -2 * LONGEST_RUN, 2 * LONGEST_RUN))
    elif is_float:
        require(within(values, -FAR, FAR))
