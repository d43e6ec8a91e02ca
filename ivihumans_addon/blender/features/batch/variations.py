"""The settings that a batch can vary, by name. Their values are data, and are never evaluated.

A scene's setting is named like "ground.max_step", and an object's like "Ana:speed".
"""

import difflib
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.problems import AuthoringError
from ...base.properties import settings_of
from ...base.restoring import set_until_exit
from ...base.stamps import BAKED
from ...pipeline.agents.look_settings import look_settings
from ...pipeline.feature import features
from ...pipeline.scenery.animated import comes_and_goes, moves_itself
from ...pipeline.senses.profiles import editable
from ...pipeline.smart_objects.settings import behaviour_settings

Value = bool | int | float | str

_AGENT = ("speed", "height", "delay", "loop", "any_exit", "senses")
_SWITCHES = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


@dataclass(frozen=True)
class Setting:
    holder: Any
    key: str
    axis: int | None = None
    store_all: Callable[..., object] | None = None  # as in `Variables`

    @property
    def rna(self) -> Any:
        return self.holder.bl_rna.properties[self.key]

    @property
    def value(self) -> Value:
        """As it is typed: an angle is in degrees."""
        stored = getattr(self.holder, self.key)
        stored = stored if self.axis is None else stored[self.axis]
        return float(f"{stored * self._scale:.6g}") if self.rna.type == "FLOAT" else stored

    @property
    def _scale(self) -> float:
        return math.degrees(1) if self.rna.unit == "ROTATION" else 1.0

    def read(self, name: str, text: str) -> Value:
        """What Blender would clamp or round is refused."""
        rna, text = self.rna, text.strip()
        if rna.type == "BOOLEAN":
            value, wanted = _SWITCHES.get(text.lower()), "on or off"
        elif rna.type == "ENUM":
            keys = rna.enum_items.keys()
            value, wanted = text.upper() if text.upper() in keys else None, " or ".join(keys)
        else:
            value = _number(int if rna.type == "INT" else float, text)
            wanted = "a whole number" if rna.type == "INT" else "a number"
            low, high = rna.hard_min, rna.hard_max
            if high < 1e30:
                wanted += f" from {low * self._scale:.7g} to {high * self._scale:.7g}"
            stored = value is not None and value / self._scale
            if not low <= (np.float32(stored) if rna.type == "FLOAT" else stored) <= high:
                value = None
        if value is None:
            raise AuthoringError(f"The setting '{name}' takes {wanted}, not '{text}'.")
        return value

    def store(self, value: Any, undoing: ExitStack) -> None:
        value = value / self._scale if self.rna.type == "FLOAT" else value
        if self.axis is not None:
            parts = list(getattr(self.holder, self.key))
            undoing.callback(setattr, self.holder, self.key, parts)
            setattr(self.holder, self.key, [*parts[: self.axis], value, *parts[self.axis + 1 :]])
            return
        set_until_exit(undoing, self.holder, self.key, value)
        if hasattr(self.holder, switch := f"use_{self.key}"):
            set_until_exit(undoing, self.holder, switch, True)


class Variation(NamedTuple):
    name: str
    values: list[Value]


def as_typed(value: Value) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else str(value).removesuffix(".0")


def scene_variables(scene: bpy.types.Scene) -> dict[str, Setting]:
    own = settings_of(scene)
    return dict(
        [
            *_chosen("", own, "pre_roll"),
            *_all("ground.", own.ground),
            *_of_features("", scene),
            *_rows("profiles.", editable(scene).profiles),
        ]
    )


def object_variables(obj: bpy.types.Object) -> dict[str, Setting]:
    if obj.library or BAKED in obj:
        return {}
    own, behaviour = settings_of(obj), behaviour_settings(obj)
    prefix, found = f"{own.title}:", []
    if own.kind in ("AGENT", "CROWD"):
        found += _chosen(prefix, own.agent, *_AGENT)
    found += _of_features(prefix, obj)
    if own.kind in ("AGENT", "CROWD"):
        found += _all(f"{prefix}look.", look_settings(obj))
        found += _rows(f"{prefix}steps.", behaviour.steps)
    elif own.kind in ("KEY_LOCATION", "LINK"):
        found += _all(prefix, own.link if own.kind == "LINK" else own.key_location)
    elif own.kind == "NONE":
        found += _chosen(prefix, own, "footing")
        found += [] if comes_and_goes(obj) else _chosen(prefix, obj, "hide_render")
        found += _rows(f"{prefix}actions.", behaviour.actions)
    if not moves_itself(obj):
        found += [
            (f"{prefix}location.{a}", Setting(obj, "location", n)) for n, a in enumerate("xyz")
        ]
        if obj.rotation_mode == "XYZ":
            found += [(f"{prefix}rotation.z", Setting(obj, "rotation_euler", 2))]
    return dict(found)


def find_setting(name: str) -> Setting:
    scene = bpy.context.scene
    owners = [obj for obj in scene.objects if name.startswith(f"{settings_of(obj).title}:")]
    # A key location may have the title of a mesh, and then it is the one that is meant.
    owners.sort(key=lambda obj: settings_of(obj).kind != "NONE")
    known = {key: each for obj in owners for key, each in object_variables(obj).items()}
    if name in (known := known or scene_variables(scene)):
        return known[name]
    title, colon, _ = name.rpartition(":")
    if colon and not owners:
        titles = [settings_of(obj).title for obj in scene.objects]
        raise AuthoringError(f"The scene has no object '{title}'.{_suggestion(title, titles)}")
    hint = _suggestion(name, list(known)) or " The Batch panel's + lists those that there are."
    raise AuthoringError(f"There is no setting '{name}' to vary.{hint}")


def read_variation(name: str, values: str) -> Variation:
    """`values` are parted by commas."""
    if not (name := name.strip()):
        raise AuthoringError(f"Give a setting and its values, as Ana:speed=1,1.5, not '{values}'.")
    setting = find_setting(name)
    return Variation(name, list(dict.fromkeys(setting.read(name, v) for v in values.split(","))))


def apply_settings(typed: Mapping[str, str]) -> None:
    """Give each named setting its value. Features' come last, as they may build on the rest."""
    found = {name: find_setting(name) for name in typed}
    values = [(each, each.read(name, typed[name])) for name, each in found.items()]
    later: dict[Any, dict[str, Value]] = {}
    with ExitStack() as undoing:
        for setting, value in values:
            if setting.store_all:
                later.setdefault((setting.store_all, setting.holder), {})[setting.key] = value
            else:
                setting.store(value, undoing)
        bpy.context.view_layer.update()
        for (store_all, holder), given in later.items():
            store_all(holder.id_data, **given)
        for feature in features():
            feature.prepare(bpy.context)
        undoing.pop_all()


def _number(kind: type, text: str) -> float | None:
    try:
        number = kind(text)
    except ValueError:
        return None
    return number if abs(number) < 1e30 else None


def _suggestion(wrong: str, names: list[str]) -> str:
    ending = f".{wrong.rpartition(':')[2]}".casefold()
    near = [name for name in names if name.casefold().endswith(ending)]
    near = near[:3] or difflib.get_close_matches(wrong, names, 1, 0.75)
    return f" Did you mean {' or '.join(map(repr, near))}?" if near else ""


def _of_features(prefix: str, owner: Any) -> Iterator[tuple[str, Setting]]:
    for each in (each for feature in features() for each in feature.variables(owner)):
        named = prefix + each.prefix
        found = (
            _all(named, each.group) if each.keys is None else _chosen(named, each.group, *each.keys)
        )
        yield from ((name, replace(one, store_all=each.store_all)) for name, one in found)


def _chosen(prefix: str, holder: Any, *keys: str) -> list[tuple[str, Setting]]:
    return [(prefix + key, Setting(holder, key)) for key in keys]


def _rows(prefix: str, rows: Any) -> Iterator[tuple[str, Setting]]:
    """Each by its name, or else by its place from 1."""
    names = [row.name for row in rows]
    for number, row in enumerate(rows, 1):
        name = row.name if row.name and names.count(row.name) == 1 else number
        yield from _all(f"{prefix}{name}.", row)


def _all(prefix: str, group: Any) -> Iterator[tuple[str, Setting]]:
    for rna in group.bl_rna.properties:
        key = rna.identifier
        is_switch = key.startswith("use_") and hasattr(group, key.removeprefix("use_"))
        if rna.is_hidden or is_switch or key.startswith("active_") or key.endswith("_shown"):
            continue
        if rna.type == "COLLECTION" and key != "linked":
            yield from _rows(f"{prefix}{key}.", getattr(group, key))
        elif rna.type == "POINTER" and isinstance(getattr(group, key), bpy.types.PropertyGroup):
            yield from _all(f"{prefix}{key}.", getattr(group, key))
        elif (rna.type == "ENUM" and rna.enum_items and not rna.is_enum_flag) or (
            rna.type in ("BOOLEAN", "INT", "FLOAT") and not rna.is_array
        ):
            yield prefix + key, Setting(group, key)
