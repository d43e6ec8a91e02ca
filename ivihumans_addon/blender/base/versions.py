"""The format version of what a scene stores, and the place for migrations between versions."""

import bpy

from ...core.problems import AuthoringError
from .properties import settings_of

FORMAT_VERSION = 1
NEWER_FORMAT = "This scene was made with a newer IViHumans. Update the extension to work on it."


def is_newer(scene: bpy.types.Scene) -> bool:
    return settings_of(scene).format_version > FORMAT_VERSION


def require_known(scene: bpy.types.Scene) -> None:
    if is_newer(scene):
        raise AuthoringError(NEWER_FORMAT)


def claim(scene: bpy.types.Scene) -> None:
    """Call before storing anything: stamps the scene, or refuses to touch a newer one."""
    require_known(scene)
    if settings_of(scene).format_version != FORMAT_VERSION:
        settings_of(scene).format_version = FORMAT_VERSION
