"""What it costs to lay out, read, show and direct a large crowd."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import bpy
import numpy as np
from crowd_scenes import ground
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import casts, members
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.crowds.director import CrowdDirector
from sets import box, fresh_scene

from .figure import Figure
from .measuring import best_time, timed

GROUPS = {"couples": 0.2, "families": 0.1, "chatting": 0.1}


def _market() -> Any:
    """180 m square, with 49 kiosks."""
    fresh_scene()
    ground(180, 180)
    for x, y in 25 * (np.array(list(np.ndindex(7, 7))) - 3):
        box("Kiosk", (x - 2, y - 2, 0), (x + 2, y + 2, 3))
    api.build_network(cell_size=0.1)
    return bpy.context.scene


def _directors_share(seconds: float) -> float:
    """Of the time that the steps take, planning the legs included."""
    run, spent = Run(bpy.context, seconds), []
    director: Any = next(d for d in run.simulation.directors if isinstance(d, CrowdDirector))
    director.step = timed(director.step, spent)
    start = perf_counter()
    while not run.simulation.finished:
        run.step(bpy.context)
    share = sum(spent) / (perf_counter() - start)
    run.close()
    return share


def run() -> Iterator[Figure]:
    scene = _market()
    crowd = api.populate("Crowd", count=10_000, senses=False, **GROUPS)
    seconds = best_time(lambda: api.set_crowd(crowd))
    yield Figure("Populating 32,000 m² with 10,000 people, 40% in groups", seconds, "s")
    seconds = best_time(lambda: [cast.heights for cast in casts(scene)])
    yield Figure("Reading 10,000 people for a redraw of the viewport", 1000 * seconds, "ms")
    _directors_share(1)
    name = "10,000 who wander, keep company and chat, for 30 s: share of the step spent deciding"
    yield Figure(name, 100 * _directors_share(30), "%")

    def refuse() -> None:
        try:
            api.set_crowd(crowd, count=10**6)
        except api.AuthoringError:
            return
        raise AssertionError("A million people fitted.")

    yield Figure("Refusing a million people there", best_time(refuse), "s")
    api.set_crowd(crowd, count=100_000)
    yield Figure("Reading 100,000 people for a run", best_time(lambda: members(scene), 1), "s")
