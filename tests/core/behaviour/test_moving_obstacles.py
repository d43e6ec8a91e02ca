"""Doors and crates: an agent acts on what it has perceived of them."""

import numpy as np
import pytest
from solids import Set, placed
from walks import run, scenario_of, speeds, times, track


def two_rooms(second_door):
    """A wall along x = 0 with a door at y = 0, which a screen hides from (-8, 0)."""
    built = Set()
    built.floor((-10, -3), (6, 9))
    built.wall((-0.1, -3), (0.1, -0.5))
    built.wall((-0.1, 0.5), (0.1, 7 if second_door else 9))
    built.wall((-4.1, -1), (-4, 1))
    return built, built.box((-0.03, -0.5, 0), (0.03, 0.5, 2), name="Door", animated=True)


def x_on_turning_north(take):
    points = track(take)
    return points[np.argmax(points[:, 1] > 2.5), 0]


@pytest.mark.slow
def test_with_senses_it_finds_the_door_shut_and_without_it_knows_at_once():
    built, _ = two_rooms(second_door=True)
    sensing, knowing = (
        run(scenario_of(built, [[(-8, 0), (4, 0)]], senses=senses), 25) for senses in (True, False)
    )
    assert times(knowing)["A0"] + 0.5 < times(sensing)["A0"]
    assert x_on_turning_north(knowing) < -4.5 < -4 < x_on_turning_north(sensing)


@pytest.mark.slow
@pytest.mark.parametrize("senses", [True, False])
@pytest.mark.parametrize("opening", ["slides", "swings", "vanishes"])
def test_with_no_other_way_it_waits_until_the_door_opens(senses, opening):
    built, door = two_rooms(second_door=False)

    def moves(time):
        share = min(max(time - 12, 0), 1)
        swung = placed(0, 0.5) @ placed(turn=1.6 * share) @ placed(0, -0.5)
        gone = None if share else placed()
        return {door: {"slides": placed(0, share), "swings": swung, "vanishes": gone}[opening]}

    take = run(scenario_of(built, [[(-8, 0), (4, 0)]], senses=senses), 20, moves=moves)
    waiting = track(take)[10 * 24 : 12 * 24]
    assert np.ptp(waiting, axis=0).max() == 0 and -1.6 < waiting[0, 0] < -0.5
    assert "A0" in times(take, "blocked") and 14 < times(take)["A0"] < 19


@pytest.mark.slow
def test_a_crate_dragged_into_the_way_is_gone_round():
    built = Set()
    built.floor((-8, -4), (8, 4))
    crate = built.box((-0.7, 2, 0), (0.7, 3.4, 1))
    scenario = scenario_of(built, [[(-7, 0), (7, 0)]], senses=True)
    take = run(scenario, 14, moves=lambda time: {crate: placed(0, -2.7)} if time > 1 else None)
    outside = np.abs(track(take)[:, :2]).max(axis=1)
    assert outside.min() > 0.7 + 0.15 and speeds(take)[24:200].min() > 1 and "A0" in times(take)


@pytest.mark.slow
def test_a_crate_moved_behind_its_back_is_believed_to_be_where_it_was():
    built = Set()
    built.floor((-10, -3), (6, 9))
    built.wall((-0.1, -3), (0.1, -0.5))
    built.wall((-0.1, 0.5), (0.1, 7))
    built.wall((-1.6, -3), (-1.5, 5))
    crate = built.box((-0.4, -0.5, 0), (0.4, 0.5, 1))

    def northmost(senses):
        scenario = scenario_of(built, [[(-8, 0), (4, 0)]], senses=senses, agent={"delay": 1})
        take = run(scenario, 20, moves=lambda time: {crate: placed(5, -2)} if time > 0.2 else None)
        return track(take)[:, 1].max()

    assert northmost(False) < 6 < 7 < northmost(True)


@pytest.mark.parametrize("height", [1.0, 2.5])
def test_it_steps_off_ground_that_becomes_blocked_but_not_through_a_wall(height):
    built = Set()
    built.floor((-6, -4), (6, 4))
    built.wall((-6, 0.3), (6, 0.35))
    crate = built.box((3, -1.2, 0), (5, 0.3, height))
    moves = {crate: placed(-4, 0)}
    take = run(scenario_of(built, [[(0.1, 0)]]), 4, moves=lambda time: moves if time > 1 else None)
    x, y, _ = track(take)[-1]
    assert y < 0.15 and (abs(x) > 1.15 or y < -1.35) and speeds(take).max() < 1.6
    assert not speeds(take)[-12:].any()


def test_a_floor_that_might_move_is_still_known_and_walked_on():
    built = Set()
    built.floor((-5, -2), (5, 2), footing=1, animated=True)
    assert "A0" in times(run(scenario_of(built, [[(-4, 0), (4, 0)]], senses=True), 8))
