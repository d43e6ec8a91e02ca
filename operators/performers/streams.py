"""The buttons of direct control: an agent's streams, and its expression during a run."""

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ...ivihumans_addon.blender.base.markers import active_marker
from ...ivihumans_addon.blender.features.performers.authoring import add_stream, show_expression
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.core.net.faces.named import EXPRESSION_NAMES, LONGEST_EXPRESSION
from ..base import Command, FileCommand


class IVIHUMANS_OT_add_stream(FileCommand):
    """Have the agent play a BVH file during each run, from the current frame"""

    bl_idname = "ivihumans.add_stream"
    bl_label = "Add Stream"

    filepath: StringProperty(name="File", description="Captured motion", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.bvh", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an agent")
        return active_marker(context, "AGENT") is not None

    def run(self, context: bpy.types.Context) -> None:
        add_stream(active_marker(context, "AGENT"), self.filepath, context.scene.frame_current)


class IVIHUMANS_OT_show_expression(Command):
    """Have the agent show this expression now. It is recorded in the take"""

    bl_idname = "ivihumans.show_expression"
    bl_label = "Show Expression"
    bl_options = set()  # It changes the run, and nothing in the file.

    expression: EnumProperty(
        name="Expression",
        description="What the face shows",
        items=[(name, name.title(), "", number) for number, name in enumerate(EXPRESSION_NAMES)],
    )
    seconds: FloatProperty(
        name="Duration",
        description="How long it lasts. At 0 it stays until the next",
        default=2.0,
        min=0.0,
        max=LONGEST_EXPRESSION,
        unit="TIME_ABSOLUTE",
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Start a simulation, and select an agent")
        return bool(live_run() and active_marker(context, "AGENT"))

    def run(self, context: bpy.types.Context) -> None:
        show_expression(active_marker(context, "AGENT"), self.expression, self.seconds)
