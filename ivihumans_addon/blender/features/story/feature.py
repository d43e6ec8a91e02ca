"""The story's part in runs and bakes."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.problems import AuthoringError, skipping
from ....core.story.director import Production
from ....core.story.journal import table_of
from ....core.story.markup import Sign, read_markup
from ....core.story.play import Clause
from ....core.story.setting import Target
from ....core.story.units import Line
from ....core.take import Take
from ....core.world.scenario import Scenario
from ...base.digests import Rules, file_name
from ...base.relative_paths import recording_at
from ...base.units import timeline
from ...pipeline.cameras import own_cameras, own_cuts
from ...pipeline.feature import Cuts, Feature, Identities, Variables, Watched, Watcher
from ...pipeline.scenery.reading import SetReading
from .cameras import bake_cameras, clear_cameras, without_baked_cuts
from .overlay import LAYERS
from .reading import has_story, read_planning, read_play, read_production, require_lines
from .settings import story_settings
from .storing import read_story
from .viewer import camera_views, watch_viewer

_SOUND_FOLDER = re.compile(r"(?i)(?<=\{sound: )[^{}]*[/\\]")  # which Save As may rewrite


class StoryFeature(Feature):
    order = 60
    part = "the story"
    overlays = LAYERS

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

    def simulate_operator(self, scene: bpy.types.Scene) -> str | None:
        return "ivihumans.simulate_story" if has_story(scene) else None

    def is_recorded(self, scene: bpy.types.Scene, take: Take) -> bool:
        return not has_story(scene) or len(table_of(take, "scenes")) > 0

    def digest_rules(self, identities: Identities) -> Rules:
        return {
            (Production, "views"): None,  # they are watched, where they matter
            (Clause, "sound"): file_name,
            (Line, "text"): partial(_SOUND_FOLDER.sub, ""),
            (Target, "subject"): identities.subject,
            (Target, "pieces"): len,
        }

    def texts(self, scene: bpy.types.Scene) -> Iterable[bpy.types.Text]:
        return filter(None, [story_settings(scene).screenplay])

    def places_cut_to(self, scene: bpy.types.Scene) -> Iterable[str]:
        with suppress(AuthoringError):  # `check` says what is wrong with the story.
            return [unit.location.text for unit in read_play(scene).story.scenes if unit.cut]
        return ()

    def unbaked_cuts(self, scene: bpy.types.Scene, cuts: Cuts) -> Cuts:
        return without_baked_cuts(scene, cuts)

    def path_settings(self, owner: Any) -> Iterable[tuple[Any, str]]:
        units = story_settings(owner).scenes if isinstance(owner, bpy.types.Scene) else ()
        talks = (talk for unit in units for talk in unit.conversations)
        return [(line, "sound") for talk in talks for line in talk.lines]

    def used_files(self, scene: bpy.types.Scene) -> Iterable[tuple[str, Path]]:
        if not has_story(scene):
            return ()
        lines = (line for _, unit in read_story(scene).units() for line in unit.lines)
        sounds = (read_markup(line.text).named(Sign.SOUND) for line in lines)
        return [(sound, recording_at(sound)) for sound in sounds if sound not in bpy.data.sounds]

    def variables(self, owner: Any) -> Iterable[Variables]:
        if isinstance(owner, bpy.types.Scene):
            yield Variables("planning.", story_settings(owner).planning)


FEATURE = StoryFeature
