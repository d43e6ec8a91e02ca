"""Smart objects' offers, with their slots, preconditions and effects."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from ..arrays import Array
from .senses import Value

Values = Mapping[str, Value]  # by a property's name in lower case; one that is missing is 0

# Properties that the simulation keeps by itself.
SEATED, CARRYING = "seated", "carrying"  # of an agent
BUSY = "busy"  # of an agent: whoever offers it a joint action has to wait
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


@dataclass(frozen=True, eq=False)
class Slot:
    # (3,) metres, where it is at the start. Unless its verb says otherwise, a place to stand.
    position: Array
    heading: float


@dataclass(frozen=True, eq=False)
class Aim:
    """The target that an author has chosen for a verb."""

    title: str
    subject: int = -1
    points: Array | None = None  # (n, 3): a curve, or the places to stand at the target
    radius: float = 0.05
    facing: float | None = None


@dataclass(frozen=True, eq=False)
class Offer:
    """With no slots, it is done from the nearest ground."""

    name: str
    verb: str = "USE"
    duration: float = 2.0  # seconds
    slots: tuple[Slot, ...] = ()
    conditions: tuple[Condition, ...] = ()
    effects: tuple[Effect, ...] = ()
    motion: str = ""  # the verb that is done at the slot, if any
    clip: str = ""
    again_after: float = 0.0  # seconds before the same agent chooses it again
    script: str = ""  # a registered action, which is done in place of the motion
    parameters: Mapping[str, Value | int] = field(default_factory=dict)  # of its motion's verb
    aim: Aim | None = None  # of that verb, in place of the object itself


@dataclass(frozen=True, eq=False)
class SmartObject:
    actions: tuple[Offer, ...]
    has_dish: bool = False  # it stays when its portions, which are its children, are gone
    moved_by: str = ""  # the name of the object whose keys move it in a bake
    pulls_out: bool = False  # it is a seat that people may move back from a table

    def offers(self, verb: str) -> Offer | None:
        return next((action for action in self.actions if action.verb == verb), None)
