"""Running the core on a `solids.Set`, and measuring what happened."""

import numpy as np
from ivihumans.ivihumans_addon.core.navigation.building.ground import Ground
from ivihumans.ivihumans_addon.core.navigation.routes import Router
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation, Paint, Stroke
from ivihumans.ivihumans_addon.core.world.scenario import Agent, Scenario
from ivihumans.ivihumans_addon.core.world.stage import Inputs


def point(values):
    return np.array([*values, 0][:3], float)


def stroke(kind, points, radius, **options):
    return Stroke(Paint[kind], np.array([point(each) for each in points]), radius, **options)


def router(built, **layout):
    scenario = Scenario(built.scenery, **layout)
    return Router(Ground().surface(scenario), scenario.routes)


def path(built, start, goal, **layout):
    return router(built, **layout).path(point(start), point(goal))


def scenario_of(built, trips, place=None, senses=False, first_id=1, agent=None, **layout):
    """Each trip is a start, then any goals. Equal goals are one key location."""
    goals = list(dict.fromkeys(tuple(goal) for trip in trips for goal in trip[1:]))
    places = [KeyLocation(f"Place {i}", point(at), **(place or {})) for i, at in enumerate(goals)]
    agents = []
    for index, (start, *stops) in enumerate(trips):
        towards = point(stops[0] if stops else start) - point(start)
        options = {"heading": np.arctan2(towards[1], towards[0]), "senses": senses, **(agent or {})}
        route = tuple(goals.index(tuple(stop)) for stop in stops)
        agents.append(Agent(first_id + index, f"A{index}", point(start), route=route, **options))
    return Scenario(built.scenery, key_locations=tuple(places), agents=tuple(agents), **layout)


def run(scenario, seconds, seed=0, moves=None):
    """`moves(time)` gives the pieces that have moved."""
    simulation = Simulation(scenario, seconds, seed)
    while not simulation.finished:
        simulation.step(Inputs(moves(simulation.time) or {}) if moves else None)
    return simulation.take()


def walk(built, trips, seconds, **options):
    return run(scenario_of(built, trips, **options), seconds)


def times(take, kind="arrived"):
    """Each agent's last event of a kind."""
    return {event.agent: event.time for event in take.events if event.kind == kind}


def track(take, agent=0):
    points = take.positions[:, agent]
    return points[np.isfinite(points[:, 0])]


def speeds(take, agent=0):
    return np.linalg.norm(np.diff(track(take, agent)[:, :2], axis=0), axis=1) * take.fps


def closest_approach(take):
    positions = take.positions
    gaps = np.linalg.norm(positions[:, :, None] - positions[:, None], axis=-1)
    return np.nanmin(gaps + 1e9 * np.eye(len(take.names)))
