"""Agents > Body > Motion Library."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.cast.motions.folders import (
    deciding,
    folders_of,
    motion_cache,
)
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.core.motion.matching.folders import Report
from ...ivihumans_addon.core.problems import AuthoringError
from ...operators.bake.motions import KIND
from ..base import RowList, figure_row, paragraph, settings_column
from ..jobs import draw_job
from ..lists import draw_list, row_buttons
from ..packs import draw_packs
from .base import AgentPanel

_MOST_SHOWN = 200  # of the files that are left out


def _report(context: Any) -> Report | None:
    try:
        folders = folders_of(deciding(context.scene, active_agent(context)))
    except AuthoringError:
        return None
    return motion_cache().report(folders) if folders else None


class IVIHUMANS_PT_motion_library(AgentPanel):
    bl_label = "Motion Library"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout, agent = self.layout, active_agent(context)
        column, settings = settings_column(layout), deciding(context.scene, agent)
        column.prop(bake_settings(context.scene), "library", text="Everyone")
        column.prop(bake_settings(agent), "library", text="This One")
        if settings.library == "GENERATED":
            paragraph(layout, context, "For captured motion, choose Packs or Folder.")
            return
        if settings.library == "PACKS":
            draw_packs(layout, context, "motions")
        else:
            layout.prop(settings, "library_folder", text="")
        if draw_job(layout, context, KIND):
            return
        layout.operator("ivihumans.analyse_motions", icon="VIEWZOOM")
        column = layout.column(align=True)
        for kind, seconds in report.kinds.items() if (report := _report(context)) else ():
            time = f"{seconds / 60:.0f} min" if seconds > 200 else f"{max(seconds, 1):.0f} s"
            figure_row(column, kind.capitalize(), time)


class IVIHUMANS_PT_motions_left_out(AgentPanel):
    bl_label = "Left Out"
    bl_parent_id = "IVIHUMANS_PT_motion_library"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool((report := _report(context)) and report.left_out)

    def draw(self, context: bpy.types.Context) -> None:
        left_out, by_reason = report.left_out if (report := _report(context)) else {}, {}
        for name, reason in list(left_out.items())[:_MOST_SHOWN]:
            by_reason.setdefault(reason, []).append(name)
        for reason, names in by_reason.items():
            column = self.layout.box().column(align=True)
            for name in names:
                column.label(text=name.rpartition("/")[2], icon="FILE", translate=False)
            paragraph(column, context, reason)
        if len(left_out) > _MOST_SHOWN:
            self.layout.label(text=f"And {len(left_out) - _MOST_SHOWN} more")


class IVIHUMANS_UL_clips(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.28)
        row.alert = item.action is None
        row.label(text=item.role.title())
        row.label(text=item.action.name if item.action else "No action", translate=False)


class IVIHUMANS_PT_clips(AgentPanel):
    bl_label = "Own Actions"
    bl_parent_id = "IVIHUMANS_PT_motion_library"

    def draw(self, context: bpy.types.Context) -> None:
        settings = bake_settings(active_agent(context))
        buttons = draw_list(self.layout, settings, "clips", "active_clip", "clips")
        buttons.operator("ivihumans.add_clip", text="", icon="ADD").role = "AUTO"
        row_buttons(buttons, "CLIPS")
        if clip := active_item(settings.clips, settings.active_clip):
            column = settings_column(self.layout)
            column.prop(clip, "action")
            column.prop(clip, "role", text="Kind")
            column.prop(clip, "rig", placeholder="Automatic")
        else:
            paragraph(self.layout, context, "Actions in this file, used before the library's.")
