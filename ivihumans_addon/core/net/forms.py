"""Checking JSON against a form. A form returns the value that it passes, or raises `Breach`."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from .protocol import Breach

Form = Callable[[Any], Any]
Message = dict[str, Any]

# Halves of surrogate pairs cannot be stored, and control codes would reach the host's terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def _form(wanted: str, passes: Callable[[Any], object]) -> Form:
    def check(value: Any) -> Any:
        if not passes(value):
            raise Breach(f"must be {wanted}")
        return value

    return check


def number(low: float, high: float) -> Form:
    wanted = f"a number from {low:g} to {high:g}"
    return _form(wanted, lambda value: type(value) in (int, float) and low <= value <= high)


def whole(low: int, high: int) -> Form:
    wanted = f"a whole number from {low} to {high}"
    return _form(wanted, lambda value: type(value) is int and low <= value <= high)


def one_of(*words: str | bool) -> Form:
    wanted = f"one of {', '.join(map(str, words))}"
    return _form(wanted, lambda value: type(value) in (str, bool) and value in words)


def text(longest: int) -> Form:
    def passes(value: Any) -> bool:
        fits = isinstance(value, str) and len(value) <= longest
        return fits and bool(value.strip()) and not _UNPRINTABLE.search(value)

    return _form(f"printable text of 1 to {longest} characters", passes)


def list_of(form: Form, least: int, most: int) -> Form:
    count = least if least == most else f"{least} to {most}"
    sized = _form(f"a list of {count}", lambda v: isinstance(v, list) and least <= len(v) <= most)
    return lambda value: tuple(map(form, sized(value)))


def record(needed: Mapping[str, Form], optional: Mapping[str, Form], closed: bool = True) -> Form:
    """An optional field that is left out becomes None. One that is not `closed` may have more."""

    def check(value: Any) -> Message:
        if not isinstance(value, dict):
            raise Breach("must be an object")
        if closed and (strays := value.keys() - {"type", *needed, *optional}):
            raise Breach(f"has no field {min(strays)[:40]!a}")
        checked = dict(value)
        for name, form in (*needed.items(), *optional.items()):
            try:
                given = value.get(name)
                checked[name] = None if given is None and name in optional else form(given)
            except Breach as breach:
                raise Breach(f"{name} {breach}") from None
        return checked

    return check


def _no_constant(name: str) -> None:
    raise ValueError(name)


def read(source: str, forms: Mapping[str, Form], other: Form | None = None) -> Message:
    """A message, by the form of its type. `other` is for a type that is not listed."""
    try:
        data = json.loads(source, parse_constant=_no_constant)
    except (ValueError, RecursionError):
        raise Breach("A text message must be JSON, with finite numbers.") from None
    if not isinstance(data, dict) or not isinstance(kind := data.get("type"), str):
        raise Breach("A text message must be an object with a type.")
    if (form := forms.get(kind, other)) is None:
        raise Breach(f"A message of the type {kind[:40]!a} is not expected.")
    try:
        return form(data)
    except Breach as breach:
        raise Breach(f"{kind}: {breach}.") from None


def written(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"))
