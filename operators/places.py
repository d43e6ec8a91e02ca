"""Placing key locations, their candidate positions, and links."""

from math import atan2

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ..ivihumans_addon.blender.base.markers import active_marker, numbered_name, remove_marker
from ..ivihumans_addon.blender.base.objects import select_only
from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.properties.objects import LINK_KINDS
from ..ivihumans_addon.blender.pipeline.ground.authoring import add_key_location, add_link
from ..ivihumans_addon.blender.pipeline.scenery.places import new_candidate
from ..ivihumans_addon.core.arrays import Array
from .base import Command
from .pointing import ClickCommand, name_property, point_property


class IVIHUMANS_OT_add_key_location(ClickCommand):
    """Click on a floor to place a named key location. Drag to give it a facing"""

    bl_idname = "ivihumans.add_key_location"
    bl_label = "Add Key Location"
    prompts = ("Click on a floor to place the key location; drag to give it a facing",)

    name: name_property()
    location: point_property("Location", "Where it is")
    exit: BoolProperty(
        name="Exit", description="Agents leave the scene here", options={"SKIP_SAVE"}
    )
    use_facing: BoolProperty(
        name="Use Facing", description="Agents stand facing one way", options={"SKIP_SAVE"}
    )
    facing: FloatProperty(name="Facing", description="0 is along +X", subtype="ANGLE")

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.location, self.use_facing = points[0], towards is not None
        self.facing = 0.0 if towards is None else atan2(towards[1], towards[0])

    def run(self, context: bpy.types.Context) -> None:
        name = self.properties.name or numbered_name(
            context.scene, "Exit" if self.exit else "Place"
        )
        self.properties.name, facing = name, self.facing if self.use_facing else None
        select_only(context, add_key_location(name, self.location, exit=self.exit, facing=facing))


class IVIHUMANS_OT_add_candidate(ClickCommand):
    """Click to add a position at which someone may stand for the active key location"""

    bl_idname = "ivihumans.add_candidate"
    bl_label = "Add Candidate Position"
    prompts = ("Click where someone may stand",)

    location: point_property("Location", "Where to stand")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a key location")
        return active_marker(context, "KEY_LOCATION") is not None

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.location = points[0]

    def run(self, context: bpy.types.Context) -> None:
        new_candidate(context.scene, active_marker(context, "KEY_LOCATION"), self.location)


class IVIHUMANS_OT_add_link(ClickCommand):
    """Click on two floors to join them by an escalator or a lift"""

    bl_idname = "ivihumans.add_link"
    bl_label = "Add Link"
    prompts = ("Click where people get on", "Click where they get off")

    name: name_property()
    kind: EnumProperty(name="Kind", description="How people are carried", items=LINK_KINDS)
    start: point_property("Start", "Where people get on")
    end: point_property("End", "Where they get off")

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.start, self.end = points

    def run(self, context: bpy.types.Context) -> None:
        name = self.properties.name or numbered_name(context.scene, self.kind.title())
        select_only(context, add_link(name, self.start, self.end, self.kind))


class IVIHUMANS_OT_remove_marker(Command):
    """Delete the one that is selected in the list"""

    bl_idname = "ivihumans.remove_marker"
    bl_label = "Remove"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_marker(context, "KEY_LOCATION", "LINK", "AGENT", "CROWD") is not None

    def run(self, context: bpy.types.Context) -> str:
        obj = active_marker(context, "KEY_LOCATION", "LINK", "AGENT", "CROWD")
        title = settings_of(obj).title
        remove_marker(obj)
        return f"Removed '{title}'."
