"""What the directors of a run share: its state, and the executor through which they act."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from ..arrays import Array
from ..world.stage import Inputs
from .executor import Executor
from .run_state import RunState


class Situation(RunState):
    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self.actions = Executor(self)

    def _claims_changed(self, agent: int) -> None:
        self.actions.heed_claims(agent)

    def records(self) -> dict[str, Array]:
        return self.actions.records() | self.logs.records()


class Director(Protocol):
    def step(self, inputs: Inputs) -> None:
        """Decide, after the agents have sensed and before they move."""

    def records(self) -> Mapping[str, Array]:
        """What to keep in the take, named "<director>/<what>"."""
        ...


MakeDirector = Callable[[Situation], Director]
