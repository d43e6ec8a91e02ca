"""Check Scene, and going to the object that one of its problems is about."""

from typing import NamedTuple

import bpy
from bpy.props import IntProperty

from ..ivihumans_addon.blender.base.lifetimes import OPEN_FILE
from ..ivihumans_addon.blender.base.objects import in_scene, select_only, why_unselectable
from ..ivihumans_addon.blender.pipeline.check.checking import check_scene
from ..ivihumans_addon.blender.pipeline.runs import staleness_cache
from ..ivihumans_addon.core.problems import AuthoringError
from .base import Command, IdleCommand
from .waiting import after_compiling


class Row(NamedTuple):
    severity: str
    message: str
    object_uid: int | None  # as a reference would dangle after an undo


# By the scene's `session_uid`. Outside Blender's data, so that a check changes nothing.
_rows: dict[int, list[Row]] = OPEN_FILE.own({})


def last_check(scene: bpy.types.Scene) -> list[Row] | None:
    """None if the scene has not been checked, or the list has been put away."""
    return _rows.get(scene.session_uid)


def summary(rows: list[Row]) -> str:
    errors = sum(row.severity == "ERROR" for row in rows)
    counts = ((errors, "error"), (len(rows) - errors, "warning"))
    return ", ".join(f"{n} {noun}{'s' * (n > 1)}" for n, noun in counts if n) or "No problems"


class _CheckCommand(Command):
    bl_options = {"INTERNAL"}
    stores = False


@after_compiling
class IVIHUMANS_OT_check_scene(_CheckCommand, IdleCommand):
    """List all that would stop a simulation, a bake or a render, or would look wrong in one"""

    bl_idname = "ivihumans.check_scene"
    bl_label = "Check Scene"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> str:
        rows = [
            Row(severity, message, obj.session_uid if obj else None)
            for severity, message, obj in check_scene()
        ]
        _rows[context.scene.session_uid] = rows
        return summary(rows)


@after_compiling
class IVIHUMANS_OT_compare_take(_CheckCommand, IdleCommand):
    """Find out whether the scene has changed in any way that would alter the take"""

    bl_idname = "ivihumans.compare_take"
    bl_label = "Is the Take Up to Date?"
    bl_options = set()

    def run(self, context: bpy.types.Context) -> str:
        return (
            staleness_cache.compare_take(context) or "Nothing has changed that would alter the take"
        )


class IVIHUMANS_OT_select_problem(_CheckCommand):
    """Select the object that this is about"""

    bl_idname = "ivihumans.select_problem"
    bl_label = "Select the Object"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Problem", description="Its place in the list", min=0)

    def run(self, context: bpy.types.Context) -> None:
        rows = (last_check(context.scene) or [])[self.index :]
        if not rows or rows[0].object_uid is None:
            raise AuthoringError("This is not about any one object.")
        obj = next((o for o in bpy.data.objects if o.session_uid == rows[0].object_uid), None)
        if obj is None or not in_scene(context.scene, obj):
            raise AuthoringError("Its object is no longer in the scene. Check again.")
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        select_only(context, obj)
        if why := why_unselectable(context.view_layer, obj):
            self.report({"WARNING"}, why)


class IVIHUMANS_OT_dismiss_problems(_CheckCommand):
    """Put the list of problems away"""

    bl_idname = "ivihumans.dismiss_problems"
    bl_label = "Dismiss"

    def run(self, context: bpy.types.Context) -> None:
        _rows.pop(context.scene.session_uid, None)
