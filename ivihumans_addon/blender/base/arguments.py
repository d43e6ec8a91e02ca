"""Checking what a script passes, before anything is stored."""

import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.problems import AuthoringError


def finite(values: Any, shape: Sequence[int], what: str) -> Array:
    """`values` as float64 of this shape, where -1 is any length, or a message about `what`."""
    wanted = {0: "a number", 1: "a point (x, y, z)", 2: "a list of points (x, y, z)"}[len(shape)]
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError) as error:
        raise AuthoringError(f"{what} must be {wanted}.") from error
    fits = array.ndim == len(shape) and all(
        length in (-1, actual) for length, actual in zip(shape, array.shape, strict=False)
    )
    if not fits or not np.isfinite(array).all():
        raise AuthoringError(f"{what} must be {wanted}, and finite.")
    return array


def check_ranges(group: type, owner: str, **values: float) -> None:
    """Refuse what the properties of this group would silently clamp."""
    for name, value in values.items():
        _in_range(getattr(group, "bl_rna").properties[name], value, f"{owner}: {name}")  # noqa: B009


def check_name(name: Any) -> None:
    if not isinstance(name, str) or not name or name != name.strip():
        raise AuthoringError(f"A name must be text with no space at its ends, not {name!r}.")


def check_options(group: Any, what: str, name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The values as a group stores them. Called first, a refusal leaves nothing half made."""
    check_name(name)
    checked = {}
    for key, value in options.items():
        rna = group.bl_rna.properties.get(key)
        if rna is None or rna.is_hidden or rna.type == "COLLECTION":
            raise AuthoringError(f"{what} '{name}' has no setting '{key}'.")
        checked[key] = _storable(rna, value, f"{what} '{name}': {key}")
    return checked


def _storable(rna: Any, value: Any, what: str) -> Any:
    if rna.type == "ENUM":
        if not rna.is_enum_flag:
            return _choice(rna, value, what)
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        return {_choice(rna, each, what) for each in ([value] if is_one else value)}
    if rna.type in ("INT", "FLOAT"):
        if not (count := rna.array_length):
            return _number(rna, value, what)
        # A pair is a range, of which one number is both ends.
        numbers: Any = (value, value) if count == 2 and isinstance(value, Real) else value
        if hasattr(numbers, "__len__") and len(numbers) == count:
            return [_number(rna, each, what) for each in numbers]
        wanted = "a number or a pair" if count == 2 else f"{count} numbers"
    elif rna.type == "POINTER":
        kind = rna.fixed_type.identifier
        if isinstance(value, str):
            value = getattr(bpy.data, f"{kind.lower()}s").get(value, value)
        if value is None or isinstance(value, getattr(bpy.types, kind)):
            return value
        wanted = f"a Blender {kind.lower()}"
    elif rna.type == "BOOLEAN":
        if isinstance(value, Integral | np.bool_) and value in (0, 1):
            return bool(value)
        wanted = "True or False"
    elif isinstance(value, str):
        return value
    else:
        wanted = "text"
    raise AuthoringError(f"{what} must be {wanted}, not {value!r}.")


def _choice(rna: Any, value: Any, what: str) -> str:
    names = rna.enum_items.keys()
    if not isinstance(value, str) or value.upper() not in names:
        wanted = f"{'one of ' * (len(names) > 4)}{', '.join(names[:-1])} or {names[-1]}"
        raise AuthoringError(f"{what} must be {wanted}, not {value!r}.")
    return value.upper()


def _number(rna: Any, value: Any, what: str) -> float:
    number, is_whole = _in_range(rna, value, what), rna.type == "INT"
    if isinstance(value, str) or (is_whole and number != math.floor(number)):
        raise AuthoringError(f"{what} must be a {'whole ' * is_whole}number, not {value!r}.")
    return int(number) if is_whole else number


def _in_range(rna: Any, value: Any, what: str) -> float:
    number = float(finite(value, (), what))
    # Blender keeps a float and its limits in single precision.
    stored = number if rna.type == "INT" or abs(number) > 1e38 else np.float32(number)
    if not rna.hard_min <= stored <= rna.hard_max:
        limits = f"from {rna.hard_min:g} to {rna.hard_max:g}"
        raise AuthoringError(f"{what} must be {limits}, not {value}.")
    return number


def plain_value(value: Any) -> Any:
    """A stored value as a script would give it: 0.1, and not the nearest in single precision."""
    if isinstance(value, float):
        return float(str(np.float32(value)))
    if value is None or isinstance(value, int | str | set | bpy.types.ID):
        return value
    return tuple(map(plain_value, value))


def assign(stored: Any, options: Mapping[str, Any]) -> None:
    for key, value in options.items():
        setattr(stored, key, int(value) if stored.bl_rna.properties[key].type == "INT" else value)


def one_of(value: Any, items: list[Any], what: str) -> str:
    names = [item[0] for item in items]
    if not isinstance(value, str) or value.upper() not in names:
        raise AuthoringError(f"{what} must be one of {', '.join(names)}, not {value!r}.")
    return value.upper()


def require_name(name: Any) -> None:
    if not isinstance(name, str) or not name.strip():
        raise AuthoringError(f"A name must be text that is not empty, not {name!r}.")
