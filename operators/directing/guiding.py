"""Walking an agent by keys and clicks during a run."""

from typing import Any

import bpy
import numpy as np

from ...ivihumans_addon.blender.base.drawing import redraw_viewports
from ...ivihumans_addon.blender.base.lifetimes import OPEN_FILE, Slot
from ...ivihumans_addon.blender.pipeline.directing.finding import active_member
from ...ivihumans_addon.blender.pipeline.runs.run import Run, live_run
from ...ivihumans_addon.core.arrays import Array
from ...ivihumans_addon.core.behaviour.directing.orders import AUTHOR, Order
from ...ivihumans_addon.core.problems import AuthoringError
from ..aiming import nearest_to_mouse
from ..simulate import show_help
from .steering import KEYS, Point, Steering

_NEAR = 60  # pixels
_HELP = f"{KEYS}      Tab: hand back      Space: play or pause      Enter: finish here"

# The run and the agent that the author is guiding. Emptying it hands the agent back.
_guided = OPEN_FILE.own(Slot[tuple[Run, int] | None](None))


def guided_name() -> str | None:
    if not _guided.value or _guided.value[0] is not live_run():
        return None
    return _guided.value[0].simulation.scenario.agents[_guided.value[1]].name


class IVIHUMANS_OT_guide_agent(Steering):
    """Walk the active agent yourself, by keys or clicks. Tab takes the one under the mouse"""

    bl_idname = "ivihumans.guide_agent"
    bl_label = "Take Over"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Start a simulation, and take over one agent at a time")
        return live_run() is not None and guided_name() is None

    def run(self, context: bpy.types.Context) -> None:
        raise AuthoringError("This needs the keyboard. A script calls api.viewport_run().guide.")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        run = live_run()
        assert run
        try:
            agent = self._choose(context, event, run)
        except AuthoringError as error:
            self.report({"WARNING"}, str(error))
            return {"CANCELLED"}
        self._hold = (run, agent)
        _guided.value = self._hold
        self._name = run.simulation.scenario.agents[agent].name
        self.order("TAKE_OVER")
        return self.begin(context, f"Guiding {self._name}      {_HELP}")

    def _choose(self, context: Any, event: Any, run: Run) -> int:
        bodies = run.simulation.bodies
        middles = np.where(bodies.present[:, None], (bodies.position + bodies.eyes) / 2, np.nan)
        agent = nearest_to_mouse(context, event, middles / run.timeline.unit_scale, _NEAR)
        if agent is None:
            active = active_member(context).agent
            if active.id not in bodies.ids:
                raise AuthoringError(f"Agent '{active.name}' was added after the run began.")
            agent = int(np.argmax(bodies.ids == active.id))
        if fault := run.guidance.why_not(agent, AUTHOR):
            raise AuthoringError(fault)
        return agent

    def order(self, verb: str, target: Point | None = None, speed: float | None = None) -> None:
        self._hold[0].send(Order(self._name, verb, target, speed))

    def feet(self) -> Array | None:
        run, agent = self._hold
        lasts = live_run() is run and _guided.value == self._hold
        return run.simulation.bodies.position[agent] if lasts else None

    def cancel(self, context: bpy.types.Context) -> None:
        super().cancel(context)
        if _guided.value == self._hold:
            hand_back(context)


def hand_back(context: bpy.types.Context) -> None:
    if (name := guided_name()) and _guided.value:
        _guided.value[0].send(Order(name, "HAND_BACK"))
        show_help(context)
    _guided.clear()
    redraw_viewports()


class IVIHUMANS_OT_hand_back(bpy.types.Operator):
    """Let the guided agent go on with what it was doing (Tab)"""

    bl_idname = "ivihumans.hand_back"
    bl_label = "Hand Back"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return guided_name() is not None

    def execute(self, context: bpy.types.Context) -> set[Any]:
        hand_back(context)
        return {"FINISHED"}
