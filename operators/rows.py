"""Adding, removing and reordering the rows of the panels' lists."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.properties.rows import Rows
from ..ivihumans_addon.blender.base.properties.senses import active_profile
from ..ivihumans_addon.blender.pipeline.agents.roster import head_of_mix
from ..ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ..ivihumans_addon.blender.pipeline.senses.profiles import editable
from ..ivihumans_addon.blender.pipeline.senses.tagging import tag
from ..ivihumans_addon.blender.pipeline.smart_objects.settings import (
    active_action,
    behaviour_settings,
)
from ..ivihumans_addon.blender.pipeline.speech.settings import speech_settings
from ..ivihumans_addon.core.discovery import modules_named
from ..ivihumans_addon.core.problems import AuthoringError
from .base import Command, required_object
from .list_spec import ListSpec, of_active_agent


def _object(context: Any) -> Any:
    return context.active_object and behaviour_settings(context.active_object)


def _action(context: Any) -> Any:
    return active_action(context.active_object)


def _profile(context: Any) -> Any:
    editable(context.scene)
    return active_profile(context.scene)


def _conduct(context: Any) -> Any:
    return (profile := _profile(context)) and profile.conduct


def _plans(agent: bpy.types.Object) -> Any:
    return settings_of(head_of_mix(agent)).agent


LISTS = {
    "ACTIONS": ListSpec("action", _object, "actions", "active_action"),
    "STATES": ListSpec("state", _object, "states", blank=True),
    "SLOTS": ListSpec("slot", _action, "slots", "active_slot"),
    "CONDITIONS": ListSpec("precondition", _action, "conditions", blank=True),
    "EFFECTS": ListSpec("effect", _action, "effects", blank=True),
    "SENSES": ListSpec("sense", _profile, "senses", "active_sense"),
    "WANTS": ListSpec("useful value", _profile, "wants"),
    "NEEDS": ListSpec("need", _conduct, "needs", "active_need"),
    "GOALS": ListSpec("goal", _conduct, "goals", blank=True),
    "REACTIONS": ListSpec("reaction", _conduct, "reactions", "active_reaction"),
    "STOPS": ListSpec("stop of the route", of_active_agent(_plans), "route", "active_stop"),
    "STEPS": ListSpec("step", of_active_agent(behaviour_settings), "steps", "active_step"),
    "CLIPS": ListSpec("clip", of_active_agent(bake_settings), "clips", "active_clip"),
    "CUES": ListSpec("gesture", of_active_agent(bake_settings), "cues", "active_cue"),
    "LINES": ListSpec("line", of_active_agent(speech_settings), "lines", "active_line"),
    **{
        key: spec
        for module in modules_named("list_specs", __name__.rpartition(".")[0])
        for key, spec in module.LISTS.items()
    },
}


def rows_of(context: Any, key: str) -> Rows:
    listed = LISTS[key]
    if not (owner := listed.find(context)):
        raise AuthoringError(f"Select something that has {listed.name} first.")
    if owner.id_data.library:
        raise AuthoringError(
            f"'{owner.id_data.name}' is linked from another file. Change it there."
        )
    return Rows(owner, listed.name, listed.active)


def list_choice(keys: Iterable[str]) -> Any:
    items = [(key, key.replace("_", " ").title(), "", number) for number, key in enumerate(keys)]
    return EnumProperty(name="List", description="Which list", items=items, options={"HIDDEN"})


class RowCommand(Command):
    """Subclasses have the property `rows`."""

    bl_options = {"UNDO", "INTERNAL"}
    tooltip = ""

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return cls.tooltip.format(LISTS[properties.rows].noun)


class IVIHUMANS_OT_add_row(RowCommand):
    """Add a blank row to a list"""

    bl_idname = "ivihumans.add_row"
    bl_label = "Add"
    tooltip = "Add a new {}"

    rows: list_choice(key for key, listed in LISTS.items() if listed.blank)

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, self.rows).add()
        if self.rows == "STATES":
            tag(required_object(context))


class IVIHUMANS_OT_remove_row(RowCommand):
    """Remove a row from a list"""

    bl_idname = "ivihumans.remove_row"
    bl_label = "Remove"
    tooltip = "Remove this {}"

    rows: list_choice(LISTS)
    index: IntProperty(
        name="Row", description="-1 for the active one", default=-1, options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, self.rows).remove(None if self.index < 0 else self.index)


class IVIHUMANS_OT_move_row(RowCommand):
    """Move the active row of a list up or down"""

    bl_idname = "ivihumans.move_row"
    bl_label = "Move"
    tooltip = "Move this {} up or down the list"

    rows: list_choice(key for key, listed in LISTS.items() if listed.active)
    by: IntProperty(name="By", description="Rows down", default=1, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, self.rows).move(self.by)
