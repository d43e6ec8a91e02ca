"""Story > Audience and Planning."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.features.story.reading import has_story
from ...ivihumans_addon.blender.features.story.settings import story_settings
from ..base import FoldedPanel, settings_column
from .lists import story_list


class _SetupPanel(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_story"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return has_story(context.scene)


class IVIHUMANS_PT_story_audience(_SetupPanel):
    bl_label = "Audience"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        settings, column = story_settings(context.scene), settings_column(self.layout)
        column.prop(settings, "viewer", placeholder="The camera")
        self.layout.label(text="Listeners")
        story_list(self.layout, settings, "listener")
        self.layout.label(text="Timed Questions")
        story_list(self.layout, settings, "question")


class IVIHUMANS_PT_story_planning(_SetupPanel):
    bl_label = "Planning"
    bl_order = 50

    def draw(self, context: bpy.types.Context) -> None:
        settings, column = story_settings(context.scene), settings_column(self.layout)
        column.prop(settings.planning, "enabled")
        column.prop(settings, "show_plan")
        obj = context.view_layer.objects.active
        if obj and settings_of(obj).kind == "NONE":
            self.layout.label(text=obj.name, icon="OBJECT_DATA", translate=False)
            showing, column = story_settings(obj), settings_column(self.layout)
            column.prop(showing, "front")
            if showing.front != "ANY":
                column.prop(showing, "spread")
        self.layout.label(text="Keep Away From")
        story_list(self.layout, settings, "hazard")


class IVIHUMANS_PT_story_activation(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_story_planning"
    bl_label = "Activation"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        planning = story_settings(context.scene).planning
        layout.operator_menu_enum("ivihumans.set_planning_preset", "preset", icon="PRESET")
        for band in ("introduction", "detail"):
            layout.label(text=band.title())
            layout.row(align=True).prop(planning, band, text="")
        column = settings_column(layout)
        for name in ("stand_off", "least_radius", "easy_walk", "longest_walk"):
            column.prop(planning, f"{name}_shown")
        for name in ("alpha", "decay"):
            column.prop(planning, name, slider=True)
        for name in ("look_ahead", "candidates", "breaks_ties", "stages"):
            column.prop(planning, name)
