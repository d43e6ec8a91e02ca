"""Agents > Body > Clips."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ..base import RowList, paragraph, settings_column
from ..lists import draw_list, row_buttons
from .base import AgentPanel


class IVIHUMANS_UL_clips(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.28)
        row.alert = item.action is None
        row.label(text=item.role.title())
        row.label(text=item.action.name if item.action else "No action", translate=False)


class IVIHUMANS_PT_clips(AgentPanel):
    bl_label = "Clips"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        settings = bake_settings(active_agent(context))
        buttons = draw_list(self.layout, settings, "clips", "active_clip", "clips")
        buttons.operator_menu_enum("ivihumans.add_clip", "role", text="", icon="ADD")
        row_buttons(buttons, "CLIPS")
        if clip := active_item(settings.clips, settings.active_clip):
            column = settings_column(self.layout)
            column.prop(clip, "role")
            column.prop(clip, "action")
            column.prop(clip, "rig", placeholder="Automatic")
        else:
            paragraph(self.layout, context, "Without clips, the built-in motion is used.")
