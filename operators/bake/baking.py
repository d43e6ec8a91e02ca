"""Bake, clear the bake, and open a layer for fixes."""

from time import monotonic
from typing import Any

import bpy
from bpy.props import BoolProperty

from ...ivihumans_addon.blender.bake.authoring import add_fix_layer, baked_rig
from ...ivihumans_addon.blender.bake.baking import Bake, Baked, bake, clear_bake
from ...ivihumans_addon.blender.bake.cast import members_shown_by
from ...ivihumans_addon.blender.bake.settings import bake_settings
from ...ivihumans_addon.blender.instances.records import has_bake
from ...ivihumans_addon.blender.overlays.drawing import redraw_viewports
from ...ivihumans_addon.blender.properties import settings_of
from ...ivihumans_addon.blender.runs.takes import stored_take
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.take import Take
from ..base import Action
from ..waiting import after_compiling

_SLICE = 0.15  # seconds of work between looks at the keyboard


@after_compiling
class IVIHUMANS_OT_bake(Action):
    """Turn the take into keyframed rigs and instances, replacing the last bake. Esc cancels"""

    bl_idname = "ivihumans.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}

    selected: BoolProperty(
        name="Selected Only",
        description="Bake the selected agents, and leave the others as they are",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Simulate first")
        return settings_of(context.scene).take is not None

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        alone = "Bake the selected agents, and leave the others as they are. Esc cancels"
        return alone if properties.selected else ""

    def _work(self, context: bpy.types.Context) -> tuple[Take, set[Any] | None]:
        if (take := stored_take(context.scene)) is None:
            raise AuthoringError("There is no take. Simulate first.")
        if not self.selected:
            return take, None
        if not (shown := members_shown_by(context.scene, context.selected_objects)):
            raise AuthoringError("No agent is selected. Select agents, or their baked humans.")
        return take, {member.source for member in shown}

    def run(self, context: bpy.types.Context) -> str:
        take, agents = self._work(context)
        return self._outcome(bake(context, take, agents, bake_settings(context.scene).set_range))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            self._job = Bake(bpy.context, *self._work(context))
        except AuthoringError as error:
            return self.refuse(error)
        self._steps = self._job.rehearse()
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.workspace.status_text_set("Baking    Esc: cancel")
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, "Bake cancelled")
            return {"CANCELLED"}
        # Other events are swallowed: an undo or a deletion would pull objects from under the bake.
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        try:
            deadline = monotonic() + _SLICE
            for done in self._steps:
                if monotonic() > deadline:
                    context.workspace.status_text_set(f"Baking: {done:.0%}    Esc: cancel")
                    return {"RUNNING_MODAL"}
            baked = self._job.finish(bake_settings(context.scene).set_range)
        except AuthoringError as error:
            self.cancel(context)
            return self.refuse(error)
        except BaseException:
            self.cancel(context)
            raise
        self.cancel(context)
        self.report({"INFO"}, self._outcome(baked))
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._job.abandon()
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        redraw_viewports()

    def _outcome(self, baked: Baked) -> str:
        for note in baked.notes:
            self.report({"WARNING"}, note)
        count, instances = len(baked.rigs), baked.instances
        rigs = f"{count} rig{'s' * (count != 1)} with {baked.keys:,} keys"
        crowd = f"{instances:,} instance{'s' * (instances != 1)}"
        return "Baked " + " and ".join(
            [rigs] * bool(count) + [crowd] * (instances > 0 or not count)
        )


class IVIHUMANS_OT_clear_bake(Action):
    """Remove the baked humans, and put your own characters and props back as they were"""

    bl_idname = "ivihumans.clear_bake"
    bl_label = "Clear Bake"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Nothing is baked")
        return has_bake(context.scene)

    def run(self, context: bpy.types.Context) -> None:
        clear_bake(context.scene)


class IVIHUMANS_OT_add_fix_layer(Action):
    """Put the active agent's bake in the NLA, under a new action for your own corrections. \
They are combined with it, and outlast baking again"""

    bl_idname = "ivihumans.add_fix_layer"
    bl_label = "Add Fix Layer"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Bake, then select an agent or its human")
        return context.object is not None and len(bake_settings(context.scene).baked) > 0

    def run(self, context: bpy.types.Context) -> str:
        shown = members_shown_by(context.scene, [context.object])
        if len(shown) != 1:
            raise AuthoringError("Select one agent, or its baked human.")
        name = shown[0].agent.name
        add_fix_layer(name)
        rig = baked_rig(name)
        if context.mode == "OBJECT" and rig.visible_get():
            for obj in context.selected_objects:
                obj.select_set(False)
            rig.select_set(True)
            context.view_layer.objects.active = rig
        return f"Pose and key '{rig.name}': the keys go in '{rig.animation_data.action.name}'"


CLASSES = (IVIHUMANS_OT_bake, IVIHUMANS_OT_clear_bake, IVIHUMANS_OT_add_fix_layer)
