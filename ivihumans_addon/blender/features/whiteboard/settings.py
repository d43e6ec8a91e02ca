"""A scene's whiteboard settings."""

from typing import Any

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.arrays import Array
from ....core.whiteboard.corners import propose_corners
from ....core.whiteboard.outlines import Masonry
from ....core.whiteboard.pens import PENS, Meaning, Pen
from ....core.whiteboard.reading import Recipe
from ....core.whiteboard.thresholds import Method
from ...base.properties.declaring import (
    BLEND_RELATIVE,
    choice,
    number,
    shown_in_scene_units,
    switch,
)
from ...base.properties.objects import ObjectRow
from ...base.signals import Signal

POINTER = "ivihumans_sketch"
BOARD_CHANGED = Signal()  # with whether its source is a new one
_PENCILS = ("GPENCIL", "GREASEPENCIL")  # before Blender 4.3, and since
_PEN_HELP = {
    Meaning.FOOD: "is food, which hungry agents look for",
    Meaning.DANGER: "is a danger, which agents flee",
    Meaning.START: "is where people start",
    Meaning.EXIT: "is an exit, which people make for",
}


def board_settings(scene: bpy.types.Scene) -> Any:
    return getattr(scene, POINTER)


def is_pencil(obj: Any) -> bool:
    return isinstance(obj, bpy.types.Object) and obj.type in _PENCILS


def _show_effect(_board: Any, _context: Any) -> None:
    BOARD_CHANGED.send(False)


def has_had_source(board: Any) -> bool:
    """Whether any picture has been read."""
    return board.was_read or bool(board.walls)


def _start_afresh(board: Any, _context: Any) -> None:
    """The corners and the ruler belong to the last source. Before any, they are for the first."""
    if has_had_source(board):
        board.property_unset("corners")
        board.property_unset("use_ruler")
    moves = board.source == "IMAGE" and board.image and board.image.source in ("MOVIE", "SEQUENCE")
    if (moves or board.source == "CAMERA") and (
        has_had_source(board) or not board.is_property_set("live")
    ):
        board.live = True
    BOARD_CHANGED.send(True)


def _setting(kind: Any, name: str, description: str, **options: Any) -> Any:
    """One that changes how the picture is read, and so brings up the preview."""
    return kind(name=name, description=description, update=_show_effect, options=set(), **options)


def _with_pens(cls: type) -> type:
    for meaning, colour in PENS:
        name, label = meaning.name.lower(), meaning.name.title()
        cls.__annotations__[f"use_{name}"] = _setting(
            BoolProperty, label, f"Ink of this colour {_PEN_HELP[meaning]}", default=True
        )
        cls.__annotations__[f"{name}_colour"] = _setting(
            FloatVectorProperty,
            f"{label} Colour",
            "The pen's colour. Only its hue counts",
            subtype="COLOR_GAMMA",
            default=colour,
            min=0,
            max=1,
        )
    return cls


@_with_pens
@shown_in_scene_units(length="LENGTH", wall_height="LENGTH", thickness="LENGTH", gap="LENGTH")
class BoardSettings(bpy.types.PropertyGroup):
    source: choice(
        "Source",
        "Where the drawing comes from",
        "IMAGE",
        ("IMAGE", "Image", "A picture, an image painted here, a sequence or a movie", 0),
        ("PENCIL", "Pencil", "The strokes of a Grease Pencil object", 1),
        ("CAMERA", "Camera", "A webcam, read by the command 'ivihumans drive board'", 2),
        update=_start_afresh,
    )
    image: PointerProperty(
        type=bpy.types.Image, name="Image", description="The drawing", update=_start_afresh
    )
    pencil: PointerProperty(
        type=bpy.types.Object,
        name="Strokes",
        description="A Grease Pencil object, drawn from above or from the front",
        poll=lambda _board, obj: is_pencil(obj),
        update=_start_afresh,
    )
    camera_file: StringProperty(
        name="File",
        description="The picture that the camera's driver writes. Leave it empty for the usual one",
        subtype="FILE_PATH",
        options=BLEND_RELATIVE,
    )
    # Points are in shares of the upright picture's sides, from its top left.
    corners: _setting(
        FloatVectorProperty,
        "Corners",
        "The board's corners in the picture, clockwise from the top left",
        size=8,
        default=(0, 0, 1, 0, 1, 1, 0, 1),
        min=-1,
        max=2,
    )
    ruler: _setting(
        FloatVectorProperty, "Ruler", "The two ends of the known length", size=4, min=-1, max=2
    )
    use_ruler: _setting(
        BoolProperty, "Along Ruler", "The length is a ruler's, which Adjust places, not the width"
    )
    length: _setting(
        FloatProperty,
        "Known Length",
        "How long the board's width, or the ruler, is in the level",
        default=30,
        min=0.01,
        max=1000,
    )
    aspect: _setting(
        FloatProperty,
        "Aspect",
        "The board's width over its height. At 0 it is worked out from the perspective",
        min=0,
        max=20,
    )
    surface: _setting(
        EnumProperty,
        "Surface",
        "Whether the lines are darker or lighter than the board",
        items=[
            ("AUTO", "Automatic", "Tell from the picture", 0),
            ("WHITE", "Whiteboard", "Dark lines on a light board or on paper", 1),
            ("BLACK", "Blackboard", "Light lines on a dark board", 2),
        ],
    )
    method: _setting(
        EnumProperty,
        "Method",
        "How the level that divides ink from board is chosen",
        items=[
            ("REGIONAL", "Regional Mean", "Each region's mean less the offset, interpolated", 0),
            ("GLOBAL", "Global Threshold", "The whole board's mean less the offset", 1),
            ("MOVING_AVERAGE", "Moving Average", "The mean of the last pixels scanned", 2),
            ("TWO_PEAKS", "Two Peaks", "Between the peaks of each region's edge histogram", 3),
            ("ITERATIVE", "Iterative Selection", "Between that histogram's two means", 4),
        ],
    )
    offset: _setting(
        FloatProperty,
        "Offset",
        "How far ink differs from the board, of 255 grey levels. Lower it for faint lines",
        default=Recipe.offset,
        min=1,
        max=128,
        precision=0,
        step=100,
    )
    tidy: _setting(
        BoolProperty,
        "Tidy",
        "Leave out specks, glare and shadows, follow fading lines, and fill what is solid",
        default=True,
    )
    speck: _setting(
        FloatProperty,
        "Specks",
        "Marks smaller than this share of the board's longer side are dirt",
        subtype="PERCENTAGE",
        default=100 * Recipe.speck,
        min=0,
        max=10,
    )
    thinnest: _setting(
        IntProperty,
        "Thinnest Line",
        "Thinner lines are no walls. Raise it to leave out a plan's lettering and door swings",
        subtype="PIXEL",
        default=1,
        min=1,
        max=64,
    )
    resolution: _setting(
        IntProperty,
        "Resolution",
        "The most pixels along the board's longer side. Raise it for a detailed plan",
        subtype="PIXEL",
        default=Recipe.resolution,
        min=160,
        max=4096,
    )
    wall_height: FloatProperty(
        name="Wall Height", description="Of every wall", default=2.2, min=0.05, max=100
    )
    thickness: _setting(
        FloatProperty, "Thickness", "Thinner lines are widened to this", default=0.15, min=0, max=5
    )
    gap: _setting(
        FloatProperty, "Close Gaps", "Gaps up to this wide are walled up", default=0.3, min=0, max=5
    )
    pens: _setting(
        BoolProperty, "Pens", "Colours have meanings. Off, all ink is wall", default=True
    )
    people: number(
        "People", "How many to put in the level: at its starts, or else all over it", 12, 0, 10_000
    )
    was_read: BoolProperty(options={"HIDDEN"})
    live: switch("Live", "While simulating, walls follow the source as it changes")
    steadiness: number(
        "Steadiness",
        "How long a change must last to count. Raise it if walls flicker",
        0.15,
        0,
        5,
        unit="TIME_ABSOLUTE",
    )
    rate: number(
        "Picture Rate",
        "How fast a sequence or a movie plays. At 0, a movie's own rate or the scene's",
        0.0,
        0,
        240,
    )
    must_be_seen: switch(
        "Changes Must Be Seen",
        "An agent with senses plans by the old walls until it sees or meets a change",
    )
    projector: FloatVectorProperty(
        name="Projector's Corners",
        description="Where the board's corners are in the projector's window, in shares of it",
        size=8,
        default=(0.1, 0.1, 0.9, 0.1, 0.9, 0.9, 0.1, 0.9),
        min=-1,
        max=2,
        options=set(),
    )
    # What was last built.
    floor: PointerProperty(type=bpy.types.Object)
    walls: PointerProperty(type=bpy.types.Object)
    parts: CollectionProperty(type=ObjectRow)
    pencil_view: FloatVectorProperty(size=5)  # a `pencil.View`


def points_of(stored: Any) -> Array:
    return np.array(stored[:], np.float64).reshape(-1, 2)


def _corners_in(board: Any, picture: Array) -> Array:
    if board.is_property_set("corners") or board.source == "PENCIL":
        return points_of(board.corners)
    return propose_corners(picture)


def settle_corners(board: Any, picture: Array) -> None:
    """Store the proposed ones, unless there are some already."""
    board.was_read = True
    if not board.is_property_set("corners"):
        board.corners = _corners_in(board, picture).ravel().tolist()


def recipe_of(board: Any, picture: Array) -> Recipe:
    pens = [
        Pen(meaning, getattr(board, f"{meaning.name.lower()}_colour")[:])
        for meaning, _ in PENS
        if board.pens and getattr(board, f"use_{meaning.name.lower()}")
    ]
    return Recipe(
        corners=_corners_in(board, picture),
        aspect=max(board.aspect, 0.05) if board.aspect else None,
        resolution=board.resolution,
        chalk={"AUTO": None, "WHITE": False, "BLACK": True}[board.surface],
        method=Method[board.method],
        offset=board.offset,
        tidy=board.tidy,
        speck=board.speck / 100,
        thinnest=board.thinnest,
        pens=tuple(pens),
    )


def masonry_of(board: Any, ink: Array, width: float) -> Masonry:
    """For a level `width` metres wide."""
    pixel = width / ink.shape[1]
    return Masonry.of(ink, board.thickness / pixel, board.gap / pixel)


POINTERS = ((bpy.types.Scene, POINTER, BoardSettings),)
