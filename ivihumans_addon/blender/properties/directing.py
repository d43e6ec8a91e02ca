"""What directing stores: `Object.ivihumans_directing` and `Scene.ivihumans_directing`."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    PointerProperty,
)
from bpy.types import Object, PropertyGroup

from ..units import shown_in_scene_units

COLLIDERS = [
    ("NONE", "None", "Rigid bodies pass through it", 0),
    ("BODY", "Body", "One upright capsule pushes rigid bodies aside", 1),
    ("LIMBS", "Limbs", "Its trunk, head, arms and legs each collide, so that it kicks things", 2),
]


def directing_of(owner: bpy.types.Scene | Object) -> Any:
    return getattr(owner, "ivihumans_directing")  # noqa: B009


class AgentDirecting(PropertyGroup):
    locked: BoolProperty(
        name="Lock",
        description="Repeat what it does in the active take, and simulate the others around it",
        options=set(),
    )
    collider: EnumProperty(
        name="Collider",
        description="How the baked agent collides with Blender's rigid bodies. Bake to apply it",
        items=COLLIDERS,
        options=set(),
    )


class DraggedObject(PropertyGroup):
    """The object that takes call by this name, whatever it has been renamed to."""

    object: PointerProperty(type=Object)


@shown_in_scene_units(falloff="LENGTH")
class SceneDirecting(PropertyGroup):
    falloff: FloatProperty(
        name="Falloff",
        description="How much of the path follows a drag, each way (mouse wheel)",
        default=3.0,
        min=0.3,
        max=1000.0,
    )
    time_falloff: FloatProperty(
        name="Time Falloff",
        description="The time before and after in which a retimed agent changes its pace",
        default=4.0,
        min=0.25,
        max=86400,
        soft_max=60,
        step=50,
        precision=1,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
        options=set(),
    )
    ripple: BoolProperty(
        name="Shift the Rest",
        description="All that follows a retimed moment is shifted too, and the time is not made up",
        options=set(),
    )
    dragged: CollectionProperty(type=DraggedObject)


CLASSES = (AgentDirecting, DraggedObject, SceneDirecting)
OWNERS = {Object: AgentDirecting, bpy.types.Scene: SceneDirecting}
