"""Walk from one random point to the next."""

from dataclasses import dataclass
from math import inf

from ...geometry import ahead, bearing
from ..action import FOR_GOOD
from ..actor import Actor
from ..parameters import SPEED
from ..task import Next, Task
from ..tasks.roaming import free_shares, points_anywhere, points_around, safe
from ..tasks.seating import Rise
from ..tasks.walking import Arrival, Walk
from ..verb import Pin, Verb


@dataclass(eq=False)
class Wander(Task):
    """It goes straight at each point, until it has had its profile's number of collisions."""

    pauses: bool = False

    def begin(self, actor: Actor) -> Next:
        actor.perform()
        return self.call(Rise(), self.set_off)

    def has_time(self, actor: Actor) -> bool:
        return actor.time < actor.until

    def set_off(self, actor: Actor) -> Next:
        journeys, roam = actor.situation.journeys, actor.disposition.roam
        if not self.has_time(actor):
            journeys.halt(actor.index)
            return True
        points = safe(actor, points_around(actor, 0.25 * roam, roam))
        points = points if len(points) else safe(actor, points_anywhere(actor))
        if not len(points):
            journeys.halt(actor.index)
            return self.wait(1.0, self.set_off)
        # People keep on roughly as they were going.
        heading, guard = ahead(actor.heading), self.has_time if actor.until < FOR_GOOD / 2 else None
        goal = max(points[:3], key=lambda point: heading @ ahead(bearing(actor.position, point)))
        bumps = actor.bumps < actor.disposition.collisions
        if bumps and (share := free_shares(actor, goal[None]).item()) < 1:
            journeys.follow(actor.index, (actor.position + (goal - actor.position) * share)[None])
            return self.call(Arrival(3.0), self.collide, only_while=guard)
        actor.bumps, self.pauses = 0, actor.random.random() < 0.3
        walk = Walk(goal, 0.6, stops=self.pauses, patience=5.0)
        return self.call(walk, self.arrive, only_while=guard)

    def collide(self, actor: Actor) -> Next:
        if self.ok:
            actor.bumps += 1
            actor.situation.log(actor.index, "collided", "")
        return self.wait(0.0, self.set_off)

    def arrive(self, actor: Actor) -> Next:
        pause = (actor.random.uniform(1.0, 3.0) if self.pauses else 0.0) if self.ok else 0.3
        return self.wait(min(pause, actor.until - actor.time), self.set_off)


VERB = Verb(
    "WANDER",
    "Wander",
    "Walk from one random point to the next",
    parameters=(SPEED,),
    seconds=inf,
    task=Wander,
    pin=Pin.END,
    doing="wandering",
)
