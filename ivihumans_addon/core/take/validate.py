"""Whether a take that has come from a file holds together, so that its readers may trust it.

The tables here are part of the stored format. A record that they do not list is kept as it is.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..actions.cue_log import cues_of
from ..actions.smart_objects.journal import entries_of
from ..actions.smart_objects.moved_things import handled_objects
from ..arrays import Array
from ..motion.live.performance import FACE_ROW, PICTURE_ROW, PICTURES, POSTURE_ROW, pictures_of
from ..net.faces.codecs import decode_face
from ..perception.read_records import Recollection
from ..story.manager import MoveKind
from ..tennis import records as tennis
from ..tennis.flight import Impact
from ..tennis.judging import Verdict
from ..world.bodies import Posture
from ..world.clock import LONGEST_RUN, STEP
from ..world.records import json_of
from . import Take, reporting_damage, require

_FAR = 1e9  # metres, radians or seconds: no recorded number is this large
# Each field is its name, numpy's letter for its kind, and its shape. Text is U, and ? is any size.
_TABLES = {
    "minds/thoughts": "step:i agent:i count:i",
    "minds/items": "subject:i senses:u interest:f position:f3 parts:f?",
    "minds/traces": "step:i agent:i slot:i subject:i last:i position:f3",
    "minds/spells": "agent:i subject:i start:i end:i senses:u",
    "minds/smart": "subject:i centre:f3",
    "minds/former": "agent:i until:i profile:i",
    "cues/rows": "agent:i act:i side:i priority:i prop:i points:i start:f duration:f heading:f "
    "weight:f",
    "crowds/leaving": "time:f agent:i exit:i",
    "behaviour/journal": "time:f agent:i what:S subject:i details:S",
    "behaviour/placings": "time:f thing:i agent:i carried:i shift:f3 turn:f size:f",
    "sketch/walls": "time:f patch:i outline:i x:f y:f",
    "story/moves": "time:f kind:i unit:i clause:i seconds:f title:U text:U",
    "story/scenes": "time:f title:U camera:U",
    "story/references": "time:f end:f speaker:i name:U",
    "story/focus": "time:f speaker:i addressee:i low:f3 high:f3",
    "story/cuts": "time:f eye:f3",
    "story/candidates": "time:f stop:i point:f3 activation:f chosen:b",
    "story/ways": "time:f stop:i point:f3",
    "drags/rows": "object:U seconds:f values:f18",
}
_ROWS = {"performers/postures": POSTURE_ROW, "performers/faces": FACE_ROW, PICTURES: PICTURE_ROW}
_ROWS |= {f"tennis/{name}": row for name, row in tennis.TABLES.items()}
_TENNIS_RANGES = {
    **dict.fromkeys(("player", "winner"), (-1, 1)),
    "phase": (0, max(tennis.Phase)),
    "stroke": (0, max(tennis.StrokeKind)),
    "impact": (0, max(Impact)),
    "verdict": (0, max(Verdict)),
}
# Records of which a take has all or none.
_TOGETHER = (
    [f"minds/{name}" for name in ("header", "profiles", "ray_shares", "smart")]
    + [f"minds/{name}" for name in ("thoughts", "items", "traces", "spells")],
    ["cues/rows", "cues/points", "cues/texts"],
    ["behaviour/journal", "behaviour/placings", "behaviour/objects"],
)
_UNKNOWN = {"heading", "low", "high", "position", "centre", "activation"}  # may be NaN
_NUMBER = (int, float)
# What each entry of the behaviour's journal has in its `details`.
_DETAILS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("claim", "release", "step"), (int,)),
    **dict.fromkeys(("hold", "drop", "rise"), ()),
    "set": (str, object),
    "rest": (list, _NUMBER),
    "sit": (int, list),
    "glide": (list, _NUMBER, _NUMBER, bool),
    "late": (int, _NUMBER),
    "thought": (str, str, str, list),
}


def sound_take(data: bytes) -> Take:
    """Raises `AuthoringError` if it is damaged or newer."""
    take = Take.from_bytes(data)
    with reporting_damage():
        _check_header(take)
        _check_tracks(take)
        for names in _TOGETHER:
            require(len({name in take.records for name in names}) == 1)
        for name, rows in take.records.items():
            _check_form(name, rows)
            for field in (rows.dtype.names or ()) if name in _TABLES | _ROWS else ():
                _check_field(take, name, field, rows[field])
        for check in (_check_minds, _check_cues, _check_behaviour, _check_tennis, _check_others):
            check(take, take.records)
    return take


def _within(values: Any, low: float, high: float) -> bool:
    """NaN is within nothing."""
    values = np.asarray(values)
    return not values.size or bool(low <= values.min().item() and values.max().item() <= high)


def _all(values: Any, kinds: Any) -> bool:
    return isinstance(values, list | tuple) and all(isinstance(each, kinds) for each in values)


def _check_header(take: Take) -> None:
    line, events = take.timeline, take.events
    require(_all(take.names, str) and _all(take.subjects, str))
    require(_all(take.ids, int) and _all([take.seed, line.frame_start], int))
    require(_all(take.heights, _NUMBER) and _within(take.heights, 0.1, 10))
    require(len(take.names) == len(take.heights) == len(set(take.ids)) == len(take.ids))
    require(len(take.subjects) >= len(take.ids) and _within(take.ids, -(2**63), 2**63 - 1))
    require(
        0 < take.seconds <= LONGEST_RUN and 1e-3 < line.fps < 1e6 and 0 < line.unit_scale < _FAR
    )
    require(abs(line.frame_start) < _FAR)
    require(all(_all(event[1:], str) and abs(event.time) < _FAR for event in events))


def _check_tracks(take: Take) -> None:
    tracks = take.tracks
    recorded = tracks.start + STEP * len(tracks.root)
    require(-10 < tracks.start < STEP and take.seconds <= recorded + 1)
    for track in (tracks.origin, tracks.root, tracks.heading, tracks.head, tracks.phase):
        require(_within(track, -_FAR, _FAR))
    require(_within(tracks.posture, 0, max(Posture)))
    require(_within(tracks.target, -1, len(take.subjects) - 1))


def _check_form(name: str, rows: Array) -> None:
    if name in _ROWS:
        require(rows.ndim == 1 and rows.dtype == _ROWS[name])
    elif name in _TABLES:
        forms = dict(field.split(":") for field in _TABLES[name].split())
        require(rows.ndim == 1 and rows.dtype.names == tuple(forms))
        for field, form in forms.items():
            kind, size = rows.dtype[field], form[1:]
            require(kind.base.kind == form[0] and kind.ndim == bool(size))
            require(size in ("", "?") or kind.shape == (int(size),))


def _check_field(take: Take, record: str, field: str, values: Array) -> None:
    if field == "agent":
        nobody = record.startswith("behaviour/")
        require(_within(values, -1 if nobody else 0, len(take.ids) - 1))
    elif field in ("subject", "thing", "prop"):
        require(_within(values, -1, len(take.subjects) - 1))
    elif field in ("time", "start", "end", "seconds") and values.dtype.kind == "f":
        require(_within(values, -2 * LONGEST_RUN, 2 * LONGEST_RUN))
    elif values.dtype.kind == "f":
        may_be_nan = field in _UNKNOWN or record == "tennis/heard"
        require(_within(values[np.isfinite(values)] if may_be_nan else values, -_FAR, _FAR))


def _check_minds(take: Take, records: Mapping[str, Array]) -> None:
    if "minds/header" not in records:
        return
    minds, terms = Recollection(records), json_of(records["minds/header"])["terms"]
    require(abs(minds.start) <= 2 * LONGEST_RUN and len(terms) == len(minds.profiles))
    for profile, own in zip(minds.profiles, terms, strict=True):
        require(all(0 <= turn < len(profile.senses) and isinstance(n, str) for turn, n in own))
    require(minds.assigned.shape == (len(take.ids),) and minds.assigned.dtype.kind == "i")
    require(_within(minds.assigned, -1, len(minds.profiles) - 1))
    if "minds/former" in records:
        require(_within(records["minds/former"]["profile"], -1, len(minds.profiles) - 1))
    shares, counts = minds.ray_shares, records["minds/thoughts"]["count"]
    require(shares.ndim == 1 and len(shares) > 0 and _within(shares, 0, 1))
    require(_within(counts, 0, _FAR) and counts.sum(dtype=np.int64) == len(records["minds/items"]))


def _check_cues(take: Take, records: Mapping[str, Array]) -> None:
    if "cues/rows" not in records:
        return
    rows, points = records["cues/rows"], records["cues/points"]
    require(_within(rows["points"], 0, _FAR) and points.shape == (rows["points"].sum(), 3))
    require(_within(points, -_FAR, _FAR) and _within(rows["side"], -1, 1))
    cues = [given.cue for given in cues_of(take)]
    require(len(cues) == len(rows) and all(_all([cue.name, cue.sound], str) for cue in cues))


def _check_behaviour(take: Take, records: Mapping[str, Array]) -> None:
    for entry in entries_of(records):
        kinds = _DETAILS[entry.what]
        require(all(isinstance(d, kind) for d, kind in zip(entry.details, kinds, strict=True)))
    handled = handled_objects(records)
    require(_all(list(handled), int) and _all(list(handled.values()), str))
    require(_within(list(handled), 0, len(take.subjects) - 1))


def _check_tennis(take: Take, records: Mapping[str, Array]) -> None:
    if (match := tennis.Recorded.of(records)) is None:
        return
    require(len(match.players) == 2 and _all(match.players, int))
    require(_within([*match.court.origin, match.court.heading], -_FAR, _FAR))
    require(match.court.origin.shape == (3,))
    for rows in match.tables.values():
        for field in _TENNIS_RANGES.keys() & set(rows.dtype.names or ()):
            require(_within(rows[field], *_TENNIS_RANGES[field]))
    match.standing()


def _check_others(take: Take, records: Mapping[str, Array]) -> None:
    if "story/moves" in records:
        require(bool(np.isin(records["story/moves"]["kind"], list(MoveKind)).all()))
    if "crowds/leaving" in records:
        require(_within(records["crowds/leaving"]["exit"], 0, _FAR))
    if "sketch/walls" in records:
        outlines = records["sketch/walls"]["outline"]
        require(outlines.min() >= -1 and outlines.max() >= 0)
    for agent in np.unique(records[PICTURES]["agent"]) if PICTURES in records else ():
        for message in pictures_of(records, agent)[1]:
            decode_face(message)
