"""Be somewhere else at once, as when a film cuts."""

from dataclasses import dataclass

from ...geometry import turn_between
from ..actor import Actor
from ..parameters import FACING
from ..task import Next, Task
from ..tasks.seating import Rise
from ..verb import Target, Verb


@dataclass(eq=False)
class CutTo(Task):
    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.appear)

    def appear(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        assert action.points is not None
        situation.journeys.halt(actor.index)
        situation.bodies.velocity[actor.index] = 0
        heading = actor.heading + turn_between(actor.heading, FACING.of(action))
        situation.journeys.enter(actor.index, action.points[0], heading)
        actor.perform()
        return True


VERB = Verb(
    "CUT_TO",
    "Cut To",
    "Be at a place at once",
    target=Target.POINT,
    needs_target=True,
    parameters=(FACING,),
    task=CutTo,
    listed=False,
)
