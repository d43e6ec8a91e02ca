"""Agents > Acting, which holds what the author tells an agent to do."""

import bpy

from ..base import paragraph
from .base import AgentPanel


class IVIHUMANS_PT_acting(AgentPanel):
    bl_label = "Acting"
    bl_order = 50

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, context, "Tell this agent what to do, and when.")


class ActingPanel(AgentPanel):
    bl_parent_id = "IVIHUMANS_PT_acting"
