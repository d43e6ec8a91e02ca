"""Long and wide footprints in avoidance, measured with Shapely."""

import experiments as x
import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.core.navigation.footprints import Footprint
from ivihumans.ivihumans_addon.core.navigation.walkers import PARKED
from ivihumans.ivihumans_addon.core.simulation import Simulation
from walks import scenario_of, times

PRAM, SUITCASE = Footprint((0, 0), (0.9, 0), 0.3), Footprint((0, 0), (-0.75, -0.25), 0.27)
LYING, DISC = Footprint((0, 0), (-1.5, 0), 0.3), Footprint((0, 0), (0, 0), 0.2)


def finish(simulation, footprints):
    for agent, footprint in footprints.items():
        simulation.traffic.occupy(agent, footprint)
    while not simulation.finished:
        simulation.step()
    return simulation.take()


def least_room(take, footprints):
    """Metres between a footprint and anyone else's. Those who are pressed overlap by 0.04."""
    shapes = [footprints.get(agent, DISC) for agent in range(len(take.names))]
    ends = np.array([[complex(*each.start), complex(*each.end)] for each in shapes])
    tracks = take.tracks
    at = (tracks.root[::2] @ [1, 1j, 0])[..., None] + np.exp(
        1j * tracks.heading[::2, :, None]
    ) * ends
    lines = shapely.convex_hull(shapely.multipoints(np.stack([at.real, at.imag], axis=-1)))
    lines[tracks.posture[::2] == 0] = None
    radii = np.array([each.radius for each in shapes])
    gaps = [shapely.distance(lines[:, [k]], lines) - radii - radii[k] for k in footprints]
    return min(np.nanmin(np.delete(gap, k, 1)) for gap, k in zip(gaps, footprints, strict=True))


def lying_across(side):
    scenario = scenario_of(x.hall(-7, 7, 7), [[(0, 0.75)], [(-5, side), (5, side)]])
    simulation = Simulation(scenario, 11)
    simulation.bodies.heading[0] = np.pi / 2
    simulation.traffic.place(np.array([0]), PARKED)
    return simulation


@pytest.mark.parametrize("side", [-0.7, -0.2, 0, 0.3])
def test_a_walker_goes_round_someone_who_lies_across_the_way(side):
    take = finish(lying_across(side), {0: LYING})
    assert "A1" in times(take) and least_room(take, {0: LYING}) > 0


def test_a_footprint_that_is_given_up_is_walked_over_and_a_checkpoint_brings_it_back():
    simulation = lying_across(-0.5)
    simulation.traffic.occupy(0, LYING)
    simulation.step()
    checkpoint = simulation.checkpoint()
    assert least_room(finish(simulation, {0: None}), {0: LYING}) < -0.4
    simulation.restore(checkpoint)
    assert least_room(finish(simulation, {}), {0: LYING}) > 0


@pytest.mark.parametrize("footprint", [PRAM, SUITCASE])
@pytest.mark.parametrize("lead", [-0.9, 0, 0.9])
def test_someone_who_crosses_keeps_clear_of_what_is_pushed_or_pulled(footprint, lead):
    trips = [[(-4 + lead, 0), (5, 0)], [(0, -4), (0, 4)]]
    take = finish(Simulation(scenario_of(x.hall(-7, 7, 10), trips), 11), {0: footprint})
    assert len(times(take)) == 2 and least_room(take, {0: footprint}) > -0.04


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_prams_and_suitcases_get_through_counterflow(seed):
    footprints = {0: PRAM, 5: SUITCASE, 12: PRAM, 17: SUITCASE}
    scenario = x.leaving(
        x.hall(-20, 20, 4),
        *[
            ([(side * (3 + 1.1 * k), k % 3 - 1) for k in range(10)], (-side * 18, 0))
            for side in (1, -1)
        ],
        radius=2,
    )
    take = finish(Simulation(scenario, 45, seed), footprints)
    assert len(times(take)) == 20 and least_room(take, footprints) > -0.1


@pytest.mark.parametrize("wrong", [((3, 0), 0.3), ((1, 0), 0), ((np.nan, 0), 0.3), ((1, 0), 0.8)])
def test_a_footprint_past_the_limits_is_refused(wrong):
    with pytest.raises(ValueError, match="at most"):
        Footprint((0, 0), *wrong)


@pytest.mark.parametrize("side", [-0.1, 0, 0.05])
def test_it_keeps_to_the_side_that_it_has_chosen(side):
    ways = finish(lying_across(side), {0: LYING}).positions[:, 1]
    aside = ways[ways[:, 0] < 0, 1]
    assert np.abs(np.diff(aside)).sum() < np.abs(aside[-1] - side) + 0.35
