"""Simulate > Measure > Density."""

import bpy

from ...ivihumans_addon.blender.features.crowds.settings import crowd_settings
from ..base import settings_column
from ..simulate.measure import MeasurePanel


class IVIHUMANS_PT_density(MeasurePanel):
    bl_label = "Density"
    bl_order = 20

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(crowd_settings(context.scene), "show_density", text="")

    def draw(self, context: bpy.types.Context) -> None:
        settings, shown = crowd_settings(context.scene), self.layout.column()
        shown.active = settings.show_density
        shown.row().prop(settings, "measure", expand=True)
        settings_column(shown).prop(settings, "hottest")
        self.layout.operator("ivihumans.export_trajectories", icon="EXPORT")
