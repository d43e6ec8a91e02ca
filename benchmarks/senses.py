"""Vision: its honesty, its promises, its two ray casters, and the cost of a sensing crowd."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import bpy
import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.blender.pipeline.senses.scene_caster import SceneCaster
from ivihumans.ivihumans_addon.core.arrays import Array
from ivihumans.ivihumans_addon.core.perception.embree import EmbreeCaster
from ivihumans.ivihumans_addon.core.perception.minds import Minds
from ivihumans.ivihumans_addon.core.world.bodies import EYE_LEVEL, Bodies
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from ivihumans.ivihumans_addon.core.world.senses import Sensing
from ivihumans.ivihumans_addon.core.world.stage import Inputs, Stage
from perceiving import Watch, agent, sighted
from sets import floor, fresh_scene, mesh_object
from sight_oracle import random_trial
from solids import Set, box_mesh

from .figure import Figure
from .measuring import best_time

HALF = 25.0  # metres from the middle of the furnished square to its side
SIDE = 0.6  # of an object


def run() -> Iterator[Figure]:
    yield from _honesty()
    yield from _promises()
    yield from _table_2()
    yield from _casters()
    yield from _crowd()


def _honesty() -> Iterator[Figure]:
    trials = [random_trial(seed) for seed in range(60)]
    rays, wrong, sightings, false, _, acts, false_acts = np.sum(trials, axis=0)
    name = f"Of {sightings:,} sightings, those that the oracle finds hidden or out of view"
    yield Figure(name, false, "", "0", false == 0)
    name = f"Of {acts:,} waves and held things made out, those that the oracle finds hidden"
    yield Figure(name, false_acts, "", "0", false_acts == 0)
    yield Figure(
        f"Of {rays:,} rays, those that stop where the oracle's do", 100 - 100 * wrong / rays, "%"
    )


def _promises() -> Iterator[Figure]:
    random, delays = np.random.default_rng(0), []
    for trial in range(100):
        crowd = [agent(f"{n}", -3 - n % 8, n // 8, senses=False) for n in range(40 * (trial % 2))]
        people = [agent(), agent("Bo", -5, senses=False), *crowd]
        watch = Watch(Set(), people, sighted(rays_per_second=720), seed=trial)
        entered, bearing = watch.run(random.uniform(0, 0.7)).steps / 24, random.uniform(-1.04, 1.04)
        watch.bodies.position[1, :2] = 14.9 * np.cos(bearing), 14.9 * np.sin(bearing)
        delays.append(watch.run(1.2).first("saw", "Bo") - entered)
    name = "Longest wait to see a person who appears 14.9 m away, of 100"
    yield Figure(name, max(delays), "s", "under 1", max(delays) < 1)

    solids = Set()
    for bearing, rise in product(np.radians(range(-57, 58, 3)), np.radians(range(-42, 43, 12))):
        bearing, rise = random.uniform(-0.015, 0.015, 2) + np.array([bearing, rise])
        level = np.cos(rise)
        at = 4 * np.array([level * np.cos(bearing), level * np.sin(bearing), np.sin(rise)])
        at[2] += EYE_LEVEL * 1.75
        solids.box(at - 0.015, at + 0.015, smart=True)
    for aimed, how in ((False, "by the schedule alone"), (True, "with aimed rays")):
        watch = Watch(solids, profile=sighted(aimed_rays=aimed), memory_size=512).run(60)
        longest = max(watch.first("saw", thing.name) for thing in solids.things)
        name = f"Longest wait to see a 3 cm cube at 4 m, of {len(solids.things)}, {how}"
        yield Figure(name, longest, "s", "under 60", longest < 60)


def _furnish(objects: int, agents: int) -> tuple[Array, Array]:
    """Tagged boxes in a fresh scene. Returns their (n, 2) places, and free ones for agents."""
    fresh_scene()
    api.set_walkable(floor(2 * HALF + 20, 2 * HALF + 20))
    random, line = np.random.default_rng(1), np.linspace(-HALF, HALF, 35)
    places = random.permutation(np.array(list(product(line, line))))
    things = places[:objects] + random.uniform(-0.1, 0.1, (objects, 2))
    for number, (x, y) in enumerate(things):
        half = SIDE / 2
        obj = mesh_object("Box", *box_mesh((-half, -half, 0), (half, half, random.uniform(0.4, 2))))
        obj.location = x, y, 0
        api.tag(obj, colour=random.random(3), **{"loudness": 55} if number % 5 == 0 else {})
    free = random.permutation(places)[:agents] + (line[1] - line[0]) / 2
    return things, np.column_stack([free, np.zeros(agents)])


def _vision_step(places: Array, rays: int, embree: bool) -> Callable[[], None]:
    """Of standing agents with sight alone: rays, capsules, memory, attention and recording."""
    reading, random = read_scenery(bpy.context), np.random.default_rng(2)
    agents = tuple(agent(f"{n}", x, y, random.uniform(0, 7)) for n, (x, y, _) in enumerate(places))
    sensing = replace(Sensing(), profiles=(sighted(rays_per_second=24 * rays),))
    stage, bodies = Stage(reading.scenery), Bodies.at_start(agents)
    caster = EmbreeCaster(stage) if embree else SceneCaster(reading, stage)
    minds = Minds(Scenario(reading.scenery, agents=agents, sensing=sensing), stage, caster, 0)
    steps = iter(range(10**9))

    def step() -> None:
        number = next(steps)
        minds.step(number, number / 24, bodies, Inputs())

    step()
    return step


def _table_2() -> Iterator[Figure]:
    for objects in (6, 12, 18, 200, 1000):
        _, places = _furnish(objects, 1000)
        cases = [(1, False), (1, True)] + [(n, True) for n in (100, 1000) if objects >= 200]
        for (agents, embree), rays in product(cases, (30, 50)):
            seconds = best_time(_vision_step(places[:agents], rays, embree), count=12)
            caster = "Embree" if embree else "scene.ray_cast"
            name = f"Table 2: {objects:,} objects, {rays} rays, {agents:,} agent(s), {caster}"
            yield Figure(name, 1 / seconds, "steps/s")


def _casters() -> Iterator[Figure]:
    _, places = _furnish(200, 1000)
    for agents in (100, 1000):
        fast = best_time(_vision_step(places[:agents], 30, True), count=12)
        slow = best_time(_vision_step(places[:agents], 30, False), count=4 if agents < 1000 else 1)
        name = f"Vision step at 200 objects and {agents:,} agents, Embree against scene.ray_cast"
        yield Figure(name, slow / fast, "times as fast", "at least 30", slow / fast >= 30)
    random, reading = np.random.default_rng(3), read_scenery(bpy.context)
    origins = np.repeat(places + np.array([0, 0, 1.6]), 50, axis=0)
    directions = random.normal(size=origins.shape) * (1, 1, 0.25)
    rays = origins, directions / np.linalg.norm(directions, axis=1)[:, None], np.full(50_000, 15.0)
    stage = Stage(reading.scenery)
    one, other = SceneCaster(reading, stage).cast(*rays), EmbreeCaster(stage).cast(*rays)
    same = 100 * np.mean((one.thing == other.thing) & (abs(one.distance - other.distance) < 1e-3))
    yield Figure(
        "Of 50,000 rays, those on which the casters agree", same, "%", "99.9", same >= 99.9
    )


def _jupedsim(holes: Array, places: Array) -> Any:
    import jupedsim
    import shapely

    edge, half = HALF + 10, SIDE / 2
    boxes = [shapely.box(x - half, y - half, x + half, y + half) for x, y in holes]
    area = shapely.box(-edge, -edge, edge, edge).difference(shapely.union_all(boxes))
    peer = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=area, dt=1 / 24)
    way_out = peer.add_exit_stage(shapely.box(edge - 6, -3, edge, 3))
    journey = peer.add_journey(jupedsim.JourneyDescription([way_out]))
    for x, y, _ in places:
        parameters = jupedsim.CollisionFreeSpeedModelAgentParameters
        peer.add_agent(parameters(journey_id=journey, stage_id=way_out, position=(x, y)))
    return peer


def _crowd() -> Iterator[Figure]:
    things, places = _furnish(200, 1000)
    api.add_profile("Crowd", senses=("SIGHT", "HEARING"))
    api.set_sense("Crowd", "Sight", rays_per_second=720, distance=15)
    api.add_key_location("Exit", (HALF + 7, 0, 0), 3.0, exit=True)
    api.set_profile(api.add_crowd("Crowd", places, route=["Exit"]), "Crowd")
    simulation = Run(bpy.context, 10.0)
    for _ in range(24):
        simulation.step(bpy.context)
    furnished, empty = _jupedsim(things, places), _jupedsim(things[:0], places)
    work = (lambda: simulation.step(bpy.context), furnished.iterate, empty.iterate)
    # In turns, so that whatever else the machine does falls on all three alike.
    spells = [
        [best_time(each, 1, count) for each, count in zip(work, (12, 2, 12), strict=True)]
        for _ in range(8)
    ]
    ours, *theirs = np.median(spells, axis=0)
    simulation.close()
    what = "A simulated second of 1,000 agents that see, hear, attend and walk among 200 objects"
    yield Figure(what, 24 * ours, "s")
    for peer, where in zip(theirs, ("among the same objects", "on an empty floor"), strict=True):
        name, ratio = f"The same against JuPedSim's movement alone, {where}", ours / peer
        yield Figure(name, ratio, "times the cost", "at most 12", ratio <= 12)
