"""What directing adds to a bake: the keys of dragged objects, and colliders."""

from typing import Any

import bpy

from ....core.take import Take
from ..feature import Feature
from .colliders import add_colliders, remove_colliders
from .drag_keys import key_drags, unkey_drags
from .overlay import LAYERS


class DirectingFeature(Feature):
    order = 1000  # its colliders follow whatever else has been baked
    overlays = LAYERS

    def bake(self, context: Any, take: Take) -> list[str]:
        return key_drags(context.scene, take) + add_colliders(context, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        unkey_drags(scene)
        remove_colliders(scene)


FEATURE = DirectingFeature
