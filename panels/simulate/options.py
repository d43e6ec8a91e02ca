"""Simulate > Options: how rays are cast, under what features add."""

import bpy

from ...ivihumans_addon.blender.base.properties.senses import sense_settings
from ...ivihumans_addon.blender.pipeline.senses.casters import choose_caster
from ..base import DRAW_RUN_OPTIONS, paragraph, settings_column
from .run import SimulatePanel


class IVIHUMANS_PT_options(SimulatePanel):
    bl_label = "Options"
    bl_order = 60

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        DRAW_RUN_OPTIONS.send(layout, context)
        layout.label(text="Vision")
        senses, column = sense_settings(context.scene), settings_column(layout)
        for name in ("memory_size", "adapt_rays", "caster"):
            column.prop(senses, name)
        if senses.caster == "AUTO":
            caster, reason = choose_caster(context)
            name = layout.enum_item_name(senses, "caster", caster)
            paragraph(layout, context, f"Auto takes {name}: {reason}.", "INFO")
