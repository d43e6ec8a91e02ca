import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.sound import mixing
from ivihumans.ivihumans_addon.core.sound.score import _EVENT, Score


def applause(count, loudest=1.0):
    """Bursts of noise, from all over a large square."""
    random = np.random.default_rng(0)
    events = np.zeros(count, _EVENT)
    events["last"], events["seconds"], events["places"] = 400, 0.05, 1
    events["step"], events["gain"], events["start"] = 1, 1, random.uniform(0, 2, count)
    events["place"] = np.arange(count)
    noise = random.normal(0, 300, 400).astype("i2")
    return Score(1, 8000, 0.0, loudest, noise, events, random.uniform(-40, 40, (count, 3)))


EARS = mixing.Ears(24, 5, np.array([[(0.0, 0, 0), (1, 0, 0)]]))


def test_a_huge_crowd_is_thinned_and_stays_as_loud(monkeypatch):
    thinned = mixing.mix(score := applause(5000), EARS).samples
    monkeypatch.setattr(mixing, "_MOST_AT_ONCE", 1e9)
    whole = mixing.mix(Score.from_bytes(score.to_bytes()), EARS).samples
    assert not np.allclose(thinned, whole, atol=1e-3)
    assert thinned.std(axis=0) == pytest.approx(whole.std(axis=0), rel=0.07)


def test_a_crowd_is_no_louder_than_it_may_be():
    assert mixing.mix(applause(500), None).samples.std() > 0.02
    assert mixing.mix(applause(500, 0.01), None).samples.std() == pytest.approx(0.01, rel=0.15)
