"""The whiteboard's public calls."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.perspective import require_convex
from ....core.world.scenery import transformed
from ...base.arguments import assign, check_options
from ...base.keywords import Colour, stores
from ...base.units import unit_scale
from ...base.versions import claim
from ...pipeline.ground import building as ground
from ...pipeline.runs.run import require_idle
from . import preview, projector
from .level import plan_level, raise_level
from .pencil import View
from .people import Settlers
from .pictures import open_image
from .settings import BoardSettings, board_settings, has_had_source, is_pencil, settle_corners
from .solids import site_of
from .sources import first_picture

_POINTS = {"corners": 4, "projector": 4, "ruler": 2}
_CHOICE = ("source", "image", "pencil", "camera_file", "use_ruler", "live")
_LIFE_SIZE = 6.0  # metres across, from which strokes are taken to be drawn at the level's scale

Source = str | PathLike[str] | bpy.types.Image | bpy.types.Object
Spots = Sequence[Sequence[float]] | Array  # (x, y) in shares of the sides, from the top left


class BoardKeywords(TypedDict, total=False):
    corners: Spots
    ruler: Spots | None
    length: float
    aspect: float
    wall_height: float
    people: int
    surface: Literal["AUTO", "WHITE", "BLACK"]
    method: Literal["REGIONAL", "GLOBAL", "MOVING_AVERAGE", "TWO_PEAKS", "ITERATIVE"]
    offset: float
    tidy: bool
    speck: float
    thinnest: int
    thickness: float
    gap: float
    resolution: int
    pens: bool
    use_food: bool
    food_colour: Colour
    use_danger: bool
    danger_colour: Colour
    use_start: bool
    start_colour: Colour
    use_exit: bool
    exit_colour: Colour
    live: bool
    steadiness: float
    rate: float
    must_be_seen: bool
    projector: Spots


@stores(BoardSettings)
def import_board(
    source: Source | None,
    *,
    kind: Literal["AUTO", "SEQUENCE", "CAMERA"] = "AUTO",
    **options: Unpack[BoardKeywords],
) -> bpy.types.Object:
    """Build a populated level from a drawing, in place of the last one. Returns its walls.

    `source` is the path of a picture or a movie, an image, or a Grease Pencil object. With `kind`
    "SEQUENCE" it is the first of numbered files; with "CAMERA", the file that the driver writes,
    or None for the usual one.
    """
    values = _checked(options)
    choose_source(bpy.context.scene, source, kind)
    _store(values)
    return build_board()


@stores(BoardSettings)
def set_board(**options: Unpack[BoardKeywords]) -> None:
    """Change the whiteboard's settings.

    Points are (x, y) in shares of the picture's sides, from its top left, and four corners go
    clockwise from there. `ruler` has the two ends of the known `length`, or is None for the
    board's width.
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
    """Where (`x`, `y`) of the board lies in the world: (0, 0) is its top left, (1, 1) opposite."""
    scene = bpy.context.scene
    point = np.append(_points([(x, y)], 1, "A point of the board"), 0)
    return transformed(point, site_of(scene, board_settings(scene)).to_world) / unit_scale(scene)


def show_projector(show: bool = True) -> None:
    """`show` the projector's window, or close it. `set_board(projector=...)` aligns it."""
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


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The values to store, or a message before any is."""
    values = dict(options)
    if "ruler" in values:
        values["use_ruler"] = values["ruler"] is not None
        if values["ruler"] is None:
            del values["ruler"]
    for name in _POINTS.keys() & values.keys():
        points = _points(values[name], _POINTS[name], f"The board's {name}")
        if len(points) == 4:
            require_convex(points, "The projector's" if name == "projector" else "The board's")
        values[name] = points.ravel().tolist()
    return check_options(BoardSettings, "Board", "Whiteboard", values)


def _store(values: dict[str, Any]) -> None:
    claim(bpy.context.scene)
    assign(board_settings(bpy.context.scene), values)
