"""Editing property sets, profiles and senses."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...ivihumans_addon.blender.base.properties.rows import active_item, copy_settings, unused_name
from ...ivihumans_addon.blender.base.properties.senses import (
    active_profile,
    active_sense,
    sense_settings,
)
from ...ivihumans_addon.blender.pipeline.senses import authoring
from ...ivihumans_addon.blender.pipeline.senses.profiles import editable
from ...ivihumans_addon.core.perception.heuristics import HEURISTICS
from ..base import Command


class _Edit(Command):
    bl_options = {"UNDO"}


class _OnProfile(_Edit):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_profile(context.scene) is not None


class _OnSense(_Edit):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_sense(context.scene) is not None


class IVIHUMANS_OT_edit_senses(_Edit):
    """Copy the shipped property sets and senses into this scene, to change them or add to them"""

    bl_idname = "ivihumans.edit_senses"
    bl_label = "Customise"

    def run(self, context: bpy.types.Context) -> None:
        editable(context.scene)


class IVIHUMANS_OT_add_property_set(_Edit):
    """Add a kind of property that objects can hold and senses can detect"""

    bl_idname = "ivihumans.add_property_set"
    bl_label = "Add Property Set"

    def run(self, context: bpy.types.Context) -> None:
        settings = editable(context.scene)
        authoring.add_property_set(unused_name("new set", settings.sets.keys()))
        settings.active_set = len(settings.sets) - 1


class IVIHUMANS_OT_remove_property_set(_Edit):
    """Remove this property set. Values from it are ignored, until it is added again"""

    bl_idname = "ivihumans.remove_property_set"
    bl_label = "Remove Property Set"

    def run(self, context: bpy.types.Context) -> None:
        settings = editable(context.scene)
        if chosen := active_item(settings.sets, settings.active_set):
            authoring.remove_property_set(chosen.name)


class IVIHUMANS_OT_add_profile(_Edit):
    """Add a copy of this profile"""

    bl_idname = "ivihumans.add_profile"
    bl_label = "Add Profile"

    def run(self, context: bpy.types.Context) -> None:
        settings = editable(context.scene)
        index = min(max(settings.active_profile, 0), len(settings.profiles) - 1)
        name = unused_name(settings.profiles[index].name, settings.profiles.keys())
        settings.profiles.add().name = name
        copy_settings(settings.profiles[index], settings.profiles[-1], but=("name", "former_name"))
        settings.active_profile = len(settings.profiles) - 1


class IVIHUMANS_OT_remove_profile(_OnProfile):
    """Remove this profile. Its agents get the first"""

    bl_idname = "ivihumans.remove_profile"
    bl_label = "Remove Profile"

    def run(self, context: bpy.types.Context) -> None:
        authoring.remove_profile(active_profile(context.scene))


class IVIHUMANS_OT_add_sense(_OnProfile):
    """Give this profile another sense"""

    bl_idname = "ivihumans.add_sense"
    bl_label = "Add Sense"

    preset: EnumProperty(
        name="Preset",
        description="What the sense starts as",
        items=[
            (key, preset.sense.name, preset.description, number)
            for number, (key, preset) in enumerate(authoring.PRESETS.items())
        ],
    )

    def run(self, context: bpy.types.Context) -> None:
        profile = active_profile(context.scene)
        name = unused_name(authoring.PRESETS[self.preset].sense.name, profile.senses.keys())
        authoring.set_sense(profile.name, name, preset=self.preset)
        profile.active_sense = len(profile.senses) - 1


def _toggle(items: Any, name: str) -> None:
    if name in items:
        items.remove(items.find(name))
    else:
        items.add().name = name


class IVIHUMANS_OT_toggle_sensed_set(_OnSense):
    """Whether this sense detects this property set"""

    bl_idname = "ivihumans.toggle_sensed_set"
    bl_label = "Detect Property Set"

    property_set: StringProperty(name="Property Set", description="The name of the set")

    def run(self, context: bpy.types.Context) -> None:
        _toggle(active_sense(context.scene).sets, self.property_set)


class IVIHUMANS_OT_toggle_heuristic(_OnSense):
    """Add a heuristic to this sense, or remove it"""

    bl_idname = "ivihumans.toggle_heuristic"
    bl_label = "Heuristic"

    heuristic: StringProperty(name="Heuristic", description="The name that it is registered under")

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:

        known, sense = HEURISTICS.get(properties.heuristic), active_sense(context.scene)
        verb = "Remove" if sense and properties.heuristic in sense.heuristics else "Add"
        return f"{verb} this heuristic. {known.description if known else 'It is not registered'}"

    def run(self, context: bpy.types.Context) -> None:
        _toggle(active_sense(context.scene).heuristics, self.heuristic)


class IVIHUMANS_OT_add_want(_OnProfile):
    """Name a value that makes an object useful to these agents, and so more interesting"""

    bl_idname = "ivihumans.add_want"
    bl_label = "Add Want"

    def run(self, context: bpy.types.Context) -> None:
        sets = sense_settings(context.scene).sets
        texts = [each.name for each in sets if each.kind == "TEXT"]
        active_profile(context.scene).wants.add().name = next(iter([*texts, *sets.keys()]), "")
