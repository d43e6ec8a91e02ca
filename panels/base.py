"""Base classes and layout helpers for the sidebar's panels."""

import textwrap
from typing import Any

import bpy

from ..ivihumans_addon.blender.base.signals import Signal
from ..ivihumans_addon.blender.base.versions import is_newer

# Features add to the pipeline's panels through these. Each is sent a layout and the context.
DRAW_ADD_PEOPLE, DRAW_ROUTE_REMARK, DRAW_RUN_OPTIONS = Signal(), Signal(), Signal()
DRAW_PEOPLE_STEP = Signal()  # in Make a Film; also sent whether it is the next step


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "IViHumans"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return not is_newer(context.scene)


class FoldedPanel(SidebarPanel):
    bl_options = {"DEFAULT_CLOSED"}


class RowList(bpy.types.UIList):
    """Subclasses define `draw_row`. Blender insists on `draw_item`'s whole signature."""

    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        raise NotImplementedError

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
        self.draw_row(context, layout, item, index)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Text wrapped to the sidebar's width, which labels do not do by themselves."""
    pixels = context.region.width / (context.preferences.system.ui_scale or 1.0)
    margin = 55 if icon == "NONE" else 80
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(12, int((pixels - margin) / 6.2)))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon)


def settings_column(layout: Any) -> Any:
    """A column laid out as Blender's own properties are."""
    column = layout.column()
    column.use_property_split = True
    column.use_property_decorate = False
    return column


def notices(layout: Any, context: Any, texts: list[str], most: int = 5) -> None:
    for text in texts[:most]:
        paragraph(layout, context, text, "ERROR")
    if len(texts) > most:
        layout.label(text=f"And {len(texts) - most} more", icon="BLANK1")


def big_row(layout: Any) -> Any:
    """For a panel's main button."""
    row = layout.row(align=True)
    row.scale_y = 1.4
    return row


def optional_value(column: Any, owner: Any, switch: str, name: str, heading: str = "") -> None:
    """A value that counts only while its box is ticked."""
    row = column.row(align=True, heading=heading or owner.bl_rna.properties[name].name)
    row.prop(owner, switch, text="")
    value = row.row(align=True)
    value.active = getattr(owner, switch)
    value.prop(owner, name, text="")


def title_of(name: str) -> str:
    return name.replace("_", " ").title() if name.islower() else name


def figure_row(layout: Any, name: str, value: str, icon: str = "NONE") -> None:
    split = layout.split(factor=0.74, align=True)
    split.label(text=name, icon=icon, translate=False)
    right = split.row()
    right.alignment = "RIGHT"
    right.label(text=value, translate=False)
