"""Sit down on a seat."""

from dataclasses import dataclass
from math import inf

import numpy as np

from ...motion.cues import SITTING
from ...world.bodies import SITTING_DOWN
from ...world.smart import SEATED, Effect, Slot
from ..action import BodyPart
from ..actor import Actor
from ..parameters import FACING, PRIORITY, WEIGHT
from ..smart_objects.legroom import no_room
from ..smart_objects.seat_moves import heading_at
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..tasks.performing import Perform, StayAt
from ..tasks.planning import USING, UseOffer
from ..tasks.seating import Rise, SitDown, fit_of, way_to
from ..tasks.walking import Face
from ..usage import Berth, Usage, report_off_ground
from ..verb import Pin, Target, Verb

_BESIDE = 0.9  # metres from a seat to a wheelchair


@dataclass(eq=False)
class Sit(Perform):
    """It stays seated afterwards, until it has somewhere to go.

    Someone in a wheelchair draws up beside the seat, and stays in that.
    """

    def begin(self, actor: Actor) -> Next:
        if self.berth.since is not None:
            return self.stay(actor)
        return self.call(Face(self.berth.heading), self.sit_down)

    def sit_down(self, actor: Actor) -> Next:
        if not self.berth.fit:
            return self.stay(actor)
        key = actor.objects.slots.key(self.use.thing, self.berth.slot)
        return self.call(SitDown(key, self.berth.fit), self.stay)

    def finish(self, actor: Actor) -> Next:
        if not self.ok:
            return self.call(Rise(), self.fail)
        actor.objects.apply(actor.index, *self.use)
        return True


class Sitting(Usage):
    """A slot is the point of the seat under the hips."""

    effects, preposition = (Effect(SEATED),), " on"

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return Sit(use, berth, seconds)

    def remainder(self, actor: Actor, use: Use, seconds: float) -> Task | bool:
        if not actor.seat or actor.seat.key[0] != use.thing:
            return False
        actor.objects.apply(actor.index, *use)
        since = actor.actions[actor.seat.sitting].phases.perform + SITTING_DOWN
        return StayAt(use.thing, since + (seconds or use.action.duration))

    def berth(self, actor: Actor, use: Use, slot: Slot | None) -> Berth | None:
        (thing, offer), situation = use, actor.situation
        name = situation.names[thing]
        if slot is None:
            situation.report(f"'{offer.name}' of '{name}' has no slot to sit on. Add one.")
            return None
        if (fit := fit_of(actor, thing, slot)).cut_by >= 0:
            situation.report(no_room(name, situation.names[fit.cut_by]))
            return None
        if (aid := situation.scenario.agents[actor.index].aid) and aid.seated:
            stance = actor.objects.stances.beside(actor.index, thing, fit.hips, _BESIDE)
            if stance is None:
                situation.report(f"There is no room for a wheelchair beside '{name}'.")
                return None
            return Berth(slot, stance, fit.hips, fit.heading)
        others = [actor.objects.slots.placed(thing, s)[0] for s in offer.slots if s is not slot]
        if (stance := way_to(actor, thing, fit, np.reshape(others, (-1, 3)))) is not None:
            return Berth(slot, stance, fit.hips, heading_at(stance, fit), fit)
        if way_to(actor, thing, fit, np.empty((0, 3))) is None:
            report_off_ground(actor, use, slot)
        return None


VERB = Verb(
    "SIT",
    "Sit",
    "Sit down on a seat, until there is somewhere to go",
    parts=BodyPart.LEGS,
    target=Target.THING,
    link="on",
    parameters=(*USING, FACING, WEIGHT, PRIORITY),
    release=inf,
    gesture=SITTING,
    task=UseOffer,
    usage=Sitting(),
    pin=Pin.ARRIVAL,
    doing="sitting on",
)
