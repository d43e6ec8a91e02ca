"""Actions and behaviours that users register from Python, as generators."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...arrays import Array
from ...perception.observing import Observation
from ...problems import AuthoringError
from ...world.smart import plain
from ..action import Action, Setting
from ..actor import Actor
from ..registry import check
from ..task import Next, Task
from .parts import DoPart
from .walking import Walk

Doing = Generator[Any, Any, bool]
Extension = Callable[["Person", str], Generator[Any, Any, Any]]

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
    """Name a generator `function`, to run at the slot of an action that has this Script.

    It gets a `Person` and the object's name, and yields seconds to wait. If it returns False, the
    action's effects are not applied.
    """
    _register(ACTIONS, name, function)


def register_behaviour(name: str, function: Extension) -> None:
    """Name a generator `function`, to run as a Behaviour step or reaction.

    It gets a `Person` and the target's name, and yields seconds to wait.
    """
    _register(BEHAVIOURS, name, function)


def unregister_action(name: str) -> None:
    """Forget a function that `register_action` named."""
    _unregister(ACTIONS, "action", name)


def unregister_behaviour(name: str) -> None:
    """Forget a function that `register_behaviour` named."""
    _unregister(BEHAVIOURS, "behaviour", name)


def unregistered(who: str, what: str, name: str) -> str:
    return f"{who} needs the {what} '{name}', which no script has registered."


class _Rewritten(BaseException):
    """A generator makes other calls than it did. No `except Exception` of its own hides this."""


class ObservedAct(NamedTuple):
    who: str
    verb: str  # "HOLD" for a thing in the hand
    target: str | None  # none if there is none, or the observer knows nothing of it
    text: str  # the words, if they can be made out
    sense: str


class Person:
    """An agent, as a registered generator sees it. Positions are in Blender units.

    It has a `name`, and in `random` a seeded NumPy generator of its own.
    """

    def __init__(self, actor: Actor, task: "Extended") -> None:
        self._actor, self._task, self._scale = actor, task, actor.objects.conduct.unit_scale
        self._calls = 0
        self.name, self.random = actor.name, np.random.default_rng(task.seed)

    def _once(self, name: str, call: Callable[[], Any]) -> Any:
        """A call that was made before a checkpoint or a frame gives its result again, and does
        nothing. Results are such as JSON holds."""
        results = self._task.results
        if self._task.person is not self:
            raise GeneratorExit  # the run has gone back to a checkpoint without this generator
        if self._calls == len(results):
            results.append([name, call()])
        made, result = results[self._calls]
        if made != name:
            raise _Rewritten
        self._calls += 1
        return result

    @property
    def time(self) -> float:
        """Seconds from the scene's first frame."""
        return self._once("time", lambda: self._actor.time)

    @property
    def position(self) -> Array:
        """Where it stands."""
        return np.array(self._once("position", self._actor.position.tolist)) / self._scale

    def _subject(self, name: str | None) -> int:
        names = self._actor.situation.names
        if name is not None and name not in names:
            raise AuthoringError(f"there is no object or agent '{name}'")
        return self._actor.subject if name is None else names.index(name)

    def where(self, name: str) -> Array | None:
        """Where it believes an object or an agent to be; None if it does not know of it."""
        subject = self._subject(name)

        def place() -> list[float] | None:
            return known.position.tolist() if (known := self._actor.knows(subject)) else None

        found = self._once("where", place)
        return None if found is None else np.array(found) / self._scale

    def get(self, name: str, of: str | None = None) -> float | str:
        """A property of its own, or of another as it last perceived that."""
        actor, subject = self._actor, self._subject(of)

        def value() -> float | str:
            if of is None:
                return actor.values.get(plain(name), 0.0)
            known = actor.knows(subject)
            values = actor.objects.properties.as_of(subject, known.step) if known else {}
            return values.get(plain(name), 0.0)

        return self._once("get", value)

    def observed(self) -> tuple[ObservedAct, ...]:
        """What it sees or hears others do, say and hold at this moment."""
        names, minds = self._actor.situation.names, self._actor.situation.minds

        def named(seen: Observation) -> ObservedAct:
            target = names[seen.target] if seen.target >= 0 else None
            return ObservedAct(names[seen.actor], seen.verb, target, seen.text, seen.sense)

        acts = self._once("observed", lambda: [*map(named, minds.observations(self._actor.index))])
        return tuple(ObservedAct(*act) for act in acts)

    def set(self, name: str, value: float | str, of: str | None = None) -> None:
        """Set a property of its own, or of another."""
        actor, subject = self._actor, self._subject(of)
        new = plain(value) if isinstance(value, str) else float(value)
        self._once("set", lambda: actor.objects.change(actor.index, subject, plain(name), new))

    def think(self, text: str) -> None:
        """What the mind view shows it doing."""
        self._once("think", lambda: self._actor.think(doing=str(text)))

    def look_at(self, name: str | None) -> None:
        """Look at an object or an agent; with None, freely."""
        self._task.gaze = subject = None if name is None else self._subject(name)
        self._once("look_at", lambda: self._actor.look(subject))

    def walk_to(self, point: Any, within: float = 0.1) -> Doing:
        """Use with `yield from`, which gives whether it arrived."""
        return (yield Walk(self._point(point), within))

    def say(self, text: str, seconds: float = 2.0) -> Doing:
        """Use with `yield from`."""
        self._once("say", lambda: self._actor.show("SAY", seconds, text=str(text)))
        yield seconds
        return True

    def do(
        self, verb: str, target: Any = None, seconds: float = 0.0, **parameters: Setting
    ) -> Doing:
        """Do any verb, to a name or a point. Use with `yield from`, which gives whether it did."""
        named = isinstance(target, str)
        if named and not target:  # as a behaviour that has no target is given
            named, target = False, None
        subject = self._subject(target) if named else -1
        points = None if named or target is None else self._point(target)[None]
        check(action := Action(verb, (self._actor.index,), subject, points, seconds, parameters))
        return (yield DoPart(action))

    def _point(self, point: Any) -> Array:
        return np.array(point, np.float64).reshape(3) * self._scale


@dataclass(eq=False)
class Extended(Task):
    """Run a registered generator. Its fault is reported, and the run goes on.

    A generator cannot be copied. After a checkpoint, or to be carried on from a take, it is made
    afresh, and brought to the same point by giving it the results that it had.
    """

    NOT_STATE: ClassVar[tuple[str, ...]] = ("person", "_steps", "_asked")

    what: str  # "action" or "behaviour"
    name: str
    subject: int
    seed: int = 0
    results: list[Any] = field(default_factory=list[Any])  # of each call to its `Person`
    answers: list[bool | None] = field(default_factory=list)  # sent to it, at each resumption
    gaze: int | None = None
    person: Person | None = None
    _steps: Generator[Any, Any, Any] | None = None
    _asked: Any = None  # what it last yielded
    _ended: bool = False

    def restored(self) -> None:
        self.person = self._steps = None

    @property
    def _registry(self) -> dict[str, Extension]:
        return ACTIONS if self.what == "action" else BEHAVIOURS

    def begin(self, actor: Actor) -> Next:
        if self.name not in self._registry:
            self._ended, message = True, unregistered(f"Agent '{actor.name}'", self.what, self.name)
            actor.situation.report(message)
            return actor.fail(message)
        if (carried := self._carry_on(actor)) is not None:
            return carried
        self.seed = int(actor.random.integers(2**63))
        actor.objects.calls.begin(actor.index, self._key, self.seed)
        return self.go_on(actor)

    @property
    def _key(self) -> str:
        return f"{self.what} {self.name}"

    def _carry_on(self, actor: Actor) -> "Next | None":
        """None if it was not under way in a take, or has been rewritten and must start again."""
        if not actor.has_left_off:
            return None
        try:
            (began, self.seed), *turns = actor.objects.calls.take(actor.index, self._key)
            if began < actor.action.phases.approach:
                return None
            self.answers = [answer for _, answer, _ in turns]
            self.results = [result for _, _, results in turns for result in results]
            self._generator(actor)
            actor.look(self.gaze)
            return self._do(self._asked, actor.time - turns[-1][0])
        except (Exception, _Rewritten):
            self.answers, self.results, self.person, self._steps = [], [], None, None
            return None

    def go_on(self, actor: Actor) -> Next:
        return self._resume(actor, None)

    def answer(self, actor: Actor) -> Next:
        return self._resume(actor, self.ok)

    def _resume(self, actor: Actor, answer: bool | None) -> Next:
        self._ended, known = True, len(self.results)
        try:
            step = self._do(self._send(self._generator(actor), answer))
        except StopIteration as end:
            return end.value is not False
        except (Exception, _Rewritten) as error:
            message = f"The {self.what} '{self.name}' failed: {type(error).__name__}: {error}."
            actor.situation.report(message)
            return actor.fail(message)
        self._ended = False
        self.answers.append(answer)
        actor.objects.calls.add(actor.index, self._key, answer, self.results[known:])
        return step

    def _do(self, asked: Any, passed: float = 0.0) -> Next:
        if isinstance(asked, Task):
            return self.call(asked, self.answer)
        seconds = float(asked or 0.0)
        return self.wait(seconds - passed if isfinite(seconds) else 0.0, self.go_on)

    @staticmethod
    def _send(steps: Generator[Any, Any, Any], answer: bool | None) -> Any:
        return next(steps) if answer is None else steps.send(answer)

    def _generator(self, actor: Actor) -> Generator[Any, Any, Any]:
        if self._steps is None:
            self.person = Person(actor, self)
            target = actor.situation.names[self.subject] if self.subject >= 0 else ""
            self._steps = self._registry[self.name](self.person, target)
            for answer in self.answers:
                self._asked = self._send(self._steps, answer)
        return self._steps

    def close(self, actor: Actor) -> None:
        if not self._ended and self.answers:
            with suppress(Exception, _Rewritten):  # in its `finally`, when it is too late to matter
                self._generator(actor).close()
