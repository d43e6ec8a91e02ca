"""Hand what is carried to another agent: a joint action."""

from dataclasses import dataclass, field

import numpy as np

from ...geometry import bearing, length
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.signals import ease
from ...motion.touching import meet_eyes
from ..action import Action, Setting
from ..actor import Actor
from ..meeting_spots import Formation
from ..parameters import PRIORITY
from ..tasks.handling import HANDLING, turn_into
from ..tasks.meeting import MEETING, Meeting, Pair
from ..verb import Pin, Target, Verb


def _pose(body: Acting) -> None:
    """The arms are those of a reach. The eyes drop to the thing only as the hands go out."""
    share = body.since / body.cue.duration
    meet_eyes(body, weight=1 - 0.55 * ease(share, 0.08, 0.16) * ease(share, 0.42, 0.34))
    body.smile(0.3 * body.fade())


@dataclass(eq=False)
class HandOver(Meeting):
    reaches: list[int] = field(default_factory=list[int])

    def formation(self, pair: Pair) -> Formation:
        usual, giver = super().formation(pair), pair[0]
        grip = giver.objects.props.grip(giver.held, 0.0) if giver.held >= 0 else np.zeros(3)
        return usual._replace(ahead=usual.ahead + float(length(grip[:2])))

    def seconds(self, pair: Pair) -> float:
        return super().seconds(pair) if self.refused else pair[0].action.seconds

    def touch_after(self, pair: Pair) -> float:
        return self.seconds(pair) / 2

    def step_in(self, pair: Pair) -> float:
        return super().step_in(pair) + 0.45

    def settings(self, pair: Pair, who: int) -> dict[str, Setting]:
        return {PRIORITY.name: 1}  # for its gaze, over the reach's

    def show(self, pair: Pair) -> None:
        assert self.spot
        giver = pair[0]
        super().show(pair)
        if not self.refused:  # Nobody is to see the receiver hand something over.
            giver.situation.bodies.hide(pair[1].index, self.parts[1])
        for each, stance in zip(pair[: 1 if self.refused else 2], self.spot.stances, strict=False):
            palm = self.spot.hands.copy()
            if giver.held >= 0:
                palm += giver.objects.props.grip(giver.held, bearing(stance, palm))
            self.reaches.append(each.show("REACH", self.seconds(pair), palm[None]))

    def touch(self, pair: Pair) -> bool:
        giver, receiver = pair
        if (thing := giver.held) < 0:
            return giver.fail(_lacks(giver, giver.action))
        if receiver.held >= 0:
            return giver.refuse(f"'{receiver.name}' has its hands full.")
        turn_into(giver, self.reaches[0], "PUT_DOWN")
        turn_into(receiver, self.reaches[1], "PICK_UP", thing)
        giver.objects.props.hold(receiver.index, thing)
        giver.objects.log(giver.index, "handed over", thing)
        giver.objects.log(receiver.index, "received", thing)
        giver.release()
        return True


def _lacks(giver: Actor, action: Action) -> str:
    return "" if giver.held >= 0 else f"'{giver.name}' carries nothing to hand over."


def _has_a_free_hand(receiver: Actor, action: Action) -> bool:
    return receiver.held < 0


VERB = Verb(
    "HAND_OVER",
    "Hand Over",
    "Meet another agent, and give it what is carried. One whose hands are full refuses",
    target=Target.AGENT,
    needs_target=True,
    parameters=MEETING,
    seconds=HANDLING,
    roles=("giver", "receiver"),
    hindrance=_lacks,
    accepts=_has_a_free_hand,
    phrase="hand something over",
    link="to",
    gesture=Gesture(_pose, paired=True),
    task=HandOver,
    pin=Pin.ARRIVAL,
    doing="handing something to",
)
