"""Placing agents and editing their routes."""

import bpy
from bpy.props import StringProperty

from ..ivihumans_addon.blender.base.markers import numbered_name
from ..ivihumans_addon.blender.base.objects import select_only
from ..ivihumans_addon.blender.pipeline.agents.authoring import add_agent, add_stop
from ..ivihumans_addon.blender.pipeline.agents.roster import (
    active_agent,
    agent_objects,
    head_of_mix,
)
from .base import AgentCommand
from .pointing import PersonCommand, name_property


class IVIHUMANS_OT_add_agent(PersonCommand):
    """Click on a floor to add a person. Drag to turn them"""

    bl_idname = "ivihumans.add_agent"
    bl_label = "Add Agent"
    prompts = ("Click on a floor to add a person; drag to turn them",)

    name: name_property()

    def run(self, context: bpy.types.Context) -> None:
        self.properties.name = self.properties.name or numbered_name(context.scene, "Agent")
        select_only(context, add_agent(self.properties.name, self.location, self.heading))


class IVIHUMANS_OT_add_stop(AgentCommand):
    """Add a key location to the route of the selected agents"""

    bl_idname = "ivihumans.add_stop"
    bl_label = "Add Stop"

    key_location: StringProperty(name="Key Location", description="Its name")

    def run(self, context: bpy.types.Context) -> None:
        active = active_agent(context)
        chosen = (obj for obj in agent_objects(context.scene) if obj == active or obj.select_get())
        for obj in set(map(head_of_mix, chosen)):
            add_stop(context.scene, obj, self.key_location)
