"""A profile's stored needs, goals and reactions."""

from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.actions.registry import listed_verbs, verbs
from ....core.actions.verbs.behaviour import BEHAVIOUR
from ....core.world.conduct import MOST_NEED, Disposition, Need, Reaction
from ....core.world.smart import Condition
from ...base.properties.declaring import (
    STILL,
    choice,
    number,
    seconds_property,
    shown_in_scene_units,
    switch,
)
from ...base.properties.verbs import (
    ParameterSettings,
    lasts,
    own_fields,
    parameter_property,
    target_property,
    verb_items,
)
from ..senses.profile_settings import ProfileSettings
from ..smart_objects.action_settings import ConditionSettings, property_name
from .deed_settings import DeedFields

_NEED, _DISPOSITION = Need(""), Disposition()
_REACTION = Reaction("WATCH", Condition(""))

_RELEASED = ("APPROACH", "FLEE", "FOLLOW", "WATCH", "TELL", "CHASE", "LEAVE", "BEHAVIOUR")
RESPONSES = verb_items(listed_verbs(), _RELEASED)
# What suits each response better than the stored defaults do.
_RESPONSE_DEFAULTS: dict[str, dict[str, float]] = {
    "FLEE": {"speed": 2.8, "distance": 6.0, "seconds": 2.0},
    "CHASE": {"speed": 3.0, "seconds": 20.0},
    "APPROACH": {"keep": 1.0},
    "FOLLOW": {"keep": 1.5, "seconds": 20.0},
}
# By identifier: its label, its description, and the property that shows it for a moment.
EVENTS = {
    "CHANGED": ("Changes", "A property of it changes: a light, a sound, a smell", "changed"),
    "DROPPED": ("Is Dropped", "It hits the floor", "dropped"),
    "FLEEING": ("Flees", "Someone runs away", "fleeing"),
    "SPEAKING": ("Speaks", "Someone is speaking", "speaking"),
    "SAT": ("Sits Down", "Someone sits down", "sat"),
    "PICKED_UP": ("Picks Up", "Someone takes a thing", "picked up"),
    "USED": ("Uses", "Someone has used an object", "used"),
    "OPENED": ("Opens", "Someone opens a door", "opened"),
    "CAUGHT": ("Catches", "Someone catches another", "caught"),
}


def behaviour_name() -> Any:
    return parameter_property(BEHAVIOUR)


def response_defaults(response: str) -> dict[str, float]:
    """A verb that has a time of its own takes that."""
    verb = verbs().get(response)
    is_timed = verb and (verb.usage or (verb.gesture and verb.seconds) or not lasts(verb))
    return _RESPONSE_DEFAULTS.get(
        response, {"seconds": 0.0} if is_timed and response not in _RELEASED else {}
    )


def _range(name: str, what: str, default: tuple[float, float], low: float, high: float) -> Any:
    description = f"{what}. Each agent draws its own value between these two"
    options: Any = {"size": 2, "default": default, "min": low, "max": high, **STILL}
    return FloatVectorProperty(name=name, description=description, **options)


class NeedSettings(bpy.types.PropertyGroup):
    name: property_name("A property of the agent that rises by itself, and that actions lower")
    feeling: StringProperty(name="Feeling", description="What the mind view calls it: hungry")
    start: _range("Start", "Its level at the start, from 0 to 100", _NEED.start, 0.0, MOST_NEED)
    rise: _range("Rise a Minute", "How fast it grows", _NEED.rise, 0.0, 6000.0)
    pressing: number("Pressing", "The level from which the agent acts", _NEED.pressing, 0.0, 100.0)
    content: number("Content", "The level down to which it goes on", _NEED.content, 0.0, 100.0)
    explores: switch(
        "Explore",
        "Search for what would help. Otherwise the need waits until such a thing turns up",
        True,
    )


@shown_in_scene_units(distance="LENGTH", keep="LENGTH", speed="VELOCITY")
class ReactionSettings(DeedFields, bpy.types.PropertyGroup):
    OWN_FIELDS = own_fields("text", "speed", "behaviour", distance="keep", wariness="")

    response: choice("Response", "What the agent does", "WATCH", *RESPONSES)
    target: target_property("What to do it to, in place of what set the reaction off")
    parameters: PointerProperty(type=ParameterSettings)
    on: choice(
        *("On", "What calls for it", "PROPERTY"),
        ("PROPERTY", "Property", "Perceiving something that has a state or a value", 0),
        ("EVENT", "Event", "Perceiving something happen", 1),
        ("SOMEONE", "Someone", "Seeing or hearing what another person does, says or holds", 2),
    )
    trigger: PointerProperty(type=ConditionSettings)
    event: choice(
        *("Event", "What happens", "CHANGED"),
        *((key, *EVENTS[key][:2], index) for index, key in enumerate(EVENTS)),
    )
    distance: number("Distance", "Further off, it is ignored", _REACTION.distance, 0.0, 1000.0)
    chance: number("Chance", "The share of agents that react", 1.0, 0.0, 1.0, subtype="FACTOR")
    seconds: seconds_property(
        "Seconds",
        "How long, or 0 for the usual time. Fleeing goes on so long after last sensing the threat",
        _REACTION.seconds,
    )
    keep: number(
        "Keep Apart", "How near it goes. At 0 it watches from where it is", 0.0, 0.0, 100.0
    )
    speed: number("Speed", "Its speed meanwhile. 0 for its own", 0.0, 0.0, 8.0)
    again_after: seconds_property(
        "Again After", "The time before it reacts to the same thing again", _REACTION.again_after
    )
    text: StringProperty(name="Text", description="What it calls out", default="Look!")
    behaviour: behaviour_name()


@shown_in_scene_units(top_speed="VELOCITY", roam="LENGTH")
class ConductSettings(bpy.types.PropertyGroup):
    needs: CollectionProperty(type=NeedSettings)
    active_need: IntProperty(name="Need", description="The need to edit", **STILL)
    goals: CollectionProperty(type=ConditionSettings)
    reactions: CollectionProperty(type=ReactionSettings)
    active_reaction: IntProperty(name="Reaction", description="The reaction to edit", **STILL)
    idle: choice(
        *("When Idle", "What the agent does when no need presses and its goals are met", "ROUTE"),
        ("ROUTE", "Follow Route", "Walk its route, or stay where it is", 0),
        *verb_items(
            (v for v in listed_verbs() if not v.needs_target), ("ROUTE", "WANDER", "LEAVE")
        ),
    )
    pace: _range("Pace", "A factor on the agent's speed", _DISPOSITION.pace, 0.1, 5.0)
    top_speed: number("Top Speed", "The fastest that it goes to keep a pinned frame", 3.0, 0.1, 8.0)
    patience: seconds_property("Patience", "How long it waits in a line", _DISPOSITION.patience)
    roam: number("Roam", "How far off a wanderer's next point may be", _DISPOSITION.roam, 1.0, 1e3)
    collisions: number(
        "Collisions",
        "A wanderer walks straight at its points, and plans a route only after meeting this many "
        "obstacles. At 0 it always plans",
        *(0, 0, 1000),
    )
    knows_set: switch(
        "Knows the Set", "It starts by knowing where every smart object is, as staff would"
    )


POINTERS = ((ProfileSettings, "conduct", ConductSettings),)
