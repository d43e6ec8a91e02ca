"""What must hold before a run can start. Each message names the object and the mend."""

import numpy as np

from ..arrays import Array
from ..navigation.locating import on_ground
from ..navigation.routes import Router
from ..navigation.search import IN_REGION
from ..navigation.surface import Surface
from ..problems import AuthoringError
from ..world.scenario import Scenario
from .places import SNAP_RISE, Places

_START_REACH = 0.3  # metres beyond its radius that an agent may be from the ground


def require_ground(scenario: Scenario, surface: Surface) -> None:
    if len(surface.regions):
        return
    if not len(surface.tiles):
        raise AuthoringError(
            "There is no ground to walk on. In the Ground panel, press Detect Ground, "
            "mark a floor as walkable, or paint one."
        )
    ground = scenario.ground
    raise AuthoringError(
        f"No ground has room for a person {2 * ground.agent_radius:.2g} m wide and "
        f"{ground.agent_height:.2g} m tall. Check that the paint lies on a floor, and the "
        "scene's Unit Scale; or lower Agent Radius or Agent Height."
    )


def starting_points(scenario: Scenario, surface: Surface, grounded: Array) -> Array:
    """(a, 3): where each agent starts; put down on the ground, for those that are `grounded`."""
    points = np.array([agent.position for agent in scenario.agents], np.float64)
    reach = surface.radius + _START_REACH
    regions, snapped = on_ground(surface, points, reach, SNAP_RISE)
    off = np.flatnonzero((regions < 0) & grounded)
    if len(off):
        others = f", as are {len(off) - 1} more" if len(off) > 1 else ""
        raise AuthoringError(
            f"Agent '{scenario.agents[off[0]].name}' is off the ground{others}. "
            "Move it onto the ground, or paint ground under it."
        )
    return np.where(grounded[:, None], snapped, points)


def require_links(scenario: Scenario, surface: Surface) -> None:
    for index, link in enumerate(scenario.links):
        if index not in surface.rides["link"]:
            raise AuthoringError(
                f"Link '{link.name}' needs ground at both ends, in two different places. "
                "Move its ends onto the ground."
            )


def require_routes(
    scenario: Scenario, router: Router, places: Places, starts: Array, grounded: Array
) -> None:
    """Each agent can reach each stop of its route, were all that moves out of the way."""
    surface = router.surface
    regions, _ = on_ground(surface, starts, 0.05)
    # Otherwise whatever connects can be walked both ways, and no search is needed.
    directed = (
        len(surface.rides) or surface.regions["way_x"].any() or surface.regions["way_y"].any()
    )
    passed: set[tuple[int, int]] = set()
    # Those who start on the same ground with the same route fare alike.
    origins = (
        regions if directed else surface.part[regions] if len(surface.part) else regions
    ).tolist()
    kinds = {}
    for index in np.flatnonzero(grounded).tolist():
        agent = scenario.agents[index]
        kinds.setdefault((origins[index], agent.route, agent.loop, agent.any_exit), index)
    for index in kinds.values():
        agent, region, here = scenario.agents[index], int(regions[index]), starts[index]
        for stop in (*agent.route, *agent.route[: agent.loop]):
            place, part = places[stop], int(surface.part[region])
            goal = place.entry(here)
            ends = router.ends(here, goal)
            cause = None
            if ends is None or part not in surface.part[place.regions]:
                cause = "no ground connects them. Paint a way between them"
            elif directed and (region, stop) not in passed and not router.shortest(ends):
                cause = "one-way paint or an escalator bars the way. Add a way back"
            if cause or ends is None:
                raise AuthoringError(
                    f"Agent '{agent.name}' cannot reach '{place.location.name}': {cause}; "
                    "the Path Probe shows the gap."
                )
            passed.add((region, stop))
            region, here = int(ends[1, IN_REGION]), goal
            if place.location.exit:
                break
        else:
            if agent.any_exit:
                _require_exit(agent.name, here, router, places)


def _require_exit(name: str, here: Array, router: Router, places: Places) -> None:
    if not any(location.exit for location in places.locations):
        raise AuthoringError(
            f"Agent '{name}' is to leave by any exit, but there is none. "
            "Tick Exit on a key location in the Places panel."
        )
    entries = (point for index in places.exits for point in places[index].entries)
    if all(router.costs(here[None], point)[0] == np.inf for point in entries):
        raise AuthoringError(
            f"Agent '{name}' cannot reach any exit. Paint a way to one; "
            "the Path Probe shows the gap."
        )
