"""The panel of the density heat map and the export of trajectories."""

import bpy

from ...ivihumans_addon.blender.crowds.settings import crowd_settings
from ..base import FoldedPanel, settings_column


class IVIHUMANS_PT_crowd_measures(FoldedPanel):
    bl_label = "Density and Trajectories"
    bl_parent_id = "IVIHUMANS_PT_simulate"

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, crowd_settings(context.scene)
        layout.prop(stored, "show_density", text="Heat Map on the Ground")
        shown = layout.column()
        shown.active = stored.show_density
        shown.row().prop(stored, "measure", expand=True)
        settings_column(shown).prop(stored, "hottest")
        layout.operator("ivihumans.export_trajectories", icon="EXPORT")


CLASSES = (IVIHUMANS_PT_crowd_measures,)
