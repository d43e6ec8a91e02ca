"""When each take has the gestures of an agent's list, once retiming has moved them in one.

The list is shared by all takes, so it is set to the active take's times at each switch.
"""

from collections.abc import Iterator
from typing import Any

import bpy

from ...base.markers import markers
from ...base.properties import settings_of
from ...base.properties.scenes import TAKE_SWITCHED
from ..rigs.settings import bake_settings

_TIMES = "gesture_times"  # on a take's text block: frame and duration, by agent's id and row


def move_gesture(
    scene: bpy.types.Scene, agent: bpy.types.Object, row: int, frame: float, duration: float
) -> None:
    """In the active take alone."""
    gesture, key = bake_settings(agent).cues[row], _key(agent, row)
    for holder in _holders(scene):
        holder[_TIMES] = {key: (gesture.frame, gesture.duration)} | _times(holder)
    gesture.frame = frame
    if not gesture.usual_length:
        gesture.duration = duration
    active = settings_of(scene).take
    active[_TIMES] = _times(active) | {key: (gesture.frame, gesture.duration)}


@TAKE_SWITCHED.connect
def follow_active_take(scene: bpy.types.Scene) -> None:
    """A gesture that the author has moved by hand since stays where it is."""
    active = settings_of(scene).take
    if not (wanted := _times(active) if active else {}):
        return
    for agent in markers(scene, "AGENT"):
        for row, gesture in enumerate(bake_settings(agent).cues):
            key, now = _key(agent, row), (gesture.frame, gesture.duration)
            known = (_times(holder).get(key) for holder in _holders(scene))
            if wanted.get(key, now) != now and now in known:
                move_gesture(scene, agent, row, *wanted[key])


def _key(agent: bpy.types.Object, row: int) -> str:
    return f"{settings_of(agent).agent.id}/{row}"


def _holders(scene: bpy.types.Scene) -> Iterator[Any]:
    return (entry.holder for entry in settings_of(scene).takes if entry.holder)


def _times(holder: Any) -> dict[str, tuple[float, ...]]:
    return {key: tuple(value) for key, value in holder.get(_TIMES, {}).items()}
