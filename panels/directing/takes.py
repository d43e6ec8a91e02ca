"""The list of takes."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.properties import settings_of
from ...ivihumans_addon.blender.runs.run import live_run
from ..base import FoldedPanel, RowList


class IVIHUMANS_UL_takes(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.prop(item, "title", text="", emboss=False)
        layout.prop(
            item, "keep", text="", emboss=False, icon="SOLO_ON" if item.keep else "SOLO_OFF"
        )


class IVIHUMANS_PT_takes(FoldedPanel):
    bl_label = "Takes"
    bl_parent_id = "IVIHUMANS_PT_simulate"

    def draw(self, context: bpy.types.Context) -> None:
        settings, row = settings_of(context.scene), self.layout.row()
        row.enabled = live_run() is None
        row.template_list(
            "IVIHUMANS_UL_takes", "", settings, "takes", settings, "active_take", rows=3
        )
        buttons = row.column(align=True)
        buttons.operator("ivihumans.duplicate_take", text="", icon="ADD")
        buttons.operator("ivihumans.remove_take", text="", icon="REMOVE")


CLASSES = (IVIHUMANS_UL_takes, IVIHUMANS_PT_takes)
