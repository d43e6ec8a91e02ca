"""Ground and routes: quality against a visibility graph, speed against networkx, and scaling."""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot
from time import perf_counter
from typing import Any

import networkx
import numpy as np
import shapely
from ivihumans.ivihumans_addon.core.geometry import length_of
from ivihumans.ivihumans_addon.core.navigation.building.ground import Ground
from ivihumans.ivihumans_addon.core.navigation.routes import Router
from ivihumans.ivihumans_addon.core.world.layout import RouteSettings
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from plans import Oracle, fair_optimum, floor_plan, rectangle, set_of
from solids import placed, prism_mesh
from walks import point, stroke

from .figure import Figure
from .measuring import alone, best_time

_GRID = 0.25


def run() -> Iterator[Figure]:
    yield from _quality()
    yield from _queries()
    yield from _scaling()
    yield from _updates()
    yield from _updates_in_blender()


def _quality() -> Iterator[Figure]:
    excess, missing, clearance = [], 0, []
    for seed in range(8):
        plan = floor_plan(seed, doors=(0.45, 1.2), turn=0.37 * seed)
        exact, roomy = Oracle(plan, 0.2), Oracle(plan, 0.225)
        surface = Ground().surface(Scenario(set_of(plan).scenery))
        router = Router(surface, RouteSettings(wall_distance=0))
        pairs = roomy.points(np.random.default_rng(seed), 160).reshape(-1, 2, 2)
        for a, b in (pair for pair in pairs if roomy.connects(*pair)):
            way = router.path(point(a), point(b))
            missing += way is None
            if way is not None:
                excess.append(100 * (length_of(way) / fair_optimum(exact, roomy, a, b) - 1))
                clearance.append(exact.clearance(way))
    mean, worst = float(np.mean(excess)), max(excess)
    yield Figure(
        f"Excess over the optimum, mean of {len(excess)} routes", mean, "%", "2%", mean <= 2
    )
    yield Figure("Excess over the optimum, worst", worst, "%", "5%", worst <= 5)
    yield Figure("Routes missed that have 5 cm to spare", missing, "", "0", missing == 0)
    yield Figure("Least distance to a wall, for a radius of 0.2 m", min(clearance), "m")


def _grid_graph(oracle: Oracle) -> Any:
    cells = np.stack(np.meshgrid(*[np.arange(-200, 200)] * 2), axis=-1).reshape(-1, 2)
    free = set(map(tuple, cells[shapely.contains_xy(oracle.free, *(cells * _GRID).T)].tolist()))
    graph = networkx.Graph()
    for x, y in sorted(free):
        for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
            if (x + dx, y + dy) in free:
                graph.add_edge((x, y), (x + dx, y + dy), weight=hypot(dx, dy))
    return graph


def _queries() -> Iterator[Figure]:
    for name, turn in (("square to the axes", 0.0), ("turned 30°", 0.52)):
        plan = floor_plan(1, turn=turn)
        graph = _grid_graph(Oracle(plan, 0.2))
        nodes = sorted(max(networkx.connected_components(graph), key=len))
        pairs = [
            (nodes[a], nodes[b]) for a, b in np.random.default_rng(0).choice(len(nodes), (100, 2))
        ]
        ends = [(point(a) * _GRID, point(b) * _GRID) for a, b in pairs]
        router = Router(Ground().surface(Scenario(set_of(plan).scenery)), RouteSettings())

        def theirs(graph: Any = graph, pairs: Any = pairs) -> None:
            for a, b in pairs:
                networkx.astar_path(graph, a, b, lambda u, v: hypot(u[0] - v[0], u[1] - v[1]))

        def ours(router: Router = router, ends: Any = ends) -> None:
            assert all(router.path(a, b) is not None for a, b in ends)

        seconds = best_time(ours, 5)
        ratio = best_time(theirs, 2) / seconds
        yield Figure(f"A finished route, 30 m plan {name}", 1e3 * seconds / len(pairs), "ms")
        yield Figure("The same, against `networkx.astar_path`", ratio, "times", "20", ratio >= 20)


def _build_alone(size: int) -> tuple[float, float]:
    """Seconds, and the peak megabytes of a process that does nothing else."""
    seconds, gigabytes = alone(_build, size)
    return seconds, gigabytes * 1e9 / 2**20


def _build(size: int) -> tuple[float]:
    Ground().surface(Scenario(set_of(floor_plan(0, 10)).scenery))
    # One plan repeated, so that both sizes have as many walls to the square metre.
    walls, repeats = floor_plan(0)[1:], size // 30
    plan = [wall + np.multiply(at, 30) for at in np.ndindex(repeats, repeats) for wall in walls]
    scenario = Scenario(set_of([rectangle(size / 2, size / 2, size, size), *plan]).scenery)
    runs = 20 if size < 100 else 1
    return (best_time(lambda: Ground().surface(scenario), 1, runs),)


def _scaling() -> Iterator[Figure]:
    (small, small_memory), (large, large_memory) = _build_alone(30), _build_alone(300)
    yield Figure("Build, 30 by 30 m", small, "s")
    yield Figure("Peak memory of its process", small_memory, "MB")
    yield Figure("Build, 300 by 300 m with 0.8 m doors", large, "s")
    yield Figure("Peak memory of its process", large_memory, "MB", "2,000", large_memory < 2000)
    yield Figure("Time for 100 times the area", large / small, "times", "100", large / small <= 100)


def _updates() -> Iterator[Figure]:
    built, ground = set_of(floor_plan(0, 100)), Ground()
    door = built.box((0, -0.02, 0), (0.8, 0.02, 2), matrix=placed(48, 48))
    scenario = Scenario(built.scenery)
    start = perf_counter()
    ground.surface(scenario, {door: placed(48, 48)})
    full = perf_counter() - start
    yield Figure("Build, 100 by 100 m", full, "s")
    spots = np.random.default_rng(0).uniform(10, 90, (20, 2))
    strokes = [stroke("BLOCK", [spot, spot + np.array([3, 2])], 0.75) for spot in spots]
    changes = {
        "A 3.6 m brush stroke": [
            (replace(scenario, strokes=tuple(strokes[: n + 1])), placed(48, 48)) for n in range(20)
        ],
        "A door swung where four tiles meet": [
            (scenario, placed(48, 48, turn=0.08 * (n + 1))) for n in range(20)
        ],
    }
    for name, states in changes.items():
        ground.surface(scenario, {door: placed(48, 48)})
        start = perf_counter()
        for state, matrix in states:
            ground.surface(state, {door: matrix})
        share = 100 * (perf_counter() - start) / len(states) / full
        yield Figure(f"{name}, of that build", share, "%", "5%", share < 5)


def _updates_in_blender() -> Iterator[Figure]:
    """As a script or the brush would, so reading the scene and storing the stroke count too."""
    from ivihumans import api
    from sets import box, fresh_scene, mesh_object

    fresh_scene()
    plan = floor_plan(0, 100)
    api.set_walkable(mesh_object("Floor", [(x, y, 0) for x, y in plan[0]], [(0, 1, 2, 3)]))
    for outline in plan[1:]:
        mesh_object("Wall", *prism_mesh(outline, 0, 2.5))
    door = box("Door", (48, 48, 0), (48.8, 48.04, 2))
    full = best_time(api.build_network, 1)
    spots = iter(np.random.default_rng(0).uniform(10, 90, (10, 2)))

    def paint() -> None:
        x, y = next(spots)
        api.paint([(x, y, 0), (x + 3, y + 2, 0)], 0.75, "BLOCK")

    def swing() -> None:
        door.rotation_euler.z += 0.1

    for name, change in (("That stroke", paint), ("That door", swing)):
        start = perf_counter()
        for _ in range(10):
            change()
            api.build_network()
        share = 100 * (perf_counter() - start) / 10 / full
        yield Figure(
            f"{name} through the API, among {len(plan):,} objects", share, "%", "5%", share < 5
        )
