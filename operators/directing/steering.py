"""Walking someone by keys and clicks: an agent of a run, or a guest's avatar."""

from typing import Any

import bpy
import numpy as np

from ...ivihumans_addon.blender.base.drawing import (
    Overlay,
    draw_lines,
    redraw_viewports,
    ring,
    segments,
)
from ...ivihumans_addon.blender.base.units import unit_scale
from ...ivihumans_addon.blender.base.window import show_status
from ...ivihumans_addon.core.arrays import Array
from ..aiming import floor_under_mouse, main_region, viewport_under
from ..base import Command
from ..keys import holds_ctrl

KEYS = (
    "W A S D: walk      Click: go there      Shift: run      Ctrl Click: point      E: wave      "
    "Q: nod"
)
_WAYS = {"W": (0, 1), "A": (-1, 0), "S": (0, -1), "D": (1, 0)}  # right, and ahead
_GESTURES = {"E": "WAVE", "Q": "NOD"}
_RUNNING = 3.2  # m/s

Point = tuple[float, float, float]


class Steering(Command):
    """Subclasses call `begin` from `invoke`. Tab and Esc end it. Points are in metres."""

    bl_options = set()

    def order(self, verb: str, target: Point | None = None, speed: float | None = None) -> None:
        raise NotImplementedError

    def feet(self) -> Array | None:
        """None ends it."""
        raise NotImplementedError

    def begin(self, context: bpy.types.Context, status: str) -> set[Any]:
        self._keys: set[str] = set()
        self._walking: tuple[Any, ...] = ()
        self._layer = Overlay(self._draw)
        self._layer.show()
        show_status(context, status)
        context.window_manager.modal_handler_add(self)
        redraw_viewports()
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        pressed = event.value == "PRESS"
        if self.feet() is None:
            self.cancel(context)
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type in ("TAB", "ESC") and pressed:
            self.cancel(context)
            return {"FINISHED"}
        area = viewport_under(context, event)
        ours = False
        if event.type == "WINDOW_DEACTIVATE":
            self._keys.clear()
        elif event.type in _WAYS and event.value == "RELEASE":
            self._keys.discard(event.type)
        elif area and pressed and not event.alt:
            ours = self._press(context, event, area)
        self._steer(event)
        return {"RUNNING_MODAL"} if ours else {"PASS_THROUGH"}

    def _press(self, context: Any, event: Any, area: Any) -> bool:
        if event.type == "LEFTMOUSE":
            if (floor := floor_under_mouse(context, event)) is not None:
                point = tuple((floor * unit_scale(context.scene)).tolist())
                verb = "POINT" if holds_ctrl(event) else "GO_TO"
                self.order(verb, point, _RUNNING if event.shift else None)
        elif event.type in _WAYS and not holds_ctrl(event):
            self._keys.add(event.type)
            self._area = area
        elif event.type in _GESTURES and not holds_ctrl(event):
            if not event.is_repeat:
                self.order(_GESTURES[event.type])
        else:
            return False
        return True

    def _steer(self, event: Any) -> None:
        """Ahead is up the screen, however the view is turned."""
        walking: tuple[Any, ...] = ()
        if self._keys:
            right, ahead = np.sum([_WAYS[key] for key in self._keys], axis=0)
            x, y, _ = main_region(self._area).data.view_matrix[0].xyz
            way = (float(right * x - ahead * y), float(right * y + ahead * x), 0.0)
            walking = (way, _RUNNING if event.shift else None)
        if walking != self._walking:
            self._walking = walking
            self.order("WALK", *walking)

    def _draw(self, context: bpy.types.Context) -> None:
        if (feet := self.feet()) is not None:
            circle = segments(ring(np.add(feet, (0, 0, 0.04)), 0.45)) / unit_scale(context.scene)
            draw_lines(circle, (1.0, 0.7, 0.2, 1), 3.0, through=True)

    def cancel(self, context: bpy.types.Context) -> None:
        self._layer.hide()
