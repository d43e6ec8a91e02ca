"""A snapshot of a scene, in metres and seconds. It holds no reference to Blender."""

from dataclasses import dataclass, field

from ..arrays import Array
from .aids import Aid, Wheels
from .layout import GroundSettings, KeyLocation, Link, RouteSettings, Stroke
from .scenery import Scenery
from .senses import Sensing


@dataclass(frozen=True, eq=False)
class Agent:
    id: int  # stable through renaming; it keys the agent's random streams. 0 < id < 2**63
    name: str
    position: Array  # (3,) metres
    heading: float = 0.0  # radians, 0 along +X
    speed: float = 1.34  # m/s
    height: float = 1.75
    route: tuple[int, ...] = ()  # indices into `Scenario.key_locations`
    loop: bool = False
    delay: float = 0.0  # seconds spent standing before it sets off
    senses: bool = True
    any_exit: bool = False  # after its route, it leaves by the exit that is quickest
    width: float = 0.0  # metres across the shoulders, measured on a mesh; 0 for the usual build
    aid: Aid | None = None

    @property
    def wheels(self) -> Wheels | None:
        return self.aid.wheels if self.aid else None


@dataclass(frozen=True, eq=False)
class Scenario:
    scenery: Scenery = field(default_factory=Scenery)
    strokes: tuple[Stroke, ...] = ()
    key_locations: tuple[KeyLocation, ...] = ()
    links: tuple[Link, ...] = ()
    agents: tuple[Agent, ...] = ()
    ground: GroundSettings = field(default_factory=GroundSettings)
    routes: RouteSettings = field(default_factory=RouteSettings)
    sensing: Sensing = field(default_factory=Sensing)
    pre_roll: float = 0.0  # seconds simulated before the first frame

    @property
    def subjects(self) -> tuple[str, ...]:
        """The names of all that can be perceived. A subject index counts things, then agents."""
        return tuple(each.name for each in (*self.scenery.things, *self.agents))
