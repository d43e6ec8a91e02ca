"""The story's part in runs and bakes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.problems import AuthoringError, skipping
from ....core.story.director import Production
from ....core.take import Take
from ....core.world.scenario import Scenario
from ...base.units import timeline
from ...pipeline.feature import Feature, Watched, Watcher
from ...pipeline.scenery.reading import SetReading
from .cameras import bake_cameras, clear_cameras
from .reading import has_story, read_planning, read_play, read_production, require_lines
from .viewer import camera_views, own_cameras, own_cuts, watch_viewer


class StoryFeature(Feature):
    def director(
        self, context: Any, reading: SetReading, scenario: Scenario
    ) -> MakeDirector | None:
        scene = context.scene
        return read_production(scene, reading, scenario) if has_story(scene) else None

    def watcher(self, context: Any, run: Any) -> Watcher | None:
        return watch_viewer(run)

    def watched(
        self, context: Any, scenario: Scenario, directors: Sequence[MakeDirector]
    ) -> Watched | None:
        told = next((each for each in directors if isinstance(each, Production)), None)
        if told is None or told.cuts or told.play.viewer:
            return None
        scene, clock, story = context.scene, timeline(context.scene), told.play.story
        named = filter(None, (scene.objects.get(each.camera.text) for each in story.scenes))
        return Watched(
            "the camera",
            [*own_cameras(scene), *named],
            lambda time: (camera_views(scene, story, clock.frame(time)), own_cuts(scene)),
        )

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
