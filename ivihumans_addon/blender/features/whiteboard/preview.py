"""The live preview: the picture with its corners, and what is read from it, over the viewport."""

import textwrap
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.filters import per_pixel, shrunk
from ....core.whiteboard.pens import Meaning
from ....core.whiteboard.perspective import UNIT_SQUARE
from ....core.whiteboard.reading import Reader, require_walls
from ...base.drawing import Overlay, redraw_viewports, ui_scale
from ...base.lifetimes import OPEN_FILE, Slot, stop_timer
from . import flat
from .level import level_width
from .settings import (
    BOARD_CHANGED,
    board_settings,
    masonry_of,
    points_of,
    recipe_of,
    settle_corners,
)
from .sources import first_picture

_WALL = np.array([255, 150, 20])
_CORNER, _RULER, _WRONG = (0.2, 0.8, 1, 1), (1, 0.9, 0.2, 1), (1, 0.45, 0.4, 1)
_BORDER = 30  # pixels


def overlay(board: Any, picture: Array, name: str) -> tuple[Array, str]:
    """The rectified board with its walls and marks tinted, and a line about it."""
    reader = Reader(recipe_of(board, picture), picture)
    sketch, width = reader.read(picture), level_width(board, reader.aspect)
    shown = np.repeat((~sketch.grey if reader.chalk else sketch.grey)[..., None], 3, axis=2)
    walls = masonry_of(board, sketch.walls, width).walls(sketch.walls)
    shown[walls] = 0.3 * shown[walls] + 0.7 * _WALL
    marks = per_pixel(sketch.marks)
    for meaning in list(Meaning)[1:]:
        shown[marks == meaning] = 255 * np.array(getattr(board, f"{meaning.name.lower()}_colour"))
    try:
        require_walls(sketch, name)
    except AuthoringError as error:
        return shown, str(error)
    return shown, f"{width:.1f} by {width / reader.aspect:.1f} m"


@dataclass
class _Preview:
    scene_uid: int
    picture: Array
    name: str
    photo: flat.Poster
    reading: flat.Poster | None = None
    remark: str = ""
    stale: bool = True
    adjusting: bool = False


_shown = OPEN_FILE.own(Slot[_Preview | None](None))


def _preview_of(scene: bpy.types.Scene) -> _Preview | None:
    preview = _shown.value
    return preview if preview and preview.scene_uid == scene.session_uid else None


def is_shown(scene: bpy.types.Scene) -> bool:
    return _preview_of(scene) is not None


def is_adjusting(scene: bpy.types.Scene) -> bool:
    return (preview := _preview_of(scene)) is not None and preview.adjusting


def show(scene: bpy.types.Scene, adjusting: bool = False) -> None:
    """Reads the source again. While `adjusting`, the picture and its handles fill the viewport."""
    picture, name, _ = first_picture(scene)
    settle_corners(board_settings(scene), picture)
    photo = flat.Poster(shrunk(picture, -(-max(picture.shape) // 1400)))
    _shown.value = _Preview(scene.session_uid, picture, name, photo, adjusting=adjusting)
    _LAYER.show()
    redraw_viewports()


@OPEN_FILE.at_end
def hide() -> None:
    _shown.clear()
    _LAYER.hide()
    stop_timer(_pop_up)


@BOARD_CHANGED.connect
def _follow_settings(new_source: bool) -> None:
    if (preview := _preview_of(bpy.context.scene)) and not new_source:
        preview.stale = True
        redraw_viewports()
    elif not bpy.app.background and not bpy.app.timers.is_registered(_pop_up):
        bpy.app.timers.register(_pop_up)


def _pop_up() -> None:
    try:
        show(bpy.context.scene, is_adjusting(bpy.context.scene))
    except AuthoringError:  # Building says what is wrong.
        hide()
        redraw_viewports()


def _free_box(area: Any) -> tuple[Array, Array]:
    """The lower left corner and the size of what the toolbar, sidebar and headers leave free."""
    sizes = {region.type: (region.width, region.height) for region in area.regions}
    left, right = sizes["TOOLS"][0], sizes["UI"][0]
    top = sizes["HEADER"][1] + sizes["TOOL_HEADER"][1]
    border = _BORDER * ui_scale()
    size = np.subtract(sizes["WINDOW"], (left + right + 2 * border, top + 3 * border))
    return np.array([left + border, 2 * border]), np.maximum(size, 50)


def _fitted(picture: Array, corner: Array, room: Array, middle: float = 0.5) -> Array:
    size = np.array(picture.shape[1::-1])
    size = size * (room / size).min()
    return corner + (room - size) * middle + size * np.abs(UNIT_SQUARE - (0, 1))


def photo_quad(area: Any) -> Array:
    """Where the picture's corners are in the viewport's pixels, while adjusting."""
    assert _shown.value
    corner, room = _free_box(area)
    return _fitted(_shown.value.picture, corner, room * (0.55, 1))


def _refresh(preview: _Preview, board: Any) -> None:
    try:
        shown, preview.remark = overlay(board, preview.picture, preview.name)
        preview.reading = flat.Poster(shown)
    except AuthoringError as error:
        preview.remark = str(error)
    preview.stale = False


def _draw(context: Any) -> None:
    if not (preview := _preview_of(context.scene)):
        return
    board = board_settings(context.scene)
    if preview.stale:
        _refresh(preview, board)
    corner, room = _free_box(context.area)
    if preview.adjusting:
        flat.fill(UNIT_SQUARE * (context.region.width, context.region.height), (0.1, 0.1, 0.1, 1))
        preview.photo.draw(quad := photo_quad(context.area))
        _draw_handles(board, quad)
        corner, room = corner + room * (0.6, 0), room * (0.4, 1)
    else:
        room = room * 0.55
    if preview.reading:
        quad = _fitted(preview.reading.picture, corner, room, 0.5 * preview.adjusting)
        preview.reading.draw(quad)
        corner = quad[3]
    colour = (1, 1, 1, 1) if preview.remark[:1].isdigit() else _WRONG
    for number, text in enumerate(
        textwrap.wrap(preview.remark, int(room[0] / ui_scale() / 7) + 10)
    ):
        flat.write(corner - (0, 18 * ui_scale() * (number + 1)), text, colour)


def _draw_handles(board: Any, quad: Array) -> None:
    corners, ruler = (
        quad[0] + points_of(each) * (quad[2] - quad[0]) for each in (board.corners, board.ruler)
    )
    flat.line(corners[[0, 1, 2, 3, 0]], _CORNER)
    for point, name in zip(corners, flat.CORNER_NAMES, strict=True):
        flat.handle(point, name, _CORNER)
    if board.use_ruler:
        flat.line(ruler, _RULER)
        flat.handle(ruler[0], "", _RULER)
        flat.handle(ruler[1], "", _RULER)
        flat.write(ruler.mean(axis=0) + 6 * ui_scale(), f"{board.length:g} m", _RULER)


_LAYER = Overlay(_draw, pixels=True)
