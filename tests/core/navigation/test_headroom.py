"""Each person passes under what is higher than they are, and under nothing else."""

from dataclasses import replace

import numpy as np
import pytest
from buildings import building
from experiments import play
from ivihumans.ivihumans_addon.core.navigation.building.ground import Ground
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.layout import GroundSettings
from solids import Set, placed
from walks import run, scenario_of, times, track


def room():
    built = Set()
    built.floor((-6, -6), (6, 6))
    return built


def lamp(built, x, y, under, **options):
    return built.box((x - 0.3, y - 0.3, under), (x + 0.3, y + 0.3, under + 0.3), **options)


def doors(*heights):
    """A wall along x = 0, with a door of each height at y = 0, 3 and so on."""
    built, edges = room(), [-6]
    for k, height in enumerate(heights):
        built.box((-0.1, 3 * k - 0.5, height), (0.1, 3 * k + 0.5, 3))
        edges += [3 * k - 0.5, 3 * k + 0.5]
    for start, end in zip(edges[::2], [*edges[1::2], 6], strict=True):
        built.wall((-0.1, start), (0.1, end))
    return built


def cross(built, height, seconds=12, start=(-4, 0), **options):
    return run(scenario_of(built, [[start, (4, 0)]], agent={"height": height}, **options), seconds)


def nearest(take, x=0, y=0, agent=0):
    return np.abs(track(take, agent)[:, :2] - (x, y)).max(axis=1).min()


def problems(take):
    return [event.subject for event in take.events if event.kind == "problem"]


@pytest.mark.parametrize("under", [1.35, 1.72, 1.9, 2.2])
@pytest.mark.parametrize("height", [1.1, 1.6, 1.75, 2.0, 2.4])
def test_a_lamp_is_gone_round_by_whoever_is_taller(height, under):
    built = room()
    lamp(built, 0, 0, under)
    take = cross(built, height)
    assert times(take) and not problems(take)
    assert nearest(take) > 0.45 if height > under else nearest(take) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_nobody_in_a_crowd_is_jostled_under_a_lamp(seed):
    random, built = np.random.default_rng(seed), room()
    lamps = [(x, y, random.uniform(1.3, 2.1)) for x in (-2, 0, 2) for y in (-2, 0, 2)]
    for each in lamps:
        lamp(built, *each)
    trips = [[(5 * side, y), (-5 * side, 0)] for y in np.arange(-4, 4.1, 0.5) for side in (-1, 1)]
    scenario = scenario_of(built, trips, place={"exit": True})
    agents = [replace(agent, height=random.uniform(1.0, 2.1)) for agent in scenario.agents]
    take = play(replace(scenario, agents=tuple(agents)), 60)
    assert len(times(take, "left")) == len(agents)
    passed = [
        (agent.height < under, nearest(take, x, y, index))
        for index, agent in enumerate(agents)
        for x, y, under in lamps
    ]
    assert min(gap for fits, gap in passed if not fits) > 0.4
    assert min(gap for fits, gap in passed if fits) < 0.2


def test_a_tall_person_takes_the_higher_door():
    take = cross(doors(1.9, 2.3), 2.1)
    assert times(take) and nearest(take, 0, 3) < 0.35 and not problems(take)


def test_the_only_door_is_ducked_through_and_lamps_are_still_gone_round():
    built = doors(2.0)
    lamp(built, -2, 0, 1.85)
    lamp(built, 3, 0, 2.05)
    take = cross(built, 2.1, place={"radius": 0.1}, start=(-5, 0))
    assert times(take) and not problems(take) and nearest(take, -2) > 0.45


def test_a_giant_who_cannot_duck_so_far_is_warned_of():
    take = cross(doors(1.9), 2.8)
    (problem,) = problems(take)
    assert times(take) and "'A0' is 2.80 m tall" in problem


@pytest.mark.parametrize(("height", "door"), [(2.0, 1.95), (1.9, 1.75), (1.75, 1.55), (1.3, 1.2)])
def test_the_eyes_go_down_under_a_low_door_and_come_up_again(height, door):
    scenario = scenario_of(doors(door), [[(-4, 0), (4, 0)]], agent={"height": height})
    simulation, eyes = Simulation(scenario, 9), []
    while not simulation.finished:
        simulation.step()
        eyes.append(simulation.bodies.eyes[0])
    x, _, z = np.transpose(eyes)
    assert x[-1] > 3.5 and z[np.abs(x) > 1.5] == pytest.approx(0.936 * height, abs=0.002)
    crown = z[np.abs(x) < 0.15] + 0.064 * height
    assert door - 0.12 < crown.min() <= crown.max() < door


def test_the_only_exit_may_be_beyond_a_low_door_and_a_start_under_a_low_roof():
    built = doors(1.6)
    built.box((-6, -6, 1.65), (-2, 6, 1.75))
    scenario = scenario_of(built, [[(-4, 0), (4, 0)]], place={"exit": True})
    agent = replace(scenario.agents[0], route=(), any_exit=True, height=1.8)
    assert times(play(replace(scenario, agents=(agent,)), 10), "left")


def test_a_child_goes_where_no_adult_can():
    assert times(cross(doors(1.4), 1.2))
    with pytest.raises(AuthoringError, match="cannot reach"):
        cross(doors(1.4), 1.7)


def test_a_key_location_may_be_where_only_a_child_fits():
    built = room()
    built.box((1, -6, 1.4), (6, 6, 1.5))
    assert track(cross(built, 1.2))[-1, 0] > 3.5


def test_any_exit_is_one_that_fits():
    scenario = scenario_of(doors(1.9), [[(-1, 0), (1.5, 0), (-5, 5)]], place={"exit": True})
    for height, name in ((1.7, "Place 0"), (2.0, "Place 1")):
        agent = replace(scenario.agents[0], route=(), any_exit=True, height=height)
        take = play(replace(scenario, agents=(agent,)), 10)
        assert [event.subject for event in take.events if event.kind == "left"] == [name]


def test_nobody_starts_with_their_head_in_a_lamp():
    built = room()
    lamp(built, -4, 0, 1.9)
    assert nearest(cross(built, 2.0), -4) > 0.45


def test_a_lamp_that_is_lowered_is_gone_round():
    built = room()
    piece = lamp(built, 0, 0, 2.5, animated=True)
    scenario = scenario_of(built, [[(-4, 0), (4, 0)]], agent={"height": 2.0})
    take = run(scenario, 10, moves=lambda time: {piece: placed(z=-0.6 * min(time, 1))})
    assert times(take) and nearest(take) > 0.45


def test_a_raised_agent_height_holds_for_everyone():
    built = room()
    lamp(built, 0, 0, 2.2)
    assert nearest(cross(built, 1.2, ground=GroundSettings(agent_height=2.5))) > 0.45


def test_only_the_tiles_under_something_low_are_built_again():
    built, ground = room(), Ground()
    lamp(built, 2.4, 2.4, 1.9)
    scenario = scenario_of(built, [[(-4, y), (4, y)] for y in range(-4, 4)])
    agents = [replace(each, height=1.4 + 0.1 * k) for k, each in enumerate(scenario.agents)]
    ground.surface(scenario)
    before = ground.tiles_built
    Simulation(replace(scenario, agents=tuple(agents)), 1, ground=ground)
    assert ground.tiles_built == before + 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 4, 8])
def test_people_of_every_height_get_up_and_down_stairs(seed):
    scenario, stairs = building(seed, most=20)
    heights = np.random.default_rng(seed).uniform(1.0, 2.1, len(scenario.agents))
    agents = [replace(a, height=h) for a, h in zip(scenario.agents, heights, strict=True)]
    take = play(replace(scenario, agents=tuple(agents)), 200, seed)
    assert len(times(take, "left")) == len(agents), stairs
