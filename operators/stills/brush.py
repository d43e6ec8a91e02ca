"""The people brush: a toolbar tool that puts posed people on floors and seats."""

from typing import Any

import bpy
import numpy as np

from ...ivihumans_addon.blender.base.drawing import draw_lines, ring, segments
from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.base.progress import finished
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.stills.authoring import brushing
from ...ivihumans_addon.blender.features.stills.people import places_of, remove_people
from ...ivihumans_addon.blender.features.stills.settings import posed_in, stills_settings
from ...ivihumans_addon.core.geometry import length_of, level_distance, points_along
from ...ivihumans_addon.core.problems import AuthoringError
from ..strokes import BrushTool, StrokeCommand, TakeUpBrush, brush_keymap, draw_brush_ring
from ..waiting import after_compiling
from .people import counted

TOOL = "ivihumans.people_brush"
_COLOUR = (1.0, 0.75, 0.35)


@after_compiling
class IVIHUMANS_OT_brush_people(StrokeCommand):
    """Click to put down one person, or drag for more. Hold Ctrl to erase"""

    bl_idname = "ivihumans.brush_people"
    bl_label = "Brush People"

    def _dabs(self) -> Any:
        lines = (np.array(line) for line in self.lines)
        along = (points_along(w, np.arange(0, length_of(w) + 1e-6, self.radius / 2)) for w in lines)
        return np.concatenate([np.empty((0, 3)), *along])

    def preview(self, context: bpy.types.Context) -> None:
        colour = (1.0, 0.3, 0.3, 0.8) if self.erases else (*_COLOUR, 0.8)
        for dab in self._dabs():
            draw_lines(segments(ring(dab, self.radius, 24)) / self.scale, colour, 1, through=True)

    def run(self, context: bpy.types.Context) -> str | None:
        if not self.lines:
            return None
        if self.erases:
            people = [p for p in posed_in(context.scene) if p.visible_get() and not p.library]
            dabs, places = self._dabs(), places_of(people)[:, None]
            near = (level_distance(places, dabs) < self.radius) & (abs(places - dabs)[..., 2] < 1)
            if not (under := [p for p, hit in zip(people, near.any(axis=1), strict=True) if hit]):
                raise AuthoringError("No posed person is under the brush.")
            remove_people(under)
            return f"Erased {counted(under)}"
        made = finished(brushing(context, [np.array(line) for line in self.lines], self.radius))
        select_only(context, made[-1])
        return f"Put down {counted(made)}"


class IVIHUMANS_OT_use_people_brush(TakeUpBrush):
    """Take up the people brush. Click a floor or a seat, or drag. F resizes it, and Ctrl erases"""

    bl_idname = "ivihumans.use_people_brush"
    bl_label = "People Brush"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        bpy.ops.wm.tool_set_by_id(name=TOOL)
        return {"FINISHED"}


class IVIHUMANS_WT_brush_people(BrushTool):
    bl_idname = TOOL
    bl_label = "People Brush"
    bl_description = "Put down posed people for a still picture. F resizes, and Ctrl erases"
    bl_icon = "ops.pose.relax"
    bl_keymap = brush_keymap("ivihumans.brush_people")

    @staticmethod
    def draw_settings(context: bpy.types.Context, layout: Any, _tool: Any) -> None:
        layout.prop(stills_settings(context.scene), "fill")
        layout.prop(settings_of(context.scene).brush, "radius_shown")
        layout.prop(stills_settings(context.scene), "spacing_shown")

    @staticmethod
    def draw_cursor(context: Any, _tool: Any, xy: tuple[int, int]) -> None:
        draw_brush_ring(context, xy, _COLOUR)
