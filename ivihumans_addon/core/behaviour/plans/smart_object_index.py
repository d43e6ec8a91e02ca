"""What all deciding agents share: the smart objects of a run, and what is known of them."""

import numpy as np

from ...actions.situation import Situation
from ...actions.smart_objects.chairs import Chairs
from ...actions.smart_objects.doors import Doors
from ...actions.smart_objects.journal import Journal
from ...actions.smart_objects.legroom import Legroom
from ...actions.smart_objects.moved_things import Placings
from ...actions.smart_objects.properties import Properties
from ...actions.smart_objects.props import Props
from ...actions.smart_objects.slots import Slots
from ...actions.smart_objects.standing_spots import Stances
from ...world.conduct import Conduct
from ...world.smart import PORTIONS, Offer, Whose
from .knowledge import Knowledge
from .planner import Catalogue


class SmartObjectIndex:
    def __init__(self, situation: Situation, conduct: Conduct) -> None:
        self.situation, self.conduct, objects = situation, conduct, conduct.objects
        self.journal = journal = Journal(situation)
        self.properties = properties = Properties(situation, conduct, journal)
        self.slots, self.placings = Slots(situation, objects, journal), Placings(situation, objects)
        self.props = Props(situation, objects, properties, self.slots, self.placings, journal)
        self.doors = Doors(situation, objects, properties, self.placings, self._try_door)
        self.chairs = Chairs(situation, self.placings, journal)
        self.legroom = Legroom(situation.minds.sensors.caster, situation.stage, objects)
        caster = situation.minds.sensors.caster
        self.stances = Stances(situation.obstacles, caster, situation.stage, situation.bodies)
        self.catalogue = Catalogue(objects)
        self.knowledge = Knowledge(situation, properties)
        # Those who wait for the end of an errand, and so are woken by it.
        self.travelling = np.zeros(len(situation.scenario.agents), bool)
        self.paces = np.array([agent.speed for agent in situation.scenario.agents])
        self.caught: set[int] = set()
        journal.on("set", self.change)

    def subject_of(self, agent: int, whose: Whose, thing: int) -> int:
        """-1 for what is carried, with empty hands."""
        if whose == Whose.AGENT:
            return self.situation.first_agent + agent
        return thing if whose == Whose.OBJECT else self.props.held.get(agent, -1)

    def permits(self, agent: int, thing: int, action: Offer) -> bool:
        return all(
            each.holds(self.properties.of(self.subject_of(agent, each.whose, thing)))
            for each in action.rule.conditions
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
        self.situation.log(agent, kind, self.situation.names[subject])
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
        return bool(np.isnan(self.situation.stage.centres[thing, 0]))
