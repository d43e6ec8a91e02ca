"""Agents > Acting > Gestures."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.timing import frame_of, timing_of
from ...ivihumans_addon.blender.base.units import timeline
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.cast.cues import TARGETED
from ...ivihumans_addon.blender.pipeline.rigs.settings import AIMED, HANDED, Act, bake_settings
from ..base import RowList, paragraph, settings_column
from ..lists import draw_list, row_buttons
from .acting import ActingPanel


class IVIHUMANS_UL_cues(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        act = Act[item.act]
        subject = item.action if act == Act.CLIP else act in TARGETED and item.target
        words = layout.enum_item_name(item, "act", item.act)
        if act == Act.EXPRESSION:
            words = item.expression.title()
        row = layout.split(factor=0.22)
        row.alert = not subject and (act == Act.CLIP or (act in AIMED and not item.use_point))
        row.label(text=f"{frame_of(item, timeline(context.scene)):.0f}")
        row.label(text=f"{words} {subject.name}" if subject else words, translate=False)


class IVIHUMANS_PT_gestures(ActingPanel):
    bl_label = "Gestures"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        settings = bake_settings(active_agent(context))
        buttons = draw_list(self.layout, settings, "cues", "active_cue", "cues")
        buttons.operator_menu_enum("ivihumans.add_cue", "act", text="", icon="ADD")
        row_buttons(buttons, "CUES")
        if not (cue := active_item(settings.cues, settings.active_cue)):
            paragraph(self.layout, context, "Add one at the current frame. It shows once baked.")
            return
        act, column = Act[cue.act], settings_column(self.layout)
        for name in ("act", timing_of(cue, timeline(context.scene)), "duration"):
            column.prop(cue, name)
        if act in TARGETED:
            row = column.row(align=True)
            if cue.use_point:
                row.column(align=True).prop(cue, "point")
            else:
                row.prop(cue, "target")
            row.prop(cue, "use_point", text="", icon="EMPTY_AXIS")
        if act in HANDED:
            column.row().prop(cue, "hand", expand=True)
        if act == Act.EXPRESSION:
            column.prop(cue, "expression")
        if act == Act.CLIP:
            column.prop(cue, "action")
            column.prop(cue, "rig", placeholder="Automatic")
            self.layout.grid_flow(row_major=True, columns=2, align=True).prop(cue, "parts")
            column = settings_column(self.layout)
        if act != Act.SIT:
            column.prop(cue, "weight")
        if act not in (Act.EXPRESSION, Act.NOD):
            column.prop(cue, "priority")


CLASSES = (IVIHUMANS_UL_cues, IVIHUMANS_PT_gestures)
