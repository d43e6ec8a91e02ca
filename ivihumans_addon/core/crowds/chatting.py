"""Groups that talk in turns, aloud and without words."""

import numpy as np

from ..actions.situation import Situation
from ..random_streams import Dice
from .crowd_spec import crowd_action

_TURN = (2.0, 6.5)  # seconds for which one holds the floor
_PAUSE = 0.4
_NODS = 0.4  # of the turns
_CHAT = -1  # stands for an action's id, so that any action's gaze comes before the chat's


class Chats:
    def __init__(self, situation: Situation, dice: Dice) -> None:
        self._situation, self._dice = situation, dice
        self._groups: dict[int, list[int]] = {}  # by leader
        self._due = np.full(len(situation.bodies.ids), np.inf)
        self._spoke_last = np.zeros(len(self._due), bool)

    def begin(self, group: list[int]) -> None:
        """With two or more."""
        self._groups[group[0]], self._due[group[0]] = group, self._situation.time

    def end(self, agents: list[int]) -> None:
        for agent in agents:
            self._groups.pop(agent, None)
            self._due[agent] = np.inf
            self._situation.actions.gazes.aim(agent, _CHAT, None)

    def take_turns(self) -> None:
        situation, actions, time = self._situation, self._situation.actions, self._situation.time
        if not (self._groups and len(leaders := np.flatnonzero(self._due <= time))):
            return
        throws = self._dice.throw(leaders, 4).T.tolist()
        for leader, (who, whom, length, nod) in zip(leaders.tolist(), throws, strict=True):
            listeners = list(self._groups[leader])
            others = [agent for agent in listeners if not self._spoke_last[agent]] or listeners
            listeners.remove(speaker := others[int(who * len(others))])
            self._spoke_last[listeners], self._spoke_last[speaker] = False, True
            addressed = listeners[int(whom * len(listeners))]
            seconds = _TURN[0] + length * (_TURN[1] - _TURN[0])
            self._due[leader] = time + seconds + _PAUSE
            for agent in self._groups[leader]:
                other = situation.first_agent + (addressed if agent == speaker else speaker)
                actions.gazes.aim(agent, _CHAT, other)
            actions.start(crowd_action("SAY", speaker, seconds=seconds))
            if nod < _NODS:
                actions.start(crowd_action("NOD", addressed, at=time + seconds - 1.2))
