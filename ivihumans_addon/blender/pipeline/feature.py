"""How a part of the add-on, such as the story or the crowds, joins in runs, bakes and checks."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol

import bpy

from ...core.actions.situation import MakeDirector
from ...core.motion.animate import Animation, Routine
from ...core.take import Take, Timeline
from ...core.world.scenario import Scenario
from ...core.world.stage import Inputs
from ..base.keyframes.curves import Curve
from .rigs.channels import Keyer
from .scenery.reading import SetReading

Watcher = Callable[[bpy.types.Context, Inputs], Inputs]


class Watched(NamedTuple):
    """What a feature's watcher takes from the scene, so that a change to it can be told."""

    part: str  # what a message calls it
    objects: Sequence[Any]  # whose animation bears on it
    at: Callable[[float], object]  # plain data, from a run's seconds, with the scene at that frame


class PropRoutine(Routine, Protocol):
    """A routine with things in hand. These are asked once the agent has been animated."""

    def props(self, keyer: Keyer, motion: Animation) -> dict[Any, list[Curve]]:
        """The curves of each object that it holds."""
        ...

    def notes(self, clock: Timeline) -> list[str]: ...


_MODULES = (
    "..features.crowds.feature",
    ".behaviour.feature",
    "..features.whiteboard.feature",
    "..features.panorama.feature",
    ".speech.feature",
    "..features.story.feature",
    "..features.performers.feature",
    "..features.tennis.feature",
    "..features.net.feature",
    ".directing.feature",
)


class Feature:
    """The `FEATURE` of one of the modules above. Each hook is called in their order."""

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

    def watched(
        self, context: Any, scenario: Scenario, directors: Sequence[MakeDirector]
    ) -> Watched | None:
        """What its `watcher` would add in a run with these, whoever is at the keyboard."""
        return None

    def check(self, context: Any, directors: Sequence[object]) -> None:
        """Refuse or doubt what its other hooks do not, through `core.problems`. Changes nothing.

        `directors` are those of a run that has been started; none if it could not be.
        """

    def routine(self, context: Any, take: Take, column: int) -> PropRoutine | None:
        """How the agent in this column moves, over its gait, when it is baked as a rig."""
        return None

    def bake(self, context: Any, take: Take) -> list[str]:
        """Add to a bake, in place of what it added before. Returns notes for the author."""
        return []

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        """Remove what `bake` added."""


@cache
def features() -> list[Feature]:
    return [import_module(name, __package__).FEATURE for name in _MODULES]
