"""A smart object's actions as it stores them. Slots are in its own space, so they go with it."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.actions.registry import listed_verbs, verb_named
from ....core.actions.tasks.extensions import ACTIONS
from ....core.actions.verb import Verb
from ....core.world.smart import (
    CARRYING,
    OPEN,
    PORTIONS,
    SEATED,
    Test,
    Whose,
)
from ...base.properties.declaring import STILL, choice, number, redraw_on_change, switch
from ...base.properties.senses import sense_settings
from ...base.properties.verbs import ParameterSettings, own_fields, target_property, verb_items
from ..senses.profile_settings import SET_USERS, own_objects
from ..senses.profiles import read_sets
from .settings import behaviour_settings

KINDS = verb_items(
    listed_verbs(), ("SIT", "PICK_UP", "PUT_DOWN", "USE", "OPEN", "EAT", "LOOK_AT", "WAIT_IN_LINE")
)
WITH_MOTION = ("USE", "EAT", "LOOK_AT")  # the kinds that have no motion of their own
MOTIONS = [
    ("NONE", "None", "Just stand", 0),
    ("TALK", "Talk", "Talk, without words", 3),
    *verb_items(
        (v for v in listed_verbs() if v.gesture and (not v.task or v.name == "EAT")),
        ("NONE", "REACH", "EAT", "TALK", "NOD", "WAVE", "POINT", "CLIP"),
    ),
]
_WHOSE = (
    ("AGENT", "Agent", "A property of the agent", Whose.AGENT.value),
    ("OBJECT", "Object", "A property of this object", Whose.OBJECT.value),
    ("CARRIED", "Carried", "A property of what the agent has in its hand", Whose.CARRIED.value),
)
_TESTS = (
    ("AT_LEAST", "\N{GREATER-THAN OR EQUAL TO}", "At least", Test.AT_LEAST.value),
    ("AT_MOST", "\N{LESS-THAN OR EQUAL TO}", "At most", Test.AT_MOST.value),
    ("IS", "=", "Exactly", Test.IS.value),
)


@SET_USERS.connect
def naming_rows(scene: bpy.types.Scene) -> list[Any]:
    """Every need, goal, trigger, state, precondition and effect."""
    rows = []
    for conduct in (profile.conduct for profile in sense_settings(scene).profiles):
        rows += [*conduct.needs, *conduct.goals, *(each.trigger for each in conduct.reactions)]
    for settings in map(behaviour_settings, own_objects(scene)):
        rows += settings.states
        rows += [row for each in settings.actions for row in (*each.conditions, *each.effects)]
    return rows


def property_names(_self: Any, context: Any, _text: str) -> list[str]:
    """All that the scene mentions, to choose from."""
    names = {SEATED, CARRYING, OPEN, PORTIONS, *(each.name for each in read_sets(context.scene))}
    return sorted(filter(None, names | {row.name for row in naming_rows(context.scene)}))


def property_name(description: str) -> Any:
    return StringProperty(name="Property", description=description, search=property_names)


def _registered_actions(_self: Any, _context: Any, _text: str) -> list[str]:

    return sorted(ACTIONS)


class StateSettings(bpy.types.PropertyGroup):
    name: property_name("Any name. Whoever perceives the object knows its states")
    value: number("Value", "Its value at the start", 1.0, -1e9, 1e9, step=100, precision=1)


class ConditionSettings(bpy.types.PropertyGroup):
    name: property_name("A need, a state or a property set. One that is not held is 0")
    whose: choice("Of", "Whose property it is", "AGENT", *_WHOSE)
    test: choice("Test", "How it is compared", "AT_LEAST", *_TESTS)
    value: number("Value", "What it is compared with", 1.0, -1e9, 1e9, step=100, precision=1)
    text: StringProperty(name="Text", description="The text that it must be. Empty for any")


class EffectSettings(bpy.types.PropertyGroup):
    name: property_name("A need, a state or a property set")
    whose: choice("Of", "Whose property it is", "AGENT", *_WHOSE)
    change: choice(
        *("Change", "How the value is applied", "SET"),
        ("SET", "=", "Set the property to the value", 0),
        ("ADD", "+", "Add the value to the property", 1),
    )
    value: number("Value", "What is set or added", 1.0, -1e9, 1e9, step=100, precision=1)
    text: StringProperty(name="Text", description="The text that it is set to")


class SlotSettings(bpy.types.PropertyGroup):
    position: FloatVectorProperty(
        name="Position",
        description="In the object's own space. Drag the slot in the viewport",
        subtype="TRANSLATION",
        update=redraw_on_change,
        **STILL,
    )
    direction: FloatVectorProperty(
        name="Direction",
        description="The way that it faces, in the object's own space. Drag the tip of its arrow",
        subtype="XYZ",
        default=(1, 0, 0),
        update=redraw_on_change,
        **STILL,
    )


_USUAL_MOTIONS = {"USE": "REACH", "EAT": "EAT"}


def _suit_motion(action: Any, _context: Any) -> None:
    """Until the author chooses one, the motion goes with the kind."""
    if action.usual_motion:
        action.motion, action.usual_motion = _USUAL_MOTIONS.get(action.kind, "NONE"), True


def _motion_chosen(action: Any, _context: Any) -> None:
    action.usual_motion = False


def performed(action: Any) -> Verb | None:
    """The verb that is done at a slot, with the action's target and parameters."""
    if not (kind := verb_named(action.kind)).usage:
        return kind
    if action.kind not in WITH_MOTION or action.motion == "NONE":
        return None
    return verb_named("SAY" if action.motion == "TALK" else action.motion)


class ActionSettings(bpy.types.PropertyGroup):
    OWN_FIELDS = own_fields("clip", offer="")

    kind: choice("Kind", "What sort of action it is", "USE", *KINDS, update=_suit_motion)
    duration: number(
        "Duration",
        "How long it takes. For a door, how long it stays open; 0 is for good",
        *(2.0, 0.0, 86400.0),
        unit="TIME_ABSOLUTE",
    )
    again_after: number(
        "Again After",
        "The time before the same agent chooses this action again",
        *(0.0, 0.0, 86400.0),
        unit="TIME_ABSOLUTE",
    )
    pull_out: switch(
        "Pull Out",
        "People move this seat back if it is too near its table. Untick it for one that is fixed",
        True,
    )
    motion: choice(
        "Motion", "What the body does meanwhile", "NONE", *MOTIONS, update=_motion_chosen
    )
    target: target_property("What to do it to, in place of this object")
    parameters: PointerProperty(type=ParameterSettings)
    usual_motion: BoolProperty(options={"HIDDEN"})
    clip: PointerProperty(name="Clip", description="The action to play", type=bpy.types.Action)
    script: StringProperty(
        name="Script",
        description="An action that a script has registered, done in place of the motion",
        search=_registered_actions,
    )
    slots: CollectionProperty(type=SlotSettings)
    active_slot: IntProperty(
        name="Slot", description="The slot to edit", update=redraw_on_change, **STILL
    )
    conditions: CollectionProperty(type=ConditionSettings)
    effects: CollectionProperty(type=EffectSettings)
