"""Locking agents, editing their paths, and making colliders of them."""

import bpy

from ...ivihumans_addon.blender.agents.roster import active_agent
from ...ivihumans_addon.blender.directing.settings import directing_settings
from ...ivihumans_addon.blender.properties import settings_of
from ...ivihumans_addon.blender.runs.run import live_run
from ..base import FoldedPanel, paragraph, settings_column


class IVIHUMANS_PT_direct(FoldedPanel):
    bl_label = "Direct"
    bl_parent_id = "IVIHUMANS_PT_simulate"

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, directing_settings(context.scene)
        layout.enabled = live_run() is None
        row = layout.row(align=True)
        row.operator("ivihumans.lock_agents", text="Lock", icon="LOCKED")
        row.operator("ivihumans.unlock_agents")
        if agent := active_agent(context):
            text = f"{settings_of(agent).title} Is Locked"
            layout.prop(directing_settings(agent), "locked", text=text, translate=False)
        layout.separator()
        layout.operator("ivihumans.drag_path", icon="PROP_ON")
        settings_column(layout).prop(settings, "falloff_shown")
        layout.separator()
        layout.operator("ivihumans.retime_path", icon="TIME")
        column = settings_column(layout)
        column.prop(settings, "time_falloff", text="Falloff")
        column.prop(settings, "ripple")


class IVIHUMANS_PT_collider(FoldedPanel):
    bl_label = "Collider"
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_order = 1  # after the panels that every agent needs

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and active_agent(context) is not None

    def draw(self, context: bpy.types.Context) -> None:
        settings = directing_settings(active_agent(context))
        self.layout.prop(settings, "collider", expand=True)
        if settings.collider != "NONE":
            hint = "Made by the next bake. It walks into things whose footing is Passable."
            paragraph(self.layout, context, hint, "INFO")


CLASSES = (IVIHUMANS_PT_direct, IVIHUMANS_PT_collider)
