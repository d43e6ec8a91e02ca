"""What every operator shares: one undo step, and authors' mistakes reported with no traceback."""

from typing import Any

import bpy

from ..ivihumans_addon.blender.overlays.drawing import redraw_viewports
from ..ivihumans_addon.blender.versions import claim
from ..ivihumans_addon.core.problems import AuthoringError


class Action(bpy.types.Operator):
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
        if outcome:
            self.report({"INFO"}, outcome)
        redraw_viewports()
        return {"FINISHED"}

    def refuse(self, error: AuthoringError) -> set[Any]:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}
