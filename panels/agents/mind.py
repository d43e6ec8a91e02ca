"""Agents > Mind: the scene's profiles, and the agent's choice among them."""

import bpy

from ...ivihumans_addon.blender.base.properties.senses import active_profile, sense_settings
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ..base import FoldedPanel, paragraph, settings_column
from ..lists import draw_list


class IVIHUMANS_PT_mind(FoldedPanel):
    bl_label = "Mind"
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings, agent = self.layout, sense_settings(context.scene), active_agent(context)
        if agent and (settings.profiles or sense_settings(agent).profile):
            first = settings.profiles[0].name if settings.profiles else ""
            settings_column(layout).prop(sense_settings(agent), "profile", placeholder=first)
        if not settings.profiles:
            shipped = "Agents see, hear, smell and feel. Change that, or add needs and reactions:"
            paragraph(layout, context, shipped)
            layout.operator("ivihumans.edit_senses", icon="PREFERENCES")
            return
        layout.label(text="Profiles")
        buttons = draw_list(layout, settings, "profiles", "active_profile", rows=2)
        buttons.operator("ivihumans.add_profile", text="", icon="ADD")
        buttons.operator("ivihumans.remove_profile", text="", icon="REMOVE")


class ProfilePanel(FoldedPanel):
    """A part of the profile that is selected in the list."""

    bl_parent_id = "IVIHUMANS_PT_mind"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_profile(context.scene) is not None
