"""What a check can tell of behaviour before a run: what agents would try, and fail to do."""

import numpy as np

from ...actions.registry import usage_of
from ...actions.smart_objects.terms import Use
from ...actions.tasks.extensions import ACTIONS, BEHAVIOURS, unregistered
from ...journeys.start_warnings import parts_under
from ...problems import doubt
from .director import Behaviour


def doubt_slots(director: Behaviour) -> None:
    """Each slot is tried as a run would, by one agent from each part of the ground."""
    situation = director.situation
    parts = parts_under(situation.obstacles.true.surface, situation.bodies.position)
    actors = [situation.actions.actor(int(row)) for row in np.unique(parts, return_index=True)[1]]
    for thing, smart in director.conduct.objects.items():
        for offer in smart.actions:
            usage, use = usage_of(offer), Use(thing, offer)
            for slot in (offer.slots or (None,)) if usage.has_places else ():
                told = len(situation.logged)
                if not any(usage.berth(actor, use, slot) for actor in actors):
                    for event in situation.logged[told:]:
                        doubt(event.subject, situation.scenario.scenery.things[thing])
                del situation.logged[told:]


def doubt_extensions(director: Behaviour) -> None:
    scenario = director.situation.scenario
    for thing, smart in director.conduct.objects.items():
        for name in sorted({action.script for action in smart.actions} - {"", *ACTIONS}):
            owner = scenario.scenery.things[thing]
            doubt(unregistered(f"'{owner.name}'", "action", name), owner)
    for row, script in director.conduct.scripts.items():
        for step in script.steps:
            if step.verb == "BEHAVIOUR" and step.text not in BEHAVIOURS:
                agent = scenario.agents[row]
                doubt(unregistered(f"Agent '{agent.name}'", "behaviour", step.text), agent)
    for disposition in director.conduct.dispositions:
        for reaction in disposition.reactions:
            if reaction.verb == "BEHAVIOUR" and reaction.text not in BEHAVIOURS:
                doubt(unregistered(f"Profile '{disposition.name}'", "behaviour", reaction.text))
