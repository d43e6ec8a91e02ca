"""The Agents panel."""

import bpy

from .base import SidebarPanel


class IVIHUMANS_PT_agents(SidebarPanel):
    bl_label = "Agents"
    bl_order = 4

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.separator()


CLASSES = (IVIHUMANS_PT_agents,)
