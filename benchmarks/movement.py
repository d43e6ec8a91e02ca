"""Crowds against measurements of people and RiMEA's tests, analysed by PedPy.

`python -m benchmarks.movement FOLDER` draws the manual's plots instead.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))

import experiments as x
from buildings import building
from ivihumans.ivihumans_addon.core.arrays import Array
from ivihumans.ivihumans_addon.core.take import Take
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from walks import times

from . import _pedpy
from ._overlaps import baked_overlap
from .figure import Figure

SEEDS = range(3)
# Of the Jülich runs: the entrance's width, the way out's, and the number of people.
RUNS = (
    (0.7, 1.8, 111),
    (1.0, 1.8, 121),
    (1.8, 1.8, 220),
    (1.8, 1.2, 170),
    (1.8, 0.95, 159),
    (1.8, 0.7, 148),
)


def run() -> Iterator[Figure]:
    yield from _corridor()
    for width, flows in bottleneck_flows().items():
        error = 100 * (np.mean(flows) / x.SEYFRIED[width] - 1)
        name = (
            f"Flow through {width} m, {np.mean(flows):.2f} persons/s, against {x.SEYFRIED[width]}"
        )
        yield Figure(name, error, "%", "within 15", abs(error) <= 15)
    yield from _streams()
    yield from _rimea()
    yield from _jams()
    yield from _stairs()


@cache
def corridor_speeds() -> Array:
    """(n, 2) densities and speeds in an evenly filled corridor, by density."""
    west, east, start, end = x.CORRIDOR_WINDOW
    takes = (x.play(x.corridor(d, seed), 19) for seed, d in enumerate(np.arange(0.5, 3.35, 0.15)))
    return np.array(sorted(_pedpy.density_and_speed(t, (west, east), (start, end)) for t in takes))


@cache
def replayed_runs() -> Array:
    """(n, 2) likewise for the experiment's own layouts, in the middle half of each run."""
    points = []
    for layout in RUNS:
        take = x.play(x.juelich_run(*layout), 200)
        span = np.percentile(x.passing_times(take, 1)[[0, -1]], (25, 75))
        points.append(_pedpy.density_and_speed(take, (0, 2), tuple(span)))
    return np.array(points)


@cache
def bottleneck_flows() -> dict[float, list[float]]:
    return {
        width: [_pedpy.flow(x.play(x.bottleneck(width, seed), 80), 1.4) for seed in SEEDS]
        for width in x.SEYFRIED
    }


@cache
def _scenarios() -> dict[str, Scenario]:
    return {
        "Counterflow of 200": x.counterflow(),
        "Crossing streams of 200": x.crossing(),
        "200 across a circle": x.circle(),
        "60 through a door of 0.5 m": x.bottleneck(0.5, length=0.2),
        "15 each way through a door of 0.6 m": x.bottleneck(0.6, 0, 0.2, 15, 15),
        "RiMEA 6": x.rimea_6(),
        "RiMEA 9, four exits": x.rimea_9(4),
        "RiMEA 9, two exits": x.rimea_9(2),
        "RiMEA 11": x.rimea_11(),
    }


@cache
def takes() -> dict[str, Take]:
    return {
        name: x.play(each, 120 if "circle" in name else 600) for name, each in _scenarios().items()
    }


def _corridor() -> Iterator[Figure]:
    densities, speeds = corridor_speeds().T
    for density, measured in x.JUELICH.items():
        speed = np.interp(density, densities, speeds)
        name, error = (
            f"Speed at {density} persons/m², {speed:.2f} m/s, against {measured}",
            speed - measured,
        )
        yield Figure(name, error, "m/s", "within 0.15", abs(error) <= 0.15)
    densities, speeds = replayed_runs().T
    worst = np.abs(speeds - np.interp(densities, list(x.JUELICH), list(x.JUELICH.values()))).max()
    name = "The experiment's own six layouts, furthest from its curve"
    yield Figure(name, worst, "m/s", "within 0.15", worst <= 0.15)


def _last(take: Take) -> float:
    """When the last one arrives; infinite unless all do."""
    arrived = times(take)
    return max(arrived.values()) if len(arrived) == len(take.names) else np.inf


def _streams() -> Iterator[Figure]:
    for name, take in takes().items():
        yield Figure(f"{name}: the last arrives", _last(take), "s", "all do", _last(take) < np.inf)
    take, eastward = takes()["Counterflow of 200"], np.arange(200) < 100
    order = x.lane_order(take, eastward, 14, 24)
    mixed = x.lane_order(take, np.random.default_rng(0).permutation(eastward), 14, 24)
    yield Figure(
        f"Lane order in counterflow, against {mixed:.2f} if mixed",
        order,
        "",
        "over 0.5",
        order > 0.5,
    )


def _rimea() -> Iterator[Figure]:
    (seconds,) = x.passing_times(x.play(x.rimea_1(), 40), 40)
    yield Figure("RiMEA 1: 40 m at 1.33 m/s", seconds, "s", "26 to 34", 26 <= seconds <= 34)
    inside = _pedpy.stays_within(takes()["RiMEA 6"], x.CORNER)
    yield Figure("RiMEA 6: everyone keeps inside the walls", inside, "", "1", inside)
    ratio = _last(takes()["RiMEA 9, two exits"]) / _last(takes()["RiMEA 9, four exits"])
    yield Figure(
        "RiMEA 9: two exits against four", ratio, "times", "1.6 to 2.4", 1.6 <= ratio <= 2.4
    )
    used = Counter(event.subject for event in takes()["RiMEA 11"].events if event.kind == "left")
    met = 0 < used["Exit 2"] < used["Exit 1"]
    yield Figure("RiMEA 11: of 1,000, take the farther exit", used["Exit 2"], "", "some", met)


def _jams() -> Iterator[Figure]:
    gap = min(x.least_gap(take, 2) for take in takes().values())
    yield Figure("Least distance between two centres in all of these", gap, "m", "0.3", gap >= 0.3)
    wall = min(x.least_clearance(_scenarios()[name], take) for name, take in takes().items())
    yield Figure("Least distance from a centre to a wall", wall, "m", "0.15", wall >= 0.15)
    shiver = max(x.shiver(take) for take in takes().values())
    yield Figure(
        "Reversals of those who stand, in the worst of these",
        shiver,
        "a second",
        "under 0.3",
        shiver < 0.3,
    )
    for name, scenario, seconds in (
        ("a square at 0.2 persons/m²", x.square(count=40, side=14), (2, 8)),
        *((f"counterflow {seed + 1}", x.counterflow(seed, count=20), (3, 9)) for seed in SEEDS),
        ("the jam at a bottleneck of 1 m", x.bottleneck(1.0, count=40), (6, 14)),
    ):
        anywhere, torsos = baked_overlap(scenario, *seconds)
        target = ("under 2", anywhere < 0.02) if "counterflow" in name else ()
        title = f"Baked bodies that touch another, hands included: {name}"
        yield Figure(title, 100 * anywhere, "%", *target)
        yield Figure(f"Baked torsos that overlap: {name}", 100 * torsos, "%")


def _stairs() -> Iterator[Figure]:
    people, lost, longest = 0, 0, 0.0
    for seed in range(100, 205):
        scenario, _ = building(seed, most=40)
        left = times(x.play(scenario, 400, seed), "left")
        people, lost = people + len(scenario.agents), lost + len(scenario.agents) - len(left)
        longest = max(longest, *left.values())
    yield Figure(f"Of {people} in 105 buildings, never arrive", lost, "", "0", lost == 0)
    yield Figure("The last to arrive in any of them", longest, "s")


if __name__ == "__main__":
    from ._movement_plots import draw

    draw(Path(sys.argv[1]), corridor_speeds(), replayed_runs(), bottleneck_flows(), takes())
