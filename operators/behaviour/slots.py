"""Adding slots, and dragging and turning them in the viewport."""

from typing import Any

import bpy
import numpy as np
from bpy.props import BoolProperty, IntProperty
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Matrix, Vector
from mathutils.geometry import intersect_line_plane

from ...ivihumans_addon.blender.base.properties.senses import is_smart
from ...ivihumans_addon.blender.base.units import in_metres, unit_scale, world_matrix
from ...ivihumans_addon.blender.base.window import show_status
from ...ivihumans_addon.blender.pipeline.behaviour.overlay import ARROW, slots_of
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import active_action
from ...ivihumans_addon.blender.pipeline.smart_objects.storing import place_slot
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.geometry import ahead, bearing
from ...ivihumans_addon.core.world.scenery import transformed
from ...ivihumans_addon.core.world.smart import Slot
from ..aiming import floor_under_mouse
from ..base import Command
from ..keys import holds_ctrl


def add_slot(context: Any, obj: Any, action: Any) -> None:
    """Next to the last; or else where one of its kind is likely to be wanted."""
    corners = transformed(
        np.array(obj.bound_box), in_metres(world_matrix(obj), unit_scale(context.scene))
    )
    low, high, middle = corners.min(axis=0), corners.max(axis=0), corners.mean(axis=0)
    if slots := slots_of(context, obj, action):
        turn = np.pi if action.kind == "WAIT_IN_LINE" else np.pi / 2
        slot = Slot(slots[-1].position + 0.7 * ahead(slots[-1].heading + turn), slots[-1].heading)
    elif action.kind in ("SIT", "PUT_DOWN"):
        top = min(high[2], low[2] + 0.46) if action.kind == "SIT" else high[2]
        slot = Slot(np.array([middle[0], middle[1], top]), -np.pi / 2)
    elif action.kind == "OPEN":
        slot = Slot(low, 0.0 if high[0] - low[0] > high[1] - low[1] else np.pi / 2)
    else:
        gap = 1.3 if action.kind == "WAIT_IN_LINE" else 0.4
        slot = Slot(np.array([middle[0], low[1] - gap, low[2]]), np.pi / 2)
    place_slot(obj, action.slots.add(), slot)
    action.active_slot = len(action.slots) - 1


class _OnAction(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return bool(obj and not obj.library and is_smart(obj) and active_action(obj))


class IVIHUMANS_OT_add_slot(_OnAction):
    """Add a place where one more agent can do this action. Drag it in the viewport"""

    bl_idname = "ivihumans.add_slot"
    bl_label = "Add Slot"

    def run(self, context: bpy.types.Context) -> None:
        add_slot(context, context.active_object, active_action(context.active_object))


class IVIHUMANS_OT_drag_slot(_OnAction):
    """Drag to move the slot, or the tip of its arrow to turn it"""

    bl_idname = "ivihumans.drag_slot"
    bl_label = "Move Slot"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Slot", description="Which slot of the active action", min=0)
    turns: BoolProperty(name="Turn", description="Turn it, instead of moving it")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        obj = context.active_object
        action = active_action(obj)
        action.active_slot = self.index
        self._first = slots_of(context, obj, action)[self.index]
        stored = action.slots[self.index]
        self._stored = stored.position[:], stored.direction[:]
        self._grabbed = self._level_point(context, event)
        show_status(context, "Ctrl: snap to the floor under the mouse      Esc: cancel")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _level_point(self, context: Any, event: Any) -> Array:
        """Under the mouse, at the slot's height, in metres."""
        view = (context.region, context.region_data, (event.mouse_region_x, event.mouse_region_y))
        eye, scale = region_2d_to_origin_3d(*view), unit_scale(context.scene)
        level = Vector(self._first.position / scale)
        found = intersect_line_plane(eye, eye + region_2d_to_vector_3d(*view), level, (0, 0, 1))
        return np.array(found or level) * scale

    def modal(self, context: Any, event: Any) -> set[Any]:
        obj, first = context.active_object, self._first
        stored, point = active_action(obj).slots[self.index], self._level_point(context, event)
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if self.turns:
            place_slot(obj, stored, Slot(first.position, bearing(first.position, point)))
        elif holds_ctrl(event) and (floor := floor_under_mouse(context, event)) is not None:
            place_slot(obj, stored, Slot(floor * unit_scale(context.scene), first.heading))
        else:
            place_slot(obj, stored, Slot(first.position + point - self._grabbed, first.heading))
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            show_status(context, None)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        if obj := context.active_object:
            stored = active_action(obj).slots[self.index]
            stored.position, stored.direction = self._stored
        show_status(context, None)


class IVIHUMANS_GGT_slots(bpy.types.GizmoGroup):
    bl_label = "Slots"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT", "SHOW_MODAL_ALL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        selected = bool(context.object and context.object.select_get())
        return _OnAction.poll(context) and context.mode == "OBJECT" and selected

    def setup(self, context: bpy.types.Context) -> None:
        self.draw_prepare(context)

    def draw_prepare(self, context: Any) -> None:
        obj, scale = context.active_object, unit_scale(context.scene)
        slots = slots_of(context, obj, active_action(obj))
        while len(self.gizmos) < 2 * len(slots):
            self._add_handle(*divmod(len(self.gizmos), 2))
        for number, handle in enumerate(self.gizmos):
            index, turns = divmod(number, 2)
            handle.hide = index >= len(slots)
            if not handle.hide:
                at = slots[index].position + turns * ARROW * ahead(slots[index].heading)
                handle.matrix_basis = Matrix.Translation((at / scale).tolist())

    def _add_handle(self, index: int, turns: int) -> None:
        handle: Any = self.gizmos.new("GIZMO_GT_move_3d")
        handle.draw_options = {"ALIGN_VIEW", "FILL", "FILL_SELECT"}
        handle.scale_basis = 0.07 if turns else 0.12
        handle.color, handle.alpha = (1.0, 1.0, 1.0), 0.5
        handle.color_highlight, handle.alpha_highlight = (1.0, 0.8, 0.2), 1.0
        drag = handle.target_set_operator("ivihumans.drag_slot")
        drag.index, drag.turns = index, bool(turns)
