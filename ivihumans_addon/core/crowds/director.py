"""The director of crowds: who enters, who walks with whom, who chats, strolls and leaves."""

from collections.abc import Mapping, Sequence
from math import inf

import numpy as np

from ..actions.action import Control
from ..actions.situation import Situation
from ..arrays import Array
from ..journeys.journeys import Status
from ..perception.camera_view import Shot
from ..random_streams import Dice
from ..world.bodies import Posture
from ..world.crowd_roles import Role
from ..world.scenario import Scenario
from ..world.stage import Inputs
from .chatting import Chats
from .clearing import Zone, go_round, keep_clear, places_outside
from .crowd_spec import Troupe, crowd_action
from .groups import beside
from .hand_holding import HeldHands
from .off_camera import Wings
from .routines import Routines
from .spawning import Departures, room_to_enter
from .strolling import Strolls

_EVERY = 4  # steps between two rounds of decisions
_SEATED, _IDLE = int(Posture.SEATED), int(Status.IDLE)  # numpy is slow to compare with an enum


def heeds_camera(
    scenario: Scenario, troupes: Sequence[Troupe], unseen: bool, zone: Zone | None
) -> bool:
    exits = any(place.exit for place in scenario.key_locations)
    return bool(zone or (unseen and (exits or any(troupe.enters.any() for troupe in troupes))))


class CrowdDirector:
    """A `Shot` among the inputs' messages tells it what the camera sees."""

    def __init__(
        self,
        situation: Situation,
        troupes: Sequence[Troupe],
        unseen: bool = True,
        zone: Zone | None = None,
    ) -> None:
        """With `unseen`, people come and go out of shot. `zone` is as at the first frame."""
        self._situation, self._troupes, self._unseen, self._zone = situation, troupes, unseen, zone
        self._shot: Shot | None = None
        self._wings, self._dice = Wings(situation), Dice(situation.bodies.ids, situation.seed)
        self._departures = Departures(situation, self._wings)
        self._strolls = Strolls(situation, troupes, self._wings, self._dice)
        self._chats = Chats(situation, self._dice)
        self._hands = HeldHands(situation, troupes)
        self._routines = Routines(situation, troupes, self._dice)
        count = len(situation.bodies.ids)
        self._troupe = np.full(count, -1)
        self._parties: dict[int, list[int]] = {}  # by each member, the leader first
        self._active = np.zeros(count, bool)  # its activity has its legs, once it leads
        # When each enters, may first set off, stops chatting, and has strolled enough.
        self._enters, self._starts, self._parts, self._tires = np.full((4, count), inf)
        self._chatting, self._sits = np.zeros((2, count), bool)
        self._lasting, self._following = np.zeros((2, count), bool)  # in a bulk action; as company
        for index, troupe in enumerate(troupes):
            self._enrol(index, troupe)
        for agent in np.flatnonzero(self._enters < inf).tolist():
            situation.journeys.remove(agent)
        if zone:
            self._vacate(zone)
        self._homes = situation.bodies.position.copy()
        # As at the last round: who was present, and who was in another director's hands.
        self._present, self._outranked = np.zeros((2, count), bool)
        self.heeds_camera = heeds_camera(situation.scenario, troupes, unseen, zone)
        situation.journeys.may_vanish = self._may_vanish
        self._follow_changes()

    def _enrol(self, index: int, troupe: Troupe) -> None:
        situation, agents = self._situation, troupe.agents
        self._troupe[agents] = index
        start = situation.time + situation.scenario.agents[agents[0]].delay
        self._enters[agents] = np.where(troupe.enters > 0, start + troupe.enters, inf)
        self._starts[agents] = start + np.maximum(troupe.enters, 0)
        self._active[agents] = troupe.roams | (troupe.moves & self._routines.joins[agents])
        if not troupe.moves:
            self._routines.begin(agents, self._starts[agents])
        self._chatting[agents] = (troupe.role != Role.WALKS) & (troupe.party > 0)
        self._sits[agents] = self._chatting[agents] & (troupe.role == Role.SITS)
        chat, stroll = 0.5 + self._dice.throw(agents, 2)
        order = np.lexsort((troupe.slot, troupe.party))
        order = order[troupe.party[order] > 0]
        for rows in np.split(order, np.flatnonzero(np.diff(troupe.party[order])) + 1):
            party = agents[rows].tolist()
            self._parties |= dict.fromkeys(party, party)
            chat[rows], stroll[rows] = chat[rows[:1]], stroll[rows[:1]]
        chats = self._chatting[agents]
        self._parts[agents[chats]] = start + chat[chats] * troupe.chat_for
        setting_off = np.where(chats, self._parts[agents], self._starts[agents])
        self._tires[agents] = setting_off + stroll * troupe.stroll_for

    def _vacate(self, zone: Zone) -> None:
        """Those who would start in the zone start on the nearest free ground instead."""
        situation, bodies = self._situation, self._situation.bodies
        ours = (self._troupe >= 0) & bodies.present & ~situation.outranked(Control.CROWD)
        inside = np.flatnonzero(ours & zone.holds(bodies.position))
        for agent, place in places_outside(zone, self._wings, bodies, inside):
            situation.journeys.remove(agent)
            situation.journeys.enter(agent, place, float(bodies.heading[agent]))

    def step(self, inputs: Inputs) -> None:
        situation = self._situation
        for message in inputs.messages:
            if isinstance(message, Shot):
                self._shot = message
                if self._unseen:
                    self._wings.shot = message
        self._departures.step()
        if not self._troupes:
            return
        if situation.step % _EVERY == 0:
            self._let_in()
            self._follow_changes()
            self._strolls.step()
            self._routines.step()
            self._chats.take_turns()
        if situation.spotlight is not None:
            go_round(situation, self._passers_by(), situation.spotlight)
        if self._zone and self._shot:
            keep_clear(situation, self._passers_by(), self._shot, self._zone.radius)
        self._hands.step()

    def _passers_by(self) -> Array:
        situation = self._situation
        return (
            (self._troupe >= 0) & (situation.claims < 1 << Control.STORY) & situation.bodies.present
        )

    def _may_vanish(self, agents: Array, exits: Array) -> Array:
        bodies = self._situation.bodies
        hidden = self._wings.hide(bodies.position[agents], bodies.height[agents])
        for agent, exit_, unseen in zip(agents.tolist(), exits.tolist(), hidden, strict=True):
            party = self._parties.get(agent, [agent])
            # One that a script has sent to the exit leaves its companions to their own.
            for each in party if not self._outranked[agent] else [agent]:
                if each != agent or not unseen:
                    self._departures.add(each, exit_, arrived=each == agent)
                    self._stop([each])
        return hidden

    def _let_in(self) -> None:
        if not len(due := np.flatnonzero(self._enters <= self._situation.time)):
            return
        situation, full = self._situation, set[int]()
        for agent in due[np.argsort(self._enters[due], kind="stable")].tolist():
            troupe = int(self._troupe[agent])
            if troupe in full or self._enters[agent] == inf or situation.repeats(agent):
                continue
            party = [each for each in self._parties.get(agent, [agent]) if self._enters[each] < inf]
            name = self._troupes[troupe].name
            places = room_to_enter(situation, self._wings, self._homes[party], name)
            if places is None:
                full.add(troupe)
                continue
            self._enter(party, places)
            for each in party:
                situation.log(each, "entered", name)

    def _enter(self, party: list[int], places: Array) -> None:
        """Facing the way that the leader's route goes; with none, any way."""
        journeys, bodies = self._situation.journeys, self._situation.bodies
        heading = 2 * np.pi * self._dice.throw(np.array(party[:1]), 1).item()
        for agent, place in zip(party, places, strict=True):
            journeys.enter(agent, place, heading)
        way = journeys.planned(party[0])[:, :2] @ (1, 1j) - complex(*places[0, :2])
        if len(onward := way[np.abs(way) > 0.5]):
            heading = np.angle(onward[0])
            speed = np.hypot(*bodies.velocity[party[0]])
            bodies.heading[party] = heading
            bodies.velocity[party] = speed * np.cos(heading), speed * np.sin(heading)
        self._enters[party] = inf

    def _follow_changes(self) -> None:
        """Give new orders to the party of whoever has come, gone, been taken or given back."""
        situation, time = self._situation, self._situation.time
        present, outranked = situation.bodies.present, situation.outranked(Control.CROWD)
        parting, tiring = self._parts <= time, self._tires <= time
        parting |= self._sits & (situation.bodies.posture != _SEATED) & (situation.step > 0)
        self._chatting &= ~parting
        self._sits &= ~parting
        self._active &= ~tiring
        self._parts[parting], self._tires[tiring], self._enters[present] = inf, inf, inf
        changed = (present != self._present) | (outranked != self._outranked) | parting | tiring
        # One may have been taken and given back between two rounds, or its leader may have gone.
        changed |= self._lasting & (situation.actions.bulk.doing < 0)
        changed |= self._following & (situation.journeys.status == _IDLE)
        self._present, self._outranked = present, outranked
        if agents := np.flatnonzero(changed & (self._troupe >= 0)).tolist():
            parties = (self._parties.get(agent, [agent]) for agent in agents)
            self._regroup(list({party[0]: party for party in parties}.values()))

    def _regroup(self, parties: list[list[int]]) -> None:
        self._stop([agent for party in parties for agent in party])
        leaders: list[int] = []
        followers: list[tuple[int, int, int]] = []  # with whom, and in which place beside them
        for party in parties:
            free = [agent for agent in party if self._is_free(agent)]
            if len(party) == 1:
                leaders += free
            elif not self._chat(party, free):
                # Where a mind has taken one of them aside, the others keep it company.
                aside = [each for each in party if self._present[each] and self._outranked[each]]
                leaders += [] if aside else free[:1]
                rest = free if aside else free[1:]
                followers += [(each, (aside or free)[0], n) for n, each in enumerate(rest, 1)]
        agents, their_leaders, places = np.array(followers, np.int64).reshape(-1, 3).T
        for agent in agents.tolist():
            self._situation.claim(agent, Control.CROWD)
        self._strolls.accompany(agents, their_leaders, beside(places))
        self._hands.join(agents, their_leaders, places)
        self._lasting[agents] = self._following[agents] = True
        self._lead(np.array(leaders, np.int64))

    def _is_free(self, agent: int) -> bool:
        busy = self._outranked[agent] or agent in self._departures.leaving
        return bool(self._present[agent] and not busy)

    def _stop(self, members: list[int]) -> None:
        """End what the crowd has their legs do."""
        agents = np.array(members, np.int64)
        self._strolls.end(agents)
        self._hands.part(members)
        self._lasting[agents] = self._following[agents] = False
        for agent in agents[self._routines.joins[agents]].tolist():
            if self._troupes[int(self._troupe[agent])].moves:
                self._routines.end(agent)

    def _lead(self, leaders: Array) -> None:
        """Each takes up the crowd's activity, or else its route."""
        situation, active = self._situation, self._active[leaders]
        for agent, is_active in zip(leaders.tolist(), active.tolist(), strict=True):
            (situation.claim if is_active else situation.release)(agent, Control.CROWD)
        for index in np.unique(self._troupe[leaders[active]]).tolist():
            troupe, agents = (
                self._troupes[index],
                leaders[active & (self._troupe[leaders] == index)],
            )
            if troupe.roams:
                self._strolls.roam(troupe.activity, agents, self._starts[agents])
                self._lasting[agents] = True
            else:
                self._routines.begin(agents, self._starts[agents])

    def _chat(self, party: list[int], free: list[int]) -> bool:
        """Returns whether they stand and talk. Those who are seated may talk as well."""
        situation, position = self._situation, self._situation.bodies.position
        self._chats.end(party)
        if len(seated := [agent for agent in party if self._sits[agent]]) > 1:
            self._chats.begin(seated)
        if seated or len(free) < 2 or not self._chatting[free[0]]:
            return False
        middle = self._homes[party].mean(axis=0)
        for agent in free:
            situation.claim(agent, Control.CROWD)
            x, y, _ = middle - self._homes[agent]
            if np.linalg.norm(position[agent] - self._homes[agent]) > 0.3:
                home, inwards = self._homes[[agent]], float(np.arctan2(y, x))
                situation.actions.start(crowd_action("GO_TO", agent, home, facing=inwards))
        self._chats.begin(free)
        return True

    def records(self) -> Mapping[str, Array]:
        return {}
