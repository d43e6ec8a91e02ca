"""The calls through which directors move agents."""

from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.journeys.itineraries import Arrival
from ivihumans.ivihumans_addon.core.journeys.journeys import Status
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation, Link
from solids import Set, placed
from walks import closest_approach, point, run, scenario_of, speeds, times, track

FIRST = np.array([0])


def room(door=None):
    built = Set()
    built.floor((-8, -4), (8, 4))
    if door:
        built.wall((-0.1, door / 2), (0.1, 4))
        built.wall((-0.1, -4), (0.1, -door / 2))
    return built


def play(simulation, each_step=lambda: None, until=np.inf):
    while not simulation.finished and simulation.time < until:
        each_step()
        simulation.step()
    return simulation.take()


def with_exits(scenario, *points):
    exits = [KeyLocation(f"Exit {i}", point(at), exit=True) for i, at in enumerate(points)]
    return replace(scenario, key_locations=(*scenario.key_locations, *exits))


def test_a_placed_body_is_gone_round_and_never_moved():
    simulation = Simulation(scenario_of(room(), [[(6, 0)], [(-6, 0), (7, 0)], [(-2, 0.1)]]), 12)
    bodies = simulation.bodies
    simulation.traffic.place(FIRST)

    def replay():
        bodies.position[0], bodies.velocity[0] = (6 - simulation.time, 0, 0), (-1, 0)

    take = play(simulation, replay)
    assert "A1" in times(take) and closest_approach(take) > 0.36
    assert not track(take)[:, 1].any() and np.ptp(take.tracks.phase[:, 0]) > 8


def test_a_lifted_body_is_avoided_only_if_asked():
    for avoided in (False, True):
        simulation = Simulation(scenario_of(room(), [[(0, 0)], [(-4, 0), (4, 0)]]), 8)
        simulation.journeys.lift(0, avoided)
        assert (closest_approach(play(simulation)) > 0.5) == avoided


def test_a_driven_agent_goes_round_people_and_slides_along_a_wall():
    simulation = Simulation(scenario_of(room(), [[(-6, 1)], [(-3, 2)]]), 12)
    simulation.traffic.drive(FIRST, np.array([(1.2, 0.4)]))
    take = play(simulation, until=10)
    assert closest_approach(take) > 0.5 and track(take)[:, 1].max() < 3.85 < track(take)[-1, 0]
    simulation.traffic.drive(FIRST, np.zeros((1, 2)))
    assert not speeds(play(simulation))[-12:].any()


def test_someone_who_is_made_to_swerve_steps_back_afterwards():
    simulation = Simulation(scenario_of(room(), [[(0, 0)]]), 8)
    take = play(simulation, lambda: simulation.traffic.swerve(FIRST, np.array([(0, 1.0)])), 2)
    assert track(take)[-1, 1] > 1.3
    assert np.linalg.norm(track(play(simulation))[-1]) < 0.08


def test_a_pace_of_nothing_holds_an_agent_without_stalling_it():
    simulation = Simulation(scenario_of(room(), [[(-4, 0), (4, 0)]]), 8)
    simulation.traffic.set_pace(FIRST, 0.0)
    assert not speeds(play(simulation, until=3)).any() and simulation.journeys.stalled(0) == 0
    assert simulation.journeys.remaining(0) == pytest.approx(8)
    simulation.traffic.set_pace(FIRST, 3.0)
    assert "A0" in times(play(simulation))


def test_companions_walk_abreast_fall_in_at_a_door_and_stand_beside_their_leader():
    trips = [[(-7, 0), (6, 0)], [(-7, 0.7)], [(-7, -0.7)]]
    simulation = Simulation(scenario_of(room(door=0.8), trips), 18)
    for agent, left in ((1, 0.6), (2, -0.6)):
        simulation.journeys.interrupt(agent)
        simulation.journeys.accompany(agent, 0, (0, left))
    take = play(simulation)
    offsets = take.positions[:, 1:, :2] - take.positions[:, :1, :2]
    for row in (60, -1):
        assert np.abs(offsets[row] - [(0, 0.6), (0, -0.6)]).max() < 0.35
    assert np.linalg.norm(offsets, axis=2).max() < 2.6 and closest_approach(take) > 0.33
    assert not any(speeds(take, agent)[-24:].any() for agent in range(3))


def test_a_leader_does_not_wait_for_its_own_companion_to_get_past():
    simulation = Simulation(scenario_of(room(), [[(-4, 0), (4, 0)], [(-4, 0.5)]]), 12)
    simulation.journeys.interrupt(1)
    simulation.journeys.accompany(1, 0, (0, -0.6))
    # As after a press: the companion has been held up, and has the higher rank.
    walkers = simulation.traffic.walkers
    walkers["rank"], walkers["impatience"][1] = (0.1, 0.9), 2.0
    while not simulation.finished:
        simulation.step()
        assert walkers["yields_to"][0] != 1
    assert "A0" in times(simulation.take())


def test_a_companion_follows_up_an_escalator_and_stands_once_its_leader_has_left():
    built = room()
    built.floor((0, -4), (8, 4), z=3)
    links = (Link("Up", point((-4, 0)), point((2, 0, 3)), speed=1.0),)
    trips = [[(-7, 0), (7, 2, 3)], [(-7, 0.7)]]
    simulation = Simulation(scenario_of(built, trips, links=links, place={"exit": True}), 22)
    simulation.journeys.interrupt(1)
    simulation.journeys.accompany(1, 0, (0, 0.6))
    take = play(simulation)
    assert np.linalg.norm(track(take, 1)[-1] - (7, 2, 3)) < 2 and not speeds(take, 1)[-12:].any()
    assert simulation.journeys.status[1] == Status.IDLE


def test_many_are_sent_at_once_and_each_learns_how_it_went():
    built = room(door=1.0)
    built.floor((20, 0), (22, 2))
    simulation = Simulation(scenario_of(built, [[(-6, y)] for y in (-2, 0, 2)]), 12)
    goals = np.array([(-2, -2, 0), (4, 3, 0), (21, 1, 0)], float)
    simulation.journeys.send_all(np.arange(3), goals)
    assert np.abs(play(simulation).positions[-1, :2] - goals[:2]).max() < 0.1
    assert list(simulation.journeys.status) == [Status.ARRIVED, Status.ARRIVED, Status.NO_WAY]


def test_an_interrupted_agent_goes_on_to_the_same_stop_and_back_to_its_last():
    simulation = Simulation(scenario_of(room(), [[(-4, 0), (0, 0), (3, 0)]]), 18)
    for start in (1, 11):
        play(simulation, until=start)
        simulation.journeys.interrupt(0)
        simulation.journeys.send(0, simulation.bodies.position[0] + (0, 2, 0))
        play(simulation, until=start + 3)
        simulation.journeys.resume(0)
    take = play(simulation)
    assert [event.subject for event in take.events][:2] == ["Place 0", "Place 1"]
    assert np.linalg.norm(track(take)[-1] - (3, 0, 0)) < 0.1


def test_recalling_arrivals_skips_the_stops_reached_and_waits_out_the_last():
    trips = [[(0, 0), (-4, 0), (0, 0), (4, 0)]]
    simulation = Simulation(scenario_of(room(), trips, place={"duration": 3}), 6)
    simulation.journeys.interrupt(0)
    arrivals = [(-9, "Place 0"), (-5, "Gone"), (-1, "Place 1")]
    simulation.journeys.recall(0, [Arrival(*each, np.full(3, 9.0)) for each in arrivals])
    simulation.journeys.resume(0)
    take = play(simulation)
    assert [event.subject for event in take.events] == ["Place 2"] and not speeds(take)[:47].any()


def test_a_latecomer_enters_in_mid_stride():
    def absent(situation):
        situation.journeys.remove(0)
        return type("Idle", (), {"step": lambda *_: None, "records": lambda _: {}})()

    simulation = Simulation(scenario_of(room(), [[(-4, 0), (4, 0)]]), 9, directors=[absent])
    play(simulation, until=1)
    simulation.journeys.enter(0, point((-4, 0)), 0.0)
    take = play(simulation)
    assert speeds(take)[:24].min() > 1.3 and "A0" in times(take)


def test_leaving_takes_the_nearest_exit_unless_vanishing_is_refused():
    scenario = with_exits(scenario_of(room(door=1.0), [[(-1, 3)], [(1, 3)]]), (-6, 3), (1, -3))
    simulation = Simulation(scenario, 8)
    simulation.journeys.may_vanish = lambda agents, _exits: agents == 0
    for agent in (0, 1):
        simulation.journeys.interrupt(agent)
        simulation.journeys.leave(agent)
    take = play(simulation)
    assert [event[1:] for event in sorted(take.events, key=lambda event: event.agent)] == [
        ("A0", "arrived", "Exit 0"),
        ("A0", "left", "Exit 0"),
        ("A1", "arrived", "Exit 1"),
    ]
    assert (simulation.journeys.status == Status.ARRIVED).all() and not speeds(take, 1)[-12:].any()


def test_any_exit_comes_after_the_route_and_is_never_a_shut_one():
    built = room(door=1.0)
    built.box((-0.03, -0.5, 0), (0.03, 0.5, 2), animated=True)
    scenario = scenario_of(built, [[(-3, 0), (-1, 1)]], agent={"any_exit": True})
    take = run(with_exits(scenario, (1, 0), (-7, 0)), 10)
    assert [event.subject for event in take.events] == ["Place 0", "Exit 1", "Exit 1"]


def test_any_exit_with_none_in_reach_is_refused():
    built = room()
    built.floor((20, 0), (22, 2))
    scenario = scenario_of(built, [[(0, 0)]], agent={"any_exit": True})
    with pytest.raises(AuthoringError, match="'A0' is to leave by any exit, but there is none"):
        Simulation(scenario, 1)
    with pytest.raises(AuthoringError, match="'A0' cannot reach any exit"):
        Simulation(with_exits(scenario, (21, 1)), 1)


def test_someone_shut_in_says_so_once_and_takes_whichever_exit_opens():
    built = room(door=1.0)
    built.box((-0.03, -0.5, 0), (0.03, 0.5, 2), animated=True)
    gate = built.box((-5.1, -4, 0), (-5, 4, 2), animated=True)
    scenario = with_exits(
        scenario_of(built, [[(-2, 0)]], agent={"any_exit": True}), (1, 0), (-7, 0)
    )
    take = run(scenario, 14, moves=lambda t: {gate: None if t > 4 else placed(0.1 * t)})
    assert [event[2:] for event in take.events][:2] == [
        ("blocked", "Exit 0"),
        ("arrived", "Exit 1"),
    ]
