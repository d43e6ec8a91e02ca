"""Checking what a script passes, before anything is stored."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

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
        rna = getattr(group, "bl_rna").properties[name]  # noqa: B009
        number = np.float32(finite(value, (), f"{owner}: {name}"))
        if not rna.hard_min <= number <= rna.hard_max:
            raise AuthoringError(
                f"{owner}: {name} must be from {rna.hard_min:g} to {rna.hard_max:g}, not {value}."
            )


def check_options(group: Any, what: str, name: str, options: Mapping[str, Any]) -> None:
    """Before anything is stored, so that a refusal leaves nothing half made."""
    if not isinstance(name, str) or not name or name != name.strip():
        raise AuthoringError(f"A name must be text with no space at its ends, not {name!r}.")
    for key, value in options.items():
        rna = group.bl_rna.properties.get(key)
        if rna is None or rna.is_hidden or rna.type == "COLLECTION":
            raise AuthoringError(f"{what} '{name}' has no setting '{key}'.")
        if rna.type == "ENUM":
            fits, wanted = value in rna.enum_items.keys(), " or ".join(rna.enum_items.keys())  # noqa: SIM118
        elif rna.type in ("INT", "FLOAT"):
            check_ranges(group, f"{what} '{name}'", **{key: value})
            fits = not isinstance(value, str) and (
                rna.type == "FLOAT" or value == math.floor(value)
            )
            wanted = "a number" if rna.type == "FLOAT" else "a whole number"
        elif rna.type == "POINTER":
            fits, wanted = getattr(value, "type", "") in ("MESH", "CURVE"), "a mesh or curve object"
        else:
            kind = bool if rna.type == "BOOLEAN" else str
            fits, wanted = isinstance(value, kind), "True or False" if kind is bool else "text"
        if not fits:
            raise AuthoringError(f"{what} '{name}': {key} must be {wanted}, not {value!r}.")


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
