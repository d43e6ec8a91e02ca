"""Cutting lines into subtitles."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from .line import Word
from .utterance import Utterance
from .wording import shown

_ROW = 42  # characters, where a wide one counts as two
_LONGEST = 7.0  # seconds
_READING = 0.6  # seconds that one stays after its last word


class Subtitle(NamedTuple):
    start: float  # seconds into the take
    end: float
    text: str  # its rows, with a line break between


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _pieces(text: str, words: list[Word]) -> Iterator[list[Word]]:
    """Runs of words that fit two rows, cut at the end of a sentence or a clause if possible."""
    fits = _width(shown(text[words[0].first : words[-1].last])) <= 2 * _ROW - 8
    if len(words) == 1 or (fits and words[-1].end - words[0].start <= _LONGEST):
        yield words
        return

    def awkwardness(cut: int) -> float:
        token = words[cut - 1].token
        return abs(cut / len(words) - 0.5) - 0.3 * token.ends_clause - 0.3 * token.ends_sentence

    cut = min(range(1, len(words)), key=awkwardness)
    yield from _pieces(text, words[:cut])
    yield from _pieces(text, words[cut:])


def _rows(text: str, words: list[Word]) -> str:
    first, last = words[0].first, words[-1].last
    whole = shown(text[first:last])
    if _width(whole) <= _ROW or len(words) == 1:
        return whole

    def rows(cut: int) -> tuple[str, str]:
        return shown(text[first : words[cut].first]), shown(text[words[cut].first : last])

    def awkwardness(cut: int) -> tuple[bool, int]:
        widest = max(map(_width, rows(cut)))
        return widest > _ROW or not words[cut - 1].token.ends_clause, widest

    return "\n".join(rows(min(range(1, len(words)), key=awkwardness)))


def subtitles_of(utterances: Iterable[Utterance]) -> list[Subtitle]:
    """In order, and never overlapping: what is said at once is shown together."""
    said = []
    for each in utterances:
        text, until = each.line.text, each.end - each.start
        words = [word for word in each.line.words if word.start < until and text]
        for piece in _pieces(text, words) if words else ():
            start, end = each.start + piece[0].start, each.start + min(piece[-1].end, until)
            said.append(Subtitle(start, end, _rows(text, piece)))
    said.sort()
    starts = [each.start for each in said]
    for index, each in enumerate(said):
        following = min((start for start in starts if start >= each.end), default=float("inf"))
        said[index] = each._replace(end=min(each.end + _READING, following))
    subtitles = []
    for start, end in pairwise(sorted({time for each in said for time in each[:2]})):
        if texts := dict.fromkeys(each.text for each in said if each.start <= start < each.end):
            subtitles.append(Subtitle(start, end, "\n".join(texts)))
    return subtitles
