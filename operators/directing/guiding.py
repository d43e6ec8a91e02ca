"""Walking an agent by keys and clicks during a run."""

from typing import Any

import bpy
import numpy as np

from ...ivihumans_addon.blender.directing.cast import active_member
from ...ivihumans_addon.blender.drawing import Layer, draw_lines, redraw_viewports, ring, segments
from ...ivihumans_addon.blender.run import Run, live_run
from ...ivihumans_addon.core.behaviour.directing.orders import AUTHOR, Order
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Action
from ..pointing import floor_under_mouse, viewport_under
from ..simulate import show_help
from .aiming import main_region, nearest_to_mouse

_WAYS = {"W": (0, 1), "A": (-1, 0), "S": (0, -1), "D": (1, 0)}  # right, and ahead
_GESTURES = {"E": "WAVE", "Q": "NOD"}
_RUNNING = 3.2  # m/s
_NEAR = 60  # pixels
_HELP = (
    "W A S D: walk      Click: go there      Shift: run      Ctrl Click: point      E: wave      "
    "Q: nod      Tab: hand back      Space: play or pause      Enter: finish here"
)

# The run and the agent that the author is guiding. Emptying it hands the agent back.
_guided: list[tuple[Run, int]] = []


def guided_name() -> str | None:
    if not _guided or _guided[0][0] is not live_run():
        return None
    return _guided[0][0].simulation.scenario.agents[_guided[0][1]].name


class IVIHUMANS_OT_guide_agent(Action):
    """Walk the active agent yourself, by keys or clicks. Tab takes the one under the mouse"""

    bl_idname = "ivihumans.guide_agent"
    bl_label = "Take Over"
    bl_options = set()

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
        _guided[:] = [self._hold]
        self._keys: set[str] = set()
        self._walking: Order | None = None
        self._name = run.simulation.scenario.agents[agent].name
        run.send(Order(self._name, "TAKE_OVER"))
        self._layer = Layer(self._draw)
        self._layer.show()
        context.workspace.status_text_set(f"Guiding {self._name}      {_HELP}")
        context.window_manager.modal_handler_add(self)
        redraw_viewports()
        return {"RUNNING_MODAL"}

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

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        run, pressed = self._hold[0], event.value == "PRESS"
        if live_run() is not run or self._hold not in _guided:
            self.cancel(context)
            return {"CANCELLED", "PASS_THROUGH"}
        if event.type in ("TAB", "ESC") and pressed:
            self.cancel(context)
            return {"FINISHED"}
        area = viewport_under(context, event)
        ours = False
        if event.type == "WINDOW_DEACTIVATE":
            self._keys.clear()
        elif event.type in _WAYS and event.value == "RELEASE":
            self._keys.discard(event.type)
        elif area and pressed and not event.alt:
            ours = self._press(context, event, area)
        self._steer(event)
        return {"RUNNING_MODAL"} if ours else {"PASS_THROUGH"}

    def _press(self, context: Any, event: Any, area: Any) -> bool:
        run = self._hold[0]
        if event.type == "LEFTMOUSE":
            if (floor := floor_under_mouse(context, event)) is not None:
                point = tuple((floor * run.timeline.unit_scale).tolist())
                verb = "POINT_AT" if event.ctrl else "GO_TO"
                run.send(Order(self._name, verb, point, _RUNNING if event.shift else None))
        elif event.type in _WAYS and not event.ctrl:
            self._keys.add(event.type)
            self._area = area
        elif event.type in _GESTURES and not event.ctrl:
            if not event.is_repeat:
                run.send(Order(self._name, _GESTURES[event.type]))
        else:
            return False
        return True

    def _steer(self, event: Any) -> None:
        """Ahead is up the screen, however the view is turned."""
        order = None
        if self._keys:
            right, ahead = np.sum([_WAYS[key] for key in self._keys], axis=0)
            x, y, _ = main_region(self._area).data.view_matrix[0].xyz
            way = (float(right * x - ahead * y), float(right * y + ahead * x), 0.0)
            order = Order(self._name, "WALK", way, _RUNNING if event.shift else None)
        if order != self._walking:
            self._walking = order
            self._hold[0].send(order or Order(self._name, "WALK"))

    def _draw(self, context: bpy.types.Context) -> None:
        run, agent = self._hold
        feet = run.simulation.bodies.position[agent] + (0, 0, 0.04)
        circle = segments(ring(feet, 0.45)) / run.timeline.unit_scale
        draw_lines(circle, (1.0, 0.7, 0.2, 1), 3.0, through=True)

    def cancel(self, context: bpy.types.Context) -> None:
        self._layer.hide()
        if self._hold in _guided:
            hand_back(context)


def hand_back(context: bpy.types.Context) -> None:
    if name := guided_name():
        _guided[0][0].send(Order(name, "HAND_BACK"))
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


CLASSES = (IVIHUMANS_OT_guide_agent, IVIHUMANS_OT_hand_back)
