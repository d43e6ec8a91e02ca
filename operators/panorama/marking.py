"""Clicking on a panorama's picture: to name an object, to outline one, or to show the sun."""

import math
from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import region_2d_to_vector_3d

from ...ivihumans_addon.blender.base.drawing import (
    draw_lines,
    redraw_viewports,
    ring,
    segments,
    ui_scale,
)
from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.base.units import unit_scale
from ...ivihumans_addon.blender.base.window import show_status
from ...ivihumans_addon.blender.features.panorama.authoring import set_panorama
from ...ivihumans_addon.blender.features.panorama.marks import add_mark
from ...ivihumans_addon.blender.features.panorama.settings import (
    active_mark,
    active_panorama,
    panorama_settings,
    projection_of,
)
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.world.scenery import transformed
from ..aiming import main_region, viewport_under
from ..keys import holds_ctrl, size_factor
from ..pointing import AimedCommand
from .pictures import OnPanorama, stand_in

_LOOKING = ("MIDDLEMOUSE", "TRACKPADPAN", "NDOF", "MOUSEROTATE")
_CLOSING = 10  # pixels from an outline's first point within which a click ends it
_YELLOW = (1.0, 0.85, 0.1, 1.0)


class _Clicks(OnPanorama, AimedCommand):
    """Gathers spots of the picture. The view is held where the photograph was taken."""

    bl_options = {"UNDO", "INTERNAL"}
    prompts: tuple[str, ...] = ()
    outlines = False  # whether it goes on until it is closed, or takes a click for each prompt

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        root = active_panorama(context)
        try:
            stand_in(context, root)
        except AuthoringError as error:
            return self.refuse(error)
        self._projection, scale = projection_of(root), unit_scale(context.scene)
        self._to_world = np.array(root.matrix_world, float) @ np.diag([1 / scale] * 3 + [1])
        self._spots: list[Array] = []
        self._hover: list[Array] = []
        self._prompt(context)
        return self.begin_aiming(context)

    def spots(self) -> Array:
        if not getattr(self, "_spots", None):
            raise AuthoringError("This needs clicks. In a script, use api.mark_panorama.")
        return np.array(self._spots)

    def _prompt(self, context: bpy.types.Context) -> None:
        prompt = self.prompts[min(len(self._spots), len(self.prompts) - 1)]
        keys = "Backspace: take back      Middle button: look round      Esc: cancel"
        show_status(context, f"{prompt}      {keys}")

    def draw_aim(self, _context: bpy.types.Context) -> None:
        if not (spots := self._spots + self._hover):
            return
        # Far enough off that the eye's small orbit does not show.
        points = self._projection.at(np.array(spots + spots[:1] * self.outlines), 10.0)
        lines = [segments(points), *(segments(_square(point)) for point in points)]
        if len(self._spots) == 1 and not self.outlines and self._hover:
            lines.append(segments(ring(self._projection.on_floor(self._hover[0]), 0.2)))
        pairs = transformed(np.concatenate(lines), self._to_world)
        draw_lines(pairs, (0, 0, 0, 0.7), 4, through=True)
        draw_lines(pairs, _YELLOW, 2, through=True)

    def _spot_under(self, area: Any, x: float, y: float) -> Array:
        region = main_region(area)
        way = region_2d_to_vector_3d(region, region.data, (x - region.x, y - region.y))
        local = np.linalg.solve(self._to_world[:3, :3], np.array(way))
        return self._projection.spots(self._projection.eye + local)

    def _closes(self, area: Any, event: Any) -> bool:
        aside = self._spot_under(area, event.mouse_x + _CLOSING * ui_scale(), event.mouse_y)
        spots = np.array([self._hover[0], aside, self._spots[0]])
        here, near, first = self._projection.at(spots, 1.0)
        return bool(np.linalg.norm(first - here) < np.linalg.norm(near - here))

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        pressed = event.value == "PRESS"
        if event.type in ("ESC", "RIGHTMOUSE") and pressed:
            self.cancel(context)
            return {"CANCELLED"}
        if event.type.startswith(_LOOKING) or (event.type == "LEFTMOUSE" and event.alt):
            # With Shift or Ctrl it would move the eye.
            return {"RUNNING_MODAL"} if event.shift or holds_ctrl(event) else {"PASS_THROUGH"}
        area = viewport_under(context, event)
        if area != context.area:
            area = None
        self._hover = [self._spot_under(area, event.mouse_x, event.mouse_y)] if area else []
        enough = self.outlines and len(self._spots) >= 3
        done = enough and pressed and event.type in ("RET", "NUMPAD_ENTER", "SPACE")
        if event.type == "LEFTMOUSE" and event.value == "RELEASE" and area:
            done = enough and self._closes(area, event)
            self._spots += [] if done else self._hover
            done |= not self.outlines and len(self._spots) == len(self.prompts)
        elif event.type == "BACK_SPACE" and pressed:
            del self._spots[-1:]
        elif area and (wider := size_factor(event)):
            space = area.spaces.active
            space.lens = max(space.lens / wider, 15)
        if done:
            self.cancel(context)
            return self.execute(context)
        self._prompt(context)
        redraw_viewports()
        return {"RUNNING_MODAL"}


def _square(point: Array) -> Array:
    """A small closed polyline that faces the middle of the panorama."""
    across = np.array([-point[1], point[0], 0]) / 200
    up = np.array([0, 0, 0.05])
    return point + np.array([across, up, -across, -up, across])


def _ask_name(context: bpy.types.Context, obj: bpy.types.Object) -> None:
    select_only(context, obj)
    bpy.ops.wm.call_panel(name="TOPBAR_PT_name", keep_open=False)


class IVIHUMANS_OT_name_panorama_object(_Clicks):
    """Click something in the picture and then the floor under it, so that people can refer to it"""

    bl_idname = "ivihumans.name_panorama_object"
    bl_label = "Mark Point"
    prompts = ("Click the object", "Click the floor straight under it")

    def run(self, context: bpy.types.Context) -> None:
        spots = self.spots()
        _ask_name(context, add_mark(active_panorama(context), "Object", spots[:1], spots[1, 1]))


class IVIHUMANS_OT_outline_panorama_object(_Clicks):
    """Click round something that stands on the floor, so that people can pass behind it"""

    bl_idname = "ivihumans.outline_panorama_object"
    bl_label = "Mark Outline"
    prompts = (
        *["Click round the object"] * 3,
        "Click the next point      Enter or the first point: finish",
    )
    outlines = True

    def run(self, context: bpy.types.Context) -> None:
        _ask_name(context, add_mark(active_panorama(context), "Object", self.spots()))


class IVIHUMANS_OT_pick_panorama_sun(_Clicks):
    """Click the sun, or the brightest lamp, in the picture"""

    bl_idname = "ivihumans.pick_panorama_sun"
    bl_label = "Pick Sun"
    prompts = ("Click where the light comes from",)

    def run(self, context: bpy.types.Context) -> None:
        root, spot = active_panorama(context), self.spots()[0]
        x, y, z = self._projection.at(spot, 1.0) - self._projection.eye
        set_panorama(
            root,
            sun=min(panorama_settings(root).sun or 0.4, 0.9),
            sun_azimuth=math.atan2(y, x),
            sun_elevation=max(math.atan(z), 0.15),
        )


class IVIHUMANS_OT_remove_panorama_object(OnPanorama):
    """Remove the selected name or outline from the picture"""

    bl_idname = "ivihumans.remove_panorama_object"
    bl_label = "Remove Mark"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select one of the panorama's objects")
        return context.mode == "OBJECT" and active_mark(context) is not None

    def run(self, context: bpy.types.Context) -> None:
        root, obj = active_panorama(context), active_mark(context)
        bpy.data.objects.remove(obj)
        select_only(context, root)
