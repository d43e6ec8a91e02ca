"""Agents > Crowd, with its groups and its mix."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.markers import active_marker
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.senses import sense_settings
from ...ivihumans_addon.blender.base.properties.verbs import lasts
from ...ivihumans_addon.blender.base.window import active_tool
from ...ivihumans_addon.blender.features.crowds.filling import SHARES
from ...ivihumans_addon.blender.features.crowds.settings import crowd_settings, takes_legs
from ...ivihumans_addon.blender.pipeline.agents.roster import mix_of
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.core.actions.registry import verb_named
from ...ivihumans_addon.core.actions.verb import Target
from ...ivihumans_addon.core.crowds.crowd_spec import ROAMING, ROUTE
from ...operators.crowds.painting import CROWD_TOOL
from ...operators.crowds.populating import active_crowd, headcount
from ..base import FoldedPanel, RowList, SidebarPanel, settings_column
from ..verbs import draw_parameters


class IVIHUMANS_MT_add_crowd(bpy.types.Menu):
    """Add a crowd or an entrance"""

    bl_label = "Add Crowd"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        add = "ivihumans.add_crowd"
        layout.operator(add, text="On All the Ground", icon="WORLD").area = "GROUND"
        layout.operator(
            add, text="On the Active Object or Curve", icon="OBJECT_DATA"
        ).area = "OBJECT"
        layout.operator("ivihumans.use_crowd_brush", text="Paint", icon="BRUSH_DATA").new = True
        layout.separator()
        layout.operator("ivihumans.add_entrance", text="Entrance", icon="IMPORT")


class IVIHUMANS_UL_mix(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.7)
        row.prop(settings_of(item), "title", text="", emboss=False)
        row.prop(crowd_settings(item), "share", text="", emboss=False)

    def filter_items(self, context: Any, data: Any, property: Any) -> Any:
        entries = set(mix_of(context.scene, active_crowd(context)))
        return [self.bitflag_filter_item * (obj in entries) for obj in data.objects], []


class IVIHUMANS_PT_crowd(SidebarPanel):
    bl_label = "Crowd"
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_order = 10

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(active_crowd(context))

    def draw(self, context: bpy.types.Context) -> None:
        crowd, column = active_crowd(context), settings_column(self.layout)
        stored = crowd_settings(crowd)
        column.prop(stored, "activity")
        if stored.activity not in (ROUTE, *ROAMING):
            _draw_activity(column, stored)
        if takes_legs(stored.activity) and _has_way_out(crowd):
            column.prop(stored, "stroll_for")
        column.separator()
        column.prop(stored, "area")
        if stored.area == "VERTICES":
            return
        self._draw_area(context, column, stored)
        column.prop(stored, "amount")
        column.prop(stored, stored.amount.lower())
        column.prop(stored, "throughout" if stored.amount == "RATE" else "aligned")
        if stored.amount == "RATE" and not stored.throughout:
            column.prop(stored, "duration")
        column.prop(stored, "seed")
        _populate_button(self.layout, context)

    def _draw_area(self, context: bpy.types.Context, column: Any, stored: Any) -> None:
        if stored.area == "OBJECT":
            column.prop(stored, "object")
            if stored.object and (stored.object.type != "MESH" or not stored.object.data.polygons):
                column.prop(stored, "width_shown")
        elif stored.area == "PAINT":
            in_hand = active_tool(context) == CROWD_TOOL
            column.operator("ivihumans.use_crowd_brush", icon="BRUSH_DATA", depress=in_hand)
            if in_hand:
                column.prop(settings_of(context.scene).brush, "radius_shown")


def _draw_activity(column: Any, stored: Any) -> None:
    verb = verb_named(stored.activity)
    if verb.target & ~Target.DIRECTION:
        column.prop(stored, "target")
    draw_parameters(column, stored, verb)
    for name in ("seconds", "joining", "spread")[not lasts(verb) :]:
        column.prop(stored, name)


def _has_way_out(crowd: bpy.types.Object) -> bool:
    agent = settings_of(crowd).agent
    stops = (stop.location for stop in agent.route if stop.location)
    return agent.any_exit or any(settings_of(stop).key_location.exit for stop in stops)


def _populate_button(layout: Any, context: bpy.types.Context) -> None:
    row, count = layout.row(align=True), headcount(context.scene, active_crowd(context))
    row.operator("ivihumans.populate_crowd", text=f"Populate ({count:,} now)", icon="COMMUNITY")
    row.operator("ivihumans.reshuffle_crowd", text="", icon="FILE_REFRESH")


class _LayoutPanel(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_crowd"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        crowd = active_crowd(context)
        return bool(crowd) and crowd_settings(crowd).area != "VERTICES"


class IVIHUMANS_PT_crowd_groups(_LayoutPanel):
    bl_label = "Groups"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        stored, column = crowd_settings(active_crowd(context)), settings_column(self.layout)
        for name in SHARES[:2] if stored.amount == "RATE" else SHARES:
            column.prop(stored, name)
        if stored.couples or stored.families:
            column.prop(stored, "hand_in_hand")
        if stored.chatting and stored.amount != "RATE":
            column.prop(stored, "chat_for")
        _populate_button(self.layout, context)


class IVIHUMANS_PT_crowd_mix(_LayoutPanel):
    bl_label = "Mix"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        row, entry, scene = self.layout.row(), active_marker(context, "CROWD"), context.scene
        row.template_list(
            "IVIHUMANS_UL_mix", "", scene, "objects", settings_of(scene), "active_marker", rows=3
        )
        buttons = row.column(align=True)
        buttons.operator("ivihumans.add_to_mix", text="", icon="ADD")
        buttons.operator("ivihumans.remove_from_mix", text="", icon="REMOVE")
        column = settings_column(self.layout)
        column.prop(sense_settings(entry), "profile")
        column.prop(bake_settings(entry), "rig")
        if not bake_settings(entry).rig:
            column.prop(bake_settings(entry), "cast")
        if bake_settings(entry).rig or bake_settings(entry).cast:
            column.prop(bake_settings(entry), "match_height")
        column.prop(bake_settings(entry), "mood")
        column.prop(crowd_settings(entry), "children")
        _populate_button(self.layout, context)
