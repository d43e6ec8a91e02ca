"""The Objects panel: smart objects and their values."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.senses import sense_settings
from ...ivihumans_addon.blender.pipeline.senses.profiles import read_sets
from ..base import FoldedPanel, paragraph, title_of

_UNITS = {"hue": "°", "frequency": "Hz", "loudness": "dB"}


class IVIHUMANS_PT_objects(FoldedPanel):
    bl_label = "Objects"
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, context.active_object
        row = layout.row(align=True)
        row.operator("ivihumans.tag_objects", icon="BOOKMARKS")
        row.operator("ivihumans.untag_objects", text="", icon="X")
        row.operator("ivihumans.select_smart_objects", text="", icon="RESTRICT_SELECT_OFF")
        if obj is None:
            paragraph(layout, context, "Select what agents should notice, and tag it.", "INFO")
            return
        settings = sense_settings(obj)
        box = layout.box()
        box.label(text=obj.name, icon="OBJECT_DATA", translate=False)
        switches = box.column(align=True)
        switches.prop(settings, "smart")
        switches.prop(settings, "see_through")
        switches.prop(settings, "opaque")
        if settings.smart:
            _draw_values(box, context, settings)


def _draw_values(layout: Any, context: bpy.types.Context, settings: Any) -> None:
    sets = {each.name: each for each in read_sets(context.scene)}
    column = layout.column(align=True)
    for index, value in enumerate(settings.holds):
        if value.retired:
            continue
        row = column.row(align=True)
        row.prop(value, "held", text="")
        field = row.row(align=True)
        field.active = value.held
        if value.name not in sets:
            field.label(text=f"{value.name}: no such set", icon="ERROR", translate=False)
        elif sets[value.name].text:
            split = field.split(factor=0.4, align=True)
            split.label(text=title_of(value.name), translate=False)
            split.prop(value, "text", text="")
        else:
            unit = f" ({_UNITS[value.name]})" if value.name in _UNITS else ""
            field.prop(value, "number", text=title_of(value.name) + unit, translate=False)
        row.operator("ivihumans.remove_value", text="", icon="X", emboss=False).index = index
    row = layout.row(align=True)
    row.menu("IVIHUMANS_MT_add_value", icon="ADD")
    row.operator("ivihumans.fill_from_materials", text="", icon="MATERIAL")
    row.operator("ivihumans.copy_values", text="", icon="DUPLICATE")


class IVIHUMANS_MT_add_value(bpy.types.Menu):
    """Give the active object a colour, a sound, a smell or any other property"""

    bl_label = "Add Property"

    def draw(self, context: bpy.types.Context) -> None:
        held = {row.name for row in sense_settings(context.active_object).holds if not row.retired}
        for each in read_sets(context.scene):
            if each.text or each.name not in held:
                text = title_of(each.name) + (
                    " (another, to keyframe)" if each.name in held else ""
                )
                added: Any = self.layout.operator("ivihumans.add_value", text=text, translate=False)
                added.property_set = each.name
