"""One measured result."""

from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str = ""
    target: str = ""  # in words; empty for a figure that is only reported
    met: bool | None = None


def under(name: str, value: float, unit: str, limit: float) -> Figure:
    return Figure(name, value, unit, f"under {limit:g} {unit}", bool(value < limit))
