"""Walk along a curve."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf, isnan

import numpy as np

from ...arrays import Array
from ...geometry import ahead, level_distance
from ...navigation.following import clear_length
from ...navigation.locating import on_ground
from ..actor import Actor
from ..parameters import FACING, PLACE, SPEED, Parameter
from ..task import Next, Task
from ..tasks.seating import Rise
from ..tasks.walking import NO_WAY, Arrival
from ..verb import Pin, Target, Verb

# The task keeps this up to date, so an interrupted action can be started again where it was.
_PASSED = Parameter("passed", 0, "Passed", "Points of the curve to leave out", 0, internal=True)


@dataclass(eq=False)
class FollowCurve(Task):
    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        action, facing = actor.action, FACING.of(actor.action)
        if action.points is None:
            return actor.fail("Its target is not a curve.")
        is_carried_on = action.phases.perform < actor.time
        passed = _nearest(actor, action.points) if is_carried_on else _PASSED.of(action)
        actor.actions.amend(action.id, passed=passed)
        if (way := _on_ground(actor, action.points[passed:])) is None:
            return actor.fail(NO_WAY)
        actor.situation.journeys.follow(actor.index, way, None if isnan(facing) else facing)
        actor.perform()
        return self.call(Arrival(inf), self.arrive, only_while=self.note_progress)

    def note_progress(self, actor: Actor) -> bool:
        action, passed = actor.action, _PASSED.of(actor.action)
        assert action.points is not None
        away = np.linalg.norm(action.points[passed : passed + 12] - actor.position, axis=1)
        actor.actions.amend(action.id, passed=passed + int(np.argmin(away)))
        return True

    def arrive(self, actor: Actor) -> Next:
        if self.ok and (place := PLACE.of(actor.action)):
            actor.situation.log(actor.index, "arrived", place)
        return self.ok or actor.fail(NO_WAY)


def _nearest(actor: Actor, curve: Array) -> int:
    """Where a curve crosses itself, the part that leads the way that the agent faces."""
    onward = np.diff(curve, axis=0, append=curve[-1:])
    facing = onward @ ahead(actor.situation.bodies.heading[actor.index])
    facing /= np.maximum(np.linalg.norm(onward, axis=1), 1e-9)
    return int(np.argmin(np.linalg.norm(curve - actor.position, axis=1) - 0.5 * facing))


def _on_ground(actor: Actor, curve: Array) -> Array | None:
    """The way to a curve and along it, round whatever it is drawn through."""
    router = actor.situation.obstacles.router(actor.index)
    regions, points = on_ground(router.surface, curve, 0.1, 2.0)
    way = []
    for start, end in pairwise([actor.position.copy(), *points[regions >= 0]]):
        near = level_distance(start, end) < 1.0
        if near and clear_length(router.surface, np.array([start, end])) == inf:
            way.append(end[None])
        elif (detour := router.path(start, end)) is not None:
            way.append(detour[1:])
        else:
            return None
    return np.concatenate(way) if way else None


VERB = Verb(
    "FOLLOW_CURVE",
    "Follow Curve",
    "Walk along a curve",
    target=Target.CURVE,
    needs_target=True,
    parameters=(SPEED, FACING, PLACE, _PASSED),
    task=FollowCurve,
    pin=Pin.ARRIVAL,
    doing="following a curve",
)
