"""Agents > Acting > Speech."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.pipeline.agents.roster import required_agent
from ...ivihumans_addon.blender.pipeline.gestures.rows import Listed
from ...ivihumans_addon.blender.pipeline.speech.models import model_languages
from ...ivihumans_addon.blender.pipeline.speech.settings import active_line, speech_settings
from ...operators.packs import KIND as INSTALLATION
from ..base import FoldedPanel, RowList, paragraph, settings_column
from ..jobs import draw_job
from ..lists import draw_list, row_buttons
from ..packs import draw_packs
from .acting import ActingPanel
from .gestures import draw_listed, draw_times, draw_unseen


class IVIHUMANS_UL_lines(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = Listed(item.id_data, item)
        draw_listed(layout, context, row, row.is_blank, "SOUND" if item.sound else "NONE")


class IVIHUMANS_PT_speech(ActingPanel):
    bl_label = "Speech"
    bl_order = 30

    def draw(self, context: bpy.types.Context) -> None:
        layout, agent = self.layout, required_agent(context)
        settings, column = speech_settings(agent), settings_column(layout)
        row = column.row(align=True)
        row.prop(settings, "voice")
        row.operator("ivihumans.hear_voice", text="", icon="PLAY_SOUND")
        if (models := model_languages()) or settings.model:
            column.prop(settings, "model", placeholder="Automatic")
        if any(each.name == settings.model and each.config.speakers > 1 for each in models):
            column.prop(settings, "speaker")
        column.prop(settings, "language", placeholder="Automatic")
        for name in ("pitch", "speed", "beats"):
            column.prop(settings, name, slider=True)
        if settings.voice != "SILENT" and not models:
            paragraph(layout, context, "No natural voice is installed.", "INFO")
            if not draw_job(layout, context, INSTALLATION):
                layout.operator("ivihumans.get_voices", icon="INTERNET")

        buttons = draw_list(layout, settings, "lines", "active_line", "lines")
        buttons.operator("ivihumans.add_line", text="", icon="ADD")
        row_buttons(buttons, "LINES")
        if not (line := active_line(agent)):
            paragraph(layout, context, "Add a line at the current frame. It is said once baked.")
            return
        layout.prop(line, "text", text="", placeholder="Hello! :)")
        column = settings_column(layout)
        draw_times(column, context, Listed(agent, line))
        row = column.row(align=True)
        row.prop(line, "sound")
        row.operator("ivihumans.open_recording", text="", icon="FILEBROWSER")
        draw_unseen(layout, context)


class IVIHUMANS_PT_voices(FoldedPanel):
    bl_label = "Voices"
    bl_parent_id = "IVIHUMANS_PT_speech"

    def draw(self, context: bpy.types.Context) -> None:
        draw_packs(self.layout, context, "voices")
        self.layout.operator("ivihumans.install_voices", icon="FILE_FOLDER")
