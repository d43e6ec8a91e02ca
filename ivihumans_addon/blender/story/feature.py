"""The story's part in runs and bakes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy

from ...core.behaviour.situation import MakeDirector
from ...core.problems import AuthoringError, skipping
from ...core.take import Take
from ...core.world.scenario import Scenario
from ..features import Feature, Watcher
from ..scenery.reading import SetReading
from .cameras import bake_cameras, clear_cameras
from .reading import has_story, read_planning, read_play, read_production, require_lines
from .viewer import watch_viewer


class StoryFeature(Feature):
    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        scene = context.scene
        return read_production(scene, reading, scenario) if has_story(scene) else None

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        return watch_viewer(run)

    def bake(self, context: Any, take: Take) -> list[str]:
        return bake_cameras(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        clear_cameras(scene)

    def check(self, context: Any, directors: Sequence[object]) -> None:
        if has_story(context.scene):
            with skipping():  # A mistake in the story itself keeps a run from coming to this.
                read_planning(context.scene)
            with suppress(AuthoringError):
                play = read_play(context.scene)
                with skipping(stops=False):
                    require_lines(play)


FEATURE = StoryFeature()
