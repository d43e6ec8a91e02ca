"""Ground > Whiteboard."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.features.whiteboard import preview, projector
from ...ivihumans_addon.blender.features.whiteboard.live import running_board
from ...ivihumans_addon.blender.features.whiteboard.settings import board_settings
from ...ivihumans_addon.blender.features.whiteboard.solids import is_built
from ...ivihumans_addon.core.whiteboard.pens import PENS
from ..base import FoldedPanel, paragraph, settings_column


def _has_source(board: Any) -> bool:
    return bool({"IMAGE": board.image, "PENCIL": board.pencil, "CAMERA": True}[board.source])


class IVIHUMANS_PT_board(FoldedPanel):
    bl_label = "Whiteboard"
    bl_parent_id = "IVIHUMANS_PT_ground"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout, board = self.layout, board_settings(context.scene)
        layout.row().prop(board, "source", expand=True)
        if board.source == "IMAGE":
            layout.operator("ivihumans.import_board", icon="IMAGE_DATA")
            layout.prop(board, "image", text="", placeholder="Or an image painted here")
        elif board.source == "PENCIL":
            layout.prop(board, "pencil", text="")
        else:
            layout.operator("ivihumans.copy_camera_command", icon="COPYDOWN")
            layout.prop(board, "camera_file", text="", placeholder="The usual file")
        if not _has_source(board):
            return
        row = layout.row(align=True)
        row.operator("ivihumans.adjust_board", icon="MOD_LATTICE")
        row.operator("ivihumans.find_board_corners", text="", icon="VIEWZOOM")
        shown = preview.is_shown(context.scene)
        row.operator("ivihumans.preview_board", text="", icon="HIDE_OFF", depress=shown)
        column = settings_column(layout)
        column.prop(board, "length_shown", text="Ruler" if board.use_ruler else "Width")
        for name in ("use_ruler", "wall_height_shown", "people"):
            column.prop(board, name)
        layout.operator("ivihumans.build_board", icon="MOD_BUILD")


class _BoardPanel(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_board"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _has_source(board_settings(context.scene))


class IVIHUMANS_PT_board_reading(_BoardPanel):
    bl_label = "Reading"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        board, column = board_settings(context.scene), settings_column(self.layout)
        for name in ("surface", "method", "offset", "tidy", "speck"):
            row = column.row()
            row.active = board.tidy or name != "speck"
            row.prop(board, name)
        column.separator()
        for name in ("thinnest", "thickness_shown", "gap_shown", "aspect", "resolution"):
            column.prop(board, name)


class IVIHUMANS_PT_board_pens(_BoardPanel):
    bl_label = "Pens"
    bl_order = 20

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(board_settings(context.scene), "pens", text="")

    def draw(self, context: bpy.types.Context) -> None:
        board = board_settings(context.scene)
        self.layout.active = board.pens
        for meaning, _ in PENS:
            row = self.layout.row()
            row.prop(board, f"use_{meaning.name.lower()}")
            row.prop(board, f"{meaning.name.lower()}_colour", text="")


class IVIHUMANS_PT_board_live(_BoardPanel):
    bl_label = "Live"
    bl_order = 30

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(board_settings(context.scene), "live", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, board = self.layout, board_settings(context.scene)
        column = settings_column(layout)
        column.active = board.live
        column.prop(board, "steadiness")
        if board.source == "IMAGE" and board.image.source in ("MOVIE", "SEQUENCE"):
            column.prop(board, "rate", text="Rate")
        column.prop(board, "must_be_seen", text="Must Be Seen")
        row = layout.row(align=True)
        row.enabled = is_built(context.scene, board)
        row.operator("ivihumans.show_projector", icon="WINDOW", depress=projector.is_open())
        row.operator("ivihumans.calibrate_projector", depress=projector.is_calibrating())
        if (live := running_board()) and live.watch.problem:
            paragraph(layout, context, live.watch.problem, "ERROR")
        elif live:
            paragraph(layout, context, f"Pictures read: {live.watch.pictures_read:,}")
