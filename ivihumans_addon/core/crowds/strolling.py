"""Carry out a crowd's Wander, Stroll and Accompany actions, for all its members at once."""

from collections.abc import Sequence

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..journeys.journeys import Status
from ..journeys.places import Place
from ..navigation.locating import on_ground
from ..navigation.narrows import CLEAR_OF_DOORS, doorways
from ..problems import AuthoringError
from ..random_streams import Dice
from .crowd_spec import Troupe
from .off_camera import Wings
from .sites import Sites, clear_of

_LEG = (5.0, 22.0)  # metres
_TRIES = 6
_ATTEMPTS = np.arange(1.0, _TRIES + 1)[:, None]
_PAUSES = 0.2  # of the legs of a wander end in one
_PAUSE = (2.0, 7.0)  # seconds
_THINKS_AGAIN = 0.2  # seconds
_ROUNDING = 1.6  # metres short of a goal at which one who will not pause turns for the next
_SITES_EACH = 2  # round each key location, for each stroller that it may expect
# numpy is slow to compare with an enum.
_ARRIVED, _NO_WAY = int(Status.ARRIVED), int(Status.NO_WAY)


def _cell_keys(x: Array, y: Array, z: Array, parts: Array) -> Array:
    """A number for each square metre of each storey of each part. Far apart, some share one."""
    cells = [np.floor(axis).astype(np.int64) for axis in (x, y, z / 2.5 + 0.3)]
    return ((parts * 509 + cells[2]) * 1_000_003 + cells[1]) * 1_000_003 + cells[0]


class _Wander:
    def __init__(self, troupe: Troupe, sites: Sites) -> None:
        inside = sites.where(troupe.area.holds(sites.points)) if troupe.area else sites
        inside = inside.preferred
        self._sites = inside.where(np.argsort(inside.parts, kind="stable"))
        x, y, z = self._sites.points.T
        keys = _cell_keys(x, y, z, self._sites.parts.astype(np.int64))
        self._keys, self._cells = np.unique(keys, return_index=True)

    def goals(self, here: Array, heading: Array, parts: Array, throws: Array) -> Array:
        """Mostly onwards, which keeps the area evenly filled; NaN for one with nowhere to go."""
        points = self._sites.points
        if not len(points):
            return np.full(here.shape, np.nan)
        first, end = (np.searchsorted(self._sites.parts, parts, side) for side in ("left", "right"))
        chosen = np.minimum(first + (throws[-1] * (end - first)).astype(int), len(points) - 1)
        # A row for each try, of which the later turn further and go less far.
        turn = heading + (2 * throws[:_TRIES] - 1) * np.minimum(0.9 * _ATTEMPTS, np.pi)
        far = _LEG[0] + (_LEG[1] - _LEG[0]) * throws[_TRIES : 2 * _TRIES] ** _ATTEMPTS
        x, y = here[:, 0] + far * np.cos(turn), here[:, 1] + far * np.sin(turn)
        keys = _cell_keys(x, y, here[:, 2], parts)
        at = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        found = self._keys[at] == keys
        best = found.argmax(axis=0), np.arange(len(here))
        chosen = np.where(found[best], self._cells[at[best]], chosen)
        return np.where((end > first)[:, None], points[chosen], np.nan)


class _Tour:
    """The ground round each key location, as much of it as the crowd needs."""

    def __init__(self, troupe: Troupe, sites: Sites, situation: Situation) -> None:
        if not troupe.places:
            raise AuthoringError(
                f"Crowd '{troupe.name}' strolls among key locations, but there are none that are "
                "not exits. Add some, or let it wander."
            )
        surface, self.places = situation.obstacles.open.surface, np.array(troupe.places)
        self._spots, parts = [], []
        for index in troupe.places:
            place = Place(situation.scenario.key_locations[index], surface)
            parts.append(surface.part[place.regions[0]])
            points = sites.points[sites.parts == parts[-1]]
            away = np.linalg.norm((points - place.location.position) * (1, 1, 4), axis=1)
            wanted = _SITES_EACH * len(troupe.agents) // len(troupe.places)
            wanted = max(wanted - len(place.spots), int((away < place.location.radius).sum()))
            self._spots.append(np.concatenate([place.spots, points[np.argsort(away)[:wanted]]]))
        self._parts = np.array(parts)

    def goals(self, last: Array, parts: Array, throws: Array) -> tuple[Array, Array]:
        """For each, a key location other than the last if it can, and a point at it; or -1."""
        odds = (self._parts == parts[:, None]) * np.where(self.places == last[:, None], 1e-6, 1)
        totals = np.cumsum(odds, axis=1)
        picks = (totals > throws[0][:, None] * totals[:, -1:]).argmax(axis=1)
        goals = np.full((len(parts), 3), np.nan)
        for pick in np.unique(picks).tolist():
            who, spots = (picks == pick) & (totals[:, -1] > 0), self._spots[pick]
            goals[who] = spots[(throws[1][who] * len(spots)).astype(int)]
        return np.where(totals[:, -1] > 0, self.places[picks], -1), goals


class Strolls:
    def __init__(
        self, situation: Situation, troupes: Sequence[Troupe], wings: Wings, dice: Dice
    ) -> None:
        self._situation, self._wings, self._dice = situation, wings, dice
        count = len(situation.bodies.ids)
        self._plans: list[_Wander | _Tour] = []
        self._plan = np.full(count, -1)
        for troupe in troupes:
            if troupe.roams:
                self._plan[troupe.agents] = len(self._plans)
                wanders = troupe.activity == "WANDER"
                sites = wings.sites
                self._plans.append(
                    _Wander(troupe, sites) if wanders else _Tour(troupe, sites, situation)
                )
        self._due = np.full(count, np.inf)  # when it next sets off, or gives up on this goal
        self._going = np.zeros(count, bool)
        self._goal, self._pause = np.zeros((count, 3)), np.zeros(count)
        self._place = np.full(count, -1)
        self._doorways = np.empty((0, 3))  # in which no wanderer pauses
        if any(isinstance(plan, _Wander) for plan in self._plans):
            self._doorways = doorways(situation.obstacles.open.surface, wings.sites.points)

    def roam(self, verb: str, agents: Array, time: Array) -> None:
        """Each sets off at its time."""
        self._situation.actions.bulk.start(verb, agents, self._situation.time)
        self._wait(agents, time)

    def accompany(self, agents: Array, leaders: Array, offsets: Array) -> None:
        situation = self._situation
        situation.actions.bulk.start(
            "ACCOMPANY", agents, situation.time, situation.first_agent + leaders
        )
        for agent, leader, offset in zip(
            agents.tolist(), leaders.tolist(), offsets.tolist(), strict=True
        ):
            situation.journeys.accompany(agent, leader, offset)

    def _wait(self, agents: Array, time: Array | float) -> None:
        self._due[agents], self._going[agents] = time, False

    def end(self, agents: Array) -> None:
        self._situation.actions.bulk.stop(agents, self._situation.time)
        self._wait(agents, np.inf)

    def step(self) -> None:
        if not self._plans:
            return
        situation, going = self._situation, np.flatnonzero(self._going)
        status, position = situation.journeys.status[going], situation.bodies.position
        x, y = (self._goal[:, axis][going] - position[:, axis][going] for axis in range(2))
        # One who will pause needs only to be near, as somebody else may be on the very spot.
        near = x * x + y * y < np.where(self._pause[going] > 0, 0.6, _ROUNDING) ** 2
        if len(close := going[near]):
            near[near] = np.abs(self._goal[close, 2] - position[close, 2]) < 1
        if len(arrived := going[near | (status == _ARRIVED)]):
            self._arrive(arrived)
        if len(lost := going[status == _NO_WAY]):
            self._wait(lost, situation.time + 1.0)
        due = np.flatnonzero(self._due <= situation.time)
        for plan in sorted(set(self._plan[due].tolist())):
            self._set_off(self._plans[plan], due[self._plan[due] == plan])

    def _arrive(self, agents: Array) -> None:
        situation = self._situation
        self._wait(agents, situation.time + self._pause[agents])
        for agent in agents[self._pause[agents] > 0].tolist():
            facing = None
            if self._place[agent] >= 0:
                place = situation.scenario.key_locations[self._place[agent]]
                x, y, _ = place.position - situation.bodies.position[agent]
                inwards = float(np.arctan2(y, x)) if np.hypot(x, y) > 0.7 else None
                facing = inwards if place.facing is None else place.facing
                situation.log(agent, "arrived", place.name)
            situation.journeys.halt(agent, facing)

    def _too_low(self, agents: Array, goals: Array) -> Array:
        """Whether the way to each goal is too low for its agent, or bars its wheels."""
        obstacles, low = self._situation.obstacles, np.zeros(len(agents), bool)
        needs = np.maximum(obstacles.headroom.own[agents], obstacles.headroom.usual)
        for router, rows in obstacles.open.each_fitting(
            needs, self._situation.traffic.wheels(agents)
        ):
            if router is not obstacles.open and len(router.surface.part):
                surface, here = router.surface, self._situation.bodies.position[agents[rows]]
                starts, ends = (on_ground(surface, at, 0.05)[0] for at in (here, goals[rows]))
                parted = surface.part[starts] != surface.part[ends]
                low[rows] = (starts >= 0) & ((ends < 0) | parted)
        return low

    def _set_off(self, plan: _Wander | _Tour, agents: Array) -> None:
        situation, throws = self._situation, self._dice.throw(agents, 2 * _TRIES + 3)
        here = situation.bodies.position[agents]
        parts = self._wings.parts_of(here).astype(np.int64)
        pause = _PAUSE[0] + throws[0] * (_PAUSE[1] - _PAUSE[0])
        if isinstance(plan, _Wander):
            goals = plan.goals(here, situation.bodies.heading[agents], parts, throws[2:])
            pause *= throws[1] < _PAUSES
            if len(stops := np.flatnonzero((pause > 0) & np.isfinite(goals[:, 0]))):
                pause[stops] *= clear_of(goals[stops], self._doorways, CLEAR_OF_DOORS + 0.6)
        else:
            self._place[agents], goals = plan.goals(self._place[agents], parts, throws[2:])
            stays = np.array([place.duration for place in situation.scenario.key_locations])
            stay = stays[self._place[agents]]
            pause = np.where(stay > 0, stay * (0.75 + throws[1] / 2), pause)
        found = np.isfinite(goals[:, 0])
        self._wait(agents[~found], situation.time + _PAUSE[1])
        if isinstance(plan, _Wander):
            low = np.flatnonzero(found)[self._too_low(agents[found], goals[found])]
            self._wait(agents[low], situation.time + _THINKS_AGAIN)
            found[low] = False
        agents, goals, far = agents[found], goals[found], np.hypot(*(goals - here)[found].T[:2])
        self._goal[agents], self._pause[agents], self._going[agents] = goals, pause[found], True
        self._due[agents] = (
            situation.time + 10 + 4 * far / situation.traffic.walkers["pace"][agents]
        )
        situation.journeys.send_all(agents, goals)
