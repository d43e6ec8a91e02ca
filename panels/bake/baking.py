"""The Bake and Render panel."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.bake.settings import bake_settings
from ...ivihumans_addon.blender.instances.settings import instance_settings
from ...ivihumans_addon.blender.properties import settings_of
from ..base import SidebarPanel, paragraph, settings_column

_NOTES_SHOWN = 5


class IVIHUMANS_PT_bake(SidebarPanel):
    bl_label = "Bake and Render"
    bl_order = 7

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        own, settings = settings_of(context.scene), bake_settings(context.scene)
        records = [*settings.baked, *instance_settings(context.scene).crowds]
        stale = sum(record.take_id != own.take_id for record in records)
        if own.take is None:
            paragraph(layout, context, "Simulate first, then bake the take.", "INFO")
        elif stale:
            who = "The bake" if stale == len(records) else "Part of the bake"
            paragraph(layout, context, f"{who} is of an earlier take. Bake again.", "INFO")
        layout.row().prop(settings, "method", expand=True)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.scale_y = 1.4
        row.operator("ivihumans.bake", icon="KEYINGSET")
        row = column.row(align=True)
        row.operator("ivihumans.bake", text="Bake Selected").selected = True
        row.operator("ivihumans.clear_bake", text="", icon="TRASH")
        for note in settings.notes[:_NOTES_SHOWN]:
            paragraph(layout, context, note.name, "ERROR")
        if len(settings.notes) > _NOTES_SHOWN:
            layout.label(text=f"And {len(settings.notes) - _NOTES_SHOWN} more in the Info editor")
        if settings.baked:
            layout.operator("ivihumans.add_fix_layer", icon="NLA_PUSHDOWN")
        header, options = layout.panel("ivihumans_bake_options", default_closed=True)
        header.label(text="Bake Options")
        if options:
            settings_column(options).prop(settings, "tolerance", text="Tolerance")
            options.prop(settings, "set_range")


CLASSES = (IVIHUMANS_PT_bake,)
