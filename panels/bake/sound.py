"""Bake and Render > Sound."""

import bpy

from ...ivihumans_addon.blender.pipeline.sound.settings import sound_settings
from ..base import FoldedPanel, paragraph, settings_column


class IVIHUMANS_PT_sound(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_bake"
    bl_label = "Sound"
    bl_order = 25

    def draw(self, context: bpy.types.Context) -> None:
        settings, column = sound_settings(context.scene), settings_column(self.layout)
        column.prop(settings, "spatial")
        row = column.row()
        row.active = settings.spatial
        row.prop(settings, "full_within_shown")
        hint = "After a change here or to a camera, sound is mixed again as you play or save."
        paragraph(self.layout, context, hint)
