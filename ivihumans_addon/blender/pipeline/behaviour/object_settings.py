"""`Object.ivihumans_behaviour`: an object's actions and states, and an agent's script."""

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty

from ...base.properties.declaring import STILL, choice, number, shown_in_scene_units, switch
from ...base.properties.objects import ObjectRow
from ..smart_objects.action_settings import ActionSettings, StateSettings
from ..smart_objects.settings import POINTER, offering
from .conduct_settings import behaviour_name

VERBS = (
    ("GO_TO", "Go To", "Walk to a key location, an object or an agent", 0),
    ("FOLLOW_CURVE", "Follow Curve", "Walk along a curve", 1),
    ("WAIT", "Wait", "Stand, or stay seated", 2),
    ("USE", "Use", "Do a smart object's action, and first all that it calls for", 3),
    ("LOOK_AT", "Look At", "Turn to an object or an agent", 4),
    ("SAY", "Say", "Speak a line", 5),
    ("FOLLOW", "Follow", "Keep behind someone", 6),
    ("WANDER", "Wander", "Walk from one random point to the next", 7),
    ("DROP", "Drop", "Let what it carries fall, with a crash", 9),
    ("LEAVE", "Leave", "Leave the scene by an exit", 8),
    ("BEHAVIOUR", "Behaviour", "Run what a script has registered", 10),
)
NEED_TARGET = frozenset({"GO_TO", "FOLLOW_CURVE", "USE", "LOOK_AT", "FOLLOW"})
TAKE_TARGET = NEED_TARGET | {"SAY", "LEAVE", "BEHAVIOUR"}


def _action_names(step: "StepSettings", _context: object, _text: str) -> list[str]:
    return [action.name for holder in offering(step.target) for action in holder.actions]


@shown_in_scene_units(speed="VELOCITY")
class StepSettings(bpy.types.PropertyGroup):
    verb: choice("Step", "What to do", "GO_TO", *VERBS)
    target: PointerProperty(
        name="Target", description="Where to go, or what to do it to", type=bpy.types.Object
    )
    action: StringProperty(
        name="Action", description="Which of its actions. Empty for the first", search=_action_names
    )
    text: StringProperty(name="Line", description="What to say")
    sound: PointerProperty(
        name="Recording", description="The line's sound, if you have one", type=bpy.types.Sound
    )
    behaviour: behaviour_name()
    seconds: number(
        "For",
        "How long. At 0, Wander and Follow go on for good, and Use takes the action's own time",
        *(0.0, 0.0, 86400.0),
        unit="TIME_ABSOLUTE",
    )
    speed: number("Speed", "Its speed in this step. 0 for its own", 0.0, 0.0, 8.0)
    pinned: switch("Pin", "Pin this step to a frame. The agent adjusts its pace, or waits")
    frame: number(
        "Frame",
        "A step that goes somewhere arrives at this frame. Wait, Look At, Follow and Wander end "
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


class SceneBehaviour(bpy.types.PropertyGroup):
    keyed: CollectionProperty(type=ObjectRow)  # the doors and props that the last bake moved


CLASSES = (StepSettings, ObjectBehaviour, SceneBehaviour)

POINTERS = (
    (bpy.types.Object, POINTER, ObjectBehaviour),
    (bpy.types.Scene, POINTER, SceneBehaviour),
)
