"""The L-system against Lindenmayer's algae, and the court that it grows."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.tennis.grounds.grammar import COURT, GROWN, court_meshes
from ivihumans.ivihumans_addon.core.tennis.grounds.lsystem import LSystem, Production, module

a, b = module("a"), module("b")
ALGAE = (Production("a", lambda: (a, b)), Production("b", lambda: (a,)))


def spelt(word):
    return "".join(each.symbol for each in word)


def test_equal_lifetimes_give_the_algae_and_unequal_ones_keep_their_own_time():
    even = LSystem([a], ALGAE, {"a": 1, "b": 1})
    assert [spelt(even.derive(t, 0)) for t in (0, 1, 2, 3.5)] == ["a", "ab", "aba", "abaab"]
    slow = LSystem([a], ALGAE, {"a": 1, "b": 2.5}).derive(3.6, 0)
    assert spelt(slow) == "abba" and [each.birth for each in slow] == [3, 3, 2, 3.5]


def test_parameters_conditions_and_weights():
    halve = Production("n", lambda n: [module("n", n / 2)] * 2, lambda n: n > 1)
    assert [m.parameters for m in LSystem([module("n", 8)], [halve], {}).derive(0, 0)] == [(1,)] * 8
    coin = (Production("c", lambda: [a], weight=3), Production("c", lambda: [b]))
    tosses = spelt(LSystem([module("c")] * 1000, coin, {}).derive(0, 0))
    assert tosses.count("a") == pytest.approx(750, abs=45)


@pytest.mark.slow
def test_a_later_word_grows_out_of_an_earlier_one_and_the_seed_varies_it():
    def stems(time, seed):
        return [m for m in COURT.derive(time, seed) if m.symbol == "stem" and m.birth <= 2]

    assert stems(2, 0) == stems(3.3, 0) != stems(2, 1)
    assert not {"germ", "bud"} & {m.symbol for m in COURT.derive(GROWN, 0)}


@pytest.mark.slow
def test_the_lines_are_where_the_rule_book_has_them():
    surface = court_meshes(0)["Surface"]
    faces = [
        f for f, finish in zip(surface.faces, surface.finishes, strict=True) if finish == "Line"
    ]
    feet = np.abs(surface.vertices[-1][np.unique(faces)]) / 0.3048
    assert feet[:, :2].max(axis=0) == pytest.approx((39, 18), abs=0.02)
    assert np.isclose(feet[:, 0], 21, atol=0.02).any()
    assert np.isclose(feet[:, 1], 13.5, atol=0.02).any()
