"""Objects > Grip: how the active object is held."""

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.smart_objects.grip_settings import grip_settings
from ..base import FoldedPanel, paragraph, settings_column


class IVIHUMANS_PT_grip(FoldedPanel):
    bl_label = "Grip"
    bl_parent_id = "IVIHUMANS_PT_objects"
    bl_order = 15

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.active_object) and settings_of(context.active_object).kind == "NONE"

    def draw(self, context: bpy.types.Context) -> None:
        settings_column(self.layout).prop(grip_settings(context.active_object), "grip")
        paragraph(self.layout, context, "For Pick Up and Carry. Bake again to see a change.")
