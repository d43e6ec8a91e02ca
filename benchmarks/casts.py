"""Drawing a crowd from a cast."""

from collections.abc import Iterator

import numpy as np
from ivihumans.ivihumans_addon.core.cast.studio.drawing import draw_characters

from .figure import Figure

_PEOPLE, _CHARACTERS = 1500, 12


def run() -> Iterator[Figure]:
    ids = 12345 + np.arange(1, _PEOPLE + 1, dtype=np.int64) * 2**31
    places = np.random.default_rng(0).random((_PEOPLE, 3)) * (45, 45, 0)
    before, after = (
        draw_characters(ids, places, list(map(str, range(count))), np.ones((_PEOPLE, count)), 0)
        for count in (_CHARACTERS, _CHARACTERS + 1)
    )
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + 99 * np.eye(_PEOPLE)
    alike = before == before[gaps.argmin(axis=1)]
    yield Figure("People whose nearest neighbour is the same character", 100 * alike.mean(), "%")
    moved = (after != before) & (after != _CHARACTERS)
    yield Figure("People whom a new character changes to another old one", 100 * moved.mean(), "%")
