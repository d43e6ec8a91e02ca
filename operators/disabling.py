"""Ending what is going on in the windows when the add-on is disabled, which Blender does not do."""

from typing import Any

import bpy


def cancel_interaction() -> None:
    for window in bpy.context.window_manager.windows:
        _cancel_operators(window)
        _put_down_brush(window)


def _cancel_operators(window: Any) -> None:
    """Blender drops a running operator whose class is removed, and never calls its `cancel`."""
    for operator in list(window.modal_operators):
        ours = operator and operator.bl_idname.startswith("IVIHUMANS_OT_")
        if ours and (cancel := getattr(operator, "cancel", None)):
            with bpy.context.temp_override(window=window):
                cancel(bpy.context)


def _put_down_brush(window: Any) -> None:
    """A tool's cursor is drawn until another tool is taken up."""
    tool = window.workspace.tools.from_space_view3d_mode("OBJECT")
    area = next((area for area in window.screen.areas if area.type == "VIEW_3D"), None)
    if area and tool and tool.idname.startswith("ivihumans."):
        with bpy.context.temp_override(window=window, area=area):
            if bpy.context.mode == "OBJECT":
                bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
