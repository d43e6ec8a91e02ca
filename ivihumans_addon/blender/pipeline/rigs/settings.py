"""Bake settings: `Object.ivihumans_bake` on an agent, and `Scene.ivihumans_bake`."""

from typing import Any, ClassVar

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, Collection, Object, PropertyGroup

from ....core.actions.registry import listed_verbs
from ....core.motion.cues import UPPER_BODY
from ....core.motion.idling.habits import CHOICES, HABITS
from ....core.motion.skeleton import Part
from ....core.motion.style import ADULT, Mood
from ...base.properties.declaring import BLEND_RELATIVE, choice, number, seconds_property, switch
from ...base.properties.objects import ObjectRow
from ...base.properties.verbs import CROWD_SPREAD, ParameterSettings, verb_items
from ...base.scheduling import Scheduled
from ...base.stamps import BAKED
from ...base.timing import start_frame

POINTER = "ivihumans_bake"
GAIT_SETTINGS = ("mood", "mood_strength", "character_age", "arm_swing", "sway", "stoop")


# By the numbers that files of format 1 store, from 1.
_RELEASED = (
    "",
    *[
        "SIT",
        "REACH",
        "PICK_UP",
        "CARRY",
        "PUT_DOWN",
        "POINT",
        "WAVE",
        "NOD",
        "LOOK",
        "EXPRESSION",
        "CLIP",
    ],
)
ACTS = verb_items(sorted(listed_verbs(), key=lambda verb: verb.gesture is None), _RELEASED)
EXPRESSIONS = [
    ("SMILE", "Smile", "Pleased", 1),
    ("LAUGH", "Laugh", "Delighted, with the mouth open", 2),
    ("SAD", "Sad", "Brows raised inside, mouth down", 3),
    ("ANGRY", "Angry", "Brows down, lips pressed", 4),
    ("SURPRISED", "Surprised", "Brows up, eyes and mouth open", 5),
    ("AFRAID", "Afraid", "Eyes wide, mouth stretched", 6),
    ("DISGUSTED", "Disgusted", "Nose wrinkled", 7),
    ("PUZZLED", "Puzzled", "One brow up", 8),
    ("WINK", "Wink", "Half a smile, and one eye shut for a moment", 9),
    ("NEUTRAL", "Neutral", "No feeling", 10),
]
HANDS = [("LEFT", "Left", "The left hand", 0), ("RIGHT", "Right", "The right hand", 1)]
LIBRARIES = [
    ("GENERATED", "Generated", "The built-in gait, which needs no captures", 1),
    ("PACKS", "Packs", "Motion matching from the captures that Get Motions installs", 2),
    ("FOLDER", "Folder", "Motion matching from a folder of BVH, FBX, glTF or .blend files", 3),
]
OWN_LIBRARIES = [("EVERYONE", "As Everyone", "The scene's motion library", 0), *LIBRARIES]
ROLES = [
    ("AUTO", "Automatic", "Its steps, and where it stands or sits, are found", 5),
    ("WALK", "Walk", "Its steps are used, however the body is held", 1),
    ("RUN", "Run", "As Walk, but each member of a crowd draws one of each", 2),
    ("IDLE", "Idle", "Looped while standing", 3),
    ("SIT", "Sit", "Looped while seated", 4),
]
MOODS = [
    (mood.name, mood.name.title(), description, int(mood))
    for mood, description in {
        Mood.NEUTRAL: "This person's own way of walking and standing",
        Mood.CHEERFUL: "A spring in the step, the chin up, and swinging arms",
        Mood.CONFIDENT: "Chest out, and rolling shoulders",
        Mood.RELAXED: "Leaning back, with loose arms and swaying hips",
        Mood.TIRED: "Slumped, with bent knees and dragging feet",
        Mood.SAD: "The head hangs, and the arms hardly move",
        Mood.NERVOUS: "Shoulders up, and stiff arms held in",
        Mood.ANGRY: "Leaning in, with clenched fists",
        Mood.MIXED: "Each person has a mood of their own, mostly a mild one",
    }.items()
]
METHODS = [
    (
        "AUTO",
        "Auto",
        "Rigs for single agents, small crowds and people near the camera. Instances for the rest",
        0,
    ),
    ("RIGS", "Rigs", "A keyframed armature for everyone, with gestures and faces", 1),
    ("INSTANCES", "Instances", "Shared bodies, moved by Geometry Nodes: for thousands", 2),
]
PARTS = [
    (part.name, part.name.replace("_", " ").title(), "Move this part", 1 << part) for part in Part
]


def _is_armature(_owner: Any, obj: Object) -> bool:
    return obj.type == "ARMATURE"


def _is_character(_owner: Any, obj: Object) -> bool:
    return obj.type == "ARMATURE" and BAKED not in obj


def _factor(name: str, description: str) -> Any:
    return number(name, description, 1.0, 0.0, 2.0)


class ClipSource:
    action: PointerProperty(name="Action", description="The motion to play", type=Action)
    rig: PointerProperty(
        name="Made for Rig",
        description="The armature that the action animates. Empty: found by its bones' names",
        type=Object,
        poll=_is_armature,
    )


class StoredClip(ClipSource, PropertyGroup):
    role: choice("Role", "What the action is for", "WALK", *ROLES)


def _set_length(cue: Any, _context: Any) -> None:
    cue.usual_length = False


class StoredCue(ClipSource, Scheduled, PropertyGroup):
    OWN_FIELDS: ClassVar = {
        "hand": "hand",
        "weight": "weight",
        "name": "expression",
        "clip": "action",
    }

    act: choice("Act", "What to do", "WAVE", *ACTS)
    frame: start_frame("When it begins")
    duration: number(
        "Duration",
        "How long it takes, from beginning to end",
        2.0,
        0.2,
        86400,
        soft_max=30,
        precision=1,
        step=10,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
        update=_set_length,
    )
    usual_length: switch("Usual Length", "As long as the clip is, or as the verb usually takes")
    spread: seconds_property(
        "Spread", "A crowd's members start at random within this time", CROWD_SPREAD, soft_max=10
    )
    parameters: PointerProperty(type=ParameterSettings)
    target: PointerProperty(name="Target", description="An object or another agent", type=Object)
    use_point: switch("Aim at a Point", "Give a point instead of an object")
    point: FloatVectorProperty(
        name="Point", description="In the world", subtype="TRANSLATION", options=set()
    )
    hand: choice("Hand", "Which hand", "RIGHT", *HANDS)
    expression: EnumProperty(
        name="Expression", description="What the face shows", items=EXPRESSIONS, options=set()
    )
    parts: EnumProperty(
        name="Parts",
        description="The parts of the body that the clip moves",
        items=PARTS,
        default={part.name for part in UPPER_BODY},
        options={"ENUM_FLAG"},
    )
    weight: number(
        "Weight", "How much of the motion below it replaces", 1.0, 0.0, 1.0, subtype="FACTOR"
    )
    priority: number(
        "Priority",
        "Where gestures want the same part, the higher one wins and equal ones blend",
        0,
        -100,
        100,
    )


def _is_cast(_owner: Any, collection: Collection) -> bool:
    return any(_is_character(None, obj) for obj in collection.all_objects)


def _chosen(settings: Any, _context: Any) -> None:
    """These are off by default only so that a file which was saved without them keeps its look."""
    for name in ("vary", "own_room"):
        if (settings.rig or settings.cast) and not settings.is_property_set(name):
            setattr(settings, name, True)


class _Library:
    library_folder: StringProperty(
        name="Folder",
        description="It is searched, with its subfolders, for BVH, FBX, glTF and .blend files",
        subtype="DIR_PATH",
        options=BLEND_RELATIVE,
    )


class MotionSettings(_Library, PropertyGroup):
    library: choice(
        "Motion Library", "Where this one's motion comes from", "EVERYONE", *OWN_LIBRARIES
    )
    rig: PointerProperty(
        name="Character Rig",
        description="Any humanoid armature. Empty: the built-in human",
        type=Object,
        poll=_is_character,
        update=_chosen,
    )
    cast: PointerProperty(
        name="Cast",
        description="A collection of characters to draw from, unless there is a Character Rig",
        type=Collection,
        poll=_is_cast,
        update=_chosen,
    )
    vary: switch("Vary", "Give the copies of a character other colours and sizes")
    recoloured: number(
        "Recoloured",
        "The share of tops and bottoms that get another colour",
        0.85,
        0.0,
        1.0,
        subtype="FACTOR",
    )
    size_spread: number(
        "Size Spread",
        "The most by which a copy is larger or smaller, as a share of its size",
        0.05,
        0.0,
        0.25,
        step=1,
    )
    own_room: switch("Own Room", "Simulate with the height and the width of the character's mesh")
    match_height: switch("Match Height", "Scale the character to the agent's height")
    mood: choice("Mood", "Shows in how they walk and stand", "NEUTRAL", *MOODS)
    mood_strength: number("Mood Strength", "How plainly the mood shows", 1.0, 0.0, 1.5)
    handrails: choice(
        "Handrails",
        "Who holds the rails of stairs and ramps unasked. Simulate again after changing it",
        "BY_AGE",
        ("BY_AGE", "By Age", "Some people do, and the old most of all", 0),
        ("ALWAYS", "Always", "Everyone goes to a rail that is near their way", 1),
        ("NEVER", "Never", "Only for a Hold Handrail step", 2),
    )
    character_age: number(
        "Character's Age",
        "The age in years that your own character walks as. A built-in human goes by its look",
        int(ADULT),
        3,
        100,
    )
    arm_swing: _factor("Arm Swing", "How far the arms swing, against this person's own way")
    sway: _factor("Sway", "How far the hips sway, against this person's own way")
    stoop: number("Stoop", "Added to the bend of the upper back", 0.0, -0.2, 0.5, subtype="ANGLE")
    idle_life: switch("Idle Life", "Shift weight and take up poses while standing or sitting", True)
    restlessness: _factor("Restlessness", "How far and how often it shifts, against its own way")
    idle_poses: EnumProperty(
        name="Idle Poses",
        description="What it may do without being asked",
        items=[(n, HABITS[n].label, HABITS[n].tooltip, 1 << i) for i, n in enumerate(CHOICES)],
        default=set(CHOICES),
        options={"ENUM_FLAG"},
    )
    clips: CollectionProperty(type=StoredClip)
    active_clip: IntProperty(name="Clip", description="The selected clip", options=set())
    cues: CollectionProperty(type=StoredCue)
    active_cue: IntProperty(name="Cue", description="The selected cue", options=set())


class MappedBone(PropertyGroup):
    """`name` is the canonical joint's."""

    bone: StringProperty(name="Bone", description="The bone that plays this joint")


class StoredMap(PropertyGroup):
    """Kept on the scene, as the armature may be linked and so read-only."""

    rig: PointerProperty(name="Armature", description="Whose bones these are", type=Object)
    joints: CollectionProperty(type=MappedBone)
    active_joint: IntProperty(name="Joint", description="The selected joint", options=set())


class BakedAgent(PropertyGroup):
    """`name` is the agent's id."""

    take_id: StringProperty(name="Take", description="The take that was baked")
    rig: PointerProperty(name="Rig", description="The armature that has the keys", type=Object)
    character: PointerProperty(
        name="Character", description="The author's armature that it is, or copies", type=Object
    )
    look: StringProperty(name="Look", description="A digest of what the built-in human was made of")
    borrowed: CollectionProperty(type=ObjectRow)


class BakeNote(PropertyGroup):
    """`name` tells of something that the last bake could not do."""


class BakeSettings(_Library, PropertyGroup):
    library: choice("Motion Library", "Where people's motion comes from", "GENERATED", *LIBRARIES)
    method: EnumProperty(
        name="Method", description="What the agents become", items=METHODS, options=set()
    )
    tolerance: number(
        "Key Tolerance",
        "How far curves may stray from the motion. Above 1: fewer keys, looser feet",
        1.0,
        0.1,
        10.0,
    )
    set_range: switch(
        "Set Frame Range", "End the scene where the take ends. Off: only lengthen it to fit", True
    )
    maps: CollectionProperty(type=StoredMap)
    baked: CollectionProperty(type=BakedAgent)
    made: CollectionProperty(type=ObjectRow)  # the bake's objects, as against duplicates of them
    leads: CollectionProperty(type=ObjectRow)  # each character, named by the id of who last was it
    strays: CollectionProperty(type=ObjectRow)  # the author's, appended with another bake's keys
    notes: CollectionProperty(type=BakeNote)
    made_from: StringProperty(options={"HIDDEN"})  # JSON: see `note_baked`


def bake_settings(owner: bpy.types.Scene | Object | None) -> Any:
    """A scene's `BakeSettings`, or an agent's `MotionSettings`."""
    return getattr(owner, POINTER)


POINTERS = (
    (bpy.types.Object, POINTER, MotionSettings),
    (bpy.types.Scene, POINTER, BakeSettings),
)
