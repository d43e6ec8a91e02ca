"""The scene units and conversation units that the panels store."""

from collections.abc import Callable, Iterable
from typing import Any

from bpy.props import (
    CollectionProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ....core.story.units import END, Check, Relation
from ...base.properties import settings_of
from ...base.properties.declaring import (
    BLEND_RELATIVE,
    active_index,
    choice,
    seconds_property,
    switch,
)
from ...base.properties.rows import active_item
from ...pipeline.senses.profiles import read_sets

_CHECKS = [
    ("SAID", "Viewer Said", "The viewer has said these words, typed or picked", int(Check.SAID)),
    ("NOTICED", "Noticed", "An agent has noticed a smart object", int(Check.NOTICED)),
    ("KNOWS", "Knows Of", "An agent remembers a smart object now", int(Check.KNOWS)),
    ("PROPERTY", "Property", "A smart object holds a value", int(Check.PROPERTY)),
    ("NEAR", "Near", "Someone is within 2 m of an object", int(Check.NEAR)),
    ("PLAYED", "Scene Played", "A scene has begun", int(Check.PLAYED)),
    ("AFTER", "After", "So much time has passed since the first frame", int(Check.AFTER)),
]
_RELATIONS = [
    ("HOLDS", "Has Any Value", "It holds this property", int(Relation.HOLDS)),
    ("IS", "Is", "It holds just this value", int(Relation.IS)),
    ("ABOVE", "Is Above", "It holds a greater number", int(Relation.ABOVE)),
    ("BELOW", "Is Below", "It holds a lesser number", int(Relation.BELOW)),
    ("AT_LEAST", "Is at Least", "It holds this number or a greater one", int(Relation.AT_LEAST)),
    ("AT_MOST", "Is at Most", "It holds this number or a lesser one", int(Relation.AT_MOST)),
]


def marks(*kinds: str) -> Callable[[Any, Object], bool]:
    return lambda self, obj: settings_of(obj).kind in kinds


def _is_camera(self: Any, obj: Object) -> bool:
    return obj.type == "CAMERA"


def _matching(names: Iterable[str], typed: str) -> list[str]:
    return [name for name in names if typed.casefold() in name.casefold()]


def _scene_names(self: Any, context: Any, typed: str) -> list[str]:
    return _matching([*(each.name for each in self.id_data.ivihumans_story.scenes), END], typed)


def _set_names(self: Any, context: Any, typed: str) -> list[str]:
    return _matching((each.name for each in read_sets(self.id_data)), typed)


class StoredCondition(PropertyGroup):
    check: choice("Check", "What must be so", "SAID", *_CHECKS)
    negated: switch("Not", "The opposite must be so")
    alternative: switch("Or", "This and those below it will do in place of those above")
    who: PointerProperty(
        type=Object,
        name="Agent",
        description="Who it is about. If empty, the scene's first speaker",
        poll=marks("AGENT"),
    )
    by_viewer: switch("Viewer", "It is about the viewer")
    subject: PointerProperty(type=Object, name="Object", description="What it is about")
    words: StringProperty(name="Words", description="A word or a phrase, in any letter case")
    scene: StringProperty(name="Scene", description="The scene's name", search=_scene_names)
    property_set: StringProperty(
        name="Property", description="The name of a property set", search=_set_names
    )
    relation: choice("Relation", "How what it holds compares with the value", "IS", *_RELATIONS)
    value: StringProperty(name="Value", description="A number or a text")
    seconds: seconds_property("Time", "Since the first frame", 30.0)


class StoredStoryLine(PropertyGroup):
    speaker: PointerProperty(
        type=Object, name="Speaker", description="Who says it", poll=marks("AGENT")
    )
    text: StringProperty(
        name="Text",
        description="What is said. [these words|Object] points at an object, and {wave} waves",
    )
    sound: StringProperty(
        name="Sound",
        description="A sound file of the line, in place of the speaker's voice",
        subtype="FILE_PATH",
        options=BLEND_RELATIVE,
    )


class _Unit:
    conditions: CollectionProperty(type=StoredCondition)
    use_stay: switch("Stand For", "Set the standing duration")
    next: StringProperty(
        name="Next Scene",
        description="The scene to go on with, or End. If empty, the story goes on in order",
        search=_scene_names,
    )


class StoredConversation(_Unit, PropertyGroup):
    lines: CollectionProperty(type=StoredStoryLine)
    active_line: active_index("Line")
    question: StringProperty(
        name="Question",
        description="The unit is spoken only when the viewer asks this. * takes any other question",
    )
    keywords: StringProperty(
        name="Keywords", description="Words between commas, any of which asks the question too"
    )
    anytime: switch("In Every Scene", "It may be spoken in any scene, not in this one alone")
    stay: seconds_property(
        "Stand For", "How long the speaker stands afterwards. Zero moves on at once", 0
    )


class StoredScene(_Unit, PropertyGroup):
    name: StringProperty(name="Name", description="What Next Scene and preconditions call it")
    conversations: CollectionProperty(type=StoredConversation)
    active_conversation: active_index("Conversation Unit")
    location: PointerProperty(
        type=Object,
        name="Location",
        description="Where the scene begins. If empty, the first speaker goes up to the viewer",
        poll=marks("KEY_LOCATION"),
    )
    cut: switch("Cut", "Put the company at the location at once, in place of walking there")
    camera: PointerProperty(
        type=Object,
        name="Camera",
        description="The camera that films from this scene on",
        poll=_is_camera,
    )
    stay: seconds_property("Stand For", "How long questions are awaited at the end of the scene", 6)


def active(owner: Any, noun: str) -> Any:
    """The selected item of one of the owner's lists, if there is an owner and an item."""
    return owner and active_item(getattr(owner, f"{noun}s"), getattr(owner, f"active_{noun}"))
