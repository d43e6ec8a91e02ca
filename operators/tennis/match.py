"""Adding and removing the scene's tennis match."""

import bpy

from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.features.tennis.authoring import add_tennis, remove_tennis
from ...ivihumans_addon.blender.features.tennis.reading import has_match
from ..base import Command


class IVIHUMANS_OT_add_tennis(Command):
    """Build a tennis court at the 3D cursor, with two players and a referee"""

    bl_idname = "ivihumans.add_tennis"
    bl_label = "Add Tennis Match"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:

        cls.poll_message_set("This scene has a tennis match already")
        return not has_match(context.scene)

    def run(self, context: bpy.types.Context) -> None:
        select_only(context, add_tennis(context.scene.cursor.location).court)


class IVIHUMANS_OT_remove_tennis(Command):
    """Delete the tennis court and all that is parented to it, its own players too"""

    bl_idname = "ivihumans.remove_tennis"
    bl_label = "Remove Tennis Match"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:

        cls.poll_message_set("This scene has no tennis match")
        return has_match(context.scene)

    def run(self, context: bpy.types.Context) -> None:
        remove_tennis()
