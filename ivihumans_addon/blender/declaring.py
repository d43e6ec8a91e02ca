"""Declaring stored settings, and checking a script's values against the declarations."""

import math
from collections.abc import Mapping
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ..core.problems import AuthoringError
from .markers import check_ranges

STILL: Any = {"options": set()}  # a run reads these once, so they cannot be keyframed


def choice(name: str, description: str, default: str, *items: tuple[str, str, str, int]) -> Any:
    return EnumProperty(name=name, description=description, items=items, default=default, **STILL)


def number(
    name: str, description: str, default: float, low: float, high: float, **more: Any
) -> Any:
    kind: Any = IntProperty if isinstance(default, int) else FloatProperty
    return kind(
        name=name, description=description, default=default, min=low, max=high, **STILL, **more
    )


def switch(name: str, description: str, default: bool = False) -> Any:
    return BoolProperty(name=name, description=description, default=default, **STILL)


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
