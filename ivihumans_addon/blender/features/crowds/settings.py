"""Crowd settings: `Object.ivihumans_crowds` and `Scene.ivihumans_crowds`."""

from typing import Any

import bpy
from bpy.props import FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Object, PropertyGroup

from ....core.actions.registry import listed_verbs, verb_named
from ....core.crowds.crowd_spec import ROAMING, ROUTE
from ...base.properties import settings_of
from ...base.properties.declaring import (
    choice,
    number,
    seconds_property,
    shown_in_scene_units,
    switch,
)
from ...base.properties.verbs import (
    CROWD_SPREAD,
    ParameterSettings,
    duration_property,
    share_property,
    spread_property,
    target_property,
    verb_items,
)

POINTER = "ivihumans_crowds"
MOST_PEOPLE = 500_000  # in one crowd

AREAS = [
    ("VERTICES", "Its Vertices", "The people stay where they were put, by hand or by a script", 0),
    ("GROUND", "All the Ground", "Wherever people can walk", 1),
    ("PAINT", "Painted", "Where it is painted with the crowd brush", 2),
    ("OBJECT", "Object", "On a mesh, along a curve, or round a key location or an empty", 3),
]
AMOUNTS = [
    ("COUNT", "Count", "So many people", 0),
    ("DENSITY", "Density", "So many people on each square metre", 1),
    ("RATE", "Entrance", "Nobody at first; people enter here at a rate", 2),
]
ACTIVITIES = [
    (ROUTE, "Follow Route", "Walk the route in order; with none, stand", 0),
    *verb_items(map(verb_named, ROAMING), (ROUTE, *ROAMING)),
    *verb_items(verb for verb in listed_verbs() if verb.name not in ROAMING),
]
MEASURES = [
    ("NOW", "Now", "At the current frame, or in the run that is going on", 0),
    ("MEAN", "Mean", "The average over the take", 1),
    ("PEAK", "Peak", "The most that each place reached during the take", 2),
]


def crowd_settings(owner: bpy.types.Scene | Object | None) -> Any:
    return getattr(owner, POINTER)


def takes_legs(activity: str) -> bool:
    """Whether it is done in place of the route."""
    return activity != ROUTE and verb_named(activity).moves


def can_be_area(_owner: Any, obj: Object) -> bool:
    kind = settings_of(obj).kind
    return kind == "KEY_LOCATION" or (kind == "NONE" and obj.type in ("MESH", "CURVE", "EMPTY"))


def _share(name: str, description: str) -> Any:
    return number(name, description, 0.0, 0, 1, subtype="FACTOR")


def _close_on_time(stored: Any, _context: Any) -> None:
    stored.throughout = False


@shown_in_scene_units(width="LENGTH")
class CrowdSettings(PropertyGroup):
    """Of an entry of a mix only `share` and `children` count; the rest are the head's."""

    area: choice("Area", "Where they start", "VERTICES", *AREAS)
    object: PointerProperty(
        name="Object",
        description="A mesh, a curve, a key location or an empty",
        type=Object,
        poll=can_be_area,
    )
    width: FloatProperty(
        name="Width",
        description="Of the band along a curve, or of the disc round a key location or an empty",
        default=3.0,
        min=0.5,
        max=1000.0,
    )
    amount: choice("Amount", "How the number of people is given", "COUNT", *AMOUNTS)
    count: number("Count", "How many", 50, 1, MOST_PEOPLE)
    density: number(
        "Density / m²",
        "For each square metre that can be stood on. 0.1 is quiet, and 1 is a crush",
        0.2,
        0.0001,
        1000,
        soft_max=4,
        step=5,
    )
    rate: number(
        "Rate / Minute", "How many enter in a minute", 30.0, 0.01, 100_000, soft_max=600, step=100
    )
    duration: seconds_property(
        "Duration", "How long people enter for, after the Delay", 60.0, 0.1, update=_close_on_time
    )
    throughout: switch(
        "Open Throughout", "People enter for as long as the pre-roll and the scene's frames last"
    )
    seed: number("Seed", "Another seed gives another layout", 0, 0, 2**31 - 1)
    aligned: switch("Face One Way", "Start facing along the crowd's X axis, instead of every way")
    couples: _share("Couples", "The share of the people who walk in twos")
    families: _share("Families", "The share who walk as two adults with one to three children")
    hand_in_hand: number(
        "Hand in Hand",
        "The share of the couples, and of the parents with a child, who hold hands as they walk",
        *(0.5, 0, 1),
        subtype="FACTOR",
    )
    chatting: _share(
        "Chatting", "The share who talk in groups: standing, or with their neighbours if seated"
    )
    seated: _share("Seated", "The share who start seated, as far as the area's free seats go")
    activity: choice("Activity", "What they do with no script", "ROUTE", *ACTIVITIES)
    target: target_property()
    parameters: PointerProperty(type=ParameterSettings)
    seconds: duration_property()
    joining: share_property()
    spread: spread_property(CROWD_SPREAD)
    stroll_for: seconds_property(
        "Stroll For", "About how long each wanders or strolls before making for an exit", 30.0
    )
    chat_for: seconds_property(
        "Chat For", "About how long a group talks before walking off; 0 for all the take", 0.0
    )
    share: number(
        "Share", "How many are of this kind, against the other entries", 1.0, 0, 1e6, soft_max=10
    )
    children: switch("Children", "This entry plays the families' children, and nobody else")
    # See `layout_basis`.
    laid_by: IntProperty(options={"HIDDEN"})
    laid_out: IntProperty(options={"HIDDEN"})
    laid_round: IntProperty(options={"HIDDEN"})
    heeded: StringProperty(options={"HIDDEN"})


@shown_in_scene_units(clear_radius="LENGTH")
class SceneCrowds(PropertyGroup):
    unseen: switch(
        "Enter and Leave Unseen", "Nobody appears or vanishes where the camera would see it", True
    )
    clear_radius: FloatProperty(
        name="Keep Clear",
        description="Crowds keep this far from the scene's camera; 0 for no such zone",
        default=0.0,
        min=0.0,
        max=100.0,
    )
    show_density: switch("Density", "Colour the ground by the people on each square metre")
    measure: choice("Measure", "What the heat map shows", "MEAN", *MEASURES)
    hottest: number(
        "Scale Up To", "The people / m² that get the hottest colour; 0 fits the scale", 0.0, 0, 20
    )


POINTERS = (
    (bpy.types.Object, POINTER, CrowdSettings),
    (bpy.types.Scene, POINTER, SceneCrowds),
)
