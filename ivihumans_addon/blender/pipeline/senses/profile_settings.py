"""Property sets, senses and profiles as a scene stores them.

Objects and senses refer to sets and profiles by name, so that they keep their meaning when they
are appended to another file. Renaming one renames the references.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.world.senses import SETS, Profile, Sense
from ...base.properties.declaring import STILL, choice, number, shown_in_scene_units, switch
from ...base.properties.rows import unused_name
from ...base.properties.senses import sense_settings
from ...base.signals import Signal

_SENSE, _PROFILE = Sense(""), Profile()
# What finds a scene's further rows that may be named after a property set.
SET_USERS = Signal()


def own_objects(scene: bpy.types.Scene) -> Iterator[Any]:
    """Its objects, and those that it may instance."""
    for obj in bpy.data.objects:
        if not obj.library and (not obj.users_scene or scene in obj.users_scene):
            yield obj


def _set_references(scene: bpy.types.Scene) -> Iterator[tuple[Any, str]]:
    lists = [sense_settings(obj).holds for obj in own_objects(scene)]
    for profile in sense_settings(scene).profiles:
        lists += [profile.wants, *(sense.sets for sense in profile.senses)]
    lists += SET_USERS.send(scene)
    return ((row, "name") for rows in lists for row in rows)


def _profile_references(scene: bpy.types.Scene) -> Iterator[tuple[Any, str]]:
    return ((sense_settings(obj), "profile") for obj in own_objects(scene))


def _followed_name(siblings: str, references: Callable[[Any], Iterator[tuple[Any, str]]]) -> Any:
    def renamed(self: Any, _context: Any) -> None:
        scene, old = self.id_data, self.former_name
        others = [each.name for each in getattr(sense_settings(scene), siblings) if each != self]
        name = self.former_name = unused_name(self.name.strip() or old or "Unnamed", others)
        if old and old != name:
            for owner, attribute in references(scene):
                if getattr(owner, attribute) == old:
                    setattr(owner, attribute, name)
        if self.name != name:
            self.name = name

    return StringProperty(name="Name", description="Double-click to rename it", update=renamed)


def _set_names(_self: Any, context: Any, _text: str) -> list[str]:
    return sense_settings(context.scene).sets.keys() or [each.name for each in SETS]


class SetSettings(bpy.types.PropertyGroup):
    name: _followed_name("sets", _set_references)
    former_name: StringProperty(options={"HIDDEN"})
    kind: choice(
        *("Type", "What the set's values are", "NUMBER"),
        ("NUMBER", "Number", "Values that can be more or less", 0),
        ("TEXT", "Text", "Values that are words", 1),
    )
    low: number(
        "Low", "The faintest usual value. With a falloff, less is not sensed", 0.0, -1e9, 1e9
    )
    high: number("High", "The strongest usual value", 100.0, -1e9, 1e9)
    falloff: choice(
        *("Falloff", "How a value weakens on its way to an agent", "NONE"),
        ("NONE", "None", "It arrives as it is", 0),
        ("DECIBELS", "Decibels", "The level at one metre, less 6 dB for each doubling", 1),
        ("LINEAR", "Linear", "Down to nothing at the end of the sense's distance", 2),
    )


class SetReference(bpy.types.PropertyGroup):
    name: StringProperty(name="Property Set", description="A property set", search=_set_names)
    text: StringProperty(name="Value", description="The text that is wanted. Empty for any value")


class WeightingSettings(bpy.types.PropertyGroup):
    """Its `name` is the heuristic's."""

    weight: number("Weight", "Its part in the sense's score", 1.0, 0.0, 1000.0, soft_max=10.0)
    comparison: choice(
        *(
            "Against",
            "What each percept is measured against, of all that the sense perceives",
            "MEAN",
        ),
        ("MEAN", "Mean", "Compare with the average percept", 0),
        ("MAXIMUM", "Maximum", "Compare with the strongest, which drowns the rest", 1),
        ("MINIMUM", "Minimum", "Compare with the weakest", 2),
    )


@shown_in_scene_units(distance="LENGTH")
class SenseSettings(bpy.types.PropertyGroup):
    method: choice(
        *("Method", "How the sense finds things", "AREA"),
        (
            "RAYS",
            "Rays",
            "From the eyes. What a ray hits first is perceived, and people hide things",
            0,
        ),
        ("AREA", "Area", "A scan field: all that lies within its shape", 1),
        ("CONTACT", "Contact", "Surfaces within the distance of the body's axis", 2),
    )
    angle: number("Angle", "From side to side", math.tau, 0.01, math.tau, subtype="ANGLE")
    vertical_angle: number(
        "Vertical", "From bottom to top", _SENSE.vertical_angle, 0.01, math.pi, subtype="ANGLE"
    )
    distance: number("Distance", "How far the sense reaches", _SENSE.distance, 0.0, 1000.0)
    shape: choice(
        *("Shape", "The field as seen from above, within its angle", "SECTOR"),
        ("SECTOR", "Sector", "As far on every bearing", 0),
        ("NARROW", "Long and Narrow", "A predator's field", 1),
        ("WIDE", "Wide and Backward", "A prey's field", 2),
        ("OBJECT", "Object", "The outline of a mesh or curve", 3),
    )
    outline: PointerProperty(
        name="Outline",
        description="A mesh or curve round its origin, with +X ahead, scaled to the distance",
        type=bpy.types.Object,
        poll=lambda _self, obj: getattr(obj, "type", "") in ("MESH", "CURVE"),
    )
    follows_head: switch("Follow Head", "Turn with the head, and not only the torso", True)
    sets: CollectionProperty(type=SetReference)
    shapes: switch("Any Shape", "Also detect what holds no value from the sense's sets")
    walls: choice(
        *("Walls", "What scenery in between does", "BLOCK"),
        ("IGNORE", "Ignore", "Nothing", 0),
        ("MUFFLE", "Muffle", "It weakens what is sensed", 1),
        ("BLOCK", "Block", "It stops the sense", 2),
    )
    muffling: number(
        "Muffling", "The share lost behind a wall", _SENSE.muffling, 0.0, 1.0, subtype="FACTOR"
    )
    weight: number("Weight", "The sense's part in attention", 1.0, 0.0, 1000.0, soft_max=10.0)
    heuristics: CollectionProperty(type=WeightingSettings)
    event: StringProperty(
        name="Event",
        description="The kind of event that the take logs for it",
        default=_SENSE.event,
    )
    rays_per_second: number(
        "Rays per Second", "Spread evenly over the view", _SENSE.rays_per_second, 24, 48000
    )
    aimed_rays: switch(
        "Aimed Rays",
        "Also try a ray at each subject in the view, so that anything of a person's size is seen "
        "within a second however far it is",
        True,
    )


class ProfileSettings(bpy.types.PropertyGroup):
    name: _followed_name("profiles", _profile_references)
    former_name: StringProperty(options={"HIDDEN"})
    senses: CollectionProperty(type=SenseSettings)
    active_sense: IntProperty(name="Sense", description="The sense to edit", **STILL)
    combination: choice(
        *("Combine", "How the senses fill working memory", "LINEAR"),
        ("LINEAR", "Linear", "By the weighted sum of every sense's heuristics", 0),
        ("SELECTION", "Selection", "In turn, hearing last, each pushing out what came before", 1),
    )
    capacity: number("Capacity", "Subjects in mind at once", _PROFILE.capacity, 1, 32)
    attention_span: number(
        *(
            "Attention Span",
            "The longest look at one subject",
            _PROFILE.attention_span,
            0.5,
            3600.0,
        ),
        unit="TIME_ABSOLUTE",
    )
    recovery: number(
        *(
            "Recovery",
            "The time in which lost interest comes back",
            _PROFILE.recovery,
            0.1,
            36000.0,
        ),
        unit="TIME_ABSOLUTE",
    )
    memory_span: number(
        *("Memory Span", "The time after which it forgets", _PROFILE.memory_span, 2.0, 1e6),
        unit="TIME_ABSOLUTE",
    )
    thoughts_per_second: number(
        "Thoughts per Second",
        "How often attention is decided. Fewer make a large crowd faster",
        *(_PROFILE.thoughts_per_second, 2.0, 24.0),
    )
    wants: CollectionProperty(type=SetReference)
    glances: switch(
        "Glance When Called",
        "Look for a moment at whoever waves or speaks, and along an arm that points",
        True,
    )
    follows_walls: switch(
        "Follow Walls", "Walk for ever by three rays, with no ground, network or route"
    )
