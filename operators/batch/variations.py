"""Setting up a batch, starting it, and loading the take that is chosen from it."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from ...ivihumans_addon.batch.background import Batch
from ...ivihumans_addon.blender.base.background import BackgroundJob
from ...ivihumans_addon.blender.base.lifetimes import OPEN_FILE
from ...ivihumans_addon.blender.features.batch import settings, variations
from ...ivihumans_addon.blender.features.batch.take_files import load_take, take_path
from ...ivihumans_addon.core.problems import AuthoringError
from ..background import ResumableCommand
from ..base import Command, IdleCommand
from ..rows import rows_of
from ..waiting import after_compiling

# Blender keeps no copy of the text of a menu's items.
_offered: list[tuple[str, str, str]] = OPEN_FILE.own([])


class IVIHUMANS_OT_add_variation(Command):
    """Vary a setting of the active object or of the scene"""

    bl_idname = "ivihumans.add_variation"
    bl_label = "Vary a Setting"
    bl_options = {"UNDO"}
    bl_property = "setting"

    setting: EnumProperty(name="Setting", description="What to vary", items=lambda _s, _c: _offered)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        obj = context.active_object
        try:
            found = variations.object_variables(obj) if obj else {}
            found |= variations.scene_variables(context.scene)
        except AuthoringError as error:
            return self.refuse(error)
        varied = settings.batch_settings(context.scene).variations
        _offered[:] = [(n, n, each.rna.description) for n, each in found.items() if n not in varied]
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: bpy.types.Context) -> None:
        now = variations.as_typed(variations.find_setting(self.setting).value)
        rows_of(context, "VARIATIONS").add(name=self.setting, tried=now)


@after_compiling
class IVIHUMANS_OT_start_batch(ResumableCommand):
    """Record a take for each seed and value on this computer, while you go on working"""

    bl_idname = "ivihumans.start_batch"
    bl_label = "Start Batch"
    kind = "batch"

    resume: BoolProperty(
        name="Resume",
        description="Go on with the batch that was cut off, of the scene as it was then",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def start(self, context: bpy.types.Context) -> "BackgroundJob":
        return Batch(context.scene, self.resume)


class IVIHUMANS_OT_copy_batch_command(Command):
    """Copy the command that runs a batch on this file, to paste into a terminal"""

    bl_idname = "ivihumans.copy_batch_command"
    bl_label = "Copy Batch Command"
    bl_options = set()
    stores = False

    job: EnumProperty(
        name="Job",
        description="What the batch does",
        items=(
            ("SIMULATE", "Simulate", "Record a take for each seed and value", 0),
            ("RENDER", "Render", "Make the Movie panel's film, some frames on each worker", 1),
        ),
    )

    def run(self, context: bpy.types.Context) -> str:
        write = settings.simulate_command if self.job == "SIMULATE" else settings.render_command
        context.window_manager.clipboard = write(context.scene)
        return f"{'Save, then paste' if bpy.data.is_dirty else 'Paste'} the command into a terminal"


@after_compiling
class IVIHUMANS_OT_load_take(IdleCommand):
    """Add the batch's take of this number to the takes, and give the scene its seed and values"""

    bl_idname = "ivihumans.load_take"
    bl_label = "Load Take"

    def run(self, context: bpy.types.Context) -> str:
        folder = settings.batch_folder(context.scene)
        number = settings.batch_settings(context.scene).take
        if not (path := take_path(folder, number)).is_file():
            raise AuthoringError(f"There is no take {number} in '{folder}'. The table says why.")
        return f"Loaded take {number}, of seed {load_take(path).seed}. Bake it to film it"
