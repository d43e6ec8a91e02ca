"""Check that wheels have a way, and say why they cannot take one that can be walked."""

from contextlib import suppress

import numpy as np

from ..arrays import Array
from ..geometry import distances_along, points_along
from ..navigation.locating import on_ground
from ..navigation.routes import Router
from ..problems import AuthoringError, doubt, refuse
from ..world.aids import STEEPEST, Aid
from ..world.scenario import Agent, Scenario
from .places import Places

_APART = 0.05  # metres between the points of the way that are looked at
_ABOUT = 20  # of those points to each side of where wheels stop
_MOVED = 0.6  # metres that someone is moved, to start where their wheels have room


def barrier(afoot: Router, wheeled: Router, aid: Aid, start: Array, goal: Array) -> str:
    """The cause and the mend, as the end of a sentence. Empty if it cannot be walked either."""
    ends = afoot.ends(start, goal)
    if ends is None or (route := afoot.shortest(ends)) is None:
        return ""
    surface = wheeled.surface
    (first,), _ = on_ground(surface, start[None], 1.0)
    for leg in route.legs:
        points = points_along(
            leg.points, np.arange(0, distances_along(leg.points)[-1] + 0.1, _APART)
        )
        points = on_ground(afoot.surface, points, 0.1)[1]
        regions, _ = on_ground(surface, points, aid.radius, 0.3)
        lost = (regions < 0) | (first < 0)
        lost[~lost] = surface.part[regions[~lost]] != surface.part[first] if not lost.all() else []
        if lost.any():
            stop = int(lost.argmax())
            z = points[max(stop - _ABOUT, 0) : stop + _ABOUT, 2]
            where = "near ({:.1f}, {:.1f}, {:.1f}) m".format(*points[stop].round(1) + 0.0)
            if abs(np.diff(z)).max(initial=0) > aid.step + 0.005:
                return f"the way has steps {where}. Add a ramp or a lift, or raise Highest Step"
            if abs(z[4:] - z[:-4]).max(initial=0) > 3.6 * _APART * np.sin(STEEPEST):
                limit = f"{np.degrees(STEEPEST):.0f}°"
                return f"the way is steeper than {limit} {where}. Add a gentler ramp or a lift"
            return f"it needs a gap of {2 * aid.radius:.2f} m, and the way is narrower {where}"
        if leg.ride >= 0 and afoot.surface.rides["link"][leg.ride] not in surface.rides["link"]:
            return (
                "the way is by an escalator, or by a lift that is too small. Add a ramp or a lift"
            )
    return "the only way back or onward is by steps or an escalator. Add a ramp or a lift"


def require_ways(
    scenario: Scenario,
    router: Router,
    headrooms: Array,
    points: Array,
    afoot: Array,
    places: Places,
) -> dict[int, str]:
    """Move the starting `points` to where wheels fit. Returns who of a crowd must do without."""
    faults, unaided = dict[tuple[object, ...], str](), dict[int, str]()
    for index, agent in enumerate(scenario.agents):
        if not (agent.aid and agent.wheels and afoot[index]):
            continue
        walked, rolled = (router.fitting(headrooms[index], each) for each in (None, agent.wheels))
        (region,), (start,) = on_ground(rolled.surface, points[[index]], _MOVED, 0.15)
        fault = (
            f"has no room for its {agent.aid.noun} where it starts. Move it onto open, level ground"
        )
        if region >= 0:
            # Those who start on the same ground with the same route fare alike.
            kind = (rolled, rolled.surface.part[region], agent.aid, agent.route, agent.any_exit)
            if kind not in faults:
                faults[kind] = _fault(agent, walked, rolled, start, places)
            fault = faults[kind]
        if not fault:
            points[index] = start
        elif agent.aid.optional:
            unaided[index] = f"Agent '{agent.name}' {fault}. It goes without, as may others."
        else:
            refuse(f"Agent '{agent.name}' {fault}.", agent)
    for index in list(unaided)[:1]:
        doubt(unaided[index], scenario.agents[index])
    return unaided


def _fault(agent: Agent, walked: Router, rolled: Router, here: Array, places: Places) -> str:
    """A sentence without its subject. What cannot be walked either is another check's to tell."""
    assert agent.aid
    choices = [[stop] for stop in (*agent.route, *agent.route[: agent.loop])]
    for stops in filter(None, [*choices, places.exits * agent.any_exit]):
        with suppress(AuthoringError):
            goals = [places[stop].entry(here) for stop in stops]
            ends = (rolled.ends(here, goal) for goal in goals)
            location = places.locations[stops[0]]
            if not any(each is not None and rolled.shortest(each) for each in ends):
                cause = barrier(walked, rolled, agent.aid, here, goals[0])
                return cause and f"cannot take its {agent.aid.noun} to '{location.name}': {cause}"
            if location.exit:
                break
            here = goals[0]
    return ""
