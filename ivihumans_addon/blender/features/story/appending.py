"""Add a scene to the end of the story, whether that is a screenplay or in the panels."""

import bpy

from ....core.story.screenplay import write_screenplay
from ....core.story.units import Name, SceneUnit, Story
from ...base.properties import settings_of
from .settings import story_settings
from .text_blocks import text_of


def panel_scene_names(scene: bpy.types.Scene) -> set[str]:
    return {each.name for each in story_settings(scene).scenes}


def append_fixed_scene(
    scene: bpy.types.Scene, name: str, place: bpy.types.Object, camera: bpy.types.Object
) -> None:
    """One that the film cuts to, at a key location, and whose camera must stay where it is."""
    story = story_settings(scene)
    written = text_of(story.screenplay) if story.screenplay else ""
    if story.source == "PANELS":
        stored = story.scenes.add()
        stored.name, stored.location, stored.cut, stored.camera = name, place, True, camera
        story.active_scene = len(story.scenes) - 1
    else:
        where = Name(settings_of(place).title)
        unit = SceneUnit(Name(name), location=where, cut=True, camera=Name(camera.name))
        story.screenplay = story.screenplay or bpy.data.texts.new("Screenplay")
        added = write_screenplay(Story((unit,)))
        story.screenplay.from_string(f"{written.rstrip()}\n\n{added}".lstrip("\n"))
    if story.camera == "CUT":
        story.camera = "PAN"
