"""The actions of common furniture, worked out from its shape."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import ahead, level_distance, unit
from ...world.senses import Value
from ...world.smart import PORTIONS, Condition, Effect, Offer, Slot, Whose
from .furniture_shapes import Form
from .seat_finding import Perch, find_perches

_SHOULDERS = 0.6  # metres of a table for each person
_WIDEST_STOOL = 0.62
_STAND_OFF = 0.36  # from a counter to whoever stands at it
_RIM = 0.17  # from the edge of a table to the middle of what is put on it
_LINE_GAP = 0.75
_UP = np.array([0.0, 0.0, 1.0])


class Site(NamedTuple):
    form: Form
    front: Array  # the object's own -Y, for want of any other sign
    origin: Array
    floor: Callable[[Array], float]  # the height of the floor under a point
    room: Callable[[Array, Array], float]  # the free metres from a point, one way


class Preset(NamedTuple):
    actions: tuple[Offer, ...] = ()
    states: tuple[tuple[str, Value], ...] = ()
    passable: bool = False


def _slot(position: Array, way: Array) -> Slot:
    return Slot(position, float(np.arctan2(way[1], way[0])))


def _spread(form: Form, side: Array, gap: float) -> list[Array]:
    """Offsets along one side, as many as fit."""
    along = np.cross(_UP, side)
    count = max(1, int(form.extent(along) / gap + 0.1))
    return [along * form.extent(along) * ((n + 0.5) / count - 0.5) for n in range(count)]


def _on_floor(site: Site, point: Array) -> Array:
    return np.append(point[:2], site.floor(point))


def _open_side(site: Site, sides: Array) -> Array:
    """The one with the most room before it, up to a few metres; or else the object's front."""
    form = site.form

    def merit(side: Array) -> float:
        edge = _on_floor(site, form.foot + side * (form.extent(side) / 2 + 0.05))
        room = min(site.room(edge + height * _UP, side) for height in (0.85, 1.4))
        return min(room, 3.0) + 0.1 * float(side @ site.front)

    return max(sides, key=merit)


def _seats(site: Site, many: bool) -> Preset:
    slots = tuple(_slot(perch.point, perch.facing) for perch in seats_on(site, many))
    return Preset((Offer("Sit", "SIT", 20.0, slots, effects=(Effect("tiredness", 0.0),)),))


def seats_on(site: Site, many: bool) -> list[Perch]:
    """At least one. What has no likeness to a seat, such as a rock, is sat on in its middle."""
    form = site.form
    top = form.foot + form.level * _UP
    perches = find_perches(form, many)
    if not perches and len(back := form.tops[form.tops[:, 2] > form.level + 0.15]):
        return [Perch(top, form.sides[np.argmin(form.sides @ back.mean(axis=0))], True, 0.0)]
    perches = perches or [Perch(top, side, False, 0.0) for side in form.sides]
    if not many and not perches[0].backed and form.size[0] < _WIDEST_STOOL:
        return [_stool(site, np.append(form.foot[:2], perches[0].point[2]))]

    def row_of(perch: Perch) -> tuple[float, ...]:
        """A whole side of a bench faces one way."""
        return *perch.facing.round(2), round(float((perch.point - form.foot) @ perch.facing) / 0.3)

    outlooks: dict[tuple[float, ...], float] = {}
    for perch in perches:
        table = 0.0 if perch.backed else float(_way_to_table(site, perch.point) @ perch.facing)
        outlook = 10 * table * (table > 0.5) + _outlook(site, perch.point, perch.facing)
        outlooks[row_of(perch)] = max(outlooks.get(row_of(perch), -np.inf), outlook)

    def merit(perch: Perch) -> tuple[float, ...]:
        outlook = outlooks[row_of(perch)]
        if perch.backed:
            return round(perch.width / 0.1), outlook
        return perch.width > 0.7 * perches[0].width, outlook

    chosen: list[Perch] = []
    for perch in sorted(perches, key=merit, reverse=True):
        if not any(_in_the_way(perch, other) for other in chosen):
            chosen.append(perch)
    return chosen if many else chosen[:1]


def _in_the_way(one: Perch, other: Perch) -> bool:
    knees = (each.point + 0.4 * each.facing for each in (one, other))
    apart = 0.45 if one.backed or one.facing @ other.facing > 0.7 else 0.7
    return bool(level_distance(one.point, other.point) < apart or level_distance(*knees) < 0.35)


def _stool(site: Site, top: Array) -> Perch:
    """It faces the table or counter that is within reach, or else the open room."""
    sides, table = site.form.sides, _way_to_table(site, top)
    if not table.any():
        return Perch(top, max(sides, key=lambda side: _outlook(site, top, side)), False, 0.0)
    square = (sides @ table).max() > 0.95
    return Perch(top, sides[np.argmax(sides @ table)] if square else table, False, 0.0)


def _way_to_table(site: Site, seat: Array) -> Array:
    """A unit vector, or zero. From above, since a top may be a mere plane, with the seat under."""
    pull = np.zeros(3)
    for way in ahead(np.arange(24) * np.pi / 12):
        for gone in (0.15, 0.3, 0.45, 0.6, 0.75):
            pull += way * (site.room(seat + 0.8 * _UP + gone * way, -_UP) < 0.68)
    return unit(pull) if np.linalg.norm(pull) > 2.5 else np.zeros(3)


def _outlook(site: Site, seat: Array, way: Array) -> float:
    room = min(site.room(seat + height * _UP, way) for height in (0.25, 0.9))
    return min(room, 3.0) + 0.1 * float(way @ site.front)


def _table(site: Site) -> Preset:
    form, slots = site.form, list[Slot]()
    middle = form.foot + form.level * _UP

    def is_top(point: Array) -> bool:
        return site.room(point + 0.04 * _UP, -_UP) < 0.08

    for side in form.sides:
        for offset in _spread(form, side, _SHOULDERS):
            # In from the side of its box to the edge of the top, which may be round.
            rim = side * form.extent(side) / 2 + offset
            length = float(np.linalg.norm(rim))
            inwards = (rim * (1 - gone / length) for gone in np.arange(0.01, length, 0.03))
            edge = next((point for point in inwards if is_top(middle + point)), np.zeros(3))
            place = middle + edge - min(_RIM, abs(float(edge @ side))) * side
            if all(np.linalg.norm(place - other.position) > 0.3 for other in slots):
                slots.append(_slot(place, -side))
    return Preset((Offer("Put down", "PUT_DOWN", 1.8, tuple(slots)),))


def _door(site: Site) -> Preset:
    """It is hinged on the edge nearer to its origin."""
    form = site.form
    along = form.axes[0] * (1 if (form.foot - site.origin) @ form.axes[0] >= 0 else -1)
    hinge = _slot(form.foot - along * form.size[0] / 2, along)
    return Preset((Offer("Open", "OPEN", 2.0, (hinge,)),), passable=True)


def _served(site: Site, sides: Array, name: str, **action: object) -> Preset:
    side = _open_side(site, sides)
    spot = site.form.foot + side * (site.form.extent(side) / 2 + _STAND_OFF)
    places = [spot + side * (0.2 + _LINE_GAP * n) for n in range(1, 4)]
    line = tuple(_slot(_on_floor(site, place), -side) for place in places)
    slots = (_slot(_on_floor(site, spot), -side),)
    serve = Offer(name, "USE", slots=slots, **action)  # pyright: ignore[reportArgumentType]
    return Preset((serve, Offer("Wait in line", "WAIT_IN_LINE", slots=line)))


def _counter(site: Site) -> Preset:
    effects = (Effect("ordered"),)
    sides = site.form.sides[:2]
    return _served(site, sides, "Order", duration=5.0, effects=effects, motion="SAY")


def _vending_machine(site: Site) -> Preset:
    effects = (Effect("thirst", 0.0),)
    sides = site.form.sides
    return _served(site, sides, "Buy a drink", duration=4.0, effects=effects, motion="REACH")


def _exhibit(site: Site) -> Preset:
    form, slots = site.form, []
    distance = float(np.clip(0.9 * form.size.max(), 1.0, 3.0))
    middle = form.foot + form.size[2] / 2 * _UP
    for angle in np.arange(8) * np.pi / 4:
        way = np.cos(angle) * form.axes[0] + np.sin(angle) * form.axes[1]
        # Out to the box's side, along this way.
        edge = float((form.size[:2] / 2 / np.maximum(np.abs(form.axes @ way), 1e-6)).min())
        edge_on = form.size[1] < 0.2 * form.size[0] and abs(way @ form.axes[0]) > 0.9
        if not edge_on and site.room(middle + way * (edge + 0.03), way) > distance + 0.3:
            slots.append(_slot(_on_floor(site, form.foot + way * (edge + distance)), -way))
    effects = (Effect("curiosity", -30.0, adds=True), Effect("exhibits seen", adds=True))
    look = Offer("Look at", "LOOK_AT", 8.0, tuple(slots), effects=effects, again_after=600.0)
    return Preset((look,))


def _food(site: Site) -> Preset:
    left = (Condition(PORTIONS, whose=Whose.OBJECT),)
    effects = (Effect("hunger", -80.0, adds=True), Effect(PORTIONS, -1.0, True, Whose.OBJECT))
    actions = (Offer("Eat", "EAT", 8.0, (), left, effects, "EAT"),)
    portable = bool(site.form.size.max() <= 0.5)
    if portable:
        actions += (Offer("Pick up", "PICK_UP", 1.8, conditions=left),)
    return Preset(actions, (("food", 1.0), (PORTIONS, 1.0 if portable else 10.0)), portable)


PRESETS: dict[str, Callable[[Site], Preset]] = {
    "CHAIR": lambda site: _seats(site, many=False),
    "BENCH": lambda site: _seats(site, many=True),
    "TABLE": _table,
    "DOOR": _door,
    "COUNTER": _counter,
    "VENDING_MACHINE": _vending_machine,
    "EXHIBIT": _exhibit,
    "FOOD": _food,
    "DANGER": lambda _site: Preset(states=(("danger", 1.0),)),
}
