"""Go to a wall or a rail, and lean on it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import level_distance, unit
from ...motion.cues import Gesture
from ...perception.caster import solid_distance
from ...world.supports import leaning_spot
from ..action import BodyPart
from ..actor import Actor
from ..task import Next, Task
from ..tasks.walking import NO_WAY, WAIST, Face, Walk, ground_near
from ..verb import Pin, Target, Verb

_SOUGHT = 2.0  # metres within which it is looked for


@dataclass(eq=False)
class Lean(Task):
    """With the back to a wall, and facing a rail."""

    def begin(self, actor: Actor) -> Next:
        if (thing := actor.action.subject) < 0:
            places = actor.action.points
            return self.step_up(actor) if places is None else self._go_near(actor, places[0])
        point = actor.objects.stances.nearest_point(thing, actor.position + WAIST)
        # Clear of its end.
        inwards = (actor.situation.stage.seen_centre(thing) - point) * (1, 1, 0)
        point = actor.objects.stances.nearest_point(
            thing, actor.position + WAIST + 0.5 * unit(inwards)
        )
        return self._go_near(actor, point)

    def _go_near(self, actor: Actor, point: Array) -> Next:
        if level_distance(point, actor.position) < _SOUGHT / 2:
            return self.step_up(actor)
        spot = ground_near(actor, point + 0.5 * unit(actor.position + WAIST - point), _SOUGHT)
        return actor.fail(NO_WAY) if spot is None else self.call(Walk(spot, 0.3), self.step_up)

    def step_up(self, actor: Actor) -> Next:
        height, thing = actor.situation.bodies.height.item(actor.index), actor.action.subject

        def reach(starts: Array, ways: Array, lengths: Array) -> Array:
            hits = actor.objects.legroom.caster.cast(starts, ways, lengths)
            own = (hits.thing == thing) | (thing < 0)
            own[hits.panes.ray[hits.panes.thing == thing]] = True
            return np.where(own, solid_distance(hits), lengths)

        if not (found := leaning_spot(reach, actor.position, height, _SOUGHT)):
            return actor.fail("There is no wall or rail there to lean on.")
        spot, self.facing = ground_near(actor, found[0] + WAIST, 0.3), found[1]
        if spot is None:
            return actor.fail(NO_WAY)
        return self.call(Walk(spot, 0.03, self.facing), self.turn)

    def turn(self, actor: Actor) -> Next:
        return self.call(Face(self.facing), self.lean) if self.ok else actor.fail(NO_WAY)

    def lean(self, actor: Actor) -> Next:
        actor.actions.show(actor.action.id)
        return self.wait(actor.action.phases.end - actor.time)


VERB = Verb(
    "LEAN",
    "Lean",
    "Go to a wall or a rail and lean on it. At a place, or with no target, the nearest within 2 m",
    parts=BodyPart.LEGS | BodyPart.TORSO,
    target=Target.THING | Target.POINT,
    link="on",
    seconds=10.0,
    release=1.0,
    aims=False,
    gesture=Gesture(idles="LEAN", lasts=True, hands=False),
    task=Lean,
    pin=Pin.ARRIVAL,
    doing="leaning on",
)
