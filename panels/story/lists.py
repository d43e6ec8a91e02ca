"""The story's lists."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.properties import settings_of
from ...ivihumans_addon.blender.story.unit_settings import active


class IVIHUMANS_UL_story(bpy.types.UIList):
    def draw_item(
        self,
        context: Any,
        layout: Any,
        data: Any,
        item: Any,
        icon: Any,
        active_data: Any,
        active_property: Any,
        index: Any = 0,
        flt_flag: Any = 0,
    ) -> None:
        noun = active_property.removeprefix("active_")
        if noun == "scene":
            icon = "DECORATE_DRIVER" if item.conditions else "SEQUENCE"
            layout.prop(item, "name", text="", icon=icon, emboss=False)
        elif noun == "conversation":
            words = item.question or next((line.text for line in item.lines), "") or "No lines"
            icon = "QUESTION" if item.question else "DECORATE_DRIVER" if item.conditions else "TEXT"
            layout.label(text=words, icon=icon, translate=False)
        elif noun == "line":
            layout.alert = not item.speaker
            who = settings_of(item.speaker).title if item.speaker else "Nobody"
            layout.label(text=f"{who}: {item.text}", translate=False)
        elif noun == "question":
            row = layout.split(factor=0.25, align=True)
            row.prop(item, "frame", text="")
            row.prop(item, "text", text="")
        else:
            row = layout.split(factor=0.1)
            row.label(text=str(index + 1))
            row.prop(item, "object", text="")


def draw_list(layout: Any, owner: Any, noun: str, ordered: bool = False) -> Any:
    """A list with + and -. Returns its selected item, if any."""
    row, count = layout.row(), len(getattr(owner, f"{noun}s"))
    moves, index = ordered and count > 1, f"active_{noun}"
    rows = 4 if moves else 2
    row.template_list("IVIHUMANS_UL_story", noun, owner, f"{noun}s", owner, index, rows=rows)
    buttons, key = row.column(align=True), f"STORY_{noun.upper()}S"
    buttons.operator("ivihumans.add_story_row", text="", icon="ADD").rows = key
    buttons.operator("ivihumans.remove_row", text="", icon="REMOVE").rows = key
    if moves:
        buttons.separator()
        for by, icon in ((-1, "TRIA_UP"), (1, "TRIA_DOWN")):
            move = buttons.operator("ivihumans.move_row", text="", icon=icon)
            move.rows, move.by = key, by
    return active(owner, noun)


CLASSES = (IVIHUMANS_UL_story,)
