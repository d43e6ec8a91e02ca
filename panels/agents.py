"""The Agents panel."""

from typing import Any

import bpy

from ..ivihumans_addon.blender.agents.roster import active_agent, head_of_mix
from ..ivihumans_addon.blender.crowds.settings import crowd_settings
from ..ivihumans_addon.blender.markers import markers
from ..ivihumans_addon.blender.properties import settings_of
from .base import RowList, SidebarPanel, settings_column
from .marker_list import marker_list, remove_button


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


def _route_heading(agent: Any, activity: str) -> str:
    if activity == "WANDER":
        return "Route: only its exits, after wandering"
    if activity == "STROLL":
        return "Route: in any order" if agent.route else "Route: none, so it visits every place"
    return "Route" if agent.route or agent.any_exit else "Route: none"


class IVIHUMANS_PT_agents(SidebarPanel):
    bl_label = "Agents"
    bl_order = 4

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, active_agent(context)
        buttons = marker_list(layout, context, "agents")
        buttons.operator("ivihumans.add_agent", text="", icon="ADD")
        buttons.menu("IVIHUMANS_MT_add_crowd", text="", icon="COMMUNITY")
        remove_button(buttons, obj is not None)
        buttons.separator()
        buttons.prop(settings_of(context.scene).overlays, "agents", text="", icon="OVERLAY")
        if obj is None:
            return
        agent, plans = settings_of(obj).agent, settings_of(head := head_of_mix(obj)).agent
        self._draw_route(plans, crowd_settings(head).activity)
        column = settings_column(layout)
        for name in ("any_exit", "loop", "delay"):
            column.prop(plans, name)
        column.prop(agent, "speed_shown")
        row = column.row(heading="Height")
        row.prop(agent, "use_height", text="")
        value = row.row()
        value.active = agent.use_height
        value.prop(agent, "height_shown", text="")
        column.prop(agent, "senses")

    def _draw_route(self, agent: Any, activity: str) -> None:
        self.layout.label(text=_route_heading(agent, activity))
        row = self.layout.row()
        row.template_list("IVIHUMANS_UL_route", "", agent, "route", agent, "active_stop", rows=3)
        buttons = row.column(align=True)
        buttons.menu("IVIHUMANS_MT_add_stop", text="", icon="ADD")
        edits = buttons.column(align=True)
        edits.enabled = bool(agent.route)
        edits.operator("ivihumans.remove_row", text="", icon="REMOVE").rows = "STOPS"
        for by, icon in ((-1, "TRIA_UP"), (1, "TRIA_DOWN")):
            move = edits.operator("ivihumans.move_row", text="", icon=icon)
            move.rows, move.by = "STOPS", by


CLASSES = (IVIHUMANS_UL_route, IVIHUMANS_MT_add_stop, IVIHUMANS_PT_agents)
