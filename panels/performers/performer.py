"""Agents > Acting > Performer."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.markers import active_marker
from ...ivihumans_addon.blender.base.timing import frame_of, timing_of
from ...ivihumans_addon.blender.base.units import timeline
from ...ivihumans_addon.blender.features.performers.settings import (
    active_stream,
    performer_settings,
)
from ...ivihumans_addon.core.net.faces.named import EXPRESSION_NAMES
from ..agents.acting import ActingPanel
from ..base import RowList, paragraph, settings_column
from ..lists import draw_list, row_buttons


class IVIHUMANS_UL_streams(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.22)
        row.alert = not (item.file and item.parts)
        row.label(text=f"{frame_of(item, timeline(context.scene)):.0f}")
        row.label(text=bpy.path.basename(item.file) or "No file", translate=False)


class IVIHUMANS_PT_performer(ActingPanel):
    bl_label = "Performer"
    bl_order = 40

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_marker(context, "AGENT") is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, agent = self.layout, active_marker(context, "AGENT")
        settings = performer_settings(agent)
        buttons = draw_list(layout, settings, "streams", "active_stream", "streams", rows=2)
        buttons.operator("ivihumans.add_stream", text="", icon="ADD")
        row_buttons(buttons, "STREAMS")
        if stream := active_stream(agent):
            layout.prop(stream, "file", text="")
            column = settings_column(layout)
            for name in (timing_of(stream, timeline(context.scene)), "loop", "weight", "message"):
                column.prop(stream, name)
            layout.grid_flow(row_major=True, columns=2, align=True).prop(
                stream, "parts", expand=True
            )
        else:
            paragraph(layout, context, "Add a BVH file for the agent to play while it simulates.")

        layout.label(text="Expression, during a run")
        grid = layout.grid_flow(row_major=True, columns=2, align=True)
        for name in EXPRESSION_NAMES:
            grid.operator("ivihumans.show_expression", text=name.title()).expression = name
