"""Agents > Body: who plays the agent, and that character's bones."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent, required_agent
from ...ivihumans_addon.blender.pipeline.rigs.armatures import stored_map
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.blender.pipeline.runs.directing_settings import directing_settings
from ...ivihumans_addon.core.motion.rigs.mapping import REQUIRED, label
from ...operators.bake.casting import armature_in_hand
from ..base import FoldedPanel, RowList, paragraph, settings_column
from ..lists import draw_list
from .base import AgentPanel


class IVIHUMANS_PT_body(AgentPanel):
    bl_label = "Body"
    bl_order = 30

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(active_agent(context) or armature_in_hand(context))

    def draw(self, context: bpy.types.Context) -> None:
        if not (agent := active_agent(context)):
            paragraph(self.layout, context, "Select an agent to give it this character.", "INFO")
            return
        settings = bake_settings(agent)
        self.layout.label(text="Character Rig")
        row = self.layout.row(align=True)
        stands_in = "From the cast" if settings.cast else "Built-in human"
        row.prop(settings, "rig", text="", icon="ARMATURE_DATA", placeholder=stands_in)
        row.operator("ivihumans.copy_motion", text="", icon="DUPLICATE")
        column = settings_column(self.layout)
        if not settings.rig:
            column.prop(settings, "cast")
        if settings.rig or settings.cast:
            for name in ("match_height", "own_room", "vary"):
                column.prop(settings, name)
            for name in ("recoloured", "size_spread") if settings.vary else ():
                column.prop(settings, name)
            column.separator()
            column.prop(settings, "character_age")
        column.prop(settings, "handrails")
        column.prop(settings, "mood")
        if settings.mood != "NEUTRAL":
            column.prop(settings, "mood_strength", text="Strength", slider=True)
        for name in ("arm_swing", "sway", "stoop"):
            column.prop(settings, name)


class IVIHUMANS_UL_joints(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        armature = armature_in_hand(context).data
        row = layout.split(factor=0.42)
        row.alert = item.bone not in armature.bones if item.bone else item.name in REQUIRED
        row.label(text=label(item.name).replace("Left ", "L ").replace("Right ", "R "))
        row.prop_search(item, "bone", armature, "bones", text="")


class IVIHUMANS_PT_bones(FoldedPanel):
    bl_label = "Bones"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 10

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return armature_in_hand(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        if stored := stored_map(context.scene, armature_in_hand(context)):
            draw_list(layout, stored, "joints", "active_joint", "joints", rows=5)
            layout.operator("ivihumans.map_bones", text="Map Again", icon="FILE_REFRESH")
        else:
            paragraph(layout, context, "Bones are found by name and structure.")
            layout.operator("ivihumans.map_bones", icon="BONE_DATA")


class IVIHUMANS_PT_collider(AgentPanel):
    bl_label = "Collider"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        settings = directing_settings(required_agent(context))
        self.layout.prop(settings, "collider", expand=True)
        if settings.collider != "NONE":
            hint = "Made by the next bake. It walks into things whose footing is Passable."
            paragraph(self.layout, context, hint, "INFO")
