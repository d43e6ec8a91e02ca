"""The executor: it starts actions, settles their claims on bodies, and runs their tasks."""

from collections.abc import Iterable
from dataclasses import replace
from heapq import heappop, heappush
from math import inf, isnan, nan
from typing import Any

import numpy as np

from ..arrays import Array
from ..journeys.journeys import Status
from ..world.clock import STEP
from ..world.conduct import Conduct, Disposition
from ..world.stage import Inputs
from .action import FOR_GOOD, Action, BodyPart, Control, Phases, Setting, State
from .actor import Actor, Thought
from .appearance import Appearance
from .crowd import joiners
from .gazes import Gazes
from .parameters import DIRECTED, SPEED
from .record import action_records
from .registry import verb_named, verbs
from .sitters import Sitters
from .situation import Situation
from .smart_objects.index import SmartObjectIndex
from .task import Run, Task
from .tasks.gesturing import Gesturing
from .tasks.repeating import Repeating

_ANSWERING = 3.0  # seconds for which an offer to someone who is otherwise directed stays open
_SOON = 1e-9
_REPEATS = "The agent repeats an earlier take."  # whose own actions stand for these


def _aimed_at(at: int | Array) -> dict[str, Any]:
    point = isinstance(at, np.ndarray)
    return {"subject": -1, "points": at[None]} if point else {"subject": int(at), "points": None}


class Executor:
    """It advances before the deciders in each step, and an action begins as it is started."""

    HISTORY = ("log", "begun")

    def __init__(self, situation: Situation) -> None:
        self.situation, count = situation, len(situation.scenario.agents)
        self.log: dict[int, Action] = {}
        self.begun: list[int] = []  # the ids of shown actions, as they began
        self.endings = np.zeros(count, np.int64)  # how many of each agent's actions have ended
        self.legs = np.full(count, -1, np.int64)  # the action that has each agent's legs
        self.travelling = np.full(count, -1, np.int64)  # the action that each one's arrival wakes
        self.gazes, self.appearance = Gazes(situation), Appearance(situation)
        self._next_id = 0
        self._runs: dict[int, Run] = {}
        self._due: list[tuple[float, int]] = []  # a heap of times and ids
        self._successors: dict[int, list[int]] = {}
        self._given: dict[int, Task] = {}  # for actions that have yet to begin
        self._unanswered: dict[int, set[int]] = {}  # the agents that each offer waits for
        self._repeated: set[int] = set()  # recorded gestures that have yet to be shown again
        self._recorded: dict[int, list[int]] = {}  # the actions of each agent that repeats a take
        self._freed: set[int] = set()  # agents whose legs may have come free in this step
        self._moves: dict[int, Run] = {}  # onto or off a seat, left over from interrupted actions
        profiles = situation.scenario.sensing.profiles
        self.furnish(Conduct(dispositions=tuple(Disposition(each.name) for each in profiles)))

    def furnish(self, conduct: Conduct) -> None:
        """Before the first action: give the run its smart objects, and agents their profiles."""
        self.objects = SmartObjectIndex(self.situation, conduct)
        self.actors: dict[int, Actor] = {}
        self._sitters = Sitters(self)
        self.objects.journal.on("thought", self._repeat_thought)

    def __getitem__(self, action: int) -> Action:
        return self.log[action]

    def status(self, action: int) -> State:
        return self.log[action].state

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
        return agent in self._moves

    # What deciders call.

    def start(self, action: Action, task: Task | None = None) -> int:
        """Returns its id. `task` replaces the verb's own, for a feature that has its own state."""
        verb, number = verb_named(action.verb), self._next_id
        self._next_id += 1
        actors, other = action.actors, action.subject - self.situation.first_agent
        if len(actors) < len(verb.roles) and other >= 0:
            actors = (*actors, other)
        self.log[number] = replace(
            action,
            id=number,
            actors=tuple(map(int, actors)),
            parts=verb.parts_of(action) if action.parts is None else action.parts,
            seconds=min(verb.seconds_of(action), FOR_GOOD),
            parameters={name: each for name, each in action.parameters.items() if each == each},
            state=State.WAITING,
            reason="",
            phases=Phases(),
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
        first = replace(action, at=situation.time) if action.at is None else action
        rows, delays = joiners(first, situation.bodies.ids[members], situation.seed)
        return [
            self.start(replace(action, actors=(members[row],), delay=action.delay + delay))
            for row, delay in zip(rows.tolist(), delays.tolist(), strict=True)
        ]

    def stop(self, action: int) -> None:
        """Whoever was walking for it stands."""
        if not self.status(action).is_over:
            self._halt(action)
            self._finish(action, State.INTERRUPTED)

    def aim(self, action: int, at: int | Array) -> None:
        """Give an action another target, or the same one afresh."""
        aimed = self.update(action, **_aimed_at(at))
        if run := self._runs.get(action):
            run.aimed_at = self.situation.time
            if aimed.parts and BodyPart.EYES in aimed.parts:
                self.gazes.aim(run.agent, action, at, claims=True)

    def amend(self, action: int, **parameters: Setting) -> None:
        self.update(action, parameters={**self.log[action].parameters, **parameters})
        if SPEED.name in parameters and (run := self._runs.get(action)):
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
        return [self.log[each] for each, asked in self._unanswered.items() if agent in asked]

    def answer(self, action: int, agent: int, accepts: bool) -> None:
        """It begins once all have accepted."""
        if agent not in (asked := self._unanswered.get(action, ())):
            return
        self._unanswered[action] = asked = set(asked) - {agent}
        if not accepts:
            self._finish(action, State.REFUSED, f"'{self.situation.name_of(agent)}' refused.")
        elif not asked:
            del self._unanswered[action]
            self._take_bodies(action)

    def repeat(self, actions: Iterable[Action]) -> None:
        """Keep an earlier take's actions, and show its gestures to others at their own times."""
        first = self._next_id
        for action in actions:
            links = {name: getattr(action, name) for name in ("id", "parent", "after")}
            again = replace(action, **{n: first + i for n, i in links.items() if i >= 0})
            self.log[again.id], self._next_id = again, max(self._next_id, again.id + 1)
            self._recorded.setdefault(again.agent, []).append(again.id)
            if again.shown:
                self._repeated.add(again.id)
                heappush(self._due, (again.phases.approach, again.id))

    def stop_repeating(self, agent: int) -> None:
        """Its recorded actions end here, but for a gesture under way, which plays out."""
        now = self.situation.time
        if actor := self.actors.get(agent):
            actor.release_slots()
            self._sitters.take_up(actor)
            self._freed.add(agent)
        for action in map(self.__getitem__, self._recorded.pop(agent, ())):
            if action.id in self._runs:
                continue
            if action.phases.approach >= now:
                self._repeated.discard(action.id)
                self.update(action.id, state=State.REFUSED, reason=_REPEATS, shown=False)
            elif not action.shown and not action.phases.end <= now:
                times = (time if time < now else nan for time in action.phases[:3])
                self.update(action.id, state=State.INTERRUPTED, phases=Phases(*times, now))

    def _repeat_thought(self, agent: int, _subject: int, *parts: Any) -> None:
        self.actor(agent).thought = Thought(*parts[:3], tuple(parts[3]))

    def _show_again(self, number: int) -> None:
        self._repeated.remove(number)
        action = self.update(number, state=State.PERFORMING)
        self.actor(action.agent).runs.append(number)
        self._runs[number] = run = Run(number, action.agent, [Repeating()], self.situation.time)
        self._resume(run)

    # What tasks call.

    def update(self, action: int, **fields: Any) -> Action:
        self.log[action] = updated = replace(self.log[action], **fields)
        return updated

    def start_part(self, whole: int, part: Action, blends: bool = False) -> int:
        """It claims nothing, as the whole has."""
        by, rank = self.log[whole].by, self.log[whole].rank
        return self.start(replace(part, parent=whole, by=by, rank=rank, blends=blends))

    def perform(self, action: int) -> None:
        if self.status(action) == State.APPROACHING:
            phases = self.log[action].phases._replace(perform=self.situation.time)
            self.update(action, state=State.PERFORMING, phases=phases)

    def show(self, action: int) -> None:
        """Have its gesture begin: at its own time, if it was not kept waiting."""
        record = self.log[action]
        start = self.situation.time
        if record.at is not None:
            start = max(record.at, start) if record.after >= 0 else record.at
        # A gaze that an action holds is in the tracks already.
        posed = record.blends or not BodyPart.EYES & (record.parts or 0)
        shown = posed and verbs()[record.verb].gesture is not None
        phases = record.phases._replace(perform=start)
        phases = self._ending(record, phases, start + record.seconds)
        self.update(action, state=State.PERFORMING, phases=phases, shown=shown)
        if shown:
            self.announce(action)

    def announce(self, action: int) -> None:
        """Let others perceive a gesture."""
        self.begun.append(action)
        self.appearance.begin(self.log[action])

    def end_at(self, action: int, time: float) -> None:
        """Have a gesture end at another time. One that ends as it begins was never made."""
        record = self.log[action]
        _, start, _, end = record.phases
        time, points = max(time, start), record.points
        if points is not None and len(points) > 1 and time < end:
            points = points[: round((len(points) - 1) * (time - start) / (end - start)) + 1]
        self.update(action, phases=self._ending(record, record.phases, time), points=points)
        if run := self._runs.get(action):
            self._sleep(run, min(run.wake, time))

    def withdraw(self, action: int) -> None:
        """Unmake a gesture, which turns out to have been the start of another."""
        self.end_at(action, -inf)
        self.stop(action)

    @staticmethod
    def _ending(action: Action, phases: Phases, end: float) -> Phases:
        fade = min(verbs()[action.verb].release, (end - phases.perform) / 2)
        return Phases(phases.approach, phases.perform, end - fade, end)

    # The steps of a run.

    def advance(self, inputs: Inputs) -> None:
        """Before the deciders: give a turn to every action that is due."""
        now = self.situation.time
        self.objects.properties.step(inputs)
        for run in list(self._moves.values()):
            self._finish_move(run)
        self._wake_travellers()
        while self._due and self._due[0][0] <= now + _SOON:
            due: set[int] = set()
            while self._due and self._due[0][0] <= now + _SOON:
                due.add(heappop(self._due)[1])
            for action in sorted(due, key=lambda each: (self.log[each].agent, each)):
                if action in self._repeated:
                    self._show_again(action)
                elif self.status(action) == State.WAITING:
                    self._begin_when_due(action)
                elif (run := self._runs.get(action)) and run.wake <= now + _SOON:
                    self._resume(run)
        if self._runs:
            for action in self.legs[self.busy & (self.situation.bodies.posture == 0)].tolist():
                if action in self._runs:
                    self._finish(action, State.INTERRUPTED)
        if inputs.pieces or inputs.centres:
            self._sitters.unseat_from_deleted()

    def _wake_travellers(self) -> None:
        if self._runs and len(agents := np.flatnonzero(self.travelling >= 0)):
            status = self.situation.journeys.status[agents]
            ended = agents[(status != Status.UNDER_WAY) & (status != Status.HELD_UP)]
            for action in self.travelling[ended].tolist():
                self._sleep(self._runs[action], self.situation.time)

    def _finish_move(self, run: Run) -> None:
        if run.wake <= self.situation.time + _SOON:
            result = self._turn(run)
            if isinstance(result, float):
                run.wake = self.situation.time + result
            else:
                del self._moves[run.agent]
                self._freed.add(run.agent)

    def settle(self) -> None:
        """After the deciders."""
        for action in list(self._unanswered):
            self._answer_for_them(action)
        freed, self._freed = sorted(self._freed), set()
        for actor in map(self.actor, freed):
            if self.legs[actor.index] >= 0 or actor.index in self._moves:
                continue
            if actor.seat:
                self._sitters.keep_or_rise(actor)
            else:
                self.situation.hold(actor.index, None)
        self.objects.step()
        self.appearance.step()

    def heed_claims(self, agent: int) -> None:
        """A decider has claimed the agent or let it go. A lower one's action loses its legs."""
        action = int(self.legs[agent])
        if action >= 0 and self.situation.deciding[agent] >> self.log[action].rank > 1:
            self._finish(action, State.INTERRUPTED)
        if agent in self.actors and self.actors[agent].seat:
            self._freed.add(agent)

    def records(self) -> dict[str, Array]:
        """What has yet to begin, and a gesture that was unmade, are left out."""
        moved = self.objects.placings.records() if self.objects.smart else {}
        return moved | action_records(
            action
            for action in self.log.values()
            if action.state != State.WAITING
            and (action.state != State.REFUSED or action.reason != _REPEATS)
            and not (action.shown and action.phases.end <= action.phases.perform)
        )

    # Beginning.

    def _begin_when_due(self, number: int) -> None:
        action, situation = self.log[number], self.situation
        if action.delay:
            since = situation.time if action.at is None else max(action.at, situation.time)
            action = self.update(number, at=since + action.delay, delay=0.0)
        if action.at is not None and action.at >= situation.time + STEP - _SOON:
            heappush(self._due, (action.at - STEP + 3 * _SOON, number))
            return
        self.update(number, phases=Phases(situation.time))
        verb = verbs()[action.verb]
        if len(set(action.actors)) != len(verb.roles):
            roles = " and ".join(f"one {role}" for role in verb.roles)
            self._finish(number, State.FAILED, f"{verb.label} needs {roles}.")
        elif verb.needs_target and action.target is None and len(action.actors) == 1:
            self._finish(number, State.FAILED, f"{verb.label} needs a target.")
        elif reason := self._hindrance(action, action.agent):
            self._finish(number, State.REFUSED, reason)
        elif verb.hindrance and (reason := verb.hindrance(self.actor(action.agent), action)):
            self._finish(number, State.FAILED, reason)
        elif len(action.actors) > 1:
            self.update(number, state=State.OFFERED)
            self._unanswered[number] = set(action.actors[1:])
        else:
            self._take_bodies(number)

    def _hindrance(self, action: Action, agent: int) -> str:
        situation = self.situation
        if situation.repeats(agent):
            return _REPEATS
        if not situation.bodies.posture[agent]:
            return f"'{situation.name_of(agent)}' is not in the scene."
        directed = self._takes_legs(action) and situation.deciding[agent] >> action.rank > 1
        if directed or any(each.rank > action.rank for each in self._rivals(action, agent)):
            return f"'{situation.name_of(agent)}' is being directed by someone else."
        return ""

    @staticmethod
    def _claims(action: Action) -> int:
        return 0 if action.blends or action.parent >= 0 else int(action.parts or 0)

    def _takes_legs(self, action: Action) -> bool:
        return bool(self._claims(action) & BodyPart.LEGS.value)

    @staticmethod
    def _walks(action: Action) -> bool:
        """Whether it uses the legs, be they its own claim or that of the whole."""
        return not action.blends and bool(int(action.parts or 0) & BodyPart.LEGS.value)

    def _rivals(self, action: Action, agent: int) -> list[Action]:
        claims = self._claims(action)
        return [each for each in self.of(agent) if self._claims(each) & claims] if claims else []

    def _answer_for_them(self, number: int) -> None:
        action = self.log[number]
        accepts = verbs()[action.verb].accepts
        for agent in sorted(self._unanswered.get(number, ())):
            reason = self._hindrance(action, agent)
            if not reason:
                self.answer(number, agent, accepts is None or accepts(self.actor(agent), action))
            elif self.situation.time >= action.phases.approach + _ANSWERING:
                self._finish(number, State.REFUSED, reason)
                return

    def _take_bodies(self, number: int) -> None:
        action, situation = self.log[number], self.situation
        if len(action.actors) > 1 and (reason := self._hindrance(action, action.agent)):
            self._finish(number, State.REFUSED, reason)
            return
        for agent in action.actors:
            for rival in self._rivals(action, agent):
                self._finish(rival.id, State.INTERRUPTED)
            self.actor(agent).runs.append(number)
            if self._takes_legs(action):
                self.legs[agent] = number
                situation.hold(agent, action.rank)
        if action.parts and BodyPart.EYES in action.parts:
            self.gazes.aim(action.agent, number, action.target, claims=True)
        verb, actor = verbs()[action.verb], self.actors[action.agent]
        if self._walks(action) and (SPEED.of(action) or action.rank > Control.CROWD):
            actor.set_pace(SPEED.of(action))
        if action.subject >= 0 and DIRECTED in verb.parameters and DIRECTED.of(action):
            actor.be_sent_to(action.subject)
        on_the_spot = verb.task is None or (action.blends and verb.gesture is not None)
        task = self._given.pop(number, None)
        task = task or (Gesturing() if on_the_spot or verb.task is None else verb.task())
        self.update(number, state=State.APPROACHING)
        self._runs[number] = run = Run(number, action.agent, [task], situation.time)
        self._resume(run)

    # Running and ending.

    def _turn(self, run: Run) -> bool | float:
        actor = self.actors[run.agent]
        outer, actor.run = getattr(actor, "run", run), run
        result = run.resume(actor)
        actor.run = outer
        return result

    def _resume(self, run: Run) -> None:
        action = self.log[run.id]
        waits = self._moves and self._walks(action) and any(map(self.is_settling, action.actors))
        result = 0.0 if waits else self._turn(run)
        if isinstance(result, float):
            self._sleep(run, self.situation.time + max(result, STEP / 2))
        elif result:
            self._finish(run.id, State.DONE)
        else:
            self._halt(run.id)
            self._finish(run.id, State.FAILED)

    def _sleep(self, run: Run, until: float) -> None:
        run.wake = until
        if until < FOR_GOOD / 2:
            heappush(self._due, (until, run.id))

    def _halt(self, action: int) -> None:
        for agent in self.log[action].actors:
            if self.legs[agent] == action:
                self.situation.journeys.halt(agent)

    def _finish(self, number: int, state: State, reason: str = "") -> None:
        now, run = self.situation.time, self._runs.pop(number, None)
        self._unanswered.pop(number, None)
        self._given.pop(number, None)
        if run:
            actor = self.actors[run.agent]
            outer, actor.run = getattr(actor, "run", run), run
            if unfinished := run.abandon(actor):
                self._moves[run.agent] = replace(run, stack=unfinished)
            actor.run = outer
            if self._walks(self.log[number]):
                self._relax(actor, self.log[number])
        action = self.log[number]
        if action.shown:
            if action.phases.end > (last := now + verbs()[action.verb].release) + _SOON:
                self.end_at(number, last)
            elif action.phases.end <= now + STEP:
                state = State.DONE if action.phases.end > action.phases.perform else state
            phases = self.log[number].phases
            self.appearance.end(action)
        else:
            approach, perform, *_ = action.phases
            release = nan if isnan(perform) else now
            phases = Phases(now if isnan(approach) else approach, perform, release, now)
        reason = "" if state == State.DONE else reason or action.reason
        self.update(number, state=state, phases=phases, reason=reason)
        for agent in action.actors:
            self.endings[agent] += 1
            if run and number in self.actor(agent).runs:
                self._let_go(agent, number)
        for successor in self._successors.pop(number, ()):
            heappush(self._due, (now, successor))

    def _relax(self, actor: Actor, action: Action) -> None:
        if SPEED.of(action):
            actor.set_pace()
        if action.rank != Control.MIND and action.parent < 0:  # nobody else would clear it
            actor.hold_thought(Thought())

    def _let_go(self, agent: int, action: int) -> None:
        self.actors[agent].runs.remove(action)
        for claims in (False, True):
            self.gazes.aim(agent, action, None, claims)
        if self.legs[agent] == action:
            self.legs[agent] = -1
            self._freed.add(agent)
