"""The Batch panel."""

from pathlib import Path
from typing import Any

import bpy

from ...ivihumans_addon.blender.features.batch.settings import (
    batch_folder,
    batch_settings,
    unfinished_path,
)
from ...ivihumans_addon.blender.features.batch.take_files import TABLE, sheet_path
from ..base import FoldedPanel, RowList, big_row, paragraph, settings_column
from ..jobs import draw_job
from ..lists import draw_list, row_buttons


class IVIHUMANS_UL_variations(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        split = layout.split(factor=0.58)
        split.label(text=item.name)
        split.prop(item, "tried", text="")


class IVIHUMANS_PT_batch(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_simulate"
    bl_label = "Batch"
    bl_order = 50

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.layout, batch_settings(context.scene)
        column = settings_column(layout)
        for name in ("first_seed", "seeds", "stills"):
            column.prop(own, name)
        layout.label(text="Settings to Vary")
        buttons = draw_list(layout, own, "variations", "active_variation", "variations", rows=2)
        buttons.operator("ivihumans.add_variation", text="", icon="ADD")
        row_buttons(buttons, "VARIATIONS")
        if not bpy.data.filepath:
            paragraph(layout, context, "A batch works on a saved file. Save this one.", "INFO")
            return
        folder = batch_folder(context.scene)
        settings_column(layout).prop(own, "folder", placeholder=folder.name)
        if not draw_job(layout, context, "batch"):
            big_row(layout).operator("ivihumans.start_batch", icon="PLAY")
            if unfinished_path(folder).is_file():
                resume = layout.operator(
                    "ivihumans.start_batch", text="Resume", icon="RECOVER_LAST"
                )
                resume.resume = True
        if (folder / TABLE).is_file():
            _draw_results(layout, own, folder)
        header, cluster = layout.panel("ivihumans_batch_cluster", default_closed=True)
        header.label(text="On a Cluster")
        if cluster:
            _draw_cluster(cluster, own)


def _draw_cluster(layout: Any, own: Any) -> None:
    column = settings_column(layout)
    column.prop(own, "scheduler", placeholder="This computer")
    if own.scheduler:
        column.prop(own, "shared_disk")
    column = layout.column(align=True)
    for job, text in (("SIMULATE", "Copy Simulate Command"), ("RENDER", "Copy Render Command")):
        column.operator("ivihumans.copy_batch_command", text=text, icon="COPYDOWN").job = job


def _draw_results(layout: Any, own: Any, folder: Path) -> None:
    row = layout.row(align=True)
    row.operator("wm.path_open", text="Contact Sheet").filepath = str(sheet_path(folder))
    row.operator("wm.path_open", text="Table").filepath = str(folder / TABLE)
    row = layout.row(align=True)
    row.prop(own, "take")
    row.operator("ivihumans.load_take", icon="IMPORT")
