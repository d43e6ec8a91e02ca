"""Who lives where: the shares of ages and of ancestries that looks are drawn from."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from . import palettes
from .look import Kind, Region
from .palettes import Colour

SENIORS = 1 - (46 / 58) ** (1 / 1.6)  # the share of the usual adults who are 65 or more


def adult_ages(shares: Any) -> Any:
    return 19 + 58 * shares**1.6


def ages(shares: Array, chosen: Mapping[str, Any]) -> Array:
    """Years, for throws from 0 to 1. Shares of children and seniors that exceed 1 are scaled."""
    if "age" in chosen:
        return np.full(len(shares), chosen["age"], float)
    if not chosen.keys() & {"children", "seniors"}:
        return adult_ages(shares)
    young = chosen.get("children", 0.0)
    old = chosen.get("seniors", SENIORS * (1 - young))
    young, old = np.divide((young, old), max(young + old, 1))
    between = np.interp(shares, (young, 1 - old), (0, 1 - SENIORS))
    return np.select(
        [shares < young, shares > 1 - old],
        [np.interp(shares, (0, young), (5, 17)), np.interp(shares, (1 - old, 1), (65, 88))],
        adult_ages(between),
    )


class _People(NamedTuple):
    ancestry: tuple[float, float, float]  # as in a `Look`
    tones: tuple[float, float]
    fair: float  # the share whose hair and eyes may be light


_PEOPLES = (  # fairest first
    _People((0, 0, 1), (0, 0.25), 0.85),  # northern European
    _People((0, 1, 0), (0.1, 0.36), 0),  # East Asian
    _People((0.05, 0, 0.95), (0.17, 0.48), 0.15),  # Mediterranean and Middle Eastern
    _People((0.1, 0.35, 0.55), (0.25, 0.6), 0.04),  # Latin American
    _People((0.1, 0.85, 0.05), (0.33, 0.6), 0),  # Southeast Asian
    _People((0.15, 0.15, 0.7), (0.42, 0.78), 0),  # South Asian
    _People((0.6, 0, 0.4), (0.48, 0.76), 0),  # African and European
    _People((1, 0, 0), (0.7, 1), 0),  # African
)
# Each of those in 100 people on a city's street. An art direction, and no census.
_ODDS = {
    Region.WORLD: (27, 17, 12, 9, 6, 11, 6, 12),
    Region.EUROPE: (63, 2, 23, 2, 1, 3, 3, 3),
    Region.NORTH_AMERICA: (48, 4, 11, 18, 2, 3, 7, 7),
    Region.LATIN_AMERICA: (8, 1, 22, 52, 0, 0, 12, 5),
    Region.AFRICA: (2, 0, 4, 0, 0, 2, 10, 82),
    Region.MIDDLE_EAST: (4, 1, 71, 0, 4, 13, 4, 3),
    Region.SOUTH_ASIA: (1, 1, 6, 0, 3, 89, 0, 0),
    Region.EAST_ASIA: (2, 90, 0, 0, 7, 1, 0, 0),
    Region.SOUTHEAST_ASIA: (2, 18, 0, 0, 75, 5, 0, 0),
}


class Heritage(NamedTuple):
    ancestry: tuple[float, float, float]
    tone: float
    skin: Colour
    fair: bool  # whether hair and eyes may be light


def heritage(share: Callable[[str], float], chosen: Mapping[str, Any]) -> Heritage:
    """One throw leads from fair to dark for either kind, so a person stays much the same."""
    realistic, throw = chosen.get("kind") == Kind.REALISTIC, share("skin_colour")
    skins = np.array(palettes.REAL_SKINS if realistic else palettes.SKINS)
    ramp, odds = np.linspace(0, 1, len(skins)), np.array(_ODDS[chosen.get("region", Region.WORLD)])
    skin = chosen.get("skin_colour")
    if skin is None and not realistic and "region" not in chosen:
        skin = palettes.SKINS[int(throw * len(skins))]
    if skin is None:
        people = _drawn(odds, throw)
        tone = float(np.interp(share("tone"), (0, 1), people.tones))
        red, green, blue = (float(np.interp(tone, ramp, each)) for each in skins.T)
        warmth = 0.08 * (share("undertone") - 0.5) - 0.02 * people.ancestry[1]  # above 0, rosier
        skin = red * (1 + 0.5 * warmth), green, blue * (1 + 1.5 * warmth)
        return Heritage(people.ancestry, tone, skin, share("fair") < people.fair)
    tone = float(np.interp(-skin[1], -skins[:, 1], ramp))
    fitting = np.array([low <= tone <= high for _, (low, high), _ in _PEOPLES])
    people = _drawn((odds + 0.01) * fitting, share("ancestry"))
    fair = share("fair") < people.fair if realistic else skin[1] > 0.35
    return Heritage(people.ancestry, tone, skin, fair)


def _drawn(odds: Array, share: float) -> _People:
    return _PEOPLES[np.searchsorted(np.cumsum(odds), share * odds.sum())]
