"""The datablocks that an object's modifiers read."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...base.lifetimes import ADD_ON
from ...base.stamps import BAKED

_SHAPING = (bpy.types.Object, bpy.types.Collection, bpy.types.Texture, bpy.types.NodeTree)
_ID_SOCKETS = ("OBJECT", "COLLECTION")
# By a struct's type.
_pointers: dict[str, list[str]] = ADD_ON.own({})


def node_trees(tree: Any) -> list[Any]:
    """It and the groups within it. None that a bake made."""
    trees = [tree] if tree and BAKED not in tree else []
    for each in trees:
        inner = dict.fromkeys(node.node_tree for node in each.nodes if node.type == "GROUP")
        trees += [group for group in inner if group and group not in trees]
    return trees


def pointed_at(struct: Any) -> Iterator[Any]:
    """The objects, collections and textures that are chosen in a modifier or a constraint."""
    kind = struct.bl_rna
    if kind.identifier not in _pointers:
        _pointers[kind.identifier] = [p.identifier for p in kind.properties if p.type == "POINTER"]
    blocks = (getattr(struct, name) for name in _pointers[kind.identifier])
    return (block for block in blocks if isinstance(block, _SHAPING))


def used_by_modifiers(obj: Any) -> Iterator[Any]:
    """Objects, textures and node trees. A collection is given as its objects."""
    for modifier in obj.modifiers:
        for block in _node_inputs(modifier) if modifier.type == "NODES" else pointed_at(modifier):
            yield from block.all_objects if isinstance(block, bpy.types.Collection) else [block]
    if isinstance(obj.data, bpy.types.Curve):
        yield from filter(None, (obj.data.bevel_object, obj.data.taper_object))


def _node_inputs(modifier: Any) -> Iterator[Any]:
    trees = node_trees(modifier.node_group)
    yield from trees
    sockets = (socket for tree in trees for node in tree.nodes for socket in node.inputs)
    chosen = [socket.default_value for socket in sockets if socket.type in _ID_SOCKETS]
    yield from filter(None, chosen)
    yield from (value for value in node_settings(modifier) if isinstance(value, _SHAPING))


def node_settings(modifier: Any) -> list[Any]:
    """What is set on a Geometry Nodes modifier for each of its group's inputs."""
    items = modifier.node_group.interface.items_tree if modifier.node_group else ()
    names = [item.identifier for item in items if getattr(item, "in_out", "") == "INPUT"]
    if not hasattr(modifier, "properties"):  # before Blender 5.2
        return [modifier.get(name) for name in names]
    inputs = (getattr(modifier.properties.inputs, name, None) for name in names)
    return [getattr(each, "value", None) for each in inputs]
