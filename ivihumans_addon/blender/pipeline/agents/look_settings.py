"""The look that an author sets on an agent or a crowd. What is not set varies by the seed."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, Literal, TypedDict

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)

from ....core.cast import look
from ....core.packs.makehuman import MAKEHUMAN
from ...base.arguments import check_options
from ...base.keywords import Colour
from ...base.properties.rows import copy_settings
from .people_packs import usable_packs

POINTER = "ivihumans_look"

VARIED = "VARIED"
CHOICES: dict[str, type[IntEnum]] = {
    "kind": look.Kind,
    "finish": look.Finish,
    "detail": look.Detail,
    "region": look.Region,
    "occasion": look.Occasion,
    "season": look.Season,
    "body": look.Body,
    "hair": look.Hair,
    "beard": look.Beard,
    "glasses": look.Glasses,
    "top": look.Top,
    "bottom": look.Bottom,
    "shoes": look.Shoes,
    "carries": look.Carries,
}
SHARES = ("women", "children", "seniors")
FIGURE = (
    "age",
    "build",
    "muscle",
    "leg_length",
    "arm_length",
    "shoulder_width",
    "hip_width",
    "head_size",
)
NUMBERS = (*SHARES, *FIGURE)
COLOURS = tuple(
    f"{part}_colour" for part in ("skin", "hair", "eye", "top", "bottom", "shoe", "accent")
)
# All that a reset lets vary again.
TRAITS = ("seed", *(trait for trait in CHOICES if trait != "kind"), *NUMBERS, *COLOURS)


def _choice(trait: str, description: str, tips: tuple[str, ...] = (), **more: Any) -> Any:
    """Those with a tip for each item have a default; the rest vary unless they are set."""
    items = [
        (item.name, item.name.title().replace("T_S", "T-s").replace("_", " "), tip, item.value)
        for item, tip in zip(CHOICES[trait], tips or [""] * len(CHOICES[trait]), strict=False)
    ]
    if not tips:
        items.insert(0, (VARIED, "Varied", "Differs from one person to the next", 0))
    return EnumProperty(name=trait.title(), description=description, items=items, **more)


def _switch(what: str) -> Any:
    return BoolProperty(name=f"Set {what.title()}", description=f"Set the {what}, or let it vary")


def _factor(what: str, spread: float) -> Any:
    return FloatProperty(
        name=what.title(),
        description=f"The {what}, as a factor on what is usual for this body and age",
        default=1.0,
        min=1 - spread,
        max=1 + spread,
        step=1,
    )


def _share(name: str, who: str, default: float) -> Any:
    description = f"The share of a crowd who are {who}"
    return FloatProperty(
        name=name, description=description, subtype="FACTOR", min=0, max=1, default=default
    )


def _note_packs(settings: Any, _context: Any) -> None:
    if settings.kind == "REALISTIC" and not settings.packs:
        settings.packs = "/".join(usable_packs() or [pack.name for pack in MAKEHUMAN.offered])


def _colour(name: str, description: str, default: tuple[float, float, float]) -> Any:
    return FloatVectorProperty(
        name=name, description=description, subtype="COLOR", min=0, max=1, default=default
    )


class LookSettings(bpy.types.PropertyGroup):
    seed: IntProperty(name="Seed", description="Another seed varies all that is not set", min=0)
    kind: _choice(
        "kind",
        "What the people are made from. New ones are realistic once the packs are installed",
        (
            "Stylised people, which need no pack",
            "People for photoreal pictures, from MakeHuman's packs",
        ),
        update=_note_packs,
    )
    packs: StringProperty(
        description="The packs that realistic people are made from, with / between them",
        options={"HIDDEN"},
    )
    finish: _choice(
        "finish",
        "The materials",
        (
            "Skin, hair and clothes in colour",
            "A plain white model",
            "A translucent figure",
            "A flat dark figure",
        ),
    )
    detail: _choice(
        "detail",
        "How finely the person is modelled",
        ("For close-ups, with a face that moves", "For the distance: few faces, no expressions"),
    )
    region: _choice("region", "Where the scene is, which sets the mix of skin tones and features")
    occasion: _choice("occasion", "What the people are dressed for")
    season: _choice(
        "season", "How warmly the people are dressed. Unless it is set, the day is mild"
    )
    body: _choice("body", "The figure and the face")
    hair: _choice("hair", "The hair style")
    beard: _choice("beard", "Facial hair")
    glasses: _choice("glasses", "The spectacles' frames")
    top: _choice("top", "What is worn above the waist")
    bottom: _choice("bottom", "What is worn below the waist, except with a dress")
    shoes: _choice("shoes", "The footwear")
    carries: _choice("carries", "A bag or a phone")

    use_women: _switch("share of women")
    women: _share("Women", "women and girls", 0.5)
    use_children: _switch("share of children")
    children: _share("Children", "from 5 to 17, besides the children of families", 0.15)
    use_seniors: _switch("share of seniors")
    seniors: _share("Seniors", "from 65 to 88", 0.15)

    use_age: _switch("age")
    age: FloatProperty(
        name="Age", description="In years", default=35, min=3, max=100, step=100, precision=0
    )
    use_build: _switch("build")
    build: FloatProperty(
        name="Build", description="From slight (-1) through average to heavy", min=-1, max=1.5
    )
    use_muscle: _switch("muscle")
    muscle: FloatProperty(
        name="Muscle", description="From soft (-1) through average to athletic", min=-1, max=1
    )
    use_leg_length: _switch("leg length")
    leg_length: _factor("leg length", 0.08)
    use_arm_length: _switch("arm length")
    arm_length: _factor("arm length", 0.1)
    use_shoulder_width: _switch("shoulder width")
    shoulder_width: _factor("shoulder width", 0.15)
    use_hip_width: _switch("hip width")
    hip_width: _factor("hip width", 0.15)
    use_head_size: _switch("head size")
    head_size: _factor("head size", 0.15)

    use_skin_colour: _switch("skin colour")
    skin_colour: _colour("Skin", "The skin's colour", (0.6, 0.32, 0.17))
    use_hair_colour: _switch("hair colour")
    hair_colour: _colour(
        "Hair Colour", "The colour of the hair, brows and beard", (0.06, 0.03, 0.015)
    )
    use_eye_colour: _switch("eye colour")
    eye_colour: _colour("Eyes", "The irises' colour", (0.1, 0.04, 0.012))
    use_top_colour: _switch("top colour")
    top_colour: _colour("Colour", "The colour of the top, coat or dress", (0.06, 0.14, 0.33))
    use_bottom_colour: _switch("bottom colour")
    bottom_colour: _colour("Colour", "The colour of the trousers or skirt", (0.035, 0.04, 0.05))
    use_shoe_colour: _switch("shoe colour")
    shoe_colour: _colour("Colour", "The shoes' colour", (0.1, 0.04, 0.016))
    use_accent_colour: _switch("accent colour")
    accent_colour: _colour("Accent", "The colour of a tie, scarf or backpack", (0.39, 0.04, 0.03))


class LookKeywords(TypedDict, total=False):
    seed: int | None
    kind: Literal["GENERATED", "REALISTIC"] | None
    finish: Literal["COLOUR", "WHITE", "GHOST", "SILHOUETTE"] | None
    detail: Literal["FULL", "LIGHT"] | None
    region: str | None
    occasion: Literal["VARIED", "OFFICE", "CASUAL", "WORK", "SPORT"] | None
    season: Literal["VARIED", "SUMMER", "MILD", "WINTER"] | None
    women: float | None
    children: float | None
    seniors: float | None
    body: str | None
    hair: str | None
    beard: str | None
    glasses: str | None
    top: str | None
    bottom: str | None
    shoes: str | None
    carries: str | None
    age: float | None
    build: float | None
    muscle: float | None
    leg_length: float | None
    arm_length: float | None
    shoulder_width: float | None
    hip_width: float | None
    head_size: float | None
    skin_colour: Colour | None
    hair_colour: Colour | None
    eye_colour: Colour | None
    top_colour: Colour | None
    bottom_colour: Colour | None
    shoe_colour: Colour | None
    accent_colour: Colour | None


def look_settings(obj: bpy.types.Object) -> LookSettings:
    return getattr(obj, POINTER)


def chosen_traits(obj: bpy.types.Object) -> dict[str, Any]:
    """What the author has set, as the core takes it."""
    settings = look_settings(obj)
    chosen: dict[str, Any] = {"seed": settings.seed}
    for trait, options in CHOICES.items():
        if (name := getattr(settings, trait)) in options.__members__:
            chosen[trait] = options[name]
    for trait in (*NUMBERS, *COLOURS):
        if getattr(settings, f"use_{trait}"):
            value = getattr(settings, trait)
            chosen[trait] = tuple(value) if trait in COLOURS else value
    if settings.kind == "REALISTIC":
        chosen["packs"] = packs_of(obj)
    return chosen


def packs_of(obj: bpy.types.Object) -> tuple[str, ...]:
    """Those that its people are made from. Generated people need none."""
    settings = look_settings(obj)
    return tuple(settings.packs.split("/")) if settings.kind == "REALISTIC" else ()


def usual_kind() -> str:
    return "REALISTIC" if usable_packs() else "GENERATED"


def store_look(obj: bpy.types.Object, traits: Mapping[str, Any]) -> None:
    """Nothing is stored unless all of it is valid. None lets a trait vary again."""
    settings = look_settings(obj)
    given = {trait: value for trait, value in traits.items() if value is not None}
    checked = {**traits, **check_options(LookSettings, "The look of", obj.name.strip(), given)}
    for trait, value in checked.items():
        if trait in (*NUMBERS, *COLOURS):
            setattr(settings, f"use_{trait}", value is not None)
        if trait == "kind":
            settings.kind = value or usual_kind()
        elif value is None:
            settings.property_unset(trait)
        else:
            setattr(settings, trait, value)
    obj.update_tag()


def copy_look(source: bpy.types.Object, target: bpy.types.Object) -> None:
    copy_settings(look_settings(source), look_settings(target))
    target.update_tag()


POINTERS = ((bpy.types.Object, POINTER, LookSettings),)
