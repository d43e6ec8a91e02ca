"""Bake, clear the bake, gather its textures, and open a layer for fixes."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolProperty

from ...ivihumans_addon.blender.base.datablocks.aside import bake_collection
from ...ivihumans_addon.blender.base.objects import select_only
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.bake.authoring import add_fix_layer, baked_rig
from ...ivihumans_addon.blender.pipeline.bake.baking import Bake, Baked, clear_bake
from ...ivihumans_addon.blender.pipeline.bake.textures import gather_textures
from ...ivihumans_addon.blender.pipeline.cast.players import members_shown_by
from ...ivihumans_addon.blender.pipeline.instances.records import has_bake
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.blender.pipeline.runs.staleness_cache import compare_take
from ...ivihumans_addon.blender.pipeline.runs.takes import required_take
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.take import Take
from ..base import Command
from ..sliced import SlicedCommand, Work
from ..waiting import after_compiling


@after_compiling
class IVIHUMANS_OT_bake(SlicedCommand):
    """Turn the take into keyframed rigs and instances, replacing the last bake. Esc cancels"""

    bl_idname = "ivihumans.bake"
    bl_label = "Bake"
    doing = "Baking"

    selected: BoolProperty(
        name="Selected Only",
        description="Bake the selected agents, and leave the others as they are",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Simulate first")
        return settings_of(context.scene).take is not None

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        alone = "Bake the selected agents, and leave the others as they are. Esc cancels"
        return alone if properties.selected else ""

    def _chosen(self, context: bpy.types.Context) -> tuple[Take, set[Any] | None]:
        take = required_take(context.scene)
        if not self.selected:
            return take, None
        if not (shown := members_shown_by(context.scene, context.selected_objects)):
            raise AuthoringError("No agent is selected. Select agents, or their baked humans.")
        return take, {member.source for member in shown}

    def work(self) -> Work:
        job = Bake(bpy.context, *self._chosen(bpy.context))
        with suppress(AuthoringError):
            if notice := compare_take(bpy.context):
                self.report({"WARNING"}, notice)
        try:
            yield 0.0
            yield from job.rehearse()
            return self._outcome(job.finish(bake_settings(job.scene).set_range))
        finally:
            job.abandon()

    def _outcome(self, baked: Baked) -> str:
        for note in baked.notes:
            self.report({"WARNING"}, note)
        count, instances = len(baked.rigs), baked.instances
        rigs = f"{count} rig{'s' * (count != 1)} with {baked.keys:,} keys"
        crowd = f"{instances:,} instance{'s' * (instances != 1)}"
        return "Baked " + " and ".join(
            [rigs] * bool(count) + [crowd] * (instances > 0 or not count)
        )


class IVIHUMANS_OT_clear_bake(Command):
    """Remove the baked humans, and put your own characters and props back as they were. \
What you have worked on is set aside for the next bake"""

    bl_idname = "ivihumans.clear_bake"
    bl_label = "Clear Bake"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Nothing is baked")
        home = bake_collection(context.scene, create=False)  # an appended bake has no records yet
        return has_bake(context.scene) or bool(home and home.objects)

    def run(self, context: bpy.types.Context) -> None:
        for note in clear_bake(context.scene):
            self.report({"WARNING"}, note)


class IVIHUMANS_OT_gather_textures(Command):
    """Pack the baked people's textures into this file, so that it renders on a farm"""

    bl_idname = "ivihumans.gather_textures"
    bl_label = "Gather Textures"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Nothing is baked")
        return has_bake(context.scene)

    def run(self, context: bpy.types.Context) -> str:
        if count := gather_textures():
            return f"Packed {count} texture{'s' * (count != 1)}. Save the file to keep them"
        return "The people need no texture from outside this file"


class IVIHUMANS_OT_add_fix_layer(Command):
    """Put the active agent's bake in the NLA, under a new action for your own corrections. \
They are combined with it, and outlast baking again"""

    bl_idname = "ivihumans.add_fix_layer"
    bl_label = "Add Fix Layer"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Bake, then select an agent or its human")
        return context.object is not None and len(bake_settings(context.scene).baked) > 0

    def run(self, context: bpy.types.Context) -> str:
        shown = members_shown_by(context.scene, [context.object] if context.object else [])
        if len(shown) != 1:
            raise AuthoringError("Select one agent, or its baked human.")
        name = shown[0].agent.name
        add_fix_layer(name)
        rig: Any = baked_rig(name)
        if context.mode == "OBJECT" and rig.visible_get():
            select_only(context, rig)
        return f"Pose and key '{rig.name}': the keys go in '{rig.animation_data.action.name}'"
