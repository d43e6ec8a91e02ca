"""Speech settings of an agent or a crowd: a voice, and lines at given frames."""

from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.motion.speech import espeak
from ...base.properties.declaring import number
from ...base.properties.rows import active_item
from ...base.scheduling import Scheduled
from ...base.timing import start_frame
from .models import installed_models, model_languages

POINTER = "ivihumans_speech"

# espeak-ng's variant for each voice that can be chosen.
FEMININE = {"FEMININE_1": "f2", "FEMININE_2": "f3", "FEMININE_3": "f4", "FEMININE_4": "f5"}
MASCULINE = {"MASCULINE_1": "m2", "MASCULINE_2": "m3", "MASCULINE_3": "m4", "MASCULINE_4": "m7"}
VARIANTS = FEMININE | MASCULINE
VOICES = [
    ("AUTO", "Automatic", "One that suits the agent's look, and differs between agents", 0),
    ("SILENT", "Silent", "Lines with no recording make no sound, and are timed by their text", 1),
    *(
        (name, name.title().replace("_", " "), "The same voice, whatever the look", number)
        for number, name in enumerate(VARIANTS, 2)
    ),
]


def _languages(self: Any, context: Any, typed: str) -> list[tuple[str, str]]:
    known = dict.fromkeys(model_languages().values(), "Neural")
    known |= espeak.languages() if espeak.program() else {}
    return [each for each in known.items() if typed.casefold() in " ".join(each).casefold()]


def _models(self: Any, context: Any, typed: str) -> list[str]:
    return [each.name for each in installed_models() if typed.casefold() in each.name.casefold()]


class StoredLine(Scheduled, bpy.types.PropertyGroup):
    frame: start_frame("When the line starts")
    text: StringProperty(
        name="Text", description="What is said. A smiley such as :) or :( sets the expression"
    )
    sound: PointerProperty(
        type=bpy.types.Sound,
        name="Sound",
        description="A recording of the line, to use in place of the agent's voice",
    )


class SpeechSettings(bpy.types.PropertyGroup):
    voice: EnumProperty(
        name="Voice",
        description="Who says the lines that have no recording",
        items=VOICES,
        options=set(),
    )
    model: StringProperty(
        name="Voice Model",
        description="One of the installed voices. If empty, one that suits the person is chosen",
        search=_models,
    )
    speaker: number("Speaker", "Which one, of a neural voice that has several", 0, 0, 9999)
    language: StringProperty(
        name="Language",
        description="A code such as de, fr or en-us. If empty, it goes by the text's alphabet",
        search=_languages,
    )
    pitch: number("Pitch", "From low (-1) to high", 0.0, -1, 1)
    speed: number("Speed", "A factor on the usual pace, for lines with no recording", 1.0, 0.5, 2.0)
    beats: number(
        "Beats",
        "How much free hands and the head move with the speech. At 0 they keep still",
        1.0,
        0.0,
        1.5,
    )
    lines: CollectionProperty(type=StoredLine)
    active_line: IntProperty(name="Line", description="The line that is shown below")


def speech_settings(obj: bpy.types.Object) -> Any:
    return getattr(obj, POINTER)


def active_line(obj: bpy.types.Object) -> Any:
    """The stored line that is selected in the list, if any."""
    settings = speech_settings(obj)
    return active_item(settings.lines, settings.active_line)


POINTERS = ((bpy.types.Object, POINTER, SpeechSettings),)
