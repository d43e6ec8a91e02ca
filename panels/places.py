"""The Places panel."""

import bpy

from ..ivihumans_addon.blender.base.markers import active_marker
from ..ivihumans_addon.blender.base.properties import settings_of
from .base import FoldedPanel, settings_column
from .marker_list import marker_list, remove_button


class IVIHUMANS_PT_places(FoldedPanel):
    bl_label = "Key Locations"
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        obj = active_marker(context, "KEY_LOCATION")
        buttons = marker_list(self.layout, context, "places")
        buttons.operator("ivihumans.add_key_location", text="", icon="ADD")
        remove_button(buttons, obj is not None)
        if obj is None:
            return
        place, column = settings_of(obj).key_location, settings_column(self.layout)
        column.prop(place, "radius_shown")
        column.prop(place, "exit")
        if not place.exit:
            column.prop(place, "duration")
            column.prop(place, "use_facing")
            if place.use_facing:
                column.prop(obj, "rotation_euler", index=2, text="Facing")
        self.layout.operator("ivihumans.add_candidate", icon="ADD")
