"""Which agents have just perceived something that one of their reactions is to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...actions.smart_objects.index import SmartObjectIndex
from ...arrays import Array
from ...world.conduct import Reaction
from ...world.deeds import Deed
from ...world.smart import Condition
from .witnesses import Witnesses

_RECHECK = 0.4  # seconds between two triggers of one reaction of one agent
_WITHOUT_SENSES = 6  # steps between two checks for agents that need no percepts


@dataclass(eq=False)
class Trigger:
    reaction: Reaction
    rank: int  # its place in its profile's list
    agents: Array  # (a,) bool: who has it
    matches: Array  # (subjects,) bool
    fields: Array  # bool: the senses by which the property can be perceived
    ready: Array  # (a,) seconds
    witnesses: Witnesses | None = None  # if it is a deed, which has no `matches`


class Triggers:
    def __init__(self, commons: SmartObjectIndex, assigned: Array) -> None:
        """`assigned` is each agent's disposition."""
        self._commons, situation = commons, commons.situation
        holdings, properties = situation.minds.holdings, commons.properties
        self._senseless = situation.minds.roster.mind_of < 0
        self.all: list[Trigger] = []
        self._by_name: dict[str, list[tuple[Trigger, Condition]]] = defaultdict(list)
        for index, disposition in enumerate(commons.conduct.dispositions):
            for rank, reaction in enumerate(disposition.reactions):
                # A value of a property set is perceived only by a sense that detects the set.
                row = holdings.index.get(properties.sets.get(reaction.trigger.name, ""))
                fields = holdings.detects[:, row] if row is not None else None
                trigger = Trigger(
                    reaction,
                    rank,
                    assigned == index,
                    np.zeros(len(situation.names), bool),
                    np.ones(len(holdings.senses), bool) if fields is None else fields,
                    np.full(len(assigned), -np.inf),
                )
                self.all.append(trigger)
                if isinstance(reaction.trigger, Deed):
                    trigger.witnesses = Witnesses(situation, reaction.trigger, reaction.distance)
                else:
                    self._by_name[reaction.trigger.name].append((trigger, reaction.trigger))
        for subject, values in list(properties.values.items()):
            for name in values:
                self._changed(subject, name)
        properties.on_change = self._changed

    def _changed(self, subject: int, name: str) -> None:
        for trigger, condition in self._by_name.get(name, ()):
            values = self._commons.properties.values[subject]
            trigger.matches[subject] = condition.holds(values)

    def exclude(self, subject: int) -> None:
        for trigger in self.all:
            trigger.matches[subject] = False

    def of(self, agent: int, subject: int) -> list[Trigger]:
        return [each for each in self.all if each.agents[agent] and each.matches[subject]]

    def fired(self) -> Iterator[tuple[Trigger, int, int]]:
        """A trigger, an agent, and the nearest subject that it has perceived to match."""
        situation = self._commons.situation
        bodies = situation.bodies
        for trigger in self.all:
            if trigger.witnesses:
                agents, subjects = trigger.witnesses.find(trigger.agents)
            elif trigger.matches.any():
                agents, subjects = self._perceivers(trigger)
            else:
                continue
            if not len(agents):
                continue
            fit = trigger.agents[agents] & (trigger.ready[agents] <= situation.time)
            fit &= (subjects != agents + situation.first_agent) & (bodies.posture[agents] > 0)
            agents, subjects = agents[fit], subjects[fit]
            away = np.hypot(*(self._places(subjects) - bodies.position[agents])[:, :2].T)
            order = np.argsort(away, kind="stable")
            order = order[away[order] <= trigger.reaction.distance]
            for row in order[np.unique(agents[order], return_index=True)[1]].tolist():
                trigger.ready[agents[row]] = situation.time + _RECHECK
                yield trigger, int(agents[row]), int(subjects[row])

    def _perceivers(self, trigger: Trigger) -> Sequence[Array]:
        situation, sensed = self._commons.situation, self._commons.situation.minds.sensed
        rows = np.flatnonzero(trigger.matches[sensed.subject] & trigger.fields[sensed.field])
        agents, subjects = situation.minds.roster.agent[sensed.mind[rows]], sensed.subject[rows]
        if situation.step % _WITHOUT_SENSES == 0 and self._senseless.any():
            return self._with_senseless(trigger, agents, subjects)
        return agents, subjects

    def _places(self, subjects: Array) -> Array:
        situation = self._commons.situation
        people = subjects >= situation.first_agent
        places, agents = np.empty((len(subjects), 3)), subjects[people] - situation.first_agent
        places[~people] = situation.stage.centres[subjects[~people]]
        present = situation.bodies.posture[agents, None] > 0
        places[people] = np.where(present, situation.bodies.position[agents], np.nan)
        return places

    def _with_senseless(self, trigger: Trigger, agents: Array, subjects: Array) -> Sequence[Array]:
        others, matching = (
            np.flatnonzero(trigger.agents & self._senseless),
            trigger.matches.nonzero()[0],
        )
        if not len(others):
            return agents, subjects
        positions = self._commons.situation.bodies.position[others]
        nearest, least = np.zeros(len(others), np.int64), np.full(len(others), np.inf)
        for subject, place in zip(matching, self._places(matching), strict=True):
            away = ((positions - place) ** 2).sum(axis=1)
            closer = (away < least) & (others + self._commons.situation.first_agent != subject)
            nearest[closer], least[closer] = subject, away[closer]
        found = np.isfinite(least)
        return np.concatenate([agents, others[found]]), np.concatenate([subjects, nearest[found]])
