"""Linking panoramas: each is a scene of the story, to which the company and the film cut."""

import math
from typing import Any

import bpy

from ....core.story.screenplay import write_screenplay
from ....core.story.units import Name, SceneUnit, Story
from ...base.arguments import finite
from ...base.properties import settings_of
from ...base.units import world_matrix
from ...pipeline.ground.places import new_key_location
from ..story.settings import story_settings
from ..story.text_blocks import text_of
from .authoring import panorama_camera


def add_to_tour(panorama: bpy.types.Object, start: Any) -> bpy.types.Object:
    """End the story with a scene in this panorama, in which the guide appears at `start`.

    Returns the key location that it makes there, which faces the camera.
    """
    scene: Any = bpy.context.scene
    camera = panorama_camera(panorama)
    start = finite(start, (3,), f"The start of '{panorama.name}'")
    story = story_settings(scene)
    written = text_of(story.screenplay) if story.screenplay else ""
    taken = {each.name for each in story.scenes} | {obj.name for obj in scene.objects}
    name, visit = panorama.name, 1
    while f"{name} Start" in taken or (visit > 1 and name in taken):
        visit += 1
        name = f"{panorama.name} {visit}"
    x, y, _ = world_matrix(camera).translation
    facing = math.atan2(y - start[1], x - start[0])
    place = new_key_location(scene, f"{name} Start", start, radius=0.2, facing=facing)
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
    # A camera that left its place would see the picture bend.
    if story.camera == "CUT":
        story.camera = "PAN"
    return place
