"""Agents > Packs, and the add-on's preferences, which show every kind."""

import os
from typing import Any

import bpy
from bpy.props import StringProperty

from ..ivihumans_addon.blender.base.packs import VARIABLE, shared_store
from ..ivihumans_addon.blender.base.user_folder import ROOT_PACKAGE
from ..ivihumans_addon.blender.pipeline.packs import fetched_bytes, missing_packs, packs
from ..ivihumans_addon.core.packs.kinds import kinds
from ..ivihumans_addon.core.packs.pack import Pack, megabytes
from ..operators.packs import KIND
from .base import FoldedPanel, paragraph
from .jobs import draw_job


def draw_packs(layout: Any, context: Any, kind: str) -> None:
    """The packs of a kind, such as "people", with the buttons that get and remove them."""
    if (shared := shared_store()) and not os.path.isdir(shared):  # noqa: PTH112, as it never raises
        paragraph(layout, context, f"The Shared Folder '{shared}' is not there.", "ERROR")
    missing = missing_packs(kind)
    for pack in missing:
        have = fetched_bytes(pack, kind)
        text = f"{megabytes(have)} of {megabytes(pack.size)} so far" if have else "Missing"
        _draw_pack(layout, context, kind, pack, "IMPORT", text, removable=have > 0)
    for pack in packs(kind):
        size = f", {megabytes(pack.size)}" if pack.size else ""
        text = f"Licence: {pack.licence}{size}. Credit: {pack.credit}"
        _draw_pack(layout, context, kind, pack, "CHECKMARK", text, removable=pack.size > 0)
    if not draw_job(layout, context, KIND):
        column = layout.column(align=True)
        if missing:
            column.operator(f"ivihumans.get_{kind}", icon="INTERNET")
        column.operator("ivihumans.install_from_file", icon="FILEBROWSER").noun = kind


def _draw_pack(
    layout: Any, context: Any, kind: str, pack: Pack, icon: str, text: str, removable: bool
) -> None:
    column = layout.box().column(align=True)
    row = column.row()
    row.label(text=pack.title, icon=icon, translate=False)
    if removable:
        button = row.operator("ivihumans.uninstall_pack", text="", icon="X", emboss=False)
        button.name, button.noun = pack.name, kind
    paragraph(column, context, text)


class IVIHUMANS_PT_packs(FoldedPanel):
    bl_label = "Packs"
    bl_parent_id = "IVIHUMANS_PT_agents"
    bl_order = 90

    def draw(self, context: bpy.types.Context) -> None:
        draw_packs(self.layout, context, "people")


def _make_absolute(preferences: Any, _context: Any) -> None:
    """Blender's browser may give a path from the open file, which preferences outlast."""
    if preferences.shared_folder.startswith("//") and bpy.data.filepath:
        preferences.shared_folder = os.path.normpath(bpy.path.abspath(preferences.shared_folder))


class IVIHUMANS_Preferences(bpy.types.AddonPreferences):
    bl_idname = ROOT_PACKAGE

    shared_folder: StringProperty(
        name="Shared Folder",
        description="A folder of packs for the whole studio. They are used beside your own",
        subtype="DIR_PATH",
        update=_make_absolute,
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if only := os.environ.get(VARIABLE):
            paragraph(layout, context, f"Packs are in '{only}', as {VARIABLE} says.", "INFO")
        else:
            layout.prop(self, "shared_folder")
        for kind in kinds():
            layout.label(text=kind.title())
            draw_packs(layout, context, kind)
