"""The Export panel."""

import bpy

from ...operators.export import FORMATS
from ..base import FoldedPanel
from ..jobs import draw_job


class IVIHUMANS_PT_export(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_bake"
    bl_label = "Export"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        if draw_job(self.layout, context, "export"):
            return
        row = self.layout.row(align=True)
        for name, label, *_ in FORMATS:
            row.operator("ivihumans.export", text=label).format = name
