"""Making smart objects, and giving them values."""

import difflib
import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.world.senses import PropertySet, Value
from ...base.arguments import plain_value
from ...base.properties.senses import sense_settings
from ...base.versions import claim
from .colours import material_values, parse_colour, visual_values
from .keyed_values import has_steps, key_step
from .object_settings import note_edit
from .profiles import editable, read_sets


def tag(obj: bpy.types.Object, /, **properties: Any) -> None:
    """Make a smart object that holds these values: `tag(pot, smell="coffee", loudness=60)`.

    Each of `properties` is the name of a property set, with underscores for spaces; None removes
    the value. `colour` (or `color`) sets the four visual values from a name, "#rrggbb", (r, g, b)
    or "material". `see_through` lets sight pass or, if false, blocks it; None leaves that to the
    materials. With no keywords the object is just perceivable.
    """
    overrules, see_through = "see_through" in properties, properties.pop("see_through", None)
    values = _checked(obj, properties)
    editable(bpy.context.scene)
    settings = sense_settings(obj)
    settings.smart = True
    if overrules:
        settings.see_through = bool(see_through)
        settings.opaque = see_through is not None and not see_through
    for name, value in values.items():
        rows = _rows(obj, name)
        if value is not None and has_steps([settings.holds[index] for index in rows]):
            _key_value(obj, name, value, -math.inf)
            continue
        for index in reversed(rows[value is not None :]):
            remove_value(obj, index)
        if value is not None:
            row = settings.holds[rows[0]] if rows else settings.holds.add()
            row.name, row.held = name, True
            setattr(row, "text" if isinstance(value, str) else "number", value)


def key_tag(obj: bpy.types.Object, frame: int, /, **properties: Any) -> None:
    """Keyframe a change: the object holds `properties`, as for `tag`, from this frame on."""
    values = _checked(obj, properties)
    if not isinstance(frame, int):
        raise AuthoringError(f"A change of '{obj.name}' needs a whole frame, not {frame!r}.")
    tag(obj)
    for name, value in values.items():
        _key_value(obj, name, value, frame)


def _key_value(obj: bpy.types.Object, name: str, value: Value | None, frame: float) -> None:
    holds = sense_settings(obj).holds
    rows = _rows(obj, name)
    same = [i for i in rows if not isinstance(value, str) or holds[i].text == value]
    # Even with no value, so that a change that is keyed before this one ends here.
    if not same:
        row, same = holds.add(), [len(holds) - 1]
        row.name, row.held = name, False
        if value is not None:
            setattr(row, "text" if isinstance(value, str) else "number", value)
        rows += same
    chosen = None if value is None else holds[same[-1]]
    key_step([holds[i] for i in rows], chosen, None if isinstance(value, str) else value, frame)


def untag(obj: bpy.types.Object) -> None:
    """Make an object plain scenery. Its values count again if it is tagged again."""
    require_taggable(obj)
    claim(bpy.context.scene)
    sense_settings(obj).smart = False


def smart_objects() -> list[bpy.types.Object]:
    """The objects that are tagged."""
    return [obj for obj in bpy.context.scene.objects if sense_settings(obj).smart]


def tags_of(obj: bpy.types.Object) -> dict[str, Value]:
    """The values that an object holds at the current frame, by property set."""
    if not isinstance(obj, bpy.types.Object):
        raise AuthoringError(f"Only an object holds values, not {obj!r}.")
    held = held_values(obj, read_sets(bpy.context.scene))
    return {name: plain_value(value) for name, value in held.items()}


def remove_value(obj: bpy.types.Object, index: int) -> None:
    holds = sense_settings(obj).holds
    if obj.animation_data:
        holds[index].retired = True
    else:
        holds.remove(index)
    note_edit()


def held_values(obj: bpy.types.Object, sets: Iterable[PropertySet]) -> dict[str, Value]:
    """What it holds at the current frame. A value from a deleted set counts for nothing."""
    settings, is_text = sense_settings(obj), {each.name: each.text for each in sets}
    rows = [row for row in settings.holds if row.held and not row.retired and row.name in is_text]
    values = {row.name: row.text if is_text[row.name] else row.number for row in rows}
    return values if settings.smart else {}


def _rows(obj: bpy.types.Object, name: str) -> list[int]:
    rows = enumerate(sense_settings(obj).holds)
    return [index for index, row in rows if row.name == name and not row.retired]


def require_taggable(obj: Any) -> None:
    if not isinstance(obj, bpy.types.Object):
        raise AuthoringError(f"Only an object can be tagged, not {obj!r}.")
    if obj.library:
        raise AuthoringError(
            f"'{obj.name}' is linked from another file. Tag it there, or parent it to an empty "
            "and tag that."
        )


def find_set(scene: bpy.types.Scene, keyword: str) -> PropertySet:
    def plain(name: str) -> str:
        return name.casefold().replace(" ", "_")

    sets = read_sets(scene)
    exact = [each for each in sets if each.name == keyword]
    for each in exact or sets:
        if plain(each.name) == plain(keyword):
            return each
    close = difflib.get_close_matches(keyword, [each.name for each in sets], 1)
    mend = f"Did you mean '{close[0]}'?" if close else "Add it under Objects > Property Sets."
    raise AuthoringError(f"This scene has no property set '{keyword}'. {mend}")


def _checked(obj: bpy.types.Object, properties: Mapping[str, Any]) -> dict[str, Value | None]:
    require_taggable(obj)
    scene, values = bpy.context.scene, {}
    names = {each.name for each in read_sets(scene)}
    colours = [key for key in ("colour", "color") if key in properties and key not in names]
    for colour in (properties[key] for key in colours):
        from_material = isinstance(colour, str) and colour == "material"
        visual = material_values(obj) if from_material else visual_values(parse_colour(colour))
        values |= {name: value for name, value in visual.items() if name in names}
    for keyword, value in properties.items():
        if keyword in colours:
            continue
        each = find_set(scene, keyword)
        is_number = isinstance(value, Real) and math.isfinite(value) and abs(float(value)) < 1e30
        if value is not None and not (isinstance(value, str) if each.text else is_number):
            wanted = "text" if each.text else "a finite number"
            raise AuthoringError(f"'{obj.name}': {each.name} must be {wanted}, not {value!r}.")
        values[each.name] = value if each.text or value is None else float(value)
    return values
