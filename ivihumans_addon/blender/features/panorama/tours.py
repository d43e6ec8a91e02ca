"""Linking panoramas: each is a scene of the story, to which the company and the film cut."""

import math
from typing import Any

import bpy

from ...base.arguments import finite
from ...base.units import world_matrix
from ...pipeline.scenery.places import new_key_location
from ..story.calls import append_fixed_scene, panel_scene_names
from .authoring import panorama_camera


def add_to_tour(panorama: bpy.types.Object, start: Any) -> bpy.types.Object:
    """End the story with a scene in this panorama, in which the guide appears at `start`.

    Returns the key location that it makes there, which faces the camera.
    """
    scene: Any = bpy.context.scene
    camera = panorama_camera(panorama)
    start = finite(start, (3,), f"The start of '{panorama.name}'")
    taken = panel_scene_names(scene) | {obj.name for obj in scene.objects}
    name, visit = panorama.name, 1
    while f"{name} Start" in taken or (visit > 1 and name in taken):
        visit += 1
        name = f"{panorama.name} {visit}"
    x, y, _ = world_matrix(camera).translation
    facing = math.atan2(y - start[1], x - start[0])
    place = new_key_location(scene, f"{name} Start", start, radius=0.2, facing=facing)
    # A camera that left its place would see the picture bend.
    append_fixed_scene(scene, name, place, camera)
    return place
