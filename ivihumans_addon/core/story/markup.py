"""The markup within a line: `[words|Object|detail]`, `{direction}` and `(stage direction)`."""

import re
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise

from ..motion.speech.wording import FULL_STOPS
from ..problems import AuthoringError
from .directions import Direction, read_direction, read_stage_direction
from .name_lookup import suggestion
from .wording import folded, seconds_in, unquoted


class Sign(Enum):
    INTRODUCTION = "introduction"
    DETAIL = "detail"
    ACTION = "action"  # any verb
    TO = "to"
    AT = "at"
    PAUSE = "pause"
    SOUND = "sound"


REFERRING = (Sign.INTRODUCTION, Sign.DETAIL)
_DEPTHS = {"intro": Sign.INTRODUCTION} | {sign.value: sign for sign in REFERRING}
_OF_THE_LINE = {sign.value: sign for sign in (Sign.TO, Sign.AT, Sign.PAUSE, Sign.SOUND)}
_EXAMPLES = {Sign.TO: "Ben", Sign.AT: "Window", Sign.SOUND: "//hello.wav"}
_FULL_WIDTH = str.maketrans("\uff3b\uff3d\uff5b\uff5d\uff5c", "[]{}|")
_TOKEN = re.compile(
    r"\\(?P<escaped>[\[\]{}()|\\])"
    r"|\[(?P<reference>(?:\\.|[^\[\]{}\\])*)\]"
    r"|\{(?P<direction>[^{}]*)\}"
    r"|(?<![:;='-])[(\uff08](?P<aside>[^()\uff08\uff09\[\]{}\\]*)(?<![:;=-])[)\uff09]"
    r"|(?P<stray>[\[\]{}])"
)
_CLOSERS = "\"'\u201d\u2019\u00bb)\u300d"
# Punctuation, with the quotes and smileys that trail it.
_BREAK = re.compile(
    rf"(?:[{FULL_STOPS},;:][{_CLOSERS}]*\s|[\u3002\uff01\uff1f\uff0c\u3001\uff1b]|\s?[\u2013\u2014]\s)"
    r"\s*(?:[:;]-?[()DOoPp](?:\s+|$))*"
)
_SHORTEST_HALF = 35  # characters of a sentence that are worth saying on the way to its object
_SENTENCE_END = re.compile(rf"[{FULL_STOPS}][{_CLOSERS}]*(\s*\S{{1,3}})?\s*$")
_SMILEY = r"[:;=]-?[()DOoPp]"
_AT_REST = re.compile(
    rf"(?:^|[{FULL_STOPS}][{_CLOSERS}\]]*|\s{_SMILEY})"
    rf"(?:\s*(?:{_SMILEY}|\{{[^{{}}]*\}}|\([^()]*\)))*\s*$"
)
_STAGED_PAUSE = r"(?i)(?:a )?(?:pauses?|beat)(?: (\d+(?:[.,]\d{1,2})?) ?(?:s|seconds?)?)?"


@dataclass(frozen=True)
class Mark:
    sign: Sign
    first: int  # characters into the spoken text
    last: int
    name: str = ""
    seconds: float = 0.0
    loose: bool = False  # from a stage direction, whose name may be of nothing in the scene
    direction: Direction | None = None  # of an action, whose target is `name`

    @property
    def holds_up(self) -> bool:
        return bool(self.direction and self.direction.holds_up)


@dataclass(frozen=True)
class Marked:
    text: str  # as it is spoken
    marks: tuple[Mark, ...] = ()

    def named(self, sign: Sign) -> str:
        return next((mark.name for mark in self.marks if mark.sign == sign), "")

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text))


def ends_sentence(written: str) -> bool:
    """Or has not begun one. Smileys and directions may follow its full stop."""
    return bool(_AT_REST.search(written[-300:]))


def with_reference(written: str, words: str, name: str, detail: bool) -> str:
    """The line with these words tied to an object; or, with no words, its first unmarked ones."""
    masked = _TOKEN.sub(
        lambda token: token[0] if token["aside"] else "\0" * len(token[0]),
        written.translate(_FULL_WIDTH),
    )
    pattern = re.escape(words) if words else r"[^\0\s](?:[^\0]*[^\0\s])?"
    if not (found := re.search(pattern, masked, re.IGNORECASE)):
        what = f"the words '{words}'" if words else "any words"
        raise AuthoringError(f"The line does not have {what}, or they are marked already.")
    fields = [re.sub(r"([\[\]{}|\\])", r"\\\1", field) for field in (found[0], name)]
    if detail or folded(name) in _DEPTHS:
        fields.append("detail" if detail else "introduction")
    return f"{written[: found.start()]}[{'|'.join(fields)}]{written[found.end() :]}"


def read_markup(written: str) -> Marked:
    written, text, marks, done = written.translate(_FULL_WIDTH), "", [], 0

    def extended(more: str) -> str:
        more = re.sub(r"\s+", " ", more)
        return text + (more.lstrip() if text[-1:] in ("", " ") else more)

    for token in _TOKEN.finditer(written):
        text, done = extended(written[done : token.start()]), token.end()
        if token["stray"]:
            stray = token["stray"]
            partner = {"[": "]", "]": "[", "{": "}", "}": "{"}[stray]
            raise AuthoringError(
                f"'{stray}' has no '{partner}' to go with it. "
                f"Add one, or write \\{stray} for the sign itself."
            )
        if token["escaped"]:
            text += token["escaped"]
        elif token["aside"] is not None:
            staged = _stage_direction(token["aside"], len(text))
            if _is_direction(token, text) or any(not mark.name for mark in staged):
                marks += staged
            else:
                text = extended(token[0])
        elif re.fullmatch(r"\(.*\)", token["direction"] or ""):
            marks += _stage_direction(token["direction"][1:-1], len(text))
        elif token["direction"] is not None:
            marks.append(_direction(token["direction"], len(text)))
        else:
            words, name, sign = _reference(token["reference"])
            first, text = len(text), extended(words)
            marks.append(Mark(sign, first, len(text), name))
    return _part(Marked(extended(written[done:]), tuple(marks)), 0, len(written) + 1)


def _reference(inside: str) -> tuple[str, str, Sign]:
    fields = re.findall(r"((?:\\.|[^|\\])*)\|", f"{inside}|")
    fields = [re.sub(r"\\(.)", r"\1", field).strip() for field in fields]
    sign = Sign.INTRODUCTION
    if len(fields) > 1 and folded(fields[-1]) in _DEPTHS:
        sign = _DEPTHS[folded(fields.pop())]
    elif len(fields) == 3:
        mend = suggestion(fields[2], _DEPTHS, "Write 'introduction' or 'detail'.")
        raise AuthoringError(f"'{fields[2]}' is neither an introduction nor a detail. {mend}")
    if len(fields) > 2 or not all(fields):
        raise AuthoringError(f"[{inside}] cannot be read. Write it as [this vase|Vase|detail].")
    return fields[0], unquoted(fields[-1]), sign


def _is_direction(aside: re.Match[str], before: str) -> bool:
    """Round brackets between sentences hold one. Within a sentence they are spoken."""
    goes_on = before and aside.string[aside.end() :].lstrip()[:1].islower()
    return ends_sentence(before) and not goes_on and any(map(str.isalpha, aside["aside"]))


def _stage_direction(inside: str, at: int) -> list[Mark]:
    """Most ask for nothing that an agent can do."""
    inside = " ".join(inside.split()).rstrip(".")
    if found := re.fullmatch(_STAGED_PAUSE, inside):
        return [Mark(Sign.PAUSE, at, at, seconds=seconds_in(found[1] or "1"))]
    if found := re.fullmatch(r"(?i)to (.+)", inside):
        return [Mark(Sign.TO, at, at, unquoted(found[1]), loose=True)]
    if direction := read_stage_direction(inside):
        return [Mark(Sign.ACTION, at, at, direction.target, loose=True, direction=direction)]
    return []


def _direction(inside: str, at: int) -> Mark:
    word, rest = [*re.split(r"\s*[:\uff1a]\s*|\s+", inside.strip(), maxsplit=1), ""][:2]
    if (sign := _OF_THE_LINE.get(folded(word))) is None:
        direction = read_direction(inside, _OF_THE_LINE)
        return Mark(Sign.ACTION, at, at, direction.target, direction=direction)
    if sign == Sign.PAUSE:
        return Mark(sign, at, at, seconds=seconds_in(rest or "1"))
    if not rest:
        example = f"{sign.value} {_EXAMPLES[sign]}"
        raise AuthoringError(f"{{{inside}}} cannot be read. Write it as {{{example}}}.")
    return Mark(sign, at, at, unquoted(rest))


def clauses_of(line: Marked) -> list[Marked]:
    """The line, cut wherever the speaker may have to wait: at a new place, a pause or an action."""
    breaks = [0]
    for found in _BREAK.finditer(line.text):
        if found[0][0] in FULL_STOPS or found.end() - breaks[-1] >= _SHORTEST_HALF:
            breaks.append(found.end())
    cuts, placed, previous = {0}, 0, None
    for mark in line.marks:
        if mark.sign in (Sign.AT, Sign.PAUSE) or mark.holds_up:
            cuts.add(mark.first)
            placed = mark.first
        elif mark.sign in REFERRING:
            if (mark.sign, mark.name) != previous:
                cuts.add(max((at for at in breaks if placed < at <= mark.first), default=0))
            placed, previous = mark.last, (mark.sign, mark.name)
    parts = (_part(line, *span) for span in pairwise([*sorted(cuts), len(line.text) + 1]))
    return [clause for part in parts for clause in _actions_apart(part)]


def _actions_apart(part: Marked) -> list[Marked]:
    """An action that holds up the words is a clause by itself, with the marks before it."""
    ends = [0, *(number for number, mark in enumerate(part.marks, 1) if mark.holds_up)]
    actions = [Marked("", part.marks[first:last]) for first, last in pairwise(ends)]
    rest = Marked(part.text, part.marks[ends[-1] :])
    return [*actions, rest] if rest.text or rest.marks or not actions else actions


def _part(line: Marked, first: int, last: int) -> Marked:
    whole = line.text[first:last]
    text, shift = whole.strip(), first + len(whole) - len(whole.lstrip())

    def within(at: int) -> int:
        return min(max(at - shift, 0), len(text))

    marks = (mark for mark in line.marks if first <= mark.first < last)
    return Marked(
        text, tuple(replace(m, first=within(m.first), last=within(m.last)) for m in marks)
    )
