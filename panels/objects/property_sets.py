"""Objects > Property Sets."""

import bpy

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.properties.senses import sense_settings
from ..base import FoldedPanel, paragraph, settings_column
from ..lists import draw_list


class IVIHUMANS_PT_property_sets(FoldedPanel):
    bl_label = "Property Sets"
    bl_parent_id = "IVIHUMANS_PT_objects"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        settings = sense_settings(context.scene)
        if not settings.profiles:
            paragraph(self.layout, context, "Objects can have colour, sound, smell and texture.")
            self.layout.operator("ivihumans.edit_senses", icon="PREFERENCES")
            return
        buttons = draw_list(self.layout, settings, "sets", "active_set")
        buttons.operator("ivihumans.add_property_set", text="", icon="ADD")
        buttons.operator("ivihumans.remove_property_set", text="", icon="REMOVE")
        if chosen := active_item(settings.sets, settings.active_set):
            column = settings_column(self.layout)
            column.prop(chosen, "kind")
            if chosen.kind == "NUMBER":
                for name in ("low", "high", "falloff"):
                    column.prop(chosen, name)
