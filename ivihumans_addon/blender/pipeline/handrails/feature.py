"""Read who holds handrails unasked, from their settings and their ages."""

from functools import partial
from typing import Any

import numpy as np

from ....core.actions.situation import MakeDirector
from ....core.behaviour.handrails import Handrails, habits_of
from ....core.cast.variety import natural_ages
from ....core.world.scenario import Scenario
from ..agents.look_settings import chosen_traits
from ..agents.roster import casts
from ..feature import Feature
from ..rigs.settings import bake_settings
from ..scenery.reading import SetReading


class HandrailHabits(Feature):
    order = 5  # Whatever else steers an agent comes later, and so has the last word.
    part = "who holds handrails"

    def __init__(self) -> None:
        self._chosen: dict[int, str] = {}

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        habits = dict[int, tuple[float, bool]]()
        for cast in casts(context.scene):
            if (choice := (settings := bake_settings(cast.source)).handrails) != "BY_AGE":
                self._chosen |= dict.fromkeys(cast.ids.tolist(), choice)
            if choice != "NEVER" and len(cast.ids):
                ages = np.full(len(cast.ids), settings.character_age)
                if not cast.played:
                    ages = natural_ages(cast.ids.tolist(), chosen_traits(cast.source))
                habits |= habits_of(cast.ids, ages, choice == "ALWAYS")
        return partial(Handrails, habits=habits)

    def digested(self, director: MakeDirector, scenario: Scenario) -> object:
        """Ages do not count, as a change of looks needs no new run."""
        return frozenset(self._chosen.items())


FEATURE = HandrailHabits
