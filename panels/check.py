"""The list of what Check Scene found."""

import textwrap
from typing import Any

from ..operators.check import last_check, summary

_ICONS = {"ERROR": "CANCEL", "WARNING": "ERROR"}
_MOST_SHOWN = 100


def draw_check(layout: Any, context: Any) -> None:
    """The button, and under it the last check's problems. A click on one selects its object."""
    layout.operator("ivihumans.check_scene", icon="VIEWZOOM")
    if (rows := last_check(context.scene)) is None:
        return
    heading = layout.row()
    heading.label(text=summary(rows), icon="NONE" if rows else "CHECKMARK")
    heading.operator("ivihumans.dismiss_problems", text="", icon="X", emboss=False)
    pixels = context.region.width / (context.preferences.system.ui_scale or 1.0)
    width = max(12, int((pixels - 100) / 6.2))
    for index, row in enumerate(rows[:_MOST_SHOWN]):
        column = layout.box().column(align=True)
        column.scale_y = 0.8
        for number, text in enumerate(textwrap.wrap(row.message, width)):
            line, icon = column.row(), "BLANK1" if number else _ICONS[row.severity]
            line.alignment = "LEFT"
            options = {"text": text, "icon": icon, "translate": False}
            if row.object_uid is None:
                line.label(**options)
            else:
                line.operator("ivihumans.select_problem", emboss=False, **options).index = index
    if len(rows) > _MOST_SHOWN:
        layout.label(text=f"And {len(rows) - _MOST_SHOWN:,} more. Mend these, and check again.")
