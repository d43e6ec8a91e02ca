"""Giving objects actions: by preset, one by one, or from another object."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.rows import copy_rows, unused_name
from ...ivihumans_addon.blender.pipeline.behaviour.presets import DESCRIPTIONS, make_smart
from ...ivihumans_addon.blender.pipeline.scenery.footings import footing_of, store_footing
from ...ivihumans_addon.blender.pipeline.senses.tagging import tag
from ...ivihumans_addon.blender.pipeline.smart_objects.action_settings import KINDS
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import behaviour_settings
from ...ivihumans_addon.blender.pipeline.smart_objects.storing import new_action
from ..base import Command
from .slots import add_slot


def _set_objects(context: bpy.types.Context) -> list[Any]:
    """The selected ones, without those whose parent stands for them."""
    chosen = {obj for obj in context.selected_editable_objects if settings_of(obj).kind == "NONE"}
    return sorted((obj for obj in chosen if obj.parent not in chosen), key=lambda obj: obj.name)


class OnSetObject(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an object of the set first")
        obj = context.active_object
        return bool(obj and not obj.library and settings_of(obj).kind == "NONE")


class IVIHUMANS_OT_make_smart(Command):
    """Give the selected objects the actions of a common thing, fitted to their shapes"""

    bl_idname = "ivihumans.make_smart"
    bl_label = "Make Smart"

    preset: EnumProperty(
        name="Preset",
        description="What the objects are",
        items=[
            (key, key.replace("_", " ").title(), text, number)
            for number, (key, text) in enumerate(DESCRIPTIONS.items())
        ],
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select objects of the set first")
        return bool(_set_objects(context))

    def run(self, context: bpy.types.Context) -> str:
        objects = _set_objects(context)
        make_smart(objects, self.preset)
        slots = sum(len(each.slots) for obj in objects for each in behaviour_settings(obj).actions)
        return f"Objects set up: {len(objects)}. Slots: {slots}"


class IVIHUMANS_OT_add_action(OnSetObject):
    """Add an action that the active object offers"""

    bl_idname = "ivihumans.add_action"
    bl_label = "Add Action"

    kind: EnumProperty(name="Kind", description="What sort of action", items=KINDS, default="USE")

    def run(self, context: bpy.types.Context) -> None:
        obj: Any = context.active_object
        settings, label = (
            behaviour_settings(obj),
            next(row[1] for row in KINDS if row[0] == self.kind),
        )
        tag(obj)
        action = new_action(obj, unused_name(label, settings.actions.keys()), self.kind)
        settings.active_action = len(settings.actions) - 1
        if self.kind in ("SIT", "OPEN", "WAIT_IN_LINE"):  # which cannot do without
            add_slot(context, obj, action)


class IVIHUMANS_OT_copy_actions(OnSetObject):
    """Give the other selected objects the active one's actions and states, in place of theirs"""

    bl_idname = "ivihumans.copy_actions"
    bl_label = "Copy Actions to Selected"

    def run(self, context: bpy.types.Context) -> str:
        source: Any = context.active_object
        others = [obj for obj in _set_objects(context) if obj != source]
        for obj in others:
            tag(obj)
            for rows in ("actions", "states"):
                copy_rows(
                    getattr(behaviour_settings(source), rows),
                    getattr(behaviour_settings(obj), rows),
                )
            if footing_of(context.scene, source) == "PASSABLE":
                store_footing(context.scene, obj, "PASSABLE")
        return f"Objects copied to: {len(others)}"
