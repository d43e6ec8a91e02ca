"""The faults of other tools, each of which must never happen."""

import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from ivihumans.ivihumans_addon.core.world.layout import Link, RouteSettings, Search, Timer
from plans import Oracle, floor_plan, set_of
from solids import Set
from walks import closest_approach, point, run, scenario_of, speeds, stroke, times, track, walk


def room():
    built = Set()
    built.floor((-6, -4), (6, 4))
    return built


def passage(width, length=0.2):
    built = room()
    built.wall((-length / 2, width / 2), (length / 2, 4))
    built.wall((-length / 2, -4), (length / 2, -width / 2))
    return built


def all_arrive(take, count=None):
    return len(times(take)) == (count or len(take.names))


def test_forty_metres_take_as_long_as_the_speed_says():
    built = Set()
    built.floor((-1, -1), (41, 1))
    assert times(walk(built, [[(0, 0), (40, 0)]], 35))["A0"] == pytest.approx(40 / 1.34, abs=1.2)


def test_with_no_route_an_agent_stands_facing_its_heading():
    take = walk(room(), [[(1, 1)]], 3, agent={"heading": 2.0})
    assert (track(take) == (1, 1, 0)).all() and np.allclose(take.tracks.heading, 2.0)


def test_it_stops_on_the_goal_and_stays_perfectly_still():
    take = walk(room(), [[(-4, -1), (3, 2)]], 10)
    assert np.linalg.norm(track(take)[-1] - (3, 2, 0)) < 0.08
    assert not speeds(take)[-60:].any() and np.ptp(take.tracks.heading[-40:]) < 1e-3


def test_going_downhill_is_smooth():
    built = Set()
    built.mesh([(-6, -2, 4), (6, -2, 0), (6, 2, 0), (-6, 2, 4)], [(0, 1, 2, 3)], footing=2)
    points = track(walk(built, [[(-5, -1, 11 / 3), (5, 1, 1 / 3)]], 14))
    assert np.abs(points[:, 2] - (6 - points[:, 0]) / 3).max() < 0.03
    assert np.diff(points[6:, 2]).max() < 0.003 and np.abs(np.diff(points, 2, axis=0)).max() < 0.012


def test_it_takes_the_stairs_to_a_goal_right_overhead():
    built = room()
    built.stairs(-4, 2, 3.2, 16, footing=2)
    built.box((0.48, -4, 2.68), (6, 4, 2.88), footing=2)
    take = walk(built, [[(3, 0), (3, 0, 2.88)]], 25)
    assert times(take)["A0"] > 10 and track(take)[-1] == pytest.approx((3, 0, 2.88), abs=0.08)
    assert np.abs(np.diff(track(take)[:, 2])).max() < 0.05
    climbing = np.abs(track(take)[1:, 2] - 1.4) < 0.6
    assert 0.55 < speeds(take)[climbing].mean() < 0.8


def test_a_runner_slows_for_a_corner_and_does_not_overshoot():
    built = Set()
    built.floor((-20, -20), (10, 10))
    built.wall((-20, -20), (0, 0))
    take = walk(built, [[(-19, 0.8), (0.8, -19)]], 14, agent={"speed": 5.0})
    assert all_arrive(take) and speeds(take).max() > 4.5
    assert track(take)[:, 0].max() < 1.0 and track(take)[:, 1].min() > -19.15


@pytest.mark.parametrize("lead", [0, 0.4, 1.0])
@pytest.mark.parametrize("width", [0.6, 0.8])
def test_two_take_turns_at_a_door_and_neither_turns_back(width, lead):
    take = walk(passage(width), [[(-4 + lead, 0.5), (5, 1)], [(4, 0), (-5, 1)]], 14)
    assert all_arrive(take) and closest_approach(take) > 0.45
    for agent, sign in enumerate((1, -1)):
        along = sign * track(take, agent)[:, 0]
        assert (np.maximum.accumulate(along) - along).max() < 0.1


@pytest.mark.parametrize("first_id", [1, 20, 300])
@pytest.mark.parametrize("width", [0.5, 0.7, 1.2, 8.0])
def test_no_head_on_deadlock(width, first_id):
    trips = [
        [(side * (4 + 0.8 * k), 0), (-side * 5, 2 - 2 * k)] for k in range(3) for side in (1, -1)
    ]
    take = walk(passage(width, 4) if width < 8 else room(), trips, 40, first_id=first_id)
    assert all_arrive(take) and closest_approach(take) > 0.3


@pytest.mark.parametrize("offset", [0.2, 0.35, 0.5])
def test_it_goes_round_someone_standing_near_a_wall(offset):
    take = walk(passage(2, 6), [[(-5, 0.6), (5, 0.6)], [(0, offset)]], 11)
    assert all_arrive(take, 1) and closest_approach(take) > 0.5
    assert np.ptp(track(take, 1), axis=0).max() == 0


def test_someone_standing_in_a_door_makes_way_and_steps_back():
    take = walk(passage(0.7), [[(-4, 0), (5, 1)], [(0, 0)]], 16)
    assert all_arrive(take, 1) and np.linalg.norm(track(take, 1)[-1]) < 0.08


@pytest.mark.parametrize("radius", [0.1, 0.6, 2.0])
def test_no_stalling_at_a_round_pillar(radius):
    built = room()
    built.pillar(0, 0, radius)
    take = walk(built, [[(-5, 0), (5, 0)]], 11, routes=RouteSettings(wall_distance=0))
    assert all_arrive(take) and speeds(take)[24:150].min() > 1.1


def test_people_swapping_across_a_circle_all_arrive():
    ring = [3.5 * np.array([np.cos(a), np.sin(a)]) for a in np.arange(16) * np.pi / 8]
    take = walk(room(), [[tuple(start), tuple(-start)] for start in ring], 35)
    assert all_arrive(take) and closest_approach(take) > 0.3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_everyone_crosses_a_cluttered_plan_and_nobody_enters_a_wall(seed):
    plan = floor_plan(seed, size=15, room=5, doors=(0.6, 1.0), turn=0.6 * seed)
    roomy = Oracle(plan, 0.3)
    points = roomy.points(np.random.default_rng(seed), 200)
    spread = [p for i, p in enumerate(points) if all(np.linalg.norm(p - points[:i], axis=1) > 0.6)]
    trips = [[a, tuple(b)] for a, b in zip(spread[::2], spread[1::2], strict=False)]
    trips = [trip for trip in trips if roomy.connects(*trip)][:20]
    take = walk(set_of(plan), trips, 70)
    assert len(trips) > 8 and all_arrive(take) and closest_approach(take) > 0.3
    assert min(roomy.clearance(track(take, agent)) for agent in range(len(trips))) > 0.15


def test_a_crowd_gets_through_one_door_and_leaves_by_the_exit():
    trips = [[(-5 + 0.7 * (i % 5), -2 + 0.7 * (i // 5)), (4, 0)] for i in range(30)]
    take = walk(passage(0.8), trips, 40, place={"exit": True})
    assert len(times(take, "left")) == 30 and np.isnan(take.positions[-1]).all()


def test_it_stands_at_a_key_location_for_its_duration_and_faces_its_way():
    take = walk(room(), [[(-4, 0), (0, 0), (4, 0)]], 14, place={"duration": 4, "facing": np.pi / 2})
    first, second = (event.time for event in take.events if event.kind == "arrived")
    assert 4 + 3 < second - first < 4 + 4.5
    assert np.sin(take.tracks.heading[round((first + 3) * 24), 0]) > 0.999


def test_each_takes_a_free_candidate_position_and_the_rest_stand_near():
    candidates = (point((3, -1.5)), point((3, 1.5)))
    trips = [[(-4, y), (4, 0)] for y in (-2, 0, 2)]
    take = walk(room(), trips, 14, place={"candidates": candidates})
    gaps = np.linalg.norm(take.positions[-1][:, None] - candidates, axis=2)
    assert all_arrive(take) and gaps.min(axis=0).max() < 0.1 and 0.6 < gaps.min(axis=1).max() < 1.3


def test_a_delay_and_a_loop():
    take = walk(room(), [[(0, 0), (3, 0), (-3, 0)]], 25, agent={"delay": 2, "loop": True})
    assert not speeds(take)[:47].any() and speeds(take)[60] > 0.5
    visits = [event.subject for event in take.events if event.kind == "arrived"]
    assert visits[:4] == ["Place 0", "Place 1"] * 2


def test_a_pre_roll_opens_in_mid_stride():
    whole, late = (walk(room(), [[(-5, 0), (5, 0)]], 8 - lead, pre_roll=lead) for lead in (0, 3))
    assert np.allclose(late.positions, whole.positions[72:]) and speeds(late)[0] > 1.3


def test_it_waits_at_a_closed_crossing_and_clears_one_that_closes():
    def crossing(offset):
        return (stroke("CROSSING", [(0, -5), (0, 5)], 1.5, timer=Timer(3, 20, offset)),)

    x = track(walk(room(), [[(-5, 0), (5, 0)]], 16, strokes=crossing(8)))[:, 0]
    assert -1.8 < x[: 8 * 24].max() < -1.5 and x[-1] > 4.9
    assert times(walk(room(), [[(-5, 0), (5, 0)]], 10, strokes=crossing(0.5)))["A0"] < 8.5


@pytest.mark.parametrize("lift", [False, True])
def test_a_link_carries_people_between_floors(lift):
    built = room()
    built.floor((0, -4), (6, 4), z=3)
    link = Link("Up", point((2, 0) if lift else (-4, 0)), point((2, 0, 3)), lift, 1.0, 2.0)
    take = walk(built, [[(-5, y), (5, 2, 3)] for y in (-1, 0, 1)], 45, links=(link,))
    assert all_arrive(take) and len(times(take, "boarded")) == 3 and closest_approach(take) > 0.3
    between = (take.tracks.root[..., 2] > 0.05) & (take.tracks.root[..., 2] < 2.95)
    assert between.any() and (take.tracks.posture[between] == Posture.RIDING).all()
    assert np.abs(np.diff(take.positions, axis=0)).max() < 0.1
    if lift:  # It leaves the lower floor at 2 s, and every 10 s after.
        assert {round(time - 2, 1) % 10 for time in times(take, "boarded").values()} == {0}


@pytest.mark.slow
def test_a_bounded_search_explores_the_dead_end_and_then_finds_the_way():
    built = Set()
    built.floor((-10, -7), (10, 7))
    for low, high in [((3, -4), (3.2, 4)), ((-3, 3.8), (3, 4)), ((-3, -4), (3, -3.8))]:
        built.wall(low, high)
    pocket = shapely.box(2, -3, 3, 3)
    for search, explores in ((Search.BOUNDED, True), (Search.A_STAR, False)):
        take = walk(built, [[(-8, 0), (8, 0)]], 50, routes=RouteSettings(search, bound=3))
        assert all_arrive(take)
        assert shapely.LineString(track(take)[:, :2]).intersects(pocket) == explores


@pytest.mark.slow
def test_a_run_repeats_and_someone_far_off_changes_nothing():
    built = passage(0.6, 2)
    built.floor((20, 0), (25, 5))
    trips = [[(-4, 0), (5, 1)], [(4, 0), (-5, 1)]]
    first, again = (run(scenario_of(built, trips, senses=True), 15) for _ in range(2))
    more = run(scenario_of(built, [*trips, [(21, 1), (24, 4)]], senses=True), 15)
    assert first.to_bytes() == again.to_bytes()
    assert np.array_equal(first.positions, more.positions[:, :2])
