"""A crowd's activity that is any verb: those who join in do it again and again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..actions.action import Action, State
from ..actions.crowd import joiners
from ..actions.registry import verb_named
from ..actions.situation import Situation
from ..arrays import Array
from ..geometry import length
from ..random_streams import Dice
from .crowd_spec import Troupe

_REST = 0.5  # seconds, at least, between two times
_AFTER_FAILING = 5.0
_BUSY = 10.0  # metres further that one goes for a partner who is free


class Routines:
    def __init__(self, situation: Situation, troupes: Sequence[Troupe], dice: Dice) -> None:
        self._situation, self._troupes, self._dice = situation, troupes, dice
        count = len(situation.bodies.ids)
        self._troupe = np.full(count, -1)  # of those who join in
        for index, troupe in enumerate(troupes):
            if troupe.action:
                rows, _ = joiners(
                    troupe.action, situation.bodies.ids[troupe.agents], situation.seed
                )
                self._troupe[troupe.agents[rows]] = index
        self.joins = self._troupe >= 0
        self._due = np.full(count, np.inf)
        self._last = np.full(count, -1)  # the action, until it is seen to be over
        self._endings = np.zeros(count, np.int64)

    def begin(self, agents: Array | int, time: Array | float) -> None:
        self._due[agents] = np.where(self.joins[agents], time, np.inf)

    def end(self, agent: int) -> None:
        if self._last[agent] >= 0:
            self._situation.actions.stop(int(self._last[agent]))
        self._due[agent], self._last[agent] = np.inf, -1

    def step(self) -> None:
        if not self.joins.any():
            return
        situation, actions = self._situation, self._situation.actions
        for agent in np.flatnonzero(
            (self._last >= 0) & (actions.endings != self._endings)
        ).tolist():
            if (action := actions[int(self._last[agent])]).state.is_over:
                self._rest_after(action, agent)
        self._endings[:] = actions.endings
        due = np.flatnonzero((self._due <= situation.time) & situation.bodies.present)
        for agent, lateness in zip(due.tolist(), self._dice.throw(due, 1)[0].tolist(), strict=True):
            activity = self._troupes[int(self._troupe[agent])].action
            assert activity
            own = self._among_themselves(
                replace(activity, actors=(agent, *activity.actors)), lateness
            )
            self._last[agent] = actions.start(replace(own, delay=lateness * activity.spread))
        self._due[due] = np.inf

    def _among_themselves(self, action: Action, throw: float) -> Action:
        """A verb for two that is aimed at the crowd itself goes to a free member nearby."""
        situation, agent = self._situation, action.agent
        members, bodies = self._troupes[int(self._troupe[agent])].agents, situation.bodies
        if (
            len(verb_named(action.verb).roles) < 2
            or action.subject - situation.first_agent not in members
        ):
            return action
        others = members[bodies.present[members] & (members != agent)]
        away = length(bodies.position[others] - bodies.position[agent])
        nearest = others[
            np.argsort(away + _BUSY * situation.actions.busy[others], kind="stable")[:3]
        ]
        chosen = nearest[int(throw * len(nearest))] if len(nearest) else agent
        return replace(action, subject=situation.first_agent + int(chosen))

    def _rest_after(self, action: Action, agent: int) -> None:
        situation, done = self._situation, action.state == State.DONE
        self._due[agent] = situation.time + (_REST if done else _AFTER_FAILING)
        self._last[agent] = -1
        if action.state == State.FAILED:
            situation.report(
                f"Some of crowd '{self._troupes[self._troupe[agent]].name}' could not do its "
                f"activity, {verb_named(action.verb).label}. {action.reason}".strip()
            )
