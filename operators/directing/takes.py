"""The list of takes, and locking."""

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.cast.players import members_shown_by
from ...ivihumans_addon.blender.pipeline.runs.choosing import lock_agent
from ...ivihumans_addon.blender.pipeline.runs.repeating import locked_objects
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.blender.pipeline.runs.takes import clear_take, duplicate_take
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Command


class TakeCommand(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("A simulation is running" if live_run() else "There is no take")
        return live_run() is None and len(settings_of(context.scene).takes) > 0


class IVIHUMANS_OT_duplicate_take(TakeCommand):
    """Keep the active take, and go on with a copy of it"""

    bl_idname = "ivihumans.duplicate_take"
    bl_label = "Duplicate Take"

    def run(self, context: bpy.types.Context) -> None:
        duplicate_take(context.scene)


class IVIHUMANS_OT_remove_take(TakeCommand):
    """Discard the active take. What was baked from it stays"""

    bl_idname = "ivihumans.remove_take"
    bl_label = "Remove Take"

    def run(self, context: bpy.types.Context) -> None:
        clear_take(context.scene)


class IVIHUMANS_OT_lock_agents(Command):
    """Have the selected agents repeat the active take, while the rest are simulated around them"""

    bl_idname = "ivihumans.lock_agents"
    bl_label = "Lock Selected"

    def run(self, context: bpy.types.Context) -> None:
        selected = members_shown_by(context.scene, context.view_layer.objects.selected)
        if not selected:
            raise AuthoringError("No agent is selected. Select some, or their baked bodies.")
        for source in {member.source for member in selected}:
            lock_agent(source)


class IVIHUMANS_OT_unlock_agents(Command):
    """Let every agent be simulated again"""

    bl_idname = "ivihumans.unlock_agents"
    bl_label = "Unlock All"

    def run(self, context: bpy.types.Context) -> None:
        for obj in locked_objects(context.scene):
            lock_agent(obj, False)
