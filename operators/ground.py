"""Marking, detecting, building, probing and exporting the ground."""

from typing import Any

import bpy
import numpy as np
from bpy.props import EnumProperty, FloatVectorProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.properties.objects import FOOTINGS
from ..ivihumans_addon.blender.pipeline.ground.authoring import (
    build_network,
    clear_paint,
    export_network,
    set_footing,
)
from ..ivihumans_addon.blender.pipeline.ground.building import Built, build, scene_ground
from ..ivihumans_addon.blender.pipeline.viewport.ground import draw_probe
from ..ivihumans_addon.core.arrays import Array
from ..ivihumans_addon.core.navigation.probe import probe
from ..ivihumans_addon.core.problems import AuthoringError
from .base import Command
from .pointing import ClickCommand
from .waiting import after_compiling


def build_with_progress(context: bpy.types.Context) -> Built:
    manager = context.window_manager
    manager.progress_begin(0, 100)
    try:
        for share in scene_ground(context.scene).building(context):
            manager.progress_update(round(100 * share))
    finally:
        manager.progress_end()
    build_network()
    return build(context)


@after_compiling
class IVIHUMANS_OT_detect_ground(Command):
    """Find every floor, stair and slope in the set that a person could walk on"""

    bl_idname = "ivihumans.detect_ground"
    bl_label = "Detect Ground"

    def run(self, context: bpy.types.Context) -> str:
        ground = settings_of(context.scene).ground
        detected, ground.detect = ground.detect, True
        try:
            return build_with_progress(context).summary
        except AuthoringError:
            ground.detect = detected
            raise


class IVIHUMANS_OT_set_footing(Command):
    """Say what the selected objects are to someone walking"""

    bl_idname = "ivihumans.set_footing"
    bl_label = "Set Footing"

    footing: EnumProperty(
        name="Footing", description="What they are", items=FOOTINGS, default="WALKABLE"
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of the set")
        return any(settings_of(obj).kind == "NONE" for obj in context.selected_objects)

    def run(self, context: bpy.types.Context) -> None:
        for obj in context.selected_objects:
            if settings_of(obj).kind == "NONE":
                set_footing(obj, self.footing)


class IVIHUMANS_OT_clear_paint(Command):
    """Remove every stroke of paint from the scene"""

    bl_idname = "ivihumans.clear_paint"
    bl_label = "Clear Paint"

    def run(self, context: bpy.types.Context) -> None:

        clear_paint()


@after_compiling
class IVIHUMANS_OT_build_network(Command):
    """Work out where people can walk, and the locomotion network over it"""

    bl_idname = "ivihumans.build_network"
    bl_label = "Build Network"
    bl_options = {"REGISTER"}

    def run(self, context: bpy.types.Context) -> str:
        scene_ground(context.scene).reading(context, afresh=True)
        built = build_with_progress(context)
        settings_of(context.scene).overlays.network = True
        return built.summary


@after_compiling
class IVIHUMANS_OT_probe_path(ClickCommand):
    """Click two points to see the route between them, or the gap that breaks it"""

    bl_idname = "ivihumans.probe_path"
    bl_label = "Find Path"
    bl_options = {"REGISTER"}
    prompts = ("Click where the route starts", "Click where it ends")

    start: FloatVectorProperty(name="Start", description="Where it starts", subtype="TRANSLATION")
    goal: FloatVectorProperty(name="Goal", description="Where it ends", subtype="TRANSLATION")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            self._built = build_with_progress(context)
        except AuthoringError as error:
            return self.refuse(error)
        self._built.probe = None
        return super().invoke(context, event)

    def preview(self, context: bpy.types.Context, points: list[Array]) -> None:
        scale = self._built.unit_scale
        if len(points) < 2:
            super().preview(context, points)
        else:
            draw_probe(probe(self._built.router, points[0] * scale, points[1] * scale), scale)

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.start, self.goal = points

    def run(self, context: bpy.types.Context) -> str:
        built = build_with_progress(context)
        built.probe = probe(built.router, *np.array([self.start, self.goal]) * built.unit_scale)
        return built.probe.message


@after_compiling
class IVIHUMANS_OT_export_network(Command, ExportHelper):  # pyright: ignore[reportIncompatibleMethodOverride]
    """Save the locomotion network as GraphML, in metres"""

    bl_idname = "ivihumans.export_network"
    bl_label = "Export Network"
    bl_options = {"REGISTER"}
    filename_ext = ".graphml"

    filter_glob: StringProperty(default="*.graphml", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> str:
        export_network(self.properties.filepath)
        return f"Saved '{self.properties.filepath}'."
