"""Convert a scene's stored property sets and profiles to the core's, and back."""

from dataclasses import fields
from typing import Any

import bpy
import numpy as np

from ....core.perception import outlines
from ....core.problems import refuse
from ....core.world.senses import (
    SETS,
    Combination,
    Comparison,
    Falloff,
    Method,
    Profile,
    PropertySet,
    Sense,
    Walls,
    Weighting,
)
from ...base.properties.senses import sense_settings
from ...base.versions import claim

# The fields that have the same name and value on both sides.
SENSE_FIELDS = tuple(f.name for f in fields(Sense) if isinstance(f.default, int | float | str))
SENSE_FIELDS = tuple(name for name in SENSE_FIELDS if name not in ("method", "walls"))
PROFILE_FIELDS = tuple(
    f.name for f in fields(Profile) if f.name not in ("name", "senses", "combination", "wants")
)


def editable(scene: bpy.types.Scene) -> Any:
    """The scene's settings, with the shipped sets and senses written out if they were not yet."""
    claim(scene)
    settings = sense_settings(scene)
    if not settings.profiles:
        for each in SETS:
            if each.name not in settings.sets:
                store_set(settings.sets.add(), each)
        store_profile(settings.profiles.add(), Profile())
    return settings


def store_set(stored: Any, each: PropertySet) -> None:
    stored.name, stored.kind = each.name, "TEXT" if each.text else "NUMBER"
    stored.low, stored.high, stored.falloff = each.low, each.high, each.falloff.name


def store_sense(stored: Any, sense: Sense) -> None:
    for name in ("name", *SENSE_FIELDS):
        setattr(stored, name, getattr(sense, name))
    stored.method, stored.walls = sense.method.name, sense.walls.name
    for name in sense.sets:
        stored.sets.add().name = name
    for each in sense.heuristics:
        added = stored.heuristics.add()
        added.name, added.weight = each.heuristic, each.weight
        added.comparison = each.comparison.name


def store_profile(stored: Any, profile: Profile) -> None:
    for name in ("name", *PROFILE_FIELDS):
        setattr(stored, name, getattr(profile, name))
    stored.combination = profile.combination.name
    for sense in profile.senses:
        store_sense(stored.senses.add(), sense)
    for name, text in profile.wants:
        want = stored.wants.add()
        want.name, want.text = name, text


def read_sets(scene: bpy.types.Scene) -> tuple[PropertySet, ...]:
    settings = sense_settings(scene)
    if not settings.profiles:
        return SETS
    return tuple(
        PropertySet(each.name, each.kind == "TEXT", each.low, each.high, Falloff[each.falloff])
        for each in settings.sets
    )


def profile_index(scene: bpy.types.Scene, agent: bpy.types.Object) -> int:
    name, names = (
        sense_settings(agent).profile,
        sense_settings(scene).profiles.keys() or [Profile().name],
    )
    if name and name not in names:
        refuse(
            f"Agent '{agent.name}' has the profile '{name}', which this scene lacks. "
            "Choose another under Agents > Mind.",
            agent,
        )
    return names.index(name) if name in names else 0


def read_profile(scene: bpy.types.Scene, index: int, traced: bool = True) -> Profile:
    """With `traced` off, the shapes of scan fields are left out."""
    if not sense_settings(scene).profiles:
        return Profile()
    stored = sense_settings(scene).profiles[index]
    return Profile(
        name=stored.name,
        senses=tuple(_read_sense(sense, traced) for sense in stored.senses),
        combination=Combination[stored.combination],
        wants=tuple((want.name, want.text) for want in stored.wants),
        **{name: getattr(stored, name) for name in PROFILE_FIELDS},
    )


def _read_sense(stored: Any, traced: bool) -> Sense:
    return Sense(
        name=stored.name,
        method=Method[stored.method],
        walls=Walls[stored.walls],
        outline=_outline(stored) if traced else (),
        sets=tuple(each.name for each in stored.sets),
        heuristics=tuple(
            Weighting(each.name, each.weight, Comparison[each.comparison])
            for each in stored.heuristics
        ),
        **{name: getattr(stored, name) for name in SENSE_FIELDS},
    )


def _outline(stored: Any) -> tuple[float, ...]:
    if stored.shape == "NARROW":
        return outlines.long_and_narrow()
    if stored.shape == "WIDE":
        return outlines.wide_and_backward()
    if stored.shape == "SECTOR":
        return ()
    if not (traced := outlines.traced(_edges(stored.outline)) if stored.outline else ()):
        refuse(
            f"Sense '{stored.name}' takes its shape from an object. Choose a mesh or a curve "
            "that has edges round its own origin, or another shape.",
            stored.outline,
        )
    return traced or ()


def _edges(obj: Any) -> Any:
    mesh = obj.to_mesh()
    if mesh is None:
        return np.empty((0, 2, 2))
    points = np.array([vertex.co[:2] for vertex in mesh.vertices]).reshape(-1, 2)
    edges = np.array([edge.vertices[:] for edge in mesh.edges], int).reshape(-1, 2)
    obj.to_mesh_clear()
    return (points * obj.scale[:2])[edges]
