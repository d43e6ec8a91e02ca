"""Taking a seat, and getting up from it."""

from dataclasses import dataclass
from math import inf
from typing import ClassVar

import numpy as np

from ...arrays import Array
from ...geometry import ahead, level_distance
from ...world.bodies import FEET_AHEAD, SITTING_DOWN, Posture
from ...world.clock import STEP
from ...world.smart import SEATED, Slot
from ..action import FOR_GOOD, REACTION, Action, Control
from ..actor import LOW, Actor, TakenSeat
from ..parameters import FACING
from ..smart_objects.legroom import Fit
from ..smart_objects.seat_moves import (
    PULLING,
    SeatMove,
    feet_before,
    getting_in,
    heading_at,
    pulling,
)
from ..smart_objects.slots import Key
from ..task import Next, Task

_PASSING = 0.45  # metres within which someone is waited for
_ELBOW_ROOM = 0.75  # and within which a chair is not pushed in on them
_SHORT = 1.6  # metres of height, under which people sit further forward for their knees to bend


def is_low(actor: Actor) -> bool:
    return bool(actor.seat and actor.seat.key[1] == LOW)


def is_getting_up(actor: Actor) -> bool:
    """From a low posture, as a repeated take may leave someone."""
    if not (actor.seat and is_low(actor)):
        return False
    shown = actor.actions[actor.seat.sitting]
    return shown.phases.end - actor.time < float(shown.parameters["moving"])


def fit_of(actor: Actor, thing: int, slot: Slot) -> Fit:
    hips, heading = actor.objects.slots.placed(thing, slot)
    short = max(_SHORT - actor.situation.bodies.height[actor.index], 0.0)
    return actor.objects.legroom.fit(thing, hips + FEET_AHEAD * short * ahead(heading), heading)


def way_to(actor: Actor, thing: int, fit: Fit, others: Array) -> Array | None:
    """The ground from which a seat is taken. `others` are the seats that are in the way."""
    objects = actor.objects
    return objects.stances.way_in(actor.index, fit, objects.chairs.shift(thing), others)


def seat_at_once(actor: Actor, key: Key, fit: Fit, way_in: Array) -> None:
    """For someone who is seated when the take opens."""
    chairs, bodies, goal = actor.objects.chairs, actor.situation.bodies, fit.pulled(fit.seated)
    if _is_further(goal, chairs.shift(key[0])):
        chairs.glide(actor.index, key[0], goal, 0.0, 0.0, ridden=False)
    seat, how = fit.hips + chairs.shift(key[0]), {"facing": float(fit.heading)}
    since = actor.time - 10.0
    sitting = Action("SIT", (actor.index,), -1, seat[None], FOR_GOOD, how, at=since, blends=True)
    _take_seat(actor, TakenSeat(key, way_in, actor.actions.start(sitting)))
    _place(actor, _feet(actor, seat, fit.heading))
    bodies.sit(actor.index, seat[2] - actor.position[2], at_once=True)


def occupy(actor: Actor, seat: TakenSeat | None) -> None:
    if seat:
        actor.objects.journal.note(actor.index, "sit", *seat.key, seat.way_in.tolist())
    else:
        actor.objects.journal.note(actor.index, "rise")
    actor.seat = seat
    actor.objects.properties.put(actor.subject, SEATED, float(bool(seat) and not is_low(actor)))


def hold_body(actor: Actor) -> None:
    """Take a seated body out of the traffic, which still goes round it."""
    situation = actor.situation
    situation.journeys.lift(actor.index, avoided=True)
    situation.bodies.posture[actor.index] = Posture.SEATED


def _take_seat(actor: Actor, seat: TakenSeat) -> None:
    actor.objects.slots.claim(seat.key, actor.index)
    occupy(actor, seat)
    hold_body(actor)


@dataclass(eq=False)
class SitDown(Task):
    """From `way_to`. A chair is pulled out, stepped round, sat on, and drawn up to its table."""

    key: Key
    fit: Fit

    def begin(self, actor: Actor) -> Next:
        return self.call(_ChairAtRest(self.key[0]), self.make_room)

    def make_room(self, actor: Actor) -> Next:
        objects, fit, thing = actor.objects, self.fit, self.key[0]
        seated = actor.situation.bodies.posture == Posture.SEATED
        holders = objects.slots.holders.items()
        alone = not any(key[0] == thing and key != self.key and seated[by] for key, by in holders)
        if alone and _is_further(fit.pulled(fit.out), objects.chairs.shift(thing)):
            return self.call(_LetPass(fit.hips + fit.pulled(fit.out)), self.pull_out)
        return self.get_in(actor)

    def pull_out(self, actor: Actor) -> Next:
        goal = self.fit.pulled(self.fit.out)
        return self.call(_move_chair(actor, self.key[0], self.fit, goal), self.get_in)

    def get_in(self, actor: Actor) -> Next:
        return self.call(_GetIn(self.key, self.fit))


@dataclass(eq=False)
class _GetIn(Task):
    atomic: ClassVar[bool] = True

    key: Key
    fit: Fit

    def begin(self, actor: Actor) -> Next:
        fit, thing = self.fit, self.key[0]
        shift = actor.objects.chairs.shift(thing)
        drawn_up = fit.pulled(fit.seated) if fit.out > fit.seated else None
        feet = _feet(actor, fit.hips + shift, fit.heading)
        move = getting_in(_stance(actor), feet, shift, drawn_up)
        seat, since = fit.hips + move.shifts[-1], actor.time + move.sitting
        sitting = actor.show("SIT", FOR_GOOD, seat[None], at=since, facing=float(fit.heading))
        _take_seat(actor, TakenSeat(self.key, actor.position.copy(), sitting))
        actor.objects.log(actor.index, "sat", thing)
        return self.call(_Play(thing, move, move.sitting, float(seat[2] - feet[2])))


@dataclass(eq=False)
class Rise(Task):
    """It does nothing for someone who is on foot."""

    seat: TakenSeat | None = None
    fit: Fit | None = None  # of a chair that has to be pushed back for its sitter to get up
    pushes_in: bool = False

    def begin(self, actor: Actor) -> Next:
        if not (seat := actor.seat):
            return True
        self.seat, self.way_out, actor.rising = seat, seat.way_in, True
        if is_low(actor):
            return self.call(_GetUp())
        return self.call(_ChairAtRest(seat.key[0]), self.find_way_out)

    def find_way_out(self, actor: Actor) -> Next:
        assert self.seat
        stances, self.fit = actor.objects.stances, _pulled_chair(actor, self.seat)
        if self.fit and stances.standing(actor.index, self.way_out, 0.02) is None:
            # A neighbour's chair has been pulled over it.
            beside = stances.beside_chair(actor.index, self.fit, self.way_out)
            self.way_out = self.way_out if beside is None else beside
        return self.call(_LetPass(self.way_out), self.look_behind)

    def look_behind(self, actor: Actor) -> Next:
        if fit := self.fit:
            return self.call(_LetPass(fit.hips + fit.pulled(fit.out + fit.rear)), self.get_out)
        return self.get_out(actor)

    def get_out(self, actor: Actor) -> Next:
        assert self.seat
        return self.call(_GetOut(self.seat, self.fit, self.way_out), self.push_in)

    def push_in(self, actor: Actor) -> Next:
        """Whoever reacts to something, or is called away, leaves the chair out."""
        assert self.seat
        at_leisure = actor.action.rank <= Control.MIND and actor.action.by != REACTION
        if not self.fit or not at_leisure or _anyone_near(actor, self.fit.hips, _ELBOW_ROOM):
            return True
        self.pushes_in = True
        actor.objects.slots.claim(self.seat.key, actor.index)
        return self.call(_move_chair(actor, self.seat.key[0], self.fit, np.zeros(3)))

    def close(self, actor: Actor) -> None:
        actor.rising = False
        if self.seat and self.pushes_in:
            actor.objects.slots.release(self.seat.key, actor.index)


@dataclass(eq=False)
class _GetOut(Task):
    atomic: ClassVar[bool] = True

    seat: TakenSeat
    fit: Fit | None
    way_out: Array

    def begin(self, actor: Actor) -> Next:
        fit, thing, here = self.fit, self.seat.key[0], _stance(actor)
        out = shift = actor.objects.chairs.shift(thing)
        if fit and _is_further(fit.pulled(fit.out), shift):
            out = fit.pulled(fit.out)
        stance = np.append(self.way_out, heading_at(self.way_out, fit) if fit else actor.heading)
        feet = here + np.append(out - shift, 0.0)
        move = getting_in(stance, feet, out, shift if fit else None).backwards()
        actor.actions.end_at(self.seat.sitting, actor.time + move.sitting)
        move.rows[:, 3] += here[3] - move.rows[0, 3]  # whole turns
        return self.call(_Play(thing, move, move.sitting - SITTING_DOWN), self.stand)

    def stand(self, actor: Actor) -> Next:
        occupy(actor, None)
        actor.situation.journeys.put_back(actor.index)
        actor.objects.slots.release(self.seat.key, actor.index)
        actor.objects.log(actor.index, "rose from", self.seat.key[0])
        return True


@dataclass(eq=False)
class _GetUp(Task):
    """From a low posture. One that is not yet down, as a take may leave it, gets there first."""

    atomic: ClassVar[bool] = True

    def begin(self, actor: Actor) -> Next:
        assert actor.seat
        shown = actor.actions[actor.seat.sitting]
        moving = float(shown.parameters["moving"])
        end = min(max(actor.time, shown.phases.perform + moving) + moving, shown.phases.end)
        actor.actions.end_at(shown.id, end)
        return self.wait(end - actor.time, self.stand)

    def stand(self, actor: Actor) -> Next:
        occupy(actor, None)
        actor.situation.journeys.put_back(actor.index)
        actor.release_slots()
        return True


@dataclass(eq=False)
class _ChairAtRest(Task):
    thing: int

    def begin(self, actor: Actor) -> Next:
        return self.wait(STEP, self.begin) if actor.objects.chairs.is_moving(self.thing) else True


@dataclass(eq=False)
class _LetPass(Task):
    point: Array
    tries: int = 15

    def begin(self, actor: Actor) -> Next:
        self.tries -= 1
        if self.tries < 0 or not _anyone_near(actor, self.point, _PASSING):
            return True
        return self.wait(0.2, self.begin)


@dataclass(eq=False)
class _Play(Task):
    """A move of a chair by hand, or of a body that is out of the traffic and rides on its chair."""

    thing: int
    move: SeatMove
    sinks: float = inf  # when the body begins to go down to a seat so high, or else to come up
    height: float | None = None
    row: int = 0

    def begin(self, actor: Actor) -> Next:
        move, chairs = self.move, actor.objects.chairs
        if move.glide:
            chairs.glide(actor.index, self.thing, move.shifts[-1], *move.glide, not move.grip)
        if not move.grip:
            return self.go_on(actor)
        way, nearer = move.grip
        actor.show("REACH", PULLING, way, hand=0 if actor.held >= 0 else nearer)
        return self.wait(move.seconds)

    def go_on(self, actor: Actor) -> Next:
        move, row, bodies = self.move, self.row, actor.situation.bodies
        ridden = actor.objects.chairs.shift(self.thing) - move.shifts[row]
        _place(actor, move.rows[row] + np.append(ridden if move.glide else np.zeros(3), 0.0))
        if row * STEP >= self.sinks:
            self.sinks = inf
            bodies.rise(actor.index) if self.height is None else bodies.sit(
                actor.index, self.height
            )
        self.row += 1
        return self.wait(STEP, self.go_on) if self.row < len(move.rows) else True


def _move_chair(actor: Actor, thing: int, fit: Fit, goal: Array) -> _Play:
    return _Play(thing, pulling(fit, _stance(actor), actor.objects.chairs.shift(thing), goal))


def _pulled_chair(actor: Actor, seat: TakenSeat) -> Fit | None:
    objects, thing, sitting = actor.objects, seat.key[0], actor.actions[seat.sitting]
    if objects.is_gone(thing) or not (shift := objects.chairs.shift(thing)).any():
        return None
    if (sit := thing in objects.smart and objects.smart[thing].offers("SIT")) and sit.slots:
        fit = fit_of(actor, thing, sit.slots[0])
    else:
        assert sitting.points is not None
        fit = objects.legroom.fit(thing, sitting.points[0] - shift, FACING.of(sitting))
    return fit if fit.out > fit.seated else None


def _is_further(goal: Array, shift: Array) -> bool:
    return bool(np.linalg.norm(goal) > np.linalg.norm(shift) + 0.02)


def _stance(actor: Actor) -> Array:
    return np.append(actor.position, actor.heading)


def _feet(actor: Actor, seat: Array, heading: float) -> Array:
    return feet_before(seat, heading, actor.situation.bodies.height[actor.index], actor.position[2])


def _place(actor: Actor, row: Array) -> None:
    bodies = actor.situation.bodies
    bodies.position[actor.index], bodies.heading[actor.index] = row[:3], row[3]


def _anyone_near(actor: Actor, point: Array, distance: float) -> bool:
    """Anyone else who is on foot."""
    bodies = actor.situation.bodies
    near = (level_distance(bodies.position, point) < distance) & (bodies.posture == Posture.ON_FOOT)
    near[actor.index] = False
    return bool((np.abs(bodies.position[near, 2] - actor.position[2]) < 1.0).any())
