"""A bake's sound strips and subtitles. Both are plain Blender data, and need no add-on."""

import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.posing import cues_of
from ....core.motion.cues import Cue
from ....core.motion.speech import espeak
from ....core.motion.speech.line import Audio, SpokenLine
from ....core.motion.speech.subtitles import subtitles_of
from ....core.motion.speech.utterance import Utterance, utterances
from ....core.motion.speech.wording import shown
from ....core.problems import AuthoringError
from ....core.take import Take, Timeline
from ....core.world.scenario import Agent
from ...base.animation_data import strips_of
from ...base.units import take_timeline, timeline
from ..agents.roster import members
from ..keeping.strips import Withdrawn, withdraw_strips
from ..render.worker import SUBTITLES
from .lines import lines_of
from .settings import speech_settings
from .sounds import write_wav

_FADE = 0.03  # seconds over which a line that is cut off dies away
_UNNOTICED = 0.2  # seconds of the end of a line, which are mostly silence
_TOP_CHANNEL = 128  # Blender's


class Sound(NamedTuple):
    label: str
    frame: int
    audio: Audio
    role: str  # by which the next bake knows it


def bake_soundtrack(scene: Any, take: Take) -> list[str]:
    clock = take_timeline(scene, take)
    said, notes = _everything_said(scene, take)
    clear_soundtrack(scene)
    if subtitles := subtitles_of(each for _, each in said):
        scene[SUBTITLES] = [
            {"start": clock.frame(start), "end": clock.frame(end), "text": text}
            for start, end, text in subtitles
        ]
    audible = [(agent, each) for agent, each in said if each.line.audio]
    if audible and not bpy.app.build_options.audaspace:
        return [*notes, "This Blender was built without sound, so the lines are silent."]
    try:
        return notes + _add_strips(scene, audible, clock)
    except OSError as error:
        return [*notes, f"Some lines are silent ({error.strerror}). Make room, and bake again."]


def clear_soundtrack(scene: Any) -> None:
    scene.pop(SUBTITLES, None)
    withdraw_strips(scene)


def _everything_said(scene: Any, take: Take) -> tuple[list[tuple[Agent, Utterance]], list[str]]:
    """Each line with its speaker, in order, and notes for the author."""
    cues: dict[int, list[Cue]] = defaultdict(list)
    for given in cues_of(take):
        if given.cue.name or given.cue.sound:
            cues[take.ids[given.agent]].append(given.cue)
    if not cues:
        return [], []  # without going through a large crowd
    said, notes = {}, []
    for member in members(scene):
        agent = member.agent
        if agent.id not in cues:
            continue
        try:
            lines = lines_of(member.source, cues[agent.id])
        except AuthoringError as error:  # of an agent that was not baked as a rig this time
            notes.append(str(error))
            continue
        cue_ends = {cue.start: min(cue.end, cue.start + it.seconds) for cue, it in lines.items()}
        for each in utterances(lines, lines, agent.id):
            if each.start < take.seconds and each.end > 0:
                # A crowd that says a line together has one voice, and is heard once.
                said.setdefault((each.start, each.line), (agent, each))
                if fault := _fault(each, member.source, cue_ends[each.start], take.seconds):
                    notes.append(f"Agent '{agent.name}': {fault}.")
    return sorted(said.values(), key=lambda pair: pair[1].start), list(dict.fromkeys(notes))[:5]


def _fault(said: Utterance, speaker: Any, cue_end: float, take_end: float) -> str | None:
    """Why a line is not heard in full, where the author would expect it to be."""
    words = f"'{shown(said.line.text)[:30]}'"
    if said.end > take_end + _UNNOTICED:
        return f"the take ends before {words} does. Simulate for longer"
    if said.end < cue_end - _UNNOTICED:
        return f"{words} is cut off by its next line. Start that later"
    return why_silent(said.line, speaker)


def why_silent(line: SpokenLine, speaker: Any) -> str | None:
    if line.audio or not line.words or speech_settings(speaker).voice == "SILENT":
        return None
    words = f"'{shown(line.text)[:30]}'"
    if espeak.program():
        return f"espeak-ng cannot read {words}, so it is silent. Give it a recording"
    return "its lines are silent, as espeak-ng is not installed"


def _add_strips(scene: Any, said: list[tuple[Agent, Utterance]], clock: Timeline) -> list[str]:
    def placed(agent: Agent, each: Utterance) -> Sound:
        frame = math.floor(clock.frame(each.start) + 1e-6)
        label = f"{agent.name}: {shown(each.line.text)}"[:48]
        audio = _as_heard(each, each.start - clock.time(frame))
        return Sound(label, frame, audio, f"{agent.id} {each.line.text}")

    crowded = add_sounds(scene, "line", [placed(*pair) for pair in said])
    if crowded is None:
        return []
    return [f"Too many speak at once at frame {crowded}: later lines have no sound."]


def add_sounds(scene: Any, stem: str, sounds: Sequence[Sound]) -> int | None:
    """A packed strip of the bake's for each sound. They come in order of time.

    Returns the frame at which the channels ran out, if they did.
    """
    if not sounds:
        return None
    strips = strips_of(scene.sequence_editor_create())
    withdrawn, seen = Withdrawn(scene), Counter[str]()
    lowest = 1 + max((strip.channel for strip in strips), default=0)
    free_from = dict.fromkeys(range(lowest, _TOP_CHANNEL + 1), -math.inf)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for number, (label, frame, audio, role) in enumerate(sounds, 1):
            channel = next((c for c, since in free_from.items() if since <= frame), None)
            if channel is None:
                return frame
            free_from[channel] = frame + audio.seconds * timeline(scene).fps + 2
            path = Path(folder, f"{stem} {number:03}.wav")
            write_wav(path, audio)
            strip = strips.new_sound(label, str(path), channel, frame)
            strip.sound.pack()
            strip.sound.filepath = f"//sounds/{path.name}"  # where Unpack would write it
            seen[role] += 1
            withdrawn.hand_over(strip, f"{role} {seen[role]}")
    return None


def _as_heard(utterance: Utterance, delay: float) -> Audio:
    """A strip starts on a whole frame, so the rest of the way is silence."""
    audio = utterance.line.audio
    assert audio is not None
    samples = audio.samples[: max(1, round((utterance.end - utterance.start) * audio.rate))]
    if len(samples) < len(audio.samples):
        left = np.arange(len(samples), 0, -1)[:, None] / audio.rate
        samples = samples * np.minimum(left / _FADE, 1)
    return Audio(np.pad(samples, ((max(round(delay * audio.rate), 0), 0), (0, 0))), audio.rate)
