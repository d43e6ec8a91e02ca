"""Ground > Panoramas."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.features.panorama.settings import (
    active_mark,
    active_panorama,
    panorama_settings,
)
from ..base import FoldedPanel, RowList, optional_value, paragraph, settings_column


class IVIHUMANS_UL_panorama_parts(RowList):
    """Its `list_id` is the role of the objects that it lists."""

    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        mark = "MOD_MASK" if item.type == "MESH" else "EMPTY_AXIS"
        symbol = mark if self.list_id == "MARK" else "WORLD"
        layout.prop(item, "name", text="", emboss=False, icon=symbol)

    def filter_items(self, context: Any, data: Any, property: Any) -> Any:
        root, text = active_panorama(context), self.filter_name.lower()
        matches = (
            panorama_settings(obj).role == self.list_id
            and (self.list_id != "MARK" or obj.parent == root)
            and text in obj.name.lower()
            for obj in data.objects
        )
        return [self.bitflag_filter_item * match for match in matches], []


def _list(layout: Any, scene: bpy.types.Scene, role: str) -> Any:
    """Returns the column for the buttons beside it."""
    row, settings, active = layout.row(), panorama_settings(scene), f"active_{role.lower()}"
    row.template_list(
        "IVIHUMANS_UL_panorama_parts", role, scene, "objects", settings, active, rows=2
    )
    return row.column(align=True)


class IVIHUMANS_PT_panoramas(FoldedPanel):
    bl_label = "Panoramas"
    bl_parent_id = "IVIHUMANS_PT_ground"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        layout, root = self.layout, active_panorama(context)
        buttons = _list(layout, context.scene, "PANORAMA")
        buttons.operator("ivihumans.add_panorama", text="", icon="ADD")
        buttons.operator("ivihumans.remove_panorama", text="", icon="REMOVE")
        if not root:
            paragraph(layout, context, "Load a 360° or cylindrical photograph as a set.")
            return
        settings = panorama_settings(root)
        if not settings.image or not settings.image.size[0]:
            paragraph(layout, context, "Its picture is missing. Choose it again.", "ERROR")
            layout.template_ID(settings, "image", open="image.open")
            return
        settings_column(layout).prop(settings, "camera_height_shown", text="Camera Height")
        row = layout.row(align=True)
        row.operator("ivihumans.view_panorama", icon="HIDE_OFF")
        row.operator("ivihumans.use_brush", text="Paint Floor", icon="BRUSH_DATA").kind = "WALK"
        row = layout.row(align=True)
        row.operator("ivihumans.aim_panorama_camera", icon="VIEW_CAMERA")
        row.operator("ivihumans.add_to_tour", icon="LINKED")

        layout.label(text="Objects in the Picture")
        buttons = _list(layout, context.scene, "MARK")
        buttons.operator("ivihumans.remove_panorama_object", text="", icon="REMOVE")
        row = layout.row(align=True)
        row.operator("ivihumans.name_panorama_object", text="Mark Point", icon="EMPTY_AXIS")
        row.operator("ivihumans.outline_panorama_object", text="Mark Outline", icon="MOD_MASK")
        if obj := active_mark(context):
            mark, column = panorama_settings(obj).mark, settings_column(layout)
            optional_value(column, mark, "use_distance", "distance_shown")
            if obj.type == "MESH":
                column.prop(mark, "thickness_shown")


class _PanoramaPanel(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_panoramas"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return active_panorama(context) is not None


class IVIHUMANS_PT_panorama_picture(_PanoramaPanel):
    bl_label = "Picture and Depth"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        settings = panorama_settings(active_panorama(context))
        self.layout.template_ID(settings, "image", open="image.open")
        column = settings_column(self.layout)
        linear = ("near_shown", "near_row", "far_shown", "far_row")
        depth = linear if settings.depth == "LINEAR" else ("radius_shown",)
        for name in ("projection", "span", "horizon", "depth", *depth):
            column.prop(settings, name)


class IVIHUMANS_PT_panorama_light(_PanoramaPanel):
    bl_label = "Light"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        settings = panorama_settings(active_panorama(context))
        column = settings_column(self.layout)
        column.prop(settings, "brightness")
        column.prop(settings, "shadow")
        row = column.row(align=True)
        row.prop(settings, "sun")
        row.operator("ivihumans.pick_panorama_sun", text="", icon="EYEDROPPER")
        angles = column.column(align=True)
        angles.active = settings.sun > 0
        angles.prop(settings, "sun_azimuth")
        angles.prop(settings, "sun_elevation")
