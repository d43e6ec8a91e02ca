"""Giving an agent a voice and lines."""

from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base.arguments import check_ranges
from ...base.keywords import stores
from ...base.versions import claim
from ..render.settings import render_settings
from .lines import language_code, require_speaker
from .settings import VOICES, SpeechSettings, speech_settings


@stores(SpeechSettings)
def set_voice(
    agent: bpy.types.Object,
    voice: str | None = None,
    *,
    language: str | None = None,
    pitch: float | None = None,
    speed: float | None = None,
    beats: float | None = None,
) -> None:
    """Change an agent's or a crowd's voice. None changes nothing."""
    who = require_speaker(agent)
    numbers = {"pitch": pitch, "speed": speed, "beats": beats}
    given: dict[str, Any] = {name: value for name, value in numbers.items() if value is not None}
    check_ranges(SpeechSettings, who, **given)
    if voice is not None:
        names = [item[0] for item in VOICES]
        if str(voice).upper() not in names:
            raise AuthoringError(f"{who}: a voice is one of {', '.join(names)}, not {voice!r}.")
        given["voice"] = voice.upper()
    if language is not None:
        given["language"] = language_code(str(language))
    claim(bpy.context.scene)
    for name, value in given.items():
        setattr(speech_settings(agent), name, value)


def show_subtitles(show: bool = True) -> None:
    """Have movies `show` what is said in the picture. An SRT file is written either way."""
    claim(bpy.context.scene)
    render_settings(bpy.context.scene).subtitles = bool(show)
