"""An offer of an object, and the terms on which its verb is done there."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from ...world.smart import Condition, Effect, Offer

SEATED_REACH = 1.0  # metres from a seat within which a thing is used without getting up


class Use(NamedTuple):
    thing: int
    action: Offer


class Terms:
    """What slots and the planner need to know of a `Usage`."""

    # The preconditions and effects that go without saying.
    conditions: ClassVar[tuple[Condition, ...]] = ()
    effects: ClassVar[tuple[Effect, ...]] = ()
    event: ClassVar[str] = "used"
    preposition: ClassVar[str] = ":"  # between an offer's name and its object's
    takes_whole: ClassVar[bool] = False  # nobody else can use the object meanwhile
    has_places: ClassVar[bool] = True  # its slots are claimed, one for each user
    shared: ClassVar[bool] = False  # with no slots, any number may do it at once
    planned: ClassVar[bool] = True  # a plan may have it, though it has no effects


TermsOf = Callable[[Offer], Terms]
