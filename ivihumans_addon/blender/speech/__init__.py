"""Speech in Blender: voices, recordings, and the sound and subtitles of a bake."""

from typing import Any

import bpy

from . import settings
from .lines import line_of

__all__ = ["line_of"]

CLASSES = settings.CLASSES
PUBLIC = (line_of,)

_Object: Any = bpy.types.Object


def attach() -> None:
    _Object.ivihumans_speech = bpy.props.PointerProperty(type=settings.SpeechSettings)


def detach() -> None:
    del _Object.ivihumans_speech
