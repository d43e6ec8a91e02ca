"""Crossing a street of hand-animated cars, and the cost of repeating and editing a take."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
import sets
import shoots
from ivihumans import api
from sets import fresh_scene

from .figure import Figure
from .measuring import best_time

_SECONDS = 30
# Each car's m/s along X, the time at which it passes the middle, and its lane.
_TRAFFIC = [(8, 4, -1.7), (8, 8, -1.7), (8, 10, -1.7), (8, 15, -1.7)]
_TRAFFIC += [(-12, 6, 1.7), (-12, 13, 1.7), (-4, 19, 1.7)]
_HALF_CAR = np.array([2.2, 0.9])
_BODY_RADIUS = 0.2


def _fresh() -> Any:
    fresh_scene()
    bpy.context.scene.frame_end = 24 * _SECONDS
    return bpy.context.scene


def _gaps_to_cars(seed: int, footing: str) -> np.ndarray:
    """For each of 60 people who cross, the least metres from its centre to a car."""
    scene, random = _fresh(), np.random.default_rng(seed)
    shoots.hall(40, 24)
    for number in range(60):
        side = number % 2 * 2 - 1
        start, goal = ((random.uniform(-15, 15), s * random.uniform(7, 11)) for s in (side, -side))
        shoots.walker(f"P{number}", start, goal, senses=True, delay=random.uniform(0, 12))
    for speed, time, lane in _TRAFFIC:
        car = sets.box("Car", (*-_HALF_CAR, 0.2), (*_HALF_CAR, 1.5))
        ends = {1: -speed * time, scene.frame_end + 1: speed * (_SECONDS - time)}
        shoots.key_linearly(car, "location", {f: (x, lane, 0.85) for f, x in ends.items()})
        api.set_footing(car, footing)
    take = api.simulate()
    gaps = []
    for speed, time, lane in _TRAFFIC:
        middles = np.stack([speed * (take.frame_times - time), np.full(take.frame_count, lane)], 1)
        outside = np.abs(take.positions[..., :2] - middles[:, None]) - _HALF_CAR
        gaps.append(np.linalg.norm(np.maximum(outside, 0), axis=2).min(axis=0))
    return np.min(gaps, axis=0)


def _street() -> Iterator[Figure]:
    heeded, ignored = (
        np.concatenate([_gaps_to_cars(seed, footing) for seed in range(3)])
        for footing in ("AUTO", "PASSABLE")
    )
    yield Figure("Of 180 who cross a street, touched by a car", (heeded < _BODY_RADIUS).sum())
    yield Figure("The same with the cars made Passable", (ignored < _BODY_RADIUS).sum())
    yield Figure("Nearest that a centre comes to a car", heeded.min(), "m")


def _repeating() -> Iterator[Figure]:
    _fresh()
    shoots.hall(80, 80)
    api.add_key_location("Far", (36, 0, 0), 3, exit=True)
    places = [(x, y, 0) for x in np.linspace(-38, -10, 40) for y in np.linspace(-30, 30, 50)]
    api.add_crowd("Crowd", places, route=["Far"], senses=False)
    plain = best_time(api.simulate, 2)
    api.keep_take()
    again = best_time(lambda: api.simulate_from(12 * _SECONDS), 2)
    yield Figure("2,000 agents: from half way, against a plain run", again / plain, "times")
    edit = best_time(lambda: api.retime_path("Crowd.0001", 200, 204), 2)
    yield Figure("2,000 agents: retiming one, against a plain run", edit / plain, "times")


def _after_an_edit() -> Iterator[Figure]:
    _fresh()
    shoots.hall(40, 40)
    far = api.add_key_location("Far", (16, 0, 0), 3, exit=True)
    places = [(x, y, 0) for x in np.linspace(-18, -5, 10) for y in np.linspace(-18, 18, 20)]
    api.add_crowd("Crowd", places, route=["Far"])
    plain = best_time(api.simulate, 2)

    def again() -> None:
        far.location.y += 1
        api.simulate_from(20 * _SECONDS)

    name = "200 agents with senses: the last 5 s after moving their exit, against a plain run"
    yield Figure(name, best_time(again, 2) / plain, "times")


def run() -> Iterator[Figure]:
    yield from _street()
    yield from _repeating()
    yield from _after_an_edit()
