"""A line as it is said in a take, and the expressions that its smileys ask for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ...random_streams import random_stream
from ..cues import Cue
from .line import SpokenLine, chatter, silent_line
from .wording import smileys_in

_LINGERING = 1.0  # seconds that an expression outlasts its sentence
_GLIMPSE = 0.5  # seconds that it is held past its smiley, when another follows
_FADE = 0.3  # seconds; the face's, which two expressions overlap by


class Smiley(NamedTuple):
    name: str  # of its expression
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Utterance:
    line: SpokenLine
    start: float  # seconds into the take
    end: float  # sooner than the line's own, if it is cut off

    def sentence_around(self, offset: int) -> tuple[float, float]:
        """When the sentence that holds this character, or last came before it, is said."""
        words = self.line.words
        if not words:
            return self.start, self.end - _LINGERING
        first = last = max(sum(word.first < offset for word in words) - 1, 0)
        while first and not words[first - 1].token.ends_sentence:
            first -= 1
        while last < len(words) - 1 and not words[last].token.ends_sentence:
            last += 1
        return self.start + words[first].start, self.start + words[last].end

    def expressions(self) -> list[Smiley]:
        """A smiley colours its sentence, until the next takes over."""
        spans, free = [], self.start - _FADE
        for offset, name in smileys_in(self.line.text):
            start, end = self.sentence_around(offset)
            start = max(start - _FADE, free)
            spans.append((start, min(end, self.end) + _LINGERING, name))
            said = max((word.end for word in self.line.words if word.first < offset), default=0)
            free = max(self.start + said, start + _GLIMPSE)
        spans = [span for span in spans if span[0] < self.end]
        return [
            Smiley(name, start, min(end, following + _FADE))
            for (start, end, name), (following, *_) in pairwise([*spans, (float("inf"), 0, "")])
            if end > start
        ]


def utterances(cues: Iterable[Cue], lines: Mapping[Cue, SpokenLine], seed: int) -> list[Utterance]:
    """One agent's, in order. A line cuts off the one before it, and chatter waits for a line.

    A cue with words but no entry in `lines` is timed by its text.
    """
    spoken = [cue for cue in cues if cue.gesture.speaks]
    worded = []
    for cue in spoken:
        if line := lines.get(cue) or (cue.name and silent_line(cue.name)):
            worded.append(Utterance(line, cue.start, min(cue.end, cue.start + line.seconds)))
    said = list(worded)
    for cue in spoken:
        start = max([cue.start, *(each.end for each in worded if each.start <= cue.start)])
        if not cue.name and cue not in lines and start < cue.end:
            random = random_stream(seed, f"chatter {cue.start:.2f}")
            said.append(Utterance(chatter(cue.end - start, random), start, cue.end))
    said.sort(key=lambda each: each.start)
    following = [each.start for each in said[1:]] + [float("inf")]
    return [
        replace(each, end=min(each.end, limit))
        for each, limit in zip(said, following, strict=False)
        if limit > each.start
    ]
