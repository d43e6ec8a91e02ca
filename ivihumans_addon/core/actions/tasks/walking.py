"""Getting about: to a point, after someone, and out of the scene."""

from dataclasses import dataclass
from math import inf

import numpy as np

from ...arrays import Array
from ...geometry import bearing, level_distance, turn_between
from ...journeys.journeys import Status
from ...navigation.locating import connected, on_ground
from ...world.bodies import EYE_LEVEL
from ..action import FOR_GOOD
from ..actor import Actor
from ..task import Next, Task
from .seating import Rise

POLL = 0.4  # seconds between two checks of a belief, on the way
GIVE_UP = 20.0  # seconds without getting any nearer
WAIST = np.array([0.0, 0.0, 0.8])  # from the ground to what `ground_near` is given
NO_WAY = "No ground leads there."
_TURNING = 2.4  # radians a second, on the spot
_LOST = 4.0  # seconds without perceiving someone, after which they are lost


@dataclass(eq=False)
class Walk(Task):
    """It is left under way if a caller's `only_while` says no."""

    goal: Array
    reach: float = 0.05
    facing: float | None = None
    stops: bool = True
    patience: float = GIVE_UP

    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        actor.situation.journeys.send(actor.index, self.goal, self.reach, self.facing, self.stops)
        return self.call(Arrival(self.patience))


@dataclass(eq=False)
class Arrival(Task):
    """Wait for the end of the errand that the agent has been sent on, which wakes it."""

    patience: float = GIVE_UP
    mark: Array | None = None  # where it was when it last got on
    since: float = 0.0

    def begin(self, actor: Actor) -> Next:
        self.mark, self.since = actor.position.copy(), actor.time
        actor.actions.travelling[actor.index] = actor.run.id
        return self._go_on(actor)

    def _go_on(self, actor: Actor) -> Next:
        journeys = actor.situation.journeys
        if not journeys.is_going(actor.index):
            return bool(journeys.status.item(actor.index) == Status.ARRIVED)
        if actor.run.is_guarded:
            return self.wait(POLL, self.check)
        return self.wait(2.0 if self.patience < inf else FOR_GOOD, self.check)

    def check(self, actor: Actor) -> Next:
        journeys = actor.situation.journeys
        if journeys.status.item(actor.index) != Status.ARRIVED and not actor.run.goes_on(actor):
            return False
        if np.linalg.norm(actor.position - self.mark) > 0.6:
            self.mark, self.since = actor.position.copy(), actor.time
        elif actor.time - self.since > self.patience:
            journeys.halt(actor.index)
        return self._go_on(actor)

    def close(self, actor: Actor) -> None:
        actor.actions.travelling[actor.index] = -1


@dataclass(eq=False)
class Face(Task):
    """Stand, and turn. Someone seated stays as they are."""

    heading: float

    def begin(self, actor: Actor) -> Next:
        if actor.seat:
            return True
        actor.situation.journeys.halt(actor.index, self.heading)
        return self.wait(0.1 + abs(turn_between(actor.heading, self.heading)) / _TURNING)


def ground_near(actor: Actor, point: Array, reach: float) -> Array | None:
    """Under a thing's middle or a person's eyes, as the agent believes the ground to be.

    For something on a stage or behind a counter, it is the nearest ground on the way there.
    """
    surface = actor.situation.obstacles.router(actor.index).surface
    ends = np.array([point - WAIST, actor.position])
    (there, own), spots = on_ground(surface, ends, reach, 1.6)
    if there < 0 or own < 0 or surface.part[there] == surface.part[own]:
        return spots[0] if there >= 0 else None
    regions, spots = on_ground(surface, np.linspace(ends[0], ends[1], 32), 0.3, 1.6)
    joined = connected(surface, regions, own)
    return spots[joined][0] if joined.any() else None


@dataclass(eq=False)
class Pursue(Task):
    """Go to within `keep` of where a subject is believed to be; and keep there, if it `stays`.

    It succeeds if it is there at the end. A `directed` agent is told where the subject is.
    """

    subject: int
    keep: float
    until: float = inf
    stays: bool = False
    directed: bool = False
    aimed: Array | None = None
    there: bool = False

    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.steer)

    def steer(self, actor: Actor) -> Next:
        if actor.time < self.until and self._goes_on(actor):
            return self.wait(0.25, self.steer)
        known = actor.knows(self.subject)
        facing = bearing(actor.position, known.position) if known else None
        actor.situation.journeys.halt(actor.index, facing)
        return self.there

    def _goes_on(self, actor: Actor) -> bool:
        journeys, agent = actor.situation.journeys, actor.index
        if self.directed:
            actor.be_sent_to(self.subject)
        if not (known := actor.knows(self.subject)):
            return False
        if (age := actor.objects.knowledge.age(known)) > 0 and self.directed:
            return False
        near = level_distance(known.position, actor.position) <= self.keep + 0.35 * self.there
        self.there = bool(near and abs(known.position[2] - actor.position[2] - EYE_LEVEL) < 2.0)
        if self.there:
            self.there, self.aimed = age <= _LOST, None
            if self.there and self.stays:
                journeys.halt(agent, bearing(actor.position, known.position))
            return self.there and self.stays
        if self.aimed is None or level_distance(self.aimed, known.position) > 0.4:
            self.aimed = known.position
            if (spot := ground_near(actor, self.aimed, max(self.keep, 1.0) + 1.5)) is None:
                return False
            journeys.send(agent, spot, 0.05, stops=False)
        elif journeys.status[agent] in (Status.ARRIVED, Status.NO_WAY):
            self.there = bool(journeys.status[agent] == Status.ARRIVED and age < _LOST)
            return self.stays and (self.there or self.directed)
        return True


@dataclass(eq=False)
class Exit(Task):
    """By the quickest exit. If that is in shot, the crowds' director walks the agent on."""

    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        actor.situation.journeys.leave(actor.index)
        return self.call(Arrival(inf), self.arrive)

    def arrive(self, actor: Actor) -> Next:
        if actor.situation.journeys.status[actor.index] == Status.NO_WAY:
            actor.situation.report(
                f"Agent '{actor.name}' is to leave, but can reach no exit. "
                "Add a key location, and make it an exit."
            )
            return actor.fail("It can reach no exit.")
        actor.has_left = True
        return True
