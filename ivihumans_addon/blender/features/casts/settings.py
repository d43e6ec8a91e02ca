"""A scene's casts: `Scene.ivihumans_casts`."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import PropertyGroup

from ...base.properties.declaring import BLEND_RELATIVE, number
from ...base.properties.rows import active_item
from ...pipeline.rigs.measures import characters_in

POINTER = "ivihumans_casts"


class CastEntry(PropertyGroup):
    """A character, or a file that was left out."""

    file: StringProperty(name="File", description="Its file, within the cast's folder")
    note: StringProperty(name="Note", description="Why it is left out, or what was done to it")
    collection: PointerProperty(
        name="Collection", description="Its armature and meshes", type=bpy.types.Collection
    )
    asset: PointerProperty(
        name="Asset", description="The agent that is dragged into the set", type=bpy.types.Object
    )
    stamp: StringProperty(name="Stamp", description="The state of its files when they were read")
    likeness: StringProperty(name="Likeness", description="The same for two files of one person")

    @property
    def armature(self) -> Any:
        return next(iter(characters_in(self.collection)), None) if self.collection else None


def _renamed(cast: Any, _context: Any) -> None:
    if cast.collection and cast.name:
        cast.collection.name = cast.name
        for entry in cast.entries:
            label_asset(cast, entry)


def label_asset(cast: Any, entry: Any) -> None:
    """A search in the Asset Browser finds it by its tags."""
    if data := entry.asset and entry.asset.asset_data:
        data.description = f"Of the cast {cast.name}. Drag it into the set to add an agent"
        for tag in [each for each in data.tags if each.name.startswith("Cast ")]:
            data.tags.remove(tag)
        data.tags.new(f"Cast {cast.name}")


def largest_texture_property() -> Any:
    tip = "Pixels along a side. Larger textures are scaled down as they are packed into this file"
    return number("Largest Texture", tip, 2048, 64, 16384, subtype="PIXEL")


class StoredCast(PropertyGroup):
    name: StringProperty(name="Name", description="What agents know the cast by", update=_renamed)
    folder: StringProperty(
        name="Folder",
        description="It is searched, with all its subfolders, for FBX, glTF, VRM and .blend files",
        subtype="DIR_PATH",
        options=BLEND_RELATIVE,
    )
    largest_texture: largest_texture_property()
    collection: PointerProperty(
        name="Collection", description="One for each character is in it", type=bpy.types.Collection
    )
    entries: CollectionProperty(type=CastEntry)
    active_entry: IntProperty(name="Character", description="The selected one", options=set())


class CastSettings(PropertyGroup):
    casts: CollectionProperty(type=StoredCast)
    count: number("Count", "How many realistic people to offer. 0 removes them", 12, 0, 100)
    seed: number("Seed", "Another seed offers other people", 0, 0, 1_000_000)
    active_cast: IntProperty(name="Cast", description="The selected cast", options=set())


def cast_settings(scene: bpy.types.Scene) -> Any:
    return getattr(scene, POINTER)


def active_cast(scene: bpy.types.Scene) -> Any:
    return active_item(cast_settings(scene).casts, cast_settings(scene).active_cast)


POINTERS = ((bpy.types.Scene, POINTER, CastSettings),)
