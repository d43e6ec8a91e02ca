"""A take is stored small and whole, and one that would be too large is refused."""

import re
from dataclasses import fields, replace

import numpy as np
import pytest
from experiments import play, square
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.take import Take
from ivihumans.ivihumans_addon.core.world import recorder
from ivihumans.ivihumans_addon.core.world.packing import pack, unpack
from ivihumans.ivihumans_addon.core.world.tracks import Tracks


def assert_stored_whole(take):
    again = Take.from_bytes(take.to_bytes())
    for field in fields(Tracks):
        ours, theirs = (np.asarray(getattr(each.tracks, field.name)) for each in (take, again))
        np.testing.assert_array_equal(ours, theirs, strict=True)
    assert again.events == take.events and again.to_bytes() == take.to_bytes()


def test_a_crowd_takes_under_five_bytes_a_step_and_loses_nothing():
    take = play(square(), 10)
    assert_stored_whole(take)
    assert len(take.to_bytes()) < 5 * take.tracks.posture.size


def test_a_look_that_starts_late_is_recorded_from_then():
    simulation = Simulation(square(count=3), 2)
    while not simulation.finished:
        if simulation.time >= 1:
            simulation.situation.actions.look(1, np.array([4.0, 5.0, 1.5]))
        simulation.step()
    tracks = simulation.take().tracks
    assert np.isnan(tracks.gaze[:25]).all() and np.isnan(tracks.gaze[:, 0]).all()
    assert (tracks.gaze[25:, 1] + tracks.origin == (4, 5, 1.5)).all()
    assert_stored_whole(simulation.take())


@pytest.mark.parametrize("shape", [(1, 1), (700, 400), (3, 50_000, 3)])
def test_any_values_at_all_are_packed_without_loss(shape):
    random = np.random.default_rng(0)
    track = (np.cumsum(random.integers(-200, 200, shape), axis=0) / 1024).astype(np.float32)
    for value in (np.nan, 0.1, np.inf, -np.inf, 3e9, -(2.0**21), 1e-30):
        track[random.random(shape) < 0.02] = value
    np.testing.assert_array_equal(unpack(pack(track, 2**-10), 2**-10), track, strict=True)


@pytest.mark.parametrize("pre_roll", [0, 5])
def test_too_large_a_take_is_refused_with_the_numbers_that_just_fit(monkeypatch, pre_roll):
    monkeypatch.setattr(recorder, "MOST_ROWS", 4800)
    scenario = replace(square(count=20), pre_roll=pre_roll)
    with pytest.raises(AuthoringError, match="20 agents for 30 seconds") as refusal:
        Simulation(scenario, 30)
    seconds, agents = map(int, re.findall(r"\d+", str(refusal.value))[2:])
    Simulation(scenario, seconds)
    Simulation(replace(scenario, agents=scenario.agents[:agents]), 30)
    for count, length in ((20, seconds + 1), (agents + 1, 30)):
        with pytest.raises(AuthoringError, match="too large"):
            Simulation(replace(scenario, agents=scenario.agents[:count]), length)
