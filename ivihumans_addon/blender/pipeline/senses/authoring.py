"""Defining property sets, profiles and senses in the current scene."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ....core.perception.heuristics import HEURISTICS
from ....core.problems import AuthoringError
from ....core.world.senses import HEARING, MOST_SENSES, SIGHT, SMELL, TOUCH, Profile, Sense
from ...base.arguments import assign, check_options
from ...base.properties.rows import unused_name
from ...base.properties.senses import sense_settings
from ..agents.finding import require_agent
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


def add_property_set(name: str, *, text: bool = False, **options: Any) -> None:
    """Options for a set of numbers: `low`, `high` and `falloff` ("DECIBELS" or "LINEAR")."""
    check_options(SetSettings, "Property set", name, options)
    sets = editable(bpy.context.scene).sets
    if name in sets:
        raise AuthoringError(f"This scene already has a property set '{name}'.")
    assign(sets.add(), {"name": name, "kind": "TEXT" if text else "NUMBER", **options})


def remove_property_set(name: str) -> None:
    """Objects keep their values from it, which count for nothing until it is added again."""
    name = find_set(bpy.context.scene, name).name
    settings = editable(bpy.context.scene)
    settings.sets.remove(settings.sets.find(name))
    settings.active_set = min(settings.active_set, len(settings.sets) - 1)


def add_profile(
    name: str,
    *,
    senses: Iterable[str] = ("SIGHT", "HEARING", "SMELL", "TOUCH"),
    wants: Mapping[str, str] | None = None,
    **options: Any,
) -> None:
    """`senses` are presets. `wants` maps property sets to the text that is useful, or "" for any.

    Options: `combination` ("LINEAR" or "SELECTION"), `capacity`, `attention_span`, `recovery`,
    `memory_span`, `thoughts_per_second` and `follows_walls`.
    """
    scene = bpy.context.scene
    check_options(ProfileSettings, "Profile", name, options)
    presets = [_preset(each) for each in senses]
    wanted = tuple((find_set(scene, key).name, str(text)) for key, text in (wants or {}).items())
    profiles = editable(scene).profiles
    if name in profiles:
        raise AuthoringError(f"This scene already has a profile '{name}'.")
    _check_room(name, len(presets))
    stored = profiles.add()
    store_profile(stored, Profile(name, (), wants=wanted))
    assign(stored, options)
    for preset in presets:
        _store_preset(stored, preset, preset.sense.name)


def set_sense(
    profile: str,
    name: str,
    *,
    preset: str = "CUSTOM",
    sets: Iterable[str] | None = None,
    heuristics: Mapping[str, float | tuple[float, str]] | None = None,
    **options: Any,
) -> None:
    """Change a profile's sense, first adding it from the preset if it has none of this name.

    `heuristics` maps names to weights, or to a weight and "MEAN", "MAXIMUM" or "MINIMUM".
    Options: `method`, `angle`, `vertical_angle`, `distance`, `shape`, `outline`, `follows_head`,
    `shapes`, `walls`, `muffling`, `weight`, `event`, `rays_per_second` and `aimed_rays`.
    """
    scene = bpy.context.scene
    check_options(SenseSettings, "Sense", name, options)
    detected = [
        find_set(scene, each).name for each in ([sets] if isinstance(sets, str) else sets or ())
    ]
    weightings = [_weighting(key, value) for key, value in (heuristics or {}).items()]
    owner = stored_profile(scene, profile)
    if name not in owner.senses:
        _check_room(profile, len(owner.senses) + 1)
        _store_preset(owner, _preset(preset), name)
    stored = owner.senses[name]
    assign(stored, {"shape": "OBJECT", **options} if options.get("outline") else options)
    if sets is not None:
        stored.sets.clear()
        for each in detected:
            stored.sets.add().name = each
    if heuristics is not None:
        stored.heuristics.clear()
        for each in weightings:
            assign(stored.heuristics.add(), each)


def set_profile(agent: bpy.types.Object, name: str) -> None:
    """Give an agent or a crowd a profile."""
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
    check_options(WeightingSettings, "Heuristic", name, options)
    return {"name": name, **options}
