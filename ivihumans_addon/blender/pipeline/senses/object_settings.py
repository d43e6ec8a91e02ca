"""`Object.ivihumans_senses`: what an object is to the senses."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    StringProperty,
)

from ...base.changes import note_scenery_change
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.properties.declaring import switch
from ...base.properties.mixes import passed_to_mix
from ...base.properties.senses import POINTER, sense_settings

# Rises with each edit of a value, so that a live run need not read them all.
edits = OPEN_FILE.own(Slot[int](0))


def note_edit(_self: Any = None, _context: Any = None) -> None:
    edits.value += 1


def _profile_names(_self: Any, context: Any, _text: str) -> list[str]:
    return sense_settings(context.scene).profiles.keys()


def _instead_of(own: str, other: str) -> Any:
    def update(settings: Any, _context: Any) -> None:
        note_scenery_change()
        if getattr(settings, own):
            setattr(settings, other, False)

    return update


class HeldValue(bpy.types.PropertyGroup):
    """Its `name` is that of its property set. Of several from one set, the last held counts."""

    number: FloatProperty(
        name="Value",
        description="The value. Keyframe it to change it during a run",
        precision=1,
        step=100,
        update=note_edit,
    )
    text: StringProperty(
        name="Value",
        description="The value. To change it during a run, add another and keyframe its checkbox",
        update=note_edit,
    )
    held: BoolProperty(
        name="Held",
        description="Whether the object holds this value. Keyframe it to switch it during a run. "
        "Of several from one property set, the last that is held counts",
        default=True,
        update=note_edit,
    )
    # Keyframes address rows by number, so an animated object's rows are retired, never removed.
    retired: BoolProperty(options={"HIDDEN"}, update=note_edit)


class ObjectSenses(bpy.types.PropertyGroup):
    smart: switch(
        "Smart Object",
        "Agents can perceive, notice and remember this object, with its children",
        update=note_edit,
    )
    see_through: switch(
        "See-Through",
        "Sight passes through this object, whatever its materials. "
        "It still stops walkers, sounds and smells",
        update=_instead_of("see_through", "opaque"),
    )
    opaque: switch(
        "Blocks Sight",
        "Nobody sees through this object, even where its materials are glass or transparent",
        update=_instead_of("opaque", "see_through"),
    )
    holds: CollectionProperty(type=HeldValue)
    profile: StringProperty(
        name="Profile",
        description="The senses and the attention that this agent has. Empty for the first profile",
        search=_profile_names,
        update=passed_to_mix("profile"),
    )
    member: IntProperty(
        name="Member",
        description="Whose mind to show, of this crowd",
        default=1,
        min=1,
        options=set(),
    )


POINTERS = ((bpy.types.Object, POINTER, ObjectSenses),)
