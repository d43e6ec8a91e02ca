"""Story settings of a scene, and of the objects that the story shows."""

from contextlib import suppress
from math import pi
from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ....core.problems import AuthoringError
from ....core.story.activation import Planning
from ...base.properties.declaring import active_index, choice, number, shown_in_scene_units, switch
from .text_blocks import restore_rows
from .unit_settings import StoredScene, active, marks

LONGEST_QUESTION = 500  # characters
POINTER = "ivihumans_story"

_USUAL = Planning()
CAMERAS = [
    ("OFF", "Off", "Film with your own cameras", 0),
    ("PAN", "Pan and Zoom", "Stay where your camera is, and keep speaker and object in frame", 1),
    ("CUT", "Follow and Cut", "Go along with the tour, and cut to each new place", 2),
]
# The direction of each side, in the object's own space.
FRONTS = {
    "MINUS_Y": (0, -1, 0),
    "Y": (0, 1, 0),
    "MINUS_X": (-1, 0, 0),
    "X": (1, 0, 0),
    "Z": (0, 0, 1),
}


def _number(field: str, name: str, description: str, least: float, most: float) -> Any:
    return number(name, description, getattr(_USUAL, field), least, most)


def _band(field: str, name: str) -> Any:
    return FloatVectorProperty(
        name=name,
        description="The angle that the object fills for the speaker: activation rises from the "
        "first to the second, is full up to the third, and is gone at the fourth",
        size=4,
        default=getattr(_USUAL, field),
        min=0.001,
        max=pi,
        unit="ROTATION",
        step=100,
        precision=0,
        options=set(),
    )


@shown_in_scene_units(
    easy_walk="LENGTH", longest_walk="LENGTH", stand_off="LENGTH", least_radius="LENGTH"
)
class PlanningSettings(PropertyGroup):
    enabled: switch(
        "Enable Planning",
        "Choose where to stand for each clause, and keep out of the viewer's view. "
        "If off, speakers go to key locations only",
        True,
    )
    introduction: _band("introduction", "Introduction")
    detail: _band("detail", "Detail")
    easy_walk: _number("easy_walk", "Easy Walk", "A walk up to this long costs nothing", 0, 1000)
    longest_walk: _number(
        "longest_walk", "Longest Walk", "A walk this long or longer scores nothing", 0.1, 1000
    )
    alpha: _number("alpha", "Alpha", "At 1 only apparent size counts; at 0, only walking", 0, 1)
    decay: _number(
        "decay", "Decay", "How much each key location counts, beside the one before it", 0, 1
    )
    look_ahead: _number("look_ahead", "Look Ahead", "The key locations that are planned", 1, 30)
    candidates: _number("candidates", "Candidates", "The positions tried at each of them", 1, 100)
    stand_off: _number("stand_off", "Stand-off", "The least distance from an object", 0, 100)
    least_radius: _number(
        "least_radius", "Least Radius", "A smaller object is approached as if this large", 0, 100
    )
    breaks_ties: switch("Break Ties", "Of paths that score the same, take the shortest", True)
    stages: switch("Staging", "Prefer positions in the viewer's sight, beside the object", True)


class StoredListener(PropertyGroup):
    object: PointerProperty(
        type=Object,
        name="Listener",
        description="An agent or a crowd that follows the tour",
        poll=marks("AGENT", "CROWD"),
    )


class StoredHazard(PropertyGroup):
    object: PointerProperty(
        type=Object, name="Avoided", description="An object or a key location to keep away from"
    )


class StoredQuestion(PropertyGroup):
    frame: IntProperty(name="Frame", description="When the viewer asks it", options=set())
    text: StringProperty(name="Text", description="What the viewer says")


class StoredMistake(PropertyGroup):
    line: IntProperty(name="Line", description="Of the screenplay, or 0")


def _restore_rows(settings: Any, _context: Any) -> None:
    if settings.screenplay:
        with suppress(AuthoringError):  # Check Story reports it.
            restore_rows(settings.screenplay)


class StorySettings(PropertyGroup):
    source: choice(
        "Source",
        "Where the story is written",
        "PANELS",
        ("PANELS", "Panels", "Build the story from lists", 0),
        ("SCREENPLAY", "Screenplay", "Write the story in a text block", 1),
    )
    screenplay: PointerProperty(
        type=bpy.types.Text,
        name="Screenplay",
        description="The text block with the story",
        update=_restore_rows,
    )
    scenes: CollectionProperty(type=StoredScene)
    active_scene: active_index("Scene")
    listeners: CollectionProperty(type=StoredListener)
    active_listener: active_index("Listener")
    hazards: CollectionProperty(type=StoredHazard)
    active_hazard: active_index("Avoided")
    questions: CollectionProperty(type=StoredQuestion)
    active_question: active_index("Question")
    viewer: PointerProperty(
        type=Object,
        name="Viewer",
        description="The agent to whom the story is told. If empty, it is told to the camera, or "
        "to the viewport during a live run",
        poll=marks("AGENT"),
    )
    camera: EnumProperty(
        name="Automatic Camera",
        description="A camera that the bake adds, which keeps speaker and object in frame",
        items=CAMERAS,
        options=set(),
    )
    planning: PointerProperty(type=PlanningSettings)
    show_plan: switch(
        "Show Plan", "Draw the candidate positions, their activations and the chosen path"
    )
    mistakes: CollectionProperty(type=StoredMistake)  # as last checked
    # The scene's camera before a bake bound others to markers.
    own_camera: PointerProperty(type=Object)


class ShowingSettings(PropertyGroup):
    front: choice(
        "Front",
        "The side from which a speaker shows this object",
        "ANY",
        ("ANY", "Any Side", "Wherever it can be seen from", 0),
        *(
            (key, key.replace("MINUS_", "-"), "Along this axis of the object's own", value)
            for value, key in enumerate(FRONTS, 1)
        ),
    )
    spread: number(
        "Spread",
        "How wide that side is, from one edge to the other",
        2 * pi / 3,
        0.0,
        2 * pi,
        subtype="ANGLE",
    )


def list_owner(scene: bpy.types.Scene, noun: str) -> Any:
    """What holds the list of a noun, such as "scene" or "line", if there is anything."""
    settings = story_settings(scene)
    unit = active(settings, "scene")
    return {"conversation": unit, "line": active(unit, "conversation")}.get(noun, settings)


def story_settings(owner: bpy.types.Scene | Object | None) -> Any:
    """A scene's `StorySettings`, or an object's `ShowingSettings`."""
    return getattr(owner, POINTER)


POINTERS = (
    (bpy.types.Object, POINTER, ShowingSettings),
    (bpy.types.Scene, POINTER, StorySettings),
)
