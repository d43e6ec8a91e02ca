"""The actions of a run as tasks see them. The executor adds how they begin and end."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from math import isnan
from typing import Any, Generic, TypeVar

import numpy as np

from ..arrays import Array
from .action import Action, Setting, State
from .gazes import Gazes
from .run_state import RunState
from .smart_objects.index import SmartObjectIndex

_Actor = TypeVar("_Actor")


def plain_parameters(parameters: Mapping[str, Any]) -> dict[str, Setting]:
    """As JSON can hold them. NaN stands for one that is not given."""
    given = ((name, value) for name, value in parameters.items() if value == value)
    return {name: each.item() if isinstance(each, np.generic) else each for name, each in given}


class ActionTable(ABC, Generic[_Actor]):
    objects: SmartObjectIndex
    actors: dict[int, _Actor]

    def __init__(self, situation: RunState) -> None:
        self.situation, self.gazes = situation, Gazes(situation)
        self.log: dict[int, Action] = {}
        # For each agent: the action that has its legs, and the one that its arrival wakes, or -1.
        self.legs, self.travelling = np.full((2, len(situation.scenario.agents)), -1, np.int64)

    def __getitem__(self, action: int) -> Action:
        return self.log[action]

    def status(self, action: int) -> State:
        return self.log[action].state

    def update(self, action: int, **fields: Any) -> Action:
        self.log[action] = updated = self.log[action].but(**fields)
        return updated

    def start_part(self, whole: int, part: Action, blends: bool = False) -> int:
        by, rank = self.log[whole].by, self.log[whole].rank
        return self.start(part.but(parent=whole, by=by, rank=rank, blends=blends))

    def perform(self, action: int) -> None:
        if self.status(action) == State.APPROACHING:
            if isnan((times := self.log[action].phases).perform):  # or else it is carried on
                times = times._replace(perform=self.situation.time)
            self.update(action, state=State.PERFORMING, phases=times)

    @abstractmethod
    def actor(self, agent: int) -> _Actor: ...

    @abstractmethod
    def of(self, agent: int) -> list[Action]: ...

    @abstractmethod
    def left_off(self, agent: int) -> list[Action]: ...

    @abstractmethod
    def start(self, action: Action) -> int: ...

    @abstractmethod
    def launch(self, number: int) -> None: ...

    @abstractmethod
    def stop(self, action: int) -> None: ...

    @abstractmethod
    def finish(self, number: int, state: State, reason: str = "") -> None: ...

    @abstractmethod
    def aim(self, action: int, at: int | Array) -> None: ...

    @abstractmethod
    def amend(self, action: int, **parameters: Setting) -> None: ...

    @abstractmethod
    def show(self, action: int) -> None: ...

    @abstractmethod
    def announce(self, action: int) -> None: ...

    @abstractmethod
    def end_at(self, action: int, time: float) -> None: ...
