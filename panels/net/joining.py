"""Simulate > Shared World > Join."""

import bpy

from ...ivihumans_addon.blender.features.net.hosting import is_serving
from ...ivihumans_addon.blender.features.net.joining import Visit, current_visit, farewell
from ...ivihumans_addon.blender.features.net.settings import net_settings
from ..base import FoldedPanel, paragraph, settings_column
from .hosting import client_label


class IVIHUMANS_PT_join(FoldedPanel):
    bl_label = "Join"
    bl_parent_id = "IVIHUMANS_PT_shared_world"
    bl_order = 20

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return not is_serving()

    def draw(self, context: bpy.types.Context) -> None:
        if visit := current_visit():
            self._draw_visit(context, visit)
            return
        layout = self.layout
        layout.operator("ivihumans.paste_invitation", icon="PASTEDOWN")
        column = settings_column(layout)
        for name in ("address", "token", "nickname", "agent", "radius"):
            column.prop(net_settings(context.window_manager), name)
        layout.operator("ivihumans.join_world", icon="LINKED")
        if farewell():
            paragraph(layout, context, farewell(), "INFO")

    def _draw_visit(self, context: bpy.types.Context, visit: Visit) -> None:
        layout, client, session = self.layout, visit.client, net_settings(context.window_manager)
        if visit.mirror is None:
            layout.label(text="Receiving the set" if client.name else "Connecting", icon="TIME")
        elif client.agent:
            layout.label(text=f"You play {client.agent}", icon="USER")
            control = client.control.title()
            layout.operator_menu_enum("ivihumans.set_own_control", "control", text=control)
            row = layout.row(align=True)
            row.operator("ivihumans.walk_avatar")
            row.operator("ivihumans.use_as_avatar")
            row = layout.split(factor=0.75, align=True)
            row.prop(session, "line", text="")
            row.operator("ivihumans.say_as_avatar")
            settings_column(layout).prop(session, "radius")
        else:
            layout.label(text="You are watching", icon="HIDE_OFF")
        if visit.remark:
            paragraph(layout, context, visit.remark, "ERROR")
        for other in client.world.company:
            if other["name"] != client.name:
                layout.label(text=client_label(other), icon="COMMUNITY")
        layout.operator("ivihumans.leave_world", icon="UNLINKED")
