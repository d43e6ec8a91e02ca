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
from ..ivihumans_addon.blender.pipeline.human.building import use_installed_packs
from ..ivihumans_addon.core.problems import AuthoringError
from .base import AgentCommand, Command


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


class IVIHUMANS_OT_switch_everyone(AgentCommand):
    """Make every agent and crowd of the scene this kind. Their other settings stay"""

    bl_idname = "ivihumans.switch_everyone"
    bl_label = "Switch Everyone"

    def run(self, context: bpy.types.Context) -> str:
        kind = look_settings(required_agent(context)).kind
        for obj in agent_objects(context.scene):
            if not obj.library:
                store_look(obj, {"kind": kind})
        return f"Everyone is {kind.lower()} from the next bake on"


class IVIHUMANS_OT_use_installed_packs(Command):
    """Make all realistic people from the packs that are installed now. Clothes may change"""

    bl_idname = "ivihumans.use_installed_packs"
    bl_label = "Use Installed Packs"

    def run(self, context: bpy.types.Context) -> None:
        use_installed_packs()
