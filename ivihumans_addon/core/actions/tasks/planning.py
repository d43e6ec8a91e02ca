"""Using a smart object, having first planned and done whatever its preconditions call for."""

from dataclasses import dataclass
from math import dist, inf, nan

import numpy as np

from ...world.clock import STEP
from ...world.smart import Offer, Values, plain
from ..action import State
from ..actor import Actor
from ..parameters import DIRECTED, SPEED, Parameter
from ..registry import usage_of, verbs
from ..smart_objects.planner import Outlook, Planner, PlanState
from ..smart_objects.terms import Use
from ..task import Next, Task
from .exploring import Explore
from .using import MOVED, UseObject, title_of

_TRYING = 120.0  # seconds after which it gives up
_FRESH = 36  # steps for which it knows whether a thing that it perceived is busy
_BUSY_WAIT = 40.0  # seconds that it expects to wait where there is no line

OFFER = Parameter("name", "", "Action", "Which of the object's actions", source="offer")
CHOSEN = Parameter(
    "offer",
    -1,
    "Chosen Action",
    "The index of an action that the decider has planned for itself, and which is tried once",
    low=-1,
    internal=True,
)
USING = (OFFER, SPEED, CHOSEN, DIRECTED)  # every verb that is done at an object takes these


def planner_for(actor: Actor) -> tuple[Planner, PlanState]:
    objects, now, step = actor.objects, actor.time, actor.situation.step
    positions, steps = objects.knowledge.things(actor.index)

    def delay(use: Use) -> float:
        if actor.shunned.get(use, -inf) > now:
            return inf
        if step - steps[use.thing] >= _FRESH:
            return _BUSY_WAIT if actor.busy.get(use, -inf) > now else 0.0
        waiting = len(objects.slots.lines.get(use.thing, ()))
        if not waiting and objects.slots.free(*use, actor.index):
            return _BUSY_WAIT / 4 if actor.busy.get(use, -inf) > now else 0.0
        lined = objects.slots.has_line(use.thing)
        return (waiting + 0.5) * (use.action.duration + 2) if lined else _BUSY_WAIT

    def believed(thing: int) -> Values:
        touched = thing == actor.held
        return objects.properties.as_of(thing, step if touched else int(steps[thing]))

    if actor.held >= 0:
        positions = positions.copy()
        positions[actor.held] = actor.position
    planner = Planner(objects.catalogue, Outlook(positions, believed, delay), actor.speed)
    return planner, PlanState(tuple(actor.position.tolist()), actor.values, actor.held)


def take_up_plan(actor: Actor, plan: tuple[Use, ...], seconds: float = 0.0) -> float:
    """Think of a plan. Returns the seconds for its first use, given those for its last."""
    reason = actor.objects.knowledge.source(actor.index, plan[-1].thing)
    titles = tuple(title_of(actor, use) for use in plan)
    # What it set out for stays the reason, however often it has been perceived since.
    same = actor.thought.plan[-1:] == titles[-1:] and actor.thought.reason
    actor.think(reason=same or reason, plan=titles)
    first, *later = plan
    if later:
        return 0.0
    # A seat that is only a means to an end is not stayed on for its own sake.
    sits = first.action.verb == "SIT"
    return seconds or (actor.about(first.action.duration) if sits else 0.0)


@dataclass(eq=False)
class UseOffer(Task):
    """The task of every verb that smart objects offer. With no target, the nearest is used."""

    deadline: float = inf
    is_last: bool = False

    def begin(self, actor: Actor) -> Next:
        action = actor.action
        if not (use := self._choose(actor)):
            label = OFFER.of(action) or verbs()[action.verb].label
            if action.subject < 0:
                return actor.fail(f"It knows of nothing that offers '{label}'.")
            name = actor.situation.names[action.subject]
            return actor.fail(f"'{name}' offers no action '{label}'.")
        self.use, self.deadline = use, action.phases.approach + _TRYING
        if under_way := self._under_way(actor):
            return self.call(under_way, self.end if CHOSEN.of(action) >= 0 else self.take_stock)
        if CHOSEN.of(action) >= 0:
            return self.call(UseObject(use, action.seconds))
        if rest := usage_of(use.action).remainder(actor, use, action.seconds):
            actor.perform()
            return True if rest is True else self.call(rest)
        actor.shunned.pop(use, None)
        return self.try_it(actor)

    def _under_way(self, actor: Actor) -> UseObject | None:
        """For an action that is carried on: the use that it was in, unless its thing has moved."""
        if not (entry := actor.recalled("use")) or entry.subject not in actor.objects.smart:
            return None
        (number, share, *middle), thing, action = entry.details, entry.subject, actor.action
        offers, here = actor.objects.smart[thing].actions, actor.situation.position_of(thing)
        if not (0 <= number < len(offers) and (thing == actor.held or dist(here, middle) < MOVED)):
            return None
        use, is_chosen = Use(thing, offers[number]), CHOSEN.of(action) >= 0
        if is_chosen and use != self.use:
            return None
        self.is_last = is_chosen or action.phases.perform < actor.time
        asked = action.seconds if self.is_last and not is_chosen else 0.0
        seconds = asked or share * max(use.action.duration, STEP)
        return UseObject(use, seconds, self.is_last, entry.time)

    def _choose(self, actor: Actor) -> Use | None:
        action, smart = actor.action, actor.objects.smart
        if action.subject >= 0:
            offers = smart[action.subject].actions if action.subject in smart else ()
            if 0 <= CHOSEN.of(action) < len(offers):
                return Use(action.subject, offers[CHOSEN.of(action)])
            return next((Use(action.subject, o) for o in offers if self._fits(actor, o)), None)
        positions, _ = actor.objects.knowledge.things(actor.index)
        away = np.linalg.norm(positions - actor.position, axis=1)
        uses = [Use(t, o) for t in smart for o in smart[t].actions if self._fits(actor, o)]
        known = [use for use in uses if use.thing == actor.held or np.isfinite(away[use.thing])]

        def order(use: Use) -> tuple[bool, bool, float]:
            free = actor.objects.slots.free(*use, actor.index)
            return use.thing != actor.held, not free, float(away[use.thing])

        return min(known, key=order, default=None)

    def _fits(self, actor: Actor, offer: Offer) -> bool:
        action = actor.action
        if name := OFFER.of(action):
            return plain(offer.name) == plain(name)
        return usage_of(offer).planned if action.verb == "USE" else offer.verb == action.verb

    def _plan(self, actor: Actor) -> tuple[Use, ...]:
        if not usage_of(self.use.action).planned:
            return (self.use,)
        planner, state = planner_for(actor)
        return planner.leading_to(state, self.use)

    def try_it(self, actor: Actor) -> Next:
        if actor.action.subject < 0:  # another may have taken the nearest
            self.use = self._choose(actor) or self.use
        thing = self.use.thing
        if actor.time >= self.deadline or not (thing == actor.held or actor.knows(thing)):
            return actor.fail(f"It found no way to use '{actor.situation.names[thing]}'.")
        if not (plan := self._plan(actor)):
            return self.call(Explore(), self.pause, only_while=self.has_no_plan)
        self.is_last = len(plan) == 1
        seconds = take_up_plan(actor, plan, actor.action.seconds)
        return self.call(UseObject(plan[0], seconds, self.is_last), self.take_stock)

    def has_no_plan(self, actor: Actor) -> bool:
        return not self._plan(actor)

    def take_stock(self, actor: Actor) -> Next:
        if self.ok and self.is_last:
            return True
        phases = actor.action.phases._replace(perform=nan)
        actor.actions.update(actor.run.id, state=State.APPROACHING, phases=phases)
        if actor.shunned.get(self.use, -inf) > actor.time + 30:
            return actor.fail(f"It found no way to use '{actor.situation.names[self.use.thing]}'.")
        return self.pause(actor)

    def pause(self, actor: Actor) -> Next:
        return self.wait(0.1, self.try_it)
