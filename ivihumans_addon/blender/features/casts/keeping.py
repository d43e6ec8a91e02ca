"""Bring a character that the worker has read into the file, with its asset, or take one out."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from PIL import Image

from ...base.properties import settings_of
from ...base.units import unit_scale
from ...pipeline.agents.authoring import new_agent
from ...pipeline.rigs.armatures import store_automatic_map
from ...pipeline.rigs.measures import character_settings
from ...pipeline.rigs.settings import bake_settings
from .settings import label_asset
from .textures import materials_of, texture_nodes


def take_in(scene: Any, cast: Any, entry: Any, stem: Path, bones: dict[str, str] | None) -> None:
    """In place of what the entry had. Whoever was played by that is played by this."""
    file, last = str(stem.with_suffix(".blend")), entry.collection
    share = character_settings(entry.armature).share if entry.armature else 1.0
    _point_at_collection(entry)
    loading: Any = bpy.data.libraries.load(file)
    with loading as (there, here):
        here.collections = there.collections
    collection = next(each for each in here.collections if each.all_objects)
    bpy.data.batch_remove([each for each in bpy.data.libraries if each.filepath == file])
    # Appending an agent brings this into the scene, where only its copies are to show.
    collection.hide_viewport = collection.hide_render = True
    if last:
        last.user_remap(collection)
        _delete(last)
    entry.collection, collection.name = collection, entry.name
    if collection not in cast.collection.children[:]:
        cast.collection.children.link(collection)
    armature = entry.armature
    armature.name = f"{entry.name} Armature"
    armature.scale, armature.location = (
        each / unit_scale(scene) for each in (armature.scale, armature.location)
    )
    character_settings(armature).key, character_settings(armature).share = entry.name, share
    for joint in store_automatic_map(scene, armature).joints if bones else ():
        joint.bone = (bones or {}).get(joint.name, "")
    entry.asset = entry.asset or new_asset(scene, entry.name)
    bake_settings(entry.asset).cast = collection
    label_asset(cast, entry)
    show_picture(entry.asset, stem.with_suffix(".png"))


def new_asset(scene: Any, name: str) -> Any:
    """An agent that is in no scene. Dropping an asset copies it, so the copy is one at once."""
    agent = new_agent(scene, name, (0, 0, 0), 0.0)
    settings_of(agent).agent.id = 0  # Each copy gets its own.
    agent.users_collection[0].objects.unlink(agent)
    agent.asset_mark()
    return agent


def show_picture(asset: Any, path: Path) -> None:
    with Image.open(path) as picture:
        pixels = np.asarray(picture.convert("RGBA").convert("RGBa"), np.float32)[::-1] / 255
    preview = asset.preview_ensure()
    preview.image_size = pixels.shape[:2]
    preview.image_pixels_float.foreach_set(pixels.ravel())


def drop_entry(cast: Any, entry: Any) -> None:
    """Take its character out of the cast. An agent that was given it by name keeps it."""
    _point_at_collection(entry)
    collection, entry.collection = entry.collection, None
    if entry.asset:
        bpy.data.objects.remove(entry.asset)
    if collection and cast.collection and collection in cast.collection.children[:]:
        cast.collection.children.unlink(collection)
    if collection and not collection.users:
        _delete(collection)


def _point_at_collection(entry: Any) -> None:
    """A Character Rig would not keep the meshes in the file, nor follow a new reading."""
    armature = entry.armature
    for settings in map(bake_settings, bpy.data.objects) if armature else ():
        if settings.rig == armature:
            settings.rig, settings.cast = None, entry.collection


def _delete(collection: Any) -> None:
    """With all that only it used. A bake that stands keeps the meshes that its copies share."""
    objects = list(collection.objects)
    materials = materials_of(objects)
    images = [node.image for node in texture_nodes(materials)]
    data = [obj.data for obj in objects if obj.data]
    for maps in (bake_settings(scene).maps for scene in bpy.data.scenes if not scene.library):
        for row in reversed([row for row, each in enumerate(maps) if each.rig in objects]):
            maps.remove(row)
    bpy.data.collections.remove(collection)
    for obj in objects:
        obj.name = f"Former {obj.name}"
    for blocks in (objects, data, materials, images):
        bpy.data.batch_remove([each for each in set(blocks) if not each.users])
