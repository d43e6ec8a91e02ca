"""Simulate > Options: how agents treat the camera, and how rays are cast."""

import bpy

from ...ivihumans_addon.blender.base.properties.senses import sense_settings
from ...ivihumans_addon.blender.features.crowds.settings import crowd_settings
from ...ivihumans_addon.blender.pipeline.senses.casters import choose_caster
from ..base import paragraph, settings_column
from .run import SimulatePanel


class IVIHUMANS_PT_options(SimulatePanel):
    bl_label = "Options"

    def draw(self, context: bpy.types.Context) -> None:

        layout, crowds = self.layout, crowd_settings(context.scene)
        layout.label(text="Round the Camera")
        layout.prop(crowds, "unseen")
        settings_column(layout).prop(crowds, "clear_radius_shown")
        if context.scene.camera is None:
            paragraph(layout, context, "The scene has no camera, so nothing is in shot.")

        layout.label(text="Vision")
        senses, column = sense_settings(context.scene), settings_column(layout)
        for name in ("memory_size", "adapt_rays", "caster"):
            column.prop(senses, name)
        if senses.caster == "AUTO":
            caster, reason = choose_caster(context)
            name = layout.enum_item_name(senses, "caster", caster)
            paragraph(layout, context, f"Auto takes {name}: {reason}.", "INFO")


CLASSES = (IVIHUMANS_PT_options,)
