"""The calls of the whiteboard in `api`."""

from .authoring import (
    board_point,
    build_board,
    import_board,
    preview_board,
    set_board,
    show_projector,
)

__all__ = [
    "board_point",
    "build_board",
    "import_board",
    "preview_board",
    "set_board",
    "show_projector",
]
