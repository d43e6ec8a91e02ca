"""The panel that says what to do next, until the scene has a take."""

import bpy

from ..ivihumans_addon.blender.ground.building import has_ground
from ..ivihumans_addon.blender.markers import markers
from ..ivihumans_addon.blender.properties import settings_of
from ..ivihumans_addon.blender.versions import NEWER_FORMAT, is_newer
from .base import SidebarPanel, paragraph


class IVIHUMANS_PT_start(SidebarPanel):
    bl_label = "Getting Started"
    bl_order = 0

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_newer(context.scene) or not markers(context.scene, "AGENT", "CROWD")

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene = self.layout, context.scene
        if is_newer(scene):
            paragraph(layout, context, NEWER_FORMAT, "ERROR")
            return
        paragraph(layout, context, _next_step(scene), "INFO")
        if not settings_of(scene).format_version:
            layout.label(text="Or open a demo scene:")
            layout.column(align=True).operator_enum("ivihumans.load_demo", "name")


def _next_step(scene: bpy.types.Scene) -> str:
    if not any(obj.type not in ("CAMERA", "LIGHT") for obj in scene.objects):
        return "First add a floor (Add > Mesh > Plane), or import a set. Then press Detect Ground."
    if not has_ground(scene):
        return "First say where people may walk: press Detect Ground, or paint it with the brush."
    if not markers(scene, "KEY_LOCATION"):
        return "Next, in Places, add a key location for people to walk to."
    return "Next, in Agents, add a person and give them a route."


CLASSES = (IVIHUMANS_PT_start,)
