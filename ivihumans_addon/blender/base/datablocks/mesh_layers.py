"""Read a mesh's attributes, vertex groups and shape keys as arrays."""

import zlib
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Array

# By Blender's type of attribute: the name of its value, its width and numpy's type.
LAYOUTS = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int8),
    "BOOLEAN": ("value", 1, np.bool_),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "INT16_2D": ("value", 2, np.int32),
    "INT32_2D": ("value", 2, np.int32),
    "QUATERNION": ("value", 4, np.float32),
    "FLOAT4X4": ("value", 16, np.float32),
}


class MeshLayer(NamedTuple):
    kind: str
    domain: str
    values: Array  # (n, width)


def array_of(items: Any, name: str, width: int, dtype: type = np.float32) -> Array:
    values = np.empty((len(items), width), dtype)
    items.foreach_get(name, values.ravel())
    return values


def digest(*arrays: Array) -> int:
    return zlib.crc32(b"".join(each.tobytes() for each in arrays))


def layers_of(mesh: Any) -> dict[str, MeshLayer]:
    """Without Blender's own, such as what is selected."""
    return {
        each.name: MeshLayer(
            each.data_type, each.domain, array_of(each.data, *LAYOUTS[each.data_type])
        )
        for each in mesh.attributes
        if each.data_type in LAYOUTS and (each.name[0] != "." or each.name == ".uv_seam")
    }


def write_layer(mesh: Any, name: str, layer: MeshLayer) -> None:
    attribute = mesh.attributes.get(name)
    if attribute and (attribute.data_type, attribute.domain) != layer[:2]:
        attribute = mesh.attributes.remove(attribute)
    attribute = attribute or mesh.attributes.new(name, layer.kind, layer.domain)
    key, _, dtype = LAYOUTS[layer.kind]
    attribute.data.foreach_set(key, np.ascontiguousarray(layer.values, dtype).ravel())


def topology_of(mesh: Any) -> list[int]:
    corners = array_of(mesh.loops, "vertex_index", 1, np.int32)
    return [len(mesh.vertices), len(mesh.edges), len(mesh.polygons), digest(corners)]


def weights_of(obj: Any) -> dict[str, Array]:
    """(v,) for each vertex group of a mesh object; NaN for a vertex that is not in it."""
    import bmesh

    if not obj.vertex_groups:
        return {}
    table = np.full((len(obj.vertex_groups), len(obj.data.vertices)), np.nan, np.float32)
    mesh = bmesh.new()  # which is read several times as fast as `vertex.groups`
    mesh.from_mesh(obj.data, face_normals=False, vertex_normals=False)
    if layer := mesh.verts.layers.deform.active:
        own = list(map(itemgetter(layer), mesh.verts))
        kind = bmesh.types.BMDeformVert
        groups = np.fromiter(chain.from_iterable(map(kind.keys, own)), np.int64)
        values = np.fromiter(chain.from_iterable(map(kind.values, own)), np.float32)
        rows = np.repeat(np.arange(len(own)), list(map(len, own)))
        known = groups < len(table)
        table[groups[known], rows[known]] = values[known]
    mesh.free()
    return {group.name: row for group, row in zip(obj.vertex_groups, table, strict=True)}


def write_weights(obj: Any, weights: dict[str, Array]) -> None:
    """In place of all its vertex groups."""
    locked = {group.name for group in obj.vertex_groups if group.lock_weight}
    obj.vertex_groups.clear()
    for name, row in weights.items():
        group = obj.vertex_groups.new(name=name)
        group.lock_weight = name in locked
        members = np.flatnonzero(~np.isnan(row))
        members = members[np.argsort(row[members], kind="stable")]
        values, starts = np.unique(row[members], return_index=True)
        for value, alike in zip(values.tolist(), np.split(members, starts[1:]), strict=False):
            group.add(alike.tolist(), value, "REPLACE")


def shapes_of(mesh: Any) -> dict[str, Array]:
    """(v, 3) for each shape key."""
    blocks = mesh.shape_keys.key_blocks if mesh.shape_keys else ()
    return {block.name: array_of(block.points, "co", 3) for block in blocks}
