"""Doing an offer at its berth: the motion, the time that it takes, and its effects."""

from dataclasses import dataclass, replace

import numpy as np

from ...world.clock import STEP
from ..action import FOR_GOOD, Action
from ..actor import Actor
from ..aiming import with_aim
from ..registry import usage_of, verbs
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..usage import Berth, Usage
from ..verb import Target
from .extensions import Extended
from .parts import DoPart
from .walking import POLL

_CHATTER = 0.6  # of the time, for which someone who talks to an object does so


@dataclass(eq=False)
class StayAt(Task):
    """It fails as soon as the thing is deleted."""

    thing: int
    until: float

    def begin(self, actor: Actor) -> Next:
        if actor.objects.is_gone(self.thing):
            actor.objects.report_deleted(actor.index, self.thing)
            return actor.fail(f"'{actor.situation.names[self.thing]}' is gone.")
        if actor.time >= self.until:
            return True
        return self.wait(min(POLL, self.until - actor.time), self.begin)


@dataclass(eq=False)
class Perform(Task):
    """Its motion may be any verb, which is done with the object as its target."""

    use: Use
    berth: Berth
    seconds: float
    gesture: int = -1
    began: float | None = None

    def begin(self, actor: Actor) -> Next:
        thing, offer = self.use
        self.seconds = self.seconds or actor.about(offer.duration)
        if offer.script:
            self.note_use(actor)
            return self.call(Extended("action", offer.script, thing), self.after_script)
        return self.act_out(actor)

    def after_script(self, actor: Actor) -> Next:
        if not self.ok:
            actor.shunned[self.use] = actor.time + 60.0
        return self.finish(actor)

    def act_out(self, actor: Actor) -> Next:
        offer = self.use.action
        name = offer.motion if verbs()[offer.verb].usage else offer.verb
        verb = verbs().get(name)
        # A verb that objects offer lends only its gesture, as the eating at a table.
        if verb and (verb.gesture is None or (verb.task and not verb.usage)):
            self.note_use(actor)
            return self.call(DoPart(self._part(actor, name)), self.finish)
        if name:
            self._make_gesture(actor, self._part(actor, name))
        return self.stay(actor)

    def _part(self, actor: Actor, name: str) -> Action:
        (thing, offer), verb = self.use, verbs()[name]
        left = actor.held >= 0 and actor.held != thing  # since the right is full
        given = {"hand": int(not left), **({"name": offer.clip} if offer.clip else {})}
        subject = thing if Target.THING in verb.target else -1
        parameters = verb.taken_from({**given, **offer.parameters})
        part = Action(name, (actor.index,), subject, None, self.seconds, parameters)
        return with_aim(part, offer.aim)

    def _make_gesture(self, actor: Actor, action: Action) -> None:
        verb = verbs()[action.verb]
        aimed = verb.aims and action.subject not in (-1, actor.held)
        has_own_aim = self.use.action.aim is not None
        if verb.needs_target and not (aimed or has_own_aim):
            return
        if verb.loudness:
            seconds = 0.0 if action.parameters.get("text") else _CHATTER * self.seconds
        else:
            own = verb.seconds_of(replace(action, seconds=0.0))
            seconds = self.seconds if verb.sustained or not own else min(self.seconds, 2.5)
        if (since := self.berth.since) is not None and since + seconds <= actor.time:
            return
        points = self.berth.point[None] if aimed else None
        gesture = action if has_own_aim else replace(action, subject=-1, points=points)
        gesture = replace(gesture, seconds=seconds)
        self.gesture = actor.actions.start_part(actor.run.id, gesture, blends=True)

    def note_use(self, actor: Actor) -> float:
        """So that it can be carried on from any frame. Returns when it began."""
        (thing, offer), objects = self.use, actor.objects
        self.began = actor.time if self.berth.since is None else self.berth.since
        if self.berth.since is None:
            number, middle = (
                objects.smart[thing].actions.index(offer),
                actor.situation.position_of(thing),
            )
            share = min(self.seconds, FOR_GOOD) / max(offer.duration, STEP)
            objects.journal.note(actor.index, "use", thing, number, share, *np.nan_to_num(middle))
        return self.began

    def stay(self, actor: Actor) -> Next:
        return self.call(StayAt(self.use.thing, self.note_use(actor) + self.seconds), self.finish)

    def finish(self, actor: Actor) -> Next:
        if self.ok:
            actor.objects.apply(actor.index, *self.use)
            actor.objects.log(actor.index, usage_of(self.use.action).event, self.use.thing)
        return self.ok

    def close(self, actor: Actor) -> None:
        if self.began is not None:
            actor.objects.journal.note(actor.index, "used")
        if self.gesture >= 0:
            actor.actions.stop(self.gesture)


class PlainUsage(Usage):
    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return Perform(use, berth, seconds)
