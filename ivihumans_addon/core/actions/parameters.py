"""Parameters of verbs, and those that several verbs share."""

from dataclasses import dataclass
from math import inf, nan
from typing import Generic, TypeVar, cast

from ..motion.cues import UPPER_BODY
from ..world.signs import SPEAKING
from .action import Action, Setting

T = TypeVar("T", bound=Setting)


@dataclass(frozen=True, eq=False)
class Parameter(Generic[T]):
    """Its type is its default's."""

    name: str
    default: T
    label: str
    tooltip: str
    low: float = -inf
    high: float = inf
    unit: str = ""  # "m", "m/s", "s", "rad" or "dB"
    choices: tuple[str, ...] = ()  # a text's values, or the names of an integer's, from 0
    source: str = ""  # what a text names: "sound", "clip", "expression", "behaviour" or "offer"
    internal: bool = False  # deciders set it, and no panel shows it

    def of(self, action: Action) -> T:
        return cast("T", action.parameters.get(self.name, self.default))

    def fault(self, value: object) -> str | None:
        """What a value should have been, if it will not do."""
        if isinstance(self.default, str) and self.choices:
            return None if value in self.choices else f"one of {', '.join(self.choices)}"
        if isinstance(self.default, str | bool):
            kind = type(self.default)
            wanted = "text" if kind is str else "true or false"
            return None if isinstance(value, kind) else wanted
        whole = isinstance(self.default, int)
        if not isinstance(value, int if whole else int | float) or not abs(value) < inf:
            return "a whole number" if whole else "a finite number"
        return None if self.low <= value <= self.high else f"from {self.low:g} to {self.high:g}"


TEXT = Parameter("text", "", "Text", "What is said. With none, it is wordless chatter")
SOUND = Parameter("sound", "", "Sound", "The name of a recording of the line", source="sound")
LOUDNESS = Parameter("loudness", SPEAKING, "Loudness", "Decibels at one metre", 0, 140, "dB")
NAME = Parameter("name", "", "Name", "Of an expression or a clip")
HAND = Parameter("hand", 1, "Hand", "The hand that does it", 0, 1, choices=("LEFT", "RIGHT"))
WEIGHT = Parameter("weight", 1.0, "Weight", "How fully it is done", 0, 1)
PRIORITY = Parameter("priority", 0, "Priority", "A higher one wins a body part; equal ones blend")
MOVES = Parameter(
    "moves",
    sum(1 << part for part in UPPER_BODY),
    "Parts",
    "The parts of the body that it moves, a bit for each",
    0,
    255,
    internal=True,
)
STANDS = Parameter("stands", False, "Stand", "Stop and turn to the target for it", internal=True)
FACING = Parameter("facing", nan, "Facing", "The way to face", unit="rad")
SPEED = Parameter("speed", 0.0, "Speed", "0 for the agent's own", 0, 100, "m/s")
DISTANCE = Parameter("distance", 1.5, "Distance", "How near to go", 0, 1e4, "m")
PATIENCE = Parameter(
    "patience", 20.0, "Patience", "How long it waits for a partner who is busy", 0, 3600, "s"
)
STOPS = Parameter("stops", True, "Stop There", "Otherwise it arrives at full pace", internal=True)
PLACE = Parameter("place", "", "Place", "The name to log on arriving", internal=True)
DIRECTED = Parameter(
    "directed",
    True,
    "Knows Where",
    "The agent is told where its target is. Otherwise it goes by what it has perceived",
    internal=True,
)

GESTURE = (WEIGHT, PRIORITY, STANDS)  # every gesture takes these
