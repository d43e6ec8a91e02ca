"""Buttons of the Look panel."""

import bpy

from ..ivihumans_addon.blender.pipeline.agents.look_settings import (
    TRAITS,
    copy_look,
    look_settings,
    store_look,
)
from ..ivihumans_addon.blender.pipeline.agents.roster import (
    agent_objects,
    required_agent,
)
from ..ivihumans_addon.core.problems import AuthoringError
from .base import AgentCommand


class IVIHUMANS_OT_shuffle_look(AgentCommand):
    """Try the next seed: all that you have not set changes"""

    bl_idname = "ivihumans.shuffle_look"
    bl_label = "Shuffle Look"

    def run(self, context: bpy.types.Context) -> None:
        source = required_agent(context)
        store_look(source, {"seed": (look_settings(source).seed + 1) % 2**31})


class IVIHUMANS_OT_reset_look(AgentCommand):
    """Let every trait vary again"""

    bl_idname = "ivihumans.reset_look"
    bl_label = "Reset Look"

    def run(self, context: bpy.types.Context) -> None:
        store_look(required_agent(context), dict.fromkeys(TRAITS))


class IVIHUMANS_OT_copy_look(AgentCommand):
    """Give the selected agents and crowds these settings. What is not set still varies"""

    bl_idname = "ivihumans.copy_look"
    bl_label = "Copy Look to Selected"

    def run(self, context: bpy.types.Context) -> str:
        source = required_agent(context)
        selected = set(context.selected_editable_objects) - {source}
        targets = [obj for obj in agent_objects(context.scene) if obj in selected]
        if not targets:
            raise AuthoringError(
                f"Select the agents or crowds that should look like '{source.name}', "
                "and then that one last."
            )
        for target in targets:
            copy_look(source, target)
        return f"Copied the look of '{source.name}' to {len(targets)} more"
