"""Agents > Body > Look: the built-in human."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.agents.look_settings import (
    CHOICES,
    FIGURE,
    SHARES,
    look_settings,
    packs_of,
)
from ...ivihumans_addon.blender.pipeline.agents.people_packs import trouble_with, usable_packs
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.packs import missing_packs
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...operators.packs import KIND as INSTALLATION
from ..base import optional_value, paragraph, settings_column
from ..jobs import draw_job
from .base import AgentPanel

_SECTIONS = {
    "People": ("region", "occasion", "season", *SHARES),
    "Figure": ("body", *FIGURE, "skin_colour"),
    "Head": ("hair", "hair_colour", "beard", "glasses", "eye_colour"),
    "Clothes": (
        *("top", "top_colour", "bottom", "bottom_colour", "shoes", "shoe_colour"),
        *("carries", "accent_colour"),
    ),
}


def _packs(layout: Any, context: bpy.types.Context, packs: tuple[str, ...]) -> None:
    if trouble := trouble_with(packs):
        paragraph(layout, context, trouble, "ERROR")
        if not draw_job(layout, context, INSTALLATION) and missing_packs():
            layout.operator("ivihumans.get_people", icon="INTERNET")
    if packs and usable_packs() not in (packs, ()):
        layout.operator("ivihumans.use_installed_packs", icon="PACKAGE")


def draw_traits(layout: Any, column: Any, source: Any) -> None:
    """The first go on in `column`."""
    settings = look_settings(source)
    column.prop(settings, "finish")
    column.prop(settings, "detail")
    for title, traits in _SECTIONS.items():
        header, section = layout.panel(f"ivihumans_look_{title}", default_closed=False)
        header.label(text=title)
        if section:
            column = settings_column(section)
            for trait in traits:
                if trait in CHOICES:
                    column.prop(settings, trait)
                elif trait not in SHARES or settings_of(source).kind == "CROWD":
                    optional_value(column, settings, f"use_{trait}", trait)


class IVIHUMANS_PT_look(AgentPanel):
    bl_label = "Look"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        source: Any = active_agent(context)
        settings = look_settings(source)
        if bake_settings(source).rig or bake_settings(source).cast:
            paragraph(
                layout,
                context,
                "Your own character plays. It takes the Seed and the Finish.",
                "INFO",
            )
        row = layout.row(align=True)
        row.prop(context.window_manager, "ivihumans_look_preview", icon="HIDE_OFF")
        row.operator("ivihumans.copy_look", text="", icon="DUPLICATE")
        row.operator("ivihumans.reset_look", text="", icon="LOOP_BACK")
        column = settings_column(layout)
        row = column.row(align=True)
        row.prop(settings, "kind")
        row.operator("ivihumans.switch_everyone", text="", icon="COMMUNITY")
        _packs(layout, context, packs_of(source))
        column = settings_column(layout)
        row = column.row(align=True)
        row.prop(settings, "seed")
        row.operator("ivihumans.shuffle_look", text="", icon="FILE_REFRESH")
        draw_traits(layout, column, source)
