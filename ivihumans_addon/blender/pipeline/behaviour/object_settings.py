"""`Object.ivihumans_behaviour`: an object's actions and states, and an agent's script."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ....core.actions.registry import listed_verbs, verb_named
from ....core.actions.verb import Verb
from ...base.properties import settings_of
from ...base.properties.declaring import STILL, choice, number, shown_in_scene_units, switch
from ...base.properties.objects import ObjectRow
from ...base.properties.verbs import (
    ParameterSettings,
    duration_property,
    own_fields,
    share_property,
    spread_property,
    takes_target,
    target_property,
    verb_items,
)
from ..smart_objects.action_settings import ActionSettings, StateSettings
from ..smart_objects.settings import POINTER, offering
from .conduct_settings import behaviour_name

_RELEASED = ("GO_TO", "FOLLOW_CURVE", "WAIT", "USE", "LOOK_AT", "SAY", "FOLLOW", "WANDER", "LEAVE")
VERBS = verb_items(listed_verbs(), (*_RELEASED, "DROP", "BEHAVIOUR"))
# Files store each as a bit, by its place here.
REFUSABLE = ("SHAKE_HANDS", "HAND_OVER", "HUG", "HIGH_FIVE", "HOLD_HANDS")


def needs_target(verb: Verb) -> bool:
    """Use alone would be whatever is nearest, which no author means."""
    return takes_target(verb) and (verb.needs_target or verb.name == "USE")


def _is_agent(_step: object, obj: bpy.types.Object) -> bool:
    return settings_of(obj).kind in ("AGENT", "CROWD")


def _agent_property(name: str, description: str) -> Any:
    return PointerProperty(
        name=name, description=description, type=bpy.types.Object, poll=_is_agent
    )


def _action_names(step: "StepSettings", _context: object, _text: str) -> list[str]:
    return [action.name for holder in offering(step.target) for action in holder.actions]


@shown_in_scene_units(speed="VELOCITY")
class StepSettings(bpy.types.PropertyGroup):
    OWN_FIELDS = own_fields("text", "sound", "speed", "behaviour", offer="action")

    verb: choice("Verb", "What to do", "GO_TO", *VERBS)
    target: target_property()
    partner: _agent_property("Partner", "The agent with whom it is done")
    parameters: PointerProperty(type=ParameterSettings)
    action: StringProperty(
        name="Action", description="Which of its actions. Empty for the first", search=_action_names
    )
    text: StringProperty(name="Text", description="What to say")
    sound: PointerProperty(
        name="Sound", description="The line's sound, if you have one", type=bpy.types.Sound
    )
    behaviour: behaviour_name()
    seconds: duration_property()
    speed: number("Speed", "Its speed in this step. 0 for its own", 0.0, 0.0, 8.0)
    after: _agent_property("Start After", "Wait until this agent or crowd has done its action")
    after_step: number("After Step", "The step of its script. 0 for the last", 0, 0, 10_000)
    meanwhile: switch("Go On Meanwhile", "Begin the next step at once, as to wave while walking")
    busy: switch("Busy", "Whoever wants to shake hands, hug or the like waits until it is over")
    share: share_property()
    spread: spread_property()
    pinned: switch("Pin", "Pin this step to a frame. The agent adjusts its pace, or waits")
    frame: number(
        "Frame",
        "A step that goes somewhere arrives at this frame. One that lasts, such as Wait, ends "
        "at it, and the others begin at it",
        *(1, -1_048_574, 1_048_574),
    )


class ObjectBehaviour(bpy.types.PropertyGroup):
    actions: CollectionProperty(type=ActionSettings)
    active_action: IntProperty(name="Action", description="The action to edit", **STILL)
    states: CollectionProperty(type=StateSettings)
    steps: CollectionProperty(type=StepSettings)
    active_step: IntProperty(name="Step", description="The step to edit", **STILL)
    repeats: switch("Repeat", "After the last step, start again")
    refuses: EnumProperty(
        name="Refuses",
        description="What it says no to, when another offers. Shift-click for several",
        items=[
            (n, verb_named(n).label, f"Refuse {verb_named(n).label}", 1 << i)
            for i, n in enumerate(REFUSABLE)
        ],
        options={"ENUM_FLAG"},
    )


class SceneBehaviour(bpy.types.PropertyGroup):
    keyed: CollectionProperty(type=ObjectRow)  # the doors and props that the last bake moved
    order: PointerProperty(type=StepSettings)  # the one to give next, during a run


POINTERS = (
    (bpy.types.Object, POINTER, ObjectBehaviour),
    (bpy.types.Scene, POINTER, SceneBehaviour),
)
