"""The executor's scheduler: it gives each running action's task its turn when that is due."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import heappop, heappush

import numpy as np

from ..journeys.journeys import Status
from ..world.clock import STEP
from .action import FOR_GOOD
from .actor import Actions
from .claims import walks
from .task import Run, Task

SOON = 1e-9  # seconds
_UNDER_WAY, _HELD_UP = int(Status.UNDER_WAY), int(Status.HELD_UP)  # numpy is slow with an enum


class Scheduler:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._situation = actions, actions.situation
        self.runs: dict[int, Run] = {}  # by action
        # By agent: a move onto or off a seat, which is left over from an interrupted action.
        self.moves: dict[int, Run] = {}
        self._due: list[tuple[float, int]] = []  # a heap of times and actions

    def remind(self, action: int, time: float) -> None:
        """Have `due` give an action at this time."""
        if run := self.runs.get(action):
            run.wake = time
        if time < FOR_GOOD / 2:
            heappush(self._due, (time, action))

    def due(self) -> Iterator[int]:
        """In order of their agents. A running one comes only at its latest reminder."""
        now, log = self._situation.time + SOON, self._actions.log
        self._wake_travellers()
        while self._due and self._due[0][0] <= now:
            due: set[int] = set()
            while self._due and self._due[0][0] <= now:
                due.add(heappop(self._due)[1])
            for action in sorted(due, key=lambda each: (log[each].agent, each)):
                if action not in self.runs or self.runs[action].wake <= now:
                    yield action

    def _wake_travellers(self) -> None:
        if self.runs and len(agents := np.flatnonzero(self._actions.travelling >= 0)):
            status = self._situation.journeys.status[agents]
            ended = agents[(status != _UNDER_WAY) & (status != _HELD_UP)]
            for action in self._actions.travelling[ended].tolist():
                self.remind(action, self._situation.time)

    def add(self, action: int, agent: int, task: Task) -> None:
        began = self._actions[action].phases.approach
        self.runs[action] = Run(action, agent, [task], began)

    def turn(self, number: int) -> bool | None:
        """Returns its outcome, if it has ended. One that walks waits for its actors' moves."""
        action = self._actions[number]
        waits = self.moves and walks(action) and not self.moves.keys().isdisjoint(action.actors)
        result = 0.0 if waits else self._resume(self.runs[number])
        if not isinstance(result, float):
            return bool(result)
        self.remind(number, self._situation.time + max(result, STEP / 2))
        return None

    def _resume(self, run: Run) -> bool | float:
        with (actor := self._actions.actor(run.agent)).working_on(run):
            return run.resume(actor)

    def abandon(self, action: int) -> bool:
        """Close its tasks. Returns whether it was running."""
        if not (run := self.runs.pop(action, None)):
            return False
        if run.stack:
            with (actor := self._actions.actor(run.agent)).working_on(run):
                if unfinished := run.abandon(actor):
                    self.moves[run.agent] = replace(run, stack=unfinished)
        return True

    def finish_moves(self) -> list[int]:
        """Give each its turn. Returns the agents whose moves have ended."""
        now, ended = self._situation.time, list[int]()
        for run in [run for run in self.moves.values() if run.wake <= now + SOON]:
            if isinstance(result := self._resume(run), float):
                run.wake = now + result
            else:
                ended.append(self.moves.pop(run.agent).agent)
        return ended
