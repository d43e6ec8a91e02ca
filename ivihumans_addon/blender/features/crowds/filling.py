"""Filling a crowd's area with people, by its stored settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import floor

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.crowds.groups import Shares, deal
from ....core.crowds.scatter import Layout, Room, Seats, scatter, stream
from ....core.journeys.checks import require_ground
from ....core.navigation.queries import locate
from ....core.navigation.surface import Standing, Surface
from ....core.problems import AuthoringError
from ....core.world.scenery import transformed
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import heading_of, in_metres, unit_scale, world_matrix
from ...pipeline.agents.crowd_points import Points, read_points, write_points
from ...pipeline.agents.roster import agent_objects, casts, head_of_mix, mix_of
from ...pipeline.ground.building import build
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
)
from .seats import seats
from .settings import MOST_PEOPLE, crowd_settings

SHARES = ("couples", "families", "chatting", "seated")
_LAYOUT_NOTES = ("laid_by", "laid_out", "laid_round", "heeded")


def fill(context: bpy.types.Context, crowd: bpy.types.Object, count: int | None = None) -> Layout:
    """Nothing changes if it is refused. `count` stands in for the stored one.

    Crowds that give way to it in a shared area are laid out again, round it.
    """
    head, free = head_of_mix(crowd), free_crowds(context)
    later = [each for each in free if precedes(head, each)]
    agents = {id_of(o) for o in agent_objects(context.scene) if settings_of(o).kind == "AGENT"}
    with _put_back_on_failure(context.scene, [head, *later] if later else []):
        layout = _lay_out(context, head, count, agents, free)
        for other in later:
            if has_other_room(context, other):
                _lay_out(context, other, None, heeded_by(other), free)
    return layout


def refill(context: bpy.types.Context, only_seated: bool = False) -> None:
    """Lay out again the crowds whose settings have changed since, as if those had been made first.

    Any that the author has moved, edited or locked stays as it is.
    """
    for crowd in (free := free_crowds(context)):
        due = awaits_layout if crowd_settings(crowd).seated or not only_seated else has_other_room
        if due(context, crowd):
            _lay_out(context, crowd, None, heeded_by(crowd), free)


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
    head, built = entries[0], build(context)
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
        parts=_parts_on_route(context.scene, head, built.surface),
    )


def _seats(context: bpy.types.Context) -> Seats:
    found = seats(context)
    points = np.reshape([seat.position for seat in found], (-1, 3))
    grounds = [(*(seat.position + seat.pulled)[:2], seat.floor) for seat in found]
    return Seats(points, np.array([seat.heading for seat in found]), np.reshape(grounds, (-1, 3)))


def _parts_on_route(
    scene: bpy.types.Scene, head: bpy.types.Object, surface: Surface
) -> Array | None:
    """Nobody is put on an island from which the route cannot be walked."""
    stops = {stop.title for stop in settings_of(head).agent.route}
    any_exit = settings_of(head).agent.any_exit and not stops
    places = read_key_locations(scene).values()
    wanted = [p for p in places if p.name in stops or (any_exit and p.exit)]
    points = np.reshape([at for p in wanted for at in p.candidates or [p.position]], (-1, 3))
    regions, _ = locate(surface, points, 0.9, 1.1, int(Standing.KEPT))
    return surface.part[regions[regions >= 0]] if (regions >= 0).any() else None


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
