"""Objects > Actions: what the active object offers."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.properties.senses import is_smart
from ...ivihumans_addon.blender.pipeline.smart_objects.action_settings import WITH_MOTION, performed
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import (
    active_action,
    behaviour_settings,
)
from ...ivihumans_addon.core.actions.verb import Target
from ..base import SidebarPanel, paragraph, settings_column
from ..clauses import clause_list
from ..lists import draw_list, row_buttons
from ..verbs import draw_parameters

_SLOTS = {
    "SIT": "Each slot is a seat.",
    "PUT_DOWN": "Each slot is a place on the surface.",
    "OPEN": "The slot is the hinge, and points along the leaf.",
    "WAIT_IN_LINE": "The slots are the line, from its head. It goes on past the last.",
}


class IVIHUMANS_PT_actions(SidebarPanel):
    bl_label = "Actions"
    bl_parent_id = "IVIHUMANS_PT_objects"
    bl_order = 10

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.active_object is not None

    def draw(self, context: Any) -> None:
        layout, obj = self.layout, context.active_object
        settings = behaviour_settings(obj)
        if settings_of(obj).kind == "NONE":
            row = layout.row(align=True)
            row.operator_menu_enum("ivihumans.make_smart", "preset", icon="PRESET")
            if not settings.actions:
                row.operator_menu_enum("ivihumans.add_action", "kind", text="", icon="ADD")
            row.operator("ivihumans.copy_actions", text="", icon="DUPLICATE")
        if settings.actions:
            buttons = draw_list(layout, settings, "actions", "active_action", rows=2)
            buttons.operator_menu_enum("ivihumans.add_action", "kind", text="", icon="ADD")
            row_buttons(buttons, "ACTIONS")
        if (settings.actions or settings.states) and not is_smart(obj):
            paragraph(layout, context, "These count only while it is a smart object.", "ERROR")
        if action := active_action(obj):
            _draw_action(layout, context, action)
        clause_list(layout, context, settings, "STATES", "States")


def _draw_action(layout: Any, context: Any, action: Any) -> None:
    column = settings_column(layout)
    column.prop(action, "kind")
    column.prop(action, "duration")
    if action.kind == "SIT":
        column.prop(action, "pull_out")
    if action.kind in WITH_MOTION:
        column.prop(action, "motion")
    if (verb := performed(action)) and not verb.usage:
        if verb.target & ~Target.DIRECTION:
            column.prop(action, "target")
        draw_parameters(column, action, verb)
    if action.kind in WITH_MOTION:
        column.prop(action, "script")
    if action.kind != "WAIT_IN_LINE":
        column.prop(action, "again_after")
    box = layout.box()
    row = box.row(align=True)
    row.label(text=f"Slots: {len(action.slots)}")
    row.operator("ivihumans.add_slot", text="", icon="ADD")
    row_buttons(row, "SLOTS")
    usual = "Drag them in the viewport." if action.slots else "It is done from the nearest ground."
    paragraph(box, context, _SLOTS.get(action.kind, usual))
    if slot := active_item(action.slots, action.active_slot):
        box.column(align=True).prop(slot, "position", text=f"Slot {action.active_slot + 1}")
    if action.kind != "WAIT_IN_LINE":
        clause_list(layout.box(), context, action, "CONDITIONS", "Conditions", "test", True)
        clause_list(layout.box(), context, action, "EFFECTS", "Effects", "change", True)
