"""Keeping a ground that has been built up to date, once the author pauses."""

from contextlib import suppress
from time import monotonic

import bpy

from ....core.problems import AuthoringError
from ...base import changes
from ...base.drawing import redraw_viewports
from ...base.lifetimes import OPEN_FILE
from ...base.properties import settings_of
from ..ground.building import kept_ground
from ..runs.run import live_run

_PAUSE = 0.2  # seconds
_QUICK_READ = 0.3  # a set that takes longer to read waits for the Build button


def _is_due(scene: bpy.types.Scene) -> bool:
    kept, shown = kept_ground(scene), settings_of(scene).overlays
    if kept is None or kept.built is None or kept.problem or kept.is_current(scene) or live_run():
        return False
    cheap = kept.read_seconds < _QUICK_READ or not kept.needs_reading(scene)
    return cheap and (shown.ground or shown.network) and bpy.context.mode == "OBJECT"


def schedule(scene: bpy.types.Scene) -> None:
    if _is_due(scene) and not bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.register(_refresh, first_interval=_PAUSE)


@OPEN_FILE.timer
def _refresh() -> float | None:
    context = bpy.context
    kept = kept_ground(context.scene)
    if kept is None or not _is_due(context.scene):
        return None
    windows = context.window_manager.windows
    busy = any(w.modal_operators or w.screen.is_animation_playing for w in windows)
    if busy or bpy.app.is_job_running("RENDER") or monotonic() - changes.pending.latest < _PAUSE:
        return _PAUSE
    # The Ground panel shows the problem.
    with suppress(AuthoringError):
        for _ in kept.building(context):
            pass
    redraw_viewports()
    return None
