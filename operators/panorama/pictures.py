"""Loading a panorama, looking round in it, and removing it."""

import math
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty

from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.base.units import unit_scale
from ...ivihumans_addon.blender.features.panorama.authoring import (
    add_panorama,
    panorama_camera,
    remove_panorama,
)
from ...ivihumans_addon.blender.features.panorama.settings import active_panorama
from ...ivihumans_addon.blender.features.panorama.tours import add_to_tour
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Command, FileCommand
from ..pointing import ClickCommand, point_property

_PIVOT = 0.01  # metres ahead of the eye, so that orbiting the view is looking round


def stand_in(context: Any, root: bpy.types.Object) -> None:
    """Put the viewport's eye where the photograph was taken, and have it show the picture."""

    camera, space = panorama_camera(root), context.space_data
    if space is None or space.type != "VIEW_3D":
        return
    view, scale = space.region_3d, unit_scale(context.scene)
    eye = camera.matrix_world.translation
    if (view.view_matrix.inverted().translation - eye).length * scale > 1:
        view.view_rotation = camera.matrix_world.to_quaternion()
    view.view_perspective, view.view_location, view.view_distance = "PERSP", eye, _PIVOT / scale
    space.lens, space.clip_end = min(space.lens, 30), max(space.clip_end, 250 / scale)
    space.clip_start = max(space.clip_start, 5 * _PIVOT / scale)
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    space.overlay.show_relationship_lines = False
    if space.shading.type in ("SOLID", "WIREFRAME"):
        space.shading.type = "SOLID"
        space.shading.light, space.shading.color_type = "FLAT", "TEXTURE"


class OnPanorama(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("It needs a panorama, and Object Mode")
        return context.mode == "OBJECT" and active_panorama(context) is not None


class IVIHUMANS_OT_add_panorama(FileCommand):
    """Load a 360° or cylindrical photograph as a set for people to walk in"""

    bl_idname = "ivihumans.add_panorama"
    bl_label = "Add Panorama"

    filepath: StringProperty(name="File", description="The photograph", subtype="FILE_PATH")
    camera_height: FloatProperty(
        name="Camera Height (m)",
        description="Of the lens above the floor, when the photograph was taken",
        default=1.6,
        min=0.1,
        max=50,
    )
    filter_image: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> str:
        name = bpy.path.display_name(Path(self.filepath).name) or "Panorama"
        root = add_panorama(name, self.filepath, self.camera_height)
        select_only(context, root)
        stand_in(context, root)
        return "Drag with the middle button to look round, and paint the floor"


class IVIHUMANS_OT_remove_panorama(OnPanorama):
    """Remove the panorama, with its camera, named objects and paint"""

    bl_idname = "ivihumans.remove_panorama"
    bl_label = "Remove Panorama"

    def run(self, context: bpy.types.Context) -> None:
        remove_panorama(active_panorama(context))


class IVIHUMANS_OT_view_panorama(OnPanorama):
    """Stand where the photograph was taken. Orbiting the view then looks round"""

    bl_idname = "ivihumans.view_panorama"
    bl_label = "Look Round"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> None:
        stand_in(context, active_panorama(context))


class IVIHUMANS_OT_aim_panorama_camera(OnPanorama):
    """Turn the panorama's camera the way that this view looks, and film with it"""

    bl_idname = "ivihumans.aim_panorama_camera"
    bl_label = "Film This Way"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and getattr(context.space_data, "type", "") == "VIEW_3D"

    def run(self, context: Any) -> None:
        root = active_panorama(context)
        camera = context.scene.camera = panorama_camera(root)
        turn = root.matrix_world.to_quaternion().inverted()
        pitch, _, yaw = (turn @ context.space_data.region_3d.view_rotation).to_euler()
        camera.rotation_euler = (pitch % math.tau, 0, yaw)


class IVIHUMANS_OT_add_to_tour(OnPanorama, ClickCommand):
    """End the story with a scene that cuts to this panorama. Click where the guide appears"""

    bl_idname = "ivihumans.add_to_tour"
    bl_label = "Add to Tour"
    prompts = ("Click on the painted floor, where the guide is to appear",)

    start: point_property("Start", "Where the guide appears")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            stand_in(context, active_panorama(context))
        except AuthoringError as error:
            return self.refuse(error)
        return super().invoke(context, event)

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        self.start = points[0]

    def run(self, context: bpy.types.Context) -> str:
        add_to_tour(active_panorama(context), self.start)
        return "The story has a new last scene. Write its lines in the Story panel"
