"""Dragging corners: the board's in its picture, and the projector's on the board."""

from typing import Any

import bpy
import numpy as np

from ...ivihumans_addon.blender.base.drawing import redraw_viewports
from ...ivihumans_addon.blender.base.window import show_status
from ...ivihumans_addon.blender.features.whiteboard import preview, projector
from ...ivihumans_addon.blender.features.whiteboard.settings import board_settings, points_of
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.whiteboard.perspective import UNIT_SQUARE
from ..aiming import main_region, viewport_under
from ..base import Command
from ..waiting import after_compiling
from .levels import BoardCommand, build_level

_HELP = "Drag a corner      Shift: precisely      R: ruler      W: whole picture      " + (
    "Enter: build      Esc: cancel"
)
_PRECISE = 0.1


class _Drag:
    """The handle nearest a click follows the mouse from where it was, until it is let go."""

    def __init__(self) -> None:
        self._held: tuple[str, int] | None = None
        self._last = np.zeros(2)

    def heed(self, event: Any, board: Any, names: list[str], origin: Array, size: Array) -> bool:
        """A share (0, 0) lies at the window's pixel `origin`. Returns whether a drag has ended."""
        mouse = (np.array([event.mouse_x, event.mouse_y]) - origin) / size
        if event.type == "LEFTMOUSE" and event.value == "PRESS":
            away = {
                (name, number): float(np.linalg.norm((point - mouse) * size))
                for name in names
                for number, point in enumerate(points_of(getattr(board, name)))
            }
            self._held = min(away, key=away.__getitem__)
        elif event.type == "LEFTMOUSE" and self._held:
            self._held = None
            return True
        elif event.type == "MOUSEMOVE" and self._held:
            name, number = self._held
            points = points_of(getattr(board, name))
            points[number] += (mouse - self._last) * (_PRECISE if event.shift else 1)
            setattr(board, name, points.ravel().tolist())
        self._last = mouse
        return False

    @property
    def holding(self) -> bool:
        return self._held is not None


@after_compiling
class IVIHUMANS_OT_adjust_board(BoardCommand):
    """Drag the board's corners and the ruler on the picture, beside a live preview"""

    bl_idname = "ivihumans.adjust_board"
    bl_label = "Adjust"

    def run(self, context: bpy.types.Context) -> str:
        return build_level(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            preview.show(context.scene, adjusting=True)
        except AuthoringError as error:
            return self.refuse(error)
        board = board_settings(context.scene)
        self._before = board.corners[:], board.ruler[:], board.use_ruler
        self._drag = _Drag()
        self._place_ruler(board)
        show_status(context, _HELP)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _place_ruler(self, board: Any) -> None:
        if board.use_ruler and not any(board.ruler):
            corners = points_of(board.corners)
            board.ruler = ((corners[[3, 2]] + corners[[0, 1]] + corners.mean(axis=0)) / 3).ravel()

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        board, key = board_settings(context.scene), event.type if event.value == "PRESS" else ""
        if not preview.is_adjusting(context.scene) or not context.area:  # built from the panel
            self._leave(context)
            return {"FINISHED"}
        if key in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        self._place_ruler(board)
        # The sidebar stays in use, for the method and the length.
        if viewport_under(context, event) != context.area and not self._drag.holding:
            return {"PASS_THROUGH"}
        if key in ("RET", "NUMPAD_ENTER") and "FINISHED" in self.execute(context):
            self._leave(context)
            return {"FINISHED"}
        if key == "R":
            board.use_ruler = not board.use_ruler
        elif key == "W":
            board.corners = UNIT_SQUARE.ravel().tolist()
        region = main_region(context.area)
        quad = np.add(preview.photo_quad(context.area), (region.x, region.y))
        names = ["corners", "ruler"][: 1 + board.use_ruler]
        self._drag.heed(event, board, names, quad[0], quad[2] - quad[0])
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        board = board_settings(context.scene)
        board.corners, board.ruler, board.use_ruler = self._before
        self._leave(context)

    def _leave(self, context: bpy.types.Context) -> None:
        preview.hide()
        show_status(context, None)
        redraw_viewports()


class IVIHUMANS_OT_show_projector(Command):
    """Open or close a window that shows the agents from above, to project onto the board"""

    bl_idname = "ivihumans.show_projector"
    bl_label = "Projector"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> None:
        if projector.is_open():
            projector.close_window()
            return
        projector.open_window(context)
        is_aligned = board_settings(context.scene).is_property_set("projector")
        _take_window(context, calibrating=not is_aligned)


def _take_window(context: Any, calibrating: bool) -> None:
    projector.calibrate(calibrating)
    window, area = projector.window_and_area() or (None, None)
    if window and "IVIHUMANS_OT_control_projector" not in window.modal_operators:
        with context.temp_override(window=window, area=area):
            getattr(bpy.ops, "ivihumans").control_projector("INVOKE_DEFAULT")  # noqa: B009


@after_compiling
class IVIHUMANS_OT_calibrate_projector(Command):
    """Show or hide four crosses in the projector's window, to drag onto the board's corners"""

    bl_idname = "ivihumans.calibrate_projector"
    bl_label = "Calibrate"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> None:
        projector.open_window(context)
        _take_window(context, not projector.is_calibrating())


class IVIHUMANS_OT_control_projector(bpy.types.Operator):
    """Heed the mouse and the keys in the projector's window"""

    bl_idname = "ivihumans.control_projector"
    bl_label = "Control Projector"
    bl_options = {"INTERNAL"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._drag = _Drag()
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if (found := projector.window_and_area()) is None:
            return {"FINISHED"}
        key = event.type if event.value == "PRESS" else ""
        if key == "ESC":
            # Not from within the window's own handler, which Blender would go on to use.
            bpy.app.timers.register(projector.close_window)
            return {"FINISHED"}
        if key == "F":
            bpy.ops.wm.window_fullscreen_toggle()
        elif key == "C":
            projector.calibrate(not projector.is_calibrating())
        elif projector.is_calibrating():
            region = main_region(found[1])
            origin = np.array([region.x, region.y + region.height])
            size = np.array([region.width, -region.height])
            dropped = self._drag.heed(
                event, board_settings(context.scene), ["projector"], origin, size
            )
            # A step taken during a run would hold the scene as the run has it.
            if dropped and not live_run():
                bpy.ops.ed.undo_push(message="Calibrate Projector")
        return {"PASS_THROUGH"} if event.type.startswith(("TIMER", "WINDOW")) else {"RUNNING_MODAL"}
