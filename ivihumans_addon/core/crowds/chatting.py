"""Groups that stand and talk, in turns."""

from dataclasses import replace

import numpy as np

from ..actions.action import Action, Control
from ..actions.situation import Situation
from ..arrays import Array
from ..random_streams import Dice
from ..world.bodies import EYE_LEVEL

_TURN = (2.0, 6.5)  # seconds for which one holds the floor
_PAUSE = 0.4
_NODS = 0.4  # of the turns
_CHATTER, _NOD = (Action(verb, by="crowd", rank=Control.CROWD) for verb in ("SAY", "NOD"))


class Chats:
    def __init__(self, situation: Situation, dice: Dice) -> None:
        self._situation, self._dice = situation, dice
        self._groups: dict[int, list[int]] = {}  # by leader
        self._due = np.full(len(situation.bodies.ids), np.inf)
        self._facing = np.full(len(self._due), -1)  # the agent that each looks at
        self._looking = np.empty(0, np.int64)

    def begin(self, group: list[int]) -> None:
        """With two or more."""
        self._groups[group[0]], self._due[group[0]] = group, self._situation.time

    def end(self, agents: list[int]) -> None:
        for agent in agents:
            self._groups.pop(agent, None)
            self._due[agent] = np.inf
            if self._facing[agent] >= 0:
                self._facing[agent], self._situation.minds.gaze[agent] = -1, np.nan
                self._looking = self._looking[self._looking != agent]

    def take_turns(self) -> None:
        situation, time = self._situation, self._situation.time
        leaders = np.flatnonzero(self._due <= time)
        throws = self._dice.throw(leaders, 4).T.tolist()
        for leader, (who, whom, length, nod) in zip(leaders.tolist(), throws, strict=True):
            listeners = list(self._groups[leader])
            speaker = listeners.pop(int(who * len(listeners)))
            addressed = listeners[int(whom * len(listeners))]
            self._facing[listeners], self._facing[speaker] = speaker, addressed
            seconds = _TURN[0] + length * (_TURN[1] - _TURN[0])
            self._due[leader] = time + seconds + _PAUSE
            situation.actions.start(replace(_CHATTER, actors=(speaker,), seconds=seconds))
            if nod < _NODS:
                situation.actions.start(replace(_NOD, actors=(addressed,), at=time + seconds - 1.2))
        if len(leaders):
            self._looking = np.flatnonzero(self._facing >= 0)

    def look(self) -> None:
        """At every step, as attention would otherwise take their eyes."""
        agents: Array = self._looking
        if len(agents):
            situation, others = self._situation, self._facing[agents]
            eyes = situation.bodies.position[others]
            eyes[:, 2] += EYE_LEVEL * situation.bodies.height[others]
            situation.minds.gaze[agents] = eyes
            situation.minds.target[agents] = situation.first_agent + others
