"""Record schemas: how a package declares the records that it stores in a take.

A folder of `core/` that records something has a `schema.py` with `SCHEMA = Schema(...)`.
They are part of the stored format.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from .discovery import core_modules_named

FAR = 1e9  # metres, radians or seconds: no recorded number is this large
NUMBER = (int, float)


@dataclass(frozen=True)
class Table:
    """A record that is a structured array, with one row for each entry.

    `fields` is its exact dtype, or text such as "time:f agent:i point:f3": each field's name,
    numpy's letter for its kind (U for text), and its length if it is a vector (? for any).

    Some names imply a range. `agent` is a column of the take; `subject`, `thing` and `prop` are
    one of its subjects or -1; `time`, `start`, `end` and `seconds` are within a run. Every other
    float is finite.
    """

    fields: str | np.dtype[Any]
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # inclusive
    unknown: Collection[str] = ()  # the fields that may be NaN or infinite, or for `agent` -1


@dataclass(frozen=True)
class Schema:
    tables: Mapping[str, Table]  # by the record's name
    together: Sequence[Sequence[str]] = ()  # groups of records: a take has all of one, or none
    # Called with the `Take` once all tables have passed. Any exception means that it is damaged.
    check: Callable[[Any], None] | None = None
    # By the take format that each reads: what changes its records, in place, into the next one's.
    migrations: Mapping[int, Callable[[dict[str, Any]], None]] = field(default_factory=dict)


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the take does not hold together")


def within(values: Any, low: float, high: float) -> bool:
    """NaN is within nothing."""
    values = np.asarray(values)
    return not values.size or bool(low <= values.min().item() and values.max().item() <= high)


def all_are(values: Any, kinds: Any) -> bool:
    """Whether it is a list or a tuple of these types."""
    return isinstance(values, list | tuple) and all(isinstance(each, kinds) for each in values)


@cache
def schemas() -> tuple[Schema, ...]:
    return tuple(module.SCHEMA for module in core_modules_named("schema"))
