"""Check that a run can start. Each message names the object and the mend."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..navigation.headroom import Headroom
from ..navigation.locating import on_ground
from ..navigation.queries import line_cost
from ..navigation.routes import Router
from ..navigation.search import IN_REGION
from ..navigation.surface import Surface
from ..problems import AuthoringError, is_gathering, refuse, skipping
from ..world.scenario import Agent, Scenario
from .places import SNAP_RISE, Places
from .step_free import require_ways

_PROBE = "Find Path shows the gap"
_START_REACH = 0.3  # metres beyond its radius that an agent may be from the ground
_OUT_FROM_UNDER = 1.0  # metres that a tall person is moved, to start clear of something low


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


class Start(NamedTuple):
    points: Array  # (a, 3) where each agent starts
    grounded: Array  # (a,) bool: whether it walks on the ground, and has been put down on it
    places: Places
    # Those of crowds who go without their aids, each with a message that says why.
    unaided: dict[int, str]


def require_start(scenario: Scenario, router: Router) -> Start:
    """`router` is over the ground with all that moves out of the way."""
    surface, agents = router.surface, range(len(scenario.agents))
    grounded = np.array([not scenario.sensing.follows_walls(agent) for agent in agents], bool)
    if grounded.any():
        require_ground(scenario, surface)
        _require_links(scenario, surface)
    headroom = Headroom(scenario)
    places = Places(scenario.key_locations, surface, router.fitting(headroom.least.min()).surface)
    start = Start(*_put_down(scenario, router, headroom, grounded), places, {})
    for fitted, rows in router.each_fitting(headroom.least):
        _require_routes(scenario, fitted, start, rows[start.grounded[rows]])
    for fitted, rows in router.each_fitting(np.maximum(headroom.own, headroom.usual)):
        if fitted is not router:
            _step_out(surface, fitted.surface, start.points, rows[start.grounded[rows]])
    start.unaided.update(require_ways(scenario, router, headroom.least, *start[:3]))
    return start


def _step_out(usual: Surface, own: Surface, points: Array, rows: Array) -> None:
    """Move these points out from under what is too low for `own`, where that is a short walk."""
    regions, _ = on_ground(usual, points[rows], 0.05)
    found, clear = on_ground(own, points[rows], _OUT_FROM_UNDER)
    for k in np.flatnonzero((found >= 0) & (regions >= 0) & (clear != points[rows]).any(axis=1)):
        if line_cost(usual, int(regions[k]), *points[rows[k], :2], *clear[k]) < np.inf:
            points[rows[k]] = clear[k]


def _put_down(
    scenario: Scenario, router: Router, headroom: Headroom, grounded: Array
) -> tuple[Array, Array]:
    points = np.array([agent.position for agent in scenario.agents], np.float64).reshape(-1, 3)
    reach = router.surface.radius + _START_REACH
    regions, snapped = np.full(len(points), -1, np.int64), points.copy()
    for needs in (np.minimum(headroom.own, headroom.usual), headroom.least):
        left = np.flatnonzero(regions < 0)
        for fitted, rows in router.each_fitting(needs[left]):
            at = left[rows]
            regions[at], snapped[at] = on_ground(fitted.surface, points[at], reach, SNAP_RISE)
    off = np.flatnonzero((regions < 0) & grounded)
    others = f", as are {len(off) - 1} more" if len(off) > 1 and not is_gathering() else ""
    for agent in (scenario.agents[index] for index in off):
        refuse(
            f"Agent '{agent.name}' is off the ground{others}. "
            "Move it onto the ground, or paint ground under it.",
            agent,
        )
    grounded = grounded & (regions >= 0)
    return np.where(grounded[:, None], snapped, points), grounded


def _require_links(scenario: Scenario, surface: Surface) -> None:
    for index, link in enumerate(scenario.links):
        if index not in surface.rides["link"]:
            refuse(
                f"Link '{link.name}' needs ground at both ends, in two different places. "
                "Move its ends onto the ground.",
                link,
            )


def _require_routes(scenario: Scenario, router: Router, start: Start, rows: Array) -> None:
    """Each of these agents can reach each stop of its route."""
    surface, trial = router.surface, _Trial(router, start.places)
    regions = np.full(len(start.points), -1)
    regions[rows], _ = on_ground(surface, start.points[rows], 0.05)
    # Those who start on the same ground with the same route fare alike.
    origins = (
        regions if trial.directed or not len(surface.part) else surface.part[regions]
    ).tolist()
    faults: dict[tuple[object, ...], list[str]] = {}
    for index in rows.tolist():
        agent = scenario.agents[index]
        if (kind := (origins[index], agent.route, agent.loop, agent.any_exit)) not in faults:
            faults[kind] = list(trial.faults(agent, int(regions[index]), start.points[index]))
        for fault in faults[kind]:
            refuse(f"Agent '{agent.name}' {fault}.", agent)


class _Trial:
    """Tries routes out. A fault is a sentence without its subject, the agent."""

    def __init__(self, router: Router, places: Places) -> None:
        self._router, self._places, regions = router, places, router.surface.regions
        # Otherwise whatever connects can be walked both ways, and no search is needed.
        self.directed = (
            len(router.surface.rides) or regions["way_x"].any() or regions["way_y"].any()
        )
        self._passed: set[tuple[int, int]] = set()  # from a region to a stop

    def faults(self, agent: Agent, region: int, here: Array) -> Iterator[str]:
        router, parts = self._router, self._router.surface.part
        for stop in (*agent.route, *agent.route[: agent.loop]):
            location = self._places.locations[stop]
            with skipping():
                place = self._places[stop]
                goal = place.entry(here)
                ends, cause = router.ends(here, goal), ""
                there, _ = on_ground(router.surface, place.entries, 0.05)
                if ends is None or parts[region] not in parts[there[there >= 0]]:
                    cause = "no ground connects them. Paint a way between them"
                elif (
                    self.directed
                    and (region, stop) not in self._passed
                    and not router.shortest(ends)
                ):
                    cause = "one-way paint or an escalator bars the way. Add a way back"
                else:
                    self._passed.add((region, stop))
                    region, here = int(ends[1, IN_REGION]), goal
                if cause:
                    yield f"cannot reach '{location.name}': {cause}; {_PROBE}"
            if location.exit:
                return
        if agent.any_exit and (fault := self._exit_fault(here)):
            yield fault

    def _exit_fault(self, here: Array) -> str | None:
        places = self._places
        if not any(location.exit for location in places.locations):
            return (
                "is to leave by any exit, but there is none. "
                "Tick Exit on a key location in the Places panel"
            )
        entries = (point for index in places.exits for point in places[index].entries)
        if all(self._router.costs(here[None], point)[0] == np.inf for point in entries):
            return f"cannot reach any exit. Paint a way to one; {_PROBE}"
        return None
