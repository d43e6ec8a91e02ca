"""Take someone's hand. The partner then walks along, wherever the one who took it goes."""

from dataclasses import dataclass
from math import inf

from ...motion.cues import Gesture
from ...motion.hand_in_hand import hold_hands
from ...world.bodies import LEFT, RIGHT
from ..action import PARTNER, Action
from ..actor import Actor
from ..meeting_spots import Formation
from ..parameters import HAND
from ..task import Next
from ..tasks.meeting import MEETING, Meeting, Pair, heights_of
from ..verb import PARTNERS, Pin, Target, Verb
from .accompany import HAND_IN_HAND, LEFT_OF

_BESIDE, _FOR_A_CHILD = 0.33, 0.14  # of their mean height, and of the difference


def _hand(pair: Pair) -> int:
    """The leader's. Things are carried in the right."""
    leader, follower = (each.held >= 0 for each in pair)
    return HAND.of(pair[0].action) if leader == follower else LEFT if leader else RIGHT


@dataclass(eq=False)
class HoldHands(Meeting):
    event, seated = "held hands with", False

    def formation(self, pair: Pair) -> Formation:
        heights = heights_of(pair)
        beside = float(_BESIDE * heights.mean() + _FOR_A_CHILD * abs(heights[0] - heights[1]))
        return Formation(0.0, beside * (-1 if _hand(pair) == RIGHT else 1), turn=0.0)

    def touch_after(self, pair: Pair) -> float:
        return 0.0

    def seconds(self, pair: Pair) -> float:
        return super().seconds(pair) if self.refused else 0.0

    def show(self, pair: Pair) -> None:
        if self.refused:
            super().show(pair)

    def part(self, actor: Actor) -> Next:
        """What follows is the partner's own action, which leaves the leader free."""
        action, partner = actor.action, actor.actions.actor(actor.action.actors[1])
        settings = {LEFT_OF.name: self.formation((actor, partner)).left, HAND_IN_HAND.name: True}
        walk = Action("ACCOMPANY", (partner.index,), actor.subject, None, action.seconds, settings)
        actor.actions.start(walk.but(after=action.id, by=PARTNER, rank=action.rank))
        return self.wait(0.0)


VERB = Verb(
    "HOLD_HANDS",
    "Hold Hands",
    "Take another agent's hand. It then walks hand in hand, wherever this one goes next",
    target=Target.AGENT,
    needs_target=True,
    parameters=(*MEETING, HAND),
    seconds=inf,
    roles=PARTNERS,
    link="with",
    aims=False,
    gesture=Gesture(hold_hands, paired=True, lasts=True, hands=False, slight=True),
    task=HoldHands,
    pin=Pin.START,
    doing="taking the hand of",
)
