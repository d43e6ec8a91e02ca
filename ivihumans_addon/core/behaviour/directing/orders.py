"""An order: an action that the keys or a Python script ask for during a run, by names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from math import inf
from typing import Any

import numpy as np

from ...actions.action import Action, Control, Setting
from ...actions.aiming import target_kind
from ...actions.registry import check, listed_verbs, verb_named
from ...actions.verb import Target
from ...problems import AuthoringError
from .revision import FASTEST

TAKE_OVER, HAND_BACK = "TAKE_OVER", "HAND_BACK"  # these change who is in charge, and are no verbs
AUTHOR = "author"
LONGEST_TEXT = 1000  # characters
LONGEST_GESTURE = 600  # seconds
_LONGEST = 86_400  # seconds
_FARTHEST = 1e6  # metres

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Order:
    """Plain data, checked as it is made: `asdict` suits JSON, and `from_data` reads it back.

    An order takes its agent over, if nobody has. From then on it heeds only the same `by`.
    The members of a crowd are taken over only by TAKE_OVER.
    """

    agent: str | tuple[str, ...]  # its name, or those of a crowd's members
    verb: str
    # A point or the points of a curve, in the world's metres; for WALK, a direction. Or the name of
    # an agent, an object or a key location.
    target: Point | tuple[Point, ...] | str | None = None
    speed: float | None = None  # m/s; none for the agent's own
    text: str = ""
    by: str = AUTHOR
    seconds: float | None = None  # none for the verb's own
    parameters: Mapping[str, Setting] = field(default_factory=dict[str, Setting])
    partner: str = ""  # the other actor of a joint action
    # An agent or a crowd's members, whose last order or else whose present action must end first.
    after: str | tuple[str, ...] = ()
    share: float = 1.0  # of a crowd, who join in
    spread: float = 0.0  # seconds over which they begin

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Order":
        names = [field.name for field in fields(cls)]
        if not {"agent", "verb"} <= data.keys() <= set(names):
            raise AuthoringError(f"An order needs an agent and a verb, of {', '.join(names)}.")
        return cls(**data)

    def __post_init__(self) -> None:
        for name in ("agent", "after"):
            if isinstance(names := getattr(self, name), list):
                object.__setattr__(self, name, tuple(names))
        if not isinstance(self.parameters, Mapping):
            raise AuthoringError("An order's parameters must be a dict.")
        texts = [(n, getattr(self, n)) for n in ("verb", "text", "by", "partner")]
        texts += [(name, each) for name, each in self.parameters.items() if isinstance(each, str)]
        texts += [(n, each) for n in ("agent", "after") for each in listed(getattr(self, n))]
        for name, value in texts:
            if not isinstance(value, str) or len(value) > LONGEST_TEXT:
                raise AuthoringError(
                    f"An order's {name} must be text of at most {LONGEST_TEXT:,} characters."
                )
        for speed in (self.speed, self.parameters.get("speed") or None):
            if speed is not None and not (_within(speed, FASTEST) and float(speed) > 0):
                raise AuthoringError(f"An order's speed must be over 0, up to {FASTEST:g} m/s.")
        if not (_within(self.share, 1) and _within(self.spread, _LONGEST)):
            raise AuthoringError("An order's share is from 0 to 1, and its spread is in seconds.")
        if self.target is not None and not isinstance(self.target, str):
            object.__setattr__(self, "target", _points(self.target, self.verb))
        if self.verb not in (TAKE_OVER, HAND_BACK):
            self._check_action()

    def _check_action(self) -> None:
        names = [TAKE_OVER, HAND_BACK, *(verb.name for verb in listed_verbs())]
        if self._verb not in names:
            raise AuthoringError(f"An order is one of {', '.join(names)}, not {self.verb!r}.")
        verb = verb_named(self._verb)
        longest = _LONGEST if verb.moves else LONGEST_GESTURE
        if self.seconds is not None and not (_within(self.seconds, longest) and self.seconds > 0):
            raise AuthoringError(f"{verb.label} lasts over 0 and at most {longest:,} seconds.")
        if verb.name == "SAY" and not (self.text.strip() or self.parameters or self.seconds):
            raise AuthoringError("The order SAY needs text.")
        if self.partner and len(verb.roles) < 2:
            raise AuthoringError(f"{verb.label} is done alone, so it takes no partner.")
        if (action := self.action()).points is not None:
            target_kind(verb.name, "a point", Target.POINT | Target.CURVE | Target.DIRECTION)
        is_aimed = isinstance(self.target, str) or self.partner or self.frees_eyes
        check(replace(action, subject=0) if is_aimed else action)

    @property
    def _verb(self) -> str:
        """With no `seconds`, LOOK_AT keeps only the head on its target, and a bare WALK stops."""
        if self.seconds is None and self.verb == "LOOK_AT":
            return "LOOK"
        if self.seconds is None and self.verb == "WALK" and self.target is None:
            return "WALK" if self.parameters else "WAIT"
        return "POINT" if self.verb == "POINT_AT" else self.verb

    @property
    def frees_eyes(self) -> bool:
        return self._verb == "LOOK" and self.target is None

    def action(self) -> Action:
        """Without what goes by name: its actors, a named target, and what it comes after."""
        verb, named = verb_named(self._verb), isinstance(self.target, str | None)
        given = {"speed": self.speed, "text": self.text}
        parameters = verb.taken_from({name: each for name, each in given.items() if each})
        return Action(
            verb.name,
            points=None if named else np.array(self.target).reshape(-1, 3),
            seconds=self.seconds or (inf if self.verb == "LOOK_AT" else 0.0),
            parameters={**parameters, **self.parameters},
            by=self.by,
            rank=Control.GUIDED,
            share=self.share,
            spread=self.spread,
        )


def listed(names: str | tuple[str, ...]) -> tuple[str, ...]:
    return names if isinstance(names, tuple) else (names,)


def _points(target: Any, verb: str) -> Point | tuple[Point, ...]:
    def point(each: Any) -> Point:
        is_three = isinstance(each, list | tuple) and len(each) == 3
        if not is_three or not all(_within(axis, _FARTHEST) for axis in each):
            raise AuthoringError(f"The order {verb} needs a finite target (x, y, z), or a name.")
        return float(each[0]), float(each[1]), float(each[2])

    is_curve = isinstance(target, list | tuple) and target and isinstance(target[0], list | tuple)
    return tuple(map(point, target)) if is_curve else point(target)


def _within(number: object, most: float) -> bool:
    return isinstance(number, int | float) and abs(number) <= most
