"""The smart objects of a run, their claims, and what is known of them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...world.conduct import Conduct, Disposition
from ...world.smart import PORTIONS, Offer, SmartObject, Whose
from ..action import Action
from ..run_state import RunState
from .calls import Calls
from .chairs import Chairs
from .doors import Doors
from .journal import Journal
from .knowledge import Knowledge
from .legroom import Legroom
from .moved_things import Placings
from .planner import Catalogue
from .properties import Properties
from .props import Props
from .slots import Slots
from .standing_spots import Stances
from .terms import TermsOf


class SmartObjectIndex:
    def __init__(
        self,
        situation: RunState,
        conduct: Conduct,
        terms_of: TermsOf,
        start: Callable[[Action], int],
    ) -> None:
        self.situation, self.conduct, objects = situation, conduct, dict(conduct.objects)
        self.smart, assigned = objects, situation.scenario.sensing.assigned
        self.assigned = np.zeros(len(situation.scenario.agents), np.int64)  # each agent's profile
        self.assigned[list(assigned)] = list(assigned.values())
        self.journal = journal = Journal(situation)
        self.properties = properties = Properties(situation, conduct, journal)
        self.slots = Slots(situation, objects, journal, terms_of)
        self.placings = Placings(situation, objects)
        self.props = Props(situation, objects, properties, self.slots, self.placings, journal)
        self.doors = Doors(situation, objects, properties, self.placings, self._try_door, start)
        self.chairs = Chairs(situation, self.placings, journal)
        self.legroom = Legroom(situation.minds.sensors.caster, situation.stage, objects)
        caster = situation.minds.sensors.caster
        self.stances = Stances(situation.obstacles, caster, situation.stage, situation.bodies)
        self.catalogue = Catalogue(objects, terms_of)
        self.knowledge = Knowledge(situation, properties)
        self.paces = np.array([agent.speed for agent in situation.scenario.agents])
        self.caught: set[int] = set()
        self.calls = Calls(situation.logs)
        journal.on("set", self.change)
        journal.on("caught", self.catch)
        journal.on("told", self.tell)

    def let_pull_out(self, thing: int, name: str) -> None:
        """Before the first step: the seat that is this object may be moved from its table."""
        smart = self.smart.get(thing, SmartObject(()))
        if not smart.moved_by:
            self.smart[thing] = replace(smart, moved_by=name, pulls_out=True)

    def catch(self, agent: int, subject: int) -> None:
        self.caught.add(subject)
        self.journal.note(agent, "caught", subject)

    def tell(self, agent: int, subject: int, *position: float) -> None:
        self.knowledge.tell(agent, subject, np.array(position, np.float64), "was told of")
        self.journal.note(agent, "told", subject, *position)

    def disposition_of(self, agent: int) -> Disposition:
        return self.conduct.dispositions[self.assigned[agent]]

    def set_pace(self, agent: int, speed: float) -> None:
        """A door that is shut holds it up all the same."""
        self.paces[agent] = speed
        self.situation.traffic.set_pace(np.array([agent]), speed * (not self.doors.waiting[agent]))

    def step(self) -> None:
        """Move what is carried, pulled out or swung."""
        self.knowledge.news.clear()
        if not self.smart:
            return
        self.props.step()
        self.chairs.step()
        if not (doors := self.doors).doors:
            return
        waited = doors.waiting
        doors.step()
        if len(changed := np.flatnonzero(doors.waiting | waited)):
            paces = np.where(doors.waiting[changed], 0.0, self.paces[changed])
            self.situation.traffic.set_pace(changed, paces)

    def report_deleted(self, agent: int, thing: int) -> None:
        self.knowledge.forget(agent, thing)
        if thing not in self.props.eaten:
            name, user = self.situation.names[thing], self.situation.name_of(agent)
            self.situation.report(f"'{name}' was deleted while '{user}' was using it.")

    def subject_of(self, agent: int, whose: Whose, thing: int) -> int:
        """-1 for what is carried, with empty hands."""
        if whose == Whose.AGENT:
            return self.situation.first_agent + agent
        return thing if whose == Whose.OBJECT else self.props.held.get(agent, -1)

    def permits(self, agent: int, thing: int, action: Offer) -> bool:
        return all(
            each.holds(self.properties.of(self.subject_of(agent, each.whose, thing)))
            for each in self.catalogue.rules[action].conditions
        )

    def apply(self, agent: int, thing: int, action: Offer) -> None:
        for effect in action.effects:
            if (subject := self.subject_of(agent, effect.whose, thing)) >= 0:
                value = effect.after(self.properties.of(subject).get(effect.name, 0.0))
                self.change(agent, subject, effect.name, value)

    def change(self, agent: int, subject: int, name: str, value: float | str) -> None:
        self.properties.set(agent, subject, name, value)
        if name == PORTIONS:
            self.props.note_portions(subject, agent)

    def log(self, agent: int, kind: str, subject: int) -> None:
        """An event in the take, which onlookers can react to."""
        self.situation.log(agent, kind, self.situation.names[subject] if subject >= 0 else "")
        self.properties.flash(self.situation.first_agent + agent, kind)

    def _try_door(self, agent: int, thing: int, action: Offer) -> bool:
        if self.knowledge.of(agent, thing) is None:
            self.knowledge.tell(agent, thing, self.situation.stage.centres[thing], "felt")
        if not self.permits(agent, thing, action):
            return False
        self.apply(agent, thing, action)
        self.log(agent, "opened", thing)
        return True

    def is_gone(self, thing: int) -> bool:
        return bool(thing >= 0 and np.isnan(self.situation.stage.centres[thing, 0]))
