"""Agents > Route."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.markers import markers
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent, head_of_mix
from ..base import DRAW_ROUTE_REMARK, RowList, settings_column
from ..lists import draw_list, row_buttons
from .base import AgentPanel


class IVIHUMANS_UL_route(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        name = item.title
        if any(
            settings_of(place).title == name for place in markers(context.scene, "KEY_LOCATION")
        ):
            layout.label(text=name, icon="PINNED", translate=False)
        else:
            layout.alert = True
            layout.label(text=f"{name} (gone)", icon="ERROR", translate=False)
            layout.prop(item, "location", text="")


class IVIHUMANS_MT_add_stop(bpy.types.Menu):
    """Add a key location to the route of the selected agents"""

    bl_label = "Add Stop"

    def draw(self, context: bpy.types.Context) -> None:
        names = sorted(settings_of(obj).title for obj in markers(context.scene, "KEY_LOCATION"))
        if not names:
            self.layout.label(text="Add one under Key Locations first")
        for name in names:
            self.layout.operator(
                "ivihumans.add_stop", text=name, translate=False
            ).key_location = name


class IVIHUMANS_PT_route(AgentPanel):
    bl_label = "Route"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, head = self.layout, head_of_mix(active_agent(context))
        agent = settings_of(head).agent
        buttons = draw_list(layout, agent, "route", "active_stop", "route", rows=2)
        buttons.menu("IVIHUMANS_MT_add_stop", text="", icon="ADD")
        row_buttons(buttons, "STOPS", ordered=len(agent.route) > 1)
        DRAW_ROUTE_REMARK.send(layout, context)
        column = settings_column(layout)
        for name in ("any_exit", "loop", "delay"):
            column.prop(agent, name)
