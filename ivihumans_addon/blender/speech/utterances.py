"""All that one agent says in a bake: the take's cues, and the lines that the author placed."""

from collections.abc import Iterable

from ...core.body.cues import Act, Cue
from ...core.body.speech.line import chatter
from ...core.body.speech.utterance import Utterance
from ...core.body.style import random_stream
from ...core.take import Timeline
from ..agents import Member
from .lines import line_of
from .settings import speech_settings


def utterances_of(member: Member, cues: Iterable[Cue], timeline: Timeline) -> list[Utterance]:
    """In order. One mouth says one thing, so a line cuts off the one before, and any chatter."""
    speaker, spoken = member.source, [cue for cue in cues if cue.act == Act.SPEAK]
    said = []
    for stored in speech_settings(speaker).lines:
        if stored.text or stored.sound:
            line, start = line_of(speaker, stored.text, stored.sound), timeline.time(stored.frame)
            said.append(Utterance(line, start, start + line.seconds))
    for cue in spoken:
        if cue.name or cue.sound:
            line = line_of(speaker, cue.name, cue.sound)
            said.append(Utterance(line, cue.start, min(cue.end, cue.start + line.seconds)))
    lines = list(said)
    for cue in spoken:
        if not (cue.name or cue.sound):
            start = max([cue.start, *(it.end for it in lines if it.start <= cue.start)])
            if start < cue.end:
                random = random_stream(member.agent.id, f"chatter {cue.start:.2f}")
                said.append(Utterance(chatter(cue.end - start, random), start, cue.end))
    said.sort(key=lambda each: each.start)
    following = [each.start for each in said[1:]] + [float("inf")]
    return [
        Utterance(each.line, each.start, min(each.end, next_start))
        for each, next_start in zip(said, following, strict=False)
        if next_start > each.start
    ]
