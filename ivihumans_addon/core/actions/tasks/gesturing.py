"""Making a verb's gesture on the spot."""

from dataclasses import dataclass
from math import ceil, isnan

import numpy as np

from ...arrays import Array
from ...geometry import bearing, length
from ...world.clock import STEP
from ..action import FOR_GOOD, Action, BodyPart
from ..actor import Actor
from ..parameters import HAND, TEXT, Parameter
from ..registry import verbs
from ..run_state import RunState
from ..task import Next, Task
from .seating import Rise, is_low

CHEST_BELOW_EYES = 0.216  # of the height
IN_TURN = Parameter("in_turn", False, "In Turn", "Let others finish speaking", internal=True)
_SAME_TALK = 4.0  # metres within which two lines would be spoken over each other
_BREATH = 0.2  # seconds between two turns


def aim_point(situation: RunState, subject: int, by_hand: bool) -> Array:
    """(3,) a thing's middle as it is seen; an agent's chest for a hand, and otherwise its eyes."""
    if (agent := subject - situation.first_agent) < 0:
        return situation.stage.seen_centre(subject)
    drop = by_hand * CHEST_BELOW_EYES * situation.bodies.height[agent]
    return situation.bodies.eyes_of(agent) - (0, 0, drop)


def _by_hand(action: Action) -> bool:
    verb = verbs()[action.verb]
    return HAND in verb.parameters and not verb.calls


def _must_listen(actor: Actor) -> bool:
    """Whether someone near by says other words, or has waited longer to. A chorus does not wait."""
    own, bodies = actor.action, actor.situation.bodies
    if not (IN_TURN.of(own) and TEXT.of(own) and isnan(own.phases.perform)):
        return False
    near = (length(bodies.position - actor.position) < _SAME_TALK) & bodies.present
    others = (actor.actions.actors.get(each) for each in np.flatnonzero(near).tolist())
    return any(
        line.verb == own.verb
        and TEXT.of(line) not in ("", TEXT.of(own))
        and (line.shown or line.id < own.id)
        for other in others
        if other and other is not actor
        for line in (actor.actions[number] for number in other.runs)
    )


@dataclass(eq=False)
class Gesturing(Task):
    """A gesture that is aimed at a subject follows it."""

    follows: bool = False

    def begin(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        verb, aim = verbs()[action.verb], action.point_at(actor.time)
        if verb.moves and not action.blends and is_low(actor):
            return self.call(Rise(), self.begin)
        if aim is None and action.subject >= 0:
            aim = aim_point(situation, action.subject, _by_hand(action))
            if np.isnan(aim[0]):
                return actor.fail(f"'{situation.names[action.subject]}' is gone.")
            self.follows = verb.aims and action.seconds < FOR_GOOD
            if verb.aims:
                actor.actions.update(action.id, points=aim[None])
        if action.parts and BodyPart.LEGS in action.parts:
            actor.look(action.target)
            facing = None if aim is None else bearing(actor.position, aim)
            situation.journeys.halt(actor.index, facing)
        return self.take_turn(actor)

    def take_turn(self, actor: Actor) -> Next:
        if _must_listen(actor):
            return self.wait(_BREATH, self.take_turn)
        actor.actions.show(actor.action.id)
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
        _, start, _, end = action.phases
        here = aim_point(actor.situation, action.subject, _by_hand(action))
        # A thing that it has taken goes with the hand, which is not to chase it.
        self.follows = action.subject not in actor.situation.bodies.held[actor.index]
        if action.points is None:  # it has been aimed afresh
            actor.actions.update(action.id, points=None if np.isnan(here[0]) else here[None])
        elif self.follows and np.linalg.norm(here - action.points[-1]) > 1e-3:
            count = ceil((end - start) / STEP) + 1
            points = np.broadcast_to(action.points, (count, 3)).copy()
            points[min(max(round((actor.time - start) / STEP), 0), count - 1) :] = here
            actor.actions.update(action.id, points=points)
