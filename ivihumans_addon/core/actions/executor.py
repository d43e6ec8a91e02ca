"""The executor: it starts actions, settles their claims on bodies, and runs their tasks."""

from collections.abc import Iterable
from math import inf, isnan
from typing import Any

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from ..world.conduct import Conduct, Disposition
from ..world.stage import Inputs
from . import claims, phases
from .action import FOR_GOOD, Action, BodyPart, Control, Phases, Setting, State
from .action_table import ActionTable, plain_parameters
from .actor import Actor, Thought
from .appearance import Appearance
from .bulk import BulkActions
from .crowd import joiners
from .joint import Invitations
from .parameters import DIRECTED, SPEED
from .record import action_records
from .registry import usage_of, verb_named, verbs
from .repeating import Repeats
from .run_state import RunState
from .scheduler import SOON, Scheduler
from .sitters import Sitters
from .smart_objects.index import SmartObjectIndex
from .task import Task
from .tasks.gesturing import Gesturing
from .verb import Target


def _aimed_at(at: int | Array) -> dict[str, Any]:
    point = isinstance(at, np.ndarray)
    return {"subject": -1, "points": at[None]} if point else {"subject": int(at), "points": None}


class Executor(ActionTable[Actor]):
    """It advances before the deciders in each step, and an action begins as it is started."""

    HISTORY = ("log", "begun")

    def __init__(self, situation: RunState) -> None:
        super().__init__(situation)
        count = len(situation.scenario.agents)
        self.begun: list[int] = []  # the ids of shown actions, as they began
        self.endings = np.zeros(count, np.int64)  # how many of each agent's actions have ended
        self.scheduler, self.bulk = Scheduler(self), BulkActions(count)
        self._invitations = Invitations(self)
        self._repeats = Repeats(self, self.scheduler, self.start)
        self._next_id = 0
        self._successors: dict[int, list[int]] = {}
        self._given: dict[int, Task] = {}  # for actions that have yet to begin
        self._freed: set[int] = set()  # agents whose legs may have come free in this step
        profiles = situation.scenario.sensing.profiles
        self.furnish(Conduct(dispositions=tuple(Disposition(each.name) for each in profiles)))

    def furnish(self, conduct: Conduct) -> None:
        """Before the first action: give the run its smart objects, and agents their profiles."""
        self.objects = SmartObjectIndex(self.situation, conduct, usage_of, self.start)
        self.appearance = Appearance(self.situation, self.log, self.objects.props)
        self.actors, self._sitters = {}, Sitters(self, self.scheduler, self.bulk)
        self._repeats.follow_journal()

    def actor(self, agent: int) -> Actor:
        if agent not in self.actors:
            self.actors[agent] = Actor(self, agent)
        return self.actors[agent]

    def of(self, agent: int) -> list[Action]:
        """What it is doing now, oldest first."""
        return [self.log[each] for each in self.actors[agent].runs] if agent in self.actors else []

    @property
    def busy(self) -> Array:
        """(a,) whether an action has each agent's legs."""
        return self.legs >= 0

    def is_settling(self, agent: int) -> bool:
        """Whether it is finishing a move onto or off a seat, which the next action waits for."""
        return agent in self.scheduler.moves

    # What deciders call.

    def start(self, action: Action, task: Task | None = None) -> int:
        """Returns its id. Whatever keeps it from being done is its `reason`, and no error.

        `task` replaces the verb's own, as for a timed Sit on a seat that offers nothing.
        """
        verb, number, times = verb_named(action.verb), self._next_id, Phases()
        if not (earlier := self._repeats.stand_in(action, task)):
            self._next_id += 1
        elif earlier.state == State.INTERRUPTED and not earlier.shown:
            number, times = earlier.id, Phases(*earlier.phases[:2])
            # The seconds of one that says when it begins are from then.
            done = 0.0 if action.at is None or isnan(times.perform) else action.at - times.perform
            action = action.but(seconds=verb.seconds_of(action) + done, at=earlier.at, delay=0.0)
        else:
            if earlier.shown and earlier.id in self.scheduler.runs:  # It may have been edited.
                self.end_at(earlier.id, earlier.phases.perform + verb.seconds_of(action))
            return earlier.id
        actors, other = action.actors, action.subject - self.situation.first_agent
        if len(actors) < len(verb.roles) and other >= 0 and not action.blends:
            actors = (*actors, other)
        self.log[number] = action.but(
            id=number,
            actors=tuple(map(int, actors)),
            parts=verb.parts_of(action) if action.parts is None else action.parts,
            seconds=min(verb.seconds_of(action), FOR_GOOD),
            parameters=plain_parameters(action.parameters),
            state=State.WAITING,
            reason="",
            phases=times,
            shown=False,
        )
        if task:
            self._given[number] = task
        if action.after in self.log and not self.status(action.after).is_over:
            self._successors.setdefault(action.after, []).append(number)
        else:
            self._begin_when_due(number)
        return number

    def start_each(self, action: Action, agents: Iterable[int]) -> list[int]:
        """Give an action to a crowd. Returns the ids for those who join in."""
        situation, members = self.situation, list(agents)
        first = action.but(at=situation.time) if action.at is None else action
        rows, delays = joiners(first, situation.bodies.ids[members], situation.seed)
        return [
            self.start(action.but(actors=(members[row],), delay=action.delay + delay))
            for row, delay in zip(rows.tolist(), delays.tolist(), strict=True)
        ]

    def stop(self, action: int) -> None:
        """Whoever was walking for it stands."""
        if not self.status(action).is_over:
            self._halt(action)
            self.finish(action, State.INTERRUPTED)

    def aim(self, action: int, at: int | Array) -> None:
        """Give an action another target, or the same one afresh."""
        aimed = self.update(action, **_aimed_at(at))
        if run := self.scheduler.runs.get(action):
            run.aimed_at = self.situation.time
            if aimed.parts and BodyPart.EYES in aimed.parts:
                self.gazes.aim(run.agent, action, at, claims=True)

    def amend(self, action: int, **parameters: Setting) -> None:
        self.update(
            action, parameters=plain_parameters({**self.log[action].parameters, **parameters})
        )
        if SPEED.name in parameters and (run := self.scheduler.runs.get(action)):
            self.actors[run.agent].set_pace(SPEED.of(self.log[action]))

    def look(
        self, agent: int, at: int | Array | None, by: str = "", rank: Control = Control.MIND
    ) -> None:
        """Keep the eyes on a subject or a (3,) point, until None: one LOOK that is aimed anew."""
        looks = (each for each in self.of(agent) if each.verb == "LOOK" and not each.blends)
        if (current := next(looks, None)) and current.rank > rank:
            return
        if at is None:
            if current:
                self.stop(current.id)
            return
        if current and current.rank == rank and current.seconds == FOR_GOOD:
            self.aim(current.id, at)
        elif self.situation.bodies.posture[agent] and not self.situation.repeats(agent):
            self.start(Action("LOOK", (agent,), seconds=inf, by=by, rank=rank, **_aimed_at(at)))

    def offers_to(self, agent: int) -> list[Action]:
        """The joint actions that wait for its answer."""
        return self._invitations.to(agent)

    def answer(self, action: int, agent: int, accepts: bool) -> None:
        self._invitations.answer(action, agent, accepts)

    def repeat(self, actions: Iterable[Action]) -> None:
        """Keep an earlier take's actions, and show its gestures to others at their own times."""
        self._next_id = self._repeats.add(actions, self._next_id)

    def stop_repeating(self, agent: int) -> None:
        if agent in self.actors:
            self._freed.add(agent)
        self._repeats.stop(agent)

    def left_off(self, agent: int) -> list[Action]:
        """What was under way as it stopped repeating a take, and has not yet been asked for."""
        return [self.log[each] for each in self._repeats.left_off.get(agent, ())]

    # What tasks call.

    def show(self, action: int) -> None:
        """Have its gesture begin."""
        self.log[action] = phases.shown(self.log[action], self.situation.time)
        if self.log[action].shown:
            self.announce(action)

    def announce(self, action: int) -> None:
        """Let others perceive a gesture."""
        self.begun.append(action)
        self.appearance.begin(self.log[action])

    def end_at(self, action: int, time: float) -> None:
        """Have a gesture end at another time. One that ends as it begins was never made."""
        self.log[action] = record = phases.ending_at(self.log[action], time)
        if run := self.scheduler.runs.get(action):
            self.scheduler.remind(action, min(run.wake, record.phases.end))

    # The steps of a run.

    def advance(self, inputs: Inputs) -> None:
        """Before the deciders: give a turn to every action that is due."""
        scheduler = self.scheduler
        self.objects.properties.step(inputs)
        self._repeats.begin_step()
        if scheduler.moves:
            self._freed.update(scheduler.finish_moves())
        for action in scheduler.due():
            if action in self._repeats.coming:
                self._repeats.show(action)
            if action in scheduler.runs:
                self._resume(action)
            elif self.status(action) == State.WAITING:
                self._begin_when_due(action)
        if scheduler.runs and not (posture := self.situation.bodies.posture).all():
            for action in self.legs[self.busy & (posture == 0)].tolist():
                self.finish(action, State.INTERRUPTED)
        if inputs.pieces or inputs.centres:
            self._sitters.unseat_from_deleted()

    def settle(self) -> None:
        """After the deciders."""
        self._invitations.answer_the_rest()
        freed, self._freed = sorted(self._freed), set()
        for actor in map(self.actor, freed):
            if self.legs[actor.index] >= 0 or self.is_settling(actor.index):
                continue
            if actor.seat:
                self._sitters.keep_or_rise(actor)
            else:
                self.situation.hold(actor.index, None)
        self.objects.step()
        if self.log:
            self.appearance.step()

    def heed_claims(self, agent: int) -> None:
        """A decider has claimed the agent or let it go. A lower one's action loses its legs."""
        action = self.legs.item(agent)
        if self.bulk.doing.item(agent) >= 0:
            self.bulk.stop(np.array([agent]), self.situation.time)
        if action >= 0 and claims.is_outranked(self.situation, self.log[action], agent):
            self.finish(action, State.INTERRUPTED)
        if agent in self.actors and self.actors[agent].seat:
            self._freed.add(agent)

    def records(self) -> dict[str, Array]:
        """What has yet to begin, and a gesture that was unmade, are left out."""
        moved = self.objects.placings.records() if self.objects.smart else {}
        records = action_records(
            action
            for action in self.log.values()
            if action.state != State.WAITING
            and action.reason != claims.REPEATS
            and not phases.is_unmade(action)
        )
        return moved | self.bulk.added_to(records, self._next_id)

    # From beginning to end.

    def _begin_when_due(self, number: int) -> None:
        action, now = self.log[number], self.situation.time
        if action.delay:
            since = now if action.at is None else max(action.at, now)
            action = self.update(number, at=since + action.delay, delay=0.0)
        if action.at is not None and action.at >= now + STEP - SOON:
            self.scheduler.remind(number, action.at - STEP + 3 * SOON)
            return
        if isnan(action.phases.approach):
            action = self.update(number, phases=Phases(now))
        if reason := claims.refusal(self, action, action.agent):
            self.finish(number, State.REFUSED, reason)
        elif reason := self._fault(action):
            self.finish(number, State.FAILED, reason)
        elif len(action.actors) > 1:
            self._invitations.make(action)
        else:
            self.launch(number)

    def _fault(self, action: Action) -> str:
        verb = verbs()[action.verb]
        if action.blends and len(verb.roles) > 1:  # one actor's gesture in a joint action
            return ""
        if len(set(action.actors)) != len(verb.roles):
            return f"{verb.label} needs {' and '.join(f'one {role}' for role in verb.roles)}."
        if verb.needs_target and len(action.actors) == 1 and action.subject < 0:
            places = verb.target & ~Target.SUBJECT
            if not places or action.points is None:
                return f"{verb.label} needs {'a target' if places else 'an object or an agent'}."
        return verb.hindrance(self.actor(action.agent), action) if verb.hindrance else ""

    def launch(self, number: int) -> None:
        """Take its actors' body parts from whatever has them, and give its task its first turn."""
        action, situation = self.update(number, state=State.APPROACHING), self.situation
        verb, actor = verbs()[action.verb], self.actor(action.agent)
        for agent in action.actors:
            for rival in claims.rivals(self, action, agent):
                self.finish(rival.id, State.INTERRUPTED)
            self.actor(agent).runs.append(number)
            if claims.takes_legs(action, agent):
                self.legs[agent] = number
                self.bulk.stop(np.array([agent]), situation.time)
                situation.hold(agent, action.rank)
        if action.parts and BodyPart.EYES in action.parts:
            self.gazes.aim(action.agent, number, action.target, claims=True)
        if claims.walks(action) and (SPEED.of(action) or action.rank > Control.CROWD):
            actor.set_pace(SPEED.of(action))
        own = None if action.blends and verb.gesture is not None else verb.task
        if own and action.subject >= 0 and DIRECTED in verb.parameters and DIRECTED.of(action):
            actor.be_sent_to(action.subject)
        task = self._given.pop(number, None) or (own or Gesturing)()
        self.scheduler.add(number, action.agent, task)
        if renewal := self.objects.journal.last.get((action.agent, "renew")):  # in a repeated take
            self.scheduler.runs[number].aimed_at = max(renewal.time, action.phases.approach)
        self._resume(number)

    def _resume(self, action: int) -> None:
        if outcome := self.scheduler.turn(action):
            self.finish(action, State.DONE)
        elif outcome is not None:
            self._halt(action)
            refused = self.scheduler.runs[action].refused
            self.finish(action, State.REFUSED if refused else State.FAILED)

    def _halt(self, action: int) -> None:
        for agent in self.log[action].actors:
            if self.legs[agent] == action:
                self.situation.journeys.halt(agent)

    def finish(self, number: int, state: State, reason: str = "") -> None:
        if self.status(number).is_over:
            return
        self._invitations.cancel(number)
        self._given.pop(number, None)
        ran, now = self.scheduler.abandon(number), self.situation.time
        self.log[number] = action = phases.ended(self.log[number], now, state, reason)
        if action.shown:
            self.appearance.end(action)
        if ran and claims.walks(action):
            self._relax(self.actors[action.agent], action)
        for agent in action.actors:
            self.endings[agent] += 1
            if ran and number in self.actor(agent).runs:
                self._let_go(agent, number)
        for successor in self._successors.pop(number, ()):
            self.scheduler.remind(successor, now)

    def _relax(self, actor: Actor, action: Action) -> None:
        if SPEED.of(action):
            actor.set_pace()
        if action.rank != Control.MIND and action.parent < 0:  # nobody else would clear it
            actor.hold_thought(Thought())

    def _let_go(self, agent: int, action: int) -> None:
        self.actors[agent].runs.remove(action)
        for with_claim in (False, True):
            self.gazes.aim(agent, action, None, with_claim)
        if self.legs[agent] == action:
            self.legs[agent] = -1
            self._freed.add(agent)
