"""Drawing the density heat map, the active crowd's area, entrances, and the camera's clear zone."""

from contextlib import suppress
from typing import Any, NamedTuple

import blf
import bpy
import numpy as np

from ....core.arrays import Array
from ....core.crowds import density
from ....core.crowds.areas import Bands
from ....core.problems import AuthoringError
from ....core.world.layout import Paint, Stroke
from ...base.drawing import (
    Drawable,
    Overlay,
    draw_label,
    draw_lines,
    draw_triangles,
    ring,
    segments,
)
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import position_of, unit_scale
from ...base.versions import is_newer
from ...pipeline.agents.roster import active_agent, head_of_mix
from ...pipeline.runs.run import live_run
from ...pipeline.runs.takes import stored_take
from ...pipeline.viewport.ground import LIFT
from ...pipeline.viewport.ground_shapes import stroke_triangles
from .areas import has_area_object, read_paint
from .measures import density_map
from .settings import crowd_settings

AREA_COLOUR = (0.95, 0.4, 0.85)
_RAMP = np.array([(0.1, 0.2, 0.75), (0.1, 0.75, 0.75), (1, 0.9, 0.2), (1, 0.4, 0.1), (0.7, 0, 0.1)])
_SCALES = (0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, 5, 6, 8)  # people / m²
_SQUARE = np.array([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)])
_QUAD = [0, 1, 2, 0, 2, 3]


class _Heat(NamedTuple):
    made_from: Any
    picture: Drawable
    top: float  # people / m² at the hot end


_kept = OPEN_FILE.own(Slot[_Heat | None](None))
_kept_paint: dict[Any, Drawable] = OPEN_FILE.own({})


def _colours(shares: Array) -> Array:
    stops = np.linspace(0, 1, len(_RAMP))
    channels = [np.interp(shares, stops, channel) for channel in _RAMP.T]
    return np.column_stack([*channels, np.interp(shares, (0, 0.06), (0, 0.85))])


def _heat(scene: bpy.types.Scene) -> _Heat | None:
    stored, run, scale = crowd_settings(scene), live_run(), unit_scale(scene)
    with suppress(AuthoringError):  # The Simulate panel reports a damaged take.
        if not stored.show_density or not (run or stored_take(scene)):
            return None
        frame = scene.frame_current if stored.measure == "NOW" else None
        moment = (id(run), run.simulation.steps_done // 6) if run else frame
        made_from = (settings_of(scene).take_id, moment, stored.measure, stored.hottest, scale)
        if not _kept.value or _kept.value.made_from != made_from:
            if run:
                bodies = run.simulation.bodies
                found = density.density_map([bodies.position[bodies.present]])
                found = found._replace(centres=found.centres / scale)
            else:
                found = density_map(stored.measure)
            most = found.density.max(initial=0)
            top = stored.hottest or next((each for each in _SCALES if each >= most), _SCALES[-1])
            corners = found.centres[:, None] + (_SQUARE[_QUAD] * found.cell + 1.5 * LIFT) / scale
            colours = _colours(found.corners.ravel() / top).reshape(-1, 4, 4)[:, _QUAD]
            _kept.value = _Heat(made_from, Drawable(corners, colours.reshape(-1, 4)), top)
        return _kept.value
    return None


def _painted(paint: Bands, scale: float) -> Drawable:
    key = (scale, *((band.segments.tobytes(), *band[1:]) for band in paint.bands))
    if key not in _kept_paint:
        middles, side = paint.tiles(250)
        corners = (middles[:, None] + _SQUARE[_QUAD] * side + 2 * LIFT) / scale
        _kept_paint.clear()
        _kept_paint[key] = Drawable(corners, (*AREA_COLOUR, 0.35))
    return _kept_paint[key]


def draw_area(strokes: list[Stroke], scale: float) -> None:
    for stroke in strokes:
        colour = (0.1, 0.1, 0.1, 0.6) if stroke.kind == Paint.ERASE else (*AREA_COLOUR, 0.35)
        draw_triangles((stroke_triangles(stroke) + 2 * LIFT) / scale, colour)


def _draw_scene(context: bpy.types.Context) -> None:
    scene, scale = context.scene, unit_scale(context.scene)
    if is_newer(scene):
        return
    if heat := _heat(scene):
        heat.picture.draw()
    if not settings_of(scene).overlays.agents:
        return
    if (radius := crowd_settings(scene).clear_radius) and scene.camera:
        circle = ring(position_of(scene.camera, scale), radius)
        draw_lines(segments(circle) / scale, (*AREA_COLOUR, 0.8))
    if (active := active_agent(context)) and not live_run():
        stored = crowd_settings(head := head_of_mix(active))
        if stored.area == "PAINT":
            _painted(read_paint(head, scale), scale).draw()
        elif stored.area == "OBJECT" and has_area_object(head) and stored.object.type == "EMPTY":
            middle = position_of(stored.object, scale)[None]
            draw_area([Stroke(Paint.WALK, middle, stored.width / 2)], scale)


def _draw_labels(context: bpy.types.Context) -> None:
    scene = context.scene
    if is_newer(scene):
        return
    if heat := _heat(scene):
        _draw_legend(context, heat.top)
    for crowd in markers(scene, "CROWD") if settings_of(scene).overlays.agents else ():
        if crowd_settings(crowd).amount == "RATE" and crowd.visible_get():
            text = f"{settings_of(crowd).title}: {crowd_settings(crowd).rate:g} a minute"
            above = position_of(crowd, 1.0) + np.array([0, 0, 1 / unit_scale(scene)])
            draw_label(above, text, (*AREA_COLOUR, 1))


def _draw_legend(context: Any, top: float) -> None:
    zoom = context.preferences.system.ui_scale or 1.0
    left, bottom, width, height = (zoom * each for each in (80, 40, 200, 12))
    shares = (np.arange(32)[:, None] + 0.5 + _SQUARE[_QUAD, 0]).ravel() / 32
    rise = np.tile(_SQUARE[_QUAD, 1] + 0.5, 32)
    corners = np.column_stack([left + width * shares, bottom + height * rise, 0 * rise])
    draw_triangles(corners, np.maximum(_colours(shares), (0, 0, 0, 1)), through=True)
    blf.size(0, 12 * zoom)
    blf.color(0, 1, 1, 1, 1)
    for share, text in ((0, "0"), (0.5, "people / m²"), (1, f"{top:.3g}")):
        blf.position(
            0, left + share * (width - blf.dimensions(0, text)[0]), bottom + 1.4 * height, 0
        )
        blf.draw(0, text)


LAYERS = (Overlay(_draw_scene), Overlay(_draw_labels, pixels=True))
