"""`Feature`: how the story, the crowds and the rest join in runs, bakes and checks."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...core.actions.situation import MakeDirector
from ...core.discovery import modules_named
from ...core.motion.performer import Animation
from ...core.motion.sources import MotionSource
from ...core.take import Take, Timeline
from ...core.world.scenario import Scenario
from ...core.world.stage import Inputs
from ..base.digests import Rules
from ..base.drawing import Overlay
from ..base.keyframes.curves import Curve
from ..base.lifetimes import ADD_ON
from .rigs.channels import Keyer
from .scenery.reading import SetReading

Watcher = Callable[[bpy.types.Context, Inputs], Inputs]


class Watched(NamedTuple):
    """What a feature's watcher takes from the scene, so that a change to it can be told."""

    part: str  # what a message calls it
    objects: Sequence[Any]  # whose animation bears on it
    at: Callable[[float], object]  # plain data, from a run's seconds, with the scene at that frame


class PropRoutine(MotionSource):
    """A source of motion with things in hand. These are asked once the agent has been animated."""

    def props(self, keyer: Keyer, motion: Animation) -> dict[Any, list[Curve]]:
        """The curves of each object that it holds."""
        return {}

    def notes(self, clock: Timeline) -> list[str]:
        return []


class Identities(NamedTuple):
    """For digests: what an index stands for, so that reordering a scene's objects changes none."""

    agent: Callable[[Any], Any]  # from rows of the scenario
    subject: Callable[[Any], Any]  # from indices of things and agents, or -1
    places: Callable[[tuple[int, ...]], tuple[int, ...]]  # from indices of key locations


class Cuts(NamedTuple):
    markers: list[Any]  # the timeline's markers that are bound to a camera
    camera: Any  # the scene's own, or None


class Variables(NamedTuple):
    """Stored settings that a batch may vary, each under the name `prefix + key`."""

    prefix: str
    group: Any  # a property group
    keys: Sequence[str] | None = None  # None for all that it has
    # If setting them is not enough: what takes their scene or object, and new values by keyword.
    store_all: Callable[..., object] | None = None


class Feature:
    """All that the pipeline asks of a feature. Override what applies, in its `feature.py`.

    That file ends with `FEATURE = TheSubclass`. Each run, bake and check makes new instances, so
    a feature may keep on `self` what one hook reads for the next.
    """

    order = 100  # hooks are called, and directors decide, from the lowest up
    part = "the scene"  # what "The take is out of date" calls its director's settings
    overlays: Sequence[Overlay] = ()

    # Runs

    def prepare(self, context: Any) -> None:
        """Bring what it derives from its settings up to date, before a run from the start."""

    def amend(self, context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
        """Change the scenario before a run."""
        return scenario

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        """Read what drives agents in this run, if the scene has any."""
        return None

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        """What adds to the inputs before each step of this `Run`."""
        return None

    def is_live(self) -> bool:
        """Whether its watcher feeds this run from outside the file, so that it cannot be rerun."""
        return False

    def draw_bodies(self, context: Any, run: Any) -> Collection[int]:
        """Draw agents of a live `Run` in place of their stand-ins. Returns their ids."""
        return ()

    def guest_bodies(self, world: Any) -> Callable[[], Collection[int]] | None:
        """What does the same for each frame of the `World` that a guest sees."""
        return None

    def simulate_operator(self, scene: bpy.types.Scene) -> str | None:
        """The operator that the Simulate button of Make a Film calls, if not the usual one."""
        return None

    # Whether the take is out of date

    def digest_rules(self, identities: Identities) -> Rules:
        """For its director's settings: the fields that do not count, and those that are indices."""
        return {}

    def digested(self, director: MakeDirector, scenario: Scenario) -> object:
        """The plain data that stands for its director. Nothing, if it has nothing to direct."""
        idle = isinstance(director, partial) and not any(director.keywords.values())
        return None if idle else director

    def watched(
        self, context: Any, scenario: Scenario, directors: Sequence[MakeDirector]
    ) -> Watched | None:
        """What its `watcher` would add in a run with these, whoever is at the keyboard."""
        return None

    def unprepared(self, context: Any) -> str | None:
        """What a message calls the settings that `prepare` has yet to apply, if any."""
        return None

    def texts(self, scene: bpy.types.Scene) -> Iterable[bpy.types.Text]:
        """The text blocks that it reads. Blender reports no edit of one."""
        return ()

    def is_recorded(self, scene: bpy.types.Scene, take: Take) -> bool:
        """False if the take plainly lacks its part. It is asked at every redraw."""
        return True

    def may_be_unrecorded(self, agent: bpy.types.Object) -> bool:
        """Whether a take is whole without this agent."""
        return False

    # Checks

    def check(self, context: Any, directors: Sequence[object]) -> None:
        """Refuse or doubt what its other hooks do not, through `core.problems`. Changes nothing.

        `directors` are those of a run that has been started; none if it could not be.
        """

    def places_cut_to(self, scene: bpy.types.Scene) -> Iterable[str]:
        """The key locations that agents reach without walking, so that no ground need join them."""
        return ()

    # Bakes

    def before_bake(self, scene: bpy.types.Scene) -> None:
        """Undo what it has done to the last bake's objects, before they are baked or cleared."""

    def routine(self, context: Any, take: Take, column: int) -> PropRoutine | None:
        """How the agent in this column moves, over its gait, when it is baked as a rig."""
        return None

    def bake(self, context: Any, take: Take) -> list[str]:
        """Add to a bake, in place of what it added before. Returns notes for the author."""
        return []

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        """Remove what `bake` added."""

    def unbaked_cuts(self, scene: bpy.types.Scene, cuts: Cuts) -> Cuts:
        """The scene's cameras as they would be without what `bake` added."""
        return cuts

    # Settings

    def seats_added(self, context: Any) -> None:
        """Called when a preset has made seats."""

    def path_settings(self, owner: Any) -> Iterable[tuple[Any, str]]:
        """The group and the name of each setting of a scene or an object that is a path to read."""
        return ()

    def used_files(self, scene: bpy.types.Scene) -> Iterable[tuple[str, Path]]:
        """The files that a run or a bake reads, each as it is stated and in full."""
        return ()

    def variables(self, owner: Any) -> Iterable[Variables]:
        """Of a scene or an object."""
        return ()


def features() -> list[Feature]:
    """New instances, in their order. Stages of the pipeline declare themselves as features do."""
    return [kind() for kind in _declared()]


@ADD_ON.own
@cache
def _declared() -> tuple[type[Feature], ...]:
    blender = __name__.rsplit(".", 2)[0]
    layers = (f"{blender}.{layer}" for layer in ("pipeline", "features"))
    kinds = (module.FEATURE for layer in layers for module in modules_named("feature", layer))
    return tuple(sorted(kinds, key=lambda kind: kind.order))
