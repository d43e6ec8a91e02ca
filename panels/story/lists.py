"""The story's lists."""

from typing import Any

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.story.unit_settings import active
from ..base import RowList
from ..lists import draw_list, row_buttons


class IVIHUMANS_UL_story_scenes(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        icon = "DECORATE_DRIVER" if item.conditions else "SEQUENCE"
        layout.prop(item, "name", text="", icon=icon, emboss=False)


class IVIHUMANS_UL_story_conversations(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        words = item.question or next((line.text for line in item.lines), "") or "No lines"
        icon = "QUESTION" if item.question else "DECORATE_DRIVER" if item.conditions else "TEXT"
        layout.label(text=words, icon=icon, translate=False)


class IVIHUMANS_UL_story_lines(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        layout.alert = not item.speaker
        who = settings_of(item.speaker).title if item.speaker else "Nobody"
        layout.label(text=f"{who}: {item.text}", translate=False)


class IVIHUMANS_UL_story_questions(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.25, align=True)
        row.prop(item, "frame", text="")
        row.prop(item, "text", text="")


class IVIHUMANS_UL_story_objects(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = layout.split(factor=0.1)  # The number leaves something to click, to select the row.
        row.label(text=str(index + 1))
        row.prop(item, "object", text="")


def story_list(layout: Any, owner: Any, noun: str, ordered: bool = False) -> Any:
    """Returns its selected item, if any."""
    items, key = f"{noun}s", f"STORY_{noun.upper()}S"
    moves = ordered and len(getattr(owner, items)) > 1
    drawn_by = "story_objects" if noun in ("listener", "hazard") else f"story_{items}"
    buttons = draw_list(layout, owner, items, f"active_{noun}", drawn_by, rows=4 if moves else 2)
    buttons.operator("ivihumans.add_story_row", text="", icon="ADD").rows = key
    row_buttons(buttons, key, moves)
    return active(owner, noun)
