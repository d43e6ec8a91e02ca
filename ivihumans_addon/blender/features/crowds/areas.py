"""Reading a crowd's area from the scene."""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.crowds.areas import Area, Band, Bands, Everywhere, Footprint
from ....core.problems import AuthoringError
from ....core.world.layout import Paint
from ....core.world.scenery import transformed
from ...base.properties import settings_of
from ...base.units import in_metres, position_of, unit_scale, world_matrix
from ...pipeline.ground.paint import strokes_on
from .settings import crowd_settings


def read_area(context: bpy.types.Context, crowd: bpy.types.Object) -> Area:
    stored, scale = crowd_settings(crowd), unit_scale(context.scene)
    if stored.area == "PAINT":
        return read_paint(crowd, scale)
    if stored.area != "OBJECT":
        return Everywhere()
    if not has_area_object(crowd):
        raise AuthoringError(
            f"Crowd '{settings_of(crowd).title}' has no object to fill. "
            "Choose a mesh, a curve, a key location or an empty as its area."
        )
    obj, radius = stored.object, stored.width / 2
    if obj.type == "EMPTY":
        return Bands((Band.along(position_of(obj, scale)[None], radius),))
    vertices, edges, triangles = _geometry(context, obj)
    vertices = transformed(vertices, in_metres(world_matrix(obj), scale))
    if len(triangles):
        return Footprint(vertices, triangles)
    return Bands((Band(vertices[edges], radius),))


def read_paint(crowd: bpy.types.Object, scale: float) -> Bands:
    strokes = (stroke for _, stroke in strokes_on(crowd, scale))
    return Bands(tuple(Band.along(s.points, s.radius, s.kind == Paint.ERASE) for s in strokes))


def has_area_object(crowd: bpy.types.Object) -> bool:
    """A deleted object lingers in the file while a stored pointer holds it."""
    obj = crowd_settings(crowd).object
    return obj is not None and bool(obj.users_collection)


def _geometry(context: bpy.types.Context, obj: Any) -> tuple[Array, Array, Array]:
    evaluated = obj.evaluated_get(context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    parts = []
    for items, name, width, kind in (
        ("vertices", "co", 3, np.float32),
        ("edges", "vertices", 2, np.int32),
        ("loop_triangles", "vertices", 3, np.int32),
    ):
        parts.append(np.empty((len(getattr(mesh, items, ())), width), kind))
        if mesh:
            getattr(mesh, items).foreach_get(name, parts[-1].ravel())
    evaluated.to_mesh_clear()
    return parts[0], parts[1], parts[2]
