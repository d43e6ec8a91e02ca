"""Agents > Acting > Script."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.properties.verbs import read_parameters, takes_target
from ...ivihumans_addon.blender.base.units import timeline
from ...ivihumans_addon.blender.pipeline.agents.roster import required_agent
from ...ivihumans_addon.blender.pipeline.behaviour.object_settings import needs_target
from ...ivihumans_addon.blender.pipeline.behaviour.reading import awaited_step
from ...ivihumans_addon.blender.pipeline.behaviour.reports import lateness_of
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import behaviour_settings
from ...ivihumans_addon.core.actions.parameters import TEXT
from ...ivihumans_addon.core.actions.registry import verb_named
from ..base import RowList, optional_value, paragraph, settings_column
from ..lists import draw_list, row_buttons
from ..verbs import draw_step
from .acting import ActingPanel


def _summary(step: Any) -> str:
    verb = verb_named(step.verb)
    texts = (each for each in read_parameters(step, verb).values() if isinstance(each, str))
    other = step.partner if len(verb.roles) > 1 else step.target if takes_target(verb) else None
    named = [settings_of(other).title] if other else []
    detail = [*texts, *named] if TEXT in verb.parameters else [*named, *texts]
    return " ".join([verb.label, *detail[:1]])


def _is_incomplete(step: Any) -> bool:
    verb = verb_named(step.verb)
    return (needs_target(verb) and not step.target) or (len(verb.roles) > 1 and not step.partner)


class IVIHUMANS_UL_steps(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        late = item.pinned and index in lateness_of(item.id_data)
        layout.alert = late or _is_incomplete(item)
        layout.label(text=f"{index + 1}. {_summary(item)}", translate=False)
        if item.pinned:
            right = layout.row()
            right.alignment = "RIGHT"
            right.label(text=str(item.frame), icon="ERROR" if late else "PINNED")


class IVIHUMANS_PT_script(ActingPanel):
    bl_label = "Script"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout, agent = self.layout, required_agent(context)
        script = behaviour_settings(agent)
        buttons = draw_list(layout, script, "steps", "active_step", "steps", rows=4)
        buttons.operator_menu_enum("ivihumans.add_step", "verb", text="", icon="ADD")
        row_buttons(buttons, "STEPS", ordered=True)
        if not (step := active_item(script.steps, script.active_step)):
            paragraph(layout, context, "A script is done first, and then its needs or its route.")
            return
        column = settings_column(layout)
        draw_step(column, step, settings_of(agent).kind == "CROWD")
        if step.after:
            column.prop(step, "after_step")
            if awaited := active_item(behaviour_settings(step.after).steps, awaited_step(step)):
                paragraph(column, context, f"It waits for: {_summary(awaited)}")
        if not verb_named(step.verb).moves:
            column.prop(step, "meanwhile")
        column.prop(step, "busy")
        optional_value(column, step, "pinned", "frame", "Pin to Frame")
        if step.pinned and (late := lateness_of(agent).get(script.active_step)):
            frames = round(late * timeline(context.scene).fps)
            text = f"In the take it is {late:.1f} s ({frames} frames) late, even at top speed."
            paragraph(layout, context, text, "ERROR")
        column.prop(script, "repeats")


class IVIHUMANS_PT_refusals(ActingPanel):
    bl_label = "Refuses"
    bl_order = 15
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        script = behaviour_settings(required_agent(context))
        self.layout.column(align=True).prop(script, "refuses")
        paragraph(self.layout, context, "When another offers one of these, it shakes its head.")
