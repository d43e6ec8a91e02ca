"""Simulate > Orders: tell the active agent or crowd what to do, during a run."""

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import behaviour_settings
from ..base import paragraph, settings_column
from ..verbs import draw_step
from .run import SimulatePanel


class IVIHUMANS_PT_orders(SimulatePanel):
    bl_label = "Orders"
    bl_order = 5

    def draw(self, context: bpy.types.Context) -> None:
        layout, agent = self.layout, active_agent(context)
        is_crowd = agent is not None and settings_of(agent).kind == "CROWD"
        draw_step(settings_column(layout), behaviour_settings(context.scene).order, is_crowd, "Do")
        row = layout.row(align=True)
        row.operator("ivihumans.give_order", icon="PLAY")
        row.operator("ivihumans.end_orders")
        if not (agent and live_run()):
            paragraph(layout, context, "Start a simulation, and select an agent or a crowd.")
