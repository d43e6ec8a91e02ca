"""Key locations and links in the scene."""

from collections.abc import Iterable
from typing import Any

import bpy

from ....core.world.layout import KeyLocation, Link
from ...base.arguments import assign, check_options, check_ranges, finite, require_name
from ...base.changes import note_layout_change
from ...base.listing import (
    Field,
)
from ...base.markers import (
    LOCATION,
    attach_to,
    markers,
    new_marker,
    place_marker,
    turn_marker,
)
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
    require_name(name)
    values = check_options(LinkSettings, "Link", name.strip(), {"kind": kind, **numbers})
    end = finite(end, (3,), f"The end of '{name}'")
    obj = new_marker(scene, "LINK", name, start, display=("CUBE", 0.1))
    _store_end(obj, end)
    assign(settings_of(obj).link, values)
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


def _parts(obj: bpy.types.Object, kind: str) -> list[bpy.types.Object]:
    return [each for each in markers(bpy.context.scene, kind) if each.parent == obj]


def _store_candidates(place: bpy.types.Object, candidates: Iterable[Any]) -> None:
    points = [finite(each, (3,), f"A candidate position of '{place.name}'") for each in candidates]
    bpy.data.batch_remove(_parts(place, "CANDIDATE"))
    for point in points:
        new_candidate(bpy.context.scene, place, point)


def _turn_alone(place: bpy.types.Object, facing: float | None) -> None:
    if facing is not None:
        candidates = CANDIDATES.read(place)
        turn_marker(place, facing)
        _store_candidates(place, candidates)
    settings_of(place).key_location.use_facing = facing is not None


def _end_of(link: bpy.types.Object) -> Any:
    return LOCATION.read(next(iter(_parts(link, "LINK_END")), link))


def _store_end(link: bpy.types.Object, end: Any) -> None:
    end, name = finite(end, (3,), f"The end of '{link.name}'"), f"{settings_of(link).title} end"
    bpy.data.batch_remove(_parts(link, "LINK_END"))
    attach_to(new_marker(bpy.context.scene, "LINK_END", name, end, display=("CUBE", 0.1)), link)


def _move_alone(link: bpy.types.Object, start: Any) -> None:
    end = _end_of(link)
    place_marker(link, start)
    _store_end(link, end)


CANDIDATES = Field(
    lambda place: [LOCATION.read(each) for each in _parts(place, "CANDIDATE")], _store_candidates
)
FACING = Field(
    lambda place: heading_of(place) if settings_of(place).key_location.use_facing else None,
    _turn_alone,
)
LINK_START, LINK_END = Field(LOCATION.read, _move_alone), Field(_end_of, _store_end)
