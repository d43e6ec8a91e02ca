"""Agents > Body > Idle Life: what an agent or a crowd does unasked while it stands or sits."""

import bpy

from ...ivihumans_addon.blender.pipeline.agents.roster import required_agent
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ..base import paragraph, settings_column
from .base import AgentPanel


class IVIHUMANS_PT_idle_life(AgentPanel):
    bl_label = "Idle Life"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 25

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(bake_settings(required_agent(context)), "idle_life", text="")

    def draw(self, context: bpy.types.Context) -> None:
        settings, column = bake_settings(required_agent(context)), self.layout.column()
        column.active = settings.idle_life
        settings_column(column).prop(settings, "restlessness", slider=True)
        column.label(text="May Do Unasked")
        grid = column.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.prop(settings, "idle_poses")
        hint = "Shift-click to add or drop one. To ask for a pose, add Pose or Lean under Acting."
        paragraph(self.layout, context, hint)
