"""An agent's performer settings: the BVH files that it plays during a run."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty

from ....core.motion.skeleton import Part
from ...base.properties.declaring import BLEND_RELATIVE, STILL, choice, number, switch
from ...base.properties.rows import active_item
from ...base.timing import Timed, time_by_frame

POINTER = "ivihumans_performers"

_HINTS = {
    Part.TORSO: "The spine. With both legs, the hips too, and so where the agent goes",
    Part.HEAD: "The neck, the head and the eyes",
    Part.LEFT_HAND: "The left fingers",
    Part.RIGHT_HAND: "The right fingers",
}
_PARTS = [
    (part.name, label, _HINTS.get(part, f"The {label.lower()}"), 1 << part)
    for part in Part
    for label in [part.name.replace("_", " ").title()]
]


class StoredStream(Timed, bpy.types.PropertyGroup):
    file: StringProperty(
        name="File Path",
        description="Captured motion, as BVH",
        subtype="FILE_PATH",
        options=BLEND_RELATIVE,
    )
    frame: IntProperty(
        name="Frame", description="When it starts to play", default=1, update=time_by_frame, **STILL
    )
    loop: switch("Loop", "Play it again and again, until the run ends")
    weight: number(
        "Weight",
        "Its share of the parts, against the agent's own motion",
        1.0,
        0,
        1,
        subtype="FACTOR",
    )
    parts: EnumProperty(
        name="Parts",
        description="What it moves. Shift-click for several. With both legs, the route waits",
        items=_PARTS,
        default={part.name for part in Part},
        options={"ENUM_FLAG"},
    )
    message: choice(
        "Message",
        "The kind of posture message that it is sent as",
        "FLOATS",
        ("FLOATS", "Angles as Floats", "Every angle, in full", 1),
        ("SHORTS", "Angles as Shorts", "Half the size, and no different to look at", 2),
        ("BYTES", "Angles as Bytes", "A quarter of the size, with a slight tremor", 3),
        ("TRANSFORMS", "Part Transforms", "The place and rotation of each of 17 parts", 0),
        ("EFFECTORS", "End Effectors", "Only these are sent, and the body is inferred", 4),
        ("STATE", "State", "Only where it is, and whether it stands, walks or sits", 5),
    )


class PerformerSettings(bpy.types.PropertyGroup):
    streams: CollectionProperty(type=StoredStream)
    active_stream: IntProperty(name="Stream", description="The stream that is shown below")


def performer_settings(obj: bpy.types.Object) -> Any:
    return getattr(obj, POINTER)


def active_stream(obj: bpy.types.Object) -> Any:
    """The stored stream that is selected in the list, if any."""
    settings = performer_settings(obj)
    return active_item(settings.streams, settings.active_stream)


POINTERS = ((bpy.types.Object, POINTER, PerformerSettings),)
