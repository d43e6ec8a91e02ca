"""A list with its buttons. `key` names one of the lists in `operators/rows.py`."""

from typing import Any


def draw_list(
    layout: Any, owner: Any, items: str, active: str, drawn_by: str = "", rows: int = 3
) -> Any:
    """By default a list of names. Returns the column beside it, for its buttons."""
    row, kind = layout.row(), f"IVIHUMANS_UL_{drawn_by}" if drawn_by else "UI_UL_list"
    row.template_list(kind, f"ivihumans_{items}", owner, items, owner, active, rows=rows)
    return row.column(align=True)


def row_buttons(buttons: Any, key: str, ordered: bool = False) -> None:
    """Those that follow +."""
    buttons.operator("ivihumans.remove_row", text="", icon="REMOVE").rows = key
    if ordered:
        buttons.separator()
        for icon, by in (("TRIA_UP", -1), ("TRIA_DOWN", 1)):
            move = buttons.operator("ivihumans.move_row", text="", icon=icon)
            move.rows, move.by = key, by


def remove_cross(row: Any, key: str, index: int) -> None:
    """For a list whose rows are all drawn in full."""
    remove = row.operator("ivihumans.remove_row", text="", icon="X")
    remove.rows, remove.index = key, index
