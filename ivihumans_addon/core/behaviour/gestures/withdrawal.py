"""Taking out of a take the gestures that the author has moved or removed since its run."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from math import inf, isnan

import numpy as np

from ...actions.action import Action, BodyPart, State
from ...actions.registry import verbs
from ...actions.smart_objects.moved_things import without_placings
from ...arrays import Array
from ...navigation.routes import Router
from ...take import Take
from ...world.bodies import Posture
from .steps import Steps
from .timetable import (
    AUTHOR,
    LINGER,
    Timetable,
    is_gesture,
    needs_place,
    releases,
    seats,
    takes,
    verb_in,
)
from .walks import Spot

Key = tuple[str, int]  # an entry's tag, and an agent
_SETTLING = 0.5  # seconds after its last step in which an agent comes to rest


class Performed:
    """What a run did for each turn of its timetable, and which of that still stands.

    A gesture for which it took no steps never does, as it is as soon made afresh from its entry.
    """

    def __init__(self, take: Take, actions: list[Action], timetable: Timetable) -> None:
        self._take, self._actions = take, actions
        self.groups: dict[Key, list[Action]] = defaultdict(list)
        keys: dict[int, Key] = {}
        for action in actions:
            if action.by == AUTHOR and (key := keys.get(action.parent, (action.tag, action.agent))):
                keys[action.id] = key
                self.groups[key].append(action)
        self._turns = {(e.action.tag, agent): n for n, (e, agent) in enumerate(timetable.turns)}
        self._timetable = timetable
        self.stale = {
            key for key in self.groups if is_gesture(verb_in(key[0])) and not self._holds(key)
        }
        while more := self._entailed() - self.stale:
            self.stale |= more

    def main(self, key: Key) -> Action | None:
        """The action of the entry's own verb: the one that was shown, if it is a gesture."""
        verb = verb_in(key[0])
        own = (each for each in self.groups.get(key, ()) if each.verb == verb)
        return next((each for each in own if each.shown or not is_gesture(verb)), None)

    def stands(self, key: Key) -> bool:
        return key in self.groups and key not in self.stale

    def _holds(self, key: Key) -> bool:
        return self._is_unchanged(key) and self._walks(key)

    def _is_unchanged(self, key: Key) -> bool:
        """It was made, or else the run was cut short or had other ideas on the way to it."""
        failed = (each.state in (State.FAILED, State.REFUSED) for each in self.groups.get(key, ()))
        return key in self._turns and bool(self.main(key) or (self._walks(key) and not any(failed)))

    def was_interrupted(self, key: Key) -> bool:
        return not self.main(key) and self.groups[key][0].state == State.INTERRUPTED

    def _entailed(self) -> set[Key]:
        """What shares its steps with a stale gesture, or handles a thing after that has changed."""
        found = {
            key
            for agent in {key[1] for key in self.stale if self._walks(key)}
            for _, _, keys in self._outings(agent)
            if not self.stale.isdisjoint(keys)
            for key in keys
        }
        handlings = list(self._handlings())
        moved = {key for key in self.stale if self._walks(key)}
        changed = [e for e in handlings if e[1] in moved or not self._is_unchanged(e[1])]
        for since, (_, agent), name, grips in changed:
            for time, key, other, also in handlings if grips else ():
                if time > since and ((name and name == other) or (also and key[1] == agent)):
                    found.add(key)
        return found & self.groups.keys()

    def _handlings(self) -> Iterator[tuple[float, Key, str, bool]]:
        """Each gesture's time, its object, and whether a hand takes hold or lets go in it."""
        table, subjects = self._timetable, [*self._take.subjects, ""]
        for key in self._turns.keys() | self.groups.keys():
            main, turn = self.main(key), self._turns.get(key)
            action = main or (None if turn is None else table.action(turn))
            if action and is_gesture(action.verb) and needs_place(action):
                name = subjects[action.subject] if turn is None else table.turns[turn][0].aim.name
                time = main.phases.perform if main else action.at or 0.0
                yield time, key, name, takes(action) or releases(action)

    def _walks(self, key: Key) -> bool:
        return any(
            each.parent < 0 and BodyPart.LEGS in (each.parts or BodyPart(0))
            for each in self.groups.get(key, ())
        )

    def _outings(self, agent: int) -> list[tuple[float, float, list[Key]]]:
        """From when it left its place for gestures until it was back, with those gestures."""
        outings: list[tuple[float, float, list[Key]]] = []
        own = (key for key in self.groups if key[1] == agent and is_gesture(verb_in(key[0])))
        for start, end, key in sorted((*self._span(key), key) for key in own if self._walks(key)):
            if outings and start <= outings[-1][1] + LINGER:
                first, last, keys = outings.pop()
                outings.append((first, max(last, end), [*keys, key]))
            else:
                outings.append((start, end, [key]))
        return outings

    def _span(self, key: Key) -> tuple[float, float]:
        phases = [each.phases for each in self.groups[key]]
        ends = (inf if isnan(each.end) else each.end for each in phases)
        return min(each.approach for each in phases), max(ends)

    def kept(self) -> list[Action]:
        gone = {action.id for key in self.stale for action in self.groups[key]}
        return [action for action in self._actions if action.id not in gone]

    def pinned(self) -> Iterator[tuple[int, float, float]]:
        """Agents, and from when to when the run has them in place for something."""
        for action in self.kept():
            if action.shown and needs_place(action) and not verbs()[action.verb].indicates:
                yield action.agent, action.phases.perform, action.phases.end

    def take_out_steps(
        self, steps: Steps, homes: Mapping[int, Spot], router: Callable[[], Router]
    ) -> None:
        """`homes` has where the author put each agent, for one that the take opens with seated."""
        for agent in {key[1] for key in self.stale if self._walks(key)}:
            for start, end, keys in self._outings(agent):
                if not self.stale.isdisjoint(keys):
                    spot = steps.spot(agent, start)
                    if (
                        steps.row(start) <= 0
                        and self._take.tracks.posture[0, agent] == Posture.SEATED
                    ):
                        spot = homes.get(agent, spot)
                    steps.take_out(agent, spot, start, min(end + _SETTLING, 1e6), router())
        for key in self.stale - self._turns.keys():
            main = self.main(key)
            if main and BodyPart.EYES in (main.parts or BodyPart(0)):
                steps.look_ahead(key[1], main.phases.perform, main.phases.end)

    def records(self) -> dict[str, Array]:
        """The take's, without how stale gestures moved things."""
        records, kept = dict(self._take.records), self.kept()
        undone = (key for key in self.stale if self._walks(key) or not self._is_unchanged(key))
        for action in (each for key in undone for each in self.groups[key]):
            if action.subject >= 0 and (takes(action) or seats(action)):
                since = -np.inf if action.phases.approach <= 0 else action.phases.approach
                again = (
                    each.phases.approach
                    for each in kept
                    if (each.agent, each.subject) == (action.agent, action.subject)
                )
                until = min((time for time in again if time > since), default=inf)
                records = without_placings(records, action.subject, action.agent, since, until)
        return records
