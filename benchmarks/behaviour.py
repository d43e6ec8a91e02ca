"""What deciding costs: 200 agents with needs, among 500 smart objects."""

from collections import Counter
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import bpy
import numpy as np
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.behaviour.plans import needs as wanting
from ivihumans.ivihumans_addon.core.behaviour.plans.director import Behaviour
from ivihumans.ivihumans_addon.demos import furniture
from sets import fresh_scene

from .figure import Figure
from .measuring import timed

_SECONDS = 60


def _food_hall() -> None:
    """20 by 25 objects, 3 m apart. A meal takes four actions on three of them."""
    fresh_scene()
    api.set_walkable(sets.floor(64, 80))
    random, chair = np.random.default_rng(0), furniture.chair()
    shares = {"CHAIR": 200, "FOOD": 200, "COUNTER": 30, "VENDING_MACHINE": 30, "EXHIBIT": 40}
    made: dict[str, list[Any]] = {preset: [] for preset in shares}
    for number, preset in enumerate(
        random.permutation(np.repeat(list(shares), list(shares.values())))
    ):
        x, y = 3.0 * (number % 20) - 28.5, 3.0 * (number // 20) - 36
        if preset == "CHAIR":
            obj = chair.place("Chair", (x, y, 0), 90 * number)
        elif preset == "FOOD":
            sets.box("Stand", (x - 0.2, y - 0.2, 0), (x + 0.2, y + 0.2, 0.9))
            obj = sets.box("Meal", (x - 0.1, y - 0.1, 0.9), (x + 0.1, y + 0.1, 1.05))
        else:
            obj = sets.box(preset.title(), (x - 0.4, y - 0.3, 0), (x + 0.4, y + 0.3, 1.3))
        made[preset].append(obj)
    for preset, objects in made.items():
        api.make_smart(objects, preset)
    for meal in made["FOOD"]:
        api.set_action(meal, "Pick up", conditions=["ordered", "object.portions"])
        api.set_action(meal, "Eat", conditions=["ordered", "seated", "object.portions"])
    for need in ("hunger", "thirst", "curiosity"):
        api.add_need("Human", need, start=(30, 90), rise=(20, 60))
    api.set_conduct("Human", idle="WANDER")
    aisles = [(6.0 * (n % 10) - 27, 3.0 * (n // 10) - 31.5, 0) for n in range(200)]
    api.add_crowd("People", aisles)


def run() -> Iterator[Figure]:
    _food_hall()
    api.simulate(8)  # so that every kernel is loaded
    job, plans, decisions = Run(bpy.context, _SECONDS), list[float](), list[float]()
    director = next(each for each in job.simulation.directors if isinstance(each, Behaviour))
    actions, acting = job.simulation.situation.actions, list[float]()
    director.step = timed(director.step, decisions)
    actions.advance, actions.settle = timed(actions.advance, acting), timed(actions.settle, acting)
    untimed, wanting.Life._plan = wanting.Life._plan, timed(wanting.Life._plan, plans)
    start = perf_counter()
    while not job.simulation.finished:
        job.step(bpy.context)
    whole = perf_counter() - start
    job.close()
    wanting.Life._plan = untimed
    share = 100 * sum(plans) / whole
    yield Figure("Planning, share of the step", share, "%", "under 25", share < 25)
    share = 100 * (sum(decisions) + sum(acting)) / whole
    yield Figure("All of behaviour, with its route searches", share, "%")
    yield Figure("The whole step", 1000 * whole / len(decisions), "ms")
    yield Figure("One plan", 1000 * float(np.mean(plans)), "ms")
    yield Figure("Plans made", len(plans))
    counts = Counter(event.kind for event in job.simulation.events)
    yield Figure(
        "Actions done", sum(counts[k] for k in ("used", "sat", "ate", "viewed", "picked up"))
    )
