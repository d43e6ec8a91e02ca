"""Stories in Blender: what is stored, and how it joins in runs and bakes."""

from typing import Any

import bpy

from ...core.behaviour.situation import MakeDirector
from ...core.take import Take
from ...core.world.scenario import Scenario
from ..features import Feature, Watcher
from ..scenery import SetReading
from . import live, overlay, settings, units
from .authoring import (
    check_story,
    screenplay,
    set_front,
    set_planning,
    set_screenplay,
    set_story,
    story_to_panels,
)
from .cameras import bake_cameras, clear_cameras
from .live import ask, move_on, open_questions
from .reading import has_story, read_production
from .telling import references_of, scenes_of, simulate_story
from .viewer import watch_viewer

__all__ = [
    "ask",
    "check_story",
    "move_on",
    "open_questions",
    "references_of",
    "scenes_of",
    "screenplay",
    "set_front",
    "set_planning",
    "set_screenplay",
    "set_story",
    "simulate_story",
    "story_to_panels",
]


CLASSES = (*units.CLASSES, *settings.CLASSES)
_POINTERS: Any = (
    (bpy.types.Scene, settings.StorySettings),
    (bpy.types.Object, settings.ShowingSettings),
)


class _Story(Feature):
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


FEATURE = _Story()


def attach() -> None:
    for owner, group in _POINTERS:
        owner.ivihumans_story = bpy.props.PointerProperty(type=group)
    live.attach()
    for layer in overlay.LAYERS:
        layer.show()


def detach() -> None:
    for layer in overlay.LAYERS:
        layer.hide()
    live.detach()
    for owner, _ in _POINTERS:
        del owner.ivihumans_story
