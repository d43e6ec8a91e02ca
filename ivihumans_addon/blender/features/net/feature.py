"""Avatars and the server, as a part of runs."""

from functools import partial
from typing import Any

from ....core.actions.situation import MakeDirector
from ....core.net.remote import Remote
from ....core.world.scenario import Scenario
from ...pipeline.feature import Feature, Watcher
from .avatars import avatar_rows
from .hosting import current_hosting, is_serving
from .settings import net_settings


class NetFeature(Feature):
    order = 90
    part = "the avatars"

    def director(self, context: Any, reading: Any, scenario: Scenario) -> MakeDirector | None:
        avatars = avatar_rows(context.scene, scenario)
        return partial(Remote, avatars=avatars) if avatars or is_serving() else None

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        if hosting := current_hosting():
            hosting.attach(run)
            return hosting.add_inputs
        return None

    def is_live(self) -> bool:
        return is_serving()

    def digested(self, director: Any, scenario: Scenario) -> object:
        return {scenario.agents[row].id for row in director.keywords["avatars"]}

    def may_be_unrecorded(self, agent: Any) -> bool:
        return net_settings(agent).avatar


FEATURE = NetFeature
