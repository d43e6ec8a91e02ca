"""Property sets, senses and profiles, as data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

Value = float | str

MOST_SENSES = 8  # in one profile


class Falloff(IntEnum):
    """How a number weakens on its way to an agent."""

    NONE = 0
    DECIBELS = 1  # the level at one metre, less 6 dB for each doubling of the distance
    LINEAR = 2  # down to nothing at the end of the sense's distance


@dataclass(frozen=True)
class PropertySet:
    """A kind of semantic property. A subject holds at most one value from each."""

    name: str
    text: bool = False
    low: float = 0.0  # the usual range of a number. One with a falloff is not sensed below it
    high: float = 100.0
    falloff: Falloff = Falloff.NONE


class Method(IntEnum):
    RAYS = 0  # from the eyes; what a ray hits first is perceived
    AREA = 1  # all that lies within the angle and the distance
    CONTACT = 2  # surfaces within the distance of the body's axis


class Walls(IntEnum):
    """What scenery in between does to an AREA sense. It always blocks the other methods."""

    IGNORE = 0
    MUFFLE = 1
    BLOCK = 2


class Comparison(IntEnum):
    """What a comparative heuristic measures each percept against."""

    MEAN = 0
    MAXIMUM = 1
    MINIMUM = 2


@dataclass(frozen=True)
class Weighting:
    """A heuristic's part in one sense."""

    heuristic: str
    weight: float = 1.0
    comparison: Comparison = Comparison.MEAN


@dataclass(frozen=True)
class Sense:
    """Metres and radians."""

    name: str
    method: Method = Method.AREA
    angle: float = math.tau  # from side to side
    distance: float = 10.0
    # Shares of `distance` at equal bearings, anticlockwise from straight ahead. Empty: all 1.
    outline: tuple[float, ...] = ()
    follows_head: bool = True  # or else the torso, which faces the way the agent goes
    sets: tuple[str, ...] = ()
    shapes: bool = False  # also detects what holds no value from its sets
    walls: Walls = Walls.BLOCK
    muffling: float = 0.8  # the share that is lost behind a wall
    weight: float = 1.0
    heuristics: tuple[Weighting, ...] = (Weighting("property"), Weighting("change"))
    event: str = "sensed"  # the kind of event that it logs
    vertical_angle: float = math.radians(90)  # RAYS
    rays_per_second: int = 1200  # RAYS: those of the schedule
    aimed_rays: bool = True  # RAYS: also try a ray at each subject that lies within the view


SETS = (
    PropertySet("hue", high=360.0),
    PropertySet("saturation"),
    PropertySet("brightness"),
    PropertySet("luminance"),
    PropertySet("frequency", low=20.0, high=20000.0),
    PropertySet("loudness", low=20.0, falloff=Falloff.DECIBELS),
    PropertySet("smell", text=True),
    PropertySet("smell_strength", falloff=Falloff.LINEAR),
    PropertySet("texture", text=True),
)

SIGHT = Sense(
    "Sight",
    Method.RAYS,
    angle=math.radians(120),
    distance=15.0,
    sets=("hue", "saturation", "brightness", "luminance"),
    shapes=True,
    weight=3.0,
    heuristics=(
        Weighting("visual", 3.0),
        Weighting("velocity", 1.5),
        Weighting("change", 2.0),
        Weighting("interacting", 0.5),
        Weighting("using", 1.0),
        Weighting("useful", 1.0),
    ),
    event="saw",
)
HEARING = Sense(
    "Hearing",
    distance=25.0,
    sets=("frequency", "loudness"),
    walls=Walls.MUFFLE,
    weight=3.0,
    heuristics=(
        Weighting("auditory", 3.0, Comparison.MAXIMUM),
        Weighting("change", 2.0),
        Weighting("useful", 1.0),
    ),
    event="heard",
)
SMELL = Sense(
    "Smell",
    distance=6.0,
    sets=("smell", "smell_strength"),
    walls=Walls.MUFFLE,
    muffling=0.5,
    heuristics=(
        Weighting("olfactory", 3.0, Comparison.MAXIMUM),
        Weighting("change", 2.0),
        Weighting("useful", 1.0),
    ),
    event="smelt",
)
TOUCH = Sense(
    "Touch",
    Method.CONTACT,
    distance=0.3,
    follows_head=False,
    sets=("texture",),
    shapes=True,
    weight=0.5,
    heuristics=(Weighting("property"), Weighting("velocity"), Weighting("using")),
    event="felt",
)


class Combination(IntEnum):
    """How the senses fill working memory."""

    LINEAR = 0  # by the weighted sum over senses and heuristics
    SELECTION = 1  # in turn, hearing last, each pushing out what came before


@dataclass(frozen=True)
class Profile:
    """The mind that some agents share. Times are in seconds."""

    name: str = "Human"
    senses: tuple[Sense, ...] = (SIGHT, HEARING, SMELL, TOUCH)
    combination: Combination = Combination.LINEAR
    capacity: int = 5  # of working memory
    attention_span: float = 2.5  # the longest look at one subject
    recovery: float = 12.0  # in which lost interest comes back to about two thirds
    memory_span: float = 300.0  # after which what is no longer perceived is forgotten
    thoughts_per_second: float = 6.0
    # Useful to these agents: what holds this text from this set, or any value if the text is "".
    wants: tuple[tuple[str, str], ...] = ()
    follows_walls: bool = False
    glances: bool = True  # at whoever waves or speaks, and along an arm that points


@dataclass(frozen=True, eq=False)
class Sensing:
    sets: tuple[PropertySet, ...] = SETS
    profiles: tuple[Profile, ...] = (Profile(),)
    # (subject index, property set) to the value held at the start.
    values: Mapping[tuple[int, str], Value] = field(default_factory=dict)
    # Agent index to profile index. An agent that is not listed has the first.
    assigned: Mapping[int, int] = field(default_factory=dict)
    # Agents whose every thought is recorded, however large the crowd around them.
    principals: frozenset[int] = frozenset()
    memory_size: int = 256  # smart objects that an agent can remember

    def profile_of(self, agent_index: int) -> Profile:
        return self.profiles[self.assigned.get(agent_index, 0)]

    def follows_walls(self, agent_index: int) -> bool:
        return self.profile_of(agent_index).follows_walls
