"""Instance settings: `Scene.ivihumans_instances`."""

from typing import Any, NamedTuple

import bpy
from bpy.props import (
    CollectionProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Object, PropertyGroup

from ...base.properties.declaring import number, shown_in_scene_units, switch
from ...base.properties.objects import ObjectRow

POINTER = "ivihumans_instances"
# The Value nodes that follow the scene's settings.
DIALS = {
    "full_above": "Full Above",
    "most_full": "Most Full",
    "most_full_in_viewport": "Most Full in Viewport",
}


class Edit(NamedTuple):
    promoted: bool = False
    hidden: bool = False
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)  # metres


class StoredEdit(PropertyGroup):
    """What the author has changed about one person. `name` is the agent's id."""

    title: StringProperty(name="Name", description="The agent's name")
    promoted: switch("Promoted", "Has a keyframed rig")
    hidden: switch("Hidden", "Is left out of the bake")
    offset: FloatVectorProperty(
        name="Offset", description="Metres by which the whole way is moved", options=set()
    )


class BakedCrowd(PropertyGroup):
    object: PointerProperty(name="Object", description="What has the modifier", type=Object)
    take_id: StringProperty(name="Take", description="The take that was baked")
    originals: CollectionProperty(type=ObjectRow)  # the characters, kept out of renders


def turn_dials(settings: Any, _context: Any) -> None:
    for crowd in settings.crowds:
        for modifier in crowd.object.modifiers if crowd.object else ():
            tree = getattr(modifier, "node_group", None)
            for name, label in DIALS.items():
                if tree and label in tree.nodes:
                    tree.nodes[label].outputs[0].default_value = getattr(settings, name)


@shown_in_scene_units(rig_distance="LENGTH")
class InstanceSettings(PropertyGroup):
    rig_distance: number(
        "Rigs Within",
        "Auto gives a rig to a crowd's member who is in shot this near the camera",
        6.0,
        0.0,
        10_000.0,
    )
    most_rigs: number(
        "Most Rigs",
        "Auto gives rigs to at most this many members of crowds, the nearest first. "
        "If there are no more than this, they all get one",
        12,
        0,
        500,
    )
    variety: number(
        "Variety", "How many looks instances share. Each adds 2 MB, or 10 if realistic", 32, 1, 200
    )
    full_above: number(
        "Taller Than",
        "People who are taller than this in the render get their full mesh, and not a light one",
        100,
        0,
        100_000,
        subtype="PIXEL",
        update=turn_dials,
    )
    most_full: number(
        "Most in Render",
        "At most this many people get their full mesh in a render, the largest first",
        500,
        0,
        10_000,
        update=turn_dials,
    )
    most_full_in_viewport: number(
        "In Viewport",
        "At most this many people get their full mesh in the viewport, the largest first",
        10,
        0,
        10_000,
        update=turn_dials,
    )
    edits: CollectionProperty(type=StoredEdit)
    active_edit: IntProperty(name="Member", description="The picked member", options=set())
    crowds: CollectionProperty(type=BakedCrowd)


def instance_settings(scene: bpy.types.Scene) -> Any:
    return getattr(scene, POINTER)


def edits_of(scene: bpy.types.Scene) -> dict[int, Edit]:
    """By agent's id."""
    edits = instance_settings(scene).edits
    return {int(each.name): Edit(each.promoted, each.hidden, tuple(each.offset)) for each in edits}


POINTERS = ((bpy.types.Scene, POINTER, InstanceSettings),)
