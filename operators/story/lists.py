"""Adding to the story's lists. A new row starts from what is selected."""

from itertools import count
from typing import Any

import bpy

from ...ivihumans_addon.blender.base.markers import active_marker, markers
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.story.settings import list_owner
from ...ivihumans_addon.blender.features.story.unit_settings import active
from ..rows import LISTS, RowCommand, list_choice, rows_of


class IVIHUMANS_OT_add_story_row(RowCommand):
    """Add to one of the story's lists"""

    bl_idname = "ivihumans.add_story_row"
    bl_label = "Add to Story"
    tooltip = "Add a new {}"

    rows: list_choice(key for key in LISTS if key.startswith("STORY_"))

    def run(self, context: bpy.types.Context) -> None:
        rows, speaker = rows_of(context, self.rows), _likeliest_speaker(context)
        row = rows.add()
        if self.rows == "STORY_SCENES":
            row.name = next(name for n in count(1) if (name := f"Scene {n}") not in rows.items)
            row.location = active_marker(context, "KEY_LOCATION")
            row.conversations.add().lines.add().speaker = speaker
        elif self.rows == "STORY_CONVERSATIONS":
            row.lines.add().speaker = speaker
        elif self.rows == "STORY_LINES":
            row.speaker = speaker
        elif self.rows == "STORY_QUESTIONS":
            row.frame = context.scene.frame_current
        elif self.rows == "STORY_LISTENERS":
            row.object = active_marker(context, "AGENT", "CROWD")
        else:
            row.object = context.view_layer.objects.active


def _likeliest_speaker(context: bpy.types.Context) -> Any:
    """The active agent, or else the selected line's, or else the first."""
    line = active(list_owner(context.scene, "line"), "line")
    agents = sorted(markers(context.scene, "AGENT"), key=lambda obj: settings_of(obj).title)
    return active_marker(context, "AGENT") or (line and line.speaker) or next(iter(agents), None)
