"""Conditions and effects as scripts write them, such as ("object.portions", ">=", 1)."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.world.smart import plain
from ...base.arguments import check_options, plain_value
from ...base.listing import Field
from ...base.properties.rows import replace_rows
from ..smart_objects.action_settings import ConditionSettings
from ..smart_objects.offers import text_sets

Clause = str | tuple[str, str, float | str]

# By the property that stores the sign. The first is what a name alone stands for.
_SIGNS = {
    "test": {">=": "AT_LEAST", "<=": "AT_MOST", "==": "IS"},
    "change": {"=": "SET", "+=": "ADD", "-=": "ADD"},
}


def stored_clause(clause: Clause, kind: str = "test") -> dict[str, Any]:
    """A name alone stands for 1."""
    signs = _SIGNS[kind]
    parts = (clause, next(iter(signs)), 1) if isinstance(clause, str) else clause
    if not isinstance(parts, Sequence) or len(parts) != 3 or parts[1] not in signs:
        raise AuthoringError(
            f"Expected a name, or (name, {' or '.join(map(repr, signs))}, value), not {clause!r}."
        )
    name, sign, value = parts
    whose, dot, rest = str(name).partition(".")
    if not dot or whose not in ("agent", "object", "carried"):
        whose, rest = "agent", str(name)
    settings: dict[str, Any] = {"name": rest, "whose": whose.upper(), kind: signs[sign]}
    if plain(rest) in text_sets(bpy.context.scene):
        return settings | {"text": "" if isinstance(clause, str) else str(value)}
    number = check_options(ConditionSettings, "Property", rest, {"value": value})["value"]
    return settings | {"value": -number if sign == "-=" else number}


def clause_of(stored: Any, kind: str = "test") -> Clause:
    sign = next(sign for sign, name in _SIGNS[kind].items() if name == getattr(stored, kind))
    name = stored.name if stored.whose == "AGENT" else f"{stored.whose.lower()}.{stored.name}"
    is_text = plain(stored.name) in text_sets(bpy.context.scene)
    return name, sign, stored.text if is_text else plain_value(stored.value)


def clause_list(name: str, kind: str) -> Field:
    def store(owner: Any, clauses: Iterable[Clause]) -> None:
        listed = [clauses] if isinstance(clauses, str) else clauses
        replace_rows(getattr(owner, name), [stored_clause(each, kind) for each in listed])

    return Field(lambda owner: [clause_of(each, kind) for each in getattr(owner, name)], store)
