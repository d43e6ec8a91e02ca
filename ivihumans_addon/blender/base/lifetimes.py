"""The two owners of all module-level state: the open file, and the enabled add-on.

    _decoded: dict[str, Take] = OPEN_FILE.own({})       # a container, a `Slot` or a cached function

    @OPEN_FILE.at_end                                   # what must be stopped or closed
    def _stop() -> None: ...

`OPEN_FILE` ends before another file is loaded. Both end when the add-on is disabled.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Generic, TypeVar

import bpy

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[[], object])


class Slot(Generic[T]):
    """One value that changes."""

    def __init__(self, initial: T) -> None:
        self.value = self._initial = initial

    def clear(self) -> None:
        self.value = self._initial

    @contextmanager
    def holding(self, value: T) -> Iterator[None]:
        before, self.value = self.value, value
        try:
            yield
        finally:
            self.value = before


class Lifetime:
    def __init__(self) -> None:
        self.owned: list[Any] = []
        self._endings: list[Callable[[], object]] = []

    def own(self, state: T) -> T:
        """Have it emptied at the end, by its `clear` or `cache_clear`. Also a decorator."""
        self.owned.append(state)
        return state

    def at_end(self, function: Function) -> Function:
        """A decorator. These are called while the state is whole, those of higher modules first."""
        self._endings.append(function)
        return function

    def timer(self, function: Function) -> Function:
        """A decorator for a function that is given to `bpy.app.timers`, to stop it at the end."""
        self.at_end(lambda: stop_timer(function))
        return function

    def end(self) -> None:
        """One that fails does not keep the others from ending."""
        with ExitStack() as stack:
            for state in self.owned:
                stack.callback(getattr(state, "cache_clear", None) or state.clear)
            for function in self._endings:
                stack.callback(function)


OPEN_FILE, ADD_ON = Lifetime(), Lifetime()


def stop_timer(function: Callable[[], Any]) -> None:
    if bpy.app.timers.is_registered(function):
        bpy.app.timers.unregister(function)


def _before_load(*_arguments: Any) -> None:
    OPEN_FILE.end()


HANDLERS = {"load_pre": _before_load}
