"""Drawing in the viewport. Points are (n, 3) in Blender units; colours are RGBA, one or (n, 4)."""

from collections.abc import Callable, Sequence
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from ...core.arrays import Array

Colour = Sequence[float] | Array


class Drawable:
    """Lines (pairs of points) or triangles, sent to the GPU once. Make it inside a draw handler."""

    def __init__(self, points: Any, colour: Colour, line_width: float | None = None) -> None:
        points = np.ascontiguousarray(points, np.float32).reshape(-1, 3)
        colours = np.broadcast_to(np.asarray(colour, np.float32), (len(points), 4))
        self.line_width = line_width
        self.shader = gpu.shader.from_builtin(
            "POLYLINE_SMOOTH_COLOR" if line_width else "SMOOTH_COLOR"
        )
        self.batch = None
        if len(points):
            content: Any = {"pos": points, "color": np.ascontiguousarray(colours)}
            self.batch = batch_for_shader(self.shader, "LINES" if line_width else "TRIS", content)

    def draw(self, through: bool = False, solid: bool = False) -> None:
        """`through` shows it behind the set as well; `solid` lets it hide what is drawn later."""
        if self.batch is None:
            return
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("NONE" if through else "LESS_EQUAL")
        gpu.state.depth_mask_set(solid)
        self.shader.bind()
        if self.line_width:
            viewport: Any = gpu.state.viewport_get()
            self.shader.uniform_float("viewportSize", viewport[2:])
            self.shader.uniform_float("lineWidth", self.line_width * ui_scale())
        self.batch.draw(self.shader)
        gpu.state.depth_mask_set(False)
        gpu.state.depth_test_set("NONE")
        gpu.state.blend_set("NONE")


def ui_scale() -> float:
    """Screen pixels for each pixel of a size in the code: 2 on a Retina display."""
    return bpy.context.preferences.system.ui_scale or 1.0


def draw_lines(pairs: Any, colour: Colour, width: float = 2.0, through: bool = False) -> None:
    Drawable(pairs, colour, width).draw(through)


def draw_triangles(corners: Any, colour: Colour, through: bool = False) -> None:
    Drawable(corners, colour).draw(through)


def segments(polyline: Array) -> Array:
    """(n - 1, 2, 3) pairs that draw a polyline."""
    return np.stack([polyline[:-1], polyline[1:]], axis=1)


def ring(centre: Any, radius: float, sides: int = 40) -> Array:
    """A closed, level polyline."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.asarray(centre) + radius * np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)


def draw_label(position: Any, text: str, colour: Colour = (1, 1, 1, 1)) -> None:
    """Centred over a point. For a `Overlay` in pixels."""
    context: Any = bpy.context
    pixel = location_3d_to_region_2d(context.region, context.region_data, tuple(position))
    if pixel is None:
        return
    blf.size(0, 12 * ui_scale())
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0, 0, 0, 1)
    blf.shadow_offset(0, 0, 0)
    blf.color(0, *colour)
    blf.position(0, pixel.x - blf.dimensions(0, text)[0] / 2, pixel.y + 6 * ui_scale(), 0)
    blf.draw(0, text)
    blf.disable(0, blf.SHADOW)


class Overlay:
    """A function that draws in every viewport whose overlays are on."""

    def __init__(self, draw: Callable[[bpy.types.Context], None], pixels: bool = False) -> None:
        self.draw, self.pixels, self._handle = draw, pixels, None

    def show(self) -> None:
        if self._handle is None:
            stage = "POST_PIXEL" if self.pixels else "POST_VIEW"
            self._handle = bpy.types.SpaceView3D.draw_handler_add(self._call, (), "WINDOW", stage)

    def hide(self) -> None:
        if self._handle is not None:
            bpy.types.SpaceView3D.draw_handler_remove(self._handle, "WINDOW")
            self._handle = None

    def _call(self) -> None:
        context: Any = bpy.context
        if context.space_data.overlay.show_overlays:
            self.draw(context)


def redraw_viewports() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in ("VIEW_3D", "PREFERENCES"):
                area.tag_redraw()
