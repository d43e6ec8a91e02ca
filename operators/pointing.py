"""The base class of operators that are aimed with the mouse."""

from math import atan2
from typing import Any

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, StringProperty

from ..ivihumans_addon.blender.base.drawing import (
    Overlay,
    draw_lines,
    redraw_viewports,
    ring,
    segments,
)
from ..ivihumans_addon.blender.base.units import unit_scale
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.core.arrays import Array
from .aiming import floor_under_mouse
from .base import Command

_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "NUMPAD", "MOUSEROTATE")


def navigates(event: Any) -> bool:
    """Whether the event moves the view, and so is to be passed on."""
    return event.type.startswith(_NAVIGATION) or (event.type == "LEFTMOUSE" and event.alt)


class AimedCommand(Command):
    """It waits to be aimed, with a crosshair and with `draw_aim` in the viewport."""

    def draw_aim(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def begin_aiming(self, context: bpy.types.Context) -> set[Any]:
        self._layer = Overlay(self.draw_aim)
        self._layer.show()
        if context.window:
            context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._layer.hide()
        if context.window:
            context.window.cursor_modal_restore()
            show_status(context, None)
        redraw_viewports()


class ClickCommand(AimedCommand):
    """Waits for a click on a floor for each of its `prompts`, then runs.

    Subclasses define `take_clicks`, which stores them in properties, so that a script or the redo
    panel can run it with no mouse.
    """

    prompts: tuple[str, ...] = ()

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        raise NotImplementedError

    def preview(self, context: bpy.types.Context, points: list[Array]) -> None:
        """Draw something for the clicks so far, the last being the one under the mouse."""
        scale = unit_scale(context.scene)
        for point in points:
            centre = point + (0, 0, 0.03 / scale)  # noqa: RUF005
            draw_lines(segments(ring(centre, 0.3 / scale)), (1, 1, 1, 1), through=True)
        if len(points) > 1:
            draw_lines(points[-2:], (1, 1, 1, 0.6), through=True)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._points: list[Array] = []
        self._hover: Array | None = None
        self._prompt(context)
        return self.begin_aiming(context)

    def _prompt(self, context: bpy.types.Context, remark: str = "") -> None:
        prompt = self.prompts[min(len(self._points), len(self.prompts) - 1)]
        show_status(context, f"{remark}{prompt}      Esc: cancel")

    def draw_aim(self, context: bpy.types.Context) -> None:
        self.preview(context, self._points + ([] if self._hover is None else [self._hover]))

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        if navigates(event):
            return {"PASS_THROUGH"}
        if event.type in ("MOUSEMOVE", "LEFTMOUSE"):
            self._hover = floor_under_mouse(context, event)
            redraw_viewports()
        complete = len(self._points) == len(self.prompts)
        if event.type == "LEFTMOUSE" and event.value == "PRESS" and not complete:
            if self._hover is not None:
                self._points.append(self._hover)
            self._prompt(context, "There is no floor there. " if self._hover is None else "")
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE" and complete:
            return self._finish(context)
        return {"RUNNING_MODAL"}

    def _finish(self, context: bpy.types.Context) -> set[Any]:
        self.cancel(context)
        towards = None if self._hover is None else (self._hover - self._points[-1])[:2]
        dragged = towards is not None and abs(towards).max() * unit_scale(context.scene) > 0.2
        self.take_clicks(self._points, towards if dragged else None)
        return self.execute(context)


def point_property(name: str, description: str) -> Any:
    return FloatVectorProperty(name=name, description=description, subtype="TRANSLATION")


def name_property() -> Any:
    return StringProperty(
        name="Name", description="Empty for a numbered one", options={"SKIP_SAVE"}
    )


class PersonCommand(ClickCommand):
    """A click places someone, and a drag from there turns them."""

    location: point_property("Location", "Where they start")
    heading: FloatProperty(name="Heading", description="0 is along +X", subtype="ANGLE")

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.location = points[0]
        self.heading = 0.0 if towards is None else atan2(towards[1], towards[0])
