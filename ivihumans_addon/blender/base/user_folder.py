"""Where the add-on keeps its own files for this user."""

from pathlib import Path

import bpy

ROOT_PACKAGE = (__package__ or "").partition(".ivihumans_addon.")[0]
IS_EXTENSION = ROOT_PACKAGE.startswith("bl_ext.")  # or else a Python package


def user_folder(name: str) -> Path:
    """It may not exist yet."""
    if IS_EXTENSION:
        return Path(bpy.utils.extension_path_user(ROOT_PACKAGE, path=name))
    return Path(bpy.utils.user_resource("DATAFILES", path="ivihumans")) / name
