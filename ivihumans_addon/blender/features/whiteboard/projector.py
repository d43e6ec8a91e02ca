"""A window for a projector: the agents from above on black, warped to land on the board."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.perspective import UNIT_SQUARE, homography, mapped, require_convex
from ....core.world.bodies import Posture
from ...base.lifetimes import ADD_ON, Slot, stop_timer
from ...base.units import take_time
from ...pipeline.runs.run import live_run
from ...pipeline.runs.takes import stored_take
from . import flat
from .settings import board_settings, points_of
from .solids import site_of

SPOT = 0.26  # metres from an agent's middle to the tip of its spot
_ANGLES = np.radians([0, 65, 100, 140, 180, 220, 260, 295, 0])
_TEARDROP = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) * 0.75 * SPOT
_TEARDROP[[0, -1], 0] = SPOT
_HELP = "Drag each cross onto its corner of the board.    C: done    F: full screen    Esc: close"
_FRAME = 1 / 30


@dataclass
class _Projection:
    area: int  # its address
    handler: Any
    calibrating: bool = False


_open = ADD_ON.own(Slot[_Projection | None](None))


def window_and_area() -> tuple[Any, Any] | None:
    if not _open.value:
        return None
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.as_pointer() == _open.value.area and area.type == "IMAGE_EDITOR":
                return window, area
    return None


def is_open() -> bool:
    return bool(_open.value)


def is_calibrating() -> bool:
    return _open.value is not None and _open.value.calibrating


def calibrate(on: bool) -> None:
    if _open.value:
        _open.value.calibrating = on


def open_window(context: Any) -> None:
    site_of(context.scene, board_settings(context.scene))
    if bpy.app.background:
        raise AuthoringError("The projector needs Blender's windows, and this Blender has none.")
    if window_and_area():
        return
    _forget()
    manager = context.window_manager
    with context.temp_override(window=context.window or manager.windows[0]):
        bpy.ops.wm.window_new()
    area = manager.windows[-1].screen.areas[0]
    # An empty image editor costs nothing to draw, as a viewport of the level would.
    area.type = "IMAGE_EDITOR"
    space = area.spaces.active
    space.show_region_header = space.show_region_toolbar = space.show_region_ui = False
    space.show_gizmo = False
    handler = bpy.types.SpaceImageEditor.draw_handler_add(_draw, (), "WINDOW", "POST_PIXEL")
    _open.value = _Projection(area.as_pointer(), handler)
    bpy.app.timers.register(_tick, persistent=True)


def close_window() -> None:
    found = window_and_area()
    _forget()
    if found:
        with bpy.context.temp_override(window=found[0]):
            bpy.ops.wm.window_close()


@ADD_ON.at_end
def _forget() -> None:
    if _open.value:
        bpy.types.SpaceImageEditor.draw_handler_remove(_open.value.handler, "WINDOW")
    _open.clear()
    stop_timer(_tick)


def _tick() -> float | None:
    if (found := window_and_area()) is None:
        _forget()
        return None
    found[1].tag_redraw()
    return _FRAME


def _agents(scene: bpy.types.Scene) -> tuple[Array, Array] | None:
    """Positions and headings: of a run, or of the take while it plays."""
    if run := live_run():
        bodies = run.simulation.bodies
        return bodies.position[bodies.present], bodies.heading[bodies.present]
    playing = any(w.screen.is_animation_playing for w in bpy.context.window_manager.windows)
    if not (playing and (take := stored_take(scene))):
        return None
    tracks, time = take.tracks, np.array([take_time(scene, take)])
    present = tracks.posture[tracks.rows(time)[0]] != Posture.ABSENT
    root, heading = (
        tracks.sample(each, time)[0, present] for each in (tracks.root, tracks.heading)
    )
    return root + tracks.origin, heading


def spots(scene: bpy.types.Scene, positions: Array, headings: Array) -> Array:
    """(n, corners, 2): each agent's teardrop, in shares of the projector's window."""
    board = board_settings(scene)
    require_convex(points_of(board.projector), "The projector's")
    cos, sin = np.cos(headings)[:, None], np.sin(headings)[:, None]
    x, y = _TEARDROP.T
    rims = positions[:, None] + np.stack([x * cos - y * sin, x * sin + y * cos, 0 * x * cos], -1)
    shares = site_of(scene, board).shares(rims.reshape(-1, 3)).reshape(len(rims), len(x), 2)
    return mapped(shares, homography(UNIT_SQUARE, points_of(board.projector)))


def _draw() -> None:
    context: Any = bpy.context
    if not _open.value or context.area.as_pointer() != _open.value.area:
        return
    scene, size = context.scene, np.array([context.region.width, context.region.height])

    def pixels(shares: Array) -> Array:
        return (shares * (1, -1) + (0, 1)) * size

    flat.fill(pixels(UNIT_SQUARE), (0, 0, 0, 1))
    remark = ""
    try:
        if agents := _agents(scene):
            flat.discs(pixels(spots(scene, *agents)), (1, 1, 1, 1))
        require_convex(points_of(board_settings(scene).projector), "The projector's")
    except AuthoringError as error:
        remark = str(error)
    if _open.value.calibrating:
        corners = pixels(points_of(board_settings(scene).projector))
        flat.line(corners[[0, 1, 2, 3, 0]], (1, 1, 1, 0.5))
        for point, name in zip(corners, flat.CORNER_NAMES, strict=True):
            flat.handle(point, name, (1, 1, 1, 1))
    if remark or _open.value.calibrating:
        flat.write((20, 20), remark or _HELP)
