"""A simulation of the current scene, fed with how the scene changes as it goes."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from math import floor, inf
from time import perf_counter
from typing import Any

import bpy

from ....core.actions.situation import MakeDirector
from ....core.behaviour.directing.guidance import Guidance
from ....core.behaviour.directing.passing import Passers
from ....core.behaviour.directing.replay import WAKING, Dragged
from ....core.problems import AuthoringError
from ....core.rewinding import Rewinder
from ....core.simulation import Simulation
from ....core.take import Take
from ....core.take.past import Past
from ....core.take.splicing import spliced
from ....core.take.spool import Spool
from ....core.world.events import Event
from ....core.world.scenery import Footing
from ....core.world.stage import NO_INPUTS, Inputs
from ...base.arguments import check_ranges
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.properties import settings_of
from ...base.properties.scenes import SceneSettings
from ...base.units import scene_seconds, timeline
from ...base.versions import claim
from ..agents.roster import settle_ids
from ..feature import features
from ..gestures.reading import with_whole_things
from ..ground.building import scene_ground
from ..scenery.animated import has_physics
from ..scenery.movers import Movers
from ..senses.casters import make_caster
from ..senses.reading import PropertyWatch
from .drags import Drags
from .late_gestures import with_steps_again
from .locks import in_this_set
from .opening import Opening, read_opening, stage_scene
from .repeating import read_repeat
from .resuming import (
    Makings,
    Resumption,
    gives,
    is_on_track,
    keep_checkpoints,
    resumption,
    set_since,
)
from .set_aside import noted, put_back, showing
from .staleness import changed_parts, note_sources, sources_of
from .takes import store_take

_live = OPEN_FILE.own(Slot["Run | None"](None))


def live_run() -> "Run | None":
    return _live.value


def require_idle() -> None:
    if live_run():
        raise AuthoringError("A simulation is running in the viewport. Finish or cancel it.")


def warnings_in(events: Iterable[Event]) -> list[str]:
    """The mistakes that a run went on despite."""
    return list(dict.fromkeys(event.subject for event in events if event.kind == "problem"))


class Run:
    """Closing it puts back all that it changed in the scene. Only `keep` stores anything."""

    def __init__(
        self,
        context: bpy.types.Context,
        seconds: float | None = None,
        seed: int | None = None,
        *,
        live: bool = False,
        from_frame: float | None = None,
    ) -> None:
        """`seconds` and `seed` default to the scene's. A `live` run heeds the author's edits.

        Up to `from_frame` it is the active take, which locked agents repeat throughout.
        """
        scene = context.scene
        require_idle()
        if seed is not None:
            check_ranges(SceneSettings, "The simulation", seed=seed)
        claim(scene)
        self.live, self.paused, self.last_tick_seconds = live, False, 0.0
        # Whoever steps the run asks this first. A server has it wait for its clients.
        self.may_step: Callable[[], bool] = lambda: True
        self.spool: Spool | None = None
        self.scene_uid, self.timeline = scene.session_uid, timeline(scene)
        seconds = scene_seconds(scene) if seconds is None else seconds
        seed = int(settings_of(scene).seed) if seed is None else seed
        for feature in features() if from_frame is None else ():
            feature.prepare(context)
        self._repeat = read_repeat(scene, from_frame, seconds)
        with ExitStack() as stack:
            self._cleanup = stack
            put_back()  # what a file that was autosaved during a run still hides
            before = showing(context) if live else {}
            self._plays = stage_scene(context, stack)
            self._start(context, seconds, seed)
            if live:
                stack.enter_context(noted(context, before))
            self._cleanup = stack.pop_all()
        if live:
            self._go_live()

    def _start(self, context: bpy.types.Context, seconds: float, seed: int) -> None:
        start = perf_counter()
        opening = read_opening(context, self._repeat)
        self.reading, self._sources = opening.reading, sources_of(context, opening, seconds)
        self._physics = has_physics(context.scene)
        if not self._physics:
            self._sources["reading_seconds"] = perf_counter() - start
        changed = self._repeat.take and changed_parts(context, opening, self._sources)
        since = self._sources["set_since"] = set_since(context.scene, self._repeat, changed)
        self._repeat = in_this_set(context, self._repeat, opening, changed)
        self._repeat = replace(self._repeat, memories_hold=since < self._repeat.cut - WAKING)
        self._makings, self._messages = Makings.of(context, opening), list[object]()
        self._warnings, self._events_read = list[str](), 0
        self._follow_scene(context)
        if changed == set() and (
            exact := resumption(context, opening, self._repeat, seconds, seed, self.live)
        ):
            if self._resume(context, opening, exact, seconds, seed):
                return
            self._drags.put_back(context.scene)
            context.scene.frame_set(context.scene.frame_start)
            self._follow_scene(context)
        self._begin(context, opening, seconds, seed, self._repeat.past(opening.scenario, seconds))

    def _resume(
        self,
        context: bpy.types.Context,
        opening: Opening,
        exact: Resumption,
        seconds: float,
        seed: int,
    ) -> bool:
        """Returns whether its steps up to the frame gave the take."""
        take = self._repeat.take
        assert take is not None
        if exact.rewinder:
            self._rewinder, self.simulation = exact.rewinder, exact.rewinder.simulation
            for inputs in exact.inputs:
                self._read_scene(context)  # which keeps it in step
                self._rewinder.step(inputs)
            self._sources["undirected"] = exact.undirected
        else:
            self._begin(context, opening, seconds, seed, None)
            while self.simulation.steps_done < exact.step and is_on_track(self.simulation, take):
                self.step(context)
        if not (resumed := gives(self.simulation, take)) or not exact.rewinder:
            return resumed
        self._join(context, opening)
        return True

    def _begin(
        self,
        context: bpy.types.Context,
        opening: Opening,
        seconds: float,
        seed: int,
        past: Past | None,
    ) -> None:
        reading = opening.reading
        scenario = with_whole_things(context.scene, reading, opening.scenario)
        self.simulation = Simulation(
            scenario,
            seconds,
            seed,
            make_caster=lambda stage: make_caster(context, reading, scenario, stage),
            ground=scene_ground(context.scene).ground,
            directors=[*opening.directors, *self._own_directors()],
            past=past,
        )
        self.simulation.events += [Event(0.0, "", "problem", p) for p in self._repeat.problems]
        self._rewinder, self._sources["undirected"] = Rewinder(self.simulation), past is None
        if any(feature.is_live() for feature in opening.features):
            self._rewinder.forget()
            self._sources["undirected"] = False
        self._join(context, opening)

    def _join(self, context: bpy.types.Context, opening: Opening) -> None:
        self.guidance = next(d for d in self.simulation.directors if isinstance(d, Guidance))
        self._watchers = list(filter(None, (f.watcher(context, self) for f in opening.features)))

    def _own_directors(self) -> list[MakeDirector]:
        pieces, directors = self.reading.scenery.pieces, list[MakeDirector]()
        if passers := {p.thing for p in pieces if p.animated and p.footing != Footing.PASSABLE}:
            directors.append(partial(Passers, things=sorted(passers)))
        return [*directors, Guidance]

    def _follow_scene(self, context: bpy.types.Context) -> None:
        """From its first frame on."""
        scene, reading, repeat = context.scene, self.reading, self._repeat
        self._movers, self._properties = Movers(context, reading), PropertyWatch(context, reading)
        self._plays |= self._properties.animated or any(p.animated for p in reading.scenery.pieces)
        self._drags = Drags(scene, reading, repeat.take, inf if repeat.locked else repeat.cut)
        self._cleanup.callback(self._drags.put_back, scene)
        self._edited = self.live or self._drags.repeats

    def send(self, message: object) -> None:
        """Put a message for the directors in the next step's inputs."""
        self._messages.append(message)
        self._sources["undirected"] = False

    def _go_live(self) -> None:
        def end(*_arguments: Any) -> None:
            self.close()

        self._cleanup.enter_context(_live.holding(self))
        # Before these, the scene must be as the author left it.
        for handlers in ("save_pre", "undo_pre", "redo_pre"):
            getattr(bpy.app.handlers, handlers).append(end)
            self._cleanup.callback(getattr(bpy.app.handlers, handlers).remove, end)

    @property
    def frame(self) -> float:
        return self.timeline.frame(self.simulation.time)

    @property
    def warnings(self) -> list[str]:
        events = self.simulation.events
        self._warnings += warnings_in(events[self._events_read :])
        self._events_read = len(events)
        return self._warnings

    @property
    def catching_up(self) -> bool:
        """In the pre-roll, or before the frame that it simulates from."""
        return self.simulation.time < max(self._repeat.cut, 0)

    def _read_scene(self, context: bpy.types.Context) -> Inputs:
        if self._plays:
            self._play(context.scene)
        if self._edited:
            self._drags.step(context, self.simulation.time)
        if not (self._plays or self._edited):
            return NO_INPUTS
        return replace(self._movers.changes(context), properties=self._properties.changes())

    def step(self, context: bpy.types.Context) -> None:
        inputs = self._read_scene(context)
        if self.live and self._repeat.locked and inputs.pieces:
            self.send(self._dragged(inputs))
        if self._messages:
            inputs, self._messages = replace(inputs, messages=tuple(self._messages)), []
        for watcher in self._watchers:
            inputs = watcher(context, inputs)
        self._rewinder.step(inputs)

    def _dragged(self, inputs: Inputs) -> Dragged:
        pieces, repeated = self.simulation.scenario.scenery.pieces, self._drags.repeated
        solid = (i for i in inputs.pieces if pieces[i].footing != Footing.PASSABLE)
        new = (i for i in solid if self.reading.origins[i].owner not in repeated)
        return Dragged(frozenset(index for index in new if not pieces[index].animated))

    def _play(self, scene: bpy.types.Scene) -> None:
        frame = round(self.frame, 5)
        # Physics stops where a frame is skipped.
        for skipped in range(scene.frame_current + 1, floor(frame)) if self._physics else ():
            scene.frame_set(skipped)
        scene.frame_set(floor(frame), subframe=frame - floor(frame))

    def write_out(self, scene: bpy.types.Scene) -> None:
        """Move what has been recorded from memory to the `spool`."""
        if self.spool and self.simulation.time > 0:
            self._warnings, self._events_read = self.warnings, 0
            part, rows = self.simulation.drain(self.timeline)
            self.spool.add(self._with_drags(scene, part), rows)

    def _with_drags(self, scene: bpy.types.Scene, take: Take) -> Take:
        return replace(take, records={**take.records, **self._drags.records(scene)})

    def keep(self, scene: bpy.types.Scene) -> Take:
        """Store what has been recorded as the scene's take."""
        if self.simulation.time <= 0:
            raise AuthoringError("Nothing was recorded: the run had not passed its pre-roll.")
        if self.simulation.time <= self._repeat.cut:
            raise AuthoringError("Nothing was recorded: the run had only repeated the take.")
        take = self.simulation.take(self.timeline)
        take = self.spool.whole(take) if self.spool else take
        if past := self.simulation.past:
            take = spliced(past, take)
        take = self._with_drags(scene, take)
        settle_ids(scene)
        if self._repeat.take:
            take = with_steps_again(bpy.context, take)
        store_take(scene, take)
        note_sources(scene, self._sources | {"step_seconds": self._rewinder.step_seconds})
        keep_checkpoints(scene, self._makings, self._rewinder)
        if self.spool:
            self.spool.finish()
        return take

    def on_close(self, callback: Callable[[], object]) -> None:
        """Have it called when the run ends, is cancelled, or fails to start."""
        self._cleanup.callback(callback)

    def close(self) -> None:
        self._cleanup.close()


def simulate(
    context: bpy.types.Context,
    seconds: float | None,
    seed: int | None,
    progress: Callable[[float], object] | None,
    from_frame: float | None = None,
) -> Take:
    run = Run(context, seconds, seed, from_frame=from_frame)
    try:
        simulation = run.simulation
        while not simulation.finished:
            run.step(context)
            if progress and (simulation.steps_done % 12 == 0 or simulation.finished):
                progress(simulation.steps_done / simulation.step_count)
    finally:
        run.close()
    return run.keep(context.scene)


@OPEN_FILE.at_end
def _close_live_run() -> None:
    if run := live_run():
        run.close()
