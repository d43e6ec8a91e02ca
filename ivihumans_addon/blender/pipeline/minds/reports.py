"""Report the take's minds to scripts and spreadsheets."""

import math
import os
from numbers import Real
from typing import NamedTuple

import bpy

from ....core.arrays import Array
from ....core.perception.read_records import ScoreTerm
from ....core.perception.survey import survey, write_csv
from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.saving import writing_text
from ...base.units import take_timeline, unit_scale
from ..runs.takes import required_take
from .moment import Moment, recollection_of, take_moment


class Noticed(NamedTuple):
    subject: str
    score: float  # the sum of the parts
    interest: float  # from 0 to 1. Working memory is ranked by score times interest
    senses: tuple[str, ...]
    parts: tuple[ScoreTerm, ...]  # each has .sense, .heuristic and .score


class Remembered(NamedTuple):
    subject: str
    position: Array  # in Blender units, where it was last perceived
    age: float  # seconds
    confidence: float


class Observed(NamedTuple):
    subject: str  # who does, says or holds something
    sense: str
    what: str  # "Ana waves at Bo"


class Mind(NamedTuple):
    target: str | None
    working: tuple[Noticed, ...]  # best first
    perceived: tuple[str, ...]
    remembered: tuple[Remembered, ...]  # what is no longer perceived, latest first


def agent_at(agent: bpy.types.Object, frame: float, member: int) -> tuple[Take, Moment, int]:
    """The take, its moment at a frame, and the agent's row in it."""
    if not isinstance(frame, Real) or not math.isfinite(frame):
        raise AuthoringError(f"A frame must be a finite number, not {frame!r}.")
    take = required_take(bpy.context.scene)
    moment = take_moment(take, take_timeline(bpy.context.scene, take).time(frame))
    index = moment.agent_of(agent, member) if isinstance(agent, bpy.types.Object) else None
    if index is None:
        raise AuthoringError(f"{getattr(agent, 'name', agent)!r} is no agent of this take.")
    return take, moment, index


def mind_at(agent: bpy.types.Object, frame: float, member: int = 1) -> Mind:
    """An agent's mind at a frame of the take. `member` counts a crowd's from 1."""
    _, moment, index = agent_at(agent, frame, member)
    state, names, scale = moment.mind_of(index), moment.subjects, unit_scale(bpy.context.scene)
    return Mind(
        names[int(moment.target[index])] if moment.target[index] >= 0 else None,
        tuple(
            Noticed(names[i.subject], i.score, i.interest, i.senses, i.parts) for i in state.working
        ),
        tuple(names[subject] for subject in state.perceived),
        tuple(
            Remembered(names[each.subject], each.position / scale, each.age, each.confidence)
            for each in state.remembered
        ),
    )


def observed_at(agent: bpy.types.Object, frame: float, member: int = 1) -> tuple[Observed, ...]:
    """What an agent sees or hears others do, say and hold at a frame of the take, oldest first."""
    _, moment, index = agent_at(agent, frame, member)
    return tuple(
        Observed(moment.subjects[each.subject], each.sense, each.what)
        for each in moment.recall().observed_at(index, moment.time)
    )


def export_attention(path: str | os.PathLike[str]) -> int:
    """Write who noticed what, when and for how long, as CSV. Returns the number of rows."""
    take = required_take(bpy.context.scene)
    rows = survey(recollection_of(take), take.tracks, take.seconds)
    # The byte-order mark is what tells Excel that the names are in UTF-8.
    with writing_text(path, "utf-8-sig") as file:
        write_csv(
            file, rows, take.names, take.subjects, take_timeline(bpy.context.scene, take).frame
        )
    return len(rows.agent)
