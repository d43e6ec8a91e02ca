"""A body's pieces as skinned meshes."""

import json
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.look import Finish
from ....core.cast.model import Piece
from ....core.cast.shading import GRAIN, REST
from ....core.cast.skinning import vertex_groups
from ....core.motion.face_names import SHAPES
from ...base.datablocks.mesh_layers import MeshLayer, write_layer, write_weights
from ...base.meshes import write_faces
from ...base.stamps import BAKED, PAINTS
from .materials import material_for

UV_MAP = "UVMap"


def new_mesh(name: str, piece: Piece, finish: Finish, unit_scale: float) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    write_faces(mesh, piece.points / unit_scale, piece.corners, piece.sizes)
    _paint(mesh, piece, finish)
    for label, uvs in ((UV_MAP, piece.uvs), (GRAIN, piece.grain)):
        if uvs is not None:
            layer = mesh.uv_layers.new(name=label, do_init=False)
            layer.uv.foreach_set("vector", np.ascontiguousarray(uvs, np.float32).ravel())
    if piece.uvs is not None:
        write_layer(mesh, REST, MeshLayer("FLOAT_VECTOR", "POINT", piece.points))
    for label, values in piece.attributes.items():
        kind = "FLOAT" if values.ndim == 1 else "FLOAT_COLOR"
        write_layer(mesh, label, MeshLayer(kind, "POINT", values))
    return mesh


def new_skinned(
    name: str, piece: Piece, finish: Finish, rig: bpy.types.Object, unit_scale: float
) -> tuple[Any, dict[str, Array]]:
    """The object, which is in no collection yet, and its vertex groups."""
    obj = bpy.data.objects.new(name, new_mesh(name, piece, finish, unit_scale))
    obj.parent = rig
    write_weights(obj, groups := vertex_groups(piece.weights))
    modifier: Any = obj.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig
    if piece.shapes is not None:
        _add_shapes(obj, piece.points, piece.shapes, unit_scale)
    return obj, groups


def _paint(mesh: Any, piece: Piece, finish: Finish) -> None:
    slots = np.zeros(len(piece.shadings), np.int32)
    worn: dict[Any, list[str]] = {}
    for slot in sorted(np.unique(piece.slots).tolist(), key=piece.paints.__getitem__):
        material = material_for(piece.shadings[slot], finish)
        if material not in worn:
            mesh.materials.append(material)
        paint = piece.paints[slot]
        # Each name must be its own, or the next bake would take one slot for another.
        before = piece.paints[:slot].count(paint)
        worn.setdefault(material, []).append(f"{paint.name} {before + 1}" if before else paint.name)
        slots[slot] = list(worn).index(material)
    mesh[PAINTS] = json.dumps(list(worn.values()))
    write_layer(mesh, "material_index", MeshLayer("INT", "FACE", slots[piece.slots]))


def _add_shapes(obj: Any, points: Array, shapes: Array, unit_scale: float) -> None:
    obj.shape_key_add(name="Basis", from_mix=False)
    targets = (points.astype(np.float32) + shapes) / np.float32(unit_scale)
    for name, target in zip(SHAPES, targets, strict=True):
        key: Any = obj.shape_key_add(name=name, from_mix=False)
        key.points.foreach_set("co", target.astype(np.float32, copy=False).ravel())
        key.value = 0.0
    obj.data.shape_keys[BAKED] = True
