"""Agents > Acting > Script."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.units import timeline
from ...ivihumans_addon.blender.pipeline.agents.roster import required_agent
from ...ivihumans_addon.blender.pipeline.behaviour.object_settings import NEED_TARGET, TAKE_TARGET
from ...ivihumans_addon.blender.pipeline.behaviour.reports import lateness_of
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import behaviour_settings
from ..base import RowList, optional_value, paragraph, settings_column
from ..lists import draw_list, row_buttons
from .acting import ActingPanel

_FIELDS = {
    "GO_TO": ("speed_shown",),
    "FOLLOW_CURVE": ("speed_shown",),
    "WAIT": ("seconds",),
    "USE": ("action", "seconds", "speed_shown"),
    "LOOK_AT": ("seconds",),
    "SAY": ("text", "sound"),
    "FOLLOW": ("seconds", "speed_shown"),
    "WANDER": ("seconds", "speed_shown"),
    "DROP": (),
    "LEAVE": ("speed_shown",),
    "BEHAVIOUR": ("behaviour",),
}


class IVIHUMANS_UL_steps(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        target = settings_of(item.target).title if item.target and item.verb in TAKE_TARGET else ""
        detail = {"SAY": item.text, "BEHAVIOUR": item.behaviour}.get(item.verb, target)
        late = item.pinned and index in lateness_of(item.id_data)
        layout.alert = late or (item.verb in NEED_TARGET and not item.target)
        verb = layout.enum_item_name(item, "verb", item.verb)
        layout.label(text=f"{index + 1}. {verb} {detail}", translate=False)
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
        for name in ("verb", *["target"] * (step.verb in TAKE_TARGET), *_FIELDS[step.verb]):
            column.prop(step, name)
        optional_value(column, step, "pinned", "frame", "Pin to Frame")
        if step.pinned and (late := lateness_of(agent).get(script.active_step)):
            frames = round(late * timeline(context.scene).fps)
            text = f"In the take it is {late:.1f} s ({frames} frames) late, even at top speed."
            paragraph(layout, context, text, "ERROR")
        column.prop(script, "repeats")


CLASSES = (IVIHUMANS_UL_steps, IVIHUMANS_PT_script)
