"""Have Blender work out a procedural texture. Geometry Nodes has the same nodes as a material."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ...base import changes

PATTERNS = (
    *("TEX_NOISE", "TEX_VORONOI", "TEX_WAVE", "TEX_GRADIENT", "TEX_CHECKER", "TEX_BRICK"),
    *("TEX_MAGIC", "TEX_WHITE_NOISE", "TEX_GABOR"),
)
FUNCTIONS = ("MATH", "VECT_MATH", "VECTOR_ROTATE", "COMBXYZ")


def worked_out(node: Any, output: Any, inputs: dict[str, Array]) -> Array:
    """(n, 3), from (n, 3) or (1, 3) for each input, by its identifier."""
    data, count = bpy.data, max(map(len, inputs.values()))
    with ExitStack() as stack:
        stack.enter_context(changes.unnoticed())
        scene, mesh = data.scenes.new("Pattern"), data.meshes.new("Pattern")
        obj: Any = data.objects.new("Pattern", mesh)
        tree: Any = data.node_groups.new("Pattern", "GeometryNodeTree")
        stack.callback(data.batch_remove, [scene, obj, mesh, tree])
        mesh.vertices.add(count)
        for number, values in enumerate(inputs.values()):
            stored: Any = mesh.attributes.new(str(number), "FLOAT_VECTOR", "POINT")
            whole = np.broadcast_to(values, (count, 3)).astype(np.float32)
            stored.data.foreach_set("vector", whole.ravel())
        _wire(tree, node, output.identifier, list(inputs))
        obj.modifiers.new("Pattern", "NODES").node_group = tree
        scene.collection.objects.link(obj)
        (layer := scene.view_layers[0]).update()
        result = np.empty((count, 3), np.float32)
        obj.evaluated_get(layer.depsgraph).data.vertices.foreach_get("co", result.ravel())
    return result.astype(np.float64)


def _wire(tree: Any, node: Any, output: str, inputs: list[str]) -> None:
    """A twin of the node reads the numbered attributes, and moves each point to its result."""
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", node.bl_idname, "GeometryNodeSetPosition", "NodeGroupOutput")
    first, twin, move, last = map(tree.nodes.new, kinds)
    for setting in node.bl_rna.properties:
        if not setting.is_readonly and setting.identifier not in bpy.types.Node.bl_rna.properties:
            setattr(twin, setting.identifier, getattr(node, setting.identifier))
    sockets = {socket.identifier: socket for socket in twin.inputs}
    for number, identifier in enumerate(inputs):
        stored = tree.nodes.new("GeometryNodeInputNamedAttribute")
        stored.data_type, stored.inputs["Name"].default_value = "FLOAT_VECTOR", str(number)
        tree.links.new(stored.outputs[0], sockets[identifier])
    result = next(socket for socket in twin.outputs if socket.identifier == output)
    tree.links.new(result, move.inputs["Position"])
    tree.links.new(first.outputs[0], move.inputs[0])
    tree.links.new(move.outputs[0], last.inputs[0])
