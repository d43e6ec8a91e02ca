"""Agents > Acting > Gestures, and the times of its rows and of Speech's."""

from typing import Any

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.base.properties.rows import active_item
from ...ivihumans_addon.blender.base.properties.verbs import lasts
from ...ivihumans_addon.blender.base.timing import timing_of
from ...ivihumans_addon.blender.base.units import timeline
from ...ivihumans_addon.blender.pipeline.agents.roster import active_agent
from ...ivihumans_addon.blender.pipeline.gestures.reading import needs_target
from ...ivihumans_addon.blender.pipeline.gestures.rows import Listed, all_rows
from ...ivihumans_addon.blender.pipeline.gestures.unseen import unseen_notice
from ...ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ...ivihumans_addon.blender.pipeline.runs.takes import readable_take
from ...ivihumans_addon.blender.pipeline.speech.settings import active_line
from ...ivihumans_addon.core.actions.action import Action
from ...ivihumans_addon.core.actions.verb import Target
from ...ivihumans_addon.core.behaviour.gestures.timetable import is_gesture, needs_place, seats
from ..base import RowList, paragraph, settings_column
from ..lists import draw_list, row_buttons
from ..verbs import draw_parameters
from .acting import ActingPanel


def draw_listed(layout: Any, context: Any, row: Listed, alert: bool, icon: str = "NONE") -> None:
    clock, split = timeline(context.scene), layout.split(factor=0.22)
    split.alert = alert
    split.label(text=f"{clock.frame(row.start(clock)):.0f}")
    split.label(text=row.words, icon="LINKED" if row.follows() else icon, translate=False)


def draw_times(column: Any, context: Any, row: Listed) -> None:
    """When it starts, and who of a crowd join in."""
    split, before = column.split(factor=0.4), row.follows()
    split.alignment = "RIGHT"
    split.label(text="Starts")
    menu = "IVIHUMANS_MT_line_after" if row.is_line else "IVIHUMANS_MT_gesture_after"
    split.row().menu(menu, text=f"After {before.words}" if before else "At a Frame")
    column.prop(row.stored, "wait" if before else timing_of(row.stored, timeline(context.scene)))
    if settings_of(row.source).kind == "CROWD":
        column.prop(row.stored, "share")
        if not row.is_line:
            column.prop(row.stored, "spread")


def draw_unseen(layout: Any, context: Any) -> None:
    if (take := readable_take(context.scene)) and (notice := unseen_notice(context.scene, take)):
        paragraph(layout, context, notice, "INFO")


class _AfterMenu(bpy.types.Menu):
    bl_label = "Starts"
    key = ""

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        agent: Any = active_agent(context)
        settings, clock = bake_settings(agent), timeline(context.scene)
        stored = active_item(settings.cues, settings.active_cue)
        own = Listed(agent, stored if self.key == "CUES" else active_line(agent))
        layout.operator("ivihumans.start_after", text="At a Frame").rows = self.key
        rows = sorted(enumerate(all_rows(context.scene)), key=lambda pair: pair[1].source != agent)
        for index, row in rows:
            if own not in row.chain():
                who = "" if row.source == agent else f"{settings_of(row.source).title}: "
                text = f"After {who}{row.words} ({clock.frame(row.start(clock)):.0f})"
                button = layout.operator("ivihumans.start_after", text=text, translate=False)
                button.rows, button.before = self.key, index


class IVIHUMANS_MT_gesture_after(_AfterMenu):
    """Start at a frame, or when another gesture or line ends"""

    key = "CUES"


class IVIHUMANS_MT_line_after(_AfterMenu):
    """Start at a frame, or when another gesture or line ends"""

    key = "LINES"


class IVIHUMANS_UL_cues(RowList):
    def draw_row(self, context: Any, layout: Any, item: Any, index: int) -> None:
        row = Listed(item.id_data, item)
        aimless = needs_target(row.verb) and not row.target and row.point is None
        draw_listed(layout, context, row, aimless or (item.act == "CLIP" and not item.action))


class IVIHUMANS_PT_gestures(ActingPanel):
    bl_label = "Gestures"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        agent = active_agent(context)
        settings = bake_settings(agent)
        buttons = draw_list(layout, settings, "cues", "active_cue", "cues")
        buttons.operator_menu_enum("ivihumans.add_cue", "act", text="", icon="ADD")
        row_buttons(buttons, "CUES")
        if cue := active_item(settings.cues, settings.active_cue):
            self._draw_gesture(layout, context, Listed(agent, cue))
        else:
            paragraph(layout, context, "Add one at the current frame. It shows once baked.")
        draw_unseen(layout, context)

    def _draw_gesture(self, layout: Any, context: Any, row: Listed) -> None:
        cue, verb, column = row.stored, row.verb, settings_column(layout)
        action, bakes = Action(verb.name), is_gesture(verb.name)
        column.prop(cue, "act")
        draw_times(column, context, row)
        optional = cue.act == "CLIP" or (lasts(verb) and not bakes)
        if optional:
            column.prop(cue, "usual_length")
        if not cue.usual_length if optional else bakes and not row.speaks:
            column.prop(cue, "duration")
        if verb.target != Target.NONE:
            line = column.row(align=True)
            if cue.use_point:
                line.column(align=True).prop(cue, "point")
            else:
                line.prop(cue, "target")
            line.prop(cue, "use_point", text="", icon="EMPTY_AXIS")
        if not (bakes and needs_place(action)):
            draw_parameters(column, cue, verb, timed=True)
        elif not seats(action):
            column.row().prop(cue, "hand", expand=True)
            column.prop(cue, "weight")
        if cue.act == "CLIP":
            column.prop(cue, "rig", placeholder="Automatic")
            layout.grid_flow(row_major=True, columns=2, align=True).prop(cue, "parts")
            column = settings_column(layout)
        if bakes:
            column.prop(cue, "priority")
        else:
            paragraph(layout, context, f"Simulate after a change to {verb.label}.")
