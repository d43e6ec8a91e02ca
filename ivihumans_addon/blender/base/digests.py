"""Digests of plain data, to the millimetre: dataclasses, arrays, mappings and what they hold."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import partial, reduce
from itertools import repeat
from math import prod
from typing import Any

import numpy as np

from ...core.arrays import Array

# By a class and a field's name: what stands for that field's value, or None to leave it out.
Rules = Mapping[tuple[type, str], Callable[[Any], Any] | None]

_NUMBERS = (int, float, np.number, np.bool_, np.ndarray)
_BITS = 2**64 - 1


class Digester:
    """Every field counts unless a rule says otherwise. Digests are whole numbers under 2**63."""

    def __init__(self, rules: Rules) -> None:
        self.rules = dict(rules)
        self._known: dict[int, tuple[Any, int]] = {}  # the value is held, so that its id lasts

    def __call__(self, value: Any) -> int:
        if value is None or isinstance(value, str):
            return _hashed(ascii(value).encode())
        if isinstance(value, Enum):
            return self(value.name)
        if isinstance(value, _NUMBERS):
            return _hashed(_whole(np.asarray(value)).tobytes())
        if id(value) not in self._known:
            self._known[id(value)] = value, self._compound(value)
        return self._known[id(value)][1]

    def _compound(self, value: Any) -> int:
        if is_dataclass(value):
            return int(self.each([value])[0])
        if isinstance(value, partial):
            return self((value.args, value.keywords))
        if isinstance(value, Mapping):
            return unordered([self(item) for item in value.items()])
        if isinstance(value, set | frozenset):
            return unordered([self(item) for item in value])
        if isinstance(value, tuple | list | range):
            return _hashed(np.array([self(item) for item in value], np.int64).tobytes())
        return self(getattr(value, "__qualname__", type(value).__qualname__))

    def each(self, items: Sequence[Any]) -> Array:
        """(n,) of dataclasses of one kind, field by field, as there may be very many."""
        digests = np.zeros(len(items), np.uint64)
        kind: Any = type(items[0]) if items else None
        for field in fields(kind) if kind else ():
            rule = self.rules.get((kind, field.name), _as_it_is) if field.compare else None
            if rule:
                column = list(map(rule, map(getattr, items, repeat(field.name))))
                # A field at its default adds nothing, so a later version may have more fields.
                optional = rule is _as_it_is and field.default is not MISSING
                if optional and len(items) == 1 and column[0] is field.default:
                    continue
                rows = self._columns(column + [field.default] * optional)
                mixed = _folded(self(field.name), rows.astype(np.uint64))
                digests += mixed[:-1] - mixed[-1] if optional else mixed
        return (_mixed(digests) >> np.uint64(1)).astype(np.int64)

    def _columns(self, values: list[Any]) -> Array:
        """(k, n) whole numbers."""
        kinds = {(type(value), getattr(value, "shape", ())) for value in values}
        (kind, shape), *others = kinds
        if not others and issubclass(kind, _NUMBERS) and prod(shape) <= 16:
            return _whole(np.array(values)).reshape(len(values), -1).T
        return np.array([[self(value) for value in values]], np.int64)


def unordered(digests: Any) -> int:
    return int(_mixed(np.asarray(digests, np.int64).astype(np.uint64)).sum() >> np.uint64(1))


def _as_it_is(value: Any) -> Any:
    return value


def _whole(numbers: Array) -> Array:
    if numbers.dtype.kind != "f":
        return numbers.astype(np.int64)
    numbers = numbers.astype(np.float64)
    if np.count_nonzero(np.abs(numbers) < 2e15) < numbers.size:
        numbers = np.nan_to_num(numbers, nan=-2e15, posinf=1e15, neginf=-1e15).clip(-2e15, 2e15)
    return np.rint(numbers * 1000).astype(np.int64)


def _folded(first: int, rows: Array) -> Array:
    """(n,) from (k, n). For one item and its default, Python's integers are far quicker."""

    def fold(digest: Any, numbers: Any) -> Any:
        return _mixed(digest ^ numbers)

    if rows.shape[1] <= 2:
        return np.array([reduce(fold, own, first) for own in rows.T.tolist()], np.uint64)
    return reduce(fold, rows, np.full(rows.shape[1], first, np.uint64))


def _mixed(numbers: Any) -> Any:
    """Of an integer, or of an array of uint64."""
    numbers = (numbers + 1) * 0x9E3779B97F4A7C15 & _BITS
    numbers = (numbers ^ numbers >> 31) * 0xBF58476D1CE4E5B9 & _BITS
    return numbers ^ numbers >> 29


def _hashed(data: bytes) -> int:
    return int.from_bytes(hashlib.sha1(data).digest()[:8], "little") >> 1


def file_name(path: str) -> str:
    """A rule for a path, whose folder Save As may rewrite."""
    return re.split(r"[/\\]", path)[-1]


def keyed(rule: Callable[[Any], Any]) -> Callable[[Mapping[Any, Any]], Any]:
    """A rule for a mapping, from one for its keys."""
    return lambda mapping: {rule(key): value for key, value in mapping.items()}
