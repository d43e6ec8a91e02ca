"""Making a keyed Grease Pencil drawing, on every version of Blender."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import bpy

from ..modelling import Point, linear

_OLD = bpy.app.version < (4, 3)


class PenLine(NamedTuple):
    points: Sequence[Point]  # (x, y) metres
    colour: int  # 0xRRGGBB
    radius: float


def add_pencil(layers: Mapping[str, Mapping[int, Sequence[PenLine]]]) -> bpy.types.Object:
    """From the lowest layer up: each one's strokes, by the frame from which they show."""
    drawings = "grease_pencils_v3" if (4, 3) <= bpy.app.version < (5, 0) else "grease_pencils"
    data, slots = getattr(bpy.data, drawings).new("Drawing"), dict[int, int]()
    for name, keys in layers.items():
        layer = data.layers.new(name)
        for number, strokes in keys.items():
            frame = layer.frames.new(number)
            for stroke in strokes:
                if stroke.colour not in slots:
                    slots[stroke.colour] = len(slots)
                    data.materials.append(_pen(stroke.colour))
                _add_stroke(frame, stroke).material_index = slots[stroke.colour]
    obj = bpy.data.objects.new("Drawing", data)
    bpy.context.collection.objects.link(obj)
    return obj


def _pen(colour: int) -> Any:
    material: Any = bpy.data.materials.new("Pen")
    bpy.data.materials.create_gpencil_data(material)
    material.grease_pencil.color = (*linear(colour), 1)
    return material


def _add_stroke(frame: Any, stroke: PenLine) -> Any:
    if _OLD:
        added = frame.strokes.new()
        added.points.add(len(stroke.points))
        added.line_width = round(2000 * stroke.radius)
    else:
        frame.drawing.add_strokes([len(stroke.points)])
        added = frame.drawing.strokes[-1]
    for point, (x, y) in zip(added.points, stroke.points, strict=True):
        if _OLD:
            point.co = x, y, 0
        else:
            point.position, point.radius = (x, y, 0), stroke.radius
    return added
