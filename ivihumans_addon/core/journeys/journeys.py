"""Each agent's progress along its route of key locations, or on a director's errand."""

from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..geometry import ahead, length_of
from ..navigation.traffic import Traffic
from ..navigation.walkers import AFOOT, CARRIED, GONE, PARKED
from ..world.bodies import Posture
from ..world.events import Event
from ..world.scenario import Scenario
from .exits import REVIEW, Exits
from .itineraries import ANY_EXIT, Arrival, Itineraries
from .obstacles import Obstacles
from .places import Place, Places
from .step_free import barrier
from .wayfinding import Goal, Report, Wayfinding

_APPROACH = 2.5  # metres short of a key location at which a place to stand is chosen


class Status(IntEnum):
    """How the last errand stands."""

    IDLE = 0
    UNDER_WAY = 1
    ARRIVED = 2
    HELD_UP = 3  # by something that moves; it goes on by itself when that has gone
    NO_WAY = 4


class Journeys:
    """Errands are for agents that have been interrupted. `status` tells how each goes."""

    def __init__(
        self,
        scenario: Scenario,
        traffic: Traffic,
        obstacles: Obstacles,
        places: Places,
        time: float,
    ) -> None:
        self._agents, self._links, self._places = scenario.agents, scenario.links, places
        self._traffic, self._bodies, self._walkers = traffic, traffic.bodies, traffic.walkers
        self._ways = Wayfinding(scenario.links, traffic, obstacles, self._heed, time)
        self._routes = Itineraries(scenario, time)
        self.exits = Exits(places, traffic, obstacles)
        self.status = np.zeros(len(self._agents), np.uint8)
        # Of agents and the key locations of their exits: whether each may vanish there now.
        self.may_vanish: Callable[[Array, Array], Array] | None = None
        self._time, self._review_at = time, time + REVIEW
        self._events: list[Event] = []
        self._place_of: dict[int, int] = {}  # the key location that it goes to, or stands at
        self._facing: dict[int, float | None] = {}  # at the end of its errand
        self._shut_in: set[int] = set()  # who may take any exit, and know of no way to one
        self._at_exits: list[int] = []
        self._warned = False  # that someone is too tall for the only way
        self._obstacles = obstacles
        self._barred: set[object] = set()  # whose wheels have been told of
        self._bound_for = np.full(len(self._agents), -1)  # `_place_of`, until it has a spot there

    def interrupt(self, agent: int) -> None:
        """Take the agent off its route. It stands until it is sent somewhere."""
        self._routes.shelve(agent, under_way=agent in self._ways)
        self.halt(agent)

    def resume(self, agent: int) -> None:
        self.halt(agent)
        self._routes.unshelve(agent, self._time)

    def recall(self, agent: int, arrivals: Sequence[Arrival]) -> None:
        """Have an interrupted agent resume as if it had made these."""
        self._routes.recall(agent, arrivals)

    def halt(self, agent: int, facing: float | None = None) -> None:
        """End its errand. An interrupted agent then stands where it is."""
        self._forget(agent)
        self.status[agent] = Status.IDLE
        if self._traffic.modes.item(agent) in AFOOT:
            x, y, z = self._bodies.position[agent].tolist()
            vx, vy = self._bodies.velocity[agent].tolist()
            self._traffic.stand(agent, np.array([x + 0.15 * vx, y + 0.15 * vy, z]), facing)

    def send(
        self,
        agent: int,
        goal: Array,
        reach: float = 0.05,
        facing: float | None = None,
        stops: bool = True,
    ) -> None:
        """Walk to within `reach` of a point.

        Unless it `stops`, it arrives at full pace, ready for the next errand.
        """
        self._begin(agent, facing)
        self._ways.go([agent], [Goal(np.array(goal, np.float64), reach, stops, radius=reach)])

    def send_all(self, agents: Array, goals: Array, stop: bool = True) -> None:
        """As `send`, with (n, 3) goals, and much quicker for many."""
        listed, reach = np.asarray(agents).tolist(), 0.05 if stop else 0.4
        for agent in listed:
            self._begin(agent)
        self._ways.go(listed, [Goal(point, reach, stop) for point in np.array(goals, np.float64)])

    def follow(self, agent: int, points: Array, facing: float | None = None) -> None:
        """Walk from where it is through (n, 3) points on the ground."""
        if self._traffic.modes[agent] in AFOOT:
            self._begin(agent, facing)
            self._ways.go_along(agent, points)
        else:
            self.send(agent, points[-1], facing=facing)

    def accompany(self, agent: int, leader: int, offset: Sequence[float]) -> None:
        """Keep so many metres ahead of a leader and to its left, until the leader has gone."""
        self._begin(agent)
        walker = self._walkers[agent]
        walker["leader"], walker["lag"], (walker["slot_ahead"], walker["slot_left"]) = (
            leader,
            0,
            offset,
        )
        if walker["mode"] in AFOOT:
            self._traffic.keep_beside(agent)

    def leave(self, agent: int) -> None:
        """Leave the scene by the quickest exit."""
        self._begin(agent)
        self._head_for([agent], [ANY_EXIT])

    def sets_off_at(self, agent: int) -> float:
        """When its route next takes it on, or would if it had not been interrupted."""
        is_walking = agent in self._place_of and agent in self._ways
        return -np.inf if is_walking else self._routes.sets_off_at(agent)

    def is_going(self, agent: int) -> bool:
        """Whether its errand has yet to end, one way or the other."""
        return self.status.item(agent) in (Status.UNDER_WAY, Status.HELD_UP)

    def remaining(self, agent: int) -> float:
        """Metres to the end of its way."""
        return length_of(self.planned(agent))

    def stalled(self, agent: int) -> float:
        """Seconds for which it has wanted to get on, and could not."""
        return float(self._walkers["stalled"][agent])

    def lift(self, agent: int, avoided: bool = False) -> None:
        """From now on the caller places this interrupted agent's body."""
        self.halt(agent)
        self._ways.rides.drop(agent)
        self._traffic.place(np.array([agent]), PARKED if avoided else CARRIED)
        self._bodies.velocity[agent] = 0

    def put_back(self, agent: int) -> None:
        """Stand it on the ground where its body is."""
        self._ways.put_back(agent)

    def remove(self, agent: int) -> None:
        """Make it absent."""
        self._traffic.modes[agent], self._bodies.posture[agent] = GONE, Posture.ABSENT
        self._bodies.velocity[agent] = 0
        if agent in self._place_of:
            self._places[self._place_of[agent]].release(agent)

    def enter(self, agent: int, position: Array, heading: float) -> None:
        """Bring an absent agent in; in mid-stride, if it is due to set off on its route."""
        self._bodies.position[agent], self._bodies.heading[agent] = position, heading
        self.put_back(agent)
        if self._routes.due[agent] <= self._time:
            self._bodies.velocity[agent] = self._walkers["pace"][agent] * ahead(heading)[:2]
            self._set_off([agent])

    def planned(self, agent: int) -> Array:
        """(n, 3): the way that the agent means to go, from where it is."""
        return self._ways.planned(agent)

    def reconsider(self, agents: Array) -> None:
        """These have news of an obstacle: plan again where it may matter."""
        self._ways.reconsider(agents)

    def step(self, time: float) -> list[Event]:
        """Act on what the last move led to."""
        self._time = time
        self._ways.step(time)
        if self._at_exits:
            self._let_out()
        due = (self._routes.due <= time + 1e-9).nonzero()[0]
        if len(due) and len(due := self._traffic.afoot(due)):
            self._set_off(due.tolist())
        if time >= self._review_at:
            self._review_at += REVIEW
            for agent, place in zip(*(each.tolist() for each in self.exits.review()), strict=True):
                self._take_exit(agent, place)
            self._try_other_exits(sorted(self._shut_in))
        events, self._events = self._events, []
        return events

    def _forget(self, agent: int) -> None:
        self._ways.stop(agent)
        self._shut_in.discard(agent)
        self._bound_for[agent] = -1
        self._walkers["leader"][agent], self.exits.heading_for[agent] = -1, -1
        if (place := self._place_of.pop(agent, None)) is not None:
            self._places[place].release(agent)

    def _begin(self, agent: int, facing: float | None = None) -> None:
        self._forget(agent)
        self.status[agent], self._facing[agent] = Status.UNDER_WAY, facing

    def _record(self, agent: int, kind: str, subject: str) -> None:
        self._events.append(Event(self._time, self._agents[agent].name, kind, subject))

    def _set_off(self, agents: list[int]) -> None:
        for agent in agents:
            if agent in self._place_of:
                self._forget(agent)
        self._head_for(agents, [self._routes.set_off(agent) for agent in agents])

    def _head_for(self, agents: list[int], wanted: list[int], free: bool = False) -> None:
        """`wanted` has a key location or ANY_EXIT for each. The `free` may change exits."""
        indices, places = np.array(agents), np.array(wanted)
        choosing = places == ANY_EXIT
        if choosing.any():
            places[choosing] = self.exits.nearest(indices[choosing])
        self.exits.free[indices] = choosing | free | self._routes.any_exit[indices]
        self.exits.heading_for[indices] = np.where(np.isin(places, self._places.exits), places, -1)
        going, goals = [], []
        for agent, place in zip(agents, places.tolist(), strict=True):
            if place >= 0:
                self._place_of[agent] = place
                going.append(agent)
                goals.append(self._goal(agent, place))
            else:
                self._give_up(agent)
        self._ways.go(going, goals)

    def _goal(self, agent: int, index: int) -> Goal:
        place = self._places[index]
        point, radius = place.entry(self._bodies.position[agent]), place.location.radius
        if place.location.exit or not self._routes.stands(agent):
            return Goal(point, max(0.95 * radius, 0.05), False, 0.0, radius, True)
        if self._routes.is_back(agent):
            return self._spot(agent, place)
        self._bound_for[agent] = index
        return Goal(point, 0.05, True, _APPROACH + place.crowd_radius, radius, True)

    def _spot(self, agent: int, place: Place) -> Goal:
        spot, self._bound_for[agent] = place.claim(agent, self._bodies.position[agent]), -1
        # Those still coming must choose before they reach the gathering, which has grown.
        coming = np.flatnonzero(self._bound_for == self._place_of[agent])
        self._walkers["near"][coming[self._walkers["near"][coming] > 0]] = (
            _APPROACH + place.crowd_radius
        )
        return Goal(spot, radius=place.location.radius, leeway=place.leeway(agent))

    def _give_up(self, agent: int) -> None:
        on_errand = self.status[agent] != Status.IDLE
        self.halt(agent)
        self.status[agent] = Status.NO_WAY if on_errand else Status.IDLE

    def _heed(self, agent: int, report: Report) -> None:
        if report == Report.NO_WAY and self._agents[agent].wheels:
            self._warn_of_wheels(agent)
        if report == Report.BOARDED:
            self._record(agent, "boarded", self._links[self._ways.rides.of(agent).link].name)
        elif report == Report.TOO_TALL:
            self._warn_of_height(agent)
        elif self._walkers["leader"][agent] >= 0:
            self._heed_companion(agent, report)
        elif agent in self._place_of:
            self._heed_traveller(agent, report)
        elif report == Report.ARRIVED:
            self.halt(agent, self._facing.get(agent))
            self.status[agent] = Status.ARRIVED
        elif report == Report.NO_WAY:
            self._give_up(agent)
        else:
            self.status[agent] = Status.HELD_UP if report == Report.HELD_UP else Status.UNDER_WAY

    def _warn_of_wheels(self, agent: int) -> None:
        """Once for each agent, and once for all of the crowds' aids of a kind."""
        person, ground = self._agents[agent], self._obstacles.open
        assert person.aid
        if (who := person.aid.noun if person.aid.optional else agent) in self._barred:
            return
        ends = self._bodies.position[agent], self._ways.goal_of(agent)
        if cause := barrier(ground, self._obstacles.fitted(ground, agent), person.aid, *ends):
            self._barred.add(who)
            message = f"Agent '{person.name}' cannot go on with its {person.aid.noun}: {cause}."
            self._events.append(Event(self._time, "", "problem", message))

    def _warn_of_height(self, agent: int) -> None:
        """Of the first alone, as a crowd may have hundreds."""
        if not self._warned and self._walkers["leader"][agent] < 0:
            self._warned, person = True, self._agents[agent]
            message = (
                f"Agent '{person.name}' is {person.height:.2f} m tall and finds no way that it can "
                "duck through, so it takes a lower one, as may others. Raise what is over that "
                "way, or make the agent shorter."
            )
            self._events.append(Event(self._time, "", "problem", message))

    def _heed_companion(self, agent: int, report: Report) -> None:
        leader, rides = int(self._walkers["leader"][agent]), self._ways.rides
        if not self._bodies.posture[leader]:
            self.halt(agent)
        elif report == Report.PARTED:
            point = (
                rides.of(leader).end if leader in rides else self._bodies.position[leader].copy()
            )
            self._ways.go([agent], [Goal(point, 0.8, stops=False, radius=1.0)])
        elif report in (Report.ARRIVED, Report.NO_WAY):
            self._traffic.keep_beside(agent)

    def _heed_traveller(self, agent: int, report: Report) -> None:
        """It is on its way to a key location."""
        place = self._places[self._place_of[agent]]
        if report == Report.NEARING:
            self._ways.retarget(agent, self._spot(agent, place))
        elif report == Report.ARRIVED:
            self._arrive(agent)
        elif report == Report.GOING_ON:
            self._go_on(agent)
        else:
            self._hold_up(agent)

    def _hold_up(self, agent: int) -> None:
        wanted = self._place_of[agent]
        if self.exits.free[agent] and self.exits.heading_for[agent] >= 0:
            self._try_other_exits([agent])
            if self._place_of[agent] != wanted:
                return
            self._shut_in.add(agent)
        self._record(agent, "blocked", self._places[wanted].location.name)
        if self.status[agent] != Status.IDLE:
            self.status[agent] = Status.HELD_UP

    def _try_other_exits(self, agents: list[int]) -> None:
        for agent, place in self.exits.open_to(agents):
            if place != self._place_of[agent]:
                self._take_exit(agent, place)

    def _take_exit(self, agent: int, place: int) -> None:
        self._go_on(agent)
        self._head_for([agent], [place], free=True)

    def _go_on(self, agent: int) -> None:
        self._shut_in.discard(agent)
        if self.status[agent] == Status.HELD_UP:
            self.status[agent] = Status.UNDER_WAY

    def _arrive(self, agent: int) -> None:
        place = self._places[self._place_of[agent]]
        location = place.location
        self._record(agent, "arrived", location.name)
        if location.exit:
            self._at_exits.append(agent)
            return
        if self._routes.stands(agent):
            if not place.holds(agent):
                place.claim(agent, self._bodies.position[agent])
            self._traffic.stand(agent, None, location.facing)
        self._routes.arrive(agent, self._time)

    def _let_out(self) -> None:
        agents, self._at_exits = self._at_exits, []
        places = [self._place_of[agent] for agent in agents]
        allowed = [True] * len(agents)
        if self.may_vanish:
            allowed = self.may_vanish(np.array(agents), np.array(places))
        for agent, place, vanishes in zip(agents, places, allowed, strict=True):
            on_errand = self.status[agent] != Status.IDLE
            self.exits.note_leaving(place)
            if vanishes:
                self._record(agent, "left", self._places[place].location.name)
                self.remove(agent)
            self.halt(agent)
            if on_errand:
                self.status[agent] = Status.ARRIVED
            else:
                self._routes.finish(agent)
