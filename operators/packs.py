"""Getting, installing and removing packs of any kind. Each says first what it will do."""

import textwrap
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty

from ..ivihumans_addon.blender.base.packs import stores
from ..ivihumans_addon.blender.base.relative_paths import file_at
from ..ivihumans_addon.blender.pipeline.packs import (
    Installation,
    fetched_bytes,
    missing_packs,
    pack_in,
    packs,
    uninstall_pack,
)
from ..ivihumans_addon.core.packs.kinds import kind_of
from ..ivihumans_addon.core.packs.pack import Pack, megabytes
from ..ivihumans_addon.core.problems import AuthoringError
from .background import LastingCommand, job_in_progress
from .base import Command, FileCommand

KIND = "installation"
_WIDTH = 380  # pixels


def _lines(layout: Any, text: str, most: int = 3) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in textwrap.wrap(text, _WIDTH // 6, max_lines=most, placeholder=" and others"):
        column.label(text=line, translate=False)


def _describe(layout: Any, pack: Pack, remark: str) -> None:
    box = layout.box()
    box.label(text=f"{pack.title}, {megabytes(pack.size)}", icon="PACKAGE", translate=False)
    for text in (f"Licence: {pack.licence}", f"Credit: {pack.credit}", remark):
        if text:
            _lines(box, text)


def _noun() -> Any:
    return StringProperty(
        name="Kind",
        description="What the packs hold",
        default="people",
        options={"HIDDEN", "SKIP_SAVE"},
    )


class _Installing(LastingCommand):
    kind = KIND

    shared: BoolProperty(
        name="For the Whole Studio",
        description="Install in the Shared Folder of the preferences, and not in your own",
        options={"SKIP_SAVE"},
    )

    def draw_place(self) -> None:
        if len(stores()) > 1:
            self.layout.prop(self, "shared")


class GetPacks(_Installing):
    """Subclasses give their kind's `noun`, and are named ivihumans.get_NOUN."""

    noun = ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not missing_packs(cls.noun):
            cls.poll_message_set(f"The {cls.noun} are installed")
            return False
        return super().poll(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self._asks = not (bpy.app.online_access or bpy.app.online_access_override)
        missing = missing_packs(self.noun)
        left = sum(max(pack.size - fetched_bytes(pack, self.noun), 0) for pack in missing)
        return context.window_manager.invoke_props_dialog(
            self, width=_WIDTH, confirm_text=f"Download {megabytes(left)}"
        )

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        _lines(layout, kind_of(self.noun).about)
        for pack in missing_packs(self.noun):
            _describe(layout, pack, f"From: {pack.addresses[0].split('/')[2]}")
        _lines(layout, kind_of(self.noun).terms)
        self.draw_place()
        if self._asks:
            layout.prop(context.preferences.system, "use_online_access")

    def start(self, context: bpy.types.Context) -> Installation:
        return Installation([], self.shared, self.noun)


class IVIHUMANS_OT_get_people(GetPacks):
    """Download realistic people from MakeHuman's makers. It first shows their size and licence"""

    bl_idname = "ivihumans.get_people"
    bl_label = "Get People"
    noun = "people"


class IVIHUMANS_OT_install_packs(_Installing):
    """Install the data in these zips"""

    bl_idname = "ivihumans.install_packs"
    bl_label = "Install Packs"
    bl_options = {"INTERNAL"}

    paths: StringProperty(name="Files", description="The zips, one to a line", options={"HIDDEN"})
    noun: _noun()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        try:
            self._packs = [pack_in(path, self.noun) for path in self._zips()]
        except AuthoringError as error:
            return self.refuse(error)
        return context.window_manager.invoke_props_dialog(
            self, width=_WIDTH, confirm_text="Install"
        )

    def draw(self, context: bpy.types.Context) -> None:
        installed = {pack.name for pack in packs(self.noun)}
        for pack in self._packs:
            remark = "It replaces the installed pack." if pack.name in installed else ""
            _describe(self.layout, pack, remark)
        self.draw_place()

    def start(self, context: bpy.types.Context) -> Installation:
        return Installation(self._zips(), self.shared, self.noun)

    def _zips(self) -> list[Path]:
        return [file_at(line) for line in self.paths.split("\n")]


class IVIHUMANS_OT_install_from_file(FileCommand):
    """Install packs from files that you have downloaded. It first shows their licences"""

    bl_idname = "ivihumans.install_from_file"
    bl_label = "Install from File"
    bl_options = set()
    stores = False

    filepath: StringProperty(name="File", description="A pack's zip", subtype="FILE_PATH")
    files: CollectionProperty(
        type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"}
    )
    filter_glob: StringProperty(default="*.zip;*.onnx", options={"HIDDEN"})
    noun: _noun()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set(f"The last {KIND} has not ended yet")
        return not job_in_progress(KIND)

    def run(self, context: bpy.types.Context) -> None:
        first = file_at(self.filepath)
        paths = [first.parent / each.name for each in self.files if each.name] or [first]
        for path in paths:
            pack_in(path, self.noun)
        how = "INVOKE_DEFAULT" if self.options.is_invoke else "EXEC_DEFAULT"
        operators: Any = bpy.ops
        operators.ivihumans.install_packs(how, paths="\n".join(map(str, paths)), noun=self.noun)


class IVIHUMANS_OT_uninstall_pack(Command):
    """Delete this pack from the disk"""

    bl_idname = "ivihumans.uninstall_pack"
    bl_label = "Uninstall Pack"
    bl_options = {"INTERNAL"}
    stores = False

    name: StringProperty(name="Name", description="The pack's name", options={"HIDDEN"})
    noun: _noun()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        pack = next((each for each in packs(self.noun) if each.name == self.name), None)
        if not (pack and pack.folder):  # a part of a download
            return self.execute(context)
        whose = "your" if pack.folder.is_relative_to(stores()[0]) else "the whole studio's"
        return context.window_manager.invoke_confirm(
            self,
            event,
            title=f"Uninstall '{pack.title}'?",
            message=f"People in {whose} files who use it will need it again.",
            confirm_text="Uninstall",
            icon="WARNING",
        )

    def run(self, context: bpy.types.Context) -> None:
        uninstall_pack(self.name, self.noun)
