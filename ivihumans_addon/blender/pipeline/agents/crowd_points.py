"""A crowd's mesh: a person on each vertex, and what sets each apart in point attributes."""

import zlib
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array


class Points(NamedTuple):
    """A row for each person. All but `position` are attributes, which a mesh may lack."""

    position: Array  # (n, 3) in the object's space
    number: Array  # from 1; with the object's id it makes the person's
    heading: Array  # radians, added to the object's
    party: Array  # shared by those who keep together, through all of a mix; 0 for one alone
    slot: Array  # in the party; the lowest leads
    role: Array  # a `Role`
    stature: Array  # metres for a child, or 0
    pace: Array  # a factor on the object's speed; 0 counts as 1
    enters: Array  # seconds after the crowd's delay; 0 for one who is there from the start

    @property
    def digest(self) -> int:
        """Of the layout; never 0."""
        return zlib.crc32(self.position.tobytes() + self.enters.tobytes()) >> 1 | 1


_WHOLE = ("number", "party", "slot", "role")


def write_points(obj: Any, points: Points) -> None:
    """In a mesh of its own, as a linked duplicate may share the old one."""
    old, mesh = obj.data, bpy.data.meshes.new(obj.name)
    mesh.vertices.add(len(points.position))
    mesh.vertices.foreach_set("co", points.position.astype(np.float32).ravel())
    for name in Points._fields[1:]:
        whole = name in _WHOLE
        attribute: Any = mesh.attributes.new(name, "INT" if whole else "FLOAT", "POINT")
        attribute.data.foreach_set("value", getattr(points, name).astype("i4" if whole else "f4"))
    mesh.update()
    obj.data = mesh
    if not old.users:
        bpy.data.meshes.remove(old)
    mesh.name = obj.name


def read_points(obj: Any) -> Points:
    if not obj.data.is_editmode:
        return _read(obj.data)
    # A mesh shows no attributes while it is being edited.
    evaluated = obj.evaluated_get(bpy.context.view_layer.depsgraph)
    try:
        return _read(evaluated.to_mesh())
    finally:
        evaluated.to_mesh_clear()


def _read(mesh: Any) -> Points:
    count = len(mesh.vertices)
    position = np.empty((count, 3), np.float32)
    if count:
        mesh.attributes["position"].data.foreach_get("vector", position.ravel())
    columns = {}
    for name in Points._fields[1:]:
        whole, attribute = name in _WHOLE, mesh.attributes.get(name)
        values = np.zeros(count, np.int32 if whole else np.float32)
        kind = ("POINT", "INT" if whole else "FLOAT")
        if attribute and (attribute.domain, attribute.data_type) == kind:
            attribute.data.foreach_get("value", values)
        columns[name] = values.astype(np.int64 if whole else np.float64)
    columns["number"] = _distinct(columns["number"])
    return Points(position, **columns)


def _distinct(numbers: Array) -> Array:
    """A vertex that the author has added or duplicated is somebody new."""
    new = np.ones(len(numbers), bool)
    new[np.unique(numbers, return_index=True)[1]] = False
    new |= numbers < 1
    numbers[new] = numbers.max(initial=0) + 1 + np.arange(new.sum())
    return numbers
