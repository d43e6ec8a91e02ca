"""The court's objects, from the L-system's meshes. Their own space is in metres."""

from typing import Any

import bpy
import numpy as np
from mathutils import Color

from ....core.arrays import Array
from ....core.tennis.court import POST
from ....core.tennis.flight import RADIUS
from ....core.tennis.grounds.equipment import racket_mesh
from ....core.tennis.grounds.grammar import COLOURS, court_meshes
from ....core.tennis.grounds.turtle import Mesh
from ...base.materials import plain_material
from ...base.true_size import keep_true_size
from ...base.units import unit_scale
from ...pipeline.scenery.footings import store_footing
from ...pipeline.senses.tagging import tag

_FOOTINGS = {"Surface": "WALKABLE", "Stand": "WALKABLE", "Net": "BARRIER", "Fence": "BARRIER"}


def build_court(scene: Any, location: Array, heading: float, seed: int) -> dict[str, Any]:
    """By part. "Court" is the empty that carries the rest."""
    collection = bpy.data.collections.new("Tennis")
    scene.collection.children.link(collection)
    court = bpy.data.objects.new("Tennis Court", None)
    court.location, court.rotation_euler.z = location.tolist(), heading
    court.scale = (1 / unit_scale(scene),) * 3
    keep_true_size(scene, court)
    collection.objects.link(court)
    grown, racket = court_meshes(seed), _mesh("Racket", racket_mesh())
    meshes = {name: _mesh(name, mesh) for name, mesh in grown.items()}
    meshes |= {"Ball": _ball(), "First Racket": racket, "Second Racket": racket}
    parts: dict[str, Any] = {"Court": court}
    for name, mesh in meshes.items():
        parts[name] = obj = bpy.data.objects.new(name, mesh)
        obj.parent = court
        # In a draft these would cast the slowest shadows, and the least needed.
        obj.display.show_shadows = name not in ("Surface", "Beds", "Plants", "Net")
        collection.objects.link(obj)
        store_footing(scene, obj, _FOOTINGS.get(name, "PASSABLE"))
    _add_growth(parts["Plants"], grown["Plants"].vertices)
    parts["Ball"].location = (-0.5, POST + 0.3, RADIUS)
    for name, x in (("First Racket", -1.0), ("Second Racket", 1.0)):
        parts[name].location, parts[name].rotation_euler = (x, POST, 0.02), (0, x * np.pi / 2, 0)
    tag(parts["Ball"], colour="material")
    tag(parts["Net"], see_through=True)
    bpy.context.view_layer.update()
    return parts


def _mesh(name: str, grown: Mesh) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata(grown.vertices[-1].tolist(), [], grown.faces)
    finishes = list(dict.fromkeys(grown.finishes))
    for finish in finishes:
        mesh.materials.append(_material(finish))
    mesh.polygons.foreach_set("material_index", [finishes.index(f) for f in grown.finishes])
    return mesh


def _ball() -> Any:
    import bmesh  # which the bpy module has only once it is loaded

    mesh, sphere = bpy.data.meshes.new("Ball"), bmesh.new()
    bmesh.ops.create_icosphere(sphere, subdivisions=2, radius=RADIUS)
    sphere.to_mesh(mesh)
    sphere.free()
    mesh.shade_smooth()
    mesh.materials.append(_material("Ball"))
    return mesh


def _add_growth(obj: Any, stages: Array) -> None:
    """One value, the keys' Evaluation Time, runs through the stages. It rests on the last."""
    for number, vertices in enumerate(stages):
        block = obj.shape_key_add(name=f"Stage {number}", from_mix=False)
        block.data.foreach_set("co", vertices.astype(np.float32).ravel())
    key = obj.data.shape_keys
    key.use_relative, key.eval_time = False, key.key_blocks[-1].frame


def _material(finish: str) -> Any:
    shown = Color([channel / 255 for channel in COLOURS[finish].to_bytes(3)])
    return plain_material(f"Tennis {finish}", (*shown.from_srgb_to_scene_linear(), 1.0))
