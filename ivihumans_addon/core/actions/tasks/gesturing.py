"""Making a verb's gesture on the spot."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ...geometry import bearing
from ...world.clock import STEP
from ..action import FOR_GOOD, BodyPart
from ..actor import Actor
from ..registry import verbs
from ..task import Next, Task


@dataclass(eq=False)
class Gesturing(Task):
    """A gesture that is aimed at a subject follows it."""

    follows: bool = False

    def begin(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        verb, aim = verbs()[action.verb], action.point_at(actor.time)
        if aim is None and action.subject >= 0:
            aim = situation.position_of(action.subject).copy()
            if np.isnan(aim[0]):
                return actor.fail(f"'{situation.names[action.subject]}' is gone.")
            self.follows = verb.aims and action.seconds < FOR_GOOD
            if verb.aims:
                actor.actions.update(action.id, points=aim[None])
        if action.parts and BodyPart.LEGS in action.parts:
            actor.look(action.target)
            facing = None if aim is None else bearing(actor.position, aim)
            situation.journeys.halt(actor.index, facing)
        actor.actions.show(action.id)
        self.follows &= actor.action.shown
        return self.hold(actor)

    def hold(self, actor: Actor) -> Next:
        left = actor.action.phases.end - actor.time
        if left <= 1e-9:
            return True
        if self.follows:
            self._follow(actor)
        return self.wait(0.0 if self.follows else left, self.hold)

    def _follow(self, actor: Actor) -> None:
        action = actor.action
        assert action.points is not None
        here, (_, start, _, end) = actor.situation.position_of(action.subject), action.phases
        if np.linalg.norm(here - action.points[-1]) > 1e-3:
            count = ceil((end - start) / STEP) + 1
            points = np.broadcast_to(action.points, (count, 3)).copy()
            points[min(max(round((actor.time - start) / STEP), 0), count - 1) :] = here
            actor.actions.update(action.id, points=points)
