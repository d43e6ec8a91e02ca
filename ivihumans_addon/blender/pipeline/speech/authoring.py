"""Giving an agent a voice and lines."""

import bpy

from ...base.keywords import stores
from ...base.listing import store_given
from ...base.versions import claim
from ..render.settings import render_settings
from .lines import require_speaker
from .models import model_named
from .settings import SpeechSettings, speech_settings
from .voices import language_code


@stores(SpeechSettings)
def set_voice(
    agent: bpy.types.Object,
    voice: str | None = None,
    *,
    language: str | None = None,
    pitch: float | None = None,
    speed: float | None = None,
    beats: float | None = None,
    model: str | None = None,
    speaker: int | None = None,
) -> None:
    """Change an agent's or a crowd's voice. None changes nothing.

    `model` is the name of an installed neural voice, or "" for one that suits the person.
    """
    require_speaker(agent)
    values = {"voice": voice, "pitch": pitch, "speed": speed, "beats": beats}
    values["language"] = language and language_code(str(language))
    values |= {"model": model and model_named(str(model)).name, "speaker": speaker}
    store_given(speech_settings(agent), values, "The voice of")


def show_subtitles(show: bool = True) -> None:
    """Have movies `show` what is said in the picture. An SRT file is written either way."""
    claim(bpy.context.scene)
    render_settings(bpy.context.scene).subtitles = bool(show)
