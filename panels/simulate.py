"""The Simulate panel."""

import bpy

from ..ivihumans_addon.blender.properties import settings_of
from ..ivihumans_addon.blender.run import Run, live_run
from ..ivihumans_addon.blender.takes import stored_take
from ..ivihumans_addon.core.problems import AuthoringError
from .base import SidebarPanel, paragraph, settings_column


class IVIHUMANS_PT_simulate(SidebarPanel):
    bl_label = "Simulate"
    bl_order = 6

    def draw(self, context: bpy.types.Context) -> None:
        settings = settings_of(context.scene)
        if run := live_run():
            self._draw_controls(run)
        else:
            row = self.layout.row()
            row.scale_y = 1.4
            row.operator("ivihumans.simulate", icon="PLAY")
            column = settings_column(self.layout)
            column.prop(context.scene, "frame_end", text="End Frame")
            column.prop(settings, "pre_roll")
            column.prop(settings, "seed")
            self._draw_take(context)
        settings_column(self.layout).prop(settings.overlays, "paths", text="Show Paths")

    def _draw_controls(self, run: Run) -> None:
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

    def _draw_take(self, context: bpy.types.Context) -> None:
        try:
            take = stored_take(context.scene)
        except AuthoringError as error:
            paragraph(self.layout, context, str(error), "ERROR")
            return
        if take:
            row = self.layout.row()
            row.label(text=f"Take: {take.seconds:.1f} s, seed {take.seed}", icon="REC")
            row.operator("ivihumans.clear_take", text="", icon="TRASH", emboss=False)


CLASSES = (IVIHUMANS_PT_simulate,)
