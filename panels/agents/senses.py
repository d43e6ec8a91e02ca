"""Agents > Mind: a profile's senses, attention and memory."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.senses import (
    active_profile,
    active_sense,
    sense_settings,
)
from ...ivihumans_addon.core.perception.heuristics import HEURISTICS, label_of
from ..base import SidebarPanel, paragraph, settings_column, title_of
from ..lists import draw_list, remove_cross, row_buttons
from .mind import ProfilePanel


class IVIHUMANS_PT_senses(ProfilePanel):
    bl_label = "Senses"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        profile = active_profile(context.scene)
        buttons = draw_list(self.layout, profile, "senses", "active_sense", rows=4)
        buttons.operator_menu_enum("ivihumans.add_sense", "preset", text="", icon="ADD")
        row_buttons(buttons, "SENSES")
        if sense := active_sense(context.scene):
            _draw_field(settings_column(self.layout), sense)


def _draw_field(column: Any, sense: Any) -> None:
    column.prop(sense, "method")
    column.prop(sense, "distance_shown")
    column.prop(sense, "angle")
    if sense.method == "RAYS":
        column.prop(sense, "vertical_angle")
    column.prop(sense, "shape")
    if sense.shape == "OBJECT":
        column.prop(sense, "outline")
    if sense.method == "AREA":
        column.prop(sense, "walls")
        if sense.walls == "MUFFLE":
            column.prop(sense, "muffling")
    if sense.method == "RAYS":
        column.prop(sense, "rays_per_second")
        column.prop(sense, "aimed_rays")
    column.prop(sense, "follows_head")


class _SensePanel(SidebarPanel):
    bl_parent_id = "IVIHUMANS_PT_senses"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_sense(context.scene) is not None


class IVIHUMANS_PT_sense_sets(_SensePanel):
    bl_label = "Detected Sets"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, sense = self.layout, active_sense(context.scene)
        known = sense_settings(context.scene).sets.keys()
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in dict.fromkeys([*known, *sense.sets.keys()]):
            button: Any = grid.operator(
                "ivihumans.toggle_sensed_set",
                text=title_of(name),
                icon="NONE" if name in known else "ERROR",
                depress=name in sense.sets,
                translate=False,
            )
            button.property_set = name
        if not sense.shapes and not any(name in sense.sets for name in known):
            paragraph(layout, context, f"{sense.name} detects nothing. Choose a set.", "ERROR")
        column = settings_column(layout)
        column.prop(sense, "shapes")
        column.prop(sense, "event")


class IVIHUMANS_PT_sense_heuristics(_SensePanel):
    bl_label = "Heuristics"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, sense = self.layout, active_sense(context.scene)
        settings_column(layout).prop(sense, "weight", text="Sense Weight")
        for each in sense.heuristics:
            known = HEURISTICS.get(each.name)
            column = layout.column(align=True)
            row = column.row(align=True)
            row.alert = known is None
            row.prop(each, "weight", text=label_of(each.name), translate=False)
            removed: Any = row.operator("ivihumans.toggle_heuristic", text="", icon="X")
            removed.heuristic = each.name
            if known and known.comparative:
                column.row(align=True).prop(each, "comparison", expand=True)
        layout.menu("IVIHUMANS_MT_add_heuristic", icon="ADD")
        if not sense.weight or not any(each.weight for each in sense.heuristics):
            text = f"With no weight, nothing is noticed by {sense.name} alone."
            paragraph(layout, context, text, "INFO")


class IVIHUMANS_MT_add_heuristic(bpy.types.Menu):
    """Add a way of scoring what this sense perceives"""

    bl_label = "Add Heuristic"

    def draw(self, context: bpy.types.Context) -> None:
        for name, heuristic in HEURISTICS.items():
            if name not in active_sense(context.scene).heuristics:
                added: Any = self.layout.operator(
                    "ivihumans.toggle_heuristic", text=heuristic.label
                )
                added.heuristic = name


class IVIHUMANS_PT_attention(ProfilePanel):
    bl_label = "Attention and Memory"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, profile = self.layout, active_profile(context.scene)
        column = settings_column(layout)
        column.prop(profile, "combination")
        column.prop(profile, "capacity")
        for name in ("attention_span", "recovery", "memory_span"):
            column.prop(profile, name)
        column.prop(profile, "thoughts_per_second", text="Thoughts/s")
        column.prop(profile, "glances")
        column.prop(profile, "follows_walls")
        for index, want in enumerate(profile.wants):
            row = layout.row(align=True)
            row.prop(want, "name", text="")
            row.prop(want, "text", text="", placeholder="any")
            remove_cross(row, "WANTS", index)
        layout.operator("ivihumans.add_want", icon="ADD")
