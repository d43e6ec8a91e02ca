"""Rasterise Grease Pencil strokes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.srgb import to_srgb
from ....core.whiteboard.strokes import Polyline, draw
from ....core.world.scenery import transformed
from ...base.units import in_metres, world_matrix

_MARGIN = 0.05  # of the drawing's size


class View(NamedTuple):
    """The rectangle of the world that is pictured, in Blender units."""

    left: float
    top: float
    width: float
    height: float
    upward: float  # the world's axis that is up in the picture: 1 from above, 2 from the front


def strokes_of(obj: Any, frame_number: float) -> list[Polyline]:
    """With (n, 3) points and radii in the world."""
    matrix = in_metres(world_matrix(obj), 1.0)
    strokes = []
    for layer in obj.data.layers:
        shown = [f for f in layer.frames if f.frame_number <= frame_number + 1e-3]
        if layer.hide or not shown:
            continue
        frame = max(shown, key=lambda each: each.frame_number)
        old = obj.type == "GPENCIL"
        placed = matrix @ in_metres(layer.matrix_layer if old else _layer_matrix(layer), 1.0)
        scale = np.linalg.norm(placed[:3, :3], axis=0).mean()
        for points, radius, tint, stroke in (_old_strokes if old else _strokes)(frame):
            closed = stroke.use_cyclic if old else stroke.cyclic
            points = transformed(np.array(points + points[:closed]), placed)
            colour = _colour(obj, stroke.material_index) * (1 - tint[3]) + tint[:3] * tint[3]
            strokes.append(Polyline(points, radius * scale, 255 * to_srgb(colour)))
    return strokes


def _layer_matrix(layer: Any) -> Any:
    return Matrix.LocRotScale(layer.translation, Euler(layer.rotation), layer.scale)


def _strokes(frame: Any) -> Iterator[tuple[list[Any], float, Array, Any]]:
    for stroke in frame.drawing.strokes:
        if points := list(stroke.points):
            middle = points[len(points) // 2]
            places = [point.position[:] for point in points]
            yield places, middle.radius, np.array(middle.vertex_color), stroke


def _old_strokes(frame: Any) -> Iterator[tuple[list[Any], float, Array, Any]]:
    for stroke in frame.strokes:
        if points := list(stroke.points):
            middle = points[len(points) // 2]
            radius = stroke.line_width * middle.pressure / 2000
            yield [point.co[:] for point in points], radius, np.array(middle.vertex_color), stroke


def _colour(obj: Any, slot: int) -> Array:
    material = obj.material_slots[slot].material if slot < len(obj.material_slots) else None
    return np.array(material.grease_pencil.color[:3]) if material else np.zeros(3)


def view_round(strokes: list[Polyline], name: str) -> View:
    if not strokes:
        raise AuthoringError(
            f"'{name}' is blank: it shows no strokes at the first frame. Draw some."
        )
    points = np.concatenate([stroke.points for stroke in strokes])
    low, high = points.min(axis=0), points.max(axis=0)
    upward = 2 if high[2] - low[2] > high[1] - low[1] else 1
    margin = _MARGIN * (high - low).max() + max(stroke.radius for stroke in strokes) + 1e-3
    width, height = (high - low)[[0, upward]] + 2 * margin
    return View(low[0] - margin, high[upward] + margin, width, height, upward)


def picture_of_strokes(strokes: list[Polyline], view: View, longest: int) -> Array:
    scale = longest / max(view.width, view.height)
    size = np.maximum(np.round(scale * np.array([view.width, view.height])), 16).astype(int)
    light = np.median([stroke.colour.min() for stroke in strokes] or [0]) > 150
    picture = np.full((size[1], size[0], 3), 0 if light else 255, np.uint8)
    flat = (
        (points[:, [0, round(view.upward)]] - view[:2]) / (view.width, -view.height) * size
        for points, _, _ in strokes
    )
    lines = zip(flat, strokes, strict=True)
    draw(picture, (Polyline(at, max(each.radius * scale, 1.0), each.colour) for at, each in lines))
    return picture
