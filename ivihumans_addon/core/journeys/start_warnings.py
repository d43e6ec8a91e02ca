"""Warn of start positions that stop no run, but would look wrong in one."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..navigation.locating import on_ground
from ..navigation.surface import Standing, Surface
from ..problems import doubt, skipping
from ..world.scenario import Scenario
from ..world.scenery import Footing, Scenery, transformed
from .checks import Start

_ASIDE, _ALOFT = 0.15, 0.3  # metres by which a start may be moved without its being noticed
_SHIN = 0.25  # metres above the feet, at which furniture is looked for


def parts_under(surface: Surface, points: Array) -> Array:
    """The connected part of the ground that each point stands on, or -1."""
    regions, _ = on_ground(surface, points, 0.05)
    return np.append(surface.part, -1)[regions]


def doubt_starts(scenario: Scenario, start: Start) -> None:
    """Of agents that will not start where they were put."""
    marked = np.reshape([agent.position for agent in scenario.agents], (-1, 3))
    aside, down = np.hypot(*(marked - start.points)[:, :2].T), (marked - start.points)[:, 2]
    walks = [not scenario.sensing.follows_walls(row) for row in range(len(marked))]
    moved = np.flatnonzero((aside > _ASIDE) | (np.abs(down) > _ALOFT) | (start.grounded != walks))
    for row, inside in zip(moved, _around(scenario.scenery, marked[moved]), strict=True):
        agent = scenario.agents[row]
        if inside:
            doubt(f"Agent '{agent.name}' stands inside '{inside}'. Move it clear.", agent)
        elif aside[row] > _ASIDE:
            doubt(
                f"Agent '{agent.name}' has no room where it stands, and will start beside its "
                "marker. Move it onto the ground.",
                agent,
            )
        elif start.grounded[row]:
            doubt(
                f"Agent '{agent.name}' is {'above' if down[row] > 0 else 'below'} the ground, "
                "and will be put on it. Move it there, if that is the floor that you mean.",
                agent,
            )


def _around(scenery: Scenery, feet: Array) -> list[str]:
    """For each, the smallest obstacle whose box it stands in, unless that could be a whole room."""
    names, least = np.full(len(feet), "", object), np.full(len(feet), 12.0)  # square metres
    for piece in scenery.pieces if len(feet) else ():
        if piece.footing in (Footing.WALKABLE, Footing.PASSABLE) or not piece.present:
            continue
        local = transformed(feet + np.array([0, 0, _SHIN]), np.linalg.pinv(piece.matrix))
        low, high = piece.shape.box.min(axis=0), piece.shape.box.max(axis=0)
        area = np.ptp(transformed(piece.shape.box, piece.matrix), axis=0)[:2].prod()
        inside = ((low <= local) & (local <= high)).all(axis=1) & (area < least)
        names[inside], least[inside] = scenery.things[piece.thing].name, area
    return names.tolist()


def doubt_places(surface: Surface, start: Start, cut_to: Collection[str]) -> None:
    """Of key locations that nobody could walk to. People appear at those named in `cut_to`."""
    places = []
    for index in range(len(start.places.locations)):
        with skipping(stops=False):
            places.append(start.places[index])
    peopled = set(parts_under(surface, start.points[start.grounded]).tolist())
    for place in (place for place in places if place.location.name in cut_to):
        peopled.update(surface.part[place.regions].tolist())
    for place in places if peopled else ():
        if peopled.isdisjoint(surface.part[place.regions].tolist()):
            doubt(
                f"Nobody can reach key location '{place.location.name}': no ground connects it "
                "with any agent. Paint a way to it; Find Path shows the gap.",
                place.location,
            )


def standing_still(scenario: Scenario, surface: Surface, start: Start) -> Scenario:
    """With everyone on the ground and going nowhere, so that it starts despite its mistakes."""
    agents = []
    for row, agent in enumerate(scenario.agents):
        sound = start.grounded[row] or scenario.sensing.follows_walls(row)
        position = start.points[row] if sound else _some_ground(surface, start)
        agents.append(replace(agent, position=position, route=(), any_exit=False))
    return replace(scenario, agents=tuple(agents))


def _some_ground(surface: Surface, start: Start) -> Array:
    if start.grounded.any():
        return start.points[start.grounded.argmax()]
    region = surface.regions[(surface.areas * (surface.standing == Standing.KEPT)).argmax()]
    return np.array(
        [(region["x0"] + region["x1"]) / 2, (region["y0"] + region["y1"]) / 2, region["z"]]
    )
