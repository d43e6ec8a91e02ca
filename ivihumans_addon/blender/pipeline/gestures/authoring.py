"""The calls that give an agent timed gestures and lines."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import bpy

from ....core.actions.action import Action
from ....core.actions.registry import verb_named
from ....core.behaviour.gestures.timetable import is_gesture
from ....core.motion.speech.line import SpokenLine
from ....core.problems import AuthoringError
from ...base.arguments import finite, one_of, plain_value
from ...base.keywords import Point, stores
from ...base.listing import Field, Row, RowListing, store_settings, stored_row
from ...base.properties.verbs import checked_parameters, listed_parameters, write_parameters
from ...base.timing import START
from ...base.units import timeline
from ..agents.finding import require_agent
from ..rigs.clip_fields import CLIP_FIELDS
from ..rigs.settings import ACTS, StoredCue, bake_settings
from ..speech.lines import line_of
from ..speech.settings import StoredLine, speech_settings
from ..speech.sounds import Recording, load_sound
from .reading import needs_target
from .rows import Listed, start_after

Object = bpy.types.Object

_SECONDS = {"SIT": 8.0, "CARRY": 8.0, "PICK_UP": 2.0, "PUT_DOWN": 2.0}  # unlike the verb's own


@stores(StoredCue)
def add_gesture(
    agent: Object,
    act: str,
    start: float = 0.0,
    duration: float | None = None,
    *,
    target: Object | Point | None = None,
    hand: Literal["LEFT", "RIGHT"] = "RIGHT",
    expression: str = "SMILE",
    action: bpy.types.Action | str | None = None,
    rig: Object | None = None,
    parts: Iterable[str] | None = None,
    weight: float = 1.0,
    priority: int = 0,
    after: Row | None = None,
    share: float = 1.0,
    spread: float = 1.0,
    parameters: Mapping[str, Any] | None = None,
) -> Row:
    """Have an agent or a crowd do any verb, `start` seconds into the take.

    With `after`, which is anyone's gesture or line, it is `start` seconds after that ends. With no
    `duration` it takes its usual time, and a clip its own. `target` is an object or a point.
    `parameters` are the verb's others, by name. It keeps its `start` in seconds if the frame rate
    changes, until it is given a frame in its panel.
    """
    values = dict(locals())
    del values["agent"]
    values = {name: value for name, value in values.items() if value is not None}
    return gestures.append(bake_settings(require_agent(agent)), "cues", {"duration": None} | values)


@stores(StoredLine)
def add_line(
    agent: Object,
    text: str,
    start: float = 0.0,
    sound: Recording | None = None,
    *,
    after: Row | None = None,
    share: float = 1.0,
) -> SpokenLine:
    """Have an agent say a text, `start` seconds into the take. `sound` is a recording of it.

    With `after`, which is anyone's gesture or line, it is `start` seconds after that ends.
    """
    line = line_of(agent, text, sound)
    values = {"text": text, "after": after, "start": start, "sound": sound, "share": share}
    lines.append(speech_settings(agent), "lines", values)
    return line


def give_usual_length(stored: Any) -> None:
    verb = verb_named(stored.act)
    seconds = _SECONDS.get(verb.name) or verb.seconds_of(Action(verb.name))
    stored.duration = seconds if 0 < seconds < 60 else 2.0
    stored.usual_length = verb.name == "CLIP" or not is_gesture(verb.name)


def _listed(stored: Any) -> Listed:
    return Listed(stored.id_data, stored)


def _after(stored: Any) -> Row | None:
    before = _listed(stored).follows()
    return before and (lines if before.is_line else gestures).row(before.stored)


def _store_after(stored: Any, row: Row | None) -> None:
    before = stored_row(row) if isinstance(row, Row) else row
    if not isinstance(before, StoredCue | StoredLine | None):
        raise AuthoringError(f"`after` is a gesture or a line, as they are listed, not {row!r}.")
    start_after(bpy.context.scene, _listed(stored), before and _listed(before))


def _start(stored: Any) -> float:
    return plain_value(stored.wait) if _listed(stored).follows() else START.read(stored)


def _store_start(stored: Any, start: float) -> None:
    """Its own time is kept too, for when what it follows is removed."""
    if _listed(stored).follows():
        store_settings(stored, {"wait": start}, "The gesture of")
        start = _listed(stored).start(timeline(bpy.context.scene))
    assert START.store
    START.store(stored, start)


def _store_duration(stored: Any, seconds: float | None) -> None:
    if seconds is None:
        give_usual_length(stored)
    else:
        store_settings(stored, {"duration": seconds}, "The gesture of")


def _store_target(stored: Any, target: Any) -> None:
    is_point = not isinstance(target, Object | None)
    if is_point:
        stored.point = finite(target, (3,), f"Agent '{stored.id_data.name}': target").tolist()
    stored.use_point, stored.target = is_point, None if is_point else target


def _store_parameters(stored: Any, given: Mapping[str, Any] | None) -> None:
    verb = verb_named(stored.act)
    write_parameters(stored, verb, checked_parameters(verb, given))


def _check_gesture(values: dict[str, Any]) -> None:
    act = one_of(values["act"], ACTS, "An act")
    if values["target"] is None and needs_target(verb_named(act)):
        raise AuthoringError(f"{act} needs a target: an object or a point.")
    if values["action"] is None and act == "CLIP":
        raise AuthoringError("CLIP needs an action to play.")


def _gestures(agent: Object) -> Any:
    """An agent's or a crowd's timed gestures."""
    return bake_settings(require_agent(agent)).cues


def _lines(agent: Object) -> Any:
    """An agent's or a crowd's timed lines."""
    return speech_settings(require_agent(agent)).lines


_TIMES = {"after": Field(_after, _store_after), "start": Field(_start, _store_start)}
gestures = RowListing(
    find=_gestures,
    noun="gesture",
    add=add_gesture,
    but=("agent",),
    fields={
        "act": Field(
            lambda row: row.act, lambda row, to: setattr(row, "act", one_of(to, ACTS, "An act"))
        ),
        **_TIMES,
        "duration": Field(
            lambda r: None if r.usual_length else plain_value(r.duration), _store_duration
        ),
        "target": Field(lambda r: plain_value(r.point) if r.use_point else r.target, _store_target),
        **CLIP_FIELDS,
        "parameters": Field(lambda r: listed_parameters(r, verb_named(r.act)), _store_parameters),
    },
    check=_check_gesture,
    active="active_cue",
)
lines = RowListing(
    find=_lines,
    noun="line",
    add=add_line,
    but=("agent",),
    fields={
        **_TIMES,
        "sound": Field(lambda r: r.sound, lambda r, to: setattr(r, "sound", to and load_sound(to))),
    },
    active="active_line",
)
