"""Story > Scenes, Conversation Units and Lines."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.features.story.settings import story_settings
from ...ivihumans_addon.blender.features.story.unit_settings import active
from ...ivihumans_addon.blender.pipeline.runs.run import live_run
from ..base import SidebarPanel, optional_value, settings_column
from ..lists import remove_cross
from .lists import story_list


class _UnitPanel(SidebarPanel):
    bl_parent_id = "IVIHUMANS_PT_story"
    within: tuple[str, ...] = ()  # the lists whose selected items lead to this panel's list

    @classmethod
    def holder(cls, context: bpy.types.Context) -> Any:
        owner = story_settings(context.scene)
        for noun in cls.within:
            owner = active(owner, noun)
        return owner

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        settings = story_settings(context.scene)
        is_written_here = settings.source == "PANELS" and bool(settings.scenes)
        return is_written_here and not live_run() and cls.holder(context) is not None


class IVIHUMANS_PT_story_scenes(_UnitPanel):
    bl_label = "Scenes"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        if not (scene := story_list(self.layout, self.holder(context), "scene", ordered=True)):
            return
        column = settings_column(self.layout)
        column.prop(scene, "location")
        if scene.location:
            column.prop(scene, "cut")
        column.prop(scene, "camera")
        optional_value(column, scene, "use_stay", "stay")
        column.prop(scene, "next", placeholder="In order")
        _draw_precondition(self.layout, scene, "SCENE_CONDITIONS")


class IVIHUMANS_PT_story_conversations(_UnitPanel):
    bl_label = "Conversation Units"
    bl_order = 20
    within = ("scene",)

    def draw(self, context: bpy.types.Context) -> None:
        if not (
            unit := story_list(self.layout, self.holder(context), "conversation", ordered=True)
        ):
            return
        column = settings_column(self.layout)
        column.prop(unit, "question", placeholder="None")
        if unit.question:
            column.prop(unit, "keywords")
        optional_value(column, unit, "use_stay", "stay")
        if unit.question or unit.conditions:
            column.prop(unit, "next", placeholder="Stay in this one")
            column.prop(unit, "anytime")
        _draw_precondition(self.layout, unit, "CONVERSATION_CONDITIONS")


class IVIHUMANS_PT_story_lines(_UnitPanel):
    bl_label = "Lines"
    bl_order = 30
    within = ("scene", "conversation")

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        if not (line := story_list(layout, self.holder(context), "line", ordered=True)):
            return
        layout.prop(line, "text", text="", placeholder="What is said")
        row = layout.row(align=True)
        row.operator("ivihumans.refer_to_object", icon="RESTRICT_SELECT_OFF")
        row.operator_menu_enum("ivihumans.add_direction", "direction", text="Direction")
        column = settings_column(layout)
        column.prop(line, "speaker")
        column.prop(line, "sound")


def _draw_precondition(layout: Any, unit: Any, rows: str) -> None:
    for index, condition in enumerate(unit.conditions):
        box = layout.box()
        row = box.row(align=True)
        for name in ("alternative", "negated")[0 if index else 1 :]:
            toggle = row.row(align=True)
            toggle.ui_units_x = 1.8
            toggle.prop(condition, name, toggle=True)
        row.prop(condition, "check", text="")
        remove_cross(row, rows, index)
        column = settings_column(box)
        for name in _fields(condition):
            column.prop(condition, name)
    layout.operator("ivihumans.add_row", text="Add Precondition", icon="ADD").rows = rows


def _fields(condition: Any) -> tuple[str, ...]:
    return {
        "SAID": ("words",),
        "PLAYED": ("scene",),
        "AFTER": ("seconds",),
        "PROPERTY": (
            "subject",
            "property_set",
            "relation",
            *["value"] * (condition.relation != "HOLDS"),
        ),
    }.get(condition.check, ("by_viewer", *["who"] * (not condition.by_viewer), "subject"))
