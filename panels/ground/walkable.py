"""The Ground panel: where people may walk, links between floors, and an agent's sizes."""

import bpy

from ...ivihumans_addon.blender.base.markers import active_marker
from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.objects import FOOTINGS, PAINTS
from ...ivihumans_addon.blender.base.window import active_tool
from ...ivihumans_addon.blender.pipeline.ground.building import kept_ground
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ...ivihumans_addon.blender.pipeline.scenery.footings import footing_of
from ...operators.brush import BRUSH_TOOL, draw_brush_options
from ..base import FoldedPanel, paragraph, settings_column
from ..marker_list import marker_list, remove_button


class IVIHUMANS_PT_ground(FoldedPanel):
    bl_label = "Ground"
    bl_order = 2

    def draw(self, context: bpy.types.Context) -> None:
        layout, ground = self.layout, settings_of(context.scene).ground
        if ground.detect:
            row = layout.row()
            row.prop(ground, "detect", text="Detect")
            row.prop(ground, "collection", text="", placeholder="Whole Scene")
        else:
            layout.operator("ivihumans.detect_ground", icon="VIEWZOOM")
        self._draw_footing(context)
        self._draw_brush(context)
        self._draw_network(context)

    def _draw_footing(self, context: bpy.types.Context) -> None:
        obj, row = context.view_layer.objects.active, self.layout.row(align=True)
        footing = footing_of(context.scene, obj) if obj and obj.select_get() else "AUTO"
        if footing == "AUTO":
            row.operator(
                "ivihumans.set_footing", text="Mark Selected Walkable"
            ).footing = "WALKABLE"
            row.operator_menu_enum(
                "ivihumans.set_footing", "footing", text="", icon="DOWNARROW_HLT"
            )
        else:
            label = next(item[1] for item in FOOTINGS if item[0] == footing)
            row.operator_menu_enum("ivihumans.set_footing", "footing", text=f"Selected: {label}")

    def _draw_brush(self, context: bpy.types.Context) -> None:
        in_hand = active_tool(context) == BRUSH_TOOL
        chosen = settings_of(context.scene).brush.kind if in_hand else ""
        header = self.layout.row()
        header.label(text="Brush", icon="BRUSH_DATA")
        header.operator("ivihumans.clear_paint", text="", icon="TRASH", emboss=False)
        grid = self.layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
        for kind, label, *_ in PAINTS:
            grid.operator("ivihumans.use_brush", text=label, depress=kind == chosen).kind = kind
        if in_hand:
            draw_brush_options(settings_column(self.layout), context)

    def _draw_network(self, context: bpy.types.Context) -> None:
        layout, kept = self.layout, kept_ground(context.scene)
        layout.separator()
        row = layout.row(align=True)
        row.operator("ivihumans.build_network", icon="MOD_TRIANGULATE")
        row.operator("ivihumans.probe_path", text="", icon="DRIVER_DISTANCE")
        row.operator("ivihumans.export_network", text="", icon="EXPORT")
        if kept and kept.problem:
            paragraph(layout, context, kept.problem, "ERROR")
        elif kept and kept.built:
            state = "" if kept.is_current(context.scene) or live_run() else " Out of date."
            paragraph(layout, context, kept.built.summary + state)
            if kept.built.probe:
                paragraph(layout, context, kept.built.probe.message, "DRIVER_DISTANCE")


class IVIHUMANS_PT_links(FoldedPanel):
    bl_label = "Links (Escalators, Lifts)"
    bl_parent_id = "IVIHUMANS_PT_ground"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        buttons, obj = marker_list(self.layout, context, "links"), active_marker(context, "LINK")
        buttons.operator_context = "INVOKE_DEFAULT"
        buttons.operator_menu_enum("ivihumans.add_link", "kind", text="", icon="ADD")
        remove_button(buttons, obj is not None)
        if obj:
            link, column = settings_of(obj).link, settings_column(self.layout)
            for name in ("kind", "speed_shown", "dwell")[: 3 if link.kind == "LIFT" else 2]:
                column.prop(link, name)


class IVIHUMANS_PT_ground_settings(FoldedPanel):
    bl_label = "Sizes and Routes"
    bl_parent_id = "IVIHUMANS_PT_ground"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        ground, column = settings_of(context.scene).ground, settings_column(self.layout)
        if not ground.detect:
            column.prop(ground, "collection", text="Detect In")
        for name in ("agent_radius", "agent_height", "max_step"):
            column.prop(ground, f"{name}_shown")
        column.prop(ground, "max_slope")
        column.prop(ground, "cell_size_shown")
        column.separator()
        column.prop(ground, "wall_distance_shown")
        column.prop(ground, "search")
        if ground.search == "BOUNDED":
            column.prop(ground, "bound")
