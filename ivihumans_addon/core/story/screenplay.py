"""Reading and writing a story as plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..problems import AuthoringError
from .conditions import read_precondition, write_precondition
from .markup import read_markup
from .mistakes import Mistakes
from .units import ConversationUnit, Line, Name, SceneUnit, Story
from .wording import folded, listed, quoted, seconds_in, unquoted

MOST_CHARACTERS = 200_000
KEYWORDS = (
    *("Scene", "When", "At", "Cut to", "Camera", "Stay", "Next"),
    *("Question", "If", "Then", "Audience", "Avoid"),
)
OPENING = "Opening"  # the scene of lines that come before any heading
_KEYS = {keyword.lower() for keyword in KEYWORDS}
# The colon of a time of day or of a smiley ends no name.
_HEAD = re.compile(r"([^:\uff1a\[\]{}]{1,80}?)\s*(?!(?<=\d):\d|(?<=\s):\S)[:\uff1a]\s*(.*)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u2060\u200e\u200f"))


def read_screenplay(text: str) -> Story:
    if len(text) > MOST_CHARACTERS:
        raise AuthoringError(
            f"A screenplay has at most {MOST_CHARACTERS:,} characters, and this has {len(text):,}."
        )
    reader, mistakes = _Reader(), Mistakes()
    for number, row in _rows(text):
        with mistakes.at(origin := f"Line {number}"):
            reader.read(row, origin)
    mistakes.raise_any()
    return reader.story()


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """With the number that Blender's editor shows. A row that only runs on is joined on."""
    start, held = 0, ""
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        for row in map(str.strip, line.translate(_INVISIBLE).splitlines() or [""]):
            if _runs_on(held, row):
                held += f" {row}"
                continue
            if held:
                yield start, held
            start, held = number, "" if row.startswith("#") else row
    if held:
        yield start, held


def _runs_on(before: str, row: str) -> bool:
    head = _HEAD.fullmatch(before)
    if not (head and row) or _key(head[1]) or row.startswith("#"):
        return False
    if sum(map(before.count, "[{")) > sum(map(before.count, "]}")) and re.match(r"[^[{]*[]}]", row):
        return True
    # "Scene Hall" is a heading that has lost its colon.
    is_heading = _key(row.split()[0]) and row[0].isupper() and row[-1].isalnum()
    return not (_HEAD.fullmatch(row) or (is_heading and not before[-1].isalnum()))


def _key(head: str) -> str:
    key = re.sub(r"^(scene|question) \d+$", r"\1", folded(head))
    return key if key in _KEYS else ""


class _Reader:
    def __init__(self) -> None:
        self.audience: list[Name] = []
        self.avoid: list[Name] = []
        self.anytime: list[ConversationUnit] = []
        self.scenes: list[tuple[SceneUnit, list[ConversationUnit]]] = []
        self.units: list[ConversationUnit] | None = None  # its last is the one being written
        self.headed = False  # a scene heading has been read
        self.place = ""  # from an "At:" among lines, for the next of them

    def story(self) -> Story:
        scenes = (replace(scene, units=tuple(units)) for scene, units in self.scenes)
        return Story(tuple(scenes), tuple(self.anytime), tuple(self.audience), tuple(self.avoid))

    def read(self, row: str, origin: str) -> None:
        if not (head := _HEAD.fullmatch(row)):
            first, _, rest = row.partition(" ")
            example = f"{first}: {rest[:30]}" if _key(first) else f"Ada: {row[:30]}"
            raise AuthoringError(
                f"this has no speaker or keyword. Write it as '{example}', or begin a note with #."
            )
        key, value = _key(head[1]), head[2]
        if not key:
            self._speak(Name(unquoted(head[1]), origin), value)
            return
        if key == "scene":
            value = value or head[1]
        if not value and key != "then":
            raise AuthoringError(f"nothing follows '{head[1]}:'. Complete it, or remove it.")
        if self.place:
            place, self.place = self.place, ""
            raise AuthoringError(f"'At: {place}' above has no line to go with. Add one after it.")
        self._heed(key, value, origin)

    def _heed(self, key: str, value: str, origin: str) -> None:
        name, unit = Name(unquoted(value), origin), self.units[-1] if self.units else None
        match key:
            case "audience" | "avoid":
                getattr(self, key).extend(Name(each, origin) for each in listed(value))
            case "scene":
                self.scenes.append((SceneUnit(name), []))
                self.units, self.headed = None, True
            case "when":
                self._set_scene(key, precondition=read_precondition(value, origin))
            case "camera":
                self._set_scene(key, camera=name)
            case "at" if unit:
                self.place = name.text
            case "at" | "cut to":
                self._set_scene(key, location=name, cut=key != "at")
            case "question":
                question, _, keywords = value.replace("\uff5c", "|").partition("|")
                if not unquoted(question):
                    raise AuthoringError("the question is missing. Write it before the '|'.")
                asked = Name(unquoted(question), origin)
                self._begin(ConversationUnit(question=asked, keywords=tuple(listed(keywords))))
            case "if" if unit and unit.question and not (unit.lines or unit.precondition):
                self._set_unit(precondition=read_precondition(value, origin))
            case "if":
                self._begin(ConversationUnit(precondition=read_precondition(value, origin)))
            case "then" if value:
                raise AuthoringError("'Then:' stands alone. Put what follows it on the next line.")
            case "then":
                self._begin(ConversationUnit())
            case "stay" if unit:
                self._set_unit(stay=seconds_in(value))
            case "stay":
                self._set_scene(key, stay=seconds_in(value))
            case "next" if unit and not unit.plain:
                self._set_unit(next=name)
            case "next":
                self._set_scene(key, next=name)

    def _speak(self, speaker: Name, text: str) -> None:
        if not text:
            raise AuthoringError(f"'{speaker.text}' says nothing. Write the line after the colon.")
        unit = self.units[-1] if self.units else None
        if unit is None or (unit.plain and unit.lines and unit.stay is not None):
            self._begin(ConversationUnit())
        assert self.units
        text, self.place = f"{{at {self.place}}} {text}" if self.place else text, ""
        self._set_unit(lines=(*self.units[-1].lines, Line(speaker, text)))
        read_markup(text)

    def _scene(self) -> tuple[SceneUnit, list[ConversationUnit]]:
        if not self.scenes:
            self.scenes.append((SceneUnit(Name(OPENING, "Line 1")), []))
        return self.scenes[-1]

    def _begin(self, unit: ConversationUnit) -> None:
        self.units = self._scene()[1] if self.headed or unit.plain else self.anytime
        self.units.append(unit)

    def _set_unit(self, **values: Any) -> None:
        assert self.units
        self.units[-1] = replace(self.units[-1], **values)

    def _set_scene(self, key: str, **values: Any) -> None:
        scene, units = self._scene()
        if units and key != "next":
            raise AuthoringError(
                f"'{key.capitalize()}:' belongs to a scene's heading. Move it under 'Scene:'"
                + (", or write 'If:' for some lines alone." if key == "when" else ".")
            )
        if getattr(scene, next(iter(values))):
            raise AuthoringError(f"scene '{scene.name.text}' has this already. Remove one of them.")
        self.scenes[-1] = replace(scene, **values), units


def write_screenplay(story: Story) -> str:
    """Text that reads back as the same story."""
    rows = [
        f"{key}: {_list_of(name.text for name in names)}"
        for key, names in (("Audience", story.audience), ("Avoid", story.avoid))
        if names
    ]
    for unit in story.anytime:
        rows += ["", *_unit_rows(unit)]
    for scene in story.scenes:
        rows += ["", f"Scene: {scene.name.text}"]
        rows += _rows_of(
            ("When", write_precondition(scene.precondition)),
            ("Cut to" if scene.cut else "At", scene.location.text),
            ("Camera", scene.camera.text),
            ("Stay", "" if scene.stay is None else f"{scene.stay:g}"),
            ("Next", scene.next.text),
        )
        for number, unit in enumerate(scene.units):
            rows += ["", *["Then:"] * (unit.plain and (number > 0 or not unit.lines))]
            rows += _unit_rows(unit)
    return "\n".join(rows).lstrip() + "\n"


def _list_of(items: Iterable[str]) -> str:
    return ", ".join(item if listed(item) == [item] else quoted(item) for item in items)


def _rows_of(*pairs: tuple[str, str]) -> list[str]:
    return [f"{key}: {value}" for key, value in pairs if value]


def _unit_rows(unit: ConversationUnit) -> list[str]:
    keywords = f" | {_list_of(unit.keywords)}" if unit.keywords else ""
    head = _rows_of(
        ("Question", unit.question.text and unit.question.text + keywords),
        ("If", write_precondition(unit.precondition)),
    )
    body = _rows_of(
        *((_speaker(line.speaker.text), line.text) for line in unit.lines),
        ("Stay", "" if unit.stay is None else f"{unit.stay:g}"),
        ("Next", unit.next.text),
    )
    return head + [("    " if head else "") + row for row in body]


def _speaker(name: str) -> str:
    return quoted(name) if _key(name) or name.startswith("#") else name
