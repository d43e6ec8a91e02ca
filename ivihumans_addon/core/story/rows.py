"""Join a screenplay's rows, as people type them, into one `Head: text` for each statement."""

import re
from collections.abc import Collection, Iterator

from .markup import ends_sentence
from .mistakes import Mistakes
from .wording import bare, folded, unquoted

KEYWORDS = (
    *("Scene", "When", "At", "Cut to", "Camera", "Stay", "Next"),
    *("Question", "If", "Then", "Audience", "Avoid"),
)
# The colon of a time of day or of a smiley ends no name.
HEAD = re.compile(r"([^:\uff1a\[\]{}]{1,80}?)\s*(?!(?<=\d):\d|(?<=\s):\S)[:\uff1a]\s*(.*)")

_KEYS = {keyword.lower() for keyword in KEYWORDS}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u2060\u200e\u200f"))
_INSIDE = r"[^()\uff08\uff09\[\]{}|]"
_DIRECTION = re.compile(rf"[(\uff08\[]({_INSIDE}+)[)\uff09\]]\.?")
_MANNER = re.compile(rf"(.+?)\s*[(\uff08]({_INSIDE}+)[)\uff09]")  # Ada (smiling)
_NAME = re.compile(r"(?:[\w.'\u2019-]+ ){0,2}[\w.'\u2019-]*\w")

Row = tuple[int, str]  # with the number that Blender's editor shows


def keyword_of(head: str) -> str:
    key = re.sub(r"^(scene|question) \d+$", r"\1", folded(head))
    return key if key in _KEYS else ""


class Rows:
    """`speakers` and `things` are the scene's names, which settle what a bare row is."""

    def __init__(self, text: str, speakers: Collection[str], things: Collection[str]) -> None:
        self._rows = _whole_directions(list(_split(text)))
        self._speakers, self._things = set(map(bare, speakers)), things
        heads = (HEAD.fullmatch(row) for _, row in self._rows)
        self._known = self._speakers | {bare(unquoted(head[1])) for head in heads if head}

    def statements(self, mistakes: Mistakes) -> Iterator[Row]:
        start, held = 0, ""
        for index, (number, row) in enumerate(self._rows):
            said = _speech_in(held)
            if direction := self._direction(index, said):
                held += f" {direction}" if said is not None else ""
            elif said == "" and not row:
                continue
            elif said != "" and self._is_name(index, said, mistakes):
                yield from [(start, held)] * bool(held)
                start, held = number, self._without_manner(f"{row}:")
            elif (said == "" and self._is_speech(row)) or (
                said is not None and _runs_on(held, row)
            ):
                held += f" {row}"
            else:
                yield from [(start, held)] * bool(held)
                start, held = number, "" if row.startswith("#") else self._without_manner(row)
        yield from [(start, held)] * bool(held)

    def _after(self, index: int) -> Iterator[str]:
        return (self._rows[later][1] for later in range(index + 1, len(self._rows)))

    def _direction(self, index: int, said: str | None) -> str:
        """As markup, if the row is one and not an aside or a reference that a line has wrapped."""
        if not (found := _DIRECTION.fullmatch(self._rows[index][1])):
            return ""
        if said is not None:
            following = next(self._after(index), "")
            if not ends_sentence(said) and following[:1].islower() and not HEAD.match(following):
                return ""
            if found[0][0] == "[" and bare(found[1]) in map(bare, self._things):
                return ""
        return f"{{({found[1]})}}"

    def _is_name(self, index: int, said: str | None, mistakes: Mistakes) -> bool:
        """Whether the row is a speaker's name, with the line below it."""
        number, row = self._rows[index]
        manner = _MANNER.fullmatch(row)
        name = unquoted(manner[1] if manner and bare(row) not in self._speakers else row)
        if not row or row.startswith("#") or HEAD.match(row) or keyword_of(row.split()[0]):
            return False
        words = next((e for e in self._after(index) if e and not _DIRECTION.fullmatch(e)), "")
        has_words = bool(words) and not (HEAD.fullmatch(words) or words.startswith("#"))
        is_known = bare(name) in self._known
        if said is None or ends_sentence(said):
            looks_so = _NAME.fullmatch(name) and not (name[0].islower() or words[:1].islower())
            return is_known or bool(looks_so and has_words)
        stands_out = name.isupper() and not said.isupper()
        if not (is_known and has_words) or (words[0].islower() and not stands_out):
            return False
        if not stands_out:
            mistakes.add(
                f"Line {number}",
                f"'{row}' may be the next speaker, or the rest of the line above. "
                "Put a colon after it, or move it up.",
            )
        return True

    def _is_speech(self, row: str) -> bool:
        """Though it has a colon, as "Look: a vase" has."""
        if not (self._speakers and (head := HEAD.fullmatch(self._without_manner(row)))):
            return False
        is_speaker = bare(unquoted(head[1])) in self._speakers
        return not (is_speaker or keyword_of(head[1]) or row.startswith("#"))

    def _without_manner(self, row: str) -> str:
        """`Ada (smiling): Hello` as `Ada: {(smiling)} Hello`."""
        head = HEAD.fullmatch(row)
        manner = head and bare(head[1]) not in self._speakers and _MANNER.fullmatch(head[1])
        if not (head and manner) or keyword_of(manner[1]):
            return row
        return f"{manner[1]}: {{({manner[2]})}} {head[2]}".strip()


def _split(text: str) -> Iterator[Row]:
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        for row in line.translate(_INVISIBLE).splitlines() or [""]:
            yield number, row.strip()


def _whole_directions(rows: list[Row]) -> list[Row]:
    """One that is wrapped over several rows is joined."""
    joined: list[Row] = []
    for number, row in reversed(rows):
        if re.fullmatch(rf"[(\uff08\[]{_INSIDE}+", row):
            for count in range(1, min(len(joined), 10) + 1):
                parts = [row, *(each for _, each in joined[: -count - 1 : -1])]
                if all(parts) and _DIRECTION.fullmatch(whole := " ".join(parts)):
                    row, joined[-count:] = whole, []
                    break
        joined.append((number, row))
    return joined[::-1]


def _speech_in(statement: str) -> str | None:
    """What a speaker has said so far, without the directions that end it. None for a keyword's."""
    head = HEAD.fullmatch(statement)
    if not head or keyword_of(head[1]):
        return None
    said = head[2]
    while said.endswith(")}") and "{(" in said:
        said = said.rpartition("{(")[0].rstrip()
    return said


def _runs_on(before: str, row: str) -> bool:
    if not row or row.startswith("#"):
        return False
    if sum(map(before.count, "[{")) > sum(map(before.count, "]}")) and re.match(r"[^[{]*[]}]", row):
        return True
    # "Scene Hall" is a heading that has lost its colon.
    is_heading = keyword_of(row.split()[0]) and row[0].isupper() and row[-1].isalnum()
    return not (HEAD.fullmatch(row) or (is_heading and not before[-1].isalnum()))
