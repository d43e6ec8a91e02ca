"""Locked agents and moved people keep to the set as it is."""

import bpy
import numpy as np
import pytest
from instancing import shown
from ivihumans import api
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from sets import box, mesh_object
from shoots import arrivals, hall, key_linearly, path_of, played, walker


def gaps(path, low, high):
    return np.linalg.norm(path[:, :2] - np.clip(path[:, :2], low, high), axis=1)


def problems(take):
    return [event.subject for event in take.events if event.kind == "problem"]


@pytest.fixture
def locked(scene):
    """The way of Ana, who is locked."""
    hall()
    ana = walker("Ana", (-5, 0), (4, 0))
    path = path_of(api.simulate(10), "Ana")
    api.lock_agent(ana)
    return path


@pytest.mark.slow
@pytest.mark.parametrize("slides_in", [False, True])
def test_a_locked_agent_goes_round_a_new_wall(locked, slides_in):
    wall = box("Wall", (1, -1.5, 0), (1.02, 1.5, 2))
    if slides_in:
        key_linearly(wall, "location", {1: (1.01, 0, 6), 25: (1.01, 0, 1)})
    assert any("'Ana' is locked, but its way" in each.message for each in api.check_scene())
    take = api.simulate(10)
    path = path_of(take, "Ana")
    assert np.array_equal(path[:60], locked[:60])
    assert gaps(path, (1, -1.5), (1.02, 1.5)).min() > 0.18 and "Ana 1" in arrivals(take, "Ana")
    assert "its way is blocked at frame 11" in problems(take)[0]
    assert np.array_equal(path_of(api.simulate(10), "Ana"), path), "that is now what it repeats"


@pytest.mark.slow
def test_a_locked_agent_goes_round_what_is_dragged_into_its_way(scene):
    hall()
    ana, crate = walker("Ana", (-5, 0), (4, 0)), box("Crate", (0, 3, 0), (1, 4, 1))
    first = path_of(api.simulate(10), "Ana")
    api.lock_agent(ana)
    with api.start_run() as run:
        run.advance(1)
        crate.location.y = 0
        run.advance(9)
    take = api.stored_take()
    path = path_of(take, "Ana")
    assert np.array_equal(path[:60], first[:60]) and "moved into its way" in problems(take)[0]
    assert gaps(path, (0, -0.5), (1, 0.5)).min() > 0.18 and "Ana 1" in arrivals(take, "Ana")
    again = api.simulate(10)
    assert np.array_equal(path_of(again, "Ana")[:239], path[:239]) and not problems(again)


@pytest.mark.slow
def test_a_locked_agent_repeats_stairs_and_a_seat_whatever_changes_elsewhere(scene):
    hall()
    for step in range(4):
        api.set_walkable(
            box("Step", (-3 + 0.3 * step, -6, 0), (-0.3 * step, 6, 0.17 * step + 0.17))
        )
    ana, stool = walker("Ana", (-4, 0)), box("Stool", (2, -0.2, 0), (2.4, 0.2, 0.45))
    api.make_smart([stool], "CHAIR")
    api.add_step(ana, "USE", stool, seconds=20)
    first = path_of(api.simulate(10), "Ana")
    api.lock_agent(ana)
    box("Crate", (5, 4, 0), (6, 5, 1))
    take = api.simulate(10)
    assert np.array_equal(path_of(take, "Ana"), first) and not problems(take)
    stool.location.y += 1.5
    take = api.simulate(12)
    assert "'Stool' is no longer where it was" in problems(take)[0]
    assert np.linalg.norm(path_of(take, "Ana")[-1, :2] - (2.2, 1.5)) < 0.7


@pytest.mark.slow
def test_a_locked_agent_walks_on_a_floor_that_is_raised(locked):
    bpy.data.objects["Floor"].location.z = 0.2
    take = api.simulate(10)
    assert np.allclose(path_of(take, "Ana"), np.add(locked, (0, 0, 0.2)), atol=0.005)
    assert not problems(take)


@pytest.fixture
def crowd(scene):
    """Two people who walk along X, 4 m apart, as instances."""
    hall()
    scene.ivihumans_instances.variety = 1
    api.add_key_location("End", (4, 0, 0), radius=3)
    api.add_crowd("Folk", [(-5, 0, 0), (-5, -4, 0)], route=["End"], senses=False)


def baked(seconds=4):
    take = api.simulate(seconds)
    api.bake(method="INSTANCES")
    return take


@pytest.mark.slow
def test_a_moved_instance_goes_round_a_pillar_and_over_a_ramp(crowd):
    box("Pillar", (-3.2, 2.7, 0), (-2.8, 3.2, 3))
    ramp = [(-2, 2, 0), (2, 2, 0.8), (2, 5, 0.8), (-2, 5, 0)]
    api.set_walkable(mesh_object("Ramp", ramp, [(0, 1, 2, 3)]))
    wanted = np.add(path_of(baked(), "Folk.0001"), (0, 3, 0))
    assert gaps(wanted, (-3.2, 2.7), (-2.8, 3.2)).min() == 0
    api.move_member("Folk.0001", (0, 3, 0))
    for _ in range(2):
        way = played(api.baked_rig("Folk.0001"), range(1, 97))
        assert gaps(way, (-3.2, 2.7), (-2.8, 3.2)).min() > 0.14
        assert np.abs(way[:, 2] - np.maximum(0.2 * (way[:, 0] + 2), 0)).max() < 0.05
        assert np.abs(way[[0, -1], :2] - wanted[[0, -1], :2]).max() < 0.08
        assert list(shown(1)) == [1]
        api.bake(method="INSTANCES")


@pytest.mark.slow
def test_a_moved_instance_keeps_clear_of_people_and_is_refused_a_wall(scene, crowd):
    api.add_agent("Bo", (-2.5, 2, 0), senses=False)
    box("Block", (-9, -3, 0), (1, -1.2, 3))
    baked()
    with pytest.raises(AuthoringError, match="no free ground"):
        api.move_member("Folk.0001", (0, -2, 0))
    assert not scene.ivihumans_instances.edits
    api.move_member("Folk.0001", (0, 4, 0))
    assert not scene.ivihumans_bake.baked, "in the open it stays an instance"
    api.move_member("Folk.0001", (0, 2, 0))
    way = played(api.baked_rig("Folk.0001"), range(1, 97))
    assert 0.42 < gaps(way, (-2.5, 2), (-2.5, 2)).min() < 0.7
