"""Who holds a thing, or where it lies, at a moment of a take."""

from bisect import insort
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ...actions.action import Action
from ...actions.parameters import HAND
from ...actions.smart_objects.moved_things import handled_objects, placed_at
from ...arrays import Array
from .targets import GestureTarget
from .timetable import AUTHOR, releases, takes

Hand = tuple[int, int]  # an agent and a side


class _Grip(NamedTuple):
    time: float
    hand: Hand
    name: str | None  # of the object that is taken; none for letting go
    place: Array | None  # where the author has it put down


class Whereabouts:
    """Objects go by name, as a gesture's may be no subject of the take."""

    def __init__(self, records: Mapping[str, Array], named: Iterable[tuple[Action, str]]) -> None:
        """`named` has each shown action with the object that it is aimed at."""
        self.records, self._grips = records, list[_Grip]()
        for action, name in named:
            self.note(action, name)

    def note(self, action: Action, name: str) -> None:
        if takes(action) or releases(action):
            time = (action.phases.perform + action.phases.end) / 2
            place = action.point_at(time) if action.by == AUTHOR else None
            grip = _Grip(
                time, (action.agent, HAND.of(action)), name if takes(action) else None, place
            )
            insort(self._grips, grip, key=lambda each: each.time)

    def held(self, time: float) -> dict[Hand, str]:
        return self._until(time)[0]

    def lies(self, aim: GestureTarget, times: Array) -> Array | None:
        """Its middle at these times, if nobody holds it."""
        if (place := self._until(float(times.mean()))[1].get(aim.name)) is not None:
            return place[None]
        points = aim.at(times)
        return None if points is None else points + self.shift(aim.name, float(times.mean()))

    def shift(self, name: str, time: float) -> Array:
        """(3,) how far the run has moved it."""
        things = [thing for thing, each in handled_objects(self.records).items() if each == name]
        return (
            placed_at(self.records, things[0], np.array([time])).shift[0] if things else np.zeros(3)
        )

    def _until(self, time: float) -> tuple[dict[Hand, str], dict[str, Array | None]]:
        held, places = dict[Hand, str](), dict[str, Array | None]()
        for grip in (each for each in self._grips if each.time < time):
            if grip.name is not None:
                held = {hand: name for hand, name in held.items() if name != grip.name}
                held[grip.hand] = grip.name
            elif grip.hand in held:
                places[held.pop(grip.hand)] = grip.place
        return held, places
