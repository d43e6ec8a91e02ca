"""Dragging and retiming a recorded path in the viewport."""

from typing import Any

import bpy
import numpy as np

from ...ivihumans_addon.blender.base.drawing import draw_lines, redraw_viewports, ring, segments
from ...ivihumans_addon.blender.base.window import show_status
from ...ivihumans_addon.blender.pipeline.directing.finding import active_member
from ...ivihumans_addon.blender.pipeline.directing.paths import PathEdit
from ...ivihumans_addon.blender.pipeline.runs.directing_settings import directing_settings
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.behaviour.directing.dragging import Bend, PathDrag
from ...ivihumans_addon.core.behaviour.directing.retiming import warp_of
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.world.bodies import Posture
from ..aiming import level_under_mouse, nearest_to_mouse, viewport_under
from ..keys import size_factor
from ..pointing import AimedCommand, navigates
from ..waiting import after_compiling
from .takes import TakeCommand

_LIFT = np.array([0, 0, 0.04])  # metres
_NEAR = 40  # pixels from the path within which a click takes hold of it
_PLAIN, _MOVED, _ASTRAY = (1, 1, 1, 0.7), (1.0, 0.7, 0.2, 1), (1, 0.15, 0.1, 1)


class _PathCommand(TakeCommand, AimedCommand):
    """Shows the active agent's path, and finds the point of it that the mouse is over."""

    bl_options = {"UNDO"}
    hint = ""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            self._edit = edit = PathEdit(context.scene, active_member(context))
        except AuthoringError as error:
            return self.refuse(error)
        tracks, self._scale = edit.take.tracks, edit.timeline.unit_scale
        shown = (tracks.posture[:, edit.column] != Posture.ABSENT) & (tracks.times > -1e-6)
        self._points = np.where(shown[:, None], tracks.root[:, edit.column] + tracks.origin, np.nan)
        self._row: int | None = None
        self._begin()
        self._prompt(context)
        return self.begin_aiming(context)

    def _begin(self) -> None:
        pass

    def _handle(self, context: Any, event: Any) -> set[Any]:
        raise NotImplementedError

    def _prompt(self, context: Any, remark: str = "") -> None:
        show_status(context, f"{remark}      {self.hint}      Esc: cancel".strip())
        redraw_viewports()

    def _hover(self, context: Any, event: Any) -> None:
        self._row = nearest_to_mouse(context, event, self._points / self._scale, _NEAR)

    @property
    def _time(self) -> float:
        return float(self._edit.take.tracks.times[self._row])

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        try:
            return self._handle(context, event)
        except AuthoringError as error:
            self._begin()
            self._prompt(context, str(error))
            self.report({"WARNING"}, str(error))
            return {"RUNNING_MODAL"}

    def _unhandled(self, event: Any) -> set[Any]:
        return {"PASS_THROUGH"} if navigates(event) else {"RUNNING_MODAL"}

    def _finish(self, context: Any, notes: list[str]) -> set[Any]:
        self.cancel(context)
        for note in notes:
            self.report({"WARNING"}, note)
        return {"FINISHED"}

    def draw_aim(self, context: bpy.types.Context) -> None:
        self._draw_path(self._points, np.tile(_PLAIN, (len(self._points), 1)))

    def _draw_path(self, points: Array, colours: Array) -> None:
        pairs = segments(points + _LIFT) / self._scale
        shown = np.isfinite(pairs).all(axis=(1, 2))
        draw_lines(pairs[shown], colours[1:][shown].repeat(2, axis=0), 4.0, through=True)
        if self._row is not None:
            mark = ring(points[self._row] + _LIFT, 0.2) / self._scale
            draw_lines(segments(mark), _MOVED, through=True)

    def run(self, context: bpy.types.Context) -> None:
        raise AuthoringError(
            "This needs the mouse. A script calls api.drag_path or api.retime_path."
        )


@after_compiling
class IVIHUMANS_OT_drag_path(_PathCommand):
    """Drag a point of the active agent's recorded path. The path near it follows softly"""

    bl_idname = "ivihumans.drag_path"
    bl_label = "Drag Path"
    hint = "Drag a point of the path      Wheel or [ ] while dragging: falloff"

    def _begin(self) -> None:
        self._drag: PathDrag | None = None
        self._bend: Bend | None = None

    def _handle(self, context: Any, event: Any) -> set[Any]:
        settings = directing_settings(context.scene)
        pressed = event.type == "LEFTMOUSE" and event.value == "PRESS" and not event.alt
        if self._drag is None:
            if event.type != "MOUSEMOVE" and not pressed:
                return self._unhandled(event)
            self._hover(context, event)
            redraw_viewports()
            if pressed and self._row is not None:
                self._drag = self._edit.take_hold(context, self._time)
                self._area = viewport_under(context, event)
                self._grip = self._on_level(event)
                self._offset = np.zeros(2)
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            if self._bend is None:
                self._begin()
                return {"RUNNING_MODAL"}
            return self._finish(context, self._edit.keep_bend(context, self._drag, self._bend))
        elif (factor := size_factor(event)) or event.type == "MOUSEMOVE":
            settings.falloff *= factor or 1
            if np.isfinite(offset := self._on_level(event) - self._grip).all():
                self._offset = offset
            self._bend = self._drag.bend(self._offset, settings.falloff)
            self._prompt(context, f"Falloff: {settings.falloff:.1f} m")
        return {"RUNNING_MODAL"}

    def _on_level(self, event: Any) -> Array:
        height = float(self._points[self._row, 2]) / self._scale
        return level_under_mouse(self._area, event, height) * self._scale

    def draw_aim(self, context: bpy.types.Context) -> None:
        if (bend := self._bend) is None:
            super().draw_aim(context)
            return
        colours = np.array([_PLAIN, _MOVED, _ASTRAY])[bend.moved.astype(int) + bend.astray]
        self._draw_path(np.where(np.isnan(self._points), np.nan, bend.points), colours)


@after_compiling
class IVIHUMANS_OT_retime_path(_PathCommand):
    """Click the point of its recorded path at which the active agent is to be at this frame"""

    bl_idname = "ivihumans.retime_path"
    bl_label = "Retime"
    hint = "Click where on its path the agent is to be at this frame"

    def _handle(self, context: Any, event: Any) -> set[Any]:
        pressed = event.type == "LEFTMOUSE" and event.value == "PRESS" and not event.alt
        if event.type != "MOUSEMOVE" and not pressed:
            return self._unhandled(event)
        self._hover(context, event)
        if self._row is None:
            self._prompt(context)
            return {"RUNNING_MODAL"}
        scene, edit, settings = context.scene, self._edit, directing_settings(context.scene)
        was = edit.timeline.frame(self._time)
        self._prompt(context, f"From frame {was:.0f} to {scene.frame_current}")
        if not pressed:
            return {"RUNNING_MODAL"}
        now = edit.time_of(scene.frame_current)
        warp = warp_of(edit.take, self._time, now, settings.time_falloff, settings.ripple)
        return self._finish(context, edit.keep_warp(context, warp))
