"""The popover with the switches of all that is drawn over the viewport."""

import bpy

from ..ivihumans_addon.blender.base.properties import settings_of
from ..ivihumans_addon.blender.base.properties.senses import sense_settings


class IVIHUMANS_PT_overlays(bpy.types.Panel):
    """Choose what IViHumans draws over the viewport"""

    bl_label = "Overlays"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.label(text="Overlays")
        for name in ("ground", "paint", "network", "places", "agents", "paths"):
            column.prop(settings_of(context.scene).overlays, name)
        for name in ("show_view", "show_attention"):
            column.prop(sense_settings(context.scene), name)
