"""Placing agents and editing their routes."""

from math import atan2

import bpy
from bpy.props import FloatProperty, StringProperty

from ..ivihumans_addon import api
from ..ivihumans_addon.blender.agents.authoring import add_stop
from ..ivihumans_addon.blender.agents.roster import active_agent, agent_objects, head_of_mix
from ..ivihumans_addon.blender.markers import numbered_name
from ..ivihumans_addon.blender.objects import select_only
from ..ivihumans_addon.core.arrays import Array
from .base import Action
from .pointing import ClickAction, name_property, point_property


class IVIHUMANS_OT_add_agent(ClickAction):
    """Click on a floor to add a person. Drag to turn them"""

    bl_idname = "ivihumans.add_agent"
    bl_label = "Add Agent"
    prompts = ("Click on a floor to add a person; drag to turn them",)

    name: name_property()
    location: point_property("Location", "Where the agent starts")
    heading: FloatProperty(name="Heading", description="0 is along +X", subtype="ANGLE")

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.location = points[0]
        self.heading = 0.0 if towards is None else atan2(towards[1], towards[0])

    def run(self, context: bpy.types.Context) -> None:
        self.properties.name = self.properties.name or numbered_name(context.scene, "Agent")
        select_only(context, api.add_agent(self.properties.name, self.location, self.heading))


class _RouteAction(Action):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an agent")
        return active_agent(context) is not None


class IVIHUMANS_OT_add_stop(_RouteAction):
    """Add a key location to the route of the selected agents"""

    bl_idname = "ivihumans.add_stop"
    bl_label = "Add Stop"

    key_location: StringProperty(name="Key Location", description="Its name")

    def run(self, context: bpy.types.Context) -> None:
        active = active_agent(context)
        chosen = (obj for obj in agent_objects(context.scene) if obj == active or obj.select_get())
        for obj in set(map(head_of_mix, chosen)):
            add_stop(context.scene, obj, self.key_location)


CLASSES = (
    IVIHUMANS_OT_add_agent,
    IVIHUMANS_OT_add_stop,
)
