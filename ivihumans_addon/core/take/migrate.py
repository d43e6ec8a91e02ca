"""Migrations of a stored take from older formats, one function for each change.

They spell out the formats that they read and write, so that later code cannot change them. A
feature's own are in its `Schema`.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..motion.gait_phase import with_phase
from ..schemas import schemas
from ..world.records import json_of, json_record
from ..world.tracks import Tracks

Records = dict[str, Array]

# By the number of a format 1 cue's act, from 1.
_VERBS = (
    *("SIT", "REACH", "PICK_UP", "CARRY", "PUT_DOWN", "POINT", "WAVE"),
    *("NOD", "LOOK", "EXPRESSION", "CLIP", "SAY", "EAT", "DROP"),
)
_ACTION_ROW = np.dtype(
    [
        *[(name, "i4") for name in ("id", "parent", "after", "subject", "actors", "points")],
        *[(name, "i4") for name in ("details", "state", "shown")],
        *[("seconds", "f8"), ("at", "f8"), ("phases", "f8", 4)],
    ]
)
_DONE = 4


def _cues_to_actions(records: Records) -> None:
    if "cues/rows" not in records:
        return
    cues, texts = records.pop("cues/rows"), json_of(records.pop("cues/texts"))
    rows, details = np.zeros(len(cues), _ACTION_ROW), []
    start, end = cues["start"], cues["start"] + cues["duration"]
    rows["id"] = rows["details"] = np.arange(len(cues))
    rows["parent"] = rows["after"] = -1
    rows["actors"], rows["shown"], rows["state"], rows["at"] = 1, 1, _DONE, np.nan
    rows["subject"], rows["points"] = cues["prop"], cues["points"]
    rows["seconds"], rows["phases"] = cues["duration"], np.stack([start, start, end, end], 1)
    for cue, (name, sound) in zip(cues, texts, strict=True):
        verb = dict(enumerate(_VERBS, 1))[int(cue["act"])]
        given = {
            "text" if verb == "SAY" else "name": (name, ""),
            "sound": (sound, ""),
            "hand": (int(cue["side"]), 1),
            "weight": (float(cue["weight"]), 1.0),
            "priority": (int(cue["priority"]), 0),
        }
        parameters = {key: value for key, (value, default) in given.items() if value != default}
        if not np.isnan(cue["heading"]):
            parameters["facing"] = float(cue["heading"])
        details.append({"verb": verb, "parameters": parameters, "blends": True})
    records["actions/rows"], records["actions/actors"] = rows, cues["agent"].astype(np.int32)
    records["actions/points"] = records.pop("cues/points")
    records["actions/details"] = json_record(details)


# By the format that each reads. Every older format has an entry.
_MIGRATIONS: dict[int, tuple[Callable[[Records], None], ...]] = {1: (_cues_to_actions,)}


def migrate_tracks(tracks: Tracks, ids: list[int], heights: list[float], version: int) -> Tracks:
    """The phase of format 1 counted only the way covered, and feet cannot follow it."""
    return with_phase(tracks, ids, heights) if version == 1 else tracks


def migrate(records: Records, version: int) -> Records:
    """The records of a take of this format, in the present one."""
    records = dict(records)
    for older, changes in _MIGRATIONS.items():
        if version <= older:
            declared = (each.migrations[older] for each in schemas() if older in each.migrations)
            for change in (*changes, *declared):
                change(records)
    return records
