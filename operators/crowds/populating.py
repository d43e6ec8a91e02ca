"""Adding crowds and entrances, laying them out again, and their mix."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ...ivihumans_addon.blender.base.markers import (
    active_marker,
    markers,
    numbered_name,
)
from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.crowds.authoring import (
    add_entrance,
    add_to_mix,
    populate,
    remove_from_mix,
    set_crowd,
)
from ...ivihumans_addon.blender.features.crowds.filling import fill
from ...ivihumans_addon.blender.features.crowds.measures import export_trajectories
from ...ivihumans_addon.blender.features.crowds.settings import can_be_area, crowd_settings
from ...ivihumans_addon.blender.pipeline.agents.roster import head_of_mix, mix_of
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Command
from ..pointing import ClickCommand, point_property
from ..waiting import after_compiling

FIRST_DENSITY = 0.1  # people / m²
_FIRST_COUNT = 1000  # at most, so that a first try on a whole town is quick


def active_crowd(context: bpy.types.Context) -> Any:
    """The head of the active object's mix, if that is a crowd."""
    obj = active_marker(context, "CROWD")
    return obj and head_of_mix(obj)


def headcount(scene: bpy.types.Scene, crowd: bpy.types.Object) -> int:
    entries: Any = mix_of(scene, crowd)
    return sum(len(entry.data.vertices) for entry in entries)


def census(scene: bpy.types.Scene, crowd: bpy.types.Object) -> str:
    return f"'{settings_of(crowd).title}' has {headcount(scene, crowd):,} people."


@after_compiling
class IVIHUMANS_OT_add_crowd(Command):
    """Fill an area with people"""

    bl_idname = "ivihumans.add_crowd"
    bl_label = "Add Crowd"

    area: EnumProperty(
        name="Area",
        description="What to fill",
        items=[
            ("GROUND", "All the Ground", "Put people wherever they can walk", 0),
            (
                "OBJECT",
                "Active Object",
                "Put people on the active mesh, along a curve, or round a key location or empty",
                1,
            ),
        ],
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return properties.bl_rna.properties["area"].enum_items[properties.area].description

    def run(self, context: bpy.types.Context) -> str:

        area = context.view_layer.objects.active if self.area == "OBJECT" else None
        if self.area == "OBJECT" and not (area and can_be_area(None, area)):
            raise AuthoringError("Select the mesh, curve, key location or empty to fill first.")
        crowd = populate(numbered_name(context.scene, "Crowd"), area, density=FIRST_DENSITY)
        stored = crowd_settings(crowd)
        stored.amount, stored.count = "COUNT", min(headcount(context.scene, crowd), _FIRST_COUNT)
        fill(context, crowd)
        select_only(context, crowd)
        return census(context.scene, crowd)


@after_compiling
class IVIHUMANS_OT_add_entrance(ClickCommand):
    """Click on a floor where people are to enter, at a rate"""

    bl_idname = "ivihumans.add_entrance"
    bl_label = "Add Entrance"
    prompts = ("Click on a floor where people are to enter",)

    location: point_property("Location", "Where people enter")

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.location = points[0]

    def run(self, context: bpy.types.Context) -> str:

        scene = context.scene
        exits = any(settings_of(obj).key_location.exit for obj in markers(scene, "KEY_LOCATION"))
        name = numbered_name(scene, "Entrance")
        crowd = add_entrance(name, self.location, rate=30, any_exit=exits)
        select_only(context, crowd)
        return census(scene, crowd)


class _CrowdCommand(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a crowd that has an area, in Object Mode")
        crowd = active_crowd(context)
        return bool(crowd) and crowd_settings(crowd).area != "VERTICES" and context.mode == "OBJECT"


@after_compiling
class IVIHUMANS_OT_populate_crowd(_CrowdCommand):
    """Lay this crowd out again by the settings above. One that shares its area may make way"""

    bl_idname = "ivihumans.populate_crowd"
    bl_label = "Populate"

    def run(self, context: bpy.types.Context) -> str:

        fill(context, crowd := active_crowd(context))
        return census(context.scene, crowd)


@after_compiling
class IVIHUMANS_OT_reshuffle_crowd(_CrowdCommand):
    """Lay this crowd out again with the next seed"""

    bl_idname = "ivihumans.reshuffle_crowd"
    bl_label = "Reshuffle"

    def run(self, context: bpy.types.Context) -> str:

        crowd = active_crowd(context)
        set_crowd(crowd, seed=(crowd_settings(crowd).seed + 1) % 2**31)
        return census(context.scene, crowd)


class IVIHUMANS_OT_add_to_mix(_CrowdCommand):
    """Add a kind of person to the crowd, with a look, a character and a profile of its own"""

    bl_idname = "ivihumans.add_to_mix"
    bl_label = "Add to Mix"

    def run(self, context: bpy.types.Context) -> None:

        select_only(context, add_to_mix(active_crowd(context)))


class IVIHUMANS_OT_remove_from_mix(_CrowdCommand):
    """Remove the selected kind of person, and deal the crowd among the other kinds"""

    bl_idname = "ivihumans.remove_from_mix"
    bl_label = "Remove from Mix"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        allowed = super().poll(context)
        cls.poll_message_set("Select an entry other than the first, which is the crowd itself")
        return allowed and active_crowd(context) != active_marker(context, "CROWD")

    def run(self, context: bpy.types.Context) -> None:
        crowd = active_crowd(context)
        remove_from_mix(active_marker(context, "CROWD"))
        select_only(context, crowd)


class IVIHUMANS_OT_export_trajectories(Command, ExportHelper):  # pyright: ignore[reportIncompatibleMethodOverride]
    """Save everybody's position at each frame of the take, as text that PedPy opens"""

    bl_idname = "ivihumans.export_trajectories"
    bl_label = "Export Trajectories"
    bl_options = {"REGISTER"}
    filename_ext = ".txt"

    filter_glob: StringProperty(default="*.txt", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Simulate first")
        return settings_of(context.scene).take is not None

    def run(self, context: bpy.types.Context) -> str:

        rows = export_trajectories(self.properties.filepath)
        return f"Saved {rows:,} rows in '{self.properties.filepath}'."
