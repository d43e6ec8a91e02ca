"""Drawing key locations and links."""

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.world.layout import KeyLocation
from ...base.drawing import draw_label, draw_lines, ring, segments
from ...base.properties import settings_of
from ...base.units import unit_scale
from ..scenery.places import read_key_locations, read_links
from .ground import LIFT
from .ground_shapes import arrow_heads

_PLACE, _EXIT, _LINK = (1.0, 0.8, 0.15, 1.0), (1.0, 0.35, 0.3, 1.0), (0.4, 0.7, 1.0, 1.0)


def arrow(start: Array, heading: float, length: float) -> Array:
    """Pairs of points."""
    direction = np.array([[np.cos(heading), np.sin(heading)]])
    tip = start + np.append(direction * length, 0)
    return np.concatenate([[start, tip], arrow_heads(tip[None], direction, 0.18)])


def _visible_places(context: bpy.types.Context) -> list[KeyLocation]:
    return [place for obj, place in read_key_locations(context.scene).items() if obj.visible_get()]


def draw(context: bpy.types.Context) -> None:
    scene, scale = context.scene, unit_scale(context.scene)
    if not settings_of(scene).overlays.places:
        return
    for place in _visible_places(context):
        lines = [segments(ring(place.position, place.radius))]
        for spot in place.candidates:
            lines += [segments(ring(spot, 0.2, 16)), np.array([spot, place.position])]
        if place.facing is not None:
            lines.append(arrow(place.position, place.facing, place.radius + 0.3))
        points = np.concatenate([each.reshape(-1, 3) for each in lines]) + 3 * LIFT
        draw_lines(points / scale, _EXIT if place.exit else _PLACE, 2.5)
    for link in read_links(scene):
        way = link.end - link.start
        lines = [segments(ring(end, 0.35, 4)) for end in (link.start, link.end)]
        lines.append(np.array([link.start, link.end]))
        if not link.lift:
            lines.append(arrow(link.end, float(np.arctan2(way[1], way[0])), 0.5))
        points = np.concatenate([each.reshape(-1, 3) for each in lines]) + 3 * LIFT
        draw_lines(points / scale, _LINK, 3, through=True)


def draw_labels(context: bpy.types.Context) -> None:
    scene, scale = context.scene, unit_scale(context.scene)
    if not settings_of(scene).overlays.places:
        return
    for place in _visible_places(context):
        draw_label((place.position + 8 * LIFT) / scale, place.name, _EXIT if place.exit else _PLACE)
    for link in read_links(scene):
        draw_label((link.start + link.end) / 2 / scale, link.name, _LINK)
