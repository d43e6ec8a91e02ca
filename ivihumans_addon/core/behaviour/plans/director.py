"""The director of all agents that have needs, goals, reactions or a script."""

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any

import numpy as np

from ...actions.situation import Control, Situation
from ...actions.smart_objects.legroom import no_room
from ...arrays import Array
from ...journeys.journeys import Status
from ...world.clock import STEP
from ...world.conduct import Conduct
from ...world.smart import OfferKind
from ...world.stage import Inputs
from .actor import Activity, Actor, Doing, TakenSeat, Thought
from .needs import Life, rest
from .performing import report_deleted
from .reacting import Reactions
from .scripts import Reading
from .seating import (
    FOR_GOOD,
    RISING_RANK,
    finish_move,
    fit_of,
    hold_body,
    occupy,
    rise,
    seat_at_once,
    way_to,
)
from .smart_object_index import SmartObjectIndex

_ENGAGED, _SCRIPT, _LIFE = 999, 1000, 1001  # ranks, after those of any reactions
_PACE_EVERY = 4  # steps


class Behaviour:
    def __init__(self, situation: Situation, conduct: Conduct) -> None:
        self._situation, self.conduct = situation, conduct
        self.commons = commons = SmartObjectIndex(situation, conduct)
        count, sensing = len(situation.scenario.agents), situation.scenario.sensing
        self._assigned = np.zeros(count, np.int64)
        self._assigned[list(sensing.assigned)] = list(sensing.assigned.values())
        self.actors: dict[int, Actor] = {}
        self._wake = np.full(count, inf)  # when each next thinks
        self._paused = np.zeros(count, bool)  # absent, or in the charge of another director
        self._repeating = np.zeros(count, bool)
        self._at_door = np.zeros(count, bool)
        self._readings: dict[int, Reading] = {}
        self._verdicts: dict[tuple[object, ...], str | None] = {}
        self._reactions = Reactions(commons, self._assigned, self.actor, self._push)
        for what in ("step", "thought", "sit", "rise"):
            commons.journal.on(what, getattr(self, f"_on_{what}"))
        own = [d.is_driven or d.pace != (1.0, 1.0) or d.knows_set for d in conduct.dispositions]
        driven = np.flatnonzero(np.array(own)[self._assigned]).tolist()
        for agent in sorted({*driven, *conduct.scripts, *conduct.seated}):
            self._cast(self.actor(agent))
        self._first_wake = self._wake.copy()

    def actor(self, agent: int) -> Actor:
        if agent not in self.actors:
            disposition = self.conduct.dispositions[self._assigned[agent]]
            self.actors[agent] = Actor(self.commons, agent, disposition)
        return self.actors[agent]

    def _on_step(self, agent: int, _subject: int, number: int) -> None:
        actor = self.actor(agent)
        actor.step_number, actor.step_began = number, self._situation.time

    def _on_thought(self, agent: int, _subject: int, *parts: Any) -> None:
        self.actor(agent).thought = Thought(*parts[:3], tuple(parts[3]))

    def _on_sit(self, agent: int, thing: int, slot: int, way_in: list[float]) -> None:
        log = self._situation.actions.log.values()
        sitting = [each for each in log if (each.agent, each.verb) == (agent, "SIT")]
        # It begins a few steps later, where a chair is pulled out.
        if coming := [each for each in sitting if each.phases.end > self._situation.time]:
            cue = min(coming, key=lambda each: each.phases.perform).id
            self.actor(agent).take_charge()
            occupy(self.actor(agent), TakenSeat((thing, slot), np.array(way_in), cue))

    def _on_rise(self, agent: int, _subject: int) -> None:
        occupy(self.actor(agent), None)
        self.actor(agent).let_be()

    def _cast(self, actor: Actor) -> None:
        commons, situation, agent = self.commons, self._situation, actor.index
        disposition, repeats = actor.disposition, situation.repeats(agent)
        actor.set_pace()
        for need in disposition.needs:
            level, rise_by = actor.draw(need.start), actor.draw(need.rise)
            if need.name not in actor.values and not repeats:
                commons.properties.set(agent, actor.subject, need.name, level)
            commons.properties.let_rise(actor.subject, need.name, rise_by / 60)
        for thing in self.conduct.objects if disposition.knows_set else ():
            commons.knowledge.tell(agent, thing, situation.stage.centres[thing], "knew of")
        if disposition.is_driven:
            life = Life(actor)
            life.give_up_the_impossible(self._verdicts)
            actor.stack.append(Activity(life.live, _LIFE))
        if agent in self.conduct.scripts:
            self._readings[agent] = Reading(actor, self.conduct.scripts[agent])
            actor.stack.append(Activity(self._readings[agent].run, _SCRIPT))
            actor.take_charge()
        delay = situation.scenario.agents[agent].delay
        if agent in self.conduct.seated and not repeats:
            delay = self._seat(actor, *self.conduct.seated[agent]) or delay
        self._wake[agent] = situation.time + delay

    def _seat(self, actor: Actor, thing: int, number: int) -> float:
        """Returns the seconds for which it stays, at least."""
        commons, action = self.commons, self.conduct.objects[thing].offers(OfferKind.SIT)
        assert action is not None
        key, slot = commons.slots.key(thing, action.slots[number]), action.slots[number]
        if not commons.slots.is_free(key, actor.index):
            return 0.0
        if (fit := fit_of(actor, thing, slot)).cut_by >= 0:
            names = self._situation.names
            self._situation.report(no_room(names[thing], names[fit.cut_by]))
            return 0.0
        way_in = way_to(actor, thing, fit, np.empty((0, 3)))
        actor.take_charge()
        commons.knowledge.tell(actor.index, thing, self._situation.stage.centres[thing], "felt")
        seat_at_once(actor, key, fit, actor.position.copy() if way_in is None else way_in)
        own = self._situation.scenario.agents[actor.index].delay
        return own or (0.0 if actor.index in self.conduct.scripts else actor.about(action.duration))

    def _push(self, actor: Actor, activity: Activity) -> None:
        self._interrupt(actor)
        actor.stack.append(activity)
        self._wake[actor.index] = self._situation.time

    def engage(self, agent: int, engaged: bool) -> None:
        """While it is engaged, as in a game, its script and needs wait. It still reacts."""
        actor = self.actor(agent)
        if engaged != any(each.rank == _ENGAGED for each in actor.stack):
            actor.take_charge()
            self.assign(actor, _ENGAGED, [Activity(self._stand_by, _ENGAGED)] * engaged)

    def _stand_by(self) -> Doing:
        while True:
            yield inf

    def is_reacting(self, agent: int) -> bool:
        stack = self.actor(agent).stack
        return bool(stack) and stack[-1].rank < _ENGAGED

    def assign(self, actor: Actor, rank: int, activities: Sequence[Activity]) -> None:
        """Put these in place of the actor's activities of this rank. The last runs first."""
        urgent = [each for each in actor.stack if each.rank < rank]
        actor.stack[:] = [*(each for each in actor.stack if each.rank > rank), *activities, *urgent]
        if not urgent:
            self._interrupt(actor)
            self._wake[actor.index] = self._situation.time

    def _interrupt(self, actor: Actor) -> None:
        if actor.running:
            actor.running.close()
            actor.running = None
            actor.set_pace()

    def step(self, inputs: Inputs) -> None:
        situation, commons = self._situation, self.commons
        commons.properties.step(inputs)
        self._hand_over()
        self._reactions.step(~self._paused)
        status = situation.journeys.status
        ended = commons.travelling & (status != Status.UNDER_WAY) & (status != Status.HELD_UP)
        for agent in np.flatnonzero(ended | (self._wake <= situation.time + 1e-9)).tolist():
            self._advance(self.actors[agent])
        if situation.step % _PACE_EVERY == 0:
            for agent, reading in self._readings.items():
                if reading.timekeeper.number is not None and not self._at_door[agent]:
                    reading.timekeeper.adjust()
        if inputs.pieces or inputs.centres:
            self._unseat_from_deleted()
        self._reactions.turn_heads()
        commons.props.step()
        commons.chairs.step()
        self._mind_doors()

    def _hand_over(self) -> None:
        """Stop thinking for those that another director has taken, and start again after."""
        situation = self._situation
        paused = situation.outranked(Control.MIND) | ~situation.bodies.present
        for agent in np.flatnonzero(paused != self._paused).tolist():
            if not (actor := self.actors.get(agent)):
                continue
            if not paused[agent]:
                self._take_back(actor)
                continue
            self._interrupt(actor)
            self._repeating[agent] = situation.repeats(agent)
            if actor.seat and not self._repeating[agent]:
                actor.running, self._wake[agent] = rise(actor), situation.time
        self._paused = paused

    def _take_back(self, actor: Actor) -> None:
        situation, agent = self._situation, actor.index
        if self._repeating[agent]:
            self._repeating[agent] = False
            actor.release_slots()
            if agent in self._readings:
                began = self._first_wake[agent] if actor.step_began is None else actor.step_began
                self._readings[agent].take_up_from(max(situation.time - began, 0.0))
            if actor.seat:
                actor.take_charge()
                situation.actions.end_at(actor.seat.sitting, situation.time + FOR_GOOD)
                hold_body(actor)
        if actor.seat:
            self.commons.chairs.note_again(agent, actor.seat.key[0])
        delayed = self._wake[agent] if self._wake[agent] < inf else situation.time
        self._wake[agent] = max(delayed, situation.time)

    def _advance(self, actor: Actor) -> None:
        agent, now = actor.index, self._situation.time
        self._wake[agent] = inf
        if self._paused[agent]:  # at most it has a seat to get up from
            seconds = next(actor.running, None) if actor.running else None
            actor.running = actor.running if seconds is not None else None
            self._wake[agent] = inf if seconds is None else now + seconds
            return
        while True:
            if actor.running is None:
                if (seconds := next(finish_move(actor), None)) is not None:
                    self._wake[agent] = now + max(seconds, STEP / 2)
                    return
                if not actor.stack and not actor.seat:
                    actor.hold_thought(Thought())
                    actor.let_be()
                    return
                if not actor.stack:
                    actor.stack.append(Activity(lambda: self._stay_seated(actor), _LIFE))
                actor.running = actor.stack[-1].start()
            seconds = next(actor.running, None)
            if seconds is not None:
                self._wake[agent] = now + max(seconds, STEP / 2)
                return
            actor.stack.pop()
            actor.running = None
            actor.set_pace()

    def _stay_seated(self, actor: Actor) -> Doing:
        actor.hold_thought(Thought(doing="sitting"))
        return (yield from rest(actor, inf))

    def _unseat_from_deleted(self) -> None:
        for actor in self.actors.values():
            rising = self._paused[actor.index] or (
                actor.stack and actor.stack[-1].rank == RISING_RANK
            )
            if actor.seat and self.commons.is_gone(actor.seat.key[0]) and not rising:
                report_deleted(actor, actor.seat.key[0])
                self._push(actor, Activity(partial(rise, actor), RISING_RANK))

    def _mind_doors(self) -> None:
        doors = self.commons.doors
        if not doors.doors:
            return
        doors.step()
        changed = np.flatnonzero(doors.waiting | self._at_door)
        if len(changed):
            paces = np.where(doors.waiting[changed], 0.0, self.commons.paces[changed])
            self._situation.traffic.set_pace(changed, paces)
        self._at_door = doors.waiting

    def records(self) -> dict[str, Array]:
        return self.commons.placings.records()
