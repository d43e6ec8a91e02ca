"""The buttons that add, read and remove a cast, and give it to agents."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...ivihumans_addon.blender.base.properties.rows import unused_name
from ...ivihumans_addon.blender.features.casts.calls import remove_cast
from ...ivihumans_addon.blender.features.casts.reading import Reading, full_path
from ...ivihumans_addon.blender.features.casts.ready_made import Offering
from ...ivihumans_addon.blender.features.casts.settings import (
    active_cast,
    cast_settings,
    largest_texture_property,
)
from ...ivihumans_addon.blender.pipeline.agents.roster import agent_objects
from ...ivihumans_addon.blender.pipeline.rigs.assigning import assign_cast
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.core.problems import AuthoringError
from ..background import BackgroundCommand, job_in_progress
from ..base import Command

READING = "reading"


class ReadCommand(BackgroundCommand):
    bl_options = {"UNDO"}
    stores = True
    kind = READING


def _has_cast(cls: Any, context: bpy.types.Context) -> bool:
    cls.poll_message_set("A cast is being read" if job_in_progress(READING) else "Add a cast first")
    return active_cast(context.scene) is not None and not job_in_progress(READING)


class IVIHUMANS_OT_add_cast(ReadCommand):
    """Read a folder of FBX, glTF, VRM or .blend characters as a cast, while you go on working"""

    bl_idname = "ivihumans.add_cast"
    bl_label = "Add Cast"

    directory: StringProperty(name="Folder", description="With the characters", subtype="DIR_PATH")
    filter_folder: BoolProperty(default=True, options={"HIDDEN", "SKIP_SAVE"})
    largest_texture: largest_texture_property()

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.properties.is_property_set("directory", ghost=False):
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def start(self, context: bpy.types.Context) -> Reading:
        taken = cast_settings(context.scene).casts.keys()
        name = unused_name(full_path(self.directory).name or "Cast", taken)
        return Reading(context.scene, name, self.directory, self.largest_texture)


class IVIHUMANS_OT_read_cast(ReadCommand):
    """Take in the files that are new or changed, and drop the characters whose files are gone"""

    bl_idname = "ivihumans.read_cast"
    bl_label = "Read Cast"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _has_cast(cls, context)

    def start(self, context: bpy.types.Context) -> Reading:
        cast = active_cast(context.scene)
        return Reading(context.scene, cast.name, cast.folder, cast.largest_texture)


class IVIHUMANS_OT_offer_people(ReadCommand):
    """Put realistic people in the Asset Browser, to be dragged into the set"""

    bl_idname = "ivihumans.offer_people"
    bl_label = "Offer Realistic People"

    def start(self, context: bpy.types.Context) -> Offering:
        settings = cast_settings(context.scene)
        return Offering(settings.count, settings.seed)


class CastCommand(Command):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _has_cast(cls, context)


class IVIHUMANS_OT_remove_cast(CastCommand):
    """Remove the cast from this file. Its folder, and agents that were dragged in, stay"""

    bl_idname = "ivihumans.remove_cast"
    bl_label = "Remove Cast"

    def run(self, context: bpy.types.Context) -> None:
        remove_cast(active_cast(context.scene))


class IVIHUMANS_OT_give_cast(CastCommand):
    """Draw the people of the selected agents and crowds from this cast"""

    bl_idname = "ivihumans.give_cast"
    bl_label = "Give to Selected"

    def run(self, context: bpy.types.Context) -> str:
        cast, everyone = active_cast(context.scene), agent_objects(context.scene)
        if not (chosen := [obj for obj in everyone if obj.select_get() and not obj.library]):
            raise AuthoringError("Select an agent or a crowd.")
        for obj in chosen:
            assign_cast(bake_settings(obj), cast.collection)
        return f"Gave cast '{cast.name}' to {len(chosen)}"


class IVIHUMANS_OT_browse_cast(Command):
    """Open the Asset Browser under the viewport. Drag someone into the set to add an agent"""

    bl_idname = "ivihumans.browse_cast"
    bl_label = "Show in Asset Browser"
    bl_options = set()
    stores = False

    search: StringProperty(name="Search", description="A tag to look for", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        screen: Any = context.screen
        if not (context.area and screen) or bpy.app.background:
            raise AuthoringError("The Asset Browser needs a window.")
        area: Any = next((each for each in screen.areas if each.ui_type == "ASSETS"), None)
        if area is None:
            before = screen.areas[:]
            bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.3)
            area = next((each for each in screen.areas if each not in before), None)
        if area is None:
            raise AuthoringError("This editor is too small to split. Open an Asset Browser.")
        area.ui_type, search = "ASSETS", self.search

        def show() -> None:
            """A new browser has no settings until it has been drawn."""
            shown: Any = (a for w in bpy.context.window_manager.windows for a in w.screen.areas)
            for params in (a.spaces.active.params for a in shown if a.ui_type == "ASSETS"):
                if params:
                    params.asset_library_reference, params.filter_search = "LOCAL", search

        bpy.app.timers.register(show, first_interval=0.2)
