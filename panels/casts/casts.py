"""Agents > Casts: folders of characters."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.units import unit_scale
from ...ivihumans_addon.blender.features.casts.ready_made import TAG
from ...ivihumans_addon.blender.features.casts.settings import active_cast, cast_settings
from ...ivihumans_addon.blender.pipeline.agents.people_packs import usable_packs
from ...ivihumans_addon.blender.pipeline.rigs.measures import character_settings, size_of
from ...ivihumans_addon.blender.pipeline.speech.settings import speech_settings
from ...operators.casts.reading import READING
from ..base import FoldedPanel, RowList, paragraph, settings_column
from ..jobs import draw_job
from ..lists import draw_list


class IVIHUMANS_UL_cast_entries(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.active = bool(item.collection)
        icon = ("INFO" if item.note else "USER") if item.collection else "CANCEL"
        layout.label(text=item.name, icon=icon, translate=False)


class IVIHUMANS_PT_casts(FoldedPanel):
    bl_label = "Casts"
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_order = 95

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        settings = cast_settings(context.scene)
        if draw_job(layout, context, READING):
            return
        if not (cast := active_cast(context.scene)):
            paragraph(layout, context, "A folder of your own characters becomes a cast.")
            layout.operator("ivihumans.add_cast", icon="FILE_FOLDER")
            return
        buttons = draw_list(layout, settings, "casts", "active_cast", rows=2)
        buttons.operator("ivihumans.add_cast", text="", icon="ADD")
        buttons.operator("ivihumans.remove_cast", text="", icon="REMOVE")
        layout.prop(cast, "folder", text="")
        settings_column(layout).prop(cast, "largest_texture")
        column = layout.column(align=True)
        column.operator("ivihumans.read_cast", icon="FILE_REFRESH")
        column.operator("ivihumans.give_cast", icon="COMMUNITY")
        column.operator("ivihumans.browse_cast", icon="ASSET_MANAGER").search = f"Cast {cast.name}"
        count = sum(bool(entry.collection) for entry in cast.entries)
        layout.label(text=f"{count} in the cast, {len(cast.entries) - count} left out")
        draw_list(layout, cast, "entries", "active_entry", "cast_entries", rows=5)
        if entry := active_item(cast.entries, cast.active_entry):
            _draw_entry(layout, context, entry)


class IVIHUMANS_PT_ready_made(FoldedPanel):
    bl_label = "Ready-Made"
    bl_parent_id = "IVIHUMANS_PT_casts"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(usable_packs())

    def draw(self, context: bpy.types.Context) -> None:
        column = settings_column(self.layout)
        for name in ("count", "seed"):
            column.prop(cast_settings(context.scene), name)
        column = self.layout.column(align=True)
        column.operator("ivihumans.offer_people", icon="COMMUNITY")
        column.operator("ivihumans.browse_cast", icon="ASSET_MANAGER").search = TAG


def _draw_entry(layout: Any, context: Any, entry: Any) -> None:
    paragraph(layout, context, entry.file)
    if not (armature := entry.armature):
        paragraph(layout, context, f"Left out. {entry.note}", "ERROR")
        return
    if entry.asset and entry.asset.preview:
        layout.template_icon(entry.asset.preview.icon_id, scale=6)
    height, width = (size * unit_scale(context.scene) for size in size_of(context.scene, armature))
    layout.label(text=f"{height:.2f} m tall, {width:.2f} m wide")
    (column := settings_column(layout)).prop(character_settings(armature), "share")
    column.prop(speech_settings(armature), "voice")
    if entry.note:
        paragraph(layout, context, entry.note, "INFO")
