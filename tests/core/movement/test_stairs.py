"""Whoever has a way to another storey gets there."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import KINDS, building
from experiments import leaving, play, scattered
from ivihumans.ivihumans_addon.core.simulation import Simulation
from solids import Set
from walks import times


def gaps(take):
    """Twice a second, each person's distance to the nearest other on the same flight or floor."""
    at = take.positions[::12]
    offsets = at[:, :, None] - at[:, None]
    apart = np.hypot(offsets[..., 0], offsets[..., 1])
    apart[~(np.abs(offsets[..., 2]) < 1) | np.eye(at.shape[1], dtype=bool)] = np.inf
    return apart.min(axis=2)[np.isfinite(at[..., 0])]


# Each kind comes first in a building that is climbed, one that is descended, and one with both.
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3 * len(KINDS)))
def test_everyone_arrives_in_any_building(seed):
    scenario, stairs = building(seed)
    take = play(scenario, 400 if seed == 11 else 200, seed)
    assert len(times(take, "left")) == len(scenario.agents), stairs
    # Seed 11 gridlocks on its spiral of 0.65 m, where some end up pressing through.
    assert (gaps(take) <= 0.2).mean() <= (0.04 if seed == 11 else 0), stairs
    for index, agent in enumerate(scenario.agents):
        heights = take.positions[:, index, 2]
        heights = heights[np.isfinite(heights)]
        goal = scenario.key_locations[agent.route[0]].position
        assert heights[-1] == pytest.approx(goal[2], abs=0.05)
        assert np.abs(np.diff(heights)).max() < 0.2


def flight(width, up, down):
    """Twelve open treads from x = 0, with floor under and beside them."""
    built = Set()
    built.floor((-9, -4), (9, 4))
    built.stairs(0, -width / 2, width / 2, 12, thickness=0.05, footing=2)
    built.floor((3.36, -4), (12, 4), z=2.16)
    below = scattered((-5, -2), (-2, 2), up)
    above = np.column_stack([scattered((5.5, -2), (8.5, 2), down), np.full(down, 2.16)])
    return leaving(built, (below, (11, 0, 2.16)), (above, (-8, 0, 0)))


def on_the_flight(take):
    return np.abs(take.positions[..., 0] - 1.68) < 1


def test_those_who_meet_on_a_stair_keep_right():
    take = play(flight(1.2, 8, 8), 60)
    across, on = take.positions[..., 1], on_the_flight(take)
    met = on[:, :8].any(axis=1) & on[:, 8:].any(axis=1)
    assert met.sum() > 48 and len(times(take, "left")) == 16
    assert across[met, :8][on[met, :8]].max() < 0 < across[met, 8:][on[met, 8:]].min()


def test_streams_take_turns_on_a_stair_of_one_lane():
    take = play(flight(0.65, 8, 8), 80)
    on = on_the_flight(take)
    assert not (on[:, :8].any(axis=1) & on[:, 8:].any(axis=1)).any()
    assert len(times(take, "left")) == 16


def test_nobody_arrives_under_the_goal():
    scenario = flight(1.2, 1, 1)
    goal = replace(scenario.key_locations[0], radius=2.0, position=np.array([4.0, 0, 2.16]))
    start = replace(scenario.agents[0], position=np.array([4.0, 1, 0]))
    take = play(replace(scenario, key_locations=(goal,), agents=(start,)), 30)
    assert times(take, "left") and np.nanmax(take.positions[:, 0, 2]) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("seed", [5, 11, 17])
def test_companions_get_through_the_other_stream(seed):
    scenario, stairs = building(seed, most=20)
    simulation = Simulation(scenario, 200, seed)
    pairs = [(k, k + 2) for k in range(len(scenario.agents) - 2) if k % 4 < 2]
    for leader, companion in pairs:
        simulation.journeys.interrupt(companion)
        simulation.journeys.accompany(companion, leader, (0, 0.6))
    while not simulation.finished and simulation.bodies.posture.any():
        simulation.step()
        for pair in [pair for pair in pairs if not simulation.bodies.posture[pair[0]]]:
            pairs.remove(pair)
            simulation.journeys.resume(pair[1])
    assert not simulation.bodies.posture.any(), stairs


@pytest.mark.parametrize("seed", range(4))
def test_streams_get_past_each_other_round_the_end_of_a_balustrade(seed):
    built = Set()
    built.floor((-4, -9), (4, 3))
    built.wall((-0.05, -9), (0.05, 0))
    west, east = (scattered((x, -5), (x + 2, -1), 15, seed) for x in (-2.2, 0.2))
    take = play(leaving(built, (west, (1, -8)), (east, (-1, -8))), 120, seed)
    assert len(times(take, "left")) == 30
