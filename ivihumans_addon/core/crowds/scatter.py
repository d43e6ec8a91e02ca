"""Laying a crowd out on the ground."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import ahead
from ..navigation.locating import on_ground
from ..navigation.narrows import CLEAR_OF_DOORS, doorways
from ..navigation.surface import Surface
from ..world.crowd_roles import Role
from ..world.overhead import Reach
from .areas import Area
from .groups import People, Shares, draw_people
from .sites import SITE_AREA, SPACING, Sites, clear_of, close_pairs, ground_sites
from .waiting import seat_parties, to_walls

_ROUNDS = 60
_LOOSE_UP_TO = 0.5  # of the sites; a fuller crowd cannot be thrown down at random
_JITTER = 0.045  # metres by which a packed crowd is off its lattice
_PERSONAL_SPACE = 1.1  # metres between strangers, where there is room
_WAITING_SPACE = 2.5  # likewise, for those who have nowhere to go


class Layout(NamedTuple):
    people: People
    position: Array  # (n, 3) metres
    heading: Array  # (n,) radians
    enters: Array  # (n,) seconds after the crowd's delay; 0 for those there from the start


class Seats(NamedTuple):
    """All those of the scene."""

    points: Array  # (n, 3) metres, under the hips
    headings: Array  # (n,)
    grounds: Array  # (n, 3) the floor under them, once they are pulled out


@dataclass(frozen=True, eq=False)
class Room:
    """What an area offers, with everybody else left where they are."""

    surface: Surface
    area: Area
    others: Array  # (n, 3) metres: where other people start
    seats: Seats
    barred: Area | None = None
    parts: Array | None = None  # the connected parts of the ground that will do; None for any
    waits: bool = False  # its people stay where they start
    reach: Reach | None = None  # into the set, for the walls and rails that they then lean on

    @cached_property
    def ground(self) -> Sites:
        sites = ground_sites(self.surface)
        if self.parts is not None:
            sites = sites.where(np.isin(sites.parts, self.parts))
        return sites.where(self._allows(sites.points)).preferred

    @property
    def square_metres(self) -> float:
        return len(self.ground.points) * SITE_AREA

    @cached_property
    def _taken(self) -> Array:
        # Whoever starts on a seat is seated.
        return np.concatenate([self.others, self.seats.points, self.seats.grounds])

    @cached_property
    def sites(self) -> Sites:
        return self.ground.where(clear_of(self.ground.points, self._taken))

    @cached_property
    def doorways(self) -> Array:
        return doorways(self.surface, self.ground.points)

    @cached_property
    def free_seats(self) -> Array:
        """(n, 4) x, y, z and heading. The area may hold a seat itself, or the floor under it."""
        points, headings, grounds = self.seats
        under = np.column_stack([points[:, :2], grounds[:, 2]])
        free = (self._allows(points) | self._allows(under)) & clear_of(points, self.others, 0.3)
        return np.column_stack([points, headings])[free]

    def _allows(self, points: Array) -> Array:
        inside = self.area.holds(points)
        if self.barred:
            inside[inside] = ~self.barred.holds(points[inside])
        return inside

    def admits(self, points: Array, parts: Array) -> tuple[Array, Array]:
        """The points put down on the ground, and whether each is free and on its part of it."""
        regions, points = on_ground(self.surface, points)
        good = (regions >= 0) & (self.surface.part[regions] == parts)
        good &= self.surface.regions["closed"][regions] == 0
        return points, good & self._allows(points) & clear_of(points, self._taken)

    def seated(self, count: int, shares: Shares) -> int:
        return min(round(count * shares.seated), len(self.free_seats))

    def capacity(self, shares: Shares) -> int:
        sites = len(self.sites.points)
        counts = range(sites + len(self.free_seats) + 1)
        return bisect_right(counts, sites, key=lambda n: n - self.seated(n, shares)) - 1


def scatter(
    room: Room, count: int, shares: Shares, facing: float | None, random: np.random.Generator
) -> Layout:
    """`count` is at most the room's capacity. With no `facing`, each party faces its own way."""
    seated = room.seated(count, shares)
    if (talkers := shares.chatting_seated(count, seated)) or room.waits:
        seats, sitting = seat_parties(random.permutation(room.free_seats), seated, talkers)
        people = draw_people(count, shares, sitting, random)
    else:
        people = draw_people(count, shares, np.ones(seated, np.int64), random)
        seats = random.permutation(room.free_seats)
    standing = People(*(column[: count - seated] for column in people))
    turns = _turns(count, facing, random)
    position = np.empty((0, 3))
    if count > seated:
        position = _thrown(room, standing, turns, facing is None, random)
        position = _packed(room, standing, random) if position is None else position
    party = standing.party
    middles = [np.bincount(party, axis) / np.bincount(party) for axis in position.T[:2]]
    inwards = np.arctan2(middles[1][party] - position[:, 1], middles[0][party] - position[:, 0])
    heading = np.where(standing.role == Role.CHATS, inwards, turns[party])
    if room.waits and len(party):
        _lean(room, standing, position, heading, facing is None)
    return Layout(
        people,
        np.concatenate([position, seats[:seated, :3]]),
        np.concatenate([heading, seats[:seated, 3]]),
        np.zeros(count),
    )


def _lean(room: Room, people: People, position: Array, heading: Array, turns: bool) -> None:
    """Those who wait alone near a wall or a rail step up to it, if there is room."""
    alone = np.flatnonzero(np.bincount(people.party)[people.party] == 1)
    for person, place, facing in (
        to_walls(room.surface, room.reach, position, alone) if room.reach else ()
    ):
        own = room.surface.part[on_ground(room.surface, position[[person]])[0]]
        point, good = room.admits(place[None], own)
        good &= clear_of(point, np.delete(position, person, axis=0), _PERSONAL_SPACE * 0.8)
        good &= clear_of(point, room.doorways, CLEAR_OF_DOORS)
        if good[0] and (turns or np.cos(facing - heading[person]) > 0.7):
            position[person], heading[person] = point[0], facing


def stream(
    room: Room, count: int, seconds: float, shares: Shares, random: np.random.Generator
) -> Layout:
    """People who enter through the room over so many seconds: steadily, but not like clockwork."""
    nobody = np.zeros(0, np.int64)
    people = draw_people(count, Shares(shares.couples, shares.families), nobody, random)
    sizes = np.bincount(people.party)
    times = (np.cumsum(sizes) - sizes * random.random(len(sizes))) * seconds / count
    sites = random.choice(room.ground.points, len(sizes))[people.party]
    regions, points = on_ground(room.surface, sites + np.pad(people.offsets, ((0, 0), (0, 1))))
    position = np.where(((regions >= 0) & room.area.holds(points))[:, None], points, sites)
    return Layout(people, position, np.zeros(count), times[people.party])


def _turns(count: int, facing: float | None, random: np.random.Generator) -> Array:
    if facing is None:
        return random.uniform(-np.pi, np.pi, count)
    return facing + random.normal(0, 0.12, count)


def _thrown(
    room: Room, people: People, turns: Array, turning: bool, random: np.random.Generator
) -> Array | None:
    """Each party tries places at random until one is free; None if some find none."""
    sites, count = room.sites, len(people.party)
    if count > _LOOSE_UP_TO * len(sites.points):
        return None
    offsets, parties = people.offsets @ (1, 1j), people.party[-1] + 1
    alone = np.bincount(people.party)[people.party] == 1
    spacing = np.sqrt(len(sites.points) * SITE_AREA / count)
    roomy = (
        min(0.9 * spacing, _WAITING_SPACE) if room.waits else min(0.6 * spacing, _PERSONAL_SPACE)
    )
    stays = (people.role == Role.CHATS) | room.waits
    position, waiting = np.empty((count, 3)), np.ones(count, bool)
    for round_ in range(2 * _ROUNDS):
        # Groups first, while there are gaps for them.
        trying = np.flatnonzero(waiting & ~(alone & (waiting & ~alone).any() & (round_ < _ROUNDS)))
        names, party = np.unique(people.party[trying], return_inverse=True)
        if turning:
            turns[names] = _turns(len(names), None, random)
        site = random.integers(len(sites.points), size=len(names))[party]
        aside = random.uniform(-SPACING / 2, SPACING / 2, (len(names), 2)) @ (1, 1j)
        shift = aside[party] + offsets[trying] * np.exp(1j * turns[names][party])
        points = sites.points[site] + np.column_stack([shift.real, shift.imag, 0 * site])
        points, good = room.admits(points, sites.parts[site])
        distance = max(roomy * 0.985**round_, SPACING)
        good &= clear_of(points, position[~waiting], distance)
        # In a room that is nearly all doorway, they have to stand somewhere.
        if stays[trying].any() and round_ < 1.8 * _ROUNDS:
            good &= ~stays[trying] | clear_of(points, room.doorways, CLEAR_OF_DOORS)
        good = np.bincount(party, ~good)[party] == 0
        pairs = close_pairs(points[good], points[good], distance)
        one, other = (party[good][each] for each in pairs)
        good &= np.bincount(one[one > other], minlength=parties)[party] == 0
        position[trying[good]], waiting[trying[good]] = points[good], False
        if not waiting.any():
            return position
    return None


def _packed(room: Room, people: People, random: np.random.Generator) -> Array:
    """Parties take sites in turn along a path that winds through the lattice, with gaps between."""
    (x, y, z), count = room.sites.points.T, len(people.party)
    strip = np.floor(y / (SPACING * np.sqrt(3)))
    order = np.lexsort((np.where(strip % 2, x, -x), strip, np.round(z / 3), room.sites.parts))
    gaps = np.sort(random.integers(len(order) - count + 1, size=people.party[-1] + 1))
    sites = room.sites.where(order[np.arange(count) + gaps[people.party]])
    turn = random.uniform(0, 2 * np.pi, count)
    aside = _JITTER * ahead(turn)
    points, good = room.admits(sites.points + aside, sites.parts)
    return np.where(good[:, None], points, sites.points)
