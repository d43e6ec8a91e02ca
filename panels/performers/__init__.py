"""The Performer panel of the active agent."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.markers import active_marker
from ...ivihumans_addon.blender.performers.settings import active_stream, performer_settings
from ...ivihumans_addon.core.net.faces.codecs import EXPRESSION_NAMES
from ..base import FoldedPanel, RowList, paragraph, settings_column


class IVIHUMANS_UL_streams(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.22)
        row.alert = not (item.file and item.parts)
        row.label(text=str(item.frame))
        row.label(text=bpy.path.basename(item.file) or "No file", translate=False)


class IVIHUMANS_PT_performer(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_label = "Performer"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and active_marker(context, "AGENT") is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, agent = self.layout, active_marker(context, "AGENT")
        settings, row = performer_settings(agent), layout.row()
        row.template_list(
            "IVIHUMANS_UL_streams", "", settings, "streams", settings, "active_stream", rows=2
        )
        buttons = row.column(align=True)
        buttons.operator("ivihumans.add_stream", text="", icon="ADD")
        buttons.operator("ivihumans.remove_row", text="", icon="REMOVE").rows = "STREAMS"
        if stream := active_stream(agent):
            layout.prop(stream, "file", text="")
            column = settings_column(layout)
            for name in ("frame", "loop", "weight", "message"):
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


CLASSES = (IVIHUMANS_UL_streams, IVIHUMANS_PT_performer)
