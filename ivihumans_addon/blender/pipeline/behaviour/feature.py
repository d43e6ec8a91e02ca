"""Behaviour's part in runs and bakes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.actions.smart_objects.legroom import Legroom
from ....core.actions.smart_objects.sitters import ground_beside, seat_slots, sitters
from ....core.behaviour.plans.director import Behaviour
from ....core.behaviour.plans.warnings import doubt_extensions, doubt_slots
from ....core.perception.embree import EmbreeCaster
from ....core.take import Take
from ....core.world.conduct import After, Conduct, Disposition, Step
from ....core.world.scenario import Scenario
from ....core.world.scenery import Footing
from ....core.world.smart import Aim, Offer, SmartObject
from ....core.world.stage import Stage
from ...base.digests import Rules, file_name, keyed
from ..agents.roster import agent_objects
from ..feature import Feature, Identities
from ..ground.building import scene_ground
from ..scenery.reading import SetReading
from ..smart_objects.offers import Offers, read_offers
from ..smart_objects.targets import Targets
from .keying import key_things, unkey_things
from .overlay import LAYERS
from .reading import agent_states, has_scripts, read_disposition, read_scripts


class BehaviourFeature(Feature):
    order = 20
    part = "what agents do"
    overlays = LAYERS

    def __init__(self) -> None:
        # From `amend` to `director`.
        self._offers = Offers({}, {}, {})
        self._seated: dict[int, tuple[int, int]] = {}  # by agent's id

    def amend(self, context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
        self._offers = read_offers(
            context.scene, reading, Targets(context.scene, reading, scenario)
        )
        objects = self._offers.objects
        pieces = list(scenario.scenery.pieces)
        for index, piece in enumerate(pieces):
            if (smart := objects.get(piece.thing)) and smart.moved_by and not smart.pulls_out:
                footing = Footing.PASSABLE if smart.offers("PICK_UP") else piece.footing
                animated = piece.animated or footing == Footing.PASSABLE
                pieces[index] = replace(piece, footing=footing, animated=animated, handled=True)
        scenario = replace(scenario, scenery=replace(scenario.scenery, pieces=tuple(pieces)))
        return self._beside_seats(context.scene, scenario, objects)

    def _beside_seats(
        self, scene: Any, scenario: Scenario, objects: dict[int, SmartObject]
    ) -> Scenario:
        """A run starts with everyone on the ground, so the seated are put on the nearest."""
        places, agents = seat_slots(objects), list(scenario.agents)
        seated = sitters(agents, [slot for *_, slot in places])
        self._seated = {agents[row].id: places[place][:2] for row, place in seated.items()}
        if not seated:
            return scenario
        # What someone stands on is kept as ground, which a seat must not be.
        standing = tuple(agent for row, agent in enumerate(agents) if row not in seated)
        surface = scene_ground(scene).ground.surface(replace(scenario, agents=standing))
        stage = Stage(scenario.scenery)
        legroom = Legroom(EmbreeCaster(stage), stage, objects)
        for row, place in seated.items():
            thing, _, slot = places[place]
            fit = legroom.fit(thing, slot.position, slot.heading)
            agents[row] = replace(agents[row], position=ground_beside(surface, legroom.caster, fit))
        return replace(scenario, agents=tuple(agents))

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        scene, offers = context.scene, self._offers
        if not (speaker := next(iter(agent_objects(scene)), None)):
            return None
        profiles, targets = scenario.sensing.profiles, Targets(scene, reading, scenario)
        dispositions = tuple(
            read_disposition(scene, each.name, speaker, targets) for each in profiles
        )
        plain = all(each == Disposition(each.name) for each in dispositions)
        if plain and not offers.objects and not has_scripts(scene):
            return None
        rows = enumerate(scenario.agents)
        conduct = Conduct(
            offers.objects,
            offers.states | agent_states(targets),
            dispositions,
            read_scripts(scene, targets),
            {row: self._seated[agent.id] for row, agent in rows if agent.id in self._seated},
            reading.unit_scale,
        )
        return partial(Behaviour, conduct=conduct)

    def bake(self, context: Any, take: Take) -> list[str]:
        return key_things(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        unkey_things(scene, set())

    def check(self, context: Any, directors: Sequence[object]) -> None:
        for director in (each for each in directors if isinstance(each, Behaviour)):
            doubt_slots(director)
            doubt_extensions(director)

    def digest_rules(self, identities: Identities) -> Rules:
        agent, subject, _ = identities

        def seats(seated: Mapping[int, tuple[int, ...]]) -> Any:
            return {agent(row): (subject(thing), *rest) for row, (thing, *rest) in seated.items()}

        return {
            (Disposition, "name"): None,
            (SmartObject, "moved_by"): bool,
            (Offer, "clip"): bool,
            (Conduct, "objects"): keyed(subject),
            (Conduct, "states"): keyed(lambda key: (subject(key[0]), key[1])),
            (Conduct, "scripts"): keyed(agent),
            (Conduct, "seated"): seats,
            (Step, "title"): None,
            (Step, "sound"): file_name,
            (Step, "subject"): subject,
            (After, "agents"): lambda rows: agent(list(rows)),
            (Aim, "title"): None,
            (Aim, "subject"): subject,
        }


FEATURE = BehaviourFeature
