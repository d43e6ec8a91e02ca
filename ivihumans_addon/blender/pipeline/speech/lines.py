"""Turn a text into a spoken line: from a recording, in a synthetic voice, or silent."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy

from ....core.cast.look import Body
from ....core.motion.cues import Cue
from ....core.motion.speech import espeak
from ....core.motion.speech.espeak import Voice
from ....core.motion.speech.line import Audio, SpokenLine, heard_line, silent_line
from ....core.motion.speech.wording import tokens_in
from ....core.problems import AuthoringError
from ....core.random_streams import random_stream
from ...base.lifetimes import ADD_ON
from ...base.properties import settings_of
from ..agents.finding import require_agent
from ..human.building import look_of
from .settings import FEMININE, MASCULINE, VARIANTS, speech_settings
from .sounds import Recording, read_recording, reference_to

LONGEST_TEXT = 2000  # characters


def require_speaker(obj: Any) -> str:
    """How a message names it."""
    require_agent(obj)
    return f"Agent '{settings_of(obj).title}'"


def line_of(agent: bpy.types.Object, text: str, sound: Recording | None = None) -> SpokenLine:
    """How long an agent takes over a `text`, and when it says each word. Nothing is stored.

    `sound` is a recording of it: a path, a Blender sound or the name of one.
    """
    who = require_speaker(agent)
    if not isinstance(text, str):
        raise AuthoringError(f"{who}: a line must be text, not {text!r}.")
    if len(text) > LONGEST_TEXT:
        raise AuthoringError(
            f"{who}: the line '{text[:30]}...' is over {LONGEST_TEXT} characters long. Split it."
        )
    try:
        voice, settings = voice_of(agent), speech_settings(agent)
        voice = voice if voice and espeak.can_read(text, voice) else None
        if reference := reference_to(sound):
            return _recorded(text, read_recording(reference), reference, voice)
        if voice is None or settings.voice == "SILENT" or not tokens_in(text):
            return silent_line(text, settings.speed)
        return _synthesised(text, voice)
    except AuthoringError as error:
        raise AuthoringError(f"{who}: {error}") from error


def lines_of(speaker: bpy.types.Object, cues: Iterable[Cue]) -> dict[Cue, SpokenLine]:
    """For those of the cues that say something."""
    spoken = (cue for cue in cues if cue.gesture.speaks and (cue.name or cue.sound))
    return {cue: line_of(speaker, cue.name, cue.sound) for cue in spoken}


def language_code(stated: str) -> str:
    """From a code or a name, in any letter case. Without espeak-ng it cannot be checked."""
    language = stated.strip().lower().replace("_", "-")
    if not language or not espeak.program() or language in espeak.languages():
        return language
    for code, name in espeak.languages().items():
        if name.lower() == language:
            return code
    raise AuthoringError(
        f"espeak-ng has no language '{stated}'. Choose one under Agents > Acting > Speech."
    )


def voice_of(speaker: bpy.types.Object) -> Voice | None:
    """None where espeak-ng is not installed."""
    if not espeak.program():
        return None
    settings, agent_id = speech_settings(speaker), settings_of(speaker).agent.id
    variant, pitch = VARIANTS.get(settings.voice), settings.pitch
    if variant is None:
        look, random = look_of(speaker, agent_id), random_stream(agent_id, "voice")
        child = look.age < 13
        variants = FEMININE if child or look.body == Body.FEMININE else MASCULINE
        variant = str(random.choice(list(variants.values())))
        pitch = min(max(pitch + random.uniform(-0.25, 0.25) + 0.6 * child, -1), 1)
    return Voice(language_code(settings.language), variant, pitch, settings.speed)


@ADD_ON.own
@lru_cache(maxsize=256)
def _recorded(text: str, audio: Audio, reference: str, voice: Voice | None) -> SpokenLine:
    words = [token.text for token in tokens_in(text)]
    ipa = espeak.pronounce(words, voice) if voice and words else None
    return replace(heard_line(text, audio, ipa), sound=reference)


@ADD_ON.own
@lru_cache(maxsize=256)
def _synthesised(text: str, voice: Voice) -> SpokenLine:
    return _recorded(text, espeak.say(text, voice), "", voice)
