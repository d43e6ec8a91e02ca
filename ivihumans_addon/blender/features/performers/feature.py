"""The performers' part in runs and bakes."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.motion.skeleton import Part
from ....core.net.postures.codecs import Codec
from ....core.performers.director import Performers, Stream
from ....core.problems import AuthoringError, skipping
from ....core.take import Take
from ....core.world.scenario import Scenario
from ...base.digests import Rules
from ...base.properties import settings_of
from ...base.relative_paths import file_at
from ...base.timing import start_of
from ...base.units import timeline
from ...pipeline.agents.roster import agent_objects, members
from ...pipeline.feature import Feature, Identities
from .authoring import capture_in
from .puppets import VisitedPuppets, draw_running
from .settings import performer_settings
from .video import bake_videos, remove_videos


def _streams(scene: bpy.types.Scene, scenario: Scenario) -> list[Stream]:
    if not any(performer_settings(obj).streams for obj in agent_objects(scene)):
        return []
    rows, streams = {agent.id: row for row, agent in enumerate(scenario.agents)}, []
    for agent, source, *_ in members(scene):
        for stored in performer_settings(source).streams if agent.id in rows else ():
            with skipping(source):
                streams.append(_stream(scene, stored, rows[agent.id], source))
    return streams


def _stream(scene: bpy.types.Scene, stored: Any, row: int, source: bpy.types.Object) -> Stream:
    if not stored.file:
        raise AuthoringError(
            f"Agent '{settings_of(source).title}' has a stream with no file. "
            "Choose one under Agents > Acting > Performer, or remove the stream."
        )
    parts = frozenset(Part[name] for name in stored.parts)
    start, capture = start_of(stored, timeline(scene)), capture_in(stored.file, source)
    return Stream(row, capture, parts, start, stored.loop, stored.weight, Codec[stored.message])


class PerformerFeature(Feature):
    order = 70
    part = "the performers"

    def director(self, context: Any, reading: Any, scenario: Scenario) -> MakeDirector:
        return partial(Performers, streams=_streams(context.scene, scenario))

    def bake(self, context: Any, take: Take) -> list[str]:
        return bake_videos(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        remove_videos(scene)

    def draw_bodies(self, context: Any, run: Any) -> Collection[int]:
        return draw_running(context, run)

    def guest_bodies(self, world: Any) -> Callable[[], Collection[int]]:
        return VisitedPuppets(world).draw

    def digest_rules(self, identities: Identities) -> Rules:
        return {(Stream, "agent"): identities.agent}

    def path_settings(self, owner: Any) -> Iterable[tuple[Any, str]]:
        streams = performer_settings(owner).streams if isinstance(owner, bpy.types.Object) else ()
        return [(stream, "file") for stream in streams]

    def used_files(self, scene: bpy.types.Scene) -> Iterable[tuple[str, Path]]:
        for obj in scene.objects:
            for stream in performer_settings(obj).streams:
                yield stream.file, file_at(stream.file, obj)


FEATURE = PerformerFeature
