"""Cache whether the take is out of date, for panels.

Drawing only reads it. A timer compares again once the author pauses, if that is quick and unseen.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import monotonic, perf_counter
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base import changes
from ...base.drawing import redraw_viewports
from ...base.lifetimes import OPEN_FILE
from ...base.properties import settings_of
from ...base.restoring import selection_kept, unkeyed_values_kept
from ..compiling import compile_progress
from ..feature import features
from ..scenery.animated import has_physics
from .registered_code import registered_code
from .run import live_run
from .staleness import changed_since_take, out_of_date
from .takes import SOURCES

_PAUSE = 0.8  # seconds
_QUICK = 0.4  # a scene that takes longer to compare waits for the button


@dataclass(frozen=True)
class Verdict:
    message: str = ""  # empty unless the take is out of date
    as_of: Any = None
    seconds: float = inf  # that comparing takes


# By the scene and the take's text block.
_verdicts: dict[tuple[int, int], Verdict] = OPEN_FILE.own({})


def _key(scene: bpy.types.Scene) -> tuple[int, int]:
    return scene.session_uid, settings_of(scene).take.session_uid


def _moment(scene: bpy.types.Scene) -> Any:
    texts = [hash(text.as_string()) for feature in features() for text in feature.texts(scene)]
    code = [dict(own) for own in registered_code().values()]
    return changes.watching() and changes.pending.edited, texts, code


def _verdict(scene: bpy.types.Scene) -> Verdict:
    seconds = settings_of(scene).take.get(SOURCES, {}).get("reading_seconds", inf)
    return _verdicts.get(_key(scene)) or Verdict(seconds=seconds)


def stale_notice(scene: bpy.types.Scene) -> str:
    """What the last comparison found. Another is arranged if the scene has been edited since."""
    if settings_of(scene).take is None:
        return ""
    if _is_due(scene) and not bpy.app.timers.is_registered(_compare_when_idle):
        bpy.app.timers.register(_compare_when_idle, first_interval=_PAUSE)
    return _verdict(scene).message


def is_compared(scene: bpy.types.Scene) -> bool:
    return settings_of(scene).take is None or _verdict(scene).as_of == _moment(scene)


def awaits_comparing(scene: bpy.types.Scene) -> bool:
    """It has been edited, and will not be compared unless the author asks."""
    return not (is_compared(scene) or _is_due(scene))


def _is_due(scene: bpy.types.Scene) -> bool:
    if is_compared(scene) or live_run() or _verdict(scene).seconds > _QUICK:
        return False
    # Changing the frame would start a rendered view afresh.
    areas = (a for w in bpy.context.window_manager.windows for a in w.screen.areas)
    views: Any = (area.spaces.active for area in areas if area.type == "VIEW_3D")
    return bpy.context.mode == "OBJECT" and all(v.shading.type != "RENDERED" for v in views)


def compare_take(context: Any) -> str:
    """Now. Returns what is out of date, if anything. The scene is left as it is."""

    scene, start = context.scene, perf_counter()
    if settings_of(scene).take is None:
        return ""
    changes.watch()
    with changes.own_work(context), selection_kept(context), unkeyed_values_kept():
        changed = changed_since_take(context)
    message = out_of_date(changed) if changed else ""
    seconds = inf if has_physics(scene) else perf_counter() - start  # it may empty their caches
    _verdicts[_key(scene)] = Verdict(message, _moment(scene), seconds)
    return message


@OPEN_FILE.timer
def _compare_when_idle() -> float | None:
    context = bpy.context
    scene = context.scene
    if not _is_due(scene):
        return None
    windows = context.window_manager.windows
    busy = any(w.modal_operators or w.screen.is_animation_playing for w in windows)
    busy = busy or bpy.app.is_job_running("RENDER") or compile_progress()
    if busy or monotonic() - changes.pending.edited < _PAUSE:
        return _PAUSE
    _verdicts[_key(scene)] = Verdict(_verdict(scene).message)  # left to the button, if this fails
    with suppress(AuthoringError):
        compare_take(context)
    redraw_viewports()
    return None
