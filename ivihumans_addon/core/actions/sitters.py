"""Agents who are seated between actions: whether each keeps its seat or gets up."""

from .action import Action, Control
from .actor import Actions, Actor
from .bulk import BulkActions
from .scheduler import Scheduler
from .tasks.seating import is_getting_up


class Sitters:
    def __init__(self, actions: Actions, scheduler: Scheduler, bulk: BulkActions) -> None:
        self._scheduler, self._bulk = scheduler, bulk
        self._actions, self._situation = actions, actions.situation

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
