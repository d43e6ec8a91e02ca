"""Defining property sets, profiles and senses in the current scene."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import bpy

from ....core.perception.heuristics import HEURISTICS
from ....core.problems import AuthoringError
from ....core.world.senses import HEARING, MOST_SENSES, SIGHT, SMELL, TOUCH, Profile, Sense
from ...base.arguments import assign, check_name, check_options, plain_value
from ...base.keywords import stores
from ...base.listing import (
    Field,
    Row,
    RowListing,
    remove,
    store_settings,
)
from ...base.properties.rows import Rows, replace_rows, unused_name
from ...base.properties.senses import sense_settings
from ..agents.finding import require_agent
from ..agents.roster import agent_objects
from .profile_settings import ProfileSettings, SenseSettings, SetSettings, WeightingSettings
from .profiles import editable, store_profile, store_sense
from .tagging import find_set


class Preset(NamedTuple):
    sense: Sense
    description: str
    shape: str = "SECTOR"


_SCAN = replace(
    Sense(""), shapes=True, follows_head=False, heuristics=SIGHT.heuristics, event="saw"
)
PRESETS = {
    "CUSTOM": Preset(
        Sense("New Sense"), "An area all round, for the property sets that you choose"
    ),
    "SIGHT": Preset(SIGHT, "Rays from the eyes"),
    "HEARING": Preset(HEARING, "Sounds from all round, muffled by walls"),
    "SMELL": Preset(SMELL, "Smells nearby"),
    "TOUCH": Preset(TOUCH, "What the body brushes against"),
    "PREDATOR": Preset(
        replace(_SCAN, name="Predator Scan", distance=20.0), "A long, narrow scan field", "NARROW"
    ),
    "PREY": Preset(
        replace(_SCAN, name="Prey Scan", distance=6.0), "A short, wide field, backward too", "WIDE"
    ),
}


SensePreset = Literal["CUSTOM", "SIGHT", "HEARING", "SMELL", "TOUCH", "PREDATOR", "PREY"]
Weighting = float | tuple[float, Literal["MEAN", "MAXIMUM", "MINIMUM"]]


class SetKeywords(TypedDict, total=False):
    low: float
    high: float
    falloff: Literal["NONE", "DECIBELS", "LINEAR"]


class ProfileKeywords(TypedDict, total=False):
    combination: Literal["LINEAR", "SELECTION"]
    capacity: int
    attention_span: float
    recovery: float
    memory_span: float
    thoughts_per_second: float
    follows_walls: bool
    glances: bool


class SenseKeywords(TypedDict, total=False):
    method: Literal["RAYS", "AREA", "CONTACT"]
    angle: float
    vertical_angle: float
    distance: float
    shape: Literal["SECTOR", "NARROW", "WIDE", "OBJECT"]
    outline: bpy.types.Object | None
    follows_head: bool
    shapes: bool
    walls: Literal["IGNORE", "MUFFLE", "BLOCK"]
    muffling: float
    weight: float
    event: str
    rays_per_second: int
    aimed_rays: bool


@stores(SetSettings)
def add_property_set(name: str, *, text: bool = False, **options: Unpack[SetKeywords]) -> Row:
    """Add a kind of value that objects can hold: a number, or else `text`."""
    check_name(name)
    settings = editable(bpy.context.scene)
    if name in settings.sets:
        raise AuthoringError(f"This scene already has a property set '{name}'.")
    return property_sets.append(settings, "sets", {"name": name, "text": text, **options})


def remove_property_set(name: str) -> None:
    """Remove a property set. Objects keep its values, which count again if it is added again."""
    name = find_set(bpy.context.scene, name).name
    remove(property_sets.row(editable(bpy.context.scene).sets[name]))


@stores(ProfileSettings)
def add_profile(
    name: str,
    *,
    senses: Iterable[SensePreset] = ("SIGHT", "HEARING", "SMELL", "TOUCH"),
    wants: Mapping[str, str] | None = None,
    **options: Unpack[ProfileKeywords],
) -> Row:
    """Add a profile with these preset `senses`.

    `wants` maps property sets to the text that makes an object useful, or to "" for any value.
    """
    scene = bpy.context.scene
    checked = check_options(ProfileSettings, "Profile", name, options)
    presets, wanted = [_preset(each) for each in senses], _wanted(wants)
    listed = editable(scene).profiles
    if name in listed:
        raise AuthoringError(f"This scene already has a profile '{name}'.")
    _check_room(name, len(presets))
    stored = listed.add()
    store_profile(stored, Profile(name, ()))
    replace_rows(stored.wants, wanted)
    assign(stored, checked)
    for preset in presets:
        _store_preset(stored, preset, preset.sense.name)
    return profiles.row(stored)


@stores(SenseSettings)
def set_sense(
    profile: str,
    name: str,
    *,
    preset: SensePreset = "CUSTOM",
    sets: Iterable[str] | None = None,
    heuristics: Mapping[str, Weighting] | None = None,
    **options: Unpack[SenseKeywords],
) -> Row:
    """Change a profile's sense. If it has none of this name, one is added from the `preset`.

    `sets` are the property sets that it detects. `heuristics` maps names to weights, or to a
    weight and what a percept is compared with.
    """
    check_name(name)
    owner = stored_profile(bpy.context.scene, profile)
    is_new = name not in owner.senses
    if is_new:
        _check_room(profile, len(owner.senses) + 1)
        _store_preset(owner, _preset(preset), name)
    lists = {key: to for key, to in (("sets", sets), ("heuristics", heuristics)) if to is not None}
    try:
        senses.store(owner.senses[name], {**lists, **options})
    except AuthoringError:
        if is_new:
            owner.senses.remove(len(owner.senses) - 1)
        raise
    return senses.row(owner.senses[name])


def set_profile(agent: bpy.types.Object, name: str) -> None:
    """Give an agent or a crowd the profile of this name."""
    require_agent(agent)
    sense_settings(agent).profile = stored_profile(bpy.context.scene, name).name


def stored_profile(scene: bpy.types.Scene, name: str) -> Any:
    profiles = editable(scene).profiles
    if name not in profiles.keys():  # noqa: SIM118, as Blender's `in` raises on what is not text
        raise AuthoringError(
            f"This scene has no profile {name!r}, only {', '.join(profiles.keys())}."
        )
    return profiles[name]


def _preset(name: str) -> Preset:
    if str(name).upper() not in PRESETS:
        raise AuthoringError(f"There is no preset sense {name!r}, only {', '.join(PRESETS)}.")
    return PRESETS[name.upper()]


def _store_preset(profile: Any, preset: Preset, name: str) -> None:
    sense = replace(preset.sense, name=unused_name(name, profile.senses.keys()))
    stored = profile.senses.add()
    store_sense(stored, sense)
    stored.shape = preset.shape


def _check_room(profile: str, count: int) -> None:
    if count > MOST_SENSES:
        raise AuthoringError(f"Profile '{profile}' can have {MOST_SENSES} senses at most.")


def _weighting(name: str, given: Any) -> dict[str, Any]:
    if name not in HEURISTICS:
        raise AuthoringError(f"There is no heuristic {name!r}, only {', '.join(HEURISTICS)}.")
    parts = given if isinstance(given, tuple | list) else (given,)
    options: dict[str, Any] = dict(zip(("weight", "comparison"), parts, strict=False))
    return {"name": name, **check_options(WeightingSettings, "Heuristic", name, options)}


def _wanted(wants: Mapping[str, str] | None) -> list[dict[str, str]]:
    scene, pairs = bpy.context.scene, (wants or {}).items()
    return [{"name": find_set(scene, key).name, "text": str(text)} for key, text in pairs]


def _store_sets(sense: Any, sets: Iterable[str]) -> None:
    names = [sets] if isinstance(sets, str) else sets
    replace_rows(sense.sets, [{"name": find_set(bpy.context.scene, each).name} for each in names])


def _store_heuristics(sense: Any, heuristics: Mapping[str, Weighting]) -> None:
    replace_rows(sense.heuristics, [_weighting(*each) for each in heuristics.items()])


def _store_sense(sense: Any, **values: Any) -> None:
    if (outline := values.get("outline")) is not None:
        if getattr(outline, "type", "") not in ("MESH", "CURVE"):
            wanted = f"must be a mesh or curve object, not {outline!r}"
            raise AuthoringError(f"Sense '{sense.name}': outline {wanted}.")
        values = {"shape": "OBJECT", **values}
    store_settings(sense, values, "Sense")


def remove_profile(stored: Any) -> None:
    """Its agents get the first."""
    scene = bpy.context.scene
    rows = Rows(sense_settings(scene), "profiles", "active_profile")
    if len(rows.items) == 1:
        raise AuthoringError(f"'{stored.name}' is the only profile, and agents need one.")
    for obj in agent_objects(scene):
        if sense_settings(obj).profile == stored.name:
            sense_settings(obj).profile = ""
    rows.remove(rows.items.find(stored.name))


def _property_sets() -> Any:
    """The property sets."""
    return editable(bpy.context.scene).sets


def _profiles() -> Any:
    """The profiles. An agent with none has the first."""
    return editable(bpy.context.scene).profiles


def _senses(profile: str) -> Any:
    """A profile's senses."""
    return stored_profile(bpy.context.scene, profile).senses


property_sets = RowListing(
    find=_property_sets,
    noun="property set",
    add=add_property_set,
    fields={
        "text": Field(
            lambda row: row.kind == "TEXT",
            lambda row, text: setattr(row, "kind", "TEXT" if text else "NUMBER"),
        )
    },
    active="active_set",
)
profiles = RowListing(
    find=_profiles,
    noun="profile",
    add=add_profile,
    but=("senses",),
    fields={
        "wants": Field(
            lambda row: {each.name: each.text for each in row.wants},
            lambda row, wants: replace_rows(row.wants, _wanted(wants)),
        )
    },
    remover=remove_profile,
)
senses = RowListing(
    find=_senses,
    noun="sense",
    add=set_sense,
    but=("profile", "preset"),
    fields={
        "sets": Field(lambda row: row.sets.keys(), _store_sets),
        "heuristics": Field(
            lambda row: {w.name: (plain_value(w.weight), w.comparison) for w in row.heuristics},
            _store_heuristics,
        ),
    },
    setter=_store_sense,
    active="active_sense",
)
