"""The packs' textures in Blender: loaded once, gathered for a farm, and found again."""

from pathlib import Path
from typing import Any

import bpy

from ...base.packs import PEOPLE, installed_folders
from ...base.relative_paths import file_at
from ...base.stamps import TEXTURE


def name_in_packs(path: Path) -> str:
    """From the pack's folder on, which is the same on every machine."""
    parts = path.parts
    start = max((n for n, part in enumerate(parts[:-2]) if part == PEOPLE), default=len(parts) - 3)
    return "/".join(parts[start + 1 :])


def pack_images() -> list[Any]:
    return [image for image in bpy.data.images if TEXTURE in image and not image.library]


def image_of(path: Path, is_data: bool) -> Any:
    name = name_in_packs(path)
    if image := next((each for each in pack_images() if each[TEXTURE] == name), None):
        if _is_lost(image):
            image.filepath = str(path)
        return image
    image: Any = bpy.data.images.load(str(path))
    if any(each.packed_file for each in pack_images()):  # they have been gathered
        image.pack()
    image[TEXTURE] = name
    # Alpha must not darken the colours, which are dyed.
    image.alpha_mode, image.colorspace_settings.is_data = "CHANNEL_PACKED", is_data
    return image


def _is_lost(image: Any) -> bool:
    return not image.packed_file and not file_at(image.filepath).is_file()


def find_textures(*_arguments: Any) -> None:
    """Point the images whose files are gone at this machine's packs."""
    lost = [image for image in pack_images() if _is_lost(image)]
    folders = {folder.name: folder for folder in installed_folders(PEOPLE)} if lost else {}
    for image in lost:
        pack, *inside = str(image[TEXTURE]).split("/")
        if pack in folders and (path := folders[pack].joinpath(*inside)).is_file():
            image.filepath = str(path)


HANDLERS = {"load_post": find_textures}
