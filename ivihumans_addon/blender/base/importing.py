"""In a worker: open a model or an animation of any format, in place of the open file."""

import re
from pathlib import Path

import bpy

from ...core.problems import AuthoringError


def enable_importers(*others: str) -> None:
    import addon_utils

    for importer in ("io_scene_fbx", "io_scene_gltf2", *others):
        if not addon_utils.check(importer)[1]:
            addon_utils.enable(importer, default_set=True)


def open_any(path: Path, animated: bool) -> None:
    """A .blend file, with its scripts off, or an FBX, or else a glTF."""
    ending = path.suffix.lower()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, load_ui=False)
    try:
        if ending == ".blend":
            bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
        elif ending == ".fbx":
            bpy.ops.import_scene.fbx(filepath=str(path), use_anim=animated, use_image_search=False)
        else:
            bpy.ops.import_scene.gltf(filepath=str(path))
    except RuntimeError as error:
        reason = re.sub(r"^(\w*Error: )+", "", _last_words(str(error)))
        reason = reason.replace(str(path), path.name).rstrip(".")
        raise AuthoringError(f"Blender cannot read it: {reason}.") from error


def _last_words(error: str) -> str:
    lines = [
        line for line in error.splitlines() if line.strip() and not line.startswith("Location")
    ]
    return lines[-1].strip() if lines else "it is damaged"
