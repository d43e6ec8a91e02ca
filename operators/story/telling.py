"""Telling a story, and taking part in it."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...ivihumans_addon.blender.features.story.authoring import set_planning
from ...ivihumans_addon.blender.features.story.live import ask, move_on
from ...ivihumans_addon.blender.features.story.telling import telling
from ...ivihumans_addon.blender.features.story.viewer import director_of
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ..base import Command
from ..sliced import SlicedCommand, Work
from ..waiting import after_compiling


@after_compiling
class IVIHUMANS_OT_simulate_story(SlicedCommand):
    """Record a take of the whole story, told to the camera, and set the End Frame to its end"""

    bl_idname = "ivihumans.simulate_story"
    bl_label = "Simulate Story"
    doing = "Simulating"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("A simulation is running")
        return live_run() is None

    def work(self) -> Work:
        take = yield from telling()
        return f"The story takes {take.seconds:.1f} s. Bake it to render."


class _Live(Command):
    bl_options = set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:

        cls.poll_message_set("No story is running")
        return director_of(live_run()) is not None


class IVIHUMANS_OT_ask_question(_Live):
    """Ask this now"""

    bl_idname = "ivihumans.ask_question"
    bl_label = "Ask"

    text: StringProperty(name="Question", description="What to say")

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Ask now: {properties.text}"

    def run(self, context: bpy.types.Context) -> None:
        ask(self.text)


class IVIHUMANS_OT_move_on(_Live):
    """Stop waiting for questions, and go on with the story"""

    bl_idname = "ivihumans.move_on"
    bl_label = "Move On"

    def run(self, context: bpy.types.Context) -> None:
        move_on()


class IVIHUMANS_OT_set_planning_preset(Command):
    """Set all of the planning at once"""

    bl_idname = "ivihumans.set_planning_preset"
    bl_label = "Preset"

    preset: EnumProperty(
        name="Preset",
        description="The settings to take",
        items=[
            (
                "DEFAULT",
                "Default",
                "With a stand-off, and a band each for introduction and detail",
                0,
            ),
            ("PAPER", "Paper", "Chan and Hoshino's own thresholds, which go very close", 1),
        ],
    )

    def run(self, context: bpy.types.Context) -> None:
        set_planning(self.preset)
