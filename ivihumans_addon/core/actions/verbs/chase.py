"""Run after someone, and catch them."""

from dataclasses import dataclass
from math import inf

from ...geometry import bearing, level_distance
from ..action import Action
from ..actor import Actor
from ..parameters import DIRECTED, SPEED
from ..task import Next, Task
from ..tasks.seating import Rise
from ..tasks.walking import Face, ground_near
from ..verb import Pin, Target, Verb

_TOUCHING = 1.15  # metres between a hunter and whom it catches
_LOST = 3.0  # seconds without being aimed afresh, after which a chase of its own accord ends


@dataclass(eq=False)
class Chase(Task):
    until: float = inf

    def begin(self, actor: Actor) -> Next:
        self.until = actor.action.phases.approach + actor.action.seconds
        return self.call(Rise(), self.run)

    def run(self, actor: Actor) -> Next:
        situation, subject = actor.situation, actor.action.subject
        if directed := DIRECTED.of(actor.action):
            actor.be_sent_to(subject)
        lost = not directed and actor.time - actor.run.aimed_at > _LOST
        over = lost or actor.time >= self.until or subject in actor.objects.caught
        if over or not (known := actor.knows(subject)):
            situation.journeys.halt(actor.index)
            actor.fail(f"'{situation.names[subject]}' got away.")
            return self.wait(1.0, self.fail)
        actor.look(subject if actor.perceives(subject) else None)
        if level_distance(situation.position_of(subject), actor.position) < _TOUCHING:
            self._catch(actor, subject)
            return self.call(Face(bearing(actor.position, known.position)), self.rest)
        if (spot := ground_near(actor, known.position, 1.5)) is not None:
            situation.journeys.send(actor.index, spot, 0.05, stops=False)
        return self.wait(0.2, self.run)

    def _catch(self, actor: Actor, subject: int) -> None:
        situation = actor.situation
        actor.perform()
        actor.release()
        actor.objects.log(actor.index, "caught", subject)
        actor.objects.catch(actor.index, subject)
        back = situation.position_of(subject) - (0, 0, 0.35)
        actor.show("REACH", 1.0, back[None], at=actor.time - 0.4, weight=0.9)
        if (prey := subject - situation.first_agent) >= 0:
            actor.actions.start(Action("GIVE_UP", (prey,), by=actor.name))

    def rest(self, actor: Actor) -> Next:
        return self.wait(2.0)


VERB = Verb(
    "CHASE",
    "Chase",
    "Run after the target. Whoever is caught is out of the game",
    target=Target.SUBJECT,
    needs_target=True,
    parameters=(SPEED, DIRECTED),
    seconds=inf,
    task=Chase,
    pin=Pin.END,
    doing="chasing",
    urgent=True,
)
