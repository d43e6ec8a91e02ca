"""The Agents panel."""

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ..base import DRAW_ADD_PEOPLE, FoldedPanel, optional_value, settings_column
from ..marker_list import marker_list, remove_button


class IVIHUMANS_PT_agents(FoldedPanel):
    bl_label = "Agents"
    bl_order = 4

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.layout, active_agent(context)
        buttons = marker_list(layout, context, "agents")
        buttons.operator("ivihumans.add_agent", text="", icon="ADD")
        remove_button(buttons, obj is not None)
        DRAW_ADD_PEOPLE.send(layout, context)
        if obj:
            agent, column = settings_of(obj).agent, settings_column(layout)
            column.prop(agent, "speed_shown")
            optional_value(column, agent, "use_height", "height_shown")
            column.prop(agent, "senses")
