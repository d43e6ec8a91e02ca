"""Agents > Body > Wheels and Canes."""

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.agents.aid_settings import (
    aid_settings,
    own_object,
    shares_in,
)
from ...ivihumans_addon.blender.pipeline.agents.roster import head_of_mix, required_agent
from ...ivihumans_addon.core.world.aids import AidKind
from ..agents.base import AgentPanel
from ..base import paragraph, settings_column


class IVIHUMANS_PT_aids(AgentPanel):
    bl_label = "Wheels and Canes"
    bl_parent_id = "IVIHUMANS_PT_body"
    bl_order = 25

    def draw(self, context: bpy.types.Context) -> None:
        source, column = head_of_mix(required_agent(context)), settings_column(self.layout)
        settings, used = aid_settings(source), shares_in(source)
        if not (is_crowd := settings_of(source).kind == "CROWD"):
            column.prop(settings, "kind")
        for kind in AidKind:
            if is_crowd:
                column.prop(settings, f"{kind.name.lower()}s")
            if kind in used:
                column.prop(settings, f"{kind.name.lower()}_object", placeholder="Generated")
        if any(own_object(source, kind) for kind in used):
            column.prop(settings, "front")
        if used.keys() & {AidKind.SUITCASE, AidKind.CANE}:
            column.prop(settings, "hand")
        if used.keys() - {AidKind.CANE}:
            column.prop(settings, "highest_step_shown")
            paragraph(self.layout, context, "Wheels take ramps and lifts, never stairs.", "INFO")
