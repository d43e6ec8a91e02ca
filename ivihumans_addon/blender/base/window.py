"""The window's status bar and active tool. A Blender without a window has neither."""

import bpy


def show_status(context: bpy.types.Context, text: str | None) -> None:
    """None gives the status bar back to Blender."""
    if context.workspace:
        context.workspace.status_text_set(text)


def active_tool(context: bpy.types.Context) -> str:
    """The id of the 3D viewport's tool."""
    tool = context.workspace and context.workspace.tools.from_space_view3d_mode(context.mode)
    return tool.idname if tool else ""
