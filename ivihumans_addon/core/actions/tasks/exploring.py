"""Searching: going where the agent has not been, and looking round."""

from dataclasses import dataclass

import numpy as np

from ...geometry import level_distance
from ..actor import Actor
from ..task import Next, Task
from .roaming import free_shares, points_anywhere, points_around, safe
from .seating import Rise
from .walking import Face, Walk

_REMEMBERED = 60  # places that an explorer knows it has been to
_TURNS = (0.0, 1.9, -1.9)  # radians


@dataclass(eq=False)
class Explore(Task):
    """To one place, by preference near."""

    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.look_about)

    def look_about(self, actor: Actor) -> Next:
        if actor.visited:
            return self.set_off(actor)
        actor.visited.append(actor.position.copy())
        return self.call(_LookRound(actor.heading), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        if not self.ok:
            return True
        points = safe(actor, np.concatenate([points_anywhere(actor), points_around(actor, 3, 12)]))
        if not len(points):
            return self.wait(1.0, self.fail)
        novelty = np.linalg.norm(points[:, None] - np.array(actor.visited), axis=2).min(axis=1)
        away = np.linalg.norm(points - actor.position, axis=1)
        # What is out of sight from here is the more likely to hide something.
        hidden = free_shares(actor, points) < 1
        goal = points[np.argmax(np.minimum(novelty, 10.0) + 2.0 * hidden - 0.25 * away)]
        actor.visited.append(goal)
        return self.call(Walk(goal, 0.6, patience=6.0), self.arrive, only_while=self.note_place)

    def note_place(self, actor: Actor) -> bool:
        if level_distance(actor.visited[-1], actor.position) > 2.0:
            actor.visited.append(actor.position.copy())
            del actor.visited[:-_REMEMBERED]
        return True

    def arrive(self, actor: Actor) -> Next:
        return self.call(_LookRound(actor.heading), self.succeed) if self.ok else True


@dataclass(eq=False)
class _LookRound(Task):
    heading: float
    turns: int = 0

    def begin(self, actor: Actor) -> Next:
        return self.call(Face(self.heading + _TURNS[self.turns]), self.look)

    def look(self, actor: Actor) -> Next:
        self.turns += 1
        return self.wait(0.7, self.go_on)

    def go_on(self, actor: Actor) -> Next:
        if not actor.run.goes_on(actor):
            return False
        return self.begin(actor) if self.turns < len(_TURNS) else True
