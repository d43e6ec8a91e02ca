"""Drawing people from a cast."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.studio.drawing import draw_characters
from ivihumans.ivihumans_addon.core.cast.studio.measuring import likely_scale

IDS = 12345 + np.arange(1, 1501, dtype=np.int64) * 2**31
PLACES = np.random.default_rng(0).random((len(IDS), 3)) * (45, 45, 0)


def draw(names, weights=1.0, rows=slice(None)):
    weights = np.broadcast_to(weights, (len(IDS), len(names)))[rows]
    return np.array(list(names))[draw_characters(IDS[rows], PLACES[rows], names, weights, 0)]


def test_neighbours_differ():
    gaps = np.linalg.norm(PLACES[:, None] - PLACES, axis=2) + 99 * np.eye(len(IDS))
    drawn = draw("abcdefgh")
    assert (drawn == drawn[gaps.argmin(axis=1)]).mean() < 0.01  # by chance, 0.125
    assert np.unique(drawn, return_counts=True)[1] / len(IDS) == pytest.approx(
        [1 / 8] * 8, abs=0.03
    )


def test_a_new_character_or_person_leaves_most_as_they_were():
    before, after = draw("abcdefghijk"), draw("lkjihgfedcba")
    assert (after == "l").mean() == pytest.approx(1 / 12, abs=0.02)
    assert ((after != before) & (after != "l")).mean() < 0.1
    assert (draw("abcdefghijk", rows=slice(1000)) == before[:1000]).all()


def test_shares_count():
    drawn = draw("abc", (6.0, 1.0, 0.0))
    assert (drawn == "a").mean() == pytest.approx(6 / 7, abs=0.03) and "c" not in drawn


@pytest.mark.parametrize("metres", [1.2, 1.55, 1.95])
@pytest.mark.parametrize("unit", [1, 0.01, 0.0254, 0.001, 100])
def test_a_unit_is_guessed(metres, unit):
    assert likely_scale(metres / unit)[0] == pytest.approx(unit)
