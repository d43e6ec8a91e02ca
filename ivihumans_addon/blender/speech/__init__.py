"""Speech in Blender: voices, recordings, and the sound and subtitles of a bake."""

from typing import Any

import bpy

from . import settings
from .authoring import add_line, set_voice, show_subtitles
from .lines import line_of
from .soundtrack import Soundtrack

__all__ = ["add_line", "line_of", "set_voice", "show_subtitles"]


CLASSES = settings.CLASSES
FEATURE = Soundtrack()

_Object: Any = bpy.types.Object


def attach() -> None:
    _Object.ivihumans_speech = bpy.props.PointerProperty(type=settings.SpeechSettings)


def detach() -> None:
    del _Object.ivihumans_speech
