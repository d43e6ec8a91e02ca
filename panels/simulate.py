"""The Simulate panel."""

from textwrap import shorten
from weakref import WeakKeyDictionary

import bpy

from ..ivihumans_addon.blender.properties import settings_of
from ..ivihumans_addon.blender.runs.repeating import locked_objects
from ..ivihumans_addon.blender.runs.run import Run, live_run, warnings_in
from ..ivihumans_addon.blender.runs.takes import stored_take
from ..ivihumans_addon.core.problems import AuthoringError
from ..ivihumans_addon.core.take import Take
from ..operators.directing.guiding import guided_name
from .base import SidebarPanel, paragraph, settings_column

_WARNINGS_SHOWN = 6
_warnings: WeakKeyDictionary[Take, list[str]] = WeakKeyDictionary()


class IVIHUMANS_PT_simulate(SidebarPanel):
    bl_label = "Simulate"
    bl_order = 6

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        if run := live_run():
            self._draw_controls(context, run)
        else:
            row = self.layout.row()
            row.scale_y = 1.4
            row.operator("ivihumans.simulate", icon="PLAY")
            self._draw_take(context)
            column = settings_column(self.layout)
            column.prop(context.scene, "frame_end", text="End Frame")
            column.prop(settings, "pre_roll")
            column.prop(settings, "seed")
        settings_column(self.layout).prop(settings.overlays, "paths", text="Show Paths")

    def _draw_controls(self, context: bpy.types.Context, run: Run) -> None:
        row, simulation = self.layout.row(align=True), run.simulation
        row.scale_y = 1.4
        for command, text, icon in (
            ("PAUSE", "Play" if run.paused else "Pause", "PLAY" if run.paused else "PAUSE"),
            ("STEP", "", "FRAME_NEXT"),
            ("FINISH", "Finish", "CHECKMARK"),
            ("CANCEL", "", "X"),
        ):
            row.operator("ivihumans.control_simulation", text=text, icon=icon).command = command
        where = "Pre-roll" if simulation.time < 0 else f"Frame {run.frame:.0f}"
        self.layout.progress(text=where, factor=simulation.steps_done / simulation.step_count)
        self._draw_guiding()
        self._draw_warnings(context, run.warnings)

    def _draw_guiding(self) -> None:
        if name := guided_name():
            text = f"Hand Back {name}"
            self.layout.operator("ivihumans.hand_back", text=text, icon="USER", depress=True)
        else:
            self.layout.operator("ivihumans.guide_agent", icon="USER")

    def _draw_take(self, context: bpy.types.Context) -> None:
        scene, layout = context.scene, self.layout
        try:
            take = stored_take(scene)
        except AuthoringError as error:
            paragraph(layout, context, str(error), "ERROR")
            return
        if take is None:
            return
        text = f"Again from Frame {scene.frame_current}"
        layout.operator(
            "ivihumans.simulate", text=text, icon="FILE_REFRESH"
        ).from_current_frame = True
        if take not in _warnings:
            _warnings[take] = warnings_in(take.events)
        self._draw_warnings(context, _warnings[take])
        settings = settings_of(scene)
        name = settings.takes[settings.active_take].name
        layout.label(text=f"{name}: {take.seconds:.1f} s, seed {take.seed}", icon="REC")
        if locked := [settings_of(obj).title for obj in locked_objects(scene)]:
            paragraph(layout, context, shorten(", ".join(locked), 80), "LOCKED")

    def _draw_warnings(self, context: bpy.types.Context, warnings: list[str]) -> None:
        for warning in warnings[:_WARNINGS_SHOWN]:
            paragraph(self.layout, context, warning, "ERROR")
        if len(warnings) > _WARNINGS_SHOWN:
            self.layout.label(text=f"and {len(warnings) - _WARNINGS_SHOWN} more", icon="BLANK1")


CLASSES = (IVIHUMANS_PT_simulate,)
