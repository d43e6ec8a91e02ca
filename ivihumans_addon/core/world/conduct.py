"""Needs, goals, reactions and scripts, as data. Metres and seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..arrays import Array
from .deeds import Deed
from .senses import Value
from .smart import Aim, Condition, SmartObject

Range = tuple[float, float]  # each agent draws its own value from it

MOST_NEED = 100.0


@dataclass(frozen=True)
class Need:
    """A property of the agent that rises by itself, from 0 to `MOST_NEED`."""

    name: str
    start: Range = (60.0, 90.0)
    rise: Range = (2.0, 6.0)  # in a minute
    pressing: float = 60.0  # from this level the agent acts on it
    content: float = 20.0  # and goes on until it is down to this
    feeling: str = ""  # "hungry"
    explores: bool = True  # for what would help, if it knows of nothing


@dataclass(frozen=True)
class Reaction:
    verb: str
    trigger: Condition | Deed  # on what is perceived. An event is a property, 1 for a moment
    distance: float = 15.0  # beyond which it is ignored
    chance: float = 1.0
    seconds: float = 5.0
    keep: float = 1.5  # how near it goes; 0 for not moving
    speed: float = 0.0  # 0 for the agent's own
    again_after: float = 30.0  # before it reacts to the same subject again
    text: str = ""  # what it tells, or the name of the behaviour
    parameters: Mapping[str, Value | int] = field(default_factory=dict, hash=False)  # of its verb
    aim: Aim | None = None  # in place of what set it off


@dataclass(frozen=True)
class Disposition:
    """The part of a profile that decides what to do."""

    name: str = "Human"
    needs: tuple[Need, ...] = ()
    goals: tuple[Condition, ...] = ()  # on the agent, to be met in this order
    reactions: tuple[Reaction, ...] = ()  # an earlier one interrupts a later one
    idle: str = ""  # the verb for when nothing presses; none to walk its route
    pace: Range = (1.0, 1.0)  # times the agent's speed
    top_speed: float = 3.0  # to keep a pinned time
    patience: float = 90.0  # in a line
    roam: float = 10.0  # how far off a wanderer's next point may be
    collisions: int = 0  # that a wanderer has before it plans a route, instead of going straight
    knows_set: bool = False  # it starts by knowing where every smart object is

    @property
    def is_driven(self) -> bool:
        return bool(self.needs or self.goals or self.idle)


@dataclass(frozen=True)
class After:
    """The end of a step of another script, which a step waits for."""

    agents: tuple[int, ...]  # one, or a whole crowd
    number: int  # from 0


@dataclass(frozen=True, eq=False)
class Step:
    verb: str
    title: str = ""  # of its target
    subject: int = -1
    points: Array | None = None  # (n, 3): a curve, or the places to stand at the target
    radius: float = 0.05
    facing: float | None = None
    seconds: float = 0.0  # 0 for the verb's own
    text: str = ""  # the line, or the name of the action or the behaviour
    sound: str = ""
    speed: float = 0.0  # 0 for the agent's own
    # The time at which it arrives. One that waits, looks, follows or wanders ends then; others
    # begin then.
    pin: float | None = None
    parameters: Mapping[str, Value | int] = field(default_factory=dict)  # its verb's others
    partner: int = -1  # the other agent of a joint action
    after: After | None = None
    meanwhile: bool = False  # the next step begins at once, while this one's gesture goes on
    busy: bool = False  # whoever offers a joint action waits until the step is over
    share: float = 1.0  # of a crowd, who do it
    spread: float = 0.0  # seconds over which they begin


@dataclass(frozen=True, eq=False)
class Script:
    steps: tuple[Step, ...]
    repeats: bool = False


@dataclass(frozen=True, eq=False)
class Conduct:
    objects: Mapping[int, SmartObject] = field(default_factory=dict)  # by thing
    # (subject, property) to its value at the start, besides those of `Sensing.values`.
    states: Mapping[tuple[int, str], Value] = field(default_factory=dict)
    dispositions: tuple[Disposition, ...] = (Disposition(),)  # one for each of `Sensing.profiles`
    scripts: Mapping[int, Script] = field(default_factory=dict)  # by agent
    seated: Mapping[int, tuple[int, int]] = field(default_factory=dict)  # agent: thing and slot
    unit_scale: float = 1.0  # for behaviours that are written in Python
