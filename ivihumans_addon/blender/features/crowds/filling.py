"""Filling a crowd's area with people, by its stored settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from math import floor

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.crowds.groups import Shares, deal
from ....core.crowds.scatter import Layout, Room, Seats, scatter, stream
from ....core.crowds.sites import clear_of
from ....core.journeys.checks import require_ground
from ....core.navigation.queries import locate
from ....core.navigation.surface import Standing, Surface
from ....core.perception.caster import solid_distance
from ....core.perception.embree import EmbreeCaster
from ....core.problems import AuthoringError
from ....core.world.crowd_roles import Role
from ....core.world.layout import GroundSettings
from ....core.world.overhead import Reach
from ....core.world.scenery import transformed
from ....core.world.stage import Stage
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import heading_of, in_metres, unit_scale, world_matrix
from ...pipeline.agents.crowd_points import Points, read_points, write_points
from ...pipeline.agents.roster import FIRST_MEMBER, agent_objects, casts, head_of_mix, mix_of
from ...pipeline.ground.building import Built, build, scene_ground
from ...pipeline.scenery.places import read_key_locations
from .areas import read_area
from .clear_zone import clear_zone
from .layout_basis import (
    awaits_layout,
    free_crowds,
    has_other_room,
    heeded_by,
    id_of,
    note_layout,
    open_for,
    precedes,
    starts_of,
    waits,
)
from .seats import seats
from .settings import MOST_PEOPLE, crowd_settings

SHARES = ("couples", "families", "chatting", "seated")
_LAYOUT_NOTES = ("laid_by", "laid_out", "laid_round", "heeded")
_TOUCHING = 0.3  # metres
_DUCKED_DOOR = 1.6  # metres: one that nearly any adult gets through
_SIDES = (("x0", "x1"), ("y0", "y1"), ("z", "top"))


def fill(context: bpy.types.Context, crowd: bpy.types.Object, count: int | None = None) -> Layout:
    """Nothing changes if it is refused. `count` stands in for the stored one.

    Crowds that give way to it in a shared area are laid out again, round it.
    """
    head, free = head_of_mix(crowd), free_crowds(context)
    later = [each for each in free if precedes(head, each)]
    with _put_back_on_failure(context.scene, [head, *later] if later else []):
        layout = _lay_out(context, head, count, _singles(context.scene), free)
        for other in later:
            if has_other_room(context, other):
                _lay_out(context, other, None, heeded_by(other), free)
    return layout


def refill(context: bpy.types.Context, only_seated: bool = False) -> None:
    """Lay out again the crowds whose settings have changed since, as if those had been made first.

    So too those with someone where a thing or an agent has been put since. Any that the author has
    moved, edited or locked stays as it is.
    """
    for crowd in (free := free_crowds(context)):
        due = awaits_layout if crowd_settings(crowd).seated or not only_seated else has_other_room
        if due(context, crowd):
            _lay_out(context, crowd, None, heeded_by(crowd), free)
        if not only_seated and _is_displaced(context, crowd):
            _lay_out(context, crowd, None, _singles(context.scene), free)


def _singles(scene: bpy.types.Scene) -> set[int]:
    return {id_of(obj) for obj in agent_objects(scene) if settings_of(obj).kind == "AGENT"}


def _is_displaced(context: bpy.types.Context, crowd: bpy.types.Object) -> bool:
    """Whether any who start on foot are in a single agent, or in something that is fixed."""
    scene, nobody = context.scene, np.empty((0, 3))
    if crowd_settings(crowd).amount == "RATE":
        return False
    everyone, entries = casts(scene), mix_of(scene, crowd)
    own = (
        c.position[c.points.role != Role.SITS] for c in everyone if c.source in entries and c.points
    )
    points = np.concatenate([nobody, *own])
    singles = np.concatenate([nobody, *(c.position for c in everyone if c.points is None)])
    if not clear_of(points, singles, _TOUCHING).all():
        return True
    built = _unpeopled(context)
    if not len(points := points[_parts_at(built.surface, points, _TOUCHING) < 0]):
        return False
    pieces = enumerate(built.scenario.scenery.pieces)
    gone = {index: None for index, piece in pieces if piece.animated}
    fixed = scene_ground(scene).ground.surface(built.scenario, gone)
    return bool((_parts_at(fixed, points, _TOUCHING) < 0).any())


def _unpeopled(context: bpy.types.Context) -> Built:
    """Whatever someone stands on counts as ground, but not for those who were scattered there."""
    built, crowds = build(context), markers(context.scene, "CROWD")
    scattered = {id_of(c) for c in crowds if crowd_settings(head_of_mix(c)).area != "VERTICES"}
    agents = tuple(a for a in built.scenario.agents if a.id % FIRST_MEMBER not in scattered)
    if len(agents) == len(built.scenario.agents):
        return built
    scenario = replace(built.scenario, agents=agents)
    return Built(scenario, scene_ground(context.scene).surface_of(scenario), built.unit_scale)


def _parts_at(surface: Surface, points: Array, reach: float) -> Array:
    """(n,) with -1 for a point that is off the ground."""
    regions, _ = locate(surface, points, reach, 1.1, int(Standing.KEPT))
    return np.append(surface.part, -1)[regions]


def _lay_out(
    context: bpy.types.Context,
    head: bpy.types.Object,
    count: int | None,
    agents: set[int],
    free: list[bpy.types.Object],
) -> Layout:
    """Round the single agents with these ids, and the crowds that cannot give way to it."""
    entries = mix_of(context.scene, head)
    crowds = (each for each in markers(context.scene, "CROWD") if each not in entries)
    firm = [each for each in crowds if precedes(each, head) or head_of_mix(each) not in free]
    singles = agents - set(map(id_of, markers(context.scene, "CROWD")))
    layout, dealt = _laid_out(context, entries, count, singles | set(map(id_of, firm)))
    _store(entries, layout, dealt, unit_scale(context.scene))
    note_layout(context, head, singles)
    return layout


@contextmanager
def _put_back_on_failure(scene: bpy.types.Scene, heads: list[bpy.types.Object]) -> Iterator[None]:
    points = {entry: read_points(entry) for head in heads for entry in mix_of(scene, head)}
    notes = [(crowd_settings(head), name) for head in heads for name in _LAYOUT_NOTES]
    values = [getattr(*note) for note in notes]
    try:
        yield
    except AuthoringError:
        for entry, before in points.items():
            if not entry.library and entry.mode == "OBJECT":
                write_points(entry, before)
        for note, value in zip(notes, values, strict=True):
            setattr(*note, value)
        raise


def _laid_out(
    context: bpy.types.Context, entries: list[bpy.types.Object], count: int | None, heeded: set[int]
) -> tuple[Layout, Array]:
    """With each person's entry of the mix."""
    head, stored, title = entries[0], crowd_settings(entries[0]), settings_of(entries[0]).title
    if stored.area == "VERTICES":
        raise AuthoringError(
            f"Crowd '{title}' has no area to fill. Choose one under Agents > Crowd."
        )
    if any(entry.library or entry.mode != "OBJECT" for entry in entries):
        raise AuthoringError(f"Crowd '{title}' must be local, and in Object Mode, to be populated.")
    shares = Shares(*(round(getattr(stored, name), 6) for name in SHARES))
    if not shares.fit:
        raise AuthoringError(
            f"Crowd '{title}': couples and families, with those who chat or those who sit, add "
            "up to more than 1. Lower some shares."
        )
    room = _room(context, entries, heeded)
    random = np.random.default_rng((settings_of(head).agent.id, stored.seed))
    if stored.amount == "RATE":
        seconds = open_for(context.scene, head)
        layout = stream(room, _entering(head, room, seconds), seconds, shares, random)
    else:
        count = _fitting(head, room, shares, count or stored.count)
        layout = scatter(room, count, shares, heading_of(head) if stored.aligned else None, random)
    return layout, _dealt(entries, layout, random)


def _room(context: bpy.types.Context, entries: list[bpy.types.Object], heeded: set[int]) -> Room:
    head, built = entries[0], _unpeopled(context)
    require_ground(built.scenario, built.surface)
    others = [
        starts_of(cast)
        for cast in casts(context.scene)
        if cast.source not in entries and id_of(cast.source) in heeded
    ]
    return Room(
        surface=built.surface,
        area=read_area(context, head),
        others=np.concatenate([np.empty((0, 3)), *others]),
        seats=_seats(context),
        barred=None if crowd_settings(head).amount == "RATE" else clear_zone(context),
        parts=_parts_on_route(context.scene, head, built),
        waits=waits(head),
        reach=_reach(built),
    )


def _reach(built: Built) -> Reach:
    caster = cache(lambda: EmbreeCaster(Stage(built.scenario.scenery)))
    return lambda starts, ways, lengths: solid_distance(caster().cast(starts, ways, lengths))


def _seats(context: bpy.types.Context) -> Seats:
    found = seats(context)
    points = np.reshape([seat.position for seat in found], (-1, 3))
    grounds = [(*(seat.position + seat.pulled)[:2], seat.floor) for seat in found]
    return Seats(points, np.array([seat.heading for seat in found]), np.reshape(grounds, (-1, 3)))


def _parts_on_route(scene: bpy.types.Scene, head: bpy.types.Object, built: Built) -> Array | None:
    """Nobody is put on an island from which the route cannot be walked, even by ducking."""
    stops = {stop.title for stop in settings_of(head).agent.route}
    any_exit = settings_of(head).agent.any_exit and not stops
    places = read_key_locations(scene).values()
    wanted = [p for p in places if p.name in stops or (any_exit and p.exit)]
    points = np.reshape([at for p in wanted for at in p.candidates or [p.position]], (-1, 3))
    surface, ground = built.surface, scene_ground(scene)
    if (parts := _parts_at(surface, points, 0.9)).max(initial=-1) < 0:
        return None
    if not _DUCKED_DOOR < built.scenario.ground.agent_height <= GroundSettings().agent_height:
        return parts[parts >= 0]
    low = ground.surface_of(built.scenario, _DUCKED_DOOR)
    boxes, goals = surface.regions[surface.kept], _parts_at(low, points, 0.9)
    middles = np.column_stack([boxes[a] + boxes[b] for a, b in _SIDES]) / 2
    joined = np.isin(_parts_at(low, middles, 0.1), goals[goals >= 0])
    return np.union1d(parts[parts >= 0], surface.part[surface.kept[joined]])


def _no_ground(title: str) -> AuthoringError:
    return AuthoringError(
        f"Crowd '{title}' has no ground in its area, so 0 people fit. Put the area on ground "
        "that leads to its route and lies outside the camera's clear zone, or widen it."
    )


def _entering(head: bpy.types.Object, room: Room, seconds: float) -> int:
    stored, title = crowd_settings(head), settings_of(head).title
    count = max(round(stored.rate * seconds / 60), 1)
    if not room.square_metres:
        raise _no_ground(title)
    if count > MOST_PEOPLE:
        raise AuthoringError(
            f"Entrance '{title}' would let in {count:,} people, and at most {MOST_PEOPLE:,} fit "
            "in a crowd. Lower its rate, or open it for less long."
        )
    return count


def _fitting(head: bpy.types.Object, room: Room, shares: Shares, count: int) -> int:
    stored, title, area = crowd_settings(head), settings_of(head).title, room.square_metres
    capacity, by_density = min(room.capacity(shares), MOST_PEOPLE), stored.amount == "DENSITY"
    if not area and (by_density or not capacity):
        raise _no_ground(title)
    if by_density:
        count = max(round(stored.density * area), 1)
    if count > capacity:
        density = f" ({floor(capacity / area * 100) / 100:.2f} to the m²)" if by_density else ""
        raise AuthoringError(
            f"Crowd '{title}' does not fit: its area has room for {capacity:,} people{density}, "
            f"not {count:,}. Ask for fewer, or enlarge the area."
        )
    return count


def _dealt(entries: list[bpy.types.Object], layout: Layout, random: np.random.Generator) -> Array:
    """Each person's entry of the mix."""
    shares = np.array([crowd_settings(entry).share for entry in entries])
    young = np.array([crowd_settings(entry).children for entry in entries])
    if not (shares * ~young).any():
        raise AuthoringError(
            f"Crowd '{settings_of(entries[0]).title}' has no adults in its mix. "
            "Give a share to an entry that is not for children."
        )
    child = (layout.people.stature > 0) & (shares * young).any()
    dealt = np.empty(len(child), np.int64)
    dealt[~child] = deal(int((~child).sum()), shares * ~young, random)
    if child.any():
        dealt[child] = deal(int(child.sum()), shares * young, random)
    return dealt


def _store(entries: list[bpy.types.Object], layout: Layout, dealt: Array, scale: float) -> None:
    people = layout.people
    party = (people.party + 1) * (np.bincount(people.party)[people.party] > 1)
    for index, entry in enumerate(entries):
        rows = np.flatnonzero(dealt == index)
        inwards = np.linalg.pinv(in_metres(world_matrix(entry), scale))
        points = Points(
            position=transformed(layout.position[rows], inwards),
            number=np.arange(len(rows)) + 1,
            heading=layout.heading[rows] - heading_of(entry),
            party=party[rows],
            slot=people.slot[rows],
            role=people.role[rows],
            stature=people.stature[rows],
            pace=people.pace[rows],
            enters=layout.enters[rows],
        )
        write_points(entry, points)
