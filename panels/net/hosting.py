"""Simulate > Shared World, and its Host."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.net.avatars import avatar_objects
from ...ivihumans_addon.blender.features.net.hosting import Hosting, current_hosting
from ...ivihumans_addon.blender.features.net.joining import current_visit
from ...ivihumans_addon.blender.features.net.recovering import unfinished
from ...ivihumans_addon.blender.features.net.settings import net_settings
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ..base import FoldedPanel, paragraph, settings_column
from ..simulate.run import SimulatePanel


class IVIHUMANS_PT_shared_world(SimulatePanel):
    bl_label = "Shared World"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        paragraph(self.layout, context, "Several Blenders and outside programs in one run.")


def client_label(client: dict[str, Any]) -> str:
    holds = ", ".join(filter(None, (client["agent"], *client["objects"])))
    return f"{client['name']}: {holds}" if holds else client["name"]


class IVIHUMANS_PT_host(FoldedPanel):
    bl_label = "Host"
    bl_parent_id = "IVIHUMANS_PT_shared_world"
    bl_order = 10

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return current_visit() is None

    def draw(self, context: bpy.types.Context) -> None:
        if hosting := current_hosting():
            self._draw_clients(context, hosting)
            return
        layout, settings = self.layout, net_settings(context.scene)
        layout.operator("ivihumans.host_world", icon="WORLD")
        if not live_run() and unfinished(context.scene):
            paragraph(layout, context, "A hosted run was left unfinished.", "INFO")
            row = layout.row(align=True)
            row.operator("ivihumans.recover_take", icon="RECOVER_LAST")
            row.operator("ivihumans.discard_unfinished_take", text="", icon="TRASH")
        self._draw_avatars(context)
        column = settings_column(layout)
        for name in ("seconds", "wait_for", "lockstep", "patience", "most_clients", "port"):
            column.prop(settings, name)
        column.prop(net_settings(context.window_manager), "is_public")

    def _draw_avatars(self, context: bpy.types.Context) -> None:
        count = len(avatar_objects(context.scene))
        self.layout.operator("ivihumans.add_avatar", icon="ADD")
        if count:
            self.layout.label(
                text=f"Avatars for {count} guest{'s' * (count > 1)}", icon="COMMUNITY"
            )
        else:
            paragraph(self.layout, context, "With no avatar, a guest watches or names an agent.")
        if (agent := active_agent(context)) and settings_of(agent).kind == "AGENT":
            self.layout.prop(net_settings(agent), "avatar", text=f"{agent.name} Is an Avatar")

    def _draw_clients(self, context: bpy.types.Context, hosting: Hosting) -> None:
        layout, host = self.layout, hosting.host
        layout.label(text=hosting.server.address, icon="WORLD")
        layout.operator("ivihumans.copy_invitation", icon="COPYDOWN")
        if not host.has_begun:
            waiting = f"Waiting for clients: {host.arrived} of {host.pacing.wait_for} are ready."
            paragraph(layout, context, waiting, "TIME")
        for client in host.clients():
            column, name = layout.column(align=True), client["name"]
            row = column.row()
            row.label(
                text=client_label(client), icon="USER" if client["role"] == "guest" else "SCRIPT"
            )
            row.operator("ivihumans.drop_client", text="", icon="X", emboss=False).client = name
            if control := client["control"]:
                menu = column.operator_menu_enum
                menu("ivihumans.set_client_control", "control", text=control.title()).client = name
        if host.notes:
            paragraph(layout, context, host.notes[-1], "INFO")
