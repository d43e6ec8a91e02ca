"""Actions and behaviours that scripts add, as generators."""

from collections.abc import Callable, Generator
from math import isfinite
from typing import Any

import numpy as np

from ...arrays import Array
from ...problems import AuthoringError
from ...world.smart import plain
from .actor import Actor, Doing
from .walking import walk

Extension = Callable[["Person", str], Generator[float, None, Any]]

ACTIONS: dict[str, Extension] = {}
BEHAVIOURS: dict[str, Extension] = {}


def _register(registry: dict[str, Extension], name: str, function: Extension) -> None:
    if not isinstance(name, str) or not name.strip():
        raise AuthoringError(f"A name must be text that is not empty, not {name!r}.")
    if not callable(function):
        raise AuthoringError(f"'{name}' needs a generator function, not {function!r}.")
    registry[name] = function


def _unregister(registry: dict[str, Extension], what: str, name: str) -> None:
    if registry.pop(name, None) is None:
        raise AuthoringError(f"No script has registered the {what} '{name}'.")


def register_action(name: str, function: Extension) -> None:
    """`function(person, object_name)` is run at the slot of an action whose Script is `name`.

    It yields seconds to wait. If it returns False the effects are not applied.
    """
    _register(ACTIONS, name, function)


def register_behaviour(name: str, function: Extension) -> None:
    """`function(person, target_name)` is run as a step of a script, or as a reaction."""
    _register(BEHAVIOURS, name, function)


def unregister_action(name: str) -> None:
    _unregister(ACTIONS, "action", name)


def unregister_behaviour(name: str) -> None:
    _unregister(BEHAVIOURS, "behaviour", name)


class Person:
    """An agent, as a registered generator sees it. Positions are in Blender units."""

    def __init__(self, actor: Actor) -> None:
        self._actor, self._scale = actor, actor.commons.conduct.unit_scale
        self.name, self.random = actor.name, actor.random

    @property
    def time(self) -> float:
        return self._actor.time

    @property
    def position(self) -> Array:
        return self._actor.position / self._scale

    def _subject(self, name: str | None) -> int:
        names = self._actor.situation.names
        if name is not None and name not in names:
            raise AuthoringError(f"there is no object or agent '{name}'")
        return self._actor.subject if name is None else names.index(name)

    def where(self, name: str) -> Array | None:
        """Where it believes an object or an agent to be; None if it does not know of it."""
        known = self._actor.knows(self._subject(name))
        return known.position / self._scale if known else None

    def get(self, name: str, of: str | None = None) -> float | str:
        """A property of its own, or of another as it last perceived that."""
        actor, subject = self._actor, self._subject(of)
        known = actor.knows(subject)
        if of is None:
            return actor.values.get(plain(name), 0.0)
        values = actor.commons.properties.as_of(subject, known.step) if known else {}
        return values.get(plain(name), 0.0)

    def set(self, name: str, value: float | str, of: str | None = None) -> None:
        value = plain(value) if isinstance(value, str) else float(value)
        self._actor.commons.change(self._actor.index, self._subject(of), plain(name), value)

    def think(self, text: str) -> None:
        """What the mind view shows it doing."""
        self._actor.think(doing=str(text))

    def look_at(self, name: str | None) -> None:
        self._actor.look(None if name is None else self._subject(name))

    def walk_to(self, point: Any, within: float = 0.1) -> Doing:
        """Use with `yield from`, which gives whether it arrived."""
        goal = np.array(point, np.float64).reshape(3) * self._scale
        return (yield from walk(self._actor, goal, within))

    def say(self, text: str, seconds: float = 2.0) -> Doing:
        self._actor.show("SAY", seconds, text=str(text))
        yield seconds
        return True


def unregistered(who: str, what: str, name: str) -> str:
    return f"{who} needs the {what} '{name}', which no script has registered."


def run_extension(actor: Actor, registry: dict[str, Extension], name: str, subject: int) -> Doing:
    """A script's fault is reported, and the run goes on."""
    what = "action" if registry is ACTIONS else "behaviour"
    if name not in registry:
        actor.situation.report(unregistered(f"Agent '{actor.name}'", what, name))
        return False
    try:
        steps = registry[name](
            Person(actor), actor.situation.names[subject] if subject >= 0 else ""
        )
        while True:
            seconds = float(next(steps) or 0.0)
            yield seconds if isfinite(seconds) else 0.0
    except StopIteration as end:
        return end.value is not False
    except Exception as error:
        actor.situation.report(f"The {what} '{name}' failed: {type(error).__name__}: {error}.")
        return False
