"""The Ground panel."""

import bpy

from .base import SidebarPanel


class IVIHUMANS_PT_ground(SidebarPanel):
    bl_label = "Ground"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.separator()


CLASSES = (IVIHUMANS_PT_ground,)
