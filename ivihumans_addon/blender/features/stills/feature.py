"""The stills' part in a bake: it shows the people whom Freeze has hidden."""

import bpy

from ...pipeline.feature import Feature
from .freezing import thaw


class Stills(Feature):
    def before_bake(self, scene: bpy.types.Scene) -> None:
        thaw(scene)


FEATURE = Stills
