"""Directing settings: `Object.ivihumans_directing` and `Scene.ivihumans_directing`."""

from typing import Any

import bpy
from bpy.props import CollectionProperty
from bpy.types import Object, PropertyGroup

from ...base.properties.declaring import choice, number, shown_in_scene_units, switch
from ...base.properties.objects import ObjectRow

POINTER = "ivihumans_directing"

COLLIDERS = [
    ("NONE", "None", "Rigid bodies pass through it", 0),
    ("BODY", "Body", "One upright capsule pushes rigid bodies aside", 1),
    ("LIMBS", "Limbs", "Its trunk, head, arms and legs each collide, so that it kicks things", 2),
]


def directing_settings(owner: bpy.types.Scene | Object) -> Any:
    return getattr(owner, POINTER)


class AgentDirecting(PropertyGroup):
    locked: switch("Lock", "Repeat what it does in the active take, while the rest are simulated")
    collider: choice(
        "Collider", "How it meets Blender's rigid bodies, from the next bake on", "NONE", *COLLIDERS
    )


@shown_in_scene_units(falloff="LENGTH")
class SceneDirecting(PropertyGroup):
    falloff: number(
        "Falloff", "How much of the path follows a drag, each way (mouse wheel)", 3.0, 0.3, 1000
    )
    time_falloff: number(
        "Time Falloff",
        "The time before and after in which a retimed agent changes its pace",
        4.0,
        0.25,
        86400,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
    )
    ripple: switch(
        "Ripple", "Shift all that follows a retimed moment too, and do not make the time up"
    )
    # By the name that takes call each, whatever it has been renamed to.
    dragged: CollectionProperty(type=ObjectRow)


POINTERS = (
    (bpy.types.Object, POINTER, AgentDirecting),
    (bpy.types.Scene, POINTER, SceneDirecting),
)
