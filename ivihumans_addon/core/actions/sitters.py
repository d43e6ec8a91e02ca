"""Agents who are seated between actions: whether each keeps its seat or gets up."""

import numpy as np

from .action import FOR_GOOD, Action, Control
from .actor import Actions, Actor, TakenSeat
from .bulk import BulkActions
from .registry import gesture_of
from .scheduler import Scheduler
from .tasks.seating import hold_body, is_getting_up, occupy


class Sitters:
    def __init__(self, actions: Actions, scheduler: Scheduler, bulk: BulkActions) -> None:
        self._scheduler, self._bulk = scheduler, bulk
        self._actions, self._situation = actions, actions.situation
        actions.objects.journal.on("sit", self._repeat_sitting)
        actions.objects.journal.on("rise", self._repeat_rising)

    def keep_or_rise(self, actor: Actor) -> None:
        """It stays while its own mind has it, or while it has nowhere to go."""
        situation, agent = self._situation, self._situation.scenario.agents[actor.index]
        top = int(situation.deciding[actor.index]).bit_length() - 1
        assert actor.seat
        seated_by = self._actions[actor.seat.sitting].rank
        situation.hold(actor.index, Control.CROWD)
        if top == Control.REPLAY:
            return
        if top > max(seated_by, Control.MIND) or is_getting_up(actor):
            self._stand_up(actor, Control(max(top, Control.MIND)))
        # A crowd's other activities get it up by themselves, if they need to.
        elif self._bulk.doing[actor.index] >= 0 or (top < 0 and (agent.route or agent.any_exit)):
            self._stand_up(actor, Control.MIND)

    def unseat_from_deleted(self) -> None:
        actions = self._actions
        for actor in list(actions.actors.values()):
            if actor.seat and actions.objects.is_gone(actor.seat.key[0]) and not actor.rising:
                top = int(self._situation.claims[actor.index]).bit_length() - 1
                if top < Control.REPLAY and actor.index not in self._scheduler.moves:
                    actions.objects.report_deleted(actor.index, actor.seat.key[0])
                    self._stand_up(actor, Control(max(top, Control.MIND)))

    def _stand_up(self, actor: Actor, rank: Control) -> None:
        self._actions.start(Action("STAND_UP", (actor.index,), by="seat", rank=rank))

    def take_up(self, actor: Actor) -> None:
        """A seat that it took in the past becomes its own, to keep or to get up from."""
        if actor.seat:
            if not is_getting_up(actor):
                self._actions.end_at(actor.seat.sitting, actor.time + FOR_GOOD)
            hold_body(actor)
            self._actions.objects.chairs.note_again(actor.index, actor.seat.key[0])

    def _repeat_sitting(self, agent: int, thing: int, slot: int, way_in: list[float]) -> None:
        # The gesture begins a few steps later, where a chair is pulled out.
        sittings = (
            each
            for each in self._actions.log.values()
            if each.agent == agent and each.shown and (each.verb == "SIT" or gesture_of(each).low)
        )
        if coming := [each for each in sittings if each.phases.end > self._situation.time]:
            sitting = min(coming, key=lambda each: each.phases.perform).id
            occupy(self._actions.actor(agent), TakenSeat((thing, slot), np.array(way_in), sitting))
            self._situation.hold(agent, Control.CROWD)

    def _repeat_rising(self, agent: int, _subject: int) -> None:
        occupy(self._actions.actor(agent), None)
        self._situation.hold(agent, None)
