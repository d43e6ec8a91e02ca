"""Turn a text into a spoken line: from a recording, in a synthetic voice, or silent."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy

from ....core.motion.cues import Cue
from ....core.motion.speech import espeak, piper
from ....core.motion.speech.line import Audio, SpokenLine, heard_line, silent_line
from ....core.motion.speech.listening import hear
from ....core.motion.speech.wording import shown, tokens_in
from ....core.problems import AuthoringError
from ...base.lifetimes import ADD_ON
from ...base.properties import settings_of
from ..agents.finding import require_agent
from ..agents.roster import Member, head_of_mix
from .models import installed_models
from .settings import speech_settings
from .sounds import Recording, read_recording, reference_to
from .voices import Speaker, espeak_voice, neural_voice, speaker_of

LONGEST_TEXT = 2000  # characters


def require_speaker(obj: Any) -> str:
    """How a message names it."""
    require_agent(obj)
    return f"Agent '{settings_of(obj).title}'"


def line_of(agent: bpy.types.Object, text: str, sound: Recording | None = None) -> SpokenLine:
    """How long an agent takes over a `text`, and when it says each word. Nothing is stored.

    `sound` is a recording of it: a path, a Blender sound or the name of one.
    """
    require_speaker(agent)
    return _line(speaker_of(agent), text, sound)


def lines_of(member: Member, cues: Iterable[Cue]) -> dict[Cue, SpokenLine]:
    """For those of the cues that say something, in this person's own voice.

    A run has timed them by their crowd's voice, so one who is slower than that hurries.
    """
    lines, speaker = {}, speaker_of(member.source, member)
    for cue in (cue for cue in cues if cue.gesture.speaks and (cue.name or cue.sound)):
        timers = {member.source, head_of_mix(member.source)}
        allowed = min(line_of(each, cue.name, cue.sound).seconds for each in timers)
        line = _line(speaker, cue.name, cue.sound)
        if line.seconds > allowed + 0.05:
            line = _line(speaker, cue.name, cue.sound, line.seconds / allowed)
        lines[cue] = _listened_to(line) if line.audio and not line.heard else line
    return lines


def why_silent(line: SpokenLine, speaker: Any) -> str | None:
    if line.audio or not line.words or speech_settings(speaker).voice == "SILENT":
        return None
    if espeak.program() or installed_models():
        words = f"'{shown(line.text)[:30]}'"
        return f"no voice can read {words}, so it is silent. Give it a recording"
    return "its lines are silent, as voices are not installed. Press Get Voices, under Speech"


def _line(speaker: Speaker, text: str, sound: Recording | None, hurry: float = 1.0) -> SpokenLine:
    who = require_speaker(speaker.source)
    if not isinstance(text, str):
        raise AuthoringError(f"{who}: a line must be text, not {text!r}.")
    if len(text) > LONGEST_TEXT:
        raise AuthoringError(
            f"{who}: the line '{text[:30]}...' is over {LONGEST_TEXT} characters long. Split it."
        )
    try:
        if reference := reference_to(sound):
            voice = espeak_voice(speaker_of(speaker.source), text)
            return _recorded(text, read_recording(reference), reference, voice)
        is_heard = speaker.choice != "SILENT" and tokens_in(text)
        if is_heard and (voice := neural_voice(speaker, text) or espeak_voice(speaker, text)):
            return _synthesised(text, replace(voice, speed=voice.speed * hurry))
        return silent_line(text, speech_settings(speaker.source).speed * hurry)
    except AuthoringError as error:
        raise AuthoringError(f"{who}: {error}") from error


@ADD_ON.own
@lru_cache(maxsize=256)
def _recorded(text: str, audio: Audio, reference: str, voice: espeak.Voice | None) -> SpokenLine:
    words = [token.text for token in tokens_in(text)]
    ipa = espeak.pronounce(words, voice) if voice and words else None
    return replace(heard_line(text, audio, ipa), sound=reference)


@ADD_ON.own
@lru_cache(maxsize=512)
def _synthesised(text: str, voice: espeak.Voice | piper.Voice) -> SpokenLine:
    if isinstance(voice, piper.Voice):
        return piper.say(text, voice)
    return _recorded(text, espeak.say(text, voice), "", voice)


@ADD_ON.own
@lru_cache(maxsize=512)
def _listened_to(line: SpokenLine) -> SpokenLine:
    """The jaw follows the loudness. Only a bake needs that, and the sound that it takes."""
    assert line.audio
    return replace(line, heard=hear(line.audio.samples[:, 0], line.audio.rate))
