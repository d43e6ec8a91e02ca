"""Hand what is carried to another agent: a joint action."""

from dataclasses import dataclass

from ...geometry import bearing, level_distance, turn_between
from ..action import Action
from ..actor import Actor
from ..parameters import SPEED
from ..task import Next, Task
from ..tasks.handling import HANDLING, turn_into
from ..tasks.walking import Face, Pursue
from ..verb import Pin, Target, Verb

_APART = 1.0  # metres at which the giver starts to stop
_FARTHEST = 1.3  # at which two arms still meet
_LEVEL = 0.62  # of the height, at which they do
_GOING = 60.0  # seconds that the giver tries for
_TURNING = 3.0  # and that it waits for the receiver to turn


@dataclass(eq=False)
class HandOver(Task):
    """The receiver waits where it is, seated or not, and the giver comes to it."""

    until: float = 0.0

    def _receiver(self, actor: Actor) -> Actor:
        receiver = actor.actions.actor(actor.action.actors[1])
        receiver.run = actor.run
        return receiver

    def begin(self, actor: Actor) -> Next:
        receiver = self._receiver(actor)
        self._turn(receiver, actor)
        actor.look(receiver.subject)
        receiver.look(actor.subject)
        if actor.seat and level_distance(actor.position, receiver.position) <= _FARTHEST:
            return self.meet(actor)
        going = Pursue(receiver.subject, _APART, actor.time + _GOING, directed=True)
        return self.call(going, self.meet)

    @staticmethod
    def _turn(one: Actor, other: Actor) -> float:
        one.situation.journeys.halt(one.index, heading := bearing(one.position, other.position))
        return 0.0 if one.seat else abs(turn_between(one.heading, heading))

    def meet(self, actor: Actor) -> Next:
        receiver, self.until = self._receiver(actor), actor.time + _TURNING
        if level_distance(actor.position, receiver.position) > _FARTHEST:
            return actor.fail(f"It cannot get near enough to '{receiver.name}'.")
        self._turn(receiver, actor)
        return self.call(Face(bearing(actor.position, receiver.position)), self.hold_out)

    def hold_out(self, actor: Actor) -> Next:
        receiver, bodies = self._receiver(actor), actor.situation.bodies
        if self._turn(receiver, actor) > 0.3 and actor.time < self.until:
            return self.wait(0.2, self.hold_out)
        if reason := _lacks(actor, actor.action):
            return actor.fail(reason)
        actor.perform()
        middle = (actor.position + receiver.position) / 2
        middle[2] += _LEVEL * bodies.height[[actor.index, receiver.index]].mean()
        self.reaches = []
        for each in (actor, receiver):
            palm = middle + actor.objects.props.grip(actor.held, each.heading)
            self.reaches.append(each.show("REACH", actor.action.seconds, palm[None]))
        return self.wait(actor.action.seconds / 2, self.change_hands)

    def change_hands(self, actor: Actor) -> Next:
        receiver, thing = self._receiver(actor), actor.held
        if thing < 0:
            return actor.fail(_lacks(actor, actor.action))
        turn_into(actor, self.reaches[0], "PUT_DOWN")
        turn_into(receiver, self.reaches[1], "PICK_UP", thing)
        actor.objects.props.hold(receiver.index, thing)
        actor.objects.log(actor.index, "handed over", thing)
        actor.objects.log(receiver.index, "received", thing)
        actor.release()
        return self.wait(actor.action.seconds / 2)


def _lacks(giver: Actor, action: Action) -> str:
    return "" if giver.held >= 0 else f"'{giver.name}' carries nothing to hand over."


def _has_a_free_hand(receiver: Actor, action: Action) -> bool:
    return receiver.held < 0


VERB = Verb(
    "HAND_OVER",
    "Hand Over",
    "Go to another agent, and give it what is carried. One whose hands are full refuses",
    target=Target.AGENT,
    needs_target=True,
    parameters=(SPEED,),
    seconds=HANDLING,
    roles=("giver", "receiver"),
    hindrance=_lacks,
    accepts=_has_a_free_hand,
    task=HandOver,
    pin=Pin.ARRIVAL,
    doing="handing something to",
)
