"""The buttons that compose, freeze, re-pose and swap posed people."""

from collections.abc import Sized
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.stamps import POSED
from ...ivihumans_addon.blender.features.stills.authoring import rebuilding, reposed, swapped
from ...ivihumans_addon.blender.features.stills.composing import composing, keep
from ...ivihumans_addon.blender.features.stills.freezing import freezing, unfreeze
from ...ivihumans_addon.blender.features.stills.settings import (
    ACTIVITIES,
    STANCES,
    stills_settings,
)
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ..base import Command
from ..sliced import SlicedCommand, Work
from ..waiting import after_compiling


def counted(people: Sized) -> str:
    return f"{len(people)} {'person' if len(people) == 1 else 'people'}"


def selected_people(context: Any) -> list[Any]:
    return [obj for obj in context.view_layer.objects.selected if POSED in obj]


class _Rebuild(SlicedCommand):
    """Subclasses define `changes`, for each selected person."""

    doing = "Posing"

    def changes(self, obj: Any) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select posed people, in Object Mode")
        return context.mode == "OBJECT" and bool(selected_people(context))

    def work(self) -> Work:
        people = selected_people(bpy.context)
        yield from rebuilding(people, [*map(self.changes, people)])
        return f"Changed {counted(people)}"


@after_compiling
class IVIHUMANS_OT_repose_people(_Rebuild):
    """Try another pose of the same kind, which fits the floor or the seat where they now are"""

    bl_idname = "ivihumans.repose_people"
    bl_label = "Repose People"

    def changes(self, obj: Any) -> dict[str, Any]:
        return reposed(obj)


@after_compiling
class IVIHUMANS_OT_set_stance(_Rebuild):
    """Have the selected people stand, walk, run or sit"""

    bl_idname = "ivihumans.set_stance"
    bl_label = "Stance"

    stance: EnumProperty(name="Stance", description="On their feet, or on a seat", items=STANCES)

    def changes(self, obj: Any) -> dict[str, Any]:
        return reposed(obj, self.stance, "ANYTHING")


@after_compiling
class IVIHUMANS_OT_set_doing(_Rebuild):
    """Choose what the selected people do"""

    bl_idname = "ivihumans.set_doing"
    bl_label = "Doing"

    activity: EnumProperty(name="Doing", description="What they do", items=ACTIVITIES)

    def changes(self, obj: Any) -> dict[str, Any]:
        return reposed(obj, doing=self.activity)


@after_compiling
class IVIHUMANS_OT_swap_people(_Rebuild):
    """Put somebody else in this place and pose. What the Look sets stays"""

    bl_idname = "ivihumans.swap_people"
    bl_label = "Swap People"

    def changes(self, obj: Any) -> dict[str, Any]:
        return swapped(obj)


@after_compiling
class IVIHUMANS_OT_apply_look(_Rebuild):
    """Build the selected people again by their Looks, in the same poses"""

    bl_idname = "ivihumans.apply_look"
    bl_label = "Apply Look"

    def changes(self, obj: Any) -> dict[str, Any]:
        return {}


@after_compiling
class IVIHUMANS_OT_compose_for_camera(SlicedCommand):
    """Fill the picture with people, near and far, in place of the last composition. \
Those whom you have moved or changed stay"""

    bl_idname = "ivihumans.compose_for_camera"
    bl_label = "Compose for Camera"
    doing = "Composing"

    anew: BoolProperty(name="Anew", description="With the next seed", options={"SKIP_SAVE"})

    def work(self) -> Work:
        usual = stills_settings(bpy.context.scene)
        seed = (usual.seed + self.anew) % 2**31
        made = yield from composing(bpy.context, seed)
        usual.seed = seed
        short = f". There is no room for all {usual.count}" * (len(made) < usual.count)
        return f"Composed {counted(made)}{short}"


class IVIHUMANS_OT_keep_in_view(Command):
    """Compose nobody in front of the selected objects. With none selected, the list is emptied"""

    bl_idname = "ivihumans.keep_in_view"
    bl_label = "Keep Selected in View"

    def run(self, context: bpy.types.Context) -> None:
        keep(context.scene, (o for o in context.selected_objects if o.type != "CAMERA"))


@after_compiling
class IVIHUMANS_OT_freeze(SlicedCommand):
    """Turn everyone at the current frame into posed people, and hide the baked ones"""

    bl_idname = "ivihumans.freeze"
    bl_label = "Freeze"
    doing = "Freezing"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Simulate first")
        return settings_of(context.scene).take is not None and live_run() is None

    def work(self) -> Work:
        return f"Froze {counted((yield from freezing(bpy.context)))}"


class IVIHUMANS_OT_unfreeze(Command):
    """Show the baked people again. The frozen ones stay in the file, in a hidden collection"""

    bl_idname = "ivihumans.unfreeze"
    bl_label = "Unfreeze"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Nothing is frozen")
        return stills_settings(context.scene).frozen

    def run(self, context: bpy.types.Context) -> None:
        unfreeze()
