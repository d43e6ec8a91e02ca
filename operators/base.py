"""Base classes for operators: one undo step, and authors' mistakes reported with no traceback."""

from typing import Any

import bpy
from bpy.props import BoolProperty

from ..ivihumans_addon.blender.base.changes import note_edit
from ..ivihumans_addon.blender.base.drawing import redraw_viewports
from ..ivihumans_addon.blender.base.versions import claim
from ..ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ..ivihumans_addon.blender.pipeline.runs.run import live_run
from ..ivihumans_addon.core.problems import AuthoringError


def required_object(context: bpy.types.Context) -> bpy.types.Object:
    if context.active_object is None:
        raise AuthoringError("Select an object first.")
    return context.active_object


class Command(bpy.types.Operator):
    """Subclasses define `run`, which may return a line for the status bar."""

    bl_options = {"REGISTER", "UNDO"}
    stores = True  # whether it may store something in the scene

    def run(self, context: bpy.types.Context) -> str | None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            if self.stores:
                claim(context.scene)
            outcome = self.run(context)
        except AuthoringError as error:
            return self.refuse(error)
        if self.stores:  # Blender reports no update when a list gains or loses a row.
            note_edit()
        if outcome:
            self.report({"INFO"}, outcome)
        redraw_viewports()
        return {"FINISHED"}

    def refuse(self, error: AuthoringError) -> set[Any]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


class IdleCommand(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("A simulation is running")
        return live_run() is None


class AgentCommand(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an agent or a crowd")
        return active_agent(context) is not None


class FileCommand(Command):
    """Asks for a file first, unless it is given one. Subclasses have the property `filepath`."""

    bl_options = {"UNDO"}

    filter_folder: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.properties.is_property_set("filepath", ghost=False):
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}
