"""The match's part in runs and bakes."""

from dataclasses import replace
from functools import partial
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.take import Take
from ....core.tennis.match import Fixture, Match
from ....core.world.scenario import Scenario
from ....core.world.scenery import Footing
from ...base.digests import Rules
from ...pipeline.feature import Feature, Identities, PropRoutine
from ...pipeline.scenery.reading import SetReading
from .keying import key_match, racket_form, unkey_match
from .overlay import LAYERS, match_in
from .reading import has_match, read_fixture


class Tennis(Feature):
    order = 80
    part = "the match"
    overlays = LAYERS

    def amend(self, context: Any, reading: SetReading, scenario: Scenario) -> Scenario:
        """Whatever object is the ball can be perceived, and is in nobody's way."""
        if not has_match(context.scene):
            return scenario
        ball, scenery = read_fixture(context.scene, reading, scenario).ball, scenario.scenery
        flying = {"footing": Footing.PASSABLE, "animated": True, "handled": True}
        pieces = tuple(replace(p, **flying) if p.thing == ball else p for p in scenery.pieces)
        things = list(scenery.things)
        things[ball] = replace(things[ball], smart=True)
        return replace(scenario, scenery=replace(scenery, things=tuple(things), pieces=pieces))

    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        if not has_match(context.scene):
            return None
        return partial(Match, fixture=read_fixture(context.scene, reading, scenario))

    def watcher(self, context: Any, run: Any) -> None:
        if match := match_in(run):
            match.meet(run.simulation.directors)

    def routine(self, context: Any, take: Take, column: int) -> PropRoutine | None:
        return racket_form(context.scene, take, column)

    def bake(self, context: Any, take: Take) -> list[str]:
        return key_match(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        unkey_match(scene)

    def digest_rules(self, identities: Identities) -> Rules:
        return {
            (Fixture, "ball"): identities.subject,
            (Fixture, "players"): lambda rows: identities.agent(list(rows)),
            (Fixture, "referee"): identities.agent,
        }


FEATURE = Tennis
