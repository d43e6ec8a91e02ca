"""The base class of brushes: a stroke over the floors, its ring, and resizing it."""

from typing import Any

import bpy
import numpy as np
from bpy.props import FloatProperty
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ..ivihumans_addon.blender.base.drawing import (
    Overlay,
    draw_lines,
    redraw_viewports,
    ring,
    segments,
    ui_scale,
)
from ..ivihumans_addon.blender.base.lifetimes import OPEN_FILE, Slot
from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.units import unit_scale
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.blender.pipeline.ground.underfoot import floors_under_pixel
from ..ivihumans_addon.core.arrays import Array
from .base import Command
from .keys import holds_ctrl

_PIXELS = 5  # between the rays of a stroke


class StrokeCommand(Command):
    """One drag of a brush over the floors. Subclasses define `preview` and `run`."""

    bl_options = {"UNDO", "INTERNAL"}

    lines: Any = ()  # of points in metres; a new one starts wherever the mouse left the storey

    def preview(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self.erases, self.radius = holds_ctrl(event), settings_of(context.scene).brush.radius
        self.scale = unit_scale(context.scene)
        self._pixel = np.array([event.mouse_x, event.mouse_y], float)
        self.lines = []
        self._last: Array | None = None
        self._broken = True
        self._sample(context, self._pixel)
        self._layer = Overlay(self.preview)
        self._layer.show()
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _sample(self, context: bpy.types.Context, pixel: Array) -> None:
        floors = (p * self.scale for p in floors_under_pixel(context, context.area, tuple(pixel)))
        step = settings_of(context.scene).ground.max_step
        point = next((p for p in floors if self._continues(p, step)), None)
        if point is None:
            self._broken = True
            return
        if self._broken:
            self.lines.append([point])
        line = self.lines[-1]
        # The tip follows the mouse until it is far enough on to be worth keeping.
        if len(line) > 1 and np.linalg.norm(line[-1] - line[-2]) < min(self.radius / 3, 0.3):
            line.pop()
        line.append(point)
        self._last, self._broken = point, False

    def _continues(self, point: Array, step: float) -> bool:
        """A stroke keeps to its storey: it passes under a table, and stays on a balcony."""
        if self._last is None:
            return True
        offset = point - self._last
        return abs(offset[2]) <= min(step + 0.05 + 0.15 * np.hypot(*offset[:2]), 1.2)

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "MOUSEMOVE":
            pixel = np.array([event.mouse_x, event.mouse_y], float)
            count = int(np.linalg.norm(pixel - self._pixel) / _PIXELS) + 2
            for between in np.linspace(self._pixel, pixel, count)[1:]:
                self._sample(context, between)
            self._pixel = pixel
            redraw_viewports()
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self.cancel(context)
            if not self.lines:
                self.report({"WARNING"}, "There is no floor under the brush.")
                return {"CANCELLED"}
            return self.execute(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._layer.hide()
        redraw_viewports()


# Where the ring stays while the mouse is resizing it.
_held_pixel = OPEN_FILE.own(Slot[tuple[int, int] | None](None))


class IVIHUMANS_OT_resize_brush(bpy.types.Operator):
    """Change the size of the ground brush"""

    bl_idname = "ivihumans.resize_brush"
    bl_label = "Resize Brush"
    bl_options = {"INTERNAL"}

    factor: FloatProperty(
        name="Factor",
        description="Scale the radius by this; 0 follows the mouse",
        min=0.0,
        options={"SKIP_SAVE"},
    )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).brush.radius *= self.factor or 1.0
        redraw_viewports()
        return {"FINISHED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.factor:
            return self.execute(context)
        self._radius = settings_of(context.scene).brush.radius
        _held_pixel.value = (event.mouse_x, event.mouse_y)
        show_status(context, "Move sideways to resize      Click: keep      Esc: cancel")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        brush = settings_of(context.scene).brush
        redraw_viewports()
        if event.type == "MOUSEMOVE" and _held_pixel.value:
            moved = (event.mouse_x - _held_pixel.value[0]) / ui_scale()
            brush.radius = self._radius * 2 ** (moved / 150)
        elif event.value == "PRESS" and event.type in ("LEFTMOUSE", "RET", "ESC", "RIGHTMOUSE"):
            self.cancel(context)
            if event.type in ("LEFTMOUSE", "RET"):
                return {"FINISHED"}
            brush.radius = self._radius
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        _held_pixel.clear()
        show_status(context, None)


def brush_keymap(operator: str) -> tuple[Any, ...]:
    return (
        (operator, {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        (operator, {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": True}, None),
        (operator, {"type": "LEFTMOUSE", "value": "PRESS", "oskey": True}, None),
        ("ivihumans.resize_brush", {"type": "F", "value": "PRESS"}, None),
        *(
            (
                "ivihumans.resize_brush",
                {"type": key, "value": "PRESS", "repeat": True},
                {"properties": [("factor", by)]},
            )
            for key, by in (("LEFT_BRACKET", 0.8), ("RIGHT_BRACKET", 1.25))
        ),
    )


def draw_brush_ring(context: Any, xy: tuple[int, int], colour: Any) -> None:
    """The ring lies on the floor, but is drawn in the window's pixels."""
    brush, region = settings_of(context.scene).brush, context.region
    centre = next(floors_under_pixel(context, context.area, _held_pixel.value or xy), None)
    if centre is None:
        return
    points = ring(centre, brush.radius / unit_scale(context.scene), 48)
    pixels: Any = [location_3d_to_region_2d(region, region.data, tuple(p)) for p in points]
    if all(pixel is not None for pixel in pixels):
        outline = segments(np.array([(p.x + region.x, p.y + region.y, 0) for p in pixels]))
        draw_lines(outline, (0, 0, 0, 0.7), 4, through=True)
        draw_lines(outline, (*colour, 1), 2, through=True)


class BrushTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_cursor = "PAINT_CROSS"


class TakeUpBrush(bpy.types.Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("The brush works in a 3D viewport, in Object Mode")
        return StrokeCommand.poll(context) and context.mode == "OBJECT"
