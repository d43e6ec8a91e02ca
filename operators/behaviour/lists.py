"""Adding needs, reactions and the steps of scripts."""

import bpy
from bpy.props import EnumProperty

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.verbs import takes_target, usual_spread
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.behaviour.authoring import FEELINGS
from ...ivihumans_addon.blender.pipeline.behaviour.conduct_settings import (
    RESPONSES,
    response_defaults,
)
from ...ivihumans_addon.blender.pipeline.behaviour.object_settings import VERBS
from ...ivihumans_addon.core.actions.registry import verb_named
from ...ivihumans_addon.core.actions.verb import Pin
from ..base import Command
from ..rows import rows_of


class IVIHUMANS_OT_add_need(Command):
    """Add a need to the profile"""

    bl_idname = "ivihumans.add_need"
    bl_label = "Add Need"

    need: EnumProperty(
        name="Need",
        description="What the agents come to need",
        items=(
            ("HUNGER", "Hunger", "Food stills it", 0),
            ("THIRST", "Thirst", "A vending machine quenches it", 1),
            ("TIREDNESS", "Tiredness", "A chair or a bench relieves it", 2),
            ("CURIOSITY", "Curiosity", "Exhibits satisfy it", 3),
            ("OTHER", "Other", "A property that actions of your own lower", 4),
        ),
    )

    def run(self, context: bpy.types.Context) -> None:
        name = self.need.lower() if self.need != "OTHER" else "need"
        rows_of(context, "NEEDS").add(name=name, feeling=FEELINGS.get(name, ""))


class IVIHUMANS_OT_add_reaction(Command):
    """Add a reaction to the profile"""

    bl_idname = "ivihumans.add_reaction"
    bl_label = "Add Reaction"

    response: EnumProperty(name="Response", description="What the agents do", items=RESPONSES)

    def run(self, context: bpy.types.Context) -> None:
        usual = response_defaults(self.response)
        added = rows_of(context, "REACTIONS").add(response=self.response, **usual)
        added.trigger.name = "danger" if self.response in ("FLEE", "TELL", "LEAVE") else ""


class IVIHUMANS_OT_add_step(Command):
    """Add a step to the active agent's script. Another selected object becomes its target"""

    bl_idname = "ivihumans.add_step"
    bl_label = "Add Step"

    verb: EnumProperty(name="Step", description="What to do", items=VERBS)

    def run(self, context: bpy.types.Context) -> None:
        added = rows_of(context, "STEPS").add(verb=self.verb, frame=context.scene.frame_current)
        verb, agent = verb_named(self.verb), active_agent(context)
        added.seconds = 2.0 if verb.pin == Pin.END and not verb.seconds else 0.0
        added.spread = usual_spread(verb)
        others = [obj for obj in context.selected_objects if obj != agent]
        if len(others) == 1 and len(verb.roles) > 1 and settings_of(others[0]).kind == "AGENT":
            added.partner = others[0]
        elif len(others) == 1 and takes_target(verb):
            added.target = others[0]
