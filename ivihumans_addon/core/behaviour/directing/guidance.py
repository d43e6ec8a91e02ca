"""The decider for guided agents: it turns orders into actions."""

from dataclasses import replace

import numpy as np

from ...actions.action import FOR_GOOD, Action, Control, State
from ...actions.aiming import aimed, target_kind, with_aim
from ...actions.registry import verb_named
from ...actions.situation import Situation
from ...actions.verb import Target
from ...arrays import Array
from ...problems import AuthoringError
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.smart import Aim
from ...world.stage import Inputs
from .orders import HAND_BACK, TAKE_OVER, Order, listed


class Guidance:
    def __init__(self, situation: Situation) -> None:
        self._situation, self._actions = situation, situation.actions
        self._guides: dict[int, str] = {}
        self._given: dict[int, list[int]] = {}  # by agent, its orders' actions that are not over
        self._endings = self._actions.endings.copy()  # as they were last looked through

    def guide_of(self, agent: int) -> str | None:
        """Who has taken it over."""
        return self._guides.get(agent)

    def why_not(self, agent: int, by: str) -> str | None:
        """What keeps `by` from guiding the agent now."""
        situation, holder = self._situation, self.guide_of(agent)
        who = f"Agent '{situation.name_of(agent)}'"
        if holder not in (None, by):
            return f"{who} is guided by '{holder}', so it does not heed '{by}'."
        if situation.is_locked(agent):
            return f"{who} is locked, so it cannot be guided. Unlock it and simulate again."
        if holder is None and situation.bodies.posture[agent] == Posture.ABSENT:
            return f"{who} is not in the scene, so it cannot be guided."
        return None

    def take_over(self, agent: int, by: str) -> None:
        """It stands until it is given something to do."""
        if agent in self._guides:
            return
        situation, self._guides[agent] = self._situation, by
        situation.claim(agent, Control.GUIDED)
        situation.log(agent, "guided", by)
        if situation.in_charge(agent, Control.GUIDED):
            self._actions.start(Action("WAIT", (agent,), by=by, rank=Control.GUIDED))
            self._actions.look(agent, None, by, Control.GUIDED)

    def hand_back(self, agent: int) -> None:
        """A gesture or a line that it has begun plays out."""
        situation, actions = self._situation, self._actions
        for action in [*map(actions.__getitem__, self._given.pop(agent, ())), *actions.of(agent)]:
            plays_out = action.state == State.PERFORMING and action.seconds < FOR_GOOD
            is_own = action.agent == agent and action.rank == Control.GUIDED and action.parent < 0
            if is_own and (actions.legs[agent] == action.id or not plays_out):
                actions.stop(action.id)
        if (by := self._guides.pop(agent, None)) is None:
            return
        situation.log(agent, "handed back", by)
        situation.release(agent, Control.GUIDED)

    def step(self, inputs: Inputs) -> None:
        for message in inputs.messages:
            if isinstance(message, Order):
                try:
                    self._receive(message)
                except AuthoringError as error:
                    self._situation.report(str(error))
        if self._given:
            self._report_failures()

    def _receive(self, order: Order) -> None:
        is_crowd, agents = (
            not isinstance(order.agent, str),
            [*map(self._agent, listed(order.agent))],
        )
        if not is_crowd and (fault := self.why_not(agents[0], order.by)):
            raise AuthoringError(fault)
        agents = [agent for agent in agents if not self.why_not(agent, order.by)]
        if order.verb == HAND_BACK:
            for agent in agents:
                self.hand_back(agent)
            return
        action = None if order.verb == TAKE_OVER or order.frees_eyes else self._action(order)
        awaited = self._awaited(order.after)
        for agent in agents:
            if order.verb == TAKE_OVER or not is_crowd:
                self.take_over(agent, order.by)
            if order.frees_eyes:
                self._actions.look(agent, None, order.by, Control.GUIDED)
        if action and agents:
            self._give(action, agents, is_crowd, awaited)

    def _give(
        self, action: Action, agents: list[int], is_crowd: bool, awaited: dict[int, int]
    ) -> None:
        """A member of a crowd that waits for itself waits only for its own action."""
        situation, actions = self._situation, self._actions
        if situation.outranked(Control.GUIDED)[agents].any():  # A take has them for a while yet.
            free_at = max(situation.repeats_until[agents].max(), situation.time) + 2 * STEP
            action = replace(action, at=float(free_at))
        latest = max(awaited.values(), key=lambda n: actions[n].at or 0.0, default=-1)
        for agent in agents:
            own = replace(action, after=awaited.get(agent, latest))
            if is_crowd:
                given = actions.start_each(own, [agent])
            else:
                given = [actions.start(replace(own, actors=(agent, *action.actors)))]
            self._given.setdefault(agent, []).extend(given)

    def _awaited(self, names: str | tuple[str, ...]) -> dict[int, int]:
        """By agent, the action that has yet to end."""
        actions, awaited = self._actions, dict[int, int]()
        for agent in map(self._agent, filter(None, listed(names))):
            last = map(actions.__getitem__, reversed(self._given.get(agent, ())))
            ending = (a for a in actions.of(agent) if a.parent < 0 and a.seconds < FOR_GOOD)
            if action := next((a for a in (*last, *ending) if not a.state.is_over), None):
                awaited[agent] = action.id
        return awaited

    def _agent(self, name: str) -> int:
        if (agent := self._situation.agents.get(name)) is None:
            raise AuthoringError(f"There is no agent '{name}' to guide.")
        return agent

    def _action(self, order: Order) -> Action:
        """Its actors are only the partner."""
        action = order.action()
        if order.partner:
            action = replace(action, actors=(self._agent(order.partner),))
        return self._aimed(action, order.target) if isinstance(order.target, str) else action

    def _aimed(self, action: Action, name: str) -> Action:
        situation, title = self._situation, f"'{name}'"
        if (agent := situation.agents.get(name)) is not None:
            subject, kinds = situation.first_agent + agent, Target.AGENT
        elif place := next((p for p in situation.scenario.key_locations if p.name == name), None):
            target_kind(action.verb, title, Target.POINT)
            points = np.array(place.candidates or [place.position])
            return with_aim(action, Aim(name, -1, points, place.radius, place.facing))
        elif name in situation.names:
            subject, kinds = situation.names.index(name), Target.THING
        else:
            raise AuthoringError(f"There is no agent, object or key location {title} for an order.")
        here = situation.position_of(subject)[None].copy()
        return aimed(action, title, kinds | Target.POINT, subject, here)

    def _report_failures(self) -> None:
        actions = self._actions
        for agent in np.flatnonzero(actions.endings != self._endings).tolist():
            given = [actions[each] for each in self._given.pop(agent, ())]
            if left := [action.id for action in given if not action.state.is_over]:
                self._given[agent] = left
            for action in (each for each in given if each.state in (State.FAILED, State.REFUSED)):
                name, label = self._situation.name_of(agent), verb_named(action.verb).label
                who = f"Agent '{name}'" if agent in self._guides else "Some of a crowd"
                self._situation.report(
                    f"{who} could not do the order {label}. {action.reason}".strip()
                )
        self._endings[:] = actions.endings

    def records(self) -> dict[str, Array]:
        return {}
