"""The Simulate panel."""

import bpy

from .base import SidebarPanel


class IVIHUMANS_PT_simulate(SidebarPanel):
    bl_label = "Simulate"
    bl_order = 5

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.separator()


CLASSES = (IVIHUMANS_PT_simulate,)
