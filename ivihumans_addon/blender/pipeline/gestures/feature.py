"""The part of the Gestures and Speech lists in runs and checks."""

from functools import partial
from typing import Any

from ....core.actions.situation import MakeDirector
from ....core.behaviour.gestures.decider import Timetabler
from ....core.behaviour.gestures.timetable import is_gesture
from ....core.world.scenario import Scenario
from ...base.units import timeline
from ..feature import Feature
from ..scenery.reading import SetReading
from ..smart_objects.targets import Targets
from .reading import read_entries


class GesturesFeature(Feature):
    order = 25  # after behaviour, which gives the run its smart objects
    part = "an entry of Gestures that only a run can do"

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        scene, ids = context.scene, [agent.id for agent in scenario.agents]
        targets = Targets(scene, reading, scenario)
        entries = read_entries(scene, timeline(scene), ids, reading, targets)
        self._tags = [each.action.tag for each in entries if not is_gesture(each.action.verb)]
        return partial(Timetabler, entries=tuple(entries)) if entries else None

    def digested(self, director: MakeDirector, scenario: Scenario) -> object:
        """A bake shows a change to any other entry, which so leaves the take up to date."""
        return tuple(sorted(self._tags))


FEATURE = GesturesFeature
