"""Read and write a `Story` as the panels' lists or as a text block."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.story.markup import Sign, read_markup
from ....core.story.screenplay import OPENING, read_screenplay
from ....core.story.units import (
    VIEWER,
    Check,
    Condition,
    ConversationUnit,
    Line,
    Name,
    Precondition,
    Relation,
    SceneUnit,
    Story,
)
from ....core.story.wording import listed
from ...base.markers import markers
from ...base.properties import settings_of
from .settings import story_settings
from .text_blocks import text_of

_TEXTS = {Check.SAID: "words", Check.PLAYED: "scene", Check.PROPERTY: "property_set"}
_SOUND = re.compile(r"(?i)\s*(?<!\\)\{\s*sound\b[^{}]*\}")


def story_in(scene: bpy.types.Scene, screenplay: str) -> Story:
    speakers = [settings_of(agent).title for agent in markers(scene, "AGENT")]
    return read_screenplay(screenplay, speakers, scene.objects.keys())


def read_story(scene: bpy.types.Scene) -> Story:
    settings = story_settings(scene)
    if settings.source == "PANELS":
        story = _from_panels(settings)
    else:
        story = story_in(scene, text_of(settings.screenplay) if settings.screenplay else "")

    def joined(names: tuple[Name, ...], stored: Any, origin: str) -> tuple[Name, ...]:
        more = (_name(each.object, origin) for each in stored if each.object)
        return tuple(dict.fromkeys((*names, *more)))

    return replace(
        story,
        audience=joined(story.audience, settings.listeners, "Story > Audience"),
        avoid=joined(story.avoid, settings.hazards, "Story > Planning"),
    )


def _name(obj: Any, origin: str) -> Name:
    return Name(settings_of(obj).title if obj else "", origin)


def _from_panels(settings: Any) -> Story:
    scenes, anytime = [], []
    for stored in settings.scenes:
        origin, units = f"Scene '{stored.name}'", []
        for number, each in enumerate(stored.conversations, 1):
            unit = _conversation(each, f"{origin}, unit {number}")
            (anytime if each.anytime and not unit.plain else units).append(unit)
        scenes.append(
            SceneUnit(
                Name(stored.name, origin),
                tuple(units),
                _precondition(stored, origin),
                _name(stored.location, origin),
                stored.cut and bool(stored.location),
                _name(stored.camera, origin),
                stored.stay if stored.use_stay else None,
                Name(stored.next.strip(), origin),
            )
        )
    return Story(tuple(scenes), tuple(anytime))


def _conversation(stored: Any, origin: str) -> ConversationUnit:
    lines = (
        Line(
            _name(line.speaker, f"{origin}, line {number}"),
            f"{line.text} {{sound: {line.sound}}}" if line.sound else line.text,
        )
        for number, line in enumerate(stored.lines, 1)
        if line.text.strip() or line.sound
    )
    question = Name(stored.question.strip(), origin)
    unit = ConversationUnit(
        tuple(lines),
        question,
        tuple(listed(stored.keywords)) if question else (),
        _precondition(stored, origin),
        stored.stay if stored.use_stay else None,
    )
    return unit if unit.plain else replace(unit, next=Name(stored.next.strip(), origin))


def _precondition(owner: Any, origin: str) -> Precondition:
    conditions = []
    for stored in owner.conditions:
        check = Check[stored.check]
        fields: dict[str, Any] = {"text": getattr(stored, _TEXTS[check])} if check in _TEXTS else {}
        if check in (Check.NOTICED, Check.KNOWS, Check.NEAR):
            fields["who"] = VIEWER if stored.by_viewer else _name(stored.who, origin).text
        if "who" in fields or check == Check.PROPERTY:
            fields["subject"] = _name(stored.subject, origin).text
        if check == Check.PROPERTY and stored.relation != "HOLDS":
            fields |= {"relation": Relation[stored.relation], "value": stored.value}
        if check == Check.AFTER:
            fields["value"] = stored.seconds
        joins = {"negated": stored.negated, "alternative": stored.alternative and bool(conditions)}
        conditions.append(Condition(check, origin=origin, **fields, **joins))
    return tuple(conditions)


def store_in_panels(scene: bpy.types.Scene, story: Story) -> None:
    """In place of what they held. Its names must be the scene's own, as a `Play` has them."""
    settings = story_settings(scene)

    def finder(*kinds: str) -> Callable[[str], Any]:
        pools = (scene.objects if kind == "NONE" else markers(scene, kind) for kind in kinds[::-1])
        objects = {settings_of(obj).title: obj for pool in pools for obj in pool}

        def find(name: str) -> Any:
            if name and name not in objects:
                raise AuthoringError(f"The panels cannot name '{name}', which is no object itself.")
            return objects.get(name)

        return find

    person, place, anything = (
        finder("AGENT"),
        finder("KEY_LOCATION"),
        finder("AGENT", "NONE", "KEY_LOCATION"),
    )
    for _, unit in story.units():  # Before anything is lost.
        for line in unit.lines:
            person(line.speaker.text)
    for owner in (*story.scenes, *(unit for _, unit in story.units())):
        for condition in owner.precondition:
            anything(condition.subject)
            person("" if condition.who == VIEWER else condition.who)
    settings.scenes.clear()
    for number, unit in enumerate(story.scenes or [SceneUnit(Name(OPENING))]):
        stored = settings.scenes.add()
        stored.name, stored.cut = unit.name.text, unit.cut
        stored.location, stored.camera = place(unit.location.text), anything(unit.camera.text)
        _store_unit(stored, unit, person, anything)
        for each in (*unit.units, *(story.anytime if number == 0 else ())):
            row = stored.conversations.add()
            row.anytime = any(each is other for other in story.anytime)
            row.question, row.keywords = each.question.text, ", ".join(each.keywords)
            _store_unit(row, each, person, anything)
            for line in each.lines:
                spoken = row.lines.add()
                spoken.speaker, spoken.text = person(line.speaker.text), _SOUND.sub("", line.text)
                spoken.sound = read_markup(line.text).named(Sign.SOUND) * (spoken.text != line.text)
    settings.active_scene = 0
    for rows, names in ((settings.listeners, story.audience), (settings.hazards, story.avoid)):
        rows.clear()
        for obj in dict.fromkeys(_listed_object(scene, name.text) for name in names):
            rows.add().object = obj
    settings.source = "PANELS"


def _listed_object(scene: bpy.types.Scene, name: str) -> Any:
    """A member of a crowd stands for the crowd."""
    titled = {settings_of(obj).title: obj for obj in scene.objects}
    return scene.objects.get(name) or titled.get(name) or titled.get(name.rpartition(".")[0])


def _store_unit(
    stored: Any, unit: SceneUnit | ConversationUnit, person: Any, anything: Any
) -> None:
    stored.next, stored.use_stay = unit.next.text, unit.stay is not None
    if unit.stay is not None:
        stored.stay = unit.stay
    for condition in unit.precondition:
        row = stored.conditions.add()
        row.check, row.relation = condition.check.name, condition.relation.name
        row.negated, row.alternative = condition.negated, condition.alternative
        row.by_viewer, row.subject = condition.who == VIEWER, anything(condition.subject)
        row.who = None if row.by_viewer else person(condition.who)
        if condition.check in _TEXTS:
            setattr(row, _TEXTS[condition.check], condition.text)
        if condition.check == Check.AFTER:
            row.seconds = condition.value
        else:
            value = condition.value
            row.value = value if isinstance(value, str) else f"{value:.9g}"
