"""Crowds, against measurements of people. The benchmarks run these at full size, with PedPy."""

from collections import Counter

import experiments as x
import numba
import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.core.navigation import traffic
from walks import times


def assert_a_seemly_jam(take):
    assert len(times(take)) == len(take.names)
    assert x.least_gap(take, 4) > 0.3 and x.shiver(take) < 0.3


@pytest.mark.parametrize("filled", [0.8, 1.6, 2.1, 2.9])
def test_speed_in_a_corridor_is_as_measured(filled):
    density, speed = x.density_and_speed(x.play(x.corridor(filled), 18))
    assert density == pytest.approx(filled, abs=0.5)
    assert speed == pytest.approx(
        np.interp(density, *zip(*x.JUELICH.items(), strict=True)), abs=0.15
    )


@pytest.mark.slow
@pytest.mark.parametrize("width", [0.8, 1.0, 1.2])
def test_flow_through_a_bottleneck_is_as_measured(width):
    take = x.play(x.bottleneck(width), 70)
    assert x.flow(take, 1.4) == pytest.approx(x.SEYFRIED[width], rel=0.15)
    assert_a_seemly_jam(take)


@pytest.mark.parametrize(("width", "count", "against"), [(0.5, 30, 0), (0.6, 10, 10)])
def test_a_door_for_one_never_clogs(width, count, against):
    assert_a_seemly_jam(x.play(x.bottleneck(width, 0, 0.2, count, against), 90))


@pytest.mark.slow
def test_counterflow_forms_lanes_in_which_torsos_keep_apart():
    take, eastward = x.play(x.counterflow(count=60), 70), np.arange(120) < 60
    mixed = np.random.default_rng(0).permutation(eastward)
    assert x.lane_order(take, eastward, 12, 18) > 0.6 > 0.2 > x.lane_order(take, mixed, 12, 18)
    assert x.torso_overlap(take) < 0.002 and max(times(take).values()) < 55
    assert_a_seemly_jam(take)


@pytest.mark.slow
def test_torsos_turn_to_fit_where_there_is_no_room_for_a_berth():
    take = x.play(x.bottleneck(1.2, 0, 0.2, 12, 12), 60)
    assert x.torso_overlap(take, 2) < 0.7 * x.torso_overlap(take, 2, turned=False)
    assert len(times(take)) == 24


@pytest.mark.parametrize("seed", range(3))
def test_streams_that_meet_keep_an_arm_s_width_apart(seed):
    """Two whose centres are under 0.5 m apart may well touch."""
    at = x.play(x.counterflow(seed, count=20), 9).positions[72::6, :, :2]
    gaps = np.linalg.norm(at[:, :, None] - at[:, None], axis=3) + np.eye(40)
    assert (gaps.min(axis=2) < 0.5).mean() < 0.02


@pytest.mark.slow
def test_crossing_streams_all_arrive():
    assert_a_seemly_jam(x.play(x.crossing(count=50), 80))


@pytest.mark.slow
def test_two_hundred_swap_across_a_circle():
    assert_a_seemly_jam(x.play(x.circle(), 90))


def test_nobody_cuts_the_corner():
    take = x.play(x.rimea_6(), 40)
    points = take.positions[..., :2].reshape(-1, 2)
    points = points[np.isfinite(points[:, 0]) & (points[:, 0] > 0.3)]
    assert shapely.contains_xy(shapely.Polygon(x.CORNER).buffer(-0.15), *points.T).all()
    assert_a_seemly_jam(take)


@pytest.mark.slow
def test_a_jam_sends_some_to_the_farther_exit_and_a_few_all_take_the_nearer():
    for count, least, most in ((8, 0, 0), (150, 15, 74)):
        take = x.play(x.rimea_11(count=count), 120)
        used = Counter(event.subject for event in take.events if event.kind == "left")
        assert used.total() == count and least <= used["Exit 2"] <= most


@pytest.mark.slow
def test_a_gathering_settles_round_its_key_location():
    scenario = x.scenario_of(
        x.hall(-20, 10, 14), [[tuple(p), (4, 0)] for p in x.scattered((-19, -6), (-8, 6), 60)]
    )
    take = x.play(scenario, 45)
    assert np.ptp(take.positions[-24:], axis=0).max() < 0.01
    assert np.linalg.norm(take.positions[-1] - (4, 0, 0), axis=1).max() < 7
    assert_a_seemly_jam(take)


@pytest.mark.slow
def test_the_take_is_the_same_on_any_number_of_threads(monkeypatch):
    scenario = x.crossing(count=50)
    serial = x.play(scenario, 12).to_bytes()
    monkeypatch.setattr(traffic, "MANY", 0)
    for threads in (1, numba.config.NUMBA_NUM_THREADS):
        numba.set_num_threads(threads)
        assert x.play(scenario, 12).to_bytes() == serial
