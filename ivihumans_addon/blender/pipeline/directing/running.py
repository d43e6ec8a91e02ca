"""A run in a script's hands: stepping it, and guiding agents in it."""

from dataclasses import replace
from types import TracebackType
from typing import Any, Self

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.behaviour.directing.orders import AUTHOR, Order
from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.world.clock import STEPS_PER_SECOND
from ...base.arguments import finite
from ..agents.finding import Who, agent_named, member_of
from ..runs.live import live_run
from ..runs.run import Run
from ..speech.lines import line_of


class RunControl:
    """What a script may do in any run, the viewport's too."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._agents: dict[Who, int] = {}

    @property
    def time(self) -> float:
        """Seconds from the scene's first frame."""
        return self._run.simulation.time

    def position(self, agent: Who) -> Array:
        """(3,) where it is now; NaN while it is absent."""
        bodies, row = self._run.simulation.bodies, self._row(agent)
        scale = self._run.timeline.unit_scale if bodies.present[row] else np.nan
        return bodies.position[row] / scale

    def guide(
        self,
        agent: Who,
        verb: str,
        target: Any = None,
        *,
        speed: float | None = None,
        text: str = "",
        by: str = AUTHOR,
    ) -> None:
        """Give an order, which takes the agent over until "HAND_BACK".

        The others are "TAKE_OVER", "WALK" in the direction `target` (or stop, with none),
        "GO_TO", "LOOK_AT", "POINT_AT", "WAVE", "NOD", and "SAY" the `text`.
        """
        row = self._row(agent)
        name = self._run.simulation.scenario.agents[row].name
        if target is not None:
            point = finite(target, (3,), "An order's target") * self._run.timeline.unit_scale
            target = tuple(point.tolist())
        order = Order(name, verb, target, speed, text, by)
        if verb == "SAY":
            line = line_of(member_of(bpy.context.scene, agent).source, text)
            order = replace(order, seconds=line.seconds)
        if fault := self._run.guidance.why_not(row, by):
            raise AuthoringError(fault)
        self.send(order)

    def send(self, message: object) -> None:
        """Any message for the directors, such as an `Order`, or its fields in a dict."""
        self._require_running()
        self._run.send(Order.from_data(message) if isinstance(message, dict) else message)

    def _require_running(self) -> None:
        if live_run() is not self._run:
            raise AuthoringError("That run has ended. Start another.")

    def _row(self, agent: Who) -> int:
        if agent not in self._agents:
            found = agent_named(bpy.context.scene, agent)
            (rows,) = np.nonzero(self._run.simulation.bodies.ids == found.id)
            if not len(rows):
                raise AuthoringError(f"Agent '{found.name}' was added after the run began.")
            self._agents[agent] = int(rows[0])
        return self._agents[agent]


class ScriptedRun(RunControl):
    """Leaving its `with` block runs it to the end, unless by an error, which cancels it."""

    take: Take | None = None  # once it is finished

    def advance(self, seconds: float) -> None:
        """Step on, past any pre-roll or repeated frames first, and at most to the end."""
        self._require_running()
        run, simulation = self._run, self._run.simulation
        steps = round(float(finite(seconds, (), "The time to advance")) * STEPS_PER_SECOND)
        while not simulation.finished and (run.catching_up or steps > 0):
            steps -= not run.catching_up
            run.step(bpy.context)

    def finish(self) -> Take:
        """Stop here, and store the take."""
        self._require_running()
        self._run.close()
        self.take = self._run.keep(bpy.context.scene)
        return self.take

    def cancel(self) -> None:
        self._run.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, _error: BaseException | None, _trace: TracebackType | None
    ) -> None:
        try:
            if kind is None and live_run() is self._run:
                self.advance(self._run.simulation.seconds + 1)
                self.finish()
        finally:
            self.cancel()


def start_run(
    seconds: float | None = None, seed: int | None = None, from_frame: float | None = None
) -> ScriptedRun:
    """A run that the script steps, guiding agents and moving objects in between."""
    return ScriptedRun(Run(bpy.context, seconds, seed, live=True, from_frame=from_frame))


def viewport_run() -> RunControl | None:
    """The run that is going on, for a timer or a handler to guide agents in."""
    run = live_run()
    return RunControl(run) if run else None
