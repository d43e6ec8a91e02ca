"""Comparing a scene with a take from the first release, which kept a coarser fingerprint."""

import zlib
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ....core.world.scenario import Scenario
from ....core.world.scenery import transformed
from ....core.world.stage import Drawn
from ...base.properties import settings_of

_MADE_FROM = "made_from"  # on the text block that holds a take


def _digest(rows: Iterable[Iterable[Any]]) -> int:
    """Of rows of numbers and arrays, in any order, to the millimetre."""
    flat = (np.concatenate([np.ravel(part) for part in row]).astype(np.float64) for row in rows)
    return sum(zlib.crc32((row.round(3) + 0.0).tobytes()) for row in flat) % 2**31


def _fingerprint(scenario: Scenario) -> dict[str, int]:
    """A digest of each part, by what a message calls it. Names do not count."""
    places, agents = scenario.key_locations, scenario.agents
    # A bake shows other walls of a live whiteboard than were built.
    pieces = (each for each in scenario.scenery.pieces if not isinstance(each, Drawn))
    stops = {
        route: [places[stop].position for stop in route] for route in {a.route for a in agents}
    }
    ways = {route: _digest([[0, *points]]) for route, points in stops.items()}
    order = np.argsort([agent.id for agent in agents])
    starts = np.array([agent.position for agent in agents])[order]
    plans = np.array(
        [(a.heading, a.speed, a.delay, a.loop, a.any_exit, ways[a.route]) for a in agents]
    )
    return {
        "the set": _digest((transformed(p.shape.box, p.matrix), p.footing) for p in pieces),
        "the paint": _digest((each.kind, each.points, each.radius) for each in scenario.strokes),
        "the places": _digest(
            [(p.position, p.radius, p.exit, p.duration, *p.candidates) for p in places]
            + [(link.start, link.end, link.speed) for link in scenario.links]
        ),
        "the agents": _digest([(starts, plans[order])]),
    }


def changed_since_first_release(scene: bpy.types.Scene, scenario: Scenario) -> list[str]:
    """Empty too for a take that has no fingerprint."""
    then = settings_of(scene).take.get(_MADE_FROM, {})
    return [part for part, now in _fingerprint(scenario).items() if then.get(part, now) != now]
