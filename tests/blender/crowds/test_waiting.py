"""Where those who chat or wait are put: clear of doors, apart, by walls, and at one table."""

import numpy as np
import pytest
import sets
from crowd_scenes import column, least_gap, starts
from furnishings import chair, room, table
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from seats import made

pytestmark = pytest.mark.slow


def wall_with_a_door(turn=0.0):
    halves = [((-0.05, low, 0), (0.05, high, 2.5)) for low, high in ((-9, -0.5), (0.5, 9))]
    made("Wall", halves, turn=np.degrees(turn))


@pytest.mark.parametrize("turn", [0.0, 0.5])
def test_groups_and_those_who_wait_leave_a_doorway_free_as_passers_by_need_not(scene, turn):
    room(8)
    wall_with_a_door(turn)
    crowd = api.populate("Crowd", (0, 0, 0), 16, width=7, senses=False)

    def nearest(**settings):
        gaps = []
        for seed in range(6):
            api.set_crowd(crowd, seed=seed, **settings)
            gaps.append(np.linalg.norm(starts(crowd), axis=1).min())
        return min(gaps)

    assert nearest(activity="WANDER") < 0.9
    assert nearest(chatting=1) > 1.0 and nearest(chatting=0, activity="WAIT") > 1.0


def test_those_who_wait_spread_out_and_turn_their_backs_to_a_wall(scene):
    room(10)
    sets.box("Wall", (-5, 3, 0), (5, 3.1, 2.5))
    crowd = api.populate("Crowd", (0, 0, 0), 14, width=8, senses=False)
    wandering = least_gap(starts(crowd))
    api.set_crowd(crowd, seed=0, activity="WAIT")
    places, headings = starts(crowd), api.simulate(0.5).tracks.heading[0]
    by_wall = np.abs(np.abs(places[:, 1] - 3.05) - 0.38) < 0.03
    assert by_wall.any() and np.sin(headings[by_wall]) == pytest.approx(
        np.sign(places[by_wall, 1] - 3), abs=0.01
    )
    assert least_gap(places[~by_wall]) > max(1.4, wandering)


def test_wanderers_do_not_pause_in_a_doorway(scene):
    room(6)
    wall_with_a_door()
    api.populate("Crowd", (0, 0, 0), 4, width=6, senses=False)
    places = api.simulate(90).positions[48::24]
    paused = np.linalg.norm(places[2:] - places[:-2], axis=2) < 0.05
    assert paused.sum() > 10 and np.linalg.norm(places[2:][paused], axis=1).min() > 1.0


def test_those_who_gather_at_a_place_leave_its_doorway_free(scene):
    room(16)
    wall_with_a_door()
    place = api.add_key_location("Hall", (1.6, 0, 0), 2)
    api.populate("Crowd", (3, -5, 0), 10, width=4, route=[place], senses=False)
    ends = api.simulate(16).positions[-1]
    assert np.linalg.norm(ends, axis=1).min() > 0.9
    assert np.linalg.norm(ends - (1.6, 0, 0), axis=1).max() < 3


def test_sitters_talk_across_their_own_table_and_strangers_take_another(scene):
    room()
    for x in (-2.0, 0.0, 2.0, 4.0):  # chairs of two tables are back to back
        table(f"Table {x}", x, 0)
        chair(f"West {x}", x - 0.6, 0, 90)
        chair(f"East {x}", x + 0.6, 0, -90)
    settings = {"width": 10, "seated": 1, "activity": "WAIT", "senses": False}
    crowd = api.populate("Cafe", (1, 0, 0), 4, **settings)
    assert len(set(np.rint(starts(crowd)[:, 0] / 2))) >= 3
    api.set_crowd(crowd, count=8, seated=0.5, chatting=0.5)
    take = api.simulate(16)
    talkers = np.flatnonzero((column("role") == 2) & (column("party") > 0))
    assert len(talkers) == 2 and np.ptp(np.rint(starts(crowd)[talkers, 0] / 2)) == 0
    turns = [c.agent for c in cues_of(take) if c.cue.gesture.speaks and c.agent in talkers]
    assert len(turns) > 2 and np.diff(turns).all()
