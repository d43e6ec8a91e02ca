"""Go to a wall or a rail, and lean on it."""

from dataclasses import dataclass

import numpy as np

from ...geometry import ahead, level_distance, unit
from ...motion.cues import Gesture
from ...perception.caster import solid_distance
from ..action import BodyPart
from ..actor import Actor
from ..task import Next, Task
from ..tasks.walking import NO_WAY, WAIST, Face, Walk, ground_near
from ..verb import Pin, Target, Verb

_GAP = 0.19  # of the height, from it to the feet
_SOUGHT = 2.0  # metres within which it is looked for
_LEVELS = np.arange(0.47, 0.85, 0.012)  # of the height; the last is above any rail
_BEARINGS = np.linspace(-np.pi, np.pi, 72, endpoint=False)


@dataclass(eq=False)
class Lean(Task):
    """With the back to a wall, and facing a rail."""

    def begin(self, actor: Actor) -> Next:
        if (thing := actor.action.subject) < 0:
            return self.step_up(actor)
        point = actor.objects.stances.nearest_point(thing, actor.position + WAIST)
        # Clear of its end.
        inwards = (actor.situation.stage.seen_centre(thing) - point) * (1, 1, 0)
        point = actor.objects.stances.nearest_point(
            thing, actor.position + WAIST + 0.5 * unit(inwards)
        )
        if level_distance(point, actor.position) < _SOUGHT / 2:
            return self.step_up(actor)
        spot = ground_near(actor, point + 0.5 * unit(actor.position + WAIST - point), _SOUGHT)
        return actor.fail(NO_WAY) if spot is None else self.call(Walk(spot, 0.3), self.step_up)

    def step_up(self, actor: Actor) -> Next:
        height, thing = actor.situation.bodies.height[actor.index], actor.action.subject
        starts = np.repeat(
            actor.position + np.outer(height * _LEVELS, (0, 0, 1)), len(_BEARINGS), 0
        )
        ways = np.tile(ahead(_BEARINGS), (len(_LEVELS), 1))
        hits = actor.objects.legroom.caster.cast(starts, ways, np.full(len(ways), _SOUGHT))
        free, own = solid_distance(hits), hits.thing == thing
        own[hits.panes.ray[hits.panes.thing == thing]] = True
        free = np.where(own | (thing < 0), free, _SOUGHT).reshape(len(_LEVELS), -1)
        nearest = int(free.min(axis=0).argmin())
        if (away := float(free[:, nearest].min())) >= _SOUGHT:
            return actor.fail("There is no wall or rail there to lean on.")
        self.facing = float(_BEARINGS[nearest] + np.pi * (free[-1, nearest] < away + 0.1))
        spot = actor.position + (away - _GAP * height) * ahead(_BEARINGS[nearest])
        if (spot := ground_near(actor, spot + WAIST, 0.3)) is None:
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
    "Go to a wall or a rail and lean on it. With no target, the nearest within 2 m",
    parts=BodyPart.LEGS | BodyPart.TORSO,
    target=Target.THING,
    link="on",
    seconds=10.0,
    release=1.0,
    aims=False,
    gesture=Gesture(idles="LEAN", lasts=True, hands=False),
    task=Lean,
    pin=Pin.ARRIVAL,
    doing="leaning on",
)
