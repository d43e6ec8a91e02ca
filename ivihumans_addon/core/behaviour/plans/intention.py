"""Intentions: what an agent's own mind is set on. Each only chooses actions."""

from math import inf

from ...actions.action import Action, Control
from ...actions.actor import Actor


class Intention:
    """The one on top of an agent's stack chooses. Those below wait, and are asked again later."""

    def __init__(self, actor: Actor, rank: int) -> None:
        self.actor = actor
        self.rank = rank  # a lower one interrupts a higher

    def choose(self) -> Action | float | None:
        """The next action, or the seconds until it is to be asked again. None when it is over."""
        raise NotImplementedError

    def review(self, action: Action) -> float:
        """It may stop or amend its action. Returns the seconds until it wants to again."""
        return inf

    def ended(self, action: Action) -> None:
        """Its action is over, however that came about."""

    def take_charge(self) -> None:
        self.actor.situation.claim(self.actor.index, Control.MIND)

    def let_be(self) -> None:
        """Back to its route, or to its crowd."""
        self.actor.situation.release(self.actor.index, Control.MIND)


class Engagement(Intention):
    """Someone else decides, as in a game, but the agent still reacts."""

    def choose(self) -> float:
        return inf
