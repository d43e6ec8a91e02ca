"""A timed Sit: the place on its seat, the way in, and the moves of the body and the chair."""

from typing import NamedTuple

import numpy as np

from ...actions.smart_objects.furniture_shapes import Form
from ...actions.smart_objects.legroom import Fit, Legroom
from ...actions.smart_objects.seat_finding import find_perches
from ...actions.smart_objects.seat_moves import (
    SeatMove,
    feet_before,
    getting_in,
    heading_at,
    pulling,
)
from ...actions.smart_objects.standing_spots import Stances
from ...arrays import Array
from ...geometry import ahead, bearing, level_distance
from ...navigation.routes import Router
from ...world.bodies import FEET_AHEAD, USUAL_SEAT
from ...world.smart import Slot
from .targets import GestureTarget
from .walks import Spot, walking_time, way_between

_A_WHILE, LONGEST_LEAD = 2.0, 5.0  # seconds
# Metres.
_SEAT_INSET = 0.22  # from an edge
_ELBOWS = 0.45  # between two who sit side by side
_LOWEST_SEAT, _HIGHEST_SEAT = 0.15, 0.85
_SHUFFLE = 0.15  # to a seat, for which nobody looks for ground
_EDGING = 0.7  # to one that no ground leads to, which are crossed all the same


def _choose_seat(
    aim: GestureTarget, agent: int, here: Spot, stances: Stances, taken: Array
) -> Slot | None:
    """The nearest place that is not one of the (n, 3) `taken`. With no aim, it is right here."""
    position, floor, height = here.position, here.position[2], stances.bodies.height[agent]
    if aim.points is None:
        behind = position - FEET_AHEAD * height * ahead(here.heading)
        (top,) = stances.surface_under(behind[None] + (0, 0, _HIGHEST_SEAT), 0.7)
        behind[2] = floor + USUAL_SEAT * height if np.isnan(top) else top
        return Slot(behind, here.heading)
    if aim.form is None:
        point = aim.points[0].copy()
        (top,) = stances.surface_under(np.append(point[:2], floor + _HIGHEST_SEAT)[None], 0.7)
        point[2] = max(point[2], floor + _LOWEST_SEAT) if np.isnan(top) else top
        towards = bearing(point, position) if level_distance(point, position) > 0.15 else None
        heading = next(each for each in (aim.heading, towards, here.heading) if each is not None)
        choices = [Slot(point, heading)]
    else:
        choices = _seats_on(aim.form, position)
    free = (each for each in choices if not (level_distance(taken, each.position) < _ELBOWS).any())
    return next(free, None)


def _seats_on(form: Form, position: Array) -> list[Slot]:
    """Nearest first. A seat faces away from its back rest; without one, out of its nearest side."""
    perches = find_perches(form, many=True)
    if backed := [perch for perch in perches if perch.backed]:
        backed.sort(key=lambda perch: level_distance(perch.point, position))
        return [Slot(each.point, bearing(np.zeros(2), each.facing)) for each in backed]
    room = np.maximum(form.size[:2] / 2 - _SEAT_INSET, 0)

    def within(offset: Array) -> Array:
        return np.clip(form.axes @ offset, -room, room) @ form.axes

    near = within(position - form.foot)
    facing = max(form.sides, key=lambda side: side @ (position - form.foot - near))
    level = perches[0].point[2] if perches else form.foot[2] + form.level
    heading = bearing(np.zeros(2), facing)
    aside = sorted(np.arange(-8, 9) * (_ELBOWS + 0.1), key=abs)
    points = (
        form.foot + within(near + 100 * facing + a * ahead(heading + np.pi / 2)) for a in aside
    )
    return [Slot(np.append(point[:2], level), heading) for point in points]


def _fit_on(
    seat: Slot,
    aim: GestureTarget,
    agent: int,
    legroom: Legroom,
    stances: Stances,
    router: Router,
    shift: Array,
) -> tuple[Fit, Array | None]:
    """How an agent fits on a seat, and the ground from which it takes it, if there is any."""
    here = stances.bodies.position[agent].copy()
    fit = Fit(seat.position, seat.heading, here[2], 0.0, (0.0, 0.0), seat.position[2])
    if aim.form and aim.thing >= 0:
        fit = legroom.fit(aim.thing, seat.position, seat.heading)
    feet = feet_before(fit.hips, fit.heading, stances.bodies.height[agent], here[2])[:3]
    if not fit.out and level_distance(feet, here) < _SHUFFLE:
        return fit, here
    if router.ends(here, here) is None:
        return fit, feet
    stance = stances.way_in(agent, fit, shift)
    return fit, here if stance is None and level_distance(feet, here) < _EDGING else stance


class SitPlan(NamedTuple):
    fit: Fit
    way: Array | None  # (n, 3) to the ground from which it takes the seat, if it can get there
    stance: Spot
    walk: float  # seconds
    move: SeatMove

    def lead(self, seconds: float) -> float:
        """How much sooner it must set off, to be seated for a while in a Sit of this length."""
        needed = self.walk + self.move.seconds + min(seconds / 3, _A_WHILE) + self.move.rising
        return min(max(needed - seconds, 0.0), self.walk + self.move.sitting, LONGEST_LEAD)

    def with_chair_out(self, distance: float, height: float) -> "SitPlan":
        """For a chair that is so far from its table already, and stays there."""
        fit = self.fit._replace(seated=distance, out=distance)
        return self._replace(fit=fit, move=_getting_in(fit, self.stance, height, pulls=False))


def plan_sit(
    aim: GestureTarget,
    agent: int,
    here: Spot,
    room: tuple[Legroom, Stances, Router],
    taken: Array,
    shift: Array,
) -> SitPlan | None:
    """None if every place on it is among the (n, 3) `taken`. Its chair has that `shift`."""
    _, stances, router = room
    if (seat := _choose_seat(aim, agent, here, stances, taken)) is None:
        return None
    fit, ground = _fit_on(seat, aim, agent, *room, shift)
    way = None if ground is None else way_between(router, here.position, ground)
    ground = here.position if ground is None else ground
    stance = Spot(ground, heading_at(ground, fit))
    walk = 0.0 if way is None else walking_time(way, here.heading, stance.heading)
    move = _getting_in(fit, stance, stances.bodies.height[agent], pulls=bool(fit.out))
    return SitPlan(fit, way, stance, walk, move)


def _getting_in(fit: Fit, start: Spot, height: float, pulls: bool) -> SeatMove:
    stance, out = np.append(*start), fit.pulled(fit.out)
    feet = feet_before(fit.hips + out, fit.heading, height, stance[2])
    move = getting_in(stance, feet, out, fit.pulled(fit.seated) if fit.out > fit.seated else None)
    return pulling(fit, stance, np.zeros(3), out).then(move) if pulls else move
