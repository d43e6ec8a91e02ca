"""Give the active agent or crowd an order from the panel, during a run."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.verbs import fields_of, lasts, takes_target
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.directing.running import RunControl
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.blender.pipeline.smart_objects.settings import behaviour_settings
from ...ivihumans_addon.core.actions.registry import verb_named
from ...ivihumans_addon.core.behaviour.directing.orders import HAND_BACK
from ..base import Command

_LOOKING = 2.0  # seconds of a Look At, which without any would turn only the head


class _OnLiveAgent(Command):
    bl_options = set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Start a simulation, and select an agent or a crowd")
        return live_run() is not None and active_agent(context) is not None

    def guide(self, context: bpy.types.Context, verb: str, *target: Any, **more: Any) -> str:
        run, agent = live_run(), active_agent(context)
        assert run and agent
        RunControl(run).guide(agent, verb, *target, **more)
        return settings_of(agent).title


class IVIHUMANS_OT_give_order(_OnLiveAgent):
    """Have the active agent or crowd do this. An agent then waits for orders until handed back"""

    bl_idname = "ivihumans.give_order"
    bl_label = "Give Order"

    def run(self, context: bpy.types.Context) -> str:
        order = behaviour_settings(context.scene).order
        verb, seconds = verb_named(order.verb), order.seconds
        fields = (field for field in fields_of(order, verb) if field.is_set)
        who = self.guide(
            context,
            verb.name,
            order.target if takes_target(verb) else None,
            seconds=(seconds or _LOOKING * (verb.name == "LOOK_AT")) * lasts(verb) or None,
            parameters={field.parameter.name: getattr(field.owner, field.name) for field in fields},
            partner=order.partner if len(verb.roles) > 1 else None,
            after=order.after,
            share=order.share,
            spread=order.spread or None,
        )
        return f"{who}: {verb.label}"


class IVIHUMANS_OT_end_orders(_OnLiveAgent):
    """Let the active agent or crowd go on with what it was doing before its orders"""

    bl_idname = "ivihumans.end_orders"
    bl_label = "Hand Back"

    def run(self, context: bpy.types.Context) -> None:
        self.guide(context, HAND_BACK)
