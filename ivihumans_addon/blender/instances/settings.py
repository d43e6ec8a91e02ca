"""What is stored: `Scene.ivihumans_instances`."""

from typing import Any, NamedTuple

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ..units import shown_in_scene_units
from .tree import DIALS


class Edit(NamedTuple):
    promoted: bool = False
    hidden: bool = False
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)  # metres


class StoredEdit(PropertyGroup):
    """What the author has changed about one person. `name` is the agent's id."""

    title: StringProperty(name="Name", description="The agent's name")
    promoted: BoolProperty(name="Promoted", description="Has a keyframed rig", options=set())
    hidden: BoolProperty(name="Hidden", description="Is left out of the bake", options=set())
    offset: FloatVectorProperty(
        name="Offset", description="Metres by which the whole way is moved", options=set()
    )


class SetAside(PropertyGroup):
    object: PointerProperty(name="Object", description="The author's own object", type=Object)


class BakedCrowd(PropertyGroup):
    object: PointerProperty(name="Object", description="What has the modifier", type=Object)
    take_id: StringProperty(name="Take", description="The take that was baked")
    originals: CollectionProperty(type=SetAside)  # the characters, kept out of renders


def turn_dials(settings: Any, _context: Any) -> None:
    for crowd in settings.crowds:
        for modifier in crowd.object.modifiers if crowd.object else ():
            tree = getattr(modifier, "node_group", None)
            for name, label in DIALS.items():
                if tree and label in tree.nodes:
                    tree.nodes[label].outputs[0].default_value = getattr(settings, name)


@shown_in_scene_units(rig_distance="LENGTH")
class InstanceSettings(PropertyGroup):
    rig_distance: FloatProperty(
        name="Rigs Within",
        description="Auto gives a rig to a crowd's member who is in shot this near the camera",
        default=6.0,
        min=0.0,
        options=set(),
    )
    most_rigs: IntProperty(
        name="Most Rigs",
        description="Auto gives rigs to at most this many members of crowds, the nearest first. "
        "If there are no more than this, they all get one",
        default=24,
        min=0,
        max=500,
        options=set(),
    )
    variety: IntProperty(
        name="Variety",
        description="How many looks instanced people share. Each adds about 2 MB to the file",
        default=32,
        min=1,
        max=200,
        options=set(),
    )
    full_above: IntProperty(
        name="Full Above",
        description="People taller than this in the render get their full mesh, not a light one",
        default=100,
        min=0,
        soft_max=1000,
        subtype="PIXEL",
        options=set(),
        update=turn_dials,
    )
    most_full: IntProperty(
        name="Most in Render",
        description="At most this many people get their full mesh in a render, the largest first",
        default=500,
        min=0,
        max=10_000,
        options=set(),
        update=turn_dials,
    )
    most_full_in_viewport: IntProperty(
        name="In Viewport",
        description="At most this many people get their full mesh in the viewport",
        default=12,
        min=0,
        max=10_000,
        options=set(),
        update=turn_dials,
    )
    edits: CollectionProperty(type=StoredEdit)
    active_edit: IntProperty(name="Member", description="The picked member", options=set())
    crowds: CollectionProperty(type=BakedCrowd)


def instance_settings(scene: bpy.types.Scene) -> Any:
    return scene.ivihumans_instances  # pyright: ignore


def edits_of(scene: bpy.types.Scene) -> dict[int, Edit]:
    """By agent's id."""
    edits = instance_settings(scene).edits
    return {int(each.name): Edit(each.promoted, each.hidden, tuple(each.offset)) for each in edits}


CLASSES = (StoredEdit, SetAside, BakedCrowd, InstanceSettings)
