"""A line: a text laid out in time, by a recording or by its own length."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from . import listening
from .listening import HOP, SECONDS, Heard
from .phones import Phone, from_ipa, from_spelling, some_syllable
from .wording import Token, smileys_in, tokens_in

_COMMA, _FULL_STOP, _MARGIN = 0.22, 0.42, 0.08  # seconds of silence
_SMILEY_ALONE = 1.5  # seconds
_PHRASES = 12


class Word(NamedTuple):
    text: str
    first: int  # offsets into the line's text
    last: int
    start: float  # seconds into the line
    end: float

    @property
    def token(self) -> Token:
        return Token(self.text, self.first, self.last)


@dataclass(frozen=True, eq=False)
class Audio:
    samples: Array  # (n, channels) float32, -1 to 1
    rate: int  # samples a second

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


@dataclass(frozen=True, eq=False)
class SpokenLine:
    text: str
    seconds: float
    words: tuple[Word, ...]
    phones: Array  # (p,) of `Phone`
    edges: Array  # (p + 1,) the seconds at which they start and end
    audio: Audio | None = None
    heard: Heard | None = None
    sound: str = ""  # what a cue calls its recording, if it has one
    phrases: tuple[tuple[int, float], ...] = ()  # of chatter: each one's number and start

    def time_at(self, offset: int) -> float:
        """When the word at or after this character of the text starts; the end, past the last."""
        return next((word.start for word in self.words if word.last > offset), self.seconds)


def silent_line(text: str, speed: float = 1.0) -> SpokenLine:
    """Timed as it would be said."""
    tokens = tokens_in(text)
    if not tokens:
        seconds = _SMILEY_ALONE if smileys_in(text) else 2 * _MARGIN
        return SpokenLine(text, seconds, (), np.array([Phone.REST]), np.array([0, seconds]))
    return _timed(text, tokens, [from_spelling(token.text) for token in tokens], speed)


def chatter(seconds: float, random: np.random.Generator) -> SpokenLine:
    """Phrases of no language, which go on for at least so long. It has words, but no text."""
    words: list[Word] = []
    phones, edges, phrases, time, number = [], [], [], 0.0, int(random.integers(_PHRASES))
    while time <= max(seconds, 0):
        number = (number + int(random.integers(1, _PHRASES))) % _PHRASES
        phrases.append((number, time))
        line = phrase(number)
        words += [Word(*word[:3], word.start + time, word.end + time) for word in line.words]
        phones.append(line.phones)
        edges.append(line.edges[:-1] + time)
        time += line.seconds + random.uniform(0, 0.25)
    timing = np.concatenate(phones), np.concatenate([*edges, [time]])
    return SpokenLine("", time, tuple(words), *timing, phrases=tuple(phrases))


@cache
def phrase(number: int) -> SpokenLine:
    """Chatter is made of a few of these, so that a crowd's murmur needs only a few sounds."""
    random, count = np.random.default_rng(number), 3 + number % 4
    tokens = [Token(mark, 0, 0) for mark in [""] * (count - 1) + [",."[number % 2]]]
    syllables = [random.integers(99, size=size) for size in random.integers(1, 4, count)]
    sounds = [from_ipa("".join(map(some_syllable, keys))) for keys in syllables]
    return _timed("", tokens, sounds, 0.85)


def heard_line(text: str, audio: Audio, ipa: Sequence[str] | None = None) -> SpokenLine:
    """Timed by its audio. `ipa` says how each token sounds, where that is known.

    If the text cannot be what is said, the lips go by the audio alone.
    """
    tokens = tokens_in(text)
    heard = listening.hear(audio.samples.mean(axis=1), audio.rate)
    sounds = [
        from_ipa(said) or from_spelling(token.text)
        for token, said in zip(tokens, ipa or [""] * len(tokens), strict=True)
    ]
    phones, rests = _in_a_row(sounds)
    pauses = np.zeros(len(phones), bool)
    pauses[[0, -1]] = True
    pauses[rests[1:]] |= np.array([token.ends_clause for token in tokens], bool)
    edges = listening.align(heard, phones, pauses) if tokens else None
    if edges is not None:
        return SpokenLine(
            text, audio.seconds, _words(tokens, rests, edges), phones, edges, audio, heard
        )
    # The words share out the time in which something is said.
    said = np.append(0, np.cumsum(heard.sounding + 1e-6))
    shares = np.append(0, np.cumsum(SECONDS[phones] * (phones != Phone.REST)))
    shares = np.clip(shares / max(shares[-1], HOP), 0.002, 0.998)
    edges = np.interp(shares * said[-1], said, HOP * np.arange(len(said)))
    words = _words(tokens, rests, edges)
    return SpokenLine(text, audio.seconds, words, *listening.recognise(heard), audio, heard)


def _in_a_row(sounds: Sequence[Sequence[Phone]]) -> tuple[Array, Array]:
    """Every word's phones with a REST before, between and after, and the places of those."""
    phones = np.array([Phone.REST, *(each for word in sounds for each in (*word, Phone.REST))])
    return phones, np.flatnonzero(phones == Phone.REST)


def _words(tokens: Sequence[Token], rests: Array, edges: Array) -> tuple[Word, ...]:
    times = zip(edges[rests[:-1] + 1].tolist(), edges[rests[1:]].tolist(), strict=True)
    return tuple(Word(*token, *span) for token, span in zip(tokens, times, strict=True))


def _timed(text: str, tokens: list[Token], sounds: list[list[Phone]], speed: float) -> SpokenLine:
    phones, rests = _in_a_row(sounds)
    lengths = SECONDS[phones] * 1.1
    lengths[rests[1:]] = [
        _FULL_STOP if token.ends_sentence else _COMMA * token.ends_clause for token in tokens
    ]
    lengths[[0, -1]] = _MARGIN
    edges = np.append(0, np.cumsum(lengths)) / speed
    return SpokenLine(text, float(edges[-1]), _words(tokens, rests, edges), phones, edges)
