"""Sound's part in a bake."""

from typing import Any

import bpy

from ....core.take import Take
from ..feature import Feature
from .soundtrack import bake_soundtrack, clear_soundtrack


class SoundFeature(Feature):
    order = 75  # after the cameras that hear it are baked, and before features add sounds

    def bake(self, context: Any, take: Take) -> list[str]:
        return bake_soundtrack(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        clear_soundtrack(scene)


FEATURE = SoundFeature
