"""Minds in a set of solids, with bodies that only the test moves."""

from dataclasses import replace

import numpy as np
from ivihumans.ivihumans_addon.core.perception.embree import EmbreeCaster
from ivihumans.ivihumans_addon.core.perception.minds import Minds
from ivihumans.ivihumans_addon.core.world.bodies import Bodies
from ivihumans.ivihumans_addon.core.world.clock import STEP
from ivihumans.ivihumans_addon.core.world.scenario import Agent, Scenario
from ivihumans.ivihumans_addon.core.world.senses import SETS, SIGHT, Profile, Sensing
from ivihumans.ivihumans_addon.core.world.stage import Inputs, Stage


def agent(name="Ana", x=0.0, y=0.0, heading=0.0, id=None, **options):
    number = id or int.from_bytes(name.encode()[-7:], "big")
    return Agent(number, name, np.array([x, y, 0.0]), heading, **options)


def sighted(**changes):
    return Profile(senses=(replace(SIGHT, **changes),))


class Watch:
    def __init__(self, solids, agents=None, profile=None, values=None, sets=SETS, seed=0, **more):
        sensing = Sensing(
            sets, **{"profiles": (profile or Profile(),), **more}, values=values or {}
        )
        agents = tuple(agents or [agent()])
        self.scenario = Scenario(solids.scenery, agents=agents, sensing=sensing)
        self.stage = Stage(self.scenario.scenery)
        self.bodies = Bodies.at_start(agents)
        self.minds = Minds(self.scenario, self.stage, EmbreeCaster(self.stage), seed)
        self.steps, self.events, self.targets = 0, [], []

    def step(self, **inputs):
        inputs = Inputs(**inputs)
        self.stage.apply(inputs)
        self.events += self.minds.step(self.steps, self.steps * STEP, self.bodies, inputs)
        self.targets.append(self.minds.target.copy())
        self.steps += 1
        return self

    def run(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.step()
        return self

    def subjects(self, kind, who="Ana"):
        return {event.subject for event in self.events if (event.agent, event.kind) == (who, kind)}

    def first(self, kind, subject, who="Ana"):
        return next((e.time for e in self.events if e[1:] == (who, kind, subject)), np.inf)

    def in_mind(self, mind=0):
        return [self.scenario.subjects[s] for s in self.minds.attention.working[mind] if s >= 0]
