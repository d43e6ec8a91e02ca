"""The button that builds a demo scene."""

import bpy
from bpy.props import EnumProperty

from ..ivihumans_addon import demos
from ..ivihumans_addon.blender.base.animation_data import strips_of
from ..ivihumans_addon.demos.guide.scene import build_museum
from .base import Command
from .waiting import after_compiling

_EMPTY_SET = "museum"


@after_compiling
class IVIHUMANS_OT_load_demo(Command):
    """Build a scene that is ready to simulate. Your own work stays, in the scene it is in"""

    bl_idname = "ivihumans.load_demo"
    bl_label = "Load Demo"
    bl_options = {"UNDO"}

    name: EnumProperty(  # pyright: ignore[reportIncompatibleVariableOverride]
        name="Demo",
        items=[
            (_EMPTY_SET, "Empty Museum", "A furnished set with nobody in it, for a first film", 0),
            *(
                (name, name.capitalize(), demo.SUMMARY, demo.NUMBER)
                for name, demo in demos.DEMOS.items()
            ),
        ],
    )

    def run(self, context: bpy.types.Context) -> str:
        name = self.properties.name
        editor = context.scene.sequence_editor
        if context.window and (context.scene.objects or (editor and strips_of(editor))):
            context.window.scene = bpy.data.scenes.new(name.capitalize())
        if name == _EMPTY_SET:
            build_museum()
            return f"Scene '{context.scene.name}' is ready. Press Detect Ground"
        demos.build(name)
        return f"Scene '{context.scene.name}' is ready to simulate"
