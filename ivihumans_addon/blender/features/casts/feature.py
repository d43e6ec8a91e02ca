"""Casts, as the pipeline knows them. Agents reach their characters through a collection."""

from typing import Any

import bpy

from ...pipeline.feature import Feature
from .settings import cast_settings


class CastFeature(Feature):
    def path_settings(self, owner: Any) -> list[tuple[Any, str]]:
        is_scene = isinstance(owner, bpy.types.Scene)
        return [(cast, "folder") for cast in cast_settings(owner).casts] if is_scene else []


FEATURE = CastFeature
