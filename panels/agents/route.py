"""Agents > Route."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.markers import markers
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.crowds.settings import crowd_settings
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent, head_of_mix
from ..base import RowList, paragraph, settings_column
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
            self.layout.label(text="Add a key location in Places first")
        for name in names:
            self.layout.operator(
                "ivihumans.add_stop", text=name, translate=False
            ).key_location = name


class IVIHUMANS_PT_route(AgentPanel):
    bl_label = "Route"

    def draw(self, context: bpy.types.Context) -> None:
        layout, head = self.layout, head_of_mix(active_agent(context))
        agent = settings_of(head).agent
        buttons = draw_list(layout, agent, "route", "active_stop", "route", rows=2)
        buttons.menu("IVIHUMANS_MT_add_stop", text="", icon="ADD")
        row_buttons(buttons, "STOPS", ordered=len(agent.route) > 1)
        if remark := _remark(agent, crowd_settings(head).activity):
            paragraph(layout, context, remark)
        column = settings_column(layout)
        for name in ("any_exit", "loop", "delay"):
            column.prop(agent, name)


def _remark(agent: Any, activity: str) -> str:
    if activity == "WANDER":
        return "A crowd that wanders heeds only its route's exits."
    if activity == "STROLL":
        return f"They visit {'these' if agent.route else 'all key locations'} in any order."
    return ""


CLASSES = (IVIHUMANS_UL_route, IVIHUMANS_MT_add_stop, IVIHUMANS_PT_route)
