"""Click a person of the bake, to promote, hide or move them."""

from typing import Any

import bpy
import numpy as np
from bpy.props import FloatVectorProperty, StringProperty
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ..ivihumans_addon.blender.base.drawing import draw_lines, redraw_viewports, ring, segments
from ..ivihumans_addon.blender.base.objects import select_only
from ..ivihumans_addon.blender.base.units import unit_scale
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.blender.pipeline.bake.members import (
    baked_take,
    hide_member,
    move_member,
    promote_member,
    restore_member,
)
from ..ivihumans_addon.blender.pipeline.instances.picking import Picker
from ..ivihumans_addon.blender.pipeline.instances.records import has_bake
from ..ivihumans_addon.blender.pipeline.instances.settings import Edit, edits_of, instance_settings
from ..ivihumans_addon.core.arrays import Array
from ..ivihumans_addon.core.problems import AuthoringError
from .aiming import main_region, viewport_under
from .base import Command
from .pointing import ClickCommand
from .waiting import after_compiling

_HIGHLIGHT = (1.0, 0.65, 0.15, 1.0)


class _MemberCommand(ClickCommand):
    """Waits for a click on a person, and then for one on a floor for each of its `prompts`."""

    verb = ""
    member: StringProperty(
        name="Member", description="The agent's name, such as Crowd.0042", options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Bake first")
        return has_bake(context.scene)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.member:
            return self.execute(context)
        try:
            self._picker = Picker(context.scene, baked_take(context.scene))
        except AuthoringError as error:
            return self.refuse(error)
        self._column: int | None = None
        return super().invoke(context, event)

    def _prompt(self, context: bpy.types.Context, remark: str = "") -> None:
        if self.member:
            super()._prompt(context, remark)
        else:
            who = "a person" if self._column is None else self._picker.name(self._column)
            show_status(context, f"Click to {self.verb} {who}      Esc: cancel")

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.member or event.type not in ("MOUSEMOVE", "LEFTMOUSE") or event.alt:
            return super().modal(context, event)
        self._column = self._under_mouse(context, event)
        if event.type == "LEFTMOUSE" and event.value == "RELEASE" and self._column is not None:
            self.member = self._picker.name(self._column)
            if not self.prompts:
                self.cancel(context)
                return self.execute(context)
        self._prompt(context)
        redraw_viewports()
        return {"RUNNING_MODAL"}

    def _under_mouse(self, context: Any, event: Any) -> int | None:
        if not (area := viewport_under(context, event)):
            return None
        region = main_region(area)
        at = event.mouse_x - region.x, event.mouse_y - region.y
        origin = region_2d_to_origin_3d(region, region.data, at, clamp=area.spaces.active.clip_end)
        way = region_2d_to_vector_3d(region, region.data, at)
        return self._picker.on_ray(np.array(origin) * unit_scale(context.scene), np.array(way))

    def preview(self, context: bpy.types.Context, points: list[Array]) -> None:
        if self._column is None:
            return
        scale, feet = unit_scale(context.scene), self._picker.places()[self._column]
        up = np.array([0, 0, self._picker.take.heights[self._column]])
        rings = [segments(ring(feet + share * up, 0.35)) for share in (0.01, 0.5, 1.0)]
        draw_lines(np.concatenate(rings) / scale, _HIGHLIGHT, 2.5, through=True)
        super().preview(context, [feet / scale, *points] if points else [])


@after_compiling
class IVIHUMANS_OT_promote_member(_MemberCommand):
    """Click an instanced person to give them a keyframed rig that looks the same, \
with gestures and a face"""

    bl_idname = "ivihumans.promote_member"
    bl_label = "Promote"
    verb = "promote"

    def run(self, context: bpy.types.Context) -> str:
        rig = promote_member(self.member)
        if rig and context.mode == "OBJECT":
            select_only(context, rig)
        return f"{self.member} has a rig now"


class IVIHUMANS_OT_hide_member(_MemberCommand):
    """Click a person to leave them out of this bake and of later ones"""

    bl_idname = "ivihumans.hide_member"
    bl_label = "Hide"
    verb = "hide"

    def run(self, context: bpy.types.Context) -> str:
        hide_member(self.member)
        return f"{self.member} is hidden"


class IVIHUMANS_OT_move_member(_MemberCommand):
    """Click a person, and then where they are to be at this frame. Their whole way moves along"""

    bl_idname = "ivihumans.move_member"
    bl_label = "Move"
    verb = "move"
    prompts = ("Click where they are to be at this frame",)

    offset: FloatVectorProperty(
        name="Offset", description="From the simulated way", subtype="TRANSLATION"
    )

    def take_clicks(self, points: list[Array], towards: Array | None) -> None:
        assert self._column is not None
        scene, picker = self._picker.scene, self._picker
        before = edits_of(scene).get(picker.take.ids[self._column], Edit()).offset
        self.offset = points[0] + (before - picker.places()[self._column]) / unit_scale(scene)

    def run(self, context: bpy.types.Context) -> str:
        move_member(self.member, self.offset[:])
        return f"{self.member} is moved"


class IVIHUMANS_OT_restore_member(Command):
    """Undo every change to the person chosen in the list"""

    bl_idname = "ivihumans.restore_member"
    bl_label = "Restore Member"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        settings = instance_settings(context.scene)
        return 0 <= settings.active_edit < len(settings.edits)

    def run(self, context: bpy.types.Context) -> None:
        settings = instance_settings(context.scene)
        restore_member(context, int(settings.edits[settings.active_edit].name))
