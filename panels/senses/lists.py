"""What the panels of sets, profiles and senses share."""

from typing import Any

import bpy

from ..base import paragraph


def title_of(name: str) -> str:
    return name.replace("_", " ").title() if name.islower() else name


def edited_list(layout: Any, owner: Any, items: str, active: str, rows: int = 3) -> Any:
    """Draws a list of names. Returns the column beside it, for its buttons."""
    row = layout.row()
    row.template_list("UI_UL_list", f"ivihumans_{items}", owner, items, owner, active, rows=rows)
    return row.column(align=True)


def offer_editing(layout: Any, context: bpy.types.Context, shipped: str) -> None:
    paragraph(layout, context, shipped)
    layout.operator("ivihumans.edit_senses", icon="PREFERENCES")
