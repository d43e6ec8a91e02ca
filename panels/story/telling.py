"""The Story panel: where the story is written, and the questions of a live run."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.features.story.live import open_questions
from ...ivihumans_addon.blender.features.story.reading import has_story
from ...ivihumans_addon.blender.features.story.settings import story_settings
from ...ivihumans_addon.blender.features.story.viewer import director_of
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.core.story.director import StoryDirector
from ..base import FoldedPanel, big_row, paragraph, settings_column


class IVIHUMANS_PT_story(FoldedPanel):
    bl_label = "Story"
    bl_order = 5

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if director := director_of(live_run()):
            _draw_live(layout, context, director)
            return
        settings = story_settings(context.scene)
        layout.row().prop(settings, "source", expand=True)
        if settings.source == "SCREENPLAY":
            layout.template_ID(
                settings, "screenplay", new="ivihumans.new_screenplay", open="text.open"
            )
        if not has_story(context.scene):
            if settings.source == "PANELS":
                layout.operator(
                    "ivihumans.add_story_row", text="Add Scene", icon="ADD"
                ).rows = "STORY_SCENES"
            return
        row = layout.row(align=True)
        if settings.source == "SCREENPLAY":
            row.operator("ivihumans.edit_screenplay", text="Edit", icon="TEXT")
            row.operator("ivihumans.story_to_panels")
        else:
            row.operator("ivihumans.story_to_screenplay", icon="TEXT")
        settings_column(layout).prop(settings, "camera", text="Camera")
        row = big_row(layout)
        row.operator("ivihumans.check_story", icon="CHECKMARK")
        row.operator("ivihumans.simulate_story", icon="REC")
        for mistake in settings.mistakes:
            box = layout.box()
            paragraph(box, context, mistake.name, "ERROR")
            if mistake.line and settings.source == "SCREENPLAY":
                label = f"Go to Line {mistake.line}"
                box.operator("ivihumans.edit_screenplay", text=label).line = mistake.line


def _draw_live(layout: Any, context: Any, director: "StoryDirector") -> None:
    manager = director.manager
    title = manager.play.story.scenes[manager.scene].name.text if manager.scene >= 0 else ""
    state = "The story is over" if manager.finished else title or "About to begin"
    layout.label(text=state, icon="SEQUENCE", translate=False)
    field = {"text": "", "icon": "QUESTION", "placeholder": "Type a question"}
    layout.prop(context.window_manager, "ivihumans_question", **field)
    column = layout.column(align=True)
    for question in open_questions():
        column.operator("ivihumans.ask_question", text=question, translate=False).text = question
    row = layout.row()
    row.enabled = manager.standing
    row.operator("ivihumans.move_on", icon="FORWARD")
    # Last, so that the buttons stay where they are while the words change.
    if clause := director.delivery.clause:
        paragraph(layout, context, f"{clause.speaker}: {clause.text}")
    elif director.unanswered:
        paragraph(layout, context, f"No answer is written for: {director.unanswered}", "INFO")
