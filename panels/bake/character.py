"""The Character panel: who plays the agent, its bones and its style."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.agents.roster import active_agent
from ...ivihumans_addon.blender.bake.armatures import stored_map
from ...ivihumans_addon.blender.bake.settings import bake_settings
from ...ivihumans_addon.core.body.rigs.mapping import REQUIRED, label
from ...operators.bake.casting import armature_in_hand
from ..base import SidebarPanel, paragraph, settings_column


class IVIHUMANS_UL_joints(bpy.types.UIList):
    def draw_item(
        self,
        _context: Any,
        layout: Any,
        stored: Any,
        entry: Any,
        _icon: int,
        _active: Any,
        _name: str,
    ) -> None:
        bones = stored.rig.data.bones
        row = layout.split(factor=0.42)
        row.alert = entry.bone not in bones if entry.bone else entry.name in REQUIRED
        row.label(text=label(entry.name).replace("Left ", "L ").replace("Right ", "R "))
        row.prop_search(entry, "bone", stored.rig.data, "bones", text="")


class IVIHUMANS_PT_character(SidebarPanel):
    bl_label = "Character"
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(active_agent(context) or armature_in_hand(context))

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if agent := active_agent(context):
            settings = bake_settings(agent)
            row = layout.row(align=True)
            row.prop(settings, "rig", text="", icon="ARMATURE_DATA", placeholder="Built-in human")
            row.operator("ivihumans.copy_motion", text="", icon="DUPLICATE")
            if settings.rig:
                layout.prop(settings, "match_height")
            column = settings_column(layout)
            for name in ("arm_swing", "sway", "stoop"):
                column.prop(settings, name)
        if armature := armature_in_hand(context):
            header, section = layout.panel("ivihumans_bones", default_closed=False)
            header.label(text="Bones")
            if section:
                _draw_bones(section, context, armature)


def _draw_bones(layout: Any, context: bpy.types.Context, armature: Any) -> None:
    if stored := stored_map(context.scene, armature):
        layout.template_list("IVIHUMANS_UL_joints", "", stored, "joints", stored, "active_joint")
        layout.operator("ivihumans.map_bones", text="Map Again", icon="FILE_REFRESH")
    else:
        paragraph(layout, context, "Bones are found by name and structure.")
        layout.operator("ivihumans.map_bones", text="Check the Map", icon="BONE_DATA")


CLASSES = (IVIHUMANS_UL_joints, IVIHUMANS_PT_character)
