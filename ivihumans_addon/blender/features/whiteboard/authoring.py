"""The whiteboard's public calls."""

import warnings
from collections.abc import Iterable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.pens import PENS
from ....core.whiteboard.perspective import require_convex
from ....core.world.scenery import transformed
from ...base.arguments import assign, check_options, check_ranges
from ...base.units import unit_scale
from ...base.versions import claim
from ...pipeline.ground import building as ground
from ...pipeline.runs.live import require_idle
from . import preview, projector
from .level import plan_level, raise_level
from .pencil import View
from .people import Settlers
from .pictures import open_image
from .settings import BoardSettings, board_settings, has_had_source, is_pencil, settle_corners
from .solids import site_of
from .sources import first_picture

_POINTS = {"corners": 4, "projector": 4, "ruler": 2}
_COLOURS = {f"{pen.meaning.name.lower()}_colour" for pen in PENS}
_NOT_OPTIONS = {"rna_type", "name", "source", "image", "pencil", "floor", "walls", "parts"}
_NOT_OPTIONS |= {"pencil_view", "use_ruler", "camera_file"}
_CHOICE = ("source", "image", "pencil", "camera_file", "use_ruler", "live")
_LIFE_SIZE = 6.0  # metres across, from which strokes are taken to be drawn at the level's scale

Source = str | PathLike[str] | bpy.types.Image | bpy.types.Object


def import_board(source: Source | None, *, kind: str = "AUTO", **options: Any) -> bpy.types.Object:
    """Build a populated level from a drawing, in place of the last one. Returns its walls.

    `source` is the path of a picture or a movie, an image, or a Grease Pencil object. With `kind`
    "SEQUENCE" it is the first of numbered files; with "CAMERA", the file that the driver writes,
    or None for the usual one. The options are those of `set_board`.
    """
    values = _checked(options)
    choose_source(bpy.context.scene, source, kind)
    _store(values)
    return build_board()


def set_board(**options: Any) -> None:
    """Change the Whiteboard panel's settings, such as `corners`, `length`, `method` or `live`.

    Points are (x, y) in shares of the picture's sides, from its top left. `ruler` has the two ends
    of the known `length`, or is None for the board's width.
    """
    _store(_checked(options))


def build_board() -> bpy.types.Object:
    """Read the source again, and build its level. If that fails, the last one stays."""
    for note in build(bpy.context):
        warnings.warn(note, stacklevel=2)
    return board_settings(bpy.context.scene).walls


def preview_board() -> Array:
    """(rows, columns, 3) uint8: the rectified board, with its walls and marks tinted."""
    scene = bpy.context.scene
    picture, name, _ = first_picture(scene)
    settle_corners(board_settings(scene), picture)
    return preview.overlay(board_settings(scene), picture, name)[0]


def board_point(x: float, y: float) -> Array:
    """Where a point of the board lies in the world: (0, 0) is its top left, and (1, 1) opposite."""
    scene = bpy.context.scene
    point = np.append(_points([(x, y)], 1, "A point of the board"), 0)
    return transformed(point, site_of(scene, board_settings(scene)).to_world) / unit_scale(scene)


def show_projector(show: bool = True) -> None:
    """Open or close the projector's window. `set_board(projector=...)` aligns it."""
    if show:
        projector.open_window(bpy.context)
    else:
        projector.close_window()


def choose_source(scene: bpy.types.Scene, source: Any, kind: str) -> None:
    """One that gives no picture is refused, and the last one stays chosen."""
    if kind not in ("AUTO", "SEQUENCE", "CAMERA"):
        raise AuthoringError(f"A board's kind is AUTO, SEQUENCE or CAMERA, not {kind!r}.")
    claim(scene)
    board, loaded = board_settings(scene), None
    before = {name: getattr(board, name) for name in _CHOICE}
    before |= {"corners": board.corners[:]} if board.is_property_set("corners") else {}
    is_path = isinstance(source, str | PathLike)
    if kind == "CAMERA" and (is_path or source is None):
        board.source, board.camera_file = "CAMERA", str(source or "")
    elif is_pencil(source):
        board.source, board.pencil = "PENCIL", source
    elif isinstance(source, bpy.types.Image):
        board.image, board.source = source, "IMAGE"
    elif is_path:
        loaded = _load(Path(bpy.path.abspath(str(source))).absolute(), kind == "SEQUENCE")
        board.image, board.source = loaded, "IMAGE"
    else:
        raise AuthoringError(
            f"A board is a path, an image or a Grease Pencil object, not {source!r}."
        )
    try:
        view = first_picture(scene)[2]
    except AuthoringError:
        assign(board, before)
        if loaded:
            bpy.data.images.remove(loaded)
        raise
    if view and (has_had_source(board) or not board.is_property_set("length")):
        _take_size(scene, view)


def _load(path: Path, sequence: bool) -> Any:
    image = open_image(path)
    if bpy.data.filepath and bpy.context.preferences.filepaths.use_relative_paths:
        with suppress(ValueError):  # It is on another drive.
            image.filepath_raw = bpy.path.relpath(image.filepath)
    if sequence and image.source == "FILE":
        image.source = "SEQUENCE"
    image.buffers_free()
    return image


def _take_size(scene: bpy.types.Scene, view: View) -> None:
    """Strokes of a level's size give its length."""
    if max(view.width, view.height) * unit_scale(scene) >= _LIFE_SIZE:
        board_settings(scene).length = view.width * unit_scale(scene)


def find_corners(scene: bpy.types.Scene) -> None:
    board, picture = board_settings(scene), first_picture(scene)[0]
    board.property_unset("corners")
    settle_corners(board, picture)


def build(context: Any) -> list[str]:
    """Returns notes for the author."""
    scene, board = context.scene, board_settings(context.scene)
    claim(scene)
    require_idle()
    if any(obj and obj.mode != "OBJECT" for obj in (board.floor, board.walls)):
        raise AuthoringError("The level is being edited. Go back to Object Mode, then build.")
    picture, name, view = first_picture(scene)
    if view and not board.is_property_set("length"):
        _take_size(scene, view)
    settle_corners(board, picture)
    plan = plan_level(board, picture, name)
    objects = raise_level(scene, board, plan, view)
    context.view_layer.update()
    notes = Settlers(scene, board, plan).settle(objects)
    preview.hide()
    ground.build(context)
    return notes


def _points(values: Iterable[Any], count: int, what: str) -> Array:
    try:
        points = np.array(values, np.float64)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.shape != (count, 2) or not (np.abs(points - 0.5) <= 1.5).all():
        raise AuthoringError(
            f"{what} must be {count} of (x, y), in shares of the sides from 0 to 1."
        )
    return points


def _checked(options: dict[str, Any]) -> dict[str, Any]:
    """The values to store, or a message before any is."""
    values = dict(options)
    if "ruler" in values:
        values["use_ruler"] = values["ruler"] is not None
    for name, value in options.items():
        if name in _NOT_OPTIONS or name.endswith("_shown"):
            raise AuthoringError(f"The whiteboard has no setting '{name}'.")
        if name == "ruler" and value is None:
            del values[name]
        elif name in _POINTS:
            points = _points(value, _POINTS[name], f"The board's {name}")
            if len(points) == 4:
                require_convex(points, "The projector's" if name == "projector" else "The board's")
            values[name] = points.ravel().tolist()
        elif name in _COLOURS:
            if np.shape(value) != (3,):
                raise AuthoringError(f"The board's {name} is red, green and blue, not {value!r}.")
            for part in value:
                check_ranges(BoardSettings, "The board", **{name: part})
        else:
            check_options(BoardSettings, "Board", "Whiteboard", {name: value})
    return values


def _store(values: dict[str, Any]) -> None:
    claim(bpy.context.scene)
    assign(board_settings(bpy.context.scene), values)
