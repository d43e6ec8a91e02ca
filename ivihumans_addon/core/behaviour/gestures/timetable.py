"""The author's lists of gestures and lines as plain data, and when each agent's turn comes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from ...actions.action import Action
from ...actions.crowd import joiners
from ...actions.registry import gesture_of, verb_named
from ...arrays import Array
from ...motion.cues import Grip
from .targets import GestureTarget

AUTHOR = "timetable"  # `Action.by`
LINGER = 3.0  # seconds for which an agent that has left its place waits there for its next gesture
CONTACT = 0.35  # of a reach's length, each side of its middle, in which the feet keep still


@dataclass(frozen=True, eq=False)
class Entry:
    """One row of a list. Its action has no actors, and `action.tag` changes with any setting."""

    action: Action  # `at` is its start; or with `after`, `delay` is the wait
    agents: tuple[int, ...]
    aim: GestureTarget = field(default_factory=GestureTarget)
    after: int = -1  # an earlier entry, which must end first


def verb_in(tag: str) -> str:
    """An entry's tag begins with its verb, so that a take tells what a removed one was."""
    return tag.partition(" ")[0]


def is_gesture(verb: str) -> bool:
    """Whether a bake can add it to a take. Other verbs change what the agent does next."""
    found = verb_named(verb)
    return bool(found.gesture and (not found.task or found.gesture.seats or found.gesture.reaches))


def seats(action: Action) -> bool:
    return gesture_of(action).seats


def reaches(action: Action) -> bool:
    return gesture_of(action).reaches


def takes(action: Action) -> bool:
    return gesture_of(action).grip == Grip.TAKES


def releases(action: Action) -> bool:
    return gesture_of(action).grip == Grip.RELEASES


def needs_place(action: Action) -> bool:
    """Whether the agent may have to take steps for it, or to turn."""
    return seats(action) or reaches(action) or verb_named(action.verb).indicates


def authored(verb: str, agent: int, tag: str, **fields: object) -> Action:
    """An action that serves the entry with this tag."""
    action = Action(verb, (agent,), by=AUTHOR, tag=tag)
    return replace(action, **fields)


class Timetable:
    """A turn is one agent's part in one entry. Times are infinite until they are known."""

    def __init__(self, entries: Sequence[Entry], ids: Sequence[int] | Array, seed: int) -> None:
        self.entries = tuple(entries)
        self.turns: list[tuple[Entry, int]] = []
        self._turns_of: list[dict[int, int]] = []  # for each entry, by agent
        self._followers: dict[int, list[int]] = defaultdict(list)
        numbers, lateness = list[int](), list[float]()
        for number, entry in enumerate(entries):
            # Not by the tag, or a change of any setting would choose other people.
            drawn = replace(entry.action, tag="")
            rows, late = joiners(drawn, np.asarray(ids)[list(entry.agents)], seed)
            agents = [entry.agents[row] for row in rows.tolist()]
            self._turns_of.append({a: n for n, a in enumerate(agents, len(self.turns))})
            self._followers[entry.after].append(number)
            self.turns += [(entry, agent) for agent in agents]
            numbers += [number] * len(agents)
            lateness += late.tolist()
        self._numbers, self._lateness = numbers, lateness
        self.start, self.end = np.full((2, len(self.turns)), inf)
        self.begun = np.zeros(len(self.turns), bool)
        for number, entry in enumerate(entries):
            for turn in self._turns_of[number].values():
                self._place(turn, self._due(entry, self.turns[turn][1]))

    def action(self, turn: int) -> Action:
        entry, agent = self.turns[turn]
        own = {"at": float(self.start[turn]), "delay": 0.0, "share": 1.0, "spread": 0.0}
        return replace(entry.action, actors=(agent,), by=AUTHOR, **own)

    def settle(self, turn: int, start: float, end: float) -> None:
        """Say when a turn truly is, which moves those that follow it."""
        self.begun[turn], self.start[turn] = True, start
        if end != self.end[turn]:
            self.end[turn] = end
            self._move_followers(self._numbers[turn], self.turns[turn][1])

    def _move_followers(self, number: int, agent: int) -> None:
        for follower in self._followers.get(number, ()):
            entry, turns = self.entries[follower], self._turns_of[follower]
            others = () if entry.agents == self.entries[number].agents else turns
            for each in {agent, *others} & turns.keys():
                if not self.begun[turns[each]]:
                    self._place(turns[each], self._due(entry, each))
                    self._move_followers(follower, each)

    def _due(self, entry: Entry, agent: int) -> float:
        """One of a crowd follows its own turn. Anyone else waits for the last."""
        if entry.after < 0:
            return entry.action.at or 0.0
        before, turns = self.entries[entry.after], self._turns_of[entry.after]
        if agent in turns:
            return float(self.end[turns[agent]]) + entry.action.delay
        if not turns or agent in before.agents:  # it does not join in that one
            return self._due(before, agent) + before.action.seconds + entry.action.delay
        return float(self.end[list(turns.values())].max()) + entry.action.delay

    def _place(self, turn: int, due: float) -> None:
        action = self.turns[turn][0].action
        self.start[turn] = due + self._lateness[turn]
        self.end[turn] = self.start[turn] + action.seconds if is_gesture(action.verb) else inf
