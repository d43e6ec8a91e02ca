"""What the panels of sets, profiles and senses share."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.senses.settings import sense_settings
from ..base import paragraph, settings_column


def title_of(name: str) -> str:
    return name.replace("_", " ").title() if name.islower() else name


def edited_list(
    layout: Any, owner: Any, items: str, active: str, rows: int = 3, drawn_by: str = "UI_UL_list"
) -> Any:
    """Draws a list, by default of names. Returns the column beside it, for its buttons."""
    row = layout.row()
    row.template_list(drawn_by, f"ivihumans_{items}", owner, items, owner, active, rows=rows)
    return row.column(align=True)


def profile_list(layout: Any, context: bpy.types.Context, agent: Any) -> None:
    """The agent's profile, and the scene's profiles to edit."""
    settings = sense_settings(context.scene)
    if agent and (settings.profiles or sense_settings(agent).profile):
        first = settings.profiles[0].name if settings.profiles else ""
        settings_column(layout).prop(sense_settings(agent), "profile", placeholder=first)
    if settings.profiles:
        layout.label(text="Profiles")
        buttons = edited_list(layout, settings, "profiles", "active_profile", rows=2)
        buttons.operator("ivihumans.add_profile", text="", icon="ADD")
        buttons.operator("ivihumans.remove_profile", text="", icon="REMOVE")


def offer_editing(layout: Any, context: bpy.types.Context, shipped: str) -> None:
    paragraph(layout, context, shipped)
    layout.operator("ivihumans.edit_senses", icon="PREFERENCES")
