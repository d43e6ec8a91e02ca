"""The Simulate panel, and the buttons of a run."""

from contextlib import suppress
from textwrap import shorten
from typing import Any
from weakref import WeakKeyDictionary

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.runs.repeating import locked_objects
from ...ivihumans_addon.blender.pipeline.runs.run import Run, live_run, warnings_in
from ...ivihumans_addon.blender.pipeline.runs.staleness_cache import awaits_comparing, stale_notice
from ...ivihumans_addon.blender.pipeline.runs.takes import stored_take
from ...ivihumans_addon.core.problems import AuthoringError
from ...ivihumans_addon.core.take import Take
from ...operators.directing.guiding import guided_name
from ..agents.gestures import draw_unseen
from ..base import FoldedPanel, big_row, notices, paragraph, settings_column

_warnings: WeakKeyDictionary[Take, list[str]] = WeakKeyDictionary()


class IVIHUMANS_PT_simulate(FoldedPanel):
    bl_label = "Simulate"
    bl_order = 6

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        if run := live_run():
            draw_run(layout, run)
            notices(layout, context, run.warnings)
            return
        big_row(layout).operator("ivihumans.simulate", icon="PLAY")
        _draw_take(layout, context)
        column = settings_column(layout)
        column.prop(context.scene, "frame_end", text="End Frame")
        column.prop(settings, "pre_roll")
        column.prop(settings, "seed")


def draw_run(layout: Any, run: Run) -> None:
    row, simulation = big_row(layout), run.simulation
    for command, text, icon in (
        ("PAUSE", "Play" if run.paused else "Pause", "PLAY" if run.paused else "PAUSE"),
        ("STEP", "", "FRAME_NEXT"),
        ("FINISH", "Finish", "CHECKMARK"),
        ("CANCEL", "", "X"),
    ):
        row.operator("ivihumans.control_simulation", text=text, icon=icon).command = command
    if name := guided_name():
        layout.operator("ivihumans.hand_back", text=f"Hand Back {name}", icon="USER", depress=True)
    else:
        layout.operator("ivihumans.guide_agent", icon="USER")
    where = "Pre-roll" if simulation.time < 0 else f"Frame {run.frame:.0f}"
    layout.progress(text=where, factor=simulation.steps_done / simulation.step_count)


def take_warnings(scene: bpy.types.Scene) -> list[str]:
    """What went wrong in the active take, or that it is out of date, or cannot be read."""
    try:
        take = stored_take(scene)
    except AuthoringError as error:
        return [str(error)]
    if take and take not in _warnings:
        _warnings[take] = warnings_in(take.events)
    if take and (notice := stale_notice(scene)):
        return [notice, *_warnings[take]]
    return _warnings[take] if take else []


def _draw_take(layout: Any, context: bpy.types.Context) -> None:
    scene, take = context.scene, None
    notices(layout, context, take_warnings(scene))
    with suppress(AuthoringError):
        take = stored_take(scene)
    if take is None:
        return
    draw_unseen(layout, context)
    if awaits_comparing(scene):
        layout.operator("ivihumans.compare_take", icon="QUESTION")
    text = f"Simulate from Frame {scene.frame_current}"
    layout.operator("ivihumans.simulate", text=text, icon="FILE_REFRESH").from_current_frame = True
    name = settings_of(scene).takes[settings_of(scene).active_take].name
    layout.label(text=f"{name}: {take.seconds:.1f} s, seed {take.seed}", icon="REC")
    if locked := [settings_of(obj).title for obj in locked_objects(scene)]:
        paragraph(layout, context, shorten(", ".join(locked), 80), "LOCKED")


class SimulatePanel(FoldedPanel):
    bl_parent_id = "IVIHUMANS_PT_simulate"
