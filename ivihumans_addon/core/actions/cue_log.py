"""The cues given during a run, and their form in a take."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..motion.cues import REACHING, Act, Cue
from ..take import Take
from ..take.past import Past
from ..world.records import json_of, json_record

_NUMBERS = ("start", "duration", "side", "weight", "priority")
_STAGED = REACHING | {Act.SIT}
_ROW = np.dtype(
    [
        *[(name, np.int32) for name in ("agent", "act", "side", "priority", "prop", "points")],
        *[(name, np.float64) for name in ("start", "duration", "heading", "weight")],
    ]
)


@dataclass(eq=False)
class GivenCue:
    """A director may replace `cue` later, to end it sooner."""

    agent: int
    cue: Cue
    prop: int = -1  # the thing that it takes hold of

    def end_at(self, time: float) -> None:
        self.cue = replace(self.cue, duration=max(time - self.cue.start, 0.0))

    def shifted(self, offset: Array) -> "GivenCue":
        target = self.cue.target
        moved = self.cue if target is None else replace(self.cue, target=target + offset)
        return replace(self, cue=moved)


def cue_records(given: Iterable[GivenCue]) -> dict[str, Array]:
    """Their targets are in the world's metres."""
    kept = [each for each in given if each.cue.duration > 0]
    if not kept:
        return {}
    cues, rows = [each.cue for each in kept], np.zeros(len(kept), _ROW)
    for name in (*_NUMBERS, "act"):
        rows[name] = [getattr(cue, name) for cue in cues]
    rows["agent"], rows["prop"] = np.transpose([(each.agent, each.prop) for each in kept])
    rows["heading"] = [np.nan if cue.heading is None else cue.heading for cue in cues]
    targets = [np.empty((0, 3)) if cue.target is None else cue.target for cue in cues]
    rows["points"] = [len(target) for target in targets]
    texts = [(cue.name, cue.sound) for cue in cues]
    return {
        "cues/rows": rows,
        "cues/points": np.concatenate(targets),
        "cues/texts": json_record(texts),
    }


def cues_of(take: Take) -> list[GivenCue]:
    """`agent` is a column of the take, and targets are from its tracks' origin."""
    if "cues/rows" not in take.records:
        return []
    rows = take.records["cues/rows"]
    targets = np.split(take.records["cues/points"] - take.tracks.origin, np.cumsum(rows["points"]))
    texts = json_of(take.records["cues/texts"])
    return [
        GivenCue(
            int(row["agent"]),
            Cue(
                Act(row["act"]),
                target=target if len(target) else None,
                heading=None if np.isnan(row["heading"]) else float(row["heading"]),
                name=name,
                sound=sound,
                staged=row["act"] in _STAGED,
                **{number: row[number].item() for number in _NUMBERS},
            ),
            int(row["prop"]),
        )
        for row, target, (name, sound) in zip(rows, targets, texts, strict=False)
    ]


def inherited_cues(past: Past) -> list[GivenCue]:
    """Those that agents began while they repeat the past, in this run's terms."""
    agents = past.agents
    return [
        replace(
            given.shifted(past.take.tracks.origin),
            agent=agents[given.agent],
            prop=int(past.subjects[given.prop]) if given.prop >= 0 else -1,
        )
        for given in cues_of(past.take)
        if given.agent in agents and given.cue.start < past.until[agents[given.agent]]
    ]
