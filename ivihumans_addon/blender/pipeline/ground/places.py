"""Key locations and links in the scene."""

from collections.abc import Iterable
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.world.layout import KeyLocation, Link
from ...base.arguments import check_ranges, finite
from ...base.changes import note_layout_change
from ...base.markers import attach_to, markers, new_marker
from ...base.properties import settings_of
from ...base.properties.objects import KeyLocationSettings, LinkSettings
from ...base.units import heading_of, position_of, unit_scale


def new_key_location(
    scene: bpy.types.Scene,
    name: str,
    location: Any,
    radius: float = 0.5,
    exit: bool = False,
    facing: float | None = None,
    duration: float = 0.0,
    candidates: Iterable[Any] = (),
) -> bpy.types.Object:
    check_ranges(KeyLocationSettings, f"Key location '{name}'", radius=radius, duration=duration)
    points = [finite(each, (3,), f"A candidate position of '{name}'") for each in candidates]
    obj = new_marker(scene, "KEY_LOCATION", name, location, facing or 0.0, display=("SPHERE", 0.12))
    settings = settings_of(obj).key_location
    settings.radius, settings.exit, settings.duration = radius, bool(exit), duration
    settings.use_facing = facing is not None
    for point in points:
        new_candidate(scene, obj, point)
    note_layout_change()
    return obj


def new_candidate(scene: bpy.types.Scene, place: bpy.types.Object, at: Any) -> bpy.types.Object:
    name = f"{settings_of(place).title} position"
    obj = new_marker(scene, "CANDIDATE", name, at, display=("SPHERE", 0.06))
    attach_to(obj, place)
    return obj


def new_link(
    scene: bpy.types.Scene, name: str, start: Any, end: Any, kind: str, **numbers: float
) -> bpy.types.Object:
    if kind not in ("ESCALATOR", "LIFT"):
        raise AuthoringError(f"Link '{name}' is an ESCALATOR or a LIFT, not {kind!r}.")
    check_ranges(LinkSettings, f"Link '{name}'", **numbers)
    end = finite(end, (3,), f"The end of '{name}'")
    obj = new_marker(scene, "LINK", name, start, display=("CUBE", 0.1))
    attach_to(new_marker(scene, "LINK_END", f"{name} end", end, display=("CUBE", 0.1)), obj)
    for option, value in {"kind": kind, **numbers}.items():
        setattr(settings_of(obj).link, option, value)
    return obj


def _children(scene: bpy.types.Scene, kind: str) -> dict[Any, list[Any]]:
    """The positions of markers by parent. `Object.children` would search the file for each."""
    found: dict[Any, list[Any]] = {}
    for obj in markers(scene, kind):
        found.setdefault(obj.parent, []).append(position_of(obj, unit_scale(scene)))
    return found


def read_key_locations(scene: bpy.types.Scene) -> dict[bpy.types.Object, KeyLocation]:
    candidates, found = _children(scene, "CANDIDATE"), {}
    for obj in markers(scene, "KEY_LOCATION"):
        stored = settings_of(obj).key_location
        found[obj] = KeyLocation(
            name=settings_of(obj).title,
            position=position_of(obj, unit_scale(scene)),
            radius=stored.radius,
            exit=stored.exit,
            facing=heading_of(obj) if stored.use_facing else None,
            duration=stored.duration,
            candidates=tuple(candidates.get(obj, ())),
        )
    return found


def read_links(scene: bpy.types.Scene) -> tuple[Link, ...]:
    """One whose end has been deleted ends where it starts, which a run then reports."""
    ends, links = _children(scene, "LINK_END"), []
    for obj in markers(scene, "LINK"):
        stored, start = settings_of(obj).link, position_of(obj, unit_scale(scene))
        end, lift = ends.get(obj, [start])[0], stored.kind == "LIFT"
        links.append(Link(settings_of(obj).title, start, end, lift, stored.speed, stored.dwell))
    return tuple(links)
