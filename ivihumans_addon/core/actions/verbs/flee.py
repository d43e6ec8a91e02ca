"""Run away."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import level_distance
from ..actor import Actor
from ..parameters import DIRECTED, SPEED
from ..task import Next, Task
from ..tasks.roaming import WARINESS, calm_down, free_shares, points_around, take_fright
from ..tasks.seating import Rise
from ..tasks.walking import Walk
from ..verb import Pin, Target, Verb


@dataclass(eq=False)
class Flee(Task):
    """Until it has gone its time without being aimed at a threat afresh."""

    def begin(self, actor: Actor) -> Next:
        take_fright(actor)
        actor.perform()
        return self.call(Rise(), self.run)

    def _is_afraid(self, actor: Actor) -> bool:
        return actor.time - actor.run.aimed_at < actor.action.seconds

    def run(self, actor: Actor) -> Next:
        if not self._is_afraid(actor):
            actor.situation.journeys.halt(actor.index)
            return True
        known = actor.knows(actor.action.subject)
        if not known or (goal := _refuge(actor, known.position)) is None:
            return self.wait(0.3, self.run)
        self.goal, self.since = goal, actor.time
        walk = Walk(goal, 1.2, stops=False, patience=1.5)
        return self.call(walk, self.turn, only_while=self.is_safe)

    def is_safe(self, actor: Actor) -> bool:
        threat, away = actor.knows(actor.action.subject), level_distance(actor.position, self.goal)
        cut_off = threat and level_distance(threat.position, self.goal) < away
        return self._is_afraid(actor) and not cut_off and actor.time - self.since < 2.0

    def turn(self, actor: Actor) -> Next:
        return self.wait(0.0, self.run)

    def close(self, actor: Actor) -> None:
        calm_down(actor)


def _refuge(actor: Actor, threat: Array) -> Array | None:
    """A point to run to: far from the threat, and not past it."""
    points = np.concatenate([points_around(actor, 3.0, 9.0), points_around(actor, 1.5, 6.0)])
    if not len(points):
        return None
    ways, towards = (points - actor.position)[:, :2], (threat - actor.position)[:2]
    lengths = np.linalg.norm(ways, axis=1) + 1e-9
    closing = np.maximum(ways @ towards / lengths, 0) / (np.linalg.norm(towards) + 1e-9)
    open_way = free_shares(actor, points)
    onward = ways @ actor.situation.bodies.velocity[actor.index] / lengths
    merit = np.linalg.norm(ways - towards, axis=1) - 8 * closing + 5 * open_way + 0.5 * onward
    return points[np.argmax(merit)]


VERB = Verb(
    "FLEE",
    "Flee",
    "Drop what is carried and run, until the target is left behind",
    target=Target.SUBJECT,
    needs_target=True,
    parameters=(SPEED, WARINESS, DIRECTED),
    seconds=5.0,
    task=Flee,
    pin=Pin.END,
    doing="fleeing from",
    urgent=True,
)
