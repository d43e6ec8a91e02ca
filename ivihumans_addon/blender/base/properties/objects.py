"""An object's settings: its footing, or the agent, place or paint that it marks."""

from functools import partial
from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ..changes import note_layout_change, note_scenery_change
from . import POINTER
from .declaring import number, seconds_property, shown_in_scene_units, switch
from .mixes import followed_settings, passed_to_mix

FOOTINGS = [
    ("AUTO", "Automatic", "In the way, except where ground is detected or painted on it", 0),
    ("WALKABLE", "Walkable", "Ground wherever a person could stand on it", 1),
    ("BARRIER", "Barrier", "In the way however low it is, and never ground", 2),
    ("PASSABLE", "Passable", "Not in the way: tall grass, a curtain, a puddle", 3),
]

PAINTS = [
    ("WALK", "Walk", "People may walk here", 0),
    ("BLOCK", "Block", "Nobody walks here", 1),
    ("AVOID", "Avoid", "People walk here only to save a long way round", 2),
    ("ONE_WAY", "One Way", "People walk here only in the direction of the stroke", 4),
    ("CROSSING", "Crossing", "People step on here only while its timer is open", 5),
    ("ERASE", "Erase", "Remove paint", 3),
]

LINK_KINDS = [
    ("ESCALATOR", "Escalator", "Carries people one way, one behind another", 0),
    ("LIFT", "Lift", "Goes to and fro, and is waited for", 1),
]

_KINDS = [
    ("NONE", "Scenery", "An ordinary object", 0),
    ("AGENT", "Agent", "One person", 1),
    ("CROWD", "Crowd", "A person on each vertex", 2),
    ("KEY_LOCATION", "Key Location", "A named place", 3),
    ("CANDIDATE", "Candidate Position", "A place to stand at its parent key location", 4),
    ("LINK", "Link", "Where an escalator or a lift starts", 5),
    ("LINK_END", "Link End", "Where its parent escalator or lift ends", 6),
    ("PAINT", "Paint", "The strokes painted on its parent", 7),
]


_layout_seconds = partial(seconds_property, update=note_layout_change)


class PaintOptions:
    """What some kinds of paint need; the brush holds it, and each stroke a copy."""

    cost: number(
        "Cost",
        "A metre of this paint counts as so many metres when choosing a way",
        4.0,
        1.0,
        1000.0,
        soft_max=20.0,
    )
    open: _layout_seconds("Open", "How long the crossing stays open", 10.0, 0.5)
    closed: _layout_seconds("Closed", "How long the crossing then stays closed", 10.0)
    offset: _layout_seconds("Offset", "When the crossing opens, from the first frame", 0.0)


class ObjectRow(PropertyGroup):
    """A row of a list of objects, which follows them through renaming."""

    object: PointerProperty(name="Object", description="The object", type=Object)


class StrokePoint(PropertyGroup):
    co: FloatVectorProperty(name="Position", description="In the paint object's space", size=3)


class StoredStroke(PaintOptions, PropertyGroup):
    kind: EnumProperty(name="Paint", description="What the stroke means", items=PAINTS)
    radius: FloatProperty(name="Radius", description="Metres, before the paint object's scale")
    order: IntProperty(name="Order", description="A later stroke covers an earlier one")
    points: CollectionProperty(type=StrokePoint)


def _is_key_location(_stop: Any, obj: Any) -> bool:
    return obj.ivihumans.kind == "KEY_LOCATION" and bool(obj.users_scene)


def _remember_name(stop: Any, _context: Any) -> None:
    if stop.location:
        stop.name = stop.location.ivihumans.title


class RouteStop(PropertyGroup):
    """`name` outlives the key location, so that a message can say which one is gone."""

    location: PointerProperty(
        name="Key Location",
        description="Where to go",
        type=Object,
        poll=_is_key_location,
        update=_remember_name,
    )

    @property
    def title(self) -> str:
        return self.location.ivihumans.title if self.location else self.name


@shown_in_scene_units(speed="VELOCITY", height="LENGTH")
class AgentSettings(PropertyGroup):
    id: IntProperty(name="Id", description="Keys the agent's looks, random choices and tracks")
    id_holder: StringProperty(name="Id Holder", description="Tells the original from a duplicate")
    speed: FloatProperty(
        name="Speed",
        description="Walking speed, left alone",
        default=1.34,
        min=0.05,
        max=10.0,
        update=passed_to_mix("speed"),
    )
    use_height: switch("Set Height", "Give the height, instead of one that suits the look")
    height: FloatProperty(
        name="Height", description="From sole to crown", default=1.75, min=0.5, max=3.0
    )
    delay: _layout_seconds("Delay", "How long to stand before setting off, pre-roll included", 0)
    loop: switch("Loop", "After the last key location, start again")
    any_exit: switch(
        "Leave by Any Exit",
        "After its route, leave by the exit that is quickest to reach, "
        "and turn to another if that one is jammed",
    )
    recorded: IntProperty(name="Recorded", description="A digest of a crowd as last simulated")
    in_mix: switch("In Mix", "It is an entry of its parent crowd's mix")
    senses: switch(
        "Senses",
        "Perceive and attend. Without senses, it knows at once of whatever moves",
        True,
        update=passed_to_mix("senses"),
    )
    follows: followed_settings()
    route: CollectionProperty(type=RouteStop)
    active_stop: IntProperty(name="Stop", description="The selected stop of the route")


@shown_in_scene_units(radius="LENGTH")
class KeyLocationSettings(PropertyGroup):
    radius: FloatProperty(
        name="Radius",
        description="How near an agent must come to have arrived",
        default=0.5,
        min=0.01,
        max=1000.0,
    )
    exit: switch("Exit", "Agents leave the scene on arriving here")
    use_facing: switch("Face the Arrow", "Stand facing along the marker's X axis; turn it with R")
    duration: _layout_seconds("Duration", "How long agents stand here before going on", 0.0)


@shown_in_scene_units(speed="VELOCITY")
class LinkSettings(PropertyGroup):
    kind: EnumProperty(
        name="Kind",
        description="How people are carried",
        items=LINK_KINDS,
        update=note_layout_change,
    )
    speed: FloatProperty(
        name="Speed",
        description="How fast it carries",
        default=0.65,
        min=0.05,
        max=20.0,
        update=note_layout_change,
    )
    dwell: _layout_seconds("Dwell Time", "How long the lift stays at each end", 3.0, 1.0)


def _title(settings: Any) -> str:
    """A key location may be called "Door" beside a mesh of that name, until it is renamed."""
    name = settings.id_data.name
    return settings.label if name == settings.labelled_as else name


def _set_title(settings: Any, title: str) -> None:
    obj, holder = settings.id_data, bpy.data.objects.get(title)
    # Blender would rename the other object instead, were this one to ask for its name.
    obj.name = title if holder in (None, obj) else f"{title[:55]} marker"
    scenes = obj.users_scene
    others = (each.ivihumans for scene in scenes for each in scene.objects if each != obj)
    is_free = all(other.kind != settings.kind or other.title != title for other in others)
    settings.label, settings.labelled_as = (title, obj.name) if is_free and title else ("", "")


class ObjectSettings(PropertyGroup):
    kind: EnumProperty(name="Kind", description="What the object marks", items=_KINDS)
    label: StringProperty(name="Label", description="The name asked for, if Blender changed it")
    labelled_as: StringProperty(name="Labelled As", description="The name that Blender gave")
    footing: EnumProperty(
        name="Footing",
        description="What the object, and children set to Automatic, are to someone walking",
        items=FOOTINGS,
        options=set(),
        update=note_scenery_change,
    )
    agent: PointerProperty(type=AgentSettings)
    key_location: PointerProperty(type=KeyLocationSettings)
    link: PointerProperty(type=LinkSettings)
    strokes: CollectionProperty(type=StoredStroke)
    title: StringProperty(
        name="Name",
        description="The name in routes, events and messages",
        get=_title,
        set=_set_title,
    )


POINTERS = ((bpy.types.Object, POINTER, ObjectSettings),)
