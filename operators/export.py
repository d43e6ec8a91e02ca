"""The buttons that export a bake."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..ivihumans_addon.blender.base.background import BackgroundJob
from ..ivihumans_addon.blender.pipeline.export.formats import ENDINGS
from ..ivihumans_addon.blender.pipeline.export.job import Export
from ..ivihumans_addon.blender.pipeline.instances.records import has_bake
from .background import BackgroundCommand

FORMATS = [
    ("FBX", "FBX", "For Maya, 3ds Max, Unreal and Unity", 0),
    ("GLTF", "glTF", "For Godot and the web", 1),
    ("USD", "USD", "For Houdini and Omniverse", 2),
]
_ENDINGS = tuple(ending for endings in ENDINGS.values() for ending in endings)


class IVIHUMANS_OT_export(BackgroundCommand):
    """Write the baked people and what they move to a file, while you go on working"""

    bl_idname = "ivihumans.export"
    bl_label = "Export"
    kind = "export"

    filepath: StringProperty(name="File", description="The file to write", subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: StringProperty(default=";".join(f"*{e}" for e in _ENDINGS), options={"HIDDEN"})
    format: EnumProperty(name="Format", description="The kind of file", items=FORMATS)
    with_set: BoolProperty(
        name="With the Set", description="Add all else that renders, with cameras and lights"
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not has_bake(context.scene):
            cls.poll_message_set("Bake first")
            return False
        return super().poll(context)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.properties.is_property_set("filepath", ghost=False):
            return self.execute(context)
        name = str(Path(bpy.data.filepath or "untitled").with_suffix(""))
        self.filepath = self._in_format(self.filepath or name)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context) -> bool:
        """The browser shows the very name that will be written, so it can warn of replacing it."""
        before, self.filepath = self.filepath, self._in_format(self.filepath)
        return self.filepath != before

    def start(self, context: bpy.types.Context) -> "BackgroundJob":
        named = self.filepath.lower().endswith(_ENDINGS)
        return Export(self.filepath if named else self._in_format(self.filepath), self.with_set)

    def _in_format(self, text: str) -> str:
        if not bpy.path.basename(text) or text.lower().endswith(ENDINGS[self.format]):
            return text
        stem = text.rpartition(".")[0] if text.lower().endswith(_ENDINGS) else text
        return stem + ENDINGS[self.format][0]


def _draw_menu(menu: Any, _context: bpy.types.Context) -> None:
    menu.layout.operator("ivihumans.export", text="IViHumans Bake (.fbx, .glb, .usd)")


def attach() -> None:
    bpy.types.TOPBAR_MT_file_export.append(_draw_menu)


def detach() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_draw_menu)
