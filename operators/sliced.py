"""Long work that is done a slice at a time, so that it shows its progress and Esc cancels it."""

from collections.abc import Generator
from time import monotonic
from typing import Any

import bpy

from ..ivihumans_addon.blender.base.drawing import redraw_viewports
from ..ivihumans_addon.blender.base.lifetimes import OPEN_FILE, Slot
from ..ivihumans_addon.blender.base.progress import finished
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.core.problems import AuthoringError
from .base import Command

Work = Generator[float, None, str]  # its result is a line for the status bar

_SLICE = 0.15  # seconds of work between looks at the keyboard

_progress = OPEN_FILE.own(Slot[tuple[str, float] | None](None))


def work_in_progress() -> tuple[str, float] | None:
    """What to show of it, and the share done."""
    return _progress.value


class SlicedCommand(Command):
    """Subclasses define `work`, and `doing`, which says what goes on."""

    bl_options = {"UNDO"}
    doing = ""

    def work(self) -> Work:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> str:
        return finished(self.work())

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._steps = self.work()
        try:
            self._show(context, next(self._steps))
        except AuthoringError as error:
            return self.refuse(error)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} cancelled")
            return {"CANCELLED"}
        # Other events are swallowed: an undo or a deletion would pull objects from under the work.
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        try:
            deadline, done = monotonic() + _SLICE, next(self._steps)
            while monotonic() < deadline:
                done = next(self._steps)
        except StopIteration as end:
            self.cancel(context)
            self.report({"INFO"}, end.value)
            return {"FINISHED"}
        except AuthoringError as error:
            self.cancel(context)
            return self.refuse(error)
        except BaseException:
            self.cancel(context)
            raise
        self._show(context, done)
        return {"RUNNING_MODAL"}

    def _show(self, context: bpy.types.Context, done: float) -> None:
        _progress.value = (f"{self.doing}: {done:.0%}", done)
        show_status(context, f"{_progress.value[0]}      Esc: cancel")
        for region in context.area.regions if context.area else ():
            if region.type == "UI":
                region.tag_redraw()

    def cancel(self, context: bpy.types.Context) -> None:
        _progress.clear()
        context.window_manager.event_timer_remove(self._timer)
        show_status(context, None)
        self._steps.close()
        redraw_viewports()
