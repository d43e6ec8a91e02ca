"""Drawing the walls as they stand: during a live run, and at the current frame of a take."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.whiteboard.history import RECORD, History
from ....core.whiteboard.steadying import Patches
from ....core.world.scenery import Shape, transformed
from ....core.world.stage import Stage
from ...base.drawing import Drawable, Overlay
from ...base.lifetimes import OPEN_FILE
from ...base.units import take_time, unit_scale
from ...pipeline.runs.takes import stored_take
from .baking import is_baked
from .level import FLOOR_COLOUR, WALL_COLOUR
from .settings import board_settings
from .solids import joined, prism, site_of

_LIGHT = np.array([0.3, -0.45, 0.84])
_NEARER = 0.2  # metres
_NEW = (0.9, 0.45, 0.1, 1.0)

# While a run shows its walls, the take does not.
_stand_ins: list[Overlay] = OPEN_FILE.own([])


def _shaded(shape: Shape, matrix: Array, colour: Any) -> Drawable:
    corners = transformed(shape.vertices, matrix)[shape.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facing = np.abs(normals @ _LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-12)
    colours = np.tile(np.array(colour), (len(corners), 1))
    colours[:, :3] = colours[:, :3] ** 0.45 * (0.45 + 0.6 * facing[:, None])
    return Drawable(corners, colours.repeat(3, axis=0))


def stand_in(context: Any, stage: Stage, piece: int) -> Callable[[], None]:
    """Show a run's walls in place of the built ones. Returns what puts those back."""
    walls, view_layer = board_settings(context.scene).walls, context.view_layer
    scale, was_hidden = unit_scale(context.scene), walls.hide_get(view_layer=view_layer)
    shown: list[Any] = [None, None, None]

    def draw(_context: Any) -> None:
        shape, matrix = stage.drawings[piece].shape, stage.matrix(piece)
        if shape and matrix is not None:
            if shown[0] is not shape or shown[1] is not matrix:
                shown[:] = shape, matrix, _shaded(shape, matrix / scale, WALL_COLOUR)
            shown[2].draw(solid=True)

    def put_back() -> None:
        layer.hide()
        _stand_ins.clear()
        with suppress(ReferenceError, RuntimeError):  # The author may have deleted or moved them.
            walls.hide_set(was_hidden, view_layer=view_layer)

    layer = Overlay(draw)
    layer.show()
    _stand_ins.append(layer)
    walls.hide_set(True, view_layer=view_layer)
    return put_back


@OPEN_FILE.own
@lru_cache(maxsize=1)
def _history_of(take: Take) -> History:
    return History.of(take.records[RECORD])


def _solid(patches: Patches) -> Shape | None:
    shapes = [prism(outlines) for outlines in patches.values() if outlines]
    return joined(shapes) if shapes else None


@OPEN_FILE.own
@lru_cache(maxsize=1)
def _changes(history: History, time: float) -> tuple[Shape | None, Shape | None]:
    """Where the walls differ from the first: those, and these."""
    first, now = history.changes[0], history.at(time)
    differing = {patch: each for patch, each in now.items() if each is not first.get(patch)}
    return _solid({patch: first.get(patch, []) for patch in differing}), _solid(differing)


def _draw_take(context: Any) -> None:
    """Until they are baked: what has changed is veiled, and drawn again as it is now."""
    if _stand_ins:
        return
    scene, board = context.scene, board_settings(context.scene)
    if not board.walls or is_baked(board):
        return
    with suppress(AuthoringError):  # The panels say what is wrong.
        if (take := stored_take(scene)) and RECORD in take.records:
            matrix = site_of(scene, board).to_world / unit_scale(scene)
            # Towards the eye, since the built walls stand in the same place.
            nearer = np.array(context.region_data.view_rotation.to_matrix())[:, 2] * _NEARER
            nearer /= unit_scale(scene)
            old, new = _changes(_history_of(take), take_time(scene, take))
            if old:
                veil = transformed(old.vertices, matrix)[old.triangles] + nearer
                Drawable(veil, (*FLOOR_COLOUR[:3], 0.6)).draw()
            if new:
                matrix[:3, 3] += 2 * nearer
                _shaded(new, matrix, _NEW).draw(solid=True)


LAYERS = (Overlay(_draw_take),)
