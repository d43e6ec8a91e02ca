"""What smart objects offer: actions, with their slots, preconditions and effects."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from ..arrays import Array
from .senses import Value

Values = Mapping[str, Value]  # by a property's name in lower case; one that is missing is 0

# Properties that the simulation keeps by itself.
SEATED, CARRYING = "seated", "carrying"  # of an agent
TAKEN, OPEN = "taken", "open"  # of an object. It is taken while it is carried or eaten from
PORTIONS = "portions"  # an object shrinks as these are used up


def plain(name: str) -> str:
    """A property's name, or a text value, in the form in which it is compared."""
    return " ".join(name.replace("_", " ").casefold().split())


class Whose(IntEnum):
    AGENT = 0
    OBJECT = 1
    CARRIED = 2  # what the agent has in its hand


class Test(IntEnum):
    AT_LEAST = 0
    AT_MOST = 1
    IS = 2


@dataclass(frozen=True)
class Condition:
    name: str
    test: Test = Test.AT_LEAST
    value: Value = 1.0
    whose: Whose = Whose.AGENT

    def shortfall(self, held: Value) -> float:
        """0 if it holds of this value; or else how far that is from doing so."""
        if isinstance(self.value, str):
            return float(held != self.value)
        # Any text counts as 1, so that "smell at least 1" means any smell.
        excess = (1.0 if isinstance(held, str) else held) - self.value
        gap = (-excess, excess, abs(excess))[self.test]
        return gap if gap > 1e-6 else 0.0

    def holds(self, values: Values) -> bool:
        return not self.shortfall(values.get(self.name, 0.0))

    def __str__(self) -> str:
        value = self.value if isinstance(self.value, str) else f"{self.value:g}"
        return f"{self.name} {('at least', 'at most', 'is')[self.test]} {value}"


@dataclass(frozen=True)
class Effect:
    name: str
    value: Value = 1.0
    adds: bool = False
    whose: Whose = Whose.AGENT

    def after(self, held: Value) -> Value:
        if self.adds and not isinstance(self.value, str):
            return (0.0 if isinstance(held, str) else held) + self.value
        return self.value


class OfferKind(IntEnum):
    SIT = 0  # a slot is the point of the seat under the hips
    PICK_UP = 1
    PUT_DOWN = 2  # a slot is a point of the surface
    USE = 3
    OPEN = 4  # the slot is the hinge, and points along the leaf
    EAT = 5
    LOOK_AT = 6
    WAIT_IN_LINE = 7  # the slots are the places in the line, from its head


class OfferMotion(IntEnum):
    NONE = 0
    REACH = 1
    EAT = 2
    TALK = 3
    NOD = 4
    WAVE = 5
    POINT = 6
    CLIP = 7


_IMPLIED_CONDITIONS = {
    OfferKind.PICK_UP: (Condition(CARRYING, Test.AT_MOST, 0.0),),
    OfferKind.PUT_DOWN: (Condition(CARRYING),),
}
_IMPLIED_EFFECTS = {
    OfferKind.SIT: (Effect(SEATED),),
    OfferKind.PICK_UP: (Effect(CARRYING),),
    OfferKind.PUT_DOWN: (Effect(CARRYING, 0.0),),
    OfferKind.OPEN: (Effect(OPEN, whose=Whose.OBJECT),),
}


@dataclass(frozen=True, eq=False)
class Rule:
    """All that a planner needs of an action. Many objects share one."""

    kind: OfferKind
    conditions: tuple[Condition, ...]
    effects: tuple[Effect, ...]


# Equal rules are one object, so that the planner compares them by identity.
_rule = cache(Rule)


@dataclass(frozen=True, eq=False)
class Slot:
    position: (
        Array  # (3,) metres, where it is at the start. Unless `OfferKind` says, a place to stand
    )
    heading: float


@dataclass(frozen=True, eq=False)
class Offer:
    """With no slots, it is done from the nearest ground."""

    name: str
    kind: OfferKind = OfferKind.USE
    duration: float = 2.0  # seconds
    slots: tuple[Slot, ...] = ()
    conditions: tuple[Condition, ...] = ()
    effects: tuple[Effect, ...] = ()
    motion: OfferMotion = OfferMotion.NONE
    clip: str = ""
    again_after: float = 0.0  # seconds before the same agent chooses it again
    script: str = ""  # a registered action, which is done in place of the motion

    @cached_property
    def rule(self) -> Rule:
        """With the preconditions and effects that go without saying."""
        conditions = self.conditions + _IMPLIED_CONDITIONS.get(self.kind, ())
        return _rule(self.kind, conditions, self.effects + _IMPLIED_EFFECTS.get(self.kind, ()))


@dataclass(frozen=True, eq=False)
class SmartObject:
    actions: tuple[Offer, ...]
    has_dish: bool = False  # it stays when its portions, which are its children, are gone
    moved_by: str = ""  # the name of the object whose keys move it in a bake
    pulls_out: bool = False  # it is a seat that people may move back from a table

    def offers(self, kind: OfferKind) -> Offer | None:
        return next((action for action in self.actions if action.kind == kind), None)
