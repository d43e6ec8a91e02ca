"""Put people along a stroke of the brush."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from ..arrays import Array
from ..geometry import ahead, bearing, length, length_of, level_distance, points_along
from .room import Room
from .spot import ANYTHING, LISTEN, TALK, Spot, Stance

APART = 0.62  # metres between two who stand
_EYES = 1.55


class Fill(Enum):
    MIXED = auto()
    STANDING = auto()
    WALKING = auto()
    TALKING = auto()
    SEATED = auto()


def party(fill: Fill, at: Array, heading: float, random: np.random.Generator) -> list[Spot]:
    """One person, two who walk together, or a ring who talk."""
    if fill == Fill.STANDING:
        return [Spot(at, heading)]
    if fill == Fill.WALKING:
        alone = Spot(at, heading, Stance.WALKING)
        if random.random() < 0.75:
            return [alone]
        beside = 0.36 * ahead(heading + np.pi / 2) + 0.05 * ahead(heading)
        aside = at + beside + 1.2 * ahead(heading - 0.7) + (0, 0, _EYES)
        speaker = replace(alone, position=at + beside, doing=TALK, looks_at=aside)
        return [speaker, replace(alone, position=at - beside, doing=LISTEN)]
    count = int(random.choice((2, 2, 2, 3, 3, 4)))
    # Two stand open to one side, as people do.
    angles = heading + np.arange(count) * (2.4 if count == 2 else 2 * np.pi / count)
    angles += random.normal(0, 0.1, count)
    places = at + (0.36 + 0.1 * count) * ahead(angles)
    return [
        Spot(
            place,
            bearing(place, at) + random.normal(0, 0.1),
            doing=LISTEN if number else TALK,
            looks_at=places[0 if number else 1] + (0, 0, _EYES),
        )
        for number, place in enumerate(places)
    ]


def grounded(spots: Sequence[Spot], room: Room, taken: Array) -> list[Spot]:
    """On the floor, or nobody if one lacks room. `taken` are the (n, 3) places of others."""
    places = np.array([spot.position for spot in spots])
    places[:, 2] = room.floor(places + np.array([0, 0, 0.4]))
    radius = 0.45 if spots[0].stance == Stance.WALKING else 0.28
    if not (np.isfinite(places).all() and room.fits(places, radius).all()):
        return []
    if (length(places[:, None] - taken) < APART + radius - 0.28).any():
        return []
    return [replace(spot, position=at) for spot, at in zip(spots, places, strict=True)]


def in_company(seats: Sequence[Spot]) -> list[Spot]:
    """Those who sit face to face talk."""
    spots = list(seats)
    for one, first in enumerate(seats):
        for other, second in enumerate(seats[:one]):
            way, pair = second.position - first.position, (one, other)
            meet = way @ ahead(first.heading) > 0.4 and way @ ahead(second.heading) < -0.4
            if meet and length(way) < 2.2 and all(spots[each].doing == ANYTHING for each in pair):
                for own, partner, doing in zip(pair, (second, first), (TALK, LISTEN), strict=True):
                    eyes = partner.position + np.array([0, 0, partner.seat + 0.75])
                    spots[own] = replace(spots[own], doing=doing, looks_at=eyes)
    return spots


def along_stroke(
    line: Array,
    radius: float,
    fill: Fill,
    spacing: float,
    room: Room,
    taken: Array,
    random: np.random.Generator,
) -> list[Spot]:
    """A click, whose (n, 3) line is short, gives one party exactly there."""
    spots: list[Spot] = []
    clicked = length_of(line) < 0.2
    if fill in (Fill.MIXED, Fill.SEATED):
        seats = _seats(line, radius, fill, clicked, room, random)
        spots += in_company([s for s in seats if not (length(taken - s.position) < 0.4).any()])
        if fill == Fill.SEATED or (clicked and (seats or room.cramped)):
            return spots
    distances = np.arange(0, length_of(line) + 1e-6, spacing)
    for distance in distances:
        kind = fill
        if fill == Fill.MIXED:
            kinds = (Fill.WALKING, Fill.STANDING, Fill.TALKING)
            kind = kinds[random.choice(3, p=(0.5, 0.5, 0) if clicked else (0.5, 0.25, 0.25))]
        for at, heading in _tries(line, distance, 0 if clicked else radius, kind, random):
            others = np.concatenate([taken, np.reshape([s.position for s in spots], (-1, 3))])
            if placed := grounded(party(kind, at, heading, random), room, others):
                spots += placed
                break
    return spots


def _tries(
    line: Array, distance: float, radius: float, kind: Fill, random: np.random.Generator
) -> Iterator[tuple[Array, float]]:
    """Walkers go along the stroke, and a few against it."""
    behind, here, before = points_along(line, (distance - 0.4, distance, distance + 0.4))
    for _ in range(8):
        heading = random.uniform(-np.pi, np.pi)
        if kind == Fill.WALKING and level_distance(behind, before) > 0.2:
            heading = bearing(behind, before) + np.pi * (random.random() < 0.25)
            heading += random.normal(0, 0.12)
        yield here + ahead(random.uniform(0, 2 * np.pi)) * radius * random.random() ** 0.5, heading


def _seats(
    line: Array, radius: float, fill: Fill, clicked: bool, room: Room, random: np.random.Generator
) -> list[Spot]:
    if clicked and (seat := room.seat_at(line[0])):
        return [seat]
    if clicked and fill == Fill.MIXED:
        return []
    steps = np.arange(-radius, radius + 0.01, 0.15)
    disc = np.array([(x, y, 0) for x in steps for y in steps if np.hypot(x, y) <= radius + 0.08])
    middles = points_along(line, np.arange(0, length_of(line) + 0.01, radius / 2))
    points = (middles[:, None] + disc).reshape(-1, 3)
    points = points[np.unique(np.round(points[:, :2] / 0.15), axis=0, return_index=True)[1]]
    if seat := room.seat_at(line[0]):  # The stroke began on one, and goes along at its height.
        points[:, 2] = seat.position[2]
    return [
        seat for seat in room.seats_over(points) if fill == Fill.SEATED or random.random() < 0.5
    ]
