"""How a run carries out the steps that a timed gesture needs, from the executor's own tasks."""

from dataclasses import dataclass

import numpy as np

from ...actions.action import FOR_GOOD
from ...actions.actor import Actor
from ...actions.smart_objects.legroom import Fit
from ...actions.smart_objects.slots import Key
from ...actions.task import Next, Task
from ...actions.tasks.seating import Rise, SitDown, seat_at_once
from ...actions.tasks.walking import NO_WAY, Face, Walk
from ...arrays import Array
from ...geometry import level_distance
from .seat_choice import SitPlan, plan_sit
from .targets import GestureTarget
from .timetable import AUTHOR
from .walks import Spot

_PATIENCE = 4.0  # seconds for which it tries to get past someone
_SAME_SLOT = 0.3  # metres
_OWN_PLACES = 1000  # plus an agent: the number of its place on a seat that has no slot there


@dataclass(eq=False)
class StepTo(Task):
    """If it `stays`, it keeps the legs until it is stopped."""

    spot: Spot
    stays: bool

    def begin(self, actor: Actor) -> Next:
        if level_distance(actor.position, self.spot.position) < 0.05:
            return self.turn(actor)
        walk = Walk(self.spot.position, 0.03, self.spot.heading, patience=_PATIENCE)
        return self.call(walk, self.turn)

    def turn(self, actor: Actor) -> Next:
        return self.call(Face(self.spot.heading), self.arrive)

    def arrive(self, actor: Actor) -> Next:
        actor.perform()
        return self.wait(FOR_GOOD) if self.stays else True


@dataclass(eq=False)
class SitUntil(Task):
    """On any seat, whatever it offers. It is on its feet again at `until`."""

    aim: GestureTarget
    until: float
    at_once: bool = False  # the take opens with it seated
    rising: float = 0.0  # the seconds that getting up takes

    def begin(self, actor: Actor) -> Next:
        objects, agent, thing = actor.objects, actor.index, self.aim.thing
        if actor.seat and (actor.seat.key[0] == thing or self.aim.points is None):
            return self.stay(actor)
        if actor.seat:
            return self.call(Rise(), self.begin)
        plan = plan_in_run(actor, self.aim)
        if not plan or not objects.slots.is_free(key := _key(actor, thing, plan.fit.hips), agent):
            return actor.fail("Someone else has the seat.")
        if plan.way is None and not self.at_once:
            return actor.fail(NO_WAY)
        self.key, self.fit, self.rising = key, plan.fit, plan.move.rising
        actor.actions.update(actor.run.id, points=plan.fit.hips[None])
        objects.slots.claim(key, agent)
        if self.at_once:
            return self._open_seated(actor, plan.fit, plan.stance.position)
        return self.call(StepTo(plan.stance, False), self.sit_down)

    def _open_seated(self, actor: Actor, fit: Fit, stance: Array) -> Next:
        seat_at_once(actor, self.key, fit, stance)
        assert actor.seat
        actor.actions.update(actor.seat.sitting, parent=actor.run.id, by=AUTHOR)
        return self.stay(actor)

    def sit_down(self, actor: Actor) -> Next:
        if level_distance(actor.position, self.fit.hips) > 2.0:
            return actor.fail(NO_WAY)
        return self.call(SitDown(self.key, self.fit), self.stay)

    def stay(self, actor: Actor) -> Next:
        actor.perform()
        gets_up = actor.deadline(max(self.until - self.rising, actor.time + 0.3))
        return self.wait(gets_up - actor.time, self.get_up)

    def get_up(self, actor: Actor) -> Next:
        return self.call(Rise())

    def close(self, actor: Actor) -> None:
        actor.release_slots()


def plan_in_run(actor: Actor, aim: GestureTarget) -> SitPlan | None:
    """Not for the places that others sit on, or are on their way to."""
    actions = actor.actions
    others = (
        action for agent in actions.actors if agent != actor.index for action in actions.of(agent)
    )
    seats = [each.points[0] for each in others if each.verb == "SIT" and each.points is not None]
    objects, here = actor.objects, Spot(actor.position.copy(), actor.heading)
    room = objects.legroom, objects.stances, actor.situation.obstacles.true
    taken, shift = np.reshape(seats, (-1, 3)), objects.chairs.shift(aim.thing)
    return plan_sit(aim, actor.index, here, room, taken, shift)


def _key(actor: Actor, thing: int, hips: Array) -> Key:
    """That of a smart seat's slot, so that those who use it by themselves keep off."""
    slots, smart = actor.objects.slots, actor.objects.smart.get(thing)
    offer = smart and smart.offers("SIT")
    for slot in offer.slots if offer else ():
        if level_distance(slots.placed(thing, slot)[0], hips) < _SAME_SLOT:
            return slots.key(thing, slot)
    return thing, _OWN_PLACES + actor.index
