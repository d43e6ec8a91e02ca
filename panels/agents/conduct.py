"""Agents > Mind: a profile's needs, goals, reactions and manner."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.properties.verbs import lasts
from ...ivihumans_addon.blender.pipeline.behaviour.conduct_settings import EVENTS
from ...ivihumans_addon.blender.pipeline.behaviour.deed_settings import read_deed
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import active_conduct
from ...ivihumans_addon.core.actions.registry import verb_named
from ...ivihumans_addon.core.actions.verb import Target
from ...ivihumans_addon.core.world.signs import HOLDING
from ..base import RowList, paragraph, settings_column
from ..clauses import clause_list, draw_clause
from ..lists import draw_list, row_buttons
from ..verbs import draw_parameters
from .mind import ProfilePanel


class IVIHUMANS_PT_needs(ProfilePanel):
    bl_label = "Needs and Goals"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout, conduct = self.layout, active_conduct(context.scene)
        buttons = draw_list(layout, conduct, "needs", "active_need", rows=2)
        buttons.operator_menu_enum("ivihumans.add_need", "need", text="", icon="ADD")
        row_buttons(buttons, "NEEDS")
        if need := active_item(conduct.needs, conduct.active_need):
            column = settings_column(layout)
            for name in ("feeling", "start", "rise", "pressing", "content", "explores"):
                column.row(align=True).prop(need, name)
        clause_list(layout, context, conduct, "GOALS", "Goals", "test")
        settings_column(layout).prop(conduct, "idle")


class IVIHUMANS_UL_reactions(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        cause = EVENTS[item.event][0].lower() if item.on == "EVENT" else item.trigger.name
        cause = read_deed(item).name if item.on == "SOMEONE" else cause
        layout.alert = not cause
        response = layout.enum_item_name(item, "response", item.response)
        layout.label(text=f"{response}: {cause or 'choose a property'}", translate=False)


class IVIHUMANS_PT_reactions(ProfilePanel):
    bl_label = "Reactions"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        layout, conduct = self.layout, active_conduct(context.scene)
        buttons = draw_list(layout, conduct, "reactions", "active_reaction", "reactions", rows=4)
        buttons.operator_menu_enum("ivihumans.add_reaction", "response", text="", icon="ADD")
        row_buttons(buttons, "REACTIONS", ordered=True)
        if len(conduct.reactions) > 1:
            paragraph(layout, context, "An earlier one interrupts a later one.")
        if reaction := active_item(conduct.reactions, conduct.active_reaction):
            _draw_reaction(layout, context, reaction)


def _draw_reaction(layout: Any, context: Any, reaction: Any) -> None:
    layout.row().prop(reaction, "on", expand=True)
    if reaction.on == "EVENT":
        layout.prop(reaction, "event", text="")
    elif reaction.on == "SOMEONE":
        column = settings_column(layout)
        for name in ("someone", "matching", "at_me", "to_target"):
            if name != "at_me" or reaction.someone != HOLDING:
                column.prop(reaction, name)
    else:
        draw_clause(layout.row(align=True), context, reaction.trigger, "test")
    column, verb = settings_column(layout), verb_named(reaction.response)
    for name in ("distance_shown", "chance", "response"):
        column.prop(reaction, name)
    if verb.target & ~Target.DIRECTION:
        column.prop(reaction, "target")
    draw_parameters(column, reaction, verb)
    if lasts(verb):
        column.prop(reaction, "seconds")
    if not verb.urgent:
        column.prop(reaction, "again_after")


class IVIHUMANS_PT_manner(ProfilePanel):
    bl_label = "Conduct"
    bl_order = 50

    def draw(self, context: bpy.types.Context) -> None:
        conduct, column = active_conduct(context.scene), settings_column(self.layout)
        for name in (
            "pace",
            "top_speed_shown",
            "patience",
            "roam_shown",
            "collisions",
            "knows_set",
        ):
            column.row(align=True).prop(conduct, name)
