"""Drawing the ground, its paint, the locomotion network and the path probe."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.navigation.probe import Probe
from ....core.navigation.surface import Surface
from ....core.world.layout import Paint, Stroke
from ...base.drawing import Drawable, draw_lines, draw_triangles, segments
from ...base.lifetimes import OPEN_FILE
from ...base.properties import settings_of
from ...base.units import unit_scale
from ..ground.building import kept_ground
from ..ground.paint import read_strokes
from ..runs.run import live_run
from . import ground_shapes as shapes

LIFT = np.array([0, 0, 0.02])  # metres, so that the floor does not show through

# Each picture that was sent to the GPU, with what it was made from.
_pictures: dict[str, tuple[Any, Any, list[Drawable]]] = OPEN_FILE.own({})


def draw(context: bpy.types.Context) -> None:
    scene, run = context.scene, live_run()
    shown, kept, scale = settings_of(scene).overlays, kept_ground(scene), unit_scale(scene)
    built = kept.built if kept else None
    if shown.paint and not run and not (kept and kept.is_current(scene)):
        known = len(built.scenario.strokes) if built else 0
        draw_strokes(read_strokes(scene)[known:], scale)
    surface = run.simulation.traffic.surface if run else built.surface if built else None
    if shown.ground and surface:
        if not _is_kept("ground", surface, (shown.paint, scale)):
            pictures = _ground(surface, kept.ground.blocked if kept else [], shown.paint, scale)
            _pictures["ground"] = (surface, (shown.paint, scale), pictures)
        _show("ground")
    if shown.network and built and not run:
        if not _is_kept("network", built, scale):
            points, colours = shapes.network_lines(built.surface, built.network)
            lines = Drawable((points + 2 * LIFT) / scale, _with_alpha(colours, 0.8), 1.2)
            _pictures["network"] = (built, scale, [lines])
        _show("network")
    if built and (result := built.probe):
        draw_probe(result, scale)


def _is_kept(name: str, source: Any, options: Any) -> bool:
    return name in _pictures and _pictures[name][0] is source and _pictures[name][1] == options


def _show(name: str) -> None:
    for picture in _pictures[name][2]:
        picture.draw()


def _with_alpha(colours: Array, alpha: float) -> Array:
    return np.column_stack([colours, np.full(len(colours), alpha)])


def _ground(
    surface: Surface, blocked: list[Array], with_paint: bool, scale: float
) -> list[Drawable]:
    corners, colours = shapes.ground_triangles(surface, with_paint)
    pictures = [Drawable((corners + LIFT) / scale, _with_alpha(colours, 0.38))]
    if with_paint:
        pictures.append(
            Drawable((shapes.one_way_arrows(surface) + 2 * LIFT) / scale, (1, 1, 1, 1), 2)
        )
    if with_paint and blocked:
        strips = shapes.strip_triangles(np.concatenate(blocked))
        pictures.append(
            Drawable((strips + LIFT) / scale, (*shapes.PAINT_COLOURS[Paint.BLOCK], 0.38))
        )
    return pictures


def draw_strokes(strokes: Iterable[Stroke], scale: float) -> None:
    """As they were painted, before the ground has been built from them."""
    for stroke in strokes:
        corners = (shapes.stroke_triangles(stroke) + 1.5 * LIFT) / scale
        draw_triangles(corners, (*shapes.PAINT_COLOURS[stroke.kind], 0.4))


def draw_probe(result: Probe, scale: float) -> None:
    colour = (1, 1, 1, 1) if result.gap is None else (1, 0.75, 0.2, 1)
    for way in result.ways:
        pairs = segments(way + 4 * LIFT) / scale
        draw_lines(pairs, (*colour[:3], 0.3), 2, through=True)
        draw_lines(pairs, colour, 4)
    if result.gap is not None:
        posts = np.repeat(result.gap, 2, axis=0) + np.outer([0, 1, 0, 1], (0, 0, 0.6))
        lines = np.concatenate([result.gap, posts]) + 4 * LIFT
        draw_lines(lines / scale, (1, 0.1, 0.1, 1), 5, through=True)
