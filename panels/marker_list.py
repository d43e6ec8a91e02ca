"""A list of the scene's markers, in which the selected row is the active object."""

from typing import Any

import bpy

from ..ivihumans_addon.blender.base.properties import settings_of
from .base import RowList

_KINDS = {"places": ("KEY_LOCATION",), "links": ("LINK",), "agents": ("AGENT", "CROWD")}


_ICONS = {"KEY_LOCATION": "PINNED", "LINK": "LINKED", "AGENT": "USER", "CROWD": "COMMUNITY"}


class IVIHUMANS_UL_markers(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        settings = settings_of(item)
        leaves = settings.kind == "KEY_LOCATION" and settings.key_location.exit
        symbol = "EXPORT" if leaves else _ICONS[settings.kind]
        layout.prop(settings, "title", text="", emboss=False, icon=symbol)

    def filter_items(self, context: Any, data: Any, property: Any) -> Any:
        wanted, text = _KINDS[self.list_id], self.filter_name.lower()
        settings = [settings_of(obj) for obj in data.objects]
        matches = (each.kind in wanted and text in each.title.lower() for each in settings)
        return [self.bitflag_filter_item * match for match in matches], []


def marker_list(layout: Any, context: bpy.types.Context, name: str) -> Any:
    """Returns the column for the buttons beside it."""
    row, scene = layout.row(), context.scene
    row.template_list(
        "IVIHUMANS_UL_markers", name, scene, "objects", settings_of(scene), "active_marker", rows=2
    )
    return row.column(align=True)


def remove_button(layout: Any, enabled: bool) -> None:
    row = layout.row(align=True)
    row.enabled = enabled
    row.operator("ivihumans.remove_marker", text="", icon="REMOVE")
