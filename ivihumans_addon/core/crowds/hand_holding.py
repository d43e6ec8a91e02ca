"""Which of a crowd's couples, and of its parents and children, walk hand in hand."""

from collections.abc import Sequence

import numpy as np

from ..actions.action import Control
from ..actions.situation import Situation
from ..actions.verbs.accompany import hands_held
from ..arrays import Array
from ..navigation.abreast import keep_abreast
from ..random_streams import shares_of
from ..world.crowd_roles import Role
from .crowd_spec import Troupe
from .groups import beside

_PARTNER, _CHILD = 1, 2  # slots of a party, both abreast of its leader


class HeldHands:
    def __init__(self, situation: Situation, troupes: Sequence[Troupe]) -> None:
        self._situation, ids = situation, situation.bodies.ids
        self._leader = np.full(len(ids), -1)  # whose hand each takes
        self._gestures: dict[int, list[int]] = {}  # by follower
        self._left = np.zeros(len(ids))  # metres from its leader, while it holds that hand
        for troupe in troupes:
            slots, parties = troupe.slot, troupe.party
            heads = dict(
                zip(parties[slots == 0].tolist(), troupe.agents[slots == 0].tolist(), strict=True)
            )
            wanted = np.where(np.isin(parties, parties[slots == _CHILD]), _CHILD, _PARTNER)
            holds = (slots == wanted) & (parties > 0) & (troupe.role == Role.WALKS)
            holds &= shares_of(ids[troupe.agents], 41) < troupe.hand_in_hand
            self._leader[troupe.agents[holds]] = [heads.get(p, -1) for p in parties[holds].tolist()]

    def join(self, agents: Array, leaders: Array, places: Array) -> None:
        """These now keep these places beside these leaders."""
        situation, (aheads, lefts) = self._situation, beside(places).T
        since = None if situation.step else situation.time - 2  # The take opens with hands held.
        for row in np.flatnonzero((self._leader[agents] == leaders) & (aheads == 0)).tolist():
            pair = int(leaders[row]), int(agents[row])
            if not any(situation.scenario.agents[each].aid for each in pair):
                self._left[pair[1]] = lefts[row]
                self._gestures[pair[1]] = [
                    situation.actions.start(each.but(by="crowd", rank=Control.CROWD, at=since))
                    for each in hands_held(situation.first_agent, *pair, float(lefts[row]))
                ]

    def step(self) -> None:
        if self._gestures:
            traffic = self._situation.traffic
            followers = np.flatnonzero(
                (self._left != 0) & (traffic.walkers["leader"] == self._leader)
            )
            keep_abreast(traffic, followers, self._left[followers])

    def part(self, agents: list[int]) -> None:
        for agent in agents if self._gestures else ():
            self._left[agent] = 0.0
            for gesture in self._gestures.pop(agent, ()):
                self._situation.actions.stop(gesture)
