"""Adding, removing and reordering the rows of the panels' lists."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import bpy
from bpy.props import EnumProperty, IntProperty

from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.properties.rows import Rows
from ..ivihumans_addon.blender.base.properties.senses import active_profile
from ..ivihumans_addon.blender.features.batch.settings import batch_settings
from ..ivihumans_addon.blender.features.performers.settings import performer_settings
from ..ivihumans_addon.blender.features.story.settings import list_owner
from ..ivihumans_addon.blender.features.story.unit_settings import active
from ..ivihumans_addon.blender.pipeline.agents.roster import active_agent, head_of_mix
from ..ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ..ivihumans_addon.blender.pipeline.senses.profiles import editable
from ..ivihumans_addon.blender.pipeline.senses.tagging import tag
from ..ivihumans_addon.blender.pipeline.smart_objects.settings import (
    active_action,
    behaviour_settings,
)
from ..ivihumans_addon.blender.pipeline.speech.settings import speech_settings
from ..ivihumans_addon.core.problems import AuthoringError
from .base import Command

_Find = Callable[[Any], Any]  # from the context to what holds a list, or None


class _List(NamedTuple):
    noun: str  # one row, as a tooltip calls it
    find: _Find
    name: str
    active: str = ""


def _object(context: Any) -> Any:
    return context.active_object and behaviour_settings(context.active_object)


def _action(context: Any) -> Any:
    return active_action(context.active_object)


def _profile(context: Any) -> Any:
    editable(context.scene)
    return active_profile(context.scene)


def _conduct(context: Any) -> Any:
    return (profile := _profile(context)) and profile.conduct


def _batch(context: Any) -> Any:
    return batch_settings(context.scene)


def _plans(agent: bpy.types.Object) -> Any:
    return settings_of(head_of_mix(agent)).agent


def _agents(settings: _Find) -> _Find:
    return lambda context: (agent := active_agent(context)) and settings(agent)


def _story(noun: str, words: str) -> _List:
    return _List(
        words, lambda context: list_owner(context.scene, noun), f"{noun}s", f"active_{noun}"
    )


def _preconditions(unit: str) -> _List:
    return _List(
        "precondition", lambda context: active(list_owner(context.scene, unit), unit), "conditions"
    )


LISTS = {
    "ACTIONS": _List("action", _object, "actions", "active_action"),
    "STATES": _List("state", _object, "states"),
    "SLOTS": _List("slot", _action, "slots", "active_slot"),
    "CONDITIONS": _List("precondition", _action, "conditions"),
    "EFFECTS": _List("effect", _action, "effects"),
    "SENSES": _List("sense", _profile, "senses", "active_sense"),
    "WANTS": _List("useful value", _profile, "wants"),
    "NEEDS": _List("need", _conduct, "needs", "active_need"),
    "GOALS": _List("goal", _conduct, "goals"),
    "REACTIONS": _List("reaction", _conduct, "reactions", "active_reaction"),
    "STOPS": _List("stop of the route", _agents(_plans), "route", "active_stop"),
    "STEPS": _List("step", _agents(behaviour_settings), "steps", "active_step"),
    "CLIPS": _List("clip", _agents(bake_settings), "clips", "active_clip"),
    "CUES": _List("gesture", _agents(bake_settings), "cues", "active_cue"),
    "LINES": _List("line", _agents(speech_settings), "lines", "active_line"),
    "STREAMS": _List("stream", _agents(performer_settings), "streams", "active_stream"),
    "VARIATIONS": _List("setting", _batch, "variations", "active_variation"),
    "STORY_SCENES": _story("scene", "scene unit"),
    "STORY_CONVERSATIONS": _story("conversation", "conversation unit"),
    "STORY_LINES": _story("line", "line"),
    "STORY_LISTENERS": _story("listener", "listener, who follows the tour"),
    "STORY_HAZARDS": _story("hazard", "thing to keep away from"),
    "STORY_QUESTIONS": _story("question", "question that the viewer asks at a frame"),
    "SCENE_CONDITIONS": _preconditions("scene"),
    "CONVERSATION_CONDITIONS": _preconditions("conversation"),
}
# Those whose rows start blank. The others have operators of their own, which fill a row in.
_BLANK = ("STATES", "CONDITIONS", "EFFECTS", "GOALS", "SCENE_CONDITIONS", "CONVERSATION_CONDITIONS")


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


class RowAction(Command):
    """Subclasses have the property `rows`."""

    bl_options = {"UNDO", "INTERNAL"}
    tooltip = ""

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return cls.tooltip.format(LISTS[properties.rows].noun)


class IVIHUMANS_OT_add_row(RowAction):
    """Add a blank row to a list"""

    bl_idname = "ivihumans.add_row"
    bl_label = "Add"
    tooltip = "Add a new {}"

    rows: list_choice(_BLANK)

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, self.rows).add()
        if self.rows == "STATES":
            tag(context.active_object)


class IVIHUMANS_OT_remove_row(RowAction):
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


class IVIHUMANS_OT_move_row(RowAction):
    """Move the active row of a list up or down"""

    bl_idname = "ivihumans.move_row"
    bl_label = "Move"
    tooltip = "Move this {} up or down the list"

    rows: list_choice(key for key, listed in LISTS.items() if listed.active)
    by: IntProperty(name="By", description="Rows down", default=1, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        rows_of(context, self.rows).move(self.by)


CLASSES = (IVIHUMANS_OT_add_row, IVIHUMANS_OT_remove_row, IVIHUMANS_OT_move_row)
