"""Levels from drawings: built from a picture, and redrawn while agents live in them."""

import bpy

from . import preview, projector, settings, standing
from .authoring import (
    board_point,
    build_board,
    import_board,
    preview_board,
    set_board,
    show_projector,
)
from .live import Whiteboard

__all__ = [
    "board_point",
    "build_board",
    "import_board",
    "preview_board",
    "set_board",
    "show_projector",
]


CLASSES = settings.CLASSES
FEATURE = Whiteboard()


def attach() -> None:
    pointer = bpy.props.PointerProperty(type=settings.BoardSettings)
    setattr(bpy.types.Scene, settings.POINTER, pointer)
    standing.TAKE_LAYER.show()


def detach() -> None:
    preview.hide()
    projector.forget()
    standing.forget()
    delattr(bpy.types.Scene, settings.POINTER)
