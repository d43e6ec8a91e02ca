"""Simulate > Measure: the heat map of attention, and its export."""

import bpy

from ...ivihumans_addon.blender.base.properties.senses import is_smart, sense_settings
from ...ivihumans_addon.blender.pipeline.minds.heat_map import heat_of
from ...ivihumans_addon.blender.pipeline.minds.moment import shown_take
from ..base import SidebarPanel, figure_row, paragraph
from .run import SimulatePanel

_LISTED = 6


class IVIHUMANS_PT_measure(SimulatePanel):
    bl_label = "Measure"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, context, "Tick a heat map to see it in the viewport.")


class MeasurePanel(SidebarPanel):
    bl_parent_id = "IVIHUMANS_PT_measure"


class IVIHUMANS_PT_heat_map(MeasurePanel):
    bl_label = "Attention"
    bl_order = 10

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(sense_settings(context.scene), "show_heat", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, sense_settings(context.scene)
        take = shown_take(context.scene)
        if take is None:
            paragraph(layout, context, "Simulate, to see what draws attention.", "INFO")
            return
        layout.prop(settings, "heat_measure", expand=True)
        heats, obj = heat_of(take, settings.heat_measure), context.active_object
        column = layout.column(align=True)
        column.scale_y = 0.8
        for name, heat in list(heats.items())[:_LISTED]:
            figure_row(column, name, f"{heat.seconds:.1f} s")
        if obj and is_smart(obj) and obj.name in take.subjects[: -len(take.names)]:
            seconds, agents = heats.get(obj.name, (0.0, 0))
            text = f"{agents} of {len(take.names)} agents noticed '{obj.name}' ({seconds:.1f} s)."
            paragraph(layout.box(), context, text)
        layout.operator("ivihumans.export_attention", icon="EXPORT")
