"""The decider that follows a script, step by step."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from ...actions.action import Action, Setting, State
from ...actions.actor import Actor, Thought
from ...actions.crowd import joiners
from ...actions.registry import verbs
from ...actions.verb import Pin, Target
from ...world.clock import STEP
from ...world.conduct import After, Script, Step
from ...world.smart import BUSY
from .intention import Intention
from .pins import Timekeeper

BY = "script"
_PACE_EVERY = 4 * STEP
_AT_ONCE = 1e-6  # seconds of an action whose time is up, since 0 stands for the verb's own


def describe(step: Step) -> str:
    verb = step.verb.replace("_", " ").capitalize()
    return f'{verb} "{step.text}"' if step.verb == "SAY" else f"{verb} {step.title}".strip()


def action_of(step: Step, agent: int) -> Action:
    """For a gesture, the agent stands and turns to its target."""
    given = {"text": step.text, "name": step.text, "sound": step.sound, "speed": step.speed}
    settings = {name: value for name, value in given.items() if value}
    settings |= {"place": step.title, "stands": not step.meanwhile}
    settings |= {"in_turn": True} if step.pin is None else {}
    settings |= {} if step.facing is None else {"facing": step.facing}
    verb, points = verbs()[step.verb], step.points
    if points is not None and Target.CURVE not in verb.target:
        points = points[:1]
    parameters = verb.taken_from({**settings, **step.parameters})
    actors = (agent,) if step.partner < 0 else (agent, step.partner)
    action = Action(step.verb, actors, step.subject, points, step.seconds, parameters, by=BY)
    return replace(action, share=step.share, spread=step.spread)


def _performed(action: Action) -> float:
    """The seconds of its own that it has had, which the way to it is no part of."""
    seconds = action.phases.end - action.phases.perform
    return seconds if seconds > 0 else _AT_ONCE


class Reading(Intention):
    """One agent's way through its script. An interrupted step is taken up where it was left."""

    def __init__(
        self, actor: Actor, script: Script, rank: int, others: Mapping[int, "Reading"]
    ) -> None:
        """`others` has every agent's, for the steps that wait for another's."""
        super().__init__(actor, rank)
        self._others, self._passed = others, 0  # steps that are over, in all its rounds
        self._steps, self._repeats = script.steps, script.repeats
        self._timekeeper = Timekeeper(actor, script.steps)
        self.number = 0  # of the present step
        self._began = actor.time + actor.situation.scenario.agents[actor.index].delay  # that step
        self._spent = 0.0  # seconds of this step
        self._progress: Mapping[str, Setting] = {}  # its parameters, as they were left
        self._waited = False  # for the step's pinned time
        self._biding = False  # the action under way is that wait
        self._wraps = self._busy = False
        actor.objects.journal.on("step", lambda _, __, n: self._go_to_step(n), actor.index)
        actor.objects.journal.on("spent", lambda _, __, *spent: self._spend(*spent), actor.index)

    def _spend(self, seconds: float, waited: bool) -> None:
        if (seconds, waited) != (self._spent, self._waited):
            self._spent, self._waited = seconds, waited
            self.actor.objects.journal.note(self.actor.index, "spent", -1, seconds, waited)

    def choose(self) -> Action | float | None:
        if self.number >= len(self._steps):
            return None
        if self._wraps:  # lest a script that takes no time go round for ever
            self._wraps = False
            return 0.0
        actor, step = self.actor, self._steps[self.number]
        plan = tuple(map(describe, self._steps[self.number :][:6]))
        self.take_charge()
        actor.hold_thought(Thought("its script", f"step {self.number + 1}", plan[0], plan))
        if step.after and not self._may_follow(step.after):
            return 0.0
        self._be_busy(step.busy)
        if (lateness := self._lateness(step)) is None:
            return self._pass_on()
        if step.subject >= 0 and step.verb != "BEHAVIOUR":
            actor.be_sent_to(step.subject)
        if actor.has_left_off and not (
            self._spent or step.after or actor.actions.left_off(actor.index)
        ):
            # A take of format 1 has no action to carry on.
            self._spent = max(actor.situation.repeats_until.item(actor.index) - self._began, 0.0)
        seconds = 0.0 if self._waited else max(self._timekeeper.wait_before(self.number), 0.0)
        at = actor.time if seconds else None  # as the seconds are from now
        if not (self._waited or step.meanwhile or self._spent):
            seconds += lateness
        if seconds > 0:
            self._biding = True
            return Action("WAIT", (actor.index,), seconds=seconds, at=at, by=BY)
        if step.meanwhile:
            actor.actions.start(replace(action_of(step, actor.index), delay=lateness))
            return self._pass_on()
        return self._action(step)

    def _be_busy(self, busy: bool) -> None:
        if busy != self._busy:
            self._busy = busy
            self.actor.objects.properties.put(self.actor.subject, BUSY, float(busy))

    def _may_follow(self, after: After) -> bool:
        """Scripts that both repeat keep in step, round for round."""
        rounds = self._passed // len(self._steps)
        others = (self._others[agent] for agent in after.agents if agent in self._others)
        return all(other.has_done(after.number, rounds) for other in others)

    def has_done(self, number: int, rounds: int) -> bool:
        needed = rounds * self._repeats * len(self._steps) + min(number + 1, len(self._steps))
        return self._passed >= needed or self.actor.has_left

    def _lateness(self, step: Step) -> float | None:
        """Seconds by which this member of a crowd begins after the first. None if it sits out."""
        if step.share >= 1 and not step.spread:
            return 0.0
        situation, agent = self.actor.situation, self.actor.index
        drawn = replace(action_of(step, agent), tag=str(self._passed))
        _, delays = joiners(drawn, situation.bodies.ids[[agent]], situation.seed)
        return next(iter(delays.tolist()), None)

    def _pass_on(self) -> Action | float | None:
        self._next_step()
        return self.choose()

    def _action(self, step: Step) -> Action:
        keeper, verb = self._timekeeper, verbs()[step.verb]
        action = action_of(step, self.actor.index)
        parameters = {**self._progress, **action.parameters}
        if verb.pin == Pin.ARRIVAL:
            if step.points is not None and Target.CURVE not in verb.target:
                passes = keeper.passes(self.number)
                reach = step.radius if passes or step.verb == "LEAVE" else 0.1
                parameters |= verb.taken_from({"distance": reach, "stops": not passes})
                action = replace(action, points=keeper.spot(step)[None])
            keeper.keep(self.number)
        elif verb.pin == Pin.END:
            seconds = verb.seconds_of(action) - self._spent
            if step.pin is not None and keeper.pins_count:
                seconds, action = step.pin - self.actor.time, replace(action, at=self.actor.time)
            action = replace(action, seconds=max(seconds, _AT_ONCE))
        return replace(action, parameters=parameters)

    def review(self, action: Action) -> float:
        actor = self.actor
        if self._timekeeper.number is None:
            return inf
        if not actor.objects.doors.waiting[actor.index] and (speed := self._timekeeper.pace()):
            actor.actions.amend(action.id, speed=speed)
        return _PACE_EVERY

    def ended(self, action: Action) -> None:
        actor, interrupted = self.actor, action.state == State.INTERRUPTED
        self._timekeeper.stop_keeping(arrived=not interrupted)
        biding, self._biding = self._biding, False
        if biding:
            self._spend(self._spent, not interrupted)
            return
        self._spend(self._spent + interrupted * _performed(action), False)
        if interrupted:
            self._progress = {n: v for n, v in action.parameters.items() if n != "speed"}
            return
        if action.state != State.DONE:
            step = describe(self._steps[self.number])
            actor.situation.report(
                f"Agent '{actor.name}' could not do step {self.number + 1}, {step}, "
                f"and went on to the next. {action.reason}".strip()
            )
        elif actor.has_left:
            return  # it does the step again if it comes back in
        self._next_step()

    def _next_step(self) -> None:
        self._go_to_step((self.number + 1) % len(self._steps) if self._repeats else self.number + 1)
        self.actor.objects.journal.note(self.actor.index, "step", -1, self.number)
        self._wraps = self.number == 0

    def _go_to_step(self, number: int) -> None:
        self.number, self._spent, self._waited, self._progress = number, 0.0, False, {}
        self._be_busy(False)
        self._began, self._passed = self.actor.time, self._passed + 1
        if number == 0:
            self._timekeeper.pins_count = False
