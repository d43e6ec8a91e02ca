"""Simulating in the viewport."""

from time import perf_counter
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ..ivihumans_addon.blender.base.drawing import redraw_viewports
from ..ivihumans_addon.blender.base.lifetimes import OPEN_FILE
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.blender.pipeline.runs.run import Run, live_run, simulate
from ..ivihumans_addon.blender.pipeline.senses.live import pace_rays
from ..ivihumans_addon.core.problems import AuthoringError
from ..ivihumans_addon.core.take import Take
from ..ivihumans_addon.core.world.clock import STEP
from .aiming import viewport_under
from .base import IdleCommand
from .keys import holds_ctrl
from .waiting import after_compiling

_LONGEST_TICK = 0.08  # seconds of stepping between two redraws
_KEYS = {"SPACE": "PAUSE", "RIGHT_ARROW": "STEP", "RET": "FINISH", "ESC": "CANCEL"}
_HELP = (
    "Space: play or pause      Right Arrow: step      Tab: take over an agent      "
    "Enter: finish here      Esc: cancel"
)

# From the panel's buttons to the modal operator.
_commands: list[str] = OPEN_FILE.own([])


def show_help(context: bpy.types.Context) -> None:
    show_status(context, _HELP)


@after_compiling
class IVIHUMANS_OT_simulate(IdleCommand):
    """Play the scene's frames and record a take. The viewport stays yours meanwhile"""

    bl_idname = "ivihumans.simulate"
    bl_label = "Simulate"
    bl_options = {"UNDO"}

    from_current_frame: BoolProperty(
        name="From Current Frame",
        description="Simulate again from the current frame. All before it stays as in the take",
        options={"SKIP_SAVE"},
    )
    seconds: FloatProperty(
        name="Seconds",
        description="How long to simulate, or 0 for the scene's frames",
        min=0.0,
        options={"SKIP_SAVE", "HIDDEN"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        again = properties.bl_rna.properties["from_current_frame"].description
        return again if properties.from_current_frame else ""

    def run(self, context: bpy.types.Context) -> str:
        first = self._first_frame(context)
        return _summary(simulate(context, self.seconds or None, None, None, first))

    def _first_frame(self, context: bpy.types.Context) -> int | None:
        return context.scene.frame_current if self.from_current_frame else None

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if bpy.app.background or not (window := context.window):
            return self.execute(context)
        if window.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        window.cursor_set("WAIT")
        try:
            first = self._first_frame(context)
            self._run = Run(context, self.seconds or None, live=True, from_frame=first)
        except AuthoringError as error:
            return self.refuse(error)
        finally:
            window.cursor_set("DEFAULT")
        _commands.clear()
        self._owed, self._clock = 0.0, perf_counter()
        self._timer = context.window_manager.event_timer_add(STEP / 2, window=context.window)
        show_help(context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if live_run() is not self._run or context.scene.session_uid != self._run.scene_uid:
            self.report({"WARNING"}, "The simulation was cancelled, and no take was recorded.")
            self.cancel(context)
            return {"CANCELLED"}
        plain = not (holds_ctrl(event) or event.shift or event.alt)
        if event.type == "TAB" and plain and viewport_under(context, event):
            guide: Any = getattr(bpy.ops, "ivihumans").guide_agent  # noqa: B009
            if event.value == "PRESS" and not event.is_repeat and guide.poll():
                guide("INVOKE_DEFAULT")
            return {"RUNNING_MODAL"}
        is_ours = event.type in _KEYS and event.value == "PRESS" and plain
        if is_ours:
            _commands.append(_KEYS[event.type])
        if not _commands and event.type != "TIMER":
            return {"PASS_THROUGH"}
        try:
            outcome = self._advance(context)
        except AuthoringError as error:
            self.cancel(context)
            return self.refuse(error)
        except BaseException:
            self.cancel(context)
            raise
        return outcome or ({"RUNNING_MODAL"} if is_ours else {"PASS_THROUGH"})

    def _advance(self, context: bpy.types.Context) -> set[str] | None:
        run, command = self._run, _commands.pop(0) if _commands else ""
        if command == "CANCEL":
            self.cancel(context)
            return {"CANCELLED"}
        if command in ("PAUSE", "STEP"):
            run.paused = command == "STEP" or not run.paused
            redraw_viewports()
        now = perf_counter()
        elapsed, self._clock = now - self._clock, now
        # A slow scene falls behind the clock; it does not try to catch up.
        self._owed = STEP * (command == "STEP") if run.paused else min(self._owed + elapsed, 0.25)
        if self._tick(context, now):
            run.last_tick_seconds = perf_counter() - now
            pace_rays(context.scene, run.simulation.minds, run.last_tick_seconds)
            redraw_viewports()
        if command == "FINISH" or run.simulation.finished:
            self.cancel(context)
            self.report({"INFO"}, _summary(run.keep(context.scene)))
            return {"FINISHED"}
        return None

    def _tick(self, context: bpy.types.Context, since: float) -> bool:
        """Step as far as is owed, and hurry while catching up. Returns whether it stepped."""
        run, simulation = self._run, self._run.simulation
        before = simulation.steps_done
        while self._owed >= STEP or (run.catching_up and not run.paused):
            if simulation.finished or perf_counter() - since > _LONGEST_TICK or not run.may_step():
                break
            run.step(context)
            self._owed = max(self._owed - STEP, 0.0)
        return simulation.steps_done > before

    def cancel(self, context: bpy.types.Context) -> None:
        self._run.close()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            self._timer = None
        show_status(context, None)
        redraw_viewports()


def _summary(take: Take) -> str:
    return f"Recorded a take of {take.seconds:.1f} s. Bake it to render."


class IVIHUMANS_OT_control_simulation(bpy.types.Operator):
    """Control the running simulation"""

    bl_idname = "ivihumans.control_simulation"
    bl_label = "Control Simulation"

    command: EnumProperty(
        name="Command",
        description="What to do",
        items=[
            ("PAUSE", "Play or Pause", "Stop time, or let it run (Space)"),
            ("STEP", "Step", "Pause, and advance by one step (Right Arrow)"),
            ("FINISH", "Finish", "Stop here and keep the take (Enter)"),
            ("CANCEL", "Cancel", "Stop and leave the scene as it was (Esc)"),
        ],
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live_run() is not None

    def execute(self, context: bpy.types.Context) -> set[Any]:
        _commands.append(self.command)
        return {"FINISHED"}
