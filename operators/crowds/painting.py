"""The crowd brush: a toolbar tool that paints the area of the active crowd, or of a new one."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty

from ...ivihumans_addon.blender.base.markers import numbered_name
from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.crowds.authoring import (
    paint_lines,
    populate,
    removed_on_failure,
)
from ...ivihumans_addon.blender.features.crowds.overlay import AREA_COLOUR, draw_area
from ...ivihumans_addon.blender.features.crowds.settings import crowd_settings
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.world.layout import Paint, Stroke
from ..strokes import BrushTool, StrokeCommand, TakeUpBrush, brush_keymap, draw_brush_ring
from ..waiting import after_compiling
from .populating import active_crowd, census

CROWD_TOOL = "ivihumans.crowd_brush"
_FIRST_DENSITY = 0.4  # people / m², so that even a dab shows somebody


@after_compiling
class IVIHUMANS_OT_paint_crowd(StrokeCommand):
    """Paint where the active crowd starts, or a new one. Hold Ctrl to erase"""

    bl_idname = "ivihumans.paint_crowd"
    bl_label = "Paint Crowd"

    def preview(self, context: bpy.types.Context) -> None:
        kind = Paint.ERASE if self.erases else Paint.WALK
        draw_area([Stroke(kind, np.array(line), self.radius) for line in self.lines], self.scale)

    def run(self, context: bpy.types.Context) -> str | None:
        lines, crowd = [np.array(line) / self.scale for line in self.lines], active_crowd(context)
        if not lines:
            return None
        if crowd and crowd_settings(crowd).area == "PAINT":
            paint_lines(crowd, lines, self.radius, self.erases)
        elif self.erases:
            raise AuthoringError("Select a painted crowd to erase from.")
        else:
            name, width = numbered_name(context.scene, "Crowd"), max(2 * self.radius, 0.5)
            crowd = populate(name, max(lines, key=len), density=_FIRST_DENSITY, width=width)
            with removed_on_failure(crowd):
                if len(lines) > 1:
                    paint_lines(crowd, sorted(lines, key=len)[:-1], self.radius)
            select_only(context, crowd)
        return census(context.scene, crowd)


class IVIHUMANS_OT_use_crowd_brush(TakeUpBrush):
    """Take up the crowd brush, and paint where people start. F resizes it, and Ctrl erases"""

    bl_idname = "ivihumans.use_crowd_brush"
    bl_label = "Crowd Brush"

    new: BoolProperty(
        name="New Crowd",
        description="Paint a new crowd, instead of adding to the active one",
        options={"SKIP_SAVE"},
    )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if self.new and active_crowd(context):
            context.view_layer.objects.active = None
        bpy.ops.wm.tool_set_by_id(name=CROWD_TOOL)
        return {"FINISHED"}


class IVIHUMANS_WT_paint_crowd(BrushTool):
    bl_idname = CROWD_TOOL
    bl_label = "Crowd Brush"
    bl_description = "Paint where a crowd starts. F resizes, and Ctrl erases"
    bl_icon = "brush.particle.add"
    bl_keymap = brush_keymap("ivihumans.paint_crowd")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, _tool: Any) -> None:
        layout.prop(settings_of(context.scene).brush, "radius_shown")

    @staticmethod
    def draw_cursor(context: Any, _tool: Any, xy: tuple[int, int]) -> None:

        draw_brush_ring(context, xy, AREA_COLOUR)
