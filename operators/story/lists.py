"""Adding to the story's lists, removing from them, and putting them in order."""

from itertools import count
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ...ivihumans_addon.blender.markers import active_marker, markers
from ...ivihumans_addon.blender.properties import settings_of
from ...ivihumans_addon.blender.story.settings import story_settings
from ...ivihumans_addon.blender.story.units import active
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Action

_LISTS = [
    ("scene", "Scene", "a scene unit", 0),
    ("conversation", "Conversation Unit", "a conversation unit", 1),
    ("line", "Line", "a line", 2),
    ("listener", "Listener", "an agent or a crowd that follows the tour", 3),
    ("hazard", "Avoided", "an object or a key location to keep away from", 4),
    ("question", "Question", "a question that the viewer asks at a frame", 5),
]
_UNITS = _LISTS[:2]


def owner_of(scene: bpy.types.Scene, noun: str) -> Any:
    """What holds a list."""
    settings = story_settings(scene)
    unit = active(settings, "scene")
    return {"conversation": unit, "line": active(unit, "conversation")}.get(noun, settings)


class _OnList(Action):
    bl_options = {"UNDO", "INTERNAL"}
    verb = ""

    noun: EnumProperty(name="List", description="Which list", items=_LISTS)

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{cls.verb} {next(item[2] for item in _LISTS if item[0] == properties.noun)}"

    def held(self, context: bpy.types.Context) -> tuple[Any, Any, str]:
        """The list's owner, the list, and the name of its index."""
        if (owner := owner_of(context.scene, self.noun)) is None:
            raise AuthoringError("Add a scene with a conversation unit first.")
        return owner, getattr(owner, f"{self.noun}s"), f"active_{self.noun}"


class AddStoryItem(_OnList):
    """Add to the list"""

    bl_idname = "ivihumans.add_story_item"
    bl_label = "Add to Story"
    verb = "Add"

    def run(self, context: bpy.types.Context) -> None:
        owner, items, index = self.held(context)
        scene, place = context.scene, min(getattr(owner, index) + 1, len(items))
        speaker = _likeliest_speaker(context)
        item = items.add()
        if self.noun == "scene":
            item.name = next(name for n in count(1) if (name := f"Scene {n}") not in items)
            item.location = active_marker(context, "KEY_LOCATION")
            item.conversations.add().lines.add().speaker = speaker
        elif self.noun == "conversation":
            item.lines.add().speaker = speaker
        elif self.noun == "line":
            item.speaker = speaker
        elif self.noun == "question":
            item.frame = scene.frame_current
        elif self.noun == "listener":
            item.object = active_marker(context, "AGENT", "CROWD")
        else:
            item.object = context.view_layer.objects.active
        items.move(len(items) - 1, place)
        setattr(owner, index, place)


def _likeliest_speaker(context: bpy.types.Context) -> Any:
    """The active agent, or else the selected line's, or else the first."""
    line = active(owner_of(context.scene, "line"), "line")
    agents = sorted(markers(context.scene, "AGENT"), key=lambda obj: settings_of(obj).title)
    return active_marker(context, "AGENT") or (line and line.speaker) or next(iter(agents), None)


class RemoveStoryItem(_OnList):
    """Remove the selected one from the list"""

    bl_idname = "ivihumans.remove_story_item"
    bl_label = "Remove from Story"
    verb = "Remove"

    def run(self, context: bpy.types.Context) -> None:
        owner, items, index = self.held(context)
        if active(owner, self.noun) is not None:
            items.remove(getattr(owner, index))
            setattr(owner, index, max(min(getattr(owner, index), len(items) - 1), 0))


class MoveStoryItem(_OnList):
    """Move the selected one up or down the list"""

    bl_idname = "ivihumans.move_story_item"
    bl_label = "Move in Story"
    verb = "Change the order: move"

    by: IntProperty(name="By", description="Places to move down", default=1)

    def run(self, context: bpy.types.Context) -> None:
        owner, items, index = self.held(context)
        place = getattr(owner, index) + self.by
        if active(owner, self.noun) is not None and 0 <= place < len(items):
            items.move(getattr(owner, index), place)
            setattr(owner, index, place)


class _OnConditions(Action):
    bl_options = {"UNDO", "INTERNAL"}

    unit: EnumProperty(name="Unit", description="Whose precondition", items=_UNITS)

    def conditions(self, context: bpy.types.Context) -> Any:
        if (unit := active(owner_of(context.scene, self.unit), self.unit)) is None:
            raise AuthoringError("Add a scene with a conversation unit first.")
        return unit.conditions


class AddPrecondition(_OnConditions):
    """Play this only when something is so"""

    bl_idname = "ivihumans.add_precondition"
    bl_label = "Add Precondition"

    def run(self, context: bpy.types.Context) -> None:
        self.conditions(context).add()


class RemovePrecondition(_OnConditions):
    """Remove this precondition"""

    bl_idname = "ivihumans.remove_precondition"
    bl_label = "Remove Precondition"

    index: IntProperty(name="Index", description="Which one", min=0)

    def run(self, context: bpy.types.Context) -> None:
        if self.index < len(conditions := self.conditions(context)):
            conditions.remove(self.index)


CLASSES = (AddStoryItem, RemoveStoryItem, MoveStoryItem, AddPrecondition, RemovePrecondition)
