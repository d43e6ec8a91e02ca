"""The Bake and Render panel."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.bake.outdated import bake_notice
from ...ivihumans_addon.blender.pipeline.instances.records import baked_takes
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.blender.pipeline.runs.staleness_cache import stale_notice
from ..base import FoldedPanel, big_row, notices, paragraph, settings_column


class IVIHUMANS_PT_bake(FoldedPanel):
    bl_label = "Bake and Render"
    bl_order = 7

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        own, settings = settings_of(context.scene), bake_settings(context.scene)
        if own.take is None:
            paragraph(layout, context, "Simulate first, then bake the take.", "INFO")
        elif notice := stale_notice(context.scene):
            paragraph(layout, context, notice, "ERROR")
        elif notice := bake_notice(context.scene):
            paragraph(layout, context, notice, "INFO")
        layout.row().prop(settings, "method", expand=True)
        column = layout.column(align=True)
        big_row(column).operator("ivihumans.bake", icon="KEYINGSET")
        row = column.row(align=True)
        row.operator("ivihumans.bake", text="Bake Selected").selected = True
        row.operator("ivihumans.clear_bake", text="", icon="TRASH")
        notices(layout, context, [note.name for note in settings.notes])
        if settings.baked:
            layout.operator("ivihumans.add_fix_layer", icon="NLA_PUSHDOWN")
        if baked_takes(context.scene):
            layout.operator("ivihumans.gather_textures", icon="PACKAGE")
        header, options = layout.panel("ivihumans_bake_options", default_closed=True)
        header.label(text="Bake Options")
        if options:
            settings_column(options).prop(settings, "tolerance", text="Tolerance")
            options.prop(settings, "set_range")
