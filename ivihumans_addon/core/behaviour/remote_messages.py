"""What clients put in a step's `Inputs.messages`. `agent` is a row, and `by` a client's name."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Handover:
    """The control of some parts of an agent changes. Giving them up makes them "autonomous"."""

    agent: int
    by: str
    control: str
    parts: frozenset[str]


@dataclass(frozen=True)
class Signal:
    """An act that only some scenes know, such as the stroke of a racket."""

    agent: int
    by: str
    name: str
    values: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Task:
    agent: int
    by: str
    request: dict[str, Any]
    sees_all: bool  # a guest may name what its agent has not perceived
