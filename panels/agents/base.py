"""The base class of the Agents sub-panels."""

import bpy

from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ..base import FoldedPanel


class AgentPanel(FoldedPanel):
    """Shown while an agent or a crowd is active."""

    bl_parent_id = "IVIHUMANS_PT_agents"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_agent(context) is not None
