"""Settings of posed people: `Object.ivihumans_still`, and `Scene.ivihumans_stills` for new ones."""

import zlib
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ....core.stills.spot import ANYTHING, activities
from ...base.properties import settings_of
from ...base.properties.declaring import choice, number, shown_in_scene_units
from ...base.stamps import POSED

MOST_AT_ONCE = 300
STANCES = (
    ("STANDING", "Standing", "Stand", 0),
    ("WALKING", "Walking", "Be in mid-stride", 1),
    ("RUNNING", "Running", "Be in a run", 2),
    ("SEATED", "Seated", "Sit on the seat that is there", 3),
)
FILLS = (
    ("MIXED", "Mixed", "People walk, stand and talk, and sit on half of the seats", 0),
    ("STANDING", "Standing", "People stand alone", 1),
    ("WALKING", "Walking", "People walk along the stroke", 2),
    ("TALKING", "Talking", "Groups stand and talk", 3),
    ("SEATED", "Seated", "Someone sits on every seat under the brush", 4),
)
ACTIVITIES = tuple(
    (name, *words, zlib.crc32(name.encode()) % 2**20 * (name != ANYTHING))
    for name, words in activities().items()
)


class StillSettings(PropertyGroup):
    person: StringProperty(name="Person", description="The id that their look is drawn from")
    stance: choice("Stance", "How they are on their feet, or on a seat", "STANDING", *STANCES)
    doing: choice("Doing", "What they do meanwhile", ANYTHING, *ACTIVITIES)
    variation: number("Variation", "Each number gives another such pose", 0, 0, 2**31 - 1)
    height: FloatProperty(name="Height", description="In metres, or 0 for their own")
    attends: BoolProperty(name="Attends", description="Whether they look at a point")
    looks_at: FloatVectorProperty(name="Looks At", description="That point, in their own space")
    character: PointerProperty(name="Character", description="Who plays them", type=Object)
    as_instance: BoolProperty(name="As Instance", description="Dressed as in a crowd's instances")
    composed: StringProperty(name="Composed", description="A digest of them, as Compose left them")


class KeptInView(PropertyGroup):
    object: PointerProperty(name="Object", description="Nobody may cover it", type=Object)


class Veiled(PropertyGroup):
    """One of the author's objects that Freeze has hidden. `name` lists what it switched off."""

    object: PointerProperty(name="Object", description="A part of a character", type=Object)


def _has_a_look(_settings: Any, obj: Any) -> bool:
    return POSED in obj or settings_of(obj).kind in ("AGENT", "CROWD")


@shown_in_scene_units(spacing="LENGTH")
class StillsSettings(PropertyGroup):
    fill: choice("Place", "What the brush puts down", "MIXED", *FILLS)
    spacing: number("Spacing", "Between parties along a stroke", 1.6, 0.3, 50.0)
    like: PointerProperty(
        name="Look Of",
        description="New people take the look's settings of this agent, crowd or posed person",
        type=Object,
        poll=_has_a_look,
    )
    cast: PointerProperty(
        name="Cast", description="Draw new people from these characters", type=Collection
    )
    count: number("Count", "How many people to compose, at most", 12, 1, MOST_AT_ONCE)
    seed: number("Seed", "Each number gives another composition", 0, 0, 2**31 - 1)
    kept: CollectionProperty(type=KeptInView)
    frozen: BoolProperty(name="Frozen", description="Whether Freeze has hidden the bake")
    veiled: CollectionProperty(type=Veiled)


def still_settings(obj: Any) -> Any:
    return obj.ivihumans_still


def stills_settings(scene: Any) -> Any:
    return scene.ivihumans_stills


def posed_in(scene: bpy.types.Scene) -> list[Any]:
    return [obj for obj in scene.objects if POSED in obj]


POINTERS = (
    (Object, "ivihumans_still", StillSettings),
    (bpy.types.Scene, "ivihumans_stills", StillsSettings),
)
