"""Looking through an agent's eyes, and exporting what agents noticed."""

import math
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from mathutils import Euler

from ...ivihumans_addon.blender.base.units import unit_scale
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.minds.glances import sight_of
from ...ivihumans_addon.blender.pipeline.minds.moment import current_moment, shown_take
from ...ivihumans_addon.blender.pipeline.minds.overlay import looked_through
from ...ivihumans_addon.blender.pipeline.minds.reports import export_attention
from ..base import FileCommand

_VIEW = ("view_perspective", "view_distance", "view_location", "view_rotation")
_PAST_THE_FACE = 0.2  # metres that are clipped, to see out of a baked head
_HALF_SENSOR = 36.0  # millimetres: the viewport's lens is for a sensor twice a camera's


class IVIHUMANS_OT_look_through_eyes(bpy.types.Operator):
    """See what the selected agent sees, at whatever frame you go to. Press again or Esc to leave"""

    bl_idname = "ivihumans.look_through_eyes"
    bl_label = "Look Through Eyes"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:

        cls.poll_message_set("Simulate, and select an agent")
        if not context.area or context.area.type != "VIEW_3D":
            return False
        moment = current_moment(context.scene)
        return moment is not None and moment.agent_of(active_agent(context)) is not None

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        space = context.space_data
        self._address = space.as_pointer()
        if self._address in looked_through:
            looked_through.discard(self._address)
            return {"FINISHED"}
        view = [getattr(space.region_3d, name) for name in _VIEW]
        self._view = [value.copy() if hasattr(value, "copy") else value for value in view]
        self._lens, self._shown = (space.lens, space.clip_start), None
        looked_through.add(self._address)
        self._follow(context, space)
        self._timer = context.window_manager.event_timer_add(1 / 60, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.area.header_text_set("Through the agent's eyes. Esc to leave")
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        area, escape = self._area(), event.type == "ESC" and event.value == "PRESS"
        going = area and not escape and self._address in looked_through
        if going and (event.type != "TIMER" or self._follow(context, area.spaces.active)):
            return {"PASS_THROUGH"}
        self.cancel(context)
        return {"FINISHED"} if escape else {"FINISHED", "PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        looked_through.discard(self._address)
        context.window_manager.event_timer_remove(self._timer)
        if area := self._area():
            area.header_text_set(None)
            space = area.spaces.active
            space.lens, space.clip_start = self._lens
            for name, value in zip(_VIEW, self._view, strict=True):
                setattr(space.region_3d, name, value)

    def _area(self) -> Any:
        """Looked up afresh, as the author may close it."""
        areas = (a for window in bpy.context.window_manager.windows for a in window.screen.areas)
        return next(
            (a for a in areas if a.spaces and a.spaces[0].as_pointer() == self._address), None
        )

    def _follow(self, context: Any, space: Any) -> bool:
        moment = current_moment(context.scene)
        agent = moment.agent_of(active_agent(context)) if moment else None
        if moment is None or agent is None:
            return False
        if self._shown == (moment.time, agent):
            return True
        self._shown = (moment.time, agent)
        bodies, scale, view = moment.bodies, unit_scale(context.scene), space.region_3d
        sense = sight_of(moment.profile_of(agent))
        space.lens = _HALF_SENSOR / math.tan(min(sense.angle if sense else 2.0, 2.4) / 2)
        space.clip_start = _PAST_THE_FACE / scale
        yaw, pitch = bodies.head[agent]
        turned = (math.pi / 2 + pitch, 0, bodies.heading[agent] + yaw - math.pi / 2)
        view.view_perspective, view.view_distance = "PERSP", 0.0
        view.view_rotation = Euler(turned).to_quaternion()
        view.view_location = bodies.eyes[agent] / scale
        return True


class IVIHUMANS_OT_export_attention(FileCommand):
    """Write a CSV of who noticed what, when and for how long"""

    bl_idname = "ivihumans.export_attention"
    bl_label = "Export Attention"
    bl_options = set()

    filepath: StringProperty(name="File", subtype="FILE_PATH", default="attention.csv")
    filter_glob: StringProperty(default="*.csv", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:

        cls.poll_message_set("Simulate first")
        return shown_take(context.scene) is not None

    def check(self, context: bpy.types.Context) -> bool:
        before, self.filepath = self.filepath, bpy.path.ensure_ext(self.filepath, ".csv")
        return before != self.filepath

    def run(self, context: bpy.types.Context) -> str:
        self.check(context)
        return f"Wrote {export_attention(self.filepath):,} rows to {self.filepath}"
