"""Tasks: the state machines that carry out actions.

A task is a dataclass whose methods are its steps. A step does its work at once and returns what
comes next: `self.wait(...)`, `self.call(...)`, or whether the task has succeeded. The next step is
kept by its name, so a running task is plain data that a checkpoint can copy.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias

from .actor import Actor

Next: TypeAlias = "bool | float | Task"  # the outcome, the seconds to wait, or a task to do first
Step: TypeAlias = "Callable[[Actor], Next]"


@dataclass(eq=False)
class Task:
    atomic: ClassVar[bool] = False  # once begun it is finished, even if its action is interrupted

    then: str = field(default="begin", init=False)  # the next step
    ok: bool = field(default=True, init=False)  # how the last task that it called ended
    guard: str = field(default="", init=False)

    def begin(self, actor: Actor) -> Next:
        raise NotImplementedError

    def end(self, actor: Actor) -> Next:
        """The last step by default: it succeeds if the last task that it called did."""
        return self.ok

    def succeed(self, actor: Actor) -> Next:
        return True

    def fail(self, actor: Actor) -> Next:
        return False

    def close(self, actor: Actor) -> None:
        """Tidy up, whether it has ended or is interrupted."""

    def wait(self, seconds: float, then: "Step | None" = None) -> Next:
        """Go on in a later step of the simulation, even if `seconds` is 0."""
        self.then = then.__name__ if then else "succeed"
        return float(seconds)

    def call(
        self,
        task: "Task",
        then: "Step | None" = None,
        only_while: Callable[[Actor], bool] | None = None,
    ) -> Next:
        """Do another task first. One that travels gives up once `only_while` says no."""
        self.then = then.__name__ if then else "end"
        self.guard = only_while.__name__ if only_while else ""
        return task


@dataclass(eq=False)
class Run:
    """An action under way."""

    id: int
    agent: int
    stack: list[Task]  # each has called the next
    aimed_at: float  # when it was last given its target
    wake: float = 0.0
    refused: bool = False  # it fails because a partner has said no

    def resume(self, actor: Actor) -> bool | float:
        """Returns the seconds until it is to be resumed again, or its outcome."""
        while True:
            task = self.stack[-1]
            task.guard = ""
            result = getattr(task, task.then)(actor)
            if isinstance(result, Task):
                self.stack.append(result)
            elif isinstance(result, float):
                return result
            else:
                self.stack.pop().close(actor)
                if not self.stack:
                    return bool(result)
                self.stack[-1].ok = bool(result)

    def abandon(self, actor: Actor) -> list[Task]:
        """Close its tasks. Returns those that must be finished all the same."""
        first = next((n for n, task in enumerate(self.stack) if task.atomic), len(self.stack))
        unfinished, self.stack = self.stack[first:], self.stack[:first]
        while self.stack:
            self.stack.pop().close(actor)
        return unfinished

    @property
    def is_guarded(self) -> bool:
        return any(task.guard for task in self.stack)

    def goes_on(self, actor: Actor) -> bool:
        """Whether every `only_while` still holds."""
        return all(getattr(task, task.guard)(actor) for task in self.stack[::-1] if task.guard)
