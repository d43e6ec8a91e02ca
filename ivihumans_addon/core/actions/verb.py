"""What a verb's file declares."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, Flag, auto
from functools import cache
from typing import Any

from ..motion.cues import Gesture
from .action import Action, BodyPart, Setting
from .actor import Actor
from .parameters import HAND, STANDS, Parameter
from .task import Task
from .usage import Usage

_FIRST_NUMBER = 100  # lower ones are those of the lists in files of format 1
_ARMS = BodyPart.LEFT_ARM | BodyPart.RIGHT_ARM
PARTNERS = ("actor", "partner")  # the roles of a joint action in which both do the same


class Target(Flag):
    NONE = 0
    POINT = auto()
    THING = auto()
    AGENT = auto()
    CURVE = auto()
    DIRECTION = auto()
    SUBJECT = THING | AGENT
    ANY = POINT | THING | AGENT


class Pin(Enum):
    """The moment of an action that a script's pinned time stands for."""

    START = auto()
    ARRIVAL = auto()
    END = auto()


@cache
def _parts(parts: BodyPart, hand: int, blends: bool, stands: bool) -> BodyPart:
    if parts & _ARMS == BodyPart.RIGHT_ARM and not hand:
        parts ^= _ARMS
    if blends:
        return parts & ~BodyPart.LEGS
    return parts | BodyPart.LEGS if stands else parts


@dataclass(frozen=True, eq=False)
class Verb:
    name: str  # as takes and the protocol have it
    label: str
    tooltip: str
    parts: BodyPart = BodyPart.LEGS  # RIGHT_ARM stands for the arm that `HAND` chooses
    target: Target = Target.NONE
    needs_target: bool = False
    parameters: tuple[Parameter[Any], ...] = ()
    # Of the perform phase, unless an action says. A function gives them for that action.
    seconds: float | Callable[[Action], float] = 0.0
    release: float = 0.5  # seconds that its gesture takes to end when it is cut short
    roles: tuple[str, ...] = ("actor",)
    # Why its first actor cannot begin it, if there is a reason.
    hindrance: Callable[[Actor, Action], str] | None = None
    # Whether an actor joins in when asked to, unless its decider answers for it.
    accepts: Callable[[Actor, Action], bool] | None = None
    # How its gesture looks and sounds to others, as in `Sign`.
    phrase: str = ""  # none for its label
    link: str = "at"  # between that and the target's name, if anything
    seen_within: float = 15.0
    calls: bool = False
    indicates: bool = False
    loudness: float = 0.0  # decibels at one metre, unless `LOUDNESS` says
    gesture: Gesture | None = None  # what it asks of the body
    aims: bool = True  # the gesture goes to the target
    task: Callable[[], Task] | None = None  # none for a gesture that is made on the spot
    usage: Usage | None = None  # how it is done at a smart object that offers it
    sustained: bool = False  # as an offer's motion, the gesture lasts for as long as the offer
    doing: str = ""  # for the mind view, before the target's name: "fleeing from"
    # As a reaction:
    urgent: bool = False  # it turns to a nearer subject, and has no pause before the next time
    when_busy: str = ""  # the verb that someone seated or at an object does instead
    pin: Pin = Pin.START
    listed: bool = True  # otherwise only a feature or another verb starts it

    @property
    def number(self) -> int:
        """What a .blend file stores for it."""
        return _FIRST_NUMBER + zlib.crc32(self.name.encode()) % 2**20

    @property
    def moves(self) -> bool:
        return BodyPart.LEGS in self.parts

    def seconds_of(self, action: Action) -> float:
        return action.seconds or (self.seconds(action) if callable(self.seconds) else self.seconds)

    def parts_of(self, action: Action) -> BodyPart:
        return _parts(self.parts, HAND.of(action), action.blends, STANDS.of(action))

    def taken_from(self, settings: Mapping[str, Setting]) -> dict[str, Setting]:
        """Those of the settings that are parameters of this verb."""
        return {each.name: settings[each.name] for each in self.parameters if each.name in settings}
