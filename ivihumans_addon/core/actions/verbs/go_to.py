"""Walk to a place, an object or an agent."""

from dataclasses import dataclass, replace
from math import inf, isnan

import numpy as np

from ...geometry import bearing
from ..actor import Actor
from ..parameters import DIRECTED, DISTANCE, FACING, PLACE, SPEED, STOPS
from ..task import Next, Task
from ..tasks.walking import NO_WAY, WAIST, Face, Pursue, Walk, ground_near
from ..verb import Pin, Target, Verb

_REACH = replace(DISTANCE, default=0.1, internal=True)
_BESIDE = 1.0  # metres from an agent


@dataclass(eq=False)
class GoTo(Task):
    """Of several points, it takes one at random."""

    def begin(self, actor: Actor) -> Next:
        action = actor.action
        if action.points is None:
            return self._go_to_subject(actor, action.subject)
        count, reach, facing = len(action.points), _REACH.of(action), FACING.of(action)
        point = action.points[actor.random.integers(count) if count > 1 else 0]
        if (spot := ground_near(actor, point + WAIST, reach + 1)) is None:
            return actor.fail(NO_WAY)
        walk = Walk(spot, reach, None if isnan(facing) else facing, STOPS.of(action), inf)
        return self.call(walk, self.arrive)

    def _go_to_subject(self, actor: Actor, subject: int) -> Next:
        stances, directed = actor.objects.stances, DIRECTED.of(actor.action)
        if subject >= actor.situation.first_agent or not directed:
            return self.call(Pursue(subject, _BESIDE, directed=directed), self.arrive)
        if actor.objects.is_gone(subject):
            return actor.fail(f"'{actor.situation.names[subject]}' is gone.")
        self.point = stances.nearest_point(subject, actor.position + np.array([0, 0, 1]))
        spot = stances.beside(actor.index, subject, self.point)
        spot = ground_near(actor, self.point, 4.0) if spot is None else spot
        if spot is None:
            return actor.fail(NO_WAY)
        return self.call(Walk(spot, 0.1, patience=inf), self.turn)

    def turn(self, actor: Actor) -> Next:
        if not self.ok:
            return actor.fail(NO_WAY)
        return self.call(Face(bearing(actor.position, self.point)), self.arrive)

    def arrive(self, actor: Actor) -> Next:
        if not self.ok:
            return actor.fail(NO_WAY)
        actor.perform()
        if place := PLACE.of(actor.action):
            actor.situation.log(actor.index, "arrived", place)
        return True


VERB = Verb(
    "GO_TO",
    "Go To",
    "Walk to a key location, an object or an agent",
    target=Target.ANY,
    needs_target=True,
    parameters=(SPEED, FACING, _REACH, STOPS, PLACE, DIRECTED),
    task=GoTo,
    pin=Pin.ARRIVAL,
    doing="going to",
)
