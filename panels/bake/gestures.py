"""The Clips and Gestures panels of the active agent."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.agents.roster import active_agent
from ...ivihumans_addon.blender.bake.cues import TARGETED
from ...ivihumans_addon.blender.bake.settings import bake_settings
from ...ivihumans_addon.core.body.cues import AIMED, HANDED, Act
from ..base import RowList, SidebarPanel, paragraph, settings_column


class IVIHUMANS_UL_clips(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.28)
        row.alert = item.action is None
        row.label(text=item.role.title())
        row.label(text=item.action.name if item.action else "No action", translate=False)


class IVIHUMANS_UL_cues(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        act = Act[item.act]
        subject = item.action if act == Act.CLIP else act in TARGETED and item.target
        words = layout.enum_item_name(item, "act", item.act)
        if act == Act.EXPRESSION:
            words = item.expression.title()
        row = layout.split(factor=0.22)
        row.alert = not subject and (act == Act.CLIP or (act in AIMED and not item.use_point))
        row.label(text=f"{item.frame:.0f}")
        row.label(text=f"{words} {subject.name}" if subject else words, translate=False)


class _AgentPanel(SidebarPanel):
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and active_agent(context) is not None

    def draw_list(self, context: bpy.types.Context, noun: str, choice: str) -> Any:
        """A list with + and -. Returns its selected item, if any."""
        settings = bake_settings(active_agent(context))
        row = self.layout.row()
        row.template_list(
            f"IVIHUMANS_UL_{noun}s", "", settings, f"{noun}s", settings, f"active_{noun}", rows=3
        )
        buttons = row.column(align=True)
        buttons.operator_menu_enum(f"ivihumans.add_{noun}", choice, text="", icon="ADD")
        buttons.operator("ivihumans.remove_row", text="", icon="REMOVE").rows = f"{noun.upper()}S"
        items, index = getattr(settings, f"{noun}s"), getattr(settings, f"active_{noun}")
        return items[index] if 0 <= index < len(items) else None


class IVIHUMANS_PT_clips(_AgentPanel):
    bl_label = "Clips"

    def draw(self, context: bpy.types.Context) -> None:
        if clip := self.draw_list(context, "clip", "role"):
            column = settings_column(self.layout)
            column.prop(clip, "role")
            column.prop(clip, "action")
            column.prop(clip, "rig", placeholder="Automatic")
        else:
            paragraph(self.layout, context, "Without clips, the built-in motion is used.")


class IVIHUMANS_PT_gestures(_AgentPanel):
    bl_label = "Gestures"

    def draw(self, context: bpy.types.Context) -> None:
        if not (cue := self.draw_list(context, "cue", "act")):
            paragraph(self.layout, context, "Add one at the current frame. It shows once baked.")
            return
        act, column = Act[cue.act], settings_column(self.layout)
        for name in ("act", "frame", "duration"):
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


CLASSES = (IVIHUMANS_UL_clips, IVIHUMANS_UL_cues, IVIHUMANS_PT_clips, IVIHUMANS_PT_gestures)
