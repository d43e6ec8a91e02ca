"""How a part of the add-on, such as the story or the crowds, joins in runs, bakes and checks."""

from collections.abc import Callable, Sequence
from typing import Any

import bpy

from ..core.behaviour.situation import MakeDirector
from ..core.take import Take
from ..core.world.scenario import Scenario
from ..core.world.stage import Inputs
from .scenery.reading import SetReading

Watcher = Callable[[bpy.types.Context, Inputs], Inputs]


class Feature:
    """A registered module's `FEATURE`. Each hook is called in the order of registration."""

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

    def check(self, context: Any, directors: Sequence[object]) -> None:
        """Refuse or doubt what its other hooks do not, through `core.problems`. Changes nothing.

        `directors` are those of a run that has been started; none if it could not be.
        """

    def bake(self, context: Any, take: Take) -> list[str]:
        """Add to a bake, in place of what it added before. Returns notes for the author."""
        return []

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        """Remove what `bake` added."""


FEATURES: list[Feature] = []
