"""Simulate > Direct: the takes, locking agents, and editing their paths."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.runs.directing_settings import directing_settings
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.blender.pipeline.runs.takes import is_edited
from ..base import RowList, settings_column
from ..lists import draw_list
from .run import SimulatePanel


class IVIHUMANS_UL_takes(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.prop(item, "title", text="", emboss=False)
        if is_edited(item):
            layout.label(icon="GREASEPENCIL")
        layout.prop(
            item, "keep", text="", emboss=False, icon="SOLO_ON" if item.keep else "SOLO_OFF"
        )


class IVIHUMANS_PT_direct(SimulatePanel):
    bl_label = "Direct"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, directing_settings(context.scene)
        layout.enabled = live_run() is None
        buttons = draw_list(layout, settings_of(context.scene), "takes", "active_take", "takes")
        buttons.operator("ivihumans.duplicate_take", text="", icon="ADD")
        buttons.operator("ivihumans.remove_take", text="", icon="REMOVE")
        row = layout.row(align=True)
        row.operator("ivihumans.lock_agents")
        row.operator("ivihumans.unlock_agents")
        if agent := active_agent(context):
            text = f"{settings_of(agent).title} Is Locked"
            layout.prop(directing_settings(agent), "locked", text=text, translate=False)
        layout.separator()
        layout.operator("ivihumans.drag_path", icon="PROP_ON")
        settings_column(layout).prop(settings, "falloff_shown")
        layout.separator()
        layout.operator("ivihumans.retime_path", icon="TIME")
        column = settings_column(layout)
        column.prop(settings, "time_falloff", text="Falloff")
        column.prop(settings, "ripple")
