"""The cost of a step of `api.simulate`, against JuPedSim and RVO2 on the same layout and step."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import NamedTuple

import numpy as np
from experiments import leaving
from ivihumans import api
from ivihumans.ivihumans_addon.core.world.clock import STEP
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from solids import Set
from staged import stage

from .figure import Figure
from .measuring import best_time

_BEYOND = 50.0  # metres of floor past the crowd, so that nobody leaves
_EXIT = 4.0  # radius


class Cost(NamedTuple):
    step: float  # seconds, with its share of storing the take
    call: float  # seconds in all: reading the scene, building ground and planning routes too


def run() -> Iterator[Figure]:
    import numba

    stage(_field(10_000, opposed=False))
    _cost(1)  # Compiles.
    for opposed, layout in ((False, "10,000 going one way"), (True, "10,000 through each other")):
        scenario = _field(10_000, opposed)
        stage(scenario)
        peers = {"JuPedSim": (_jupedsim(scenario), 6), "RVO2": (_rvo(scenario), 4)}
        rounds = []
        # In turns, so that whatever else the machine does falls on all alike.
        for _ in range(3):
            ours = _cost(8).step
            numba.set_num_threads(1)
            alone = _cost(8).step
            numba.set_num_threads(numba.config.NUMBA_NUM_THREADS)
            rounds.append([ours, alone, *(best_time(step, 1, 64) for step, _ in peers.values())])
        ours, alone, *theirs = np.median(rounds, axis=0)
        yield Figure(f"{layout}: a step on {numba.get_num_threads()} threads", 1e3 * ours, "ms")
        yield Figure(f"{layout}: a step on one thread", 1e3 * alone, "ms")
        for (name, (_, least)), step in zip(peers.items(), theirs, strict=True):
            ratio, target = step / ours, f"at least {least}"
            yield Figure(f"{layout}: a step of {name}", 1e3 * step, "ms")
            yield Figure(
                f"{layout}: against {name}", ratio, "times as fast", target, ratio >= least
            )
            yield Figure(f"{layout}: against {name}, on one thread", step / alone, "times as fast")
    yield from _scaling()
    stage(_field(10_000, opposed=False), senses=True)
    _cost(1)
    yield Figure("10,000 with the default senses on", STEP / _cost(3).step, "times real time")


def _scaling() -> Iterator[Figure]:
    stage(_field(10_000, opposed=False))
    yield Figure(
        "The whole call for 30 s of 10,000, ground and routes included", _cost(30).call, "s"
    )
    few = np.median([_cost(8).step for _ in range(3)])
    stage(_field(100_000, opposed=False))
    many = _cost(8)
    ratio = many.step / 10 / few
    yield Figure("A step of 100,000", 1e3 * many.step, "ms")
    yield Figure("The whole call for 8 s of 100,000", many.call, "s")
    yield Figure("Cost for each agent, 100,000 against 10,000", ratio, "times", "1.5", ratio <= 1.5)


def _field(count: int, opposed: bool) -> Scenario:
    """A square of one person/m², in no order, on an open floor, which suits the peers best."""
    side, random = int(np.ceil(count**0.5)), np.random.default_rng(0)
    starts = np.column_stack(np.divmod(random.permutation(count), side)) - (side - 1) / 2
    starts += random.uniform(-0.2, 0.2, starts.shape)
    built, far = Set(), side / 2 + _BEYOND
    built.floor(
        (-far - _EXIT if opposed else -side / 2 - 5, -side / 2 - 5), (far + _EXIT, side / 2 + 5)
    )
    streams = zip(np.array_split(starts, 1 + opposed), ((far, 0), (-far, 0)), strict=False)
    return leaving(built, *streams, radius=_EXIT)


def _cost(seconds: float) -> Cost:
    marks: list[tuple[float, float]] = []
    start = perf_counter()
    api.simulate(seconds, progress=lambda share: marks.append((share, perf_counter())))
    end, (share, first) = perf_counter(), marks[0]
    return Cost((end - first) / ((1 - share) * seconds / STEP), end - start)


def _jupedsim(scenario: Scenario) -> Callable[[], object]:
    """Its collision-free speed model, recording nothing."""
    import jupedsim
    import shapely

    floor = shapely.Polygon(scenario.scenery.pieces[0].shape.vertices[:, :2])
    peer = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor, dt=STEP)
    ways = []
    for place in scenario.key_locations:
        x, y, _ = place.position
        way_out = peer.add_exit_stage(shapely.box(x - 3, y - 3, x + 3, y + 3))
        journey = peer.add_journey(jupedsim.JourneyDescription([way_out]))
        ways.append({"journey_id": journey, "stage_id": way_out})
    for agent in scenario.agents:
        options = {"position": tuple(agent.position[:2]), "desired_speed": agent.speed}
        parameters = jupedsim.CollisionFreeSpeedModelAgentParameters
        peer.add_agent(parameters(**options, **ways[agent.route[0]]))
    return peer.iterate


def _rvo(scenario: Scenario) -> Callable[[], object]:
    """With 10 neighbours within 3 m. It is spared steering to the goal, walls and recording."""
    import pyrvo

    peer = pyrvo.RVOSimulator(STEP, 3.0, 10, 2.0, 2.0, 0.2, 1.34)
    for agent in scenario.agents:
        way = (scenario.key_locations[agent.route[0]].position - agent.position)[:2]
        number = peer.add_agent(tuple(agent.position[:2]))
        peer.set_agent_pref_velocity(number, tuple(agent.speed * way / np.linalg.norm(way)))
    return peer.do_step
