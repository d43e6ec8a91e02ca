"""The ground brush: a toolbar tool, and its stroke."""

from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty

from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.properties.objects import PAINTS
from ..ivihumans_addon.blender.pipeline.ground.authoring import PaintKind, paint
from ..ivihumans_addon.blender.pipeline.ground.paint import OPTIONS
from ..ivihumans_addon.blender.pipeline.viewport.ground import draw_strokes
from ..ivihumans_addon.blender.pipeline.viewport.ground_shapes import PAINT_COLOURS
from ..ivihumans_addon.core.world.layout import Paint, Stroke
from .strokes import BrushTool, StrokeCommand, TakeUpBrush, brush_keymap, draw_brush_ring

BRUSH_TOOL = "ivihumans.ground_brush"


def draw_brush_options(layout: Any, context: bpy.types.Context) -> None:
    brush = settings_of(context.scene).brush
    layout.prop(brush, "radius_shown")
    for name in {"AVOID": ["cost"], "CROSSING": ["open", "closed", "offset"]}.get(brush.kind, ()):
        layout.prop(brush, name)


class IVIHUMANS_OT_paint_ground(StrokeCommand):
    """Paint where people may walk. Hold Ctrl to erase"""

    bl_idname = "ivihumans.paint_ground"
    bl_label = "Paint Ground"

    def _kind(self, context: bpy.types.Context) -> PaintKind:
        return "ERASE" if self.erases else settings_of(context.scene).brush.kind

    def preview(self, context: bpy.types.Context) -> None:
        kind = Paint[self._kind(context)]
        draw_strokes([Stroke(kind, np.array(line), self.radius) for line in self.lines], self.scale)

    def run(self, context: bpy.types.Context) -> None:
        options = {name: getattr(settings_of(context.scene).brush, name) for name in OPTIONS}
        lines = [np.array(line) / self.scale for line in self.lines]
        # One-way paint needs a direction, which a stray dot among longer lines does not have.
        moving = [line for line in lines if np.ptp(line[:, :2], axis=0).any()]
        for line in moving or lines:
            paint(line, self.radius, self._kind(context), **options)


class IVIHUMANS_OT_use_brush(TakeUpBrush):
    """Take up the ground brush"""

    bl_idname = "ivihumans.use_brush"
    bl_label = "Ground Brush"

    kind: EnumProperty(name="Paint", description="What to paint", items=PAINTS)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(
            f"Take up the brush. {item[2]}" for item in PAINTS if item[0] == properties.kind
        )

    def execute(self, context: bpy.types.Context) -> set[Any]:
        settings_of(context.scene).brush.kind = self.kind
        bpy.ops.wm.tool_set_by_id(name=BRUSH_TOOL)
        return {"FINISHED"}


class IVIHUMANS_WT_paint_ground(BrushTool):
    bl_idname = BRUSH_TOOL
    bl_label = "Ground Brush"
    bl_description = "Paint where people may walk. F resizes, and Ctrl erases"
    bl_icon = "ops.gpencil.draw"
    bl_keymap = brush_keymap("ivihumans.paint_ground")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, _tool: Any) -> None:
        layout.prop(settings_of(context.scene).brush, "kind")
        draw_brush_options(layout, context)

    @staticmethod
    def draw_cursor(context: Any, _tool: Any, xy: tuple[int, int]) -> None:
        kind = Paint[settings_of(context.scene).brush.kind]
        draw_brush_ring(context, xy, np.sqrt(PAINT_COLOURS[kind]))
