"""Reading and writing a story as plain text."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from ..problems import AuthoringError
from .conditions import read_precondition, write_precondition
from .markup import read_markup
from .mistakes import Mistakes
from .rows import HEAD, Rows, keyword_of
from .units import ConversationUnit, Line, Name, SceneUnit, Story
from .wording import listed, quoted, seconds_in, unquoted

MOST_CHARACTERS = 200_000
OPENING = "Opening"  # the scene of lines that come before any heading
# What becomes of letters that were read in the wrong encoding.
_GARBLED = re.compile("[\x80-\x84\x86-\x9f\ufffd]|^(?:\xff\xfe|\xfe\xff)")


def read_screenplay(
    text: str, speakers: Collection[str] = (), things: Collection[str] = ()
) -> Story:
    """The names of the scene's agents and objects tell those from words and directions."""
    if len(text) > MOST_CHARACTERS:
        raise AuthoringError(
            f"A screenplay has at most {MOST_CHARACTERS:,} characters, and this has {len(text):,}."
        )
    reader, mistakes = _ScreenplayReader(), Mistakes()
    if garbled := _GARBLED.search(text):
        number = text.count("\n", 0, garbled.start()) + 1
        raise AuthoringError(
            f"Line {number}: letters are garbled, since the screenplay's file was not UTF-8. "
            "Save the file as UTF-8 and open it again."
        )
    for number, row in Rows(text, speakers, things).statements(mistakes):
        with mistakes.at(origin := f"Line {number}"):
            reader.read(row, origin)
    mistakes.raise_any()
    return reader.story()


class _ScreenplayReader:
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
        if not (head := HEAD.fullmatch(row)):
            first, _, rest = row.partition(" ")
            example = f"{first}: {rest[:30]}" if keyword_of(first) else f"Ada: {row[:30]}"
            raise AuthoringError(
                f"this has no speaker or keyword. Write it as '{example}', or begin a note with #."
            )
        key, value = keyword_of(head[1]), head[2]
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
    return (
        quoted(name)
        if keyword_of(name) or name.startswith("#") or name.endswith((")", "\uff09"))
        else name
    )
