"""Leave the scene."""

from dataclasses import dataclass, replace
from math import inf

from ..actor import Actor
from ..parameters import DISTANCE, SPEED, Parameter
from ..task import Next, Task
from ..tasks.roaming import WARINESS, calm_down, take_fright
from ..tasks.walking import NO_WAY, WAIST, Exit, Walk, ground_near
from ..verb import Pin, Target, Verb

_ALARMED = Parameter("alarmed", False, "Alarmed", "It drops what it has and flees", internal=True)
_REACH = replace(DISTANCE, default=0.1, internal=True)


@dataclass(eq=False)
class Leave(Task):
    """By the exit at its point, or else by the quickest."""

    def begin(self, actor: Actor) -> Next:
        action, reach = actor.action, _REACH.of(actor.action)
        if _ALARMED.of(action):
            take_fright(actor)
        actor.perform()
        if action.points is None:
            return self.call(Exit())
        if (spot := ground_near(actor, action.points[0] + WAIST, reach + 1)) is None:
            return actor.fail(NO_WAY)
        return self.call(Walk(spot, reach, patience=inf), self.go_out)

    def go_out(self, actor: Actor) -> Next:
        return self.call(Exit()) if self.ok else actor.fail(NO_WAY)

    def close(self, actor: Actor) -> None:
        if _ALARMED.of(actor.action):
            calm_down(actor)


VERB = Verb(
    "LEAVE",
    "Leave",
    "Leave the scene by an exit. As a reaction, drop what is carried first",
    target=Target.POINT,
    parameters=(SPEED, _REACH, _ALARMED, replace(WARINESS, internal=True)),
    task=Leave,
    pin=Pin.ARRIVAL,
    doing="leaving",
    urgent=True,
)
