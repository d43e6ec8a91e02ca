"""Tagging objects, and giving them values."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ...ivihumans_addon.blender.base.properties.senses import is_smart, sense_settings
from ...ivihumans_addon.blender.pipeline.senses.colours import material_values
from ...ivihumans_addon.blender.pipeline.senses.profiles import read_sets
from ...ivihumans_addon.blender.pipeline.senses.tagging import (
    find_set,
    held_values,
    remove_value,
    tag,
    untag,
)
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Command, required_object

_STARTING_VALUES = {"loudness": 60.0, "frequency": 1000.0}


def _count(objects: list[Any]) -> str:
    return f"'{objects[0].name}'" if len(objects) == 1 else f"{len(objects)} objects"


class _OnSelected(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an object first")
        return bool(context.selected_editable_objects)


class IVIHUMANS_OT_tag_objects(_OnSelected):
    """Make the selected objects smart objects, which agents can perceive, notice and remember"""

    bl_idname = "ivihumans.tag_objects"
    bl_label = "Tag Selected"

    from_materials: BoolProperty(
        name="Colour from Materials",
        description="Fill in hue, saturation, brightness and luminance where an object has none",
        default=True,
    )

    def run(self, context: bpy.types.Context) -> str:
        objects = list(context.selected_editable_objects)
        for obj in objects:
            fill = self.from_materials and "hue" not in sense_settings(obj).holds
            tag(obj, **{"colour": "material"} if fill else {})
        return f"Tagged {_count(objects)}"


class IVIHUMANS_OT_untag_objects(_OnSelected):
    """Make the selected objects plain scenery again. They keep their values for later"""

    bl_idname = "ivihumans.untag_objects"
    bl_label = "Untag"

    def run(self, context: bpy.types.Context) -> None:
        for obj in context.selected_editable_objects:
            untag(obj)


class IVIHUMANS_OT_select_smart_objects(Command):
    """Select every smart object"""

    bl_idname = "ivihumans.select_smart_objects"
    bl_label = "Select Smart Objects"

    def run(self, context: bpy.types.Context) -> str:
        for obj in context.view_layer.objects:
            obj.select_set(is_smart(obj))
        return f"Selected {len(context.selected_objects)}"


class IVIHUMANS_OT_fill_from_materials(_OnSelected):
    """Set the visual values of the selected objects from their materials"""

    bl_idname = "ivihumans.fill_from_materials"
    bl_label = "Colour from Materials"

    def run(self, context: bpy.types.Context) -> str:
        objects = [obj for obj in context.selected_editable_objects if material_values(obj)]
        if not objects:
            raise AuthoringError("No selected object has a material. Give it one, or add a hue.")
        for obj in objects:
            tag(obj, colour="material")
        return f"Coloured {_count(objects)}"


class IVIHUMANS_OT_copy_values(_OnSelected):
    """Give the other selected objects the values that the active one holds now"""

    bl_idname = "ivihumans.copy_values"
    bl_label = "Copy to Selected"

    def run(self, context: bpy.types.Context) -> str:
        source = context.active_object
        objects = [obj for obj in context.selected_editable_objects if obj != source]
        if not source or not objects:
            raise AuthoringError("Select the objects to copy to, and last the one to copy from.")
        values = held_values(source, read_sets(context.scene))
        for obj in objects:
            tag(obj, **values)
            sense_settings(obj).see_through = sense_settings(source).see_through
            sense_settings(obj).opaque = sense_settings(source).opaque
        return f"Copied to {_count(objects)}"


class _OnActive(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an object that is not linked from another file")
        return bool(context.active_object and not context.active_object.library)


class IVIHUMANS_OT_add_value(_OnActive):
    """Give the active object a value from this property set"""

    bl_idname = "ivihumans.add_value"
    bl_label = "Add Property"

    property_set: StringProperty(name="Property Set", description="The name of the set")

    def run(self, context: bpy.types.Context) -> None:
        each = find_set(context.scene, self.property_set)
        tag(obj := required_object(context))
        holds = sense_settings(obj).holds
        # A second text is there to be switched on by a keyframe.
        first = all(row.retired or row.name != each.name for row in holds)
        row = holds.add()
        row.name, row.held = each.name, first
        if each.text:
            row.text = obj.name.split(".")[0].lower() if first else ""
        else:
            row.number = _STARTING_VALUES.get(each.name, (each.low + each.high) / 2)


class IVIHUMANS_OT_remove_value(_OnActive):
    """Take this value from the active object"""

    bl_idname = "ivihumans.remove_value"
    bl_label = "Remove Property"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(min=0)

    def run(self, context: bpy.types.Context) -> None:
        if self.index < len(sense_settings(obj := required_object(context)).holds):
            remove_value(obj, self.index)
