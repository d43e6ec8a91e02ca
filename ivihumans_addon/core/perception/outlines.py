"""Shapes for scan fields: a sense's reach at equal bearings, as shares of its distance."""

import numpy as np

from ..arrays import Array

BEARINGS = np.linspace(0, 2 * np.pi, 180, endpoint=False)


def _lobe(width: float, bearings: Array) -> Array:
    """An ellipse of length 1 with one end at the agent."""
    cos, sin = np.cos(bearings), np.sin(bearings)
    return np.maximum(cos, 0.0) / (cos**2 + (sin / width) ** 2)


def long_and_narrow() -> tuple[float, ...]:
    """A predator's: far ahead, and a quarter as wide."""
    return tuple(_lobe(0.25, BEARINGS).tolist())


def wide_and_backward() -> tuple[float, ...]:
    """A prey's: as far to the sides as ahead, and over half as far behind."""
    return tuple((1 - 0.4 * np.minimum(np.cos(BEARINGS), 0.0) ** 2).tolist())


def traced(edges: Array) -> tuple[float, ...]:
    """The outermost of (n, 2, 2) edges about the origin, with +X ahead. Empty if none is met."""
    start, along = edges[:, 0], edges[:, 1] - edges[:, 0]
    cos, sin = np.cos(BEARINGS)[:, None], np.sin(BEARINGS)[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        turn = cos * along[:, 1] - sin * along[:, 0]
        away = (start[:, 0] * along[:, 1] - start[:, 1] * along[:, 0]) / turn
        share = (start[:, 0] * sin - start[:, 1] * cos) / turn
    met = (share >= -1e-9) & (share <= 1 + 1e-9) & np.isfinite(away)
    reach = np.where(met, away, 0.0).max(axis=1, initial=0.0)
    return tuple((reach / reach.max()).tolist()) if reach.max() > 0 else ()
