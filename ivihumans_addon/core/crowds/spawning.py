"""Spawn and remove crowd members off camera."""

from dataclasses import dataclass
from math import inf

import numpy as np

from ..actions.action import Control
from ..actions.situation import Situation
from ..arrays import Array
from .crowd_spec import crowd_action
from .off_camera import Wings
from .sites import SPACING, clear_of, close_pairs

_ROOM = SPACING + 0.15  # metres that a newcomer needs from everybody
_WITH_THE_LEADER = 1.5  # metres beyond an exit's radius at which a companion has reached it
_LOOK_AGAIN = 1.0  # seconds
_EVERY = 4  # steps between two tests of who is in shot
_LEAVING = [("agent", np.int32), ("exit", np.int32)]
_MEND = "Turn the camera away, hide it with scenery, or extend the ground beyond the frame"


def room_to_enter(situation: Situation, wings: Wings, spots: Array, crowd: str) -> Array | None:
    """Hidden, free places for a party whose own `spots` these are, or None for now."""
    bodies, hidden = situation.bodies, wings.hide(spots).all()
    places = spots if hidden else wings.near(spots[0])
    if not len(places):
        situation.report(f"Nobody of '{crowd}' can enter, as all its ground is in shot. {_MEND}.")
        return None
    about = (np.abs(bodies.position[:, 0] - places[0, 0]) < 8) & bodies.present
    others = bodies.position[about]
    apart = len(close_pairs(spots, spots, SPACING - 0.05)[0]) == len(spots)
    if hidden and apart and clear_of(spots, others, _ROOM).all():
        return spots
    places = wings.near(spots[0])
    places = places[clear_of(places, others, _ROOM)][:30]
    places = places[wings.hide(places)]
    if len(places) < len(spots):
        return None
    return places[np.argsort(np.linalg.norm(places - places[0], axis=1))[: len(spots)]]


@dataclass
class _Leaver:
    exit: int  # index into the key locations
    arrived: bool
    goal: Array | None = None
    due: float = -inf
    walk: int = -1  # the action that takes it to the goal


class Departures:
    """Those who are walking on from an exit until the camera cannot see them."""

    def __init__(self, situation: Situation, wings: Wings) -> None:
        self._situation, self._wings = situation, wings
        self.leaving: dict[int, _Leaver] = {}
        self._next_step = 0
        self._log = situation.logs.declare("crowds/leaving", _LEAVING, self._note_leaving)

    def add(self, agent: int, exit_: int, arrived: bool) -> None:
        if agent not in self.leaving:
            self._log.add(agent, exit_)
            if leaver := self.leaving.get(agent):
                leaver.arrived = arrived

    def _note_leaving(self, _time: float, agent: int, exit_: int) -> None:
        if exit_ < len(self._situation.scenario.key_locations):
            self.leaving[agent], self._next_step = _Leaver(exit_, arrived=True), 0

    def step(self) -> None:
        situation, bodies = self._situation, self._situation.bodies
        if not self.leaving or situation.step < self._next_step:
            return
        self._next_step = situation.step + _EVERY
        agents = np.array(list(self.leaving), np.int64)
        hidden = self._wings.hide(bodies.position[agents], bodies.height[agents])
        present, outranked = bodies.present, situation.outranked(Control.CROWD)
        for agent, unseen in zip(agents.tolist(), hidden.tolist(), strict=True):
            leaver = self.leaving[agent]
            if outranked[agent]:
                leaver.goal = None
            elif not present[agent]:
                del self.leaving[agent]
            else:
                situation.claim(agent, Control.CROWD)
                self._usher(agent, leaver, unseen)

    def _usher(self, agent: int, leaver: _Leaver, unseen: bool) -> None:
        situation, actions = self._situation, self._situation.actions
        exit_ = situation.scenario.key_locations[leaver.exit]
        here, going = situation.bodies.position[agent], 0 <= leaver.walk == actions.legs[agent]
        if not leaver.arrived:
            reach = exit_.radius + _WITH_THE_LEADER
            if np.hypot(*(here - exit_.position)[:2]) > reach and (leaver.goal is None or going):
                if leaver.goal is None:
                    self._send(agent, leaver, exit_.position, reach - 0.5)
                return
            leaver.arrived, leaver.goal = True, None
            situation.log(agent, "arrived", exit_.name)
        if unseen:
            situation.log(agent, "left", exit_.name)
            if going:
                actions.stop(leaver.walk)
            situation.journeys.remove(agent)
            del self.leaving[agent]
        elif situation.time >= leaver.due or (leaver.goal is not None and not going):
            leaver.due = situation.time + _LOOK_AGAIN
            if leaver.goal is None or not going or not self._wings.hide(leaver.goal[None])[0]:
                self._walk_on(agent, leaver, exit_.name)

    def _send(self, agent: int, leaver: _Leaver, goal: Array, reach: float) -> None:
        walk = crowd_action("GO_TO", agent, goal[None], distance=reach, stops=False)
        leaver.goal, leaver.walk = goal, self._situation.actions.start(walk)

    def _walk_on(self, agent: int, leaver: _Leaver, name: str) -> None:
        situation, here = self._situation, self._situation.bodies.position[agent]
        places = self._wings.near(here)
        places = places[np.linalg.norm(places - here, axis=1) > 0.4]
        if len(places):
            # Each to a place of its own, well inside what is hidden.
            self._send(agent, leaver, places[situation.bodies.ids[agent] % 997 % len(places)], 0.2)
            return
        leaver.goal = None
        situation.report(
            f"Nobody can leave by '{name}', as all the ground round it is in shot. {_MEND}; "
            "or turn off Enter and Leave Unseen."
        )
