"""`Spot`: where one posed person is, and what they do there."""

from dataclasses import dataclass
from enum import Enum, auto

from ..actions.registry import listed_verbs
from ..actions.verb import Verb
from ..arrays import Array
from ..motion.idling.habits import HABITS, POSES

ANYTHING, NOTHING, TALK, LISTEN = "ANYTHING", "NOTHING", "TALK", "LISTEN"


class Stance(Enum):
    STANDING = auto()
    WALKING = auto()
    RUNNING = auto()
    SEATED = auto()


@dataclass(frozen=True, eq=False)
class Spot:
    position: Array  # (3,) metres, on the floor under the hips
    heading: float
    stance: Stance = Stance.STANDING
    doing: str = ANYTHING  # one of `activities`
    seat: float = 0.0  # metres from the floor up to it
    looks_at: Array | None = None  # (3,) metres


def _needs_nothing(verb: Verb) -> bool:
    """Whether it shows a pose with no target, no partner, no clip and no walk."""
    gesture = verb.gesture
    if not (gesture and gesture.pose) or gesture.slight or gesture.plays_clip:
        return False
    return not verb.needs_target and len(verb.roles) == 1 and (gesture.low or not verb.task)


def activities() -> dict[str, tuple[str, str]]:
    """The label and the tooltip of all that a posed person can do."""
    alone = filter(_needs_nothing, listed_verbs())
    return {
        ANYTHING: ("Anything", "Whatever suits the person and the place"),
        NOTHING: ("Nothing", "With the arms at rest"),
        TALK: ("Talk", "Speak, with a gesture"),
        LISTEN: ("Listen", "Attend to someone"),
        **{name: (HABITS[name].label, HABITS[name].tooltip) for name in POSES},
        **{verb.name: (verb.label, verb.tooltip) for verb in alone},
    }
