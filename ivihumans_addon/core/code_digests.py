"""Digests of users' Python functions, to tell when one has been edited."""

import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def code_digest(function: object) -> str:
    """Of its code, its constants and its module's functions that it calls; not of its comments."""
    text = "\n".join(_parts(function, set()))
    return f"{_PYTHON}:{hashlib.sha1(ascii(text).encode()).hexdigest()[:16]}"


def is_edited(then: str, now: str) -> bool:
    """Another version of Python compiles the same text differently, and so cannot tell."""
    return then != now and then.partition(":")[0] == now.partition(":")[0]


def _parts(value: Any, seen: set[int]) -> Iterator[str]:
    """Lists and other changing values are left out, as a run may write to them."""
    inner: Any = ()
    if value is None or isinstance(value, str | bytes | int | float | complex):
        yield repr(value)
    elif isinstance(value, frozenset):
        yield from sorted(map(repr, value))
    elif isinstance(value, tuple):
        inner = value
    elif isinstance(value, CodeType):
        yield repr((value.co_code, value.co_names))
        inner = value.co_consts
    elif isinstance(value, partial):
        inner = (value.func, value.args, tuple(value.keywords.items()))
    elif isinstance(value, MethodType):
        inner = (value.__func__,)
    elif isinstance(value, FunctionType) and id(value) not in seen:
        seen.add(id(value))
        defaults = (value.__defaults__, tuple((value.__kwdefaults__ or {}).items()))
        inner = (value.__code__, *defaults, *_used(value))
    elif callable(value) and isinstance(call := type(value).__call__, FunctionType):
        inner = (call,)
    for each in inner:
        yield from _parts(each, seen)


def _used(function: FunctionType) -> Iterator[object]:
    """The values of the outer names that it reads and never assigns."""
    steps = list(_instructions(function.__code__))
    stored = {each.argval for each in steps if each.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name not in stored:
            with suppress(ValueError):  # it has not been assigned yet
                yield cell.cell_contents
    for name in sorted({each.argval for each in steps if each.opname == "LOAD_GLOBAL"} - stored):
        value = function.__globals__.get(name)
        if not isinstance(value, FunctionType) or value.__globals__ is function.__globals__:
            yield value


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from _instructions(each)
