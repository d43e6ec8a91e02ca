"""Bake and Render > Instances: their settings, and the members whom the author has changed."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.pipeline.instances.settings import instance_settings
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ..base import FoldedPanel, RowList, paragraph, settings_column
from ..lists import draw_list


class IVIHUMANS_UL_member_edits(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.row(align=True)
        row.label(text=item.title, translate=False)
        marks = {"ARMATURE_DATA": item.promoted, "CON_LOCLIKE": any(item.offset)}
        for mark, applies in (marks | {"HIDE_ON": item.hidden}).items():
            row.label(text="", icon=mark if applies else "BLANK1")

    def filter_items(self, context: Any, data: Any, property: str) -> tuple[list[int], list[int]]:
        helper: Any = bpy.types.UI_UL_list
        items, shown = getattr(data, property), self.bitflag_filter_item
        order = helper.sort_items_by_name(items, "title") if self.use_filter_sort_alpha else []
        return helper.filter_items_by_name(self.filter_name, shown, items, "title"), order


class IVIHUMANS_PT_instances(FoldedPanel):
    bl_label = "Instances"
    bl_parent_id = "IVIHUMANS_PT_bake"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        settings = instance_settings(context.scene)
        row = layout.row(align=True)
        row.operator("ivihumans.promote_member", icon="ARMATURE_DATA")
        row.operator("ivihumans.hide_member", icon="HIDE_ON")
        row.operator("ivihumans.move_member", icon="CON_LOCLIKE")
        if settings.edits:
            buttons = draw_list(layout, settings, "edits", "active_edit", "member_edits")
            buttons.operator("ivihumans.restore_member", text="", icon="REMOVE")

        layout.label(text="At the Next Bake")
        column = settings_column(layout)
        column.prop(settings, "variety")
        automatic = column.column(align=True)
        automatic.active = bake_settings(context.scene).method == "AUTO"
        automatic.prop(settings, "rig_distance_shown")
        automatic.prop(settings, "most_rigs")

        layout.label(text="Full Meshes")
        column = settings_column(layout)
        for name in ("full_above", "most_full", "most_full_in_viewport"):
            column.prop(settings, name)
        if not context.scene.camera:
            paragraph(layout, context, "With no scene camera, everyone has a light mesh.", "INFO")
