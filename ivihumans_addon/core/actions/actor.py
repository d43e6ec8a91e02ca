"""An agent, as the tasks that it carries out see it."""

from typing import TYPE_CHECKING

from ..arrays import Array
from .action import Action, Setting
from .task import Run

if TYPE_CHECKING:
    from .executor import Executor


class Actor:
    run: Run  # the one whose task is at work

    def __init__(self, actions: "Executor", index: int) -> None:
        self.actions, self.situation, self.index = actions, actions.situation, index
        self.subject = self.situation.first_agent + index
        self.name = self.situation.names[self.subject]
        self.runs: list[int] = []  # the ids of the actions that it is doing

    @property
    def action(self) -> Action:
        return self.actions[self.run.id]

    @property
    def time(self) -> float:
        return self.situation.time

    @property
    def position(self) -> Array:
        return self.situation.bodies.position[self.index]

    def perform(self) -> None:
        """The approach is over."""
        self.actions.perform(self.run.id)

    def fail(self, reason: str) -> bool:
        """For a task to return."""
        self.actions.update(self.run.id, reason=reason)
        return False

    def look(self, at: int | Array | None) -> None:
        """Keep the eyes on a subject or a point, until None or the end of the action."""
        self.actions.gazes.aim(self.index, self.run.id, at)

    def show(
        self,
        verb: str,
        seconds: float,
        points: Array | None = None,
        *,
        subject: int = -1,
        at: float | None = None,
        **parameters: Setting,
    ) -> int:
        """Make a verb's gesture as a part of the action. It plays out unless it is stopped."""
        gesture = Action(verb, (self.index,), subject, points, seconds, parameters, at=at)
        return self.actions.start_part(self.run.id, gesture, blends=True)
