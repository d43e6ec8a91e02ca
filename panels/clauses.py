"""The rows of states, goals, preconditions and effects."""

from typing import Any

from ..ivihumans_addon.blender.pipeline.smart_objects.offers import text_sets
from ..ivihumans_addon.core.world.smart import plain
from .lists import remove_cross


def draw_clause(row: Any, context: Any, clause: Any, sign: str = "") -> None:
    """A property's name, the sign if it has one, and the value."""
    name = row.row(align=True)
    name.scale_x = 1.6
    name.prop(clause, "name", text="", placeholder="property")
    if sign and plain(clause.name) in text_sets(context.scene):
        row.prop(clause, "text", text="")
        return
    if sign:
        narrow = row.row(align=True)
        narrow.ui_units_x = 1.9
        narrow.prop(clause, sign, text="")
    row.prop(clause, "value", text="")


def clause_list(
    layout: Any,
    context: Any,
    owner: Any,
    rows: str,
    title: str,
    sign: str = "",
    whose: bool = False,
) -> None:
    heading = layout.row()
    heading.label(text=title)
    heading.operator("ivihumans.add_row", text="", icon="ADD", emboss=False).rows = rows
    for index, clause in enumerate(getattr(owner, rows.lower())):
        column = layout.column(align=True)
        if whose:
            column.row(align=True).prop(clause, "whose", expand=True)
        row = column.row(align=True)
        draw_clause(row, context, clause, sign)
        remove_cross(row, rows, index)
