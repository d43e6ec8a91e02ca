"""All that authors have stored, as plain values, so that two moments can be compared.

A snapshot maps each scene and object to its values by path. They are found through Blender's own
description of our properties, so new ones join in. Values that are at their defaults are left out.
"""

import hashlib
from functools import cache

import bpy
import numpy as np


def by_name(block):
    return f"{block.id_type.title()} {block.name}"


def by_identity(block):
    """Outlasts renaming and undo, but not opening a file."""
    return f"{block.id_type.title()} #{block.session_uid}"


def snapshot(identify=by_name):
    found = {}
    for scene in bpy.data.scenes:
        values = found[identify(scene)] = _stored(scene, identify)
        values["objects"] = sorted(map(identify, scene.objects))
    for obj in bpy.data.objects:
        # Blender drops the others on saving.
        if obj.users_scene:
            found[identify(obj)] = object_values(obj, identify)
    return found


def object_values(obj, identify=by_name):
    values = _stored(obj, identify)
    if obj.ivihumans.kind != "NONE":
        values["parent"] = obj.parent and identify(obj.parent)
        for name in ("location", "rotation_euler", "scale"):
            values[name] = _plain(getattr(obj, name))
        for attribute in obj.data.attributes if obj.type == "MESH" else ():
            if not attribute.name.startswith("."):
                field = "vector" if attribute.data_type == "FLOAT_VECTOR" else "value"
                values[f"mesh.{attribute.name}"] = [
                    _plain(getattr(each, field)) for each in attribute.data
                ]
    return values


def differences(before, after):
    """A line for each value that is not the same in both."""
    lines = [f"{owner} is gone" for owner in before.keys() - after.keys()]
    lines += [f"{owner} is new" for owner in after.keys() - before.keys()]
    for owner in before.keys() & after.keys():
        old, new = before[owner], after[owner]
        for path in old.keys() | new.keys() if old != new else ():
            was, now = old.get(path, "default"), new.get(path, "default")
            if path == "objects" and was != now:
                lines.append(f"{owner}: objects differ by {sorted(set(was) ^ set(now))}")
            elif was != now:
                lines.append(f"{owner}: {path} was {was!r}, and is {now!r}")
    return sorted(lines)


def _stored(owner, identify):
    values = {}
    for name in _roots(type(owner)):
        if owner.is_property_set(name):
            _gather(getattr(owner, name), name, values, identify)
    return values


@cache
def _roots(kind):
    return [name for name in kind.bl_rna.properties.keys() if name.startswith("ivihumans")]  # noqa: SIM118


@cache
def stored_fields(group):
    """The name, type and default of each property of a group, but for those that are computed."""
    declared = {}
    for base in reversed(group.__mro__):
        declared |= vars(base).get("__annotations__", {})
    return [
        (each.identifier, each.type, default_of(each))
        for each in group.bl_rna.properties
        if each.identifier != "rna_type"
        and "get" not in getattr(declared.get(each.identifier), "keywords", ())
    ]


def default_of(rna):
    if getattr(rna, "is_array", False):
        return _plain(rna.default_array)
    if getattr(rna, "is_enum_flag", False):
        return _plain(rna.default_flag)
    if rna.type == "ENUM" and not rna.enum_items:  # they are listed by a function
        return None
    return _plain(getattr(rna, "default", None))


def _gather(group, path, values, identify):
    for name, kind, default in stored_fields(type(group)):
        if not group.is_property_set(name):
            continue
        value, here = getattr(group, name), f"{path}.{name}"
        if kind == "COLLECTION":
            for index, row in enumerate(value):
                values[f"{here}[{index}]"] = "row"
                _gather(row, f"{here}[{index}]", values, identify)
        elif isinstance(value, bpy.types.ID):
            values[here] = identify(value)
            if isinstance(value, bpy.types.Text):
                values[f"{here}.content"] = _content(value)
        elif isinstance(value, bpy.types.PropertyGroup):
            _gather(value, here, values, identify)
        elif (value := _plain(value)) != default:
            values[here] = value


def _content(text):
    data = text.get("data")
    return hashlib.sha1(data).hexdigest() if isinstance(data, bytes) else text.as_string()


def _plain(value):
    if isinstance(value, float):
        return float(str(np.float32(value)))
    if isinstance(value, set):
        return sorted(value)
    if value is None or isinstance(value, str | int):
        return value
    return [_plain(each) for each in value]
