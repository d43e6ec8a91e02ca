"""Baking the changing walls: one mesh of every wall that ever stood, and when it did.

A Geometry Nodes modifier on the level's walls shows those of the current frame, so the file plays
without the add-on.
"""

from typing import Any

import bpy
import numpy as np

from ....core.take import Take
from ....core.whiteboard.history import RECORD, History
from ...base.datablocks.replacing import discard_unused, successor
from ...base.datablocks.states import differences, record, state_of
from ...base.stamps import BAKED
from ...base.units import take_timeline
from .settings import board_settings
from .solids import is_built, joined, mesh_of, placed, prism, site_of

_MODIFIER = "IViHumans Changing Walls"
_EVER = 2e6  # frames, past Blender's range


def is_baked(board: Any) -> bool:
    modifier = board.walls and board.walls.modifiers.get(_MODIFIER)
    return bool(modifier and modifier.node_group)


def bake_walls(scene: bpy.types.Scene, take: Take) -> list[str]:
    board = board_settings(scene)
    if RECORD not in take.records:
        clear_walls(scene)
        return []
    if not is_built(scene, board) or len(board.floor.data.vertices) != 4:
        clear_walls(scene)
        return ["The board's changing walls are not baked: its level is gone or reshaped."]
    history = History.of(take.records[RECORD])
    starts, ends, outlines = zip(*history.spans(), strict=True)
    shapes = [prism(each) for each in outlines]
    mesh = mesh_of("Changing Walls", placed(joined(shapes), site_of(scene, board).to_walls))
    clock = take_timeline(scene, take)

    def frames(times: Any) -> Any:
        return np.clip(clock.frame(np.asarray(times)) - 0.01, -_EVER, _EVER).astype(np.float32)

    for name, times in (("first_frame", starts), ("end_frame", ends)):
        values = np.repeat(frames(times), [len(shape.vertices) for shape in shapes])
        mesh.attributes.new(name, "FLOAT", "POINT").data.foreach_set("value", values)
    for material in board.walls.data.materials:
        mesh.materials.append(material)
    holder = bpy.data.objects.new("Changing Walls", mesh)
    holder[BAKED] = mesh[BAKED] = True
    record(tree := _player(holder, float(frames(min(starts)))))
    if not (modifier := board.walls.modifiers.get(_MODIFIER)):
        modifier = board.walls.modifiers.new(_MODIFIER, "NODES")
        # First, so that the author's own modifiers work on these walls too.
        board.walls.modifiers.move(len(board.walls.modifiers) - 1, 0)
    last = modifier.node_group
    modifier.node_group = successor(last, tree, {}) if last and BAKED in last else tree
    discard_unused(each for each in (last, tree) if each and BAKED in each)
    return []


def _player(holder: Any, first_frame: float) -> Any:
    tree: Any = bpy.data.node_groups.new(_MODIFIER, "GeometryNodeTree")
    tree[BAKED], tree.is_modifier = True, True
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")

    def node(kind: str, *inputs: Any, **options: Any) -> Any:
        added = tree.nodes.new(kind)
        added.location = 180 * len(tree.nodes), -150 * (len(tree.nodes) % 3)
        for name, value in options.items():
            setattr(added, name, value)
        for socket, value in zip(added.inputs, inputs, strict=False):
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, socket)
            else:
                socket.default_value = value
        return added.outputs

    frame = node("GeometryNodeInputSceneTime")["Frame"]

    def reached(limit: Any) -> Any:
        if isinstance(limit, str):
            limit = node("GeometryNodeInputNamedAttribute", limit, data_type="FLOAT")[0]
        return node("ShaderNodeMath", frame, limit, operation="GREATER_THAN")[0]

    standing = node(
        "ShaderNodeMath", reached("first_frame"), reached("end_frame"), operation="SUBTRACT"
    )
    every = node("GeometryNodeObjectInfo", holder)["Geometry"]
    now = node("GeometryNodeSeparateGeometry", every, standing[0])[0]
    built = node("NodeGroupInput")[0]
    shown = node("GeometryNodeSwitch", reached(first_frame), built, now, input_type="GEOMETRY")
    node("NodeGroupOutput", shown[0])
    return tree


def clear_walls(scene: bpy.types.Scene) -> None:
    board = board_settings(scene)
    if not is_baked(board):
        return
    modifier = board.walls.modifiers[_MODIFIER]
    stack = board.walls.modifiers
    tree, modifier.node_group = modifier.node_group, None
    plain = stack.new(_MODIFIER, "NODES")
    is_plain = modifier == stack[0] and not differences(state_of(modifier), state_of(plain))
    stack.remove(plain)
    if is_plain:  # Otherwise it waits, empty, with the author's settings and in its place.
        stack.remove(modifier)
    discard_unused([tree] if tree and BAKED in tree else [])
