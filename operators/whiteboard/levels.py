"""Choosing a drawing, and building its level."""

import shlex
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...ivihumans_addon.blender.base.drawing import redraw_viewports
from ...ivihumans_addon.blender.base.units import unit_scale
from ...ivihumans_addon.blender.features.whiteboard import authoring, preview
from ...ivihumans_addon.blender.features.whiteboard.settings import board_settings
from ...ivihumans_addon.blender.features.whiteboard.solids import is_built, site_of
from ...ivihumans_addon.blender.features.whiteboard.sources import camera_file
from ...ivihumans_addon.blender.pipeline.ground.building import kept_ground
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import FileCommand, IdleCommand
from ..waiting import after_compiling

_HIDDEN: Any = {"HIDDEN", "SKIP_SAVE"}


class BoardCommand(IdleCommand):
    bl_options = {"UNDO"}


def build_level(context: Any) -> str:
    """Returns a line for the status bar. A first level is brought into view."""
    scene, board = context.scene, board_settings(context.scene)
    first = not is_built(scene, board)
    notes = authoring.build(context)
    if first and context.area and context.area.type == "VIEW_3D":
        view = context.area.spaces.active.region_3d
        view.view_location = authoring.board_point(0.5, 0.5).tolist()
        view.view_distance = 1.7 * site_of(scene, board).width / unit_scale(scene)
    ground = kept_ground(scene)
    assert ground and ground.built
    return " ".join([f"Built the level: {ground.built.summary}", *notes])


@after_compiling
class IVIHUMANS_OT_import_board(BoardCommand, FileCommand):
    """Build a populated level from a photo, a scan, a floor plan or a movie of a drawing"""

    bl_idname = "ivihumans.import_board"
    bl_label = "Import Board"

    filepath: StringProperty(name="File", description="The drawing", subtype="FILE_PATH")
    sequence: BoolProperty(
        name="Sequence", description="Go on with the files that are numbered after this one"
    )
    filter_image: BoolProperty(default=True, options=_HIDDEN)
    filter_movie: BoolProperty(default=True, options=_HIDDEN)

    def run(self, context: bpy.types.Context) -> str | None:
        authoring.choose_source(
            context.scene, self.filepath, "SEQUENCE" if self.sequence else "AUTO"
        )
        try:
            return build_level(context)
        except AuthoringError as error:
            # The picture stays chosen, so that its corners or its settings can be mended.
            self.report({"ERROR"}, str(error))
            return None


@after_compiling
class IVIHUMANS_OT_build_board(BoardCommand):
    """Read the drawing again and build its level. Edits to the last level's meshes are replaced"""

    bl_idname = "ivihumans.build_board"
    bl_label = "Build Board"

    def run(self, context: bpy.types.Context) -> str:
        return build_level(context)


@after_compiling
class IVIHUMANS_OT_find_board_corners(BoardCommand):
    """Propose the corners: by the board's edges, by a frame drawn on it, or the picture's own"""

    bl_idname = "ivihumans.find_board_corners"
    bl_label = "Find Corners"

    def run(self, context: bpy.types.Context) -> None:
        authoring.find_corners(context.scene)


@after_compiling
class IVIHUMANS_OT_preview_board(bpy.types.Operator):
    """Show or hide what is read from the drawing. It follows the settings as they change"""

    bl_idname = "ivihumans.preview_board"
    bl_label = "Preview"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            preview.hide() if preview.is_shown(context.scene) else preview.show(context.scene)
        except AuthoringError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        redraw_viewports()
        return {"FINISHED"}


class IVIHUMANS_OT_copy_camera_command(bpy.types.Operator):
    """Copy the command that reads the webcam, to run in a terminal"""

    bl_idname = "ivihumans.copy_camera_command"
    bl_label = "Copy Driver Command"

    def execute(self, context: bpy.types.Context) -> set[Any]:
        board, command = board_settings(context.scene), "ivihumans drive board"
        if board.camera_file:
            command += f" --output {shlex.quote(str(camera_file(board)))}"
        context.window_manager.clipboard = command
        self.report({"INFO"}, f"Copied: {command}")
        return {"FINISHED"}
