"""`api.start_run`: step a run and guide its agents from a script."""

from collections.abc import Mapping
from dataclasses import replace
from types import TracebackType
from typing import Any, Self

import bpy
import numpy as np

from ....core.actions.action import Setting
from ....core.actions.parameters import TEXT
from ....core.actions.registry import verbs
from ....core.actions.verb import Target, Verb
from ....core.arrays import Array
from ....core.behaviour.directing.orders import AUTHOR, Order, listed
from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.world.clock import STEPS_PER_SECOND
from ...base.arguments import finite
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.properties.verbs import checked_parameters, plain_setting, usual_spread
from ...base.units import position_of
from ..agents.finding import Who, agent_named, member_of
from ..agents.roster import casts, head_of_mix, mix_of
from ..runs.run import Run, live_run
from ..smart_objects.targets import read_curve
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
        seconds: float | None = None,
        parameters: Mapping[str, Any] | None = None,
        partner: Who | None = None,
        after: Who | None = None,
        share: float = 1.0,
        spread: float | None = None,
    ) -> None:
        """Give an order: any verb, "TAKE_OVER" or "HAND_BACK". It takes an agent over until then.

        `target` is an object, a name or a point. `parameters` are the verb's, such as
        `{"hand": "LEFT"}`. The order begins `after` another agent's last order or present action,
        or after the agent's own. A `partner` is the other actor of a joint action.

        With no `seconds`, "WALK" goes in the direction `target` or stops, and "LOOK_AT" keeps only
        the head on its target or frees it.

        Of a crowd, a `share` join in over a `spread` of seconds, and then go on as before.
        """
        scene, known = bpy.context.scene, verbs().get(verb)
        names, given = self._names(agent), dict[str, Setting]()
        if known:
            checked = checked_parameters(known, parameters)
            given = {
                p.name: plain_setting(p, checked[p.name])
                for p in known.parameters
                if p.name in checked
            }
        order = Order(
            names,
            verb,
            self._target(target, known),
            speed,
            text,
            by,
            seconds,
            given,
            partner="" if partner is None else self._name(partner),
            after=() if after is None else self._names(after),
            share=share,
            spread=(usual_spread(known) if known else 0.0) if spread is None else spread,
        )
        words, sound = str(given.get("text", text)), str(given.get("sound", ""))
        if known and TEXT in known.parameters and (words or sound) and seconds is None:
            speaker = member_of(scene, names if isinstance(names, str) else names[0]).source
            order = replace(order, seconds=line_of(speaker, words, sound).seconds)
        if isinstance(names, str) and (fault := self._run.guidance.why_not(self._row(agent), by)):
            raise AuthoringError(fault)
        self.send(order)

    def _name(self, agent: Who) -> str:
        return self._run.simulation.scenario.agents[self._row(agent)].name

    def _names(self, who: Who) -> str | tuple[str, ...]:
        """An agent's, or those of the members of a crowd that are in the run."""
        scene = bpy.context.scene
        if who in self._agents:
            return self._name(who)
        crowds = (obj for obj in markers(scene, "CROWD") if who in (obj, settings_of(obj).title))
        if (crowd := next(crowds, None)) is None:
            return self._name(who)
        entries = mix_of(scene, crowd) if head_of_mix(crowd) == crowd else [crowd]
        ids = {
            each for cast in casts(scene) if cast.source in entries for each in cast.ids.tolist()
        }
        if not (names := [a.name for a in self._run.simulation.scenario.agents if a.id in ids]):
            raise AuthoringError(f"Crowd '{settings_of(crowd).title}' has nobody in this run.")
        return tuple(names)

    def _target(self, target: Any, verb: Verb | None) -> Any:
        """As an order has it: a name that the run knows, or points in metres."""
        scene, situation = bpy.context.scene, self._run.simulation.situation
        if isinstance(target, str):
            titled = (obj for obj in scene.objects if settings_of(obj).title == target)
            target = next(titled, target)
        if isinstance(target, bpy.types.Object):
            if verb and verb.target == Target.CURVE:
                return read_curve(scene, target, f"The order {verb.label}").tolist()
            if settings_of(target).kind == "CROWD":
                return listed(self._names(target))[0]
            if settings_of(target).kind == "NONE" and target.name not in situation.names:
                return position_of(target, self._run.timeline.unit_scale).tolist()
            target = settings_of(target).title
        if isinstance(target, str):
            places = (place.name for place in situation.scenario.key_locations)
            if target not in situation.names and target not in places:
                raise AuthoringError(f"The run has no agent, object or key location '{target}'.")
        if isinstance(target, str | None):
            return target
        shape = (-1, 3) if verb and verb.target == Target.CURVE else (3,)
        return (finite(target, shape, "An order's target") * self._run.timeline.unit_scale).tolist()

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
        """Stop here, and store nothing."""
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
    """Start a run that the script steps, guiding agents and moving objects in between.

    With `from_frame`, all before that frame stays as in the active take.
    """
    return ScriptedRun(Run(bpy.context, seconds, seed, live=True, from_frame=from_frame))


def viewport_run() -> RunControl | None:
    """The run that is going on, for a timer or a handler to guide agents in."""
    run = live_run()
    return RunControl(run) if run else None
