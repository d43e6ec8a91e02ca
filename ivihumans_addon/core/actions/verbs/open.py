"""Open a door."""

from dataclasses import dataclass

from ...arrays import Array
from ...world.smart import OPEN, Effect, Whose
from ..actor import Actor
from ..smart_objects.doors import SWING_SECONDS
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..tasks.performing import Perform
from ..tasks.planning import USING, UseOffer
from ..usage import Berth, Usage
from ..verb import Pin, Target, Verb

_REACHING = 1.4  # seconds


@dataclass(eq=False)
class Open(Perform):
    def begin(self, actor: Actor) -> Next:
        if self.use.thing not in actor.objects.doors.doors:
            return super().begin(actor)
        self.swung = self.note_use(actor) + _REACHING / 2 + SWING_SECONDS
        if self.berth.since is not None:
            return self.swing(actor)
        actor.show("REACH", _REACHING, self.berth.point[None], hand=0)
        return self.wait(_REACHING / 2, self.swing)

    def swing(self, actor: Actor) -> Next:
        doors = actor.objects.doors
        doors.open(doors.doors[self.use.thing], actor.index)
        return self.wait(self.swung - actor.time, self.finish)


class Opening(Usage):
    """The slot is the hinge, and points along the leaf."""

    effects, event, has_places = (Effect(OPEN, whose=Whose.OBJECT),), "opened", False

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return Open(use, berth, seconds)

    def touch(self, actor: Actor, use: Use, stance: Array) -> Array:
        if not (door := actor.objects.doors.doors.get(use.thing)):
            return super().touch(actor, use, stance)
        return door.handle(actor.position[2], actor.situation.stage.corners(use.thing)[:, 2].max())


VERB = Verb(
    "OPEN",
    "Open",
    "Swing a door or a lid about its hinge",
    target=Target.THING,
    parameters=USING,
    task=UseOffer,
    usage=Opening(),
    pin=Pin.ARRIVAL,
    doing="opening",
)
