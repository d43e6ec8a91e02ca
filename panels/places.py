"""The Places panel."""

import bpy

from .base import SidebarPanel


class IVIHUMANS_PT_places(SidebarPanel):
    bl_label = "Places"
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.separator()


CLASSES = (IVIHUMANS_PT_places,)
