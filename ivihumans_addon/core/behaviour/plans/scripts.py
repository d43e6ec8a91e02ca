"""Following a direct script, step by step."""

from itertools import pairwise
from math import inf

import numpy as np

from ...arrays import Array
from ...geometry import bearing, level_distance
from ...journeys.journeys import Status
from ...navigation.following import clear_length
from ...navigation.locating import on_ground
from ...world.conduct import Script, Step, Verb
from ...world.smart import OfferKind, plain
from .actor import Actor, Doing, Thought
from .extensions import BEHAVIOURS, run_extension
from .needs import begin, planner_for
from .performing import drop, stay_at
from .pins import ARRIVING, LASTING, Timekeeper
from .planner import Use
from .roaming import explore, wander
from .seating import rise
from .walking import WAIST, arrival, face, ground_near, leave, pursue, walk

_TRYING = 120.0  # seconds after which a step that cannot be done is passed over
_FOLLOWING = 1.3  # metres behind


def describe(step: Step) -> str:
    verb = step.verb.name.replace("_", " ").capitalize()
    return f'{verb} "{step.text}"' if step.verb == Verb.SAY else f"{verb} {step.title}".strip()


class Reading:
    """One agent's way through its script. An interrupted step is taken up where it was left."""

    def __init__(self, actor: Actor, script: Script) -> None:
        self._actor, self._steps, self._repeats = actor, script.steps, script.repeats
        self.timekeeper = Timekeeper(actor, script.steps)
        self._spent = 0.0  # seconds of this step
        self._passed = 0  # points of its curve

    def take_up_from(self, seconds: float) -> None:
        """After a replay, which has spent this long on the present step."""
        self._spent = seconds

    def run(self) -> Doing:
        actor = self._actor
        actor.take_charge()
        while actor.step_number < len(self._steps):
            number, began = actor.step_number, actor.time
            step, plan = self._steps[number], tuple(map(describe, self._steps[number:][:6]))
            actor.hold_thought(Thought("its script", f"step {number + 1}", plan[0], plan))
            actor.set_pace(step.speed)
            try:
                done = yield from self._do(number, step)
            finally:
                self._spent += actor.time - began
                actor.look(None)
            if not done:
                actor.situation.report(
                    f"Agent '{actor.name}' could not do step {number + 1}, {describe(step)}, "
                    "and went on to the next."
                )
            self._spent, self._passed = 0.0, 0
            actor.step_number = (number + 1) % len(self._steps) if self._repeats else number + 1
            actor.commons.journal.note(actor.index, "step", -1, actor.step_number)
            if actor.step_number == 0:
                self.timekeeper.pins_count = False
                yield 0.0
        return True

    def _do(self, number: int, step: Step) -> Doing:
        actor, situation = self._actor, self._actor.situation
        if step.subject >= 0 and step.verb != Verb.BEHAVIOUR:
            position = situation.position_of(step.subject)
            actor.commons.knowledge.tell(actor.index, step.subject, position, "was sent to")
        pin = step.pin if self.timekeeper.pins_count else None
        if step.verb in ARRIVING:
            yield from self.timekeeper.bide(number)
            with self.timekeeper.keeping(number):
                return (yield from self._travel(step))
        if step.verb in LASTING:
            seconds = step.seconds or (0.0 if step.verb in (Verb.WAIT, Verb.LOOK_AT) else inf)
            self.timekeeper.arrive(number)
            return (
                yield from self._last(
                    step, actor.time + seconds - self._spent if pin is None else pin
                )
            )
        self.timekeeper.arrive(number)
        if not actor.seat and (pin is not None or step.verb != Verb.DROP):
            situation.journeys.halt(actor.index)
        if pin is not None:
            yield pin - actor.time
        if step.verb == Verb.DROP:
            drop(actor)
        elif step.verb == Verb.SAY:
            yield from self._say(step)
        else:
            return (yield from run_extension(actor, BEHAVIOURS, step.text, step.subject))
        return True

    def _say(self, step: Step) -> Doing:
        actor = self._actor
        yield from self._turn_to(step)
        given = actor.show("SAY", step.seconds, text=step.text, sound=step.sound)
        try:
            yield step.seconds
        finally:
            actor.situation.actions.stop(given)
        return True

    def _turn_to(self, step: Step) -> Doing:
        actor = self._actor
        if step.subject < 0 and step.points is None:
            return True
        at = actor.situation.position_of(step.subject) if step.points is None else step.points[0]
        if np.isnan(at[0]):
            return False
        actor.look(step.subject if step.points is None else at)
        if not actor.seat:
            actor.situation.journeys.halt(actor.index, bearing(actor.position, at))
        yield 0.0
        return True

    def _last(self, step: Step, until: float) -> Doing:
        actor = self._actor
        if step.verb == Verb.FOLLOW:
            yield from pursue(actor, step.subject, _FOLLOWING, until, stays=True, directed=True)
            return True
        while step.verb == Verb.WANDER and actor.time < until:
            yield from wander(actor, None if until == inf else lambda: actor.time < until)
        if not actor.seat and actor.situation.journeys.status[actor.index] == Status.UNDER_WAY:
            actor.situation.journeys.halt(actor.index)
        if step.verb == Verb.LOOK_AT and not (yield from self._turn_to(step)):
            return False
        yield until - actor.time
        return True

    def _travel(self, step: Step) -> Doing:
        actor = self._actor
        if step.verb == Verb.LEAVE and step.points is None:
            return (yield from leave(actor))
        if step.verb == Verb.USE:
            return (yield from self.use(step))
        if step.verb == Verb.FOLLOW_CURVE:
            return (yield from self._follow_curve(step))
        if step.points is None:
            arrived = yield from self._go_to_subject(step.subject)
        else:
            spot = ground_near(actor, self.timekeeper.spot(step) + WAIST, step.radius + 1)
            passes = self.timekeeper.passes(actor.step_number)
            reach = step.radius if passes or step.verb == Verb.LEAVE else 0.1
            arrived = spot is not None and (
                yield from walk(actor, spot, reach, step.facing, stops=not passes, patience=inf)
            )
        if arrived and step.verb == Verb.LEAVE:
            return (yield from leave(actor))
        if arrived:
            actor.situation.log(actor.index, "arrived", step.title)
        return arrived

    def _go_to_subject(self, subject: int) -> Doing:
        actor = self._actor
        if subject >= actor.situation.first_agent:
            return (yield from pursue(actor, subject, 1.0, inf, directed=True))
        if actor.commons.is_gone(subject):
            return False
        point = actor.commons.stances.nearest_point(subject, actor.position + np.array([0, 0, 1]))
        spot = actor.commons.stances.beside(actor.index, subject, point)
        spot = ground_near(actor, point, 4.0) if spot is None else spot
        if spot is None or not (yield from walk(actor, spot, 0.1, patience=inf)):
            return False
        return (yield from face(actor, bearing(actor.position, point)))

    def _follow_curve(self, step: Step) -> Doing:
        actor = self._actor
        assert step.points is not None
        yield from rise(actor)
        points = self._on_ground(step.points[self._passed :])
        if points is None:
            return False
        actor.situation.journeys.follow(actor.index, points)
        curve = step.points

        def note_progress() -> bool:
            window = curve[self._passed : self._passed + 12]
            self._passed += int(np.argmin(np.linalg.norm(window - actor.position, axis=1)))
            return True

        arrived = yield from arrival(actor, note_progress, inf)
        if arrived:
            actor.situation.log(actor.index, "arrived", step.title)
        return arrived

    def _on_ground(self, curve: Array) -> Array | None:
        """The way to a curve and along it, round whatever it is drawn through."""
        actor = self._actor
        router = actor.situation.obstacles.router(actor.index)
        regions, points = on_ground(router.surface, curve, 0.1, 2.0)
        way = []
        for start, end in pairwise([actor.position.copy(), *points[regions >= 0]]):
            if (
                level_distance(start, end) < 1.0
                and clear_length(router.surface, np.array([start, end])) == inf
            ):
                way.append(end[None])
            elif (detour := router.path(start, end)) is not None:
                way.append(detour[1:])
            else:
                return None
        return np.concatenate(way) if way else None

    def use(self, step: Step) -> Doing:
        """Whatever its preconditions call for is planned and done first."""
        actor, deadline = self._actor, self._actor.time + _TRYING
        smart = actor.commons.conduct.objects.get(step.subject)
        actions = smart.actions if smart else ()
        named = [each for each in actions if plain(each.name) == plain(step.text)]
        ordinary = [
            each for each in actions if each.kind != OfferKind.WAIT_IN_LINE and not step.text
        ]
        if not (named or ordinary):
            return False
        use = Use(step.subject, (named or ordinary)[0])
        # It may have been interrupted when it had all but done this.
        if use.action.kind == OfferKind.PICK_UP and actor.held == use.thing:
            return True
        if use.action.kind == OfferKind.SIT and actor.seat and actor.seat.key[0] == use.thing:
            until = actor.situation.actions[actor.seat.sitting].phases.perform
            until += step.seconds or use.action.duration
            actor.commons.apply(actor.index, *use)
            return (yield from stay_at(actor, use.thing, until))

        def plan() -> tuple[Use, ...]:
            planner, state = planner_for(actor)
            return planner.leading_to(state, use)

        actor.shunned.pop(use, None)
        while actor.time < deadline and (use.thing == actor.held or actor.knows(use.thing)):
            if not (chain := plan()):
                yield from explore(actor, lambda: not plan())
            elif (yield from begin(actor, chain, step.seconds)) and len(chain) == 1:
                return True
            elif actor.shunned.get(use, -inf) > actor.time + 30:
                return False
            yield 0.1
        return False
