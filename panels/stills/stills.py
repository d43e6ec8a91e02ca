"""The Stills panel: posed people by brush, for the camera, or from a take."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.stamps import POSED
from ...ivihumans_addon.blender.features.stills.settings import still_settings, stills_settings
from ...ivihumans_addon.blender.pipeline.agents.look_settings import look_settings
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...operators.sliced import work_in_progress
from ..agents.look import draw_traits
from ..base import FoldedPanel, SidebarPanel, big_row, paragraph, settings_column


class IVIHUMANS_PT_stills(FoldedPanel):
    bl_label = "Stills"
    bl_order = 8

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        usual = stills_settings(context.scene)
        if progress := work_in_progress():
            layout.progress(text=progress[0], factor=progress[1])
        big_row(layout).operator("ivihumans.use_people_brush", icon="BRUSH_DATA")
        column = settings_column(layout)
        for name in ("fill", "spacing_shown", "like", "cast"):
            column.prop(usual, name)

        row = big_row(layout)
        row.operator("ivihumans.compose_for_camera", icon="CAMERA_DATA")
        row.operator("ivihumans.compose_for_camera", text="", icon="FILE_REFRESH").anew = True
        settings_column(layout).prop(usual, "count")
        layout.operator("ivihumans.keep_in_view", icon="HIDE_OFF")
        if kept := [each.object.name for each in usual.kept if each.object]:
            more = f" and {len(kept) - 4} more" * (len(kept) > 4)
            paragraph(layout, context, f"In view: {', '.join(kept[:4])}{more}")

        row = big_row(layout)
        row.operator("ivihumans.freeze", icon="FREEZE")
        if usual.frozen:
            row.operator("ivihumans.unfreeze")


class _PersonPanel(SidebarPanel):
    bl_parent_id = "IVIHUMANS_PT_stills"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.active_object is not None and POSED in context.active_object


class IVIHUMANS_PT_posed_person(_PersonPanel):
    bl_label = "Person"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        own = still_settings(context.active_object)
        stance, doing = (
            layout.enum_item_name(own, n, getattr(own, n)) for n in ("stance", "doing")
        )
        row = layout.row(align=True)
        row.operator_menu_enum("ivihumans.set_stance", "stance", text=stance)
        row.operator_menu_enum("ivihumans.set_doing", "activity", text=doing)
        row = layout.row(align=True)
        row.operator("ivihumans.repose_people", text="Re-pose", icon="ARMATURE_DATA")
        row.operator("ivihumans.swap_people", text="Swap", icon="COMMUNITY")


class IVIHUMANS_PT_posed_look(_PersonPanel):
    bl_label = "Look"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        person: Any = context.active_object
        layout.operator("ivihumans.apply_look", icon="CHECKMARK")
        column = settings_column(layout)
        column.prop(bake_settings(person), "rig")
        column.prop(bake_settings(person), "cast")
        column.prop(bake_settings(person), "mood")
        column.prop(look_settings(person), "kind")
        draw_traits(layout, column, person)
