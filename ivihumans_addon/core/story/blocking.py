"""Blocking: place the speaker at a key location, and the camera and listeners round it."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import ahead, length_of, level_distance
from .candidates import Candidates, Stop
from .company import Company
from .planner import Planned, Planner
from .vantages import gather, vantage_of
from .viewer import Viewer
from .viewing import Viewpoint, eyes_at, feet_under

_EARSHOT = 5.0  # metres from a speaker, beyond which listeners catch up
_SPOTLIGHT = 7.0  # metres from a speaker, beyond which crowds may cross the view
_STARTING = 0.8  # seconds that a walk loses in turning, starting and stopping


class Blocking:
    def __init__(self, planner: Planner, company: Company, viewer: Viewer) -> None:
        self._planner, self._company, self._viewer = planner, company, viewer
        self._setting, self._situation = planner.setting, planner.setting.situation
        self.plans: list[tuple[float, list[Planned]]] = []
        self._vantage: Array | None = None  # from which the last key location is watched

    def plan(self, stops: Sequence[Stop], start: Array | None = None) -> list[Planned]:
        """For the speaker of the first."""
        speaker, bodies = stops[0].speaker, self._situation.bodies
        own = [stops[0], *(stop for stop in stops[1:] if stop.speaker == speaker and stop.waits)]
        here = bodies.position[speaker].copy() if start is None else start
        still = bodies.present & (np.hypot(*bodies.velocity.T) < 0.1)
        still[[speaker, *filter(self._company.obeys, self._company.members)]] = False
        bystanders = bodies.position[still & (np.abs(bodies.position[:, 2] - here[2]) < 1.5)]
        return self._planner.plan(here, own, self._viewpoint, self._vantage, bystanders)

    def walking_time(self, stops: Sequence[Stop]) -> float:
        """Seconds to the first."""
        length = sum(length_of(first.way) for first in self.plan(stops)[:1])
        speed = self._situation.scenario.agents[stops[0].speaker].speed
        return length / speed + _STARTING if length > 0.3 else 0.0

    def set_off(self, stops: Sequence[Stop], cut: bool = False) -> bool:
        """For the first, or with a `cut` be there at once. Returns whether there is a way."""
        stop = stops[0]
        for agent in self._staying(stop):
            self._company.halt(agent)
        if cut:
            self._vantage = None
        planned = self.plan(stops, self._setting.place(stop.place).spots[0] if cut else None)
        if not planned:
            return False
        if not (self._company.obeys(stop.speaker) or self._situation.repeats(stop.speaker)):
            # The author is guiding it, so the others gather where it is.
            here = self._situation.bodies.position[[stop.speaker]]
            only = Candidates(here, np.ones(1))
            planned = [planned[0]._replace(candidates=only, chosen=0, way=here, detour=False)]
        self.plans.append((self._situation.time, planned))
        first, last = planned[0], self._vantage
        self._company.send(stop.speaker, first.spot, first.way if first.detour else None)
        if stop.waits or last is None or level_distance(first.spot, last) > _EARSHOT:
            self._gather(first, cut)
        return True

    def call_off(self) -> None:
        for agent in self._company.members:
            self._company.halt(agent)
        self._vantage = self._situation.spotlight = None
        if self._viewer.shots:
            self._viewer.shots.call_off()

    def _staying(self, stop: Stop) -> list[int]:
        """Those whom the speaker goes up to, or points at."""
        return [stop.partner, *(self._setting.agents.get(each.name, -1) for each in stop.shown)]

    def _viewpoint(self, stop: Stop) -> Viewpoint | None:
        viewer = self._viewer
        is_placed_later = viewer.comes_along and bool(stop.shown)
        return (
            None
            if is_placed_later or viewer.agent == stop.speaker
            else viewer.viewpoint(stop.camera)
        )

    def _gather(self, planned: Planned, cut: bool) -> None:
        company, viewer, stop, spot = self._company, self._viewer, planned.stop, planned.spot
        fixed = None if viewer.comes_along else self._viewpoint(stop)
        vantage = planned.vantage if planned.vantage is not None else self._facing(planned, fixed)
        self._vantage, camera = vantage, fixed.eye if fixed else None
        if self._planner.planning.enabled:
            self._light(planned, feet_under(fixed.eye) if fixed else vantage)
        if viewer.shots:
            camera = eyes_at(vantage)
            viewer.shots.prepare(camera, spot, cut)
        if cut:
            company.put(stop.speaker, spot, fixed.eye if fixed else vantage)
        others = (
            each for each in company.members if each not in (stop.speaker, *self._staying(stop))
        )
        listeners = sorted(filter(company.obeys, others), key=lambda each: each != viewer.agent)
        if not listeners:
            return
        starts, walks = self._situation.bodies.position[listeners], self._planner.surveyor.walks
        if cut:
            starts[:] = spot
        shown, is_far = [each.name for each in stop.shown], length_of(planned.way) > _EARSHOT
        first = 0 if listeners[0] == viewer.agent else -1
        places = gather(self._setting, starts, spot, vantage, shown, camera, walks.shunned, first)
        for number, (agent, start, place) in enumerate(zip(listeners, starts, places, strict=True)):
            if cut:
                company.put(agent, place, spot)
                continue
            way, detour = walks.way(start, place) if len(walks.shunned) else (None, False)
            # One who is nearer already lets the speaker go first.
            head_start = level_distance(planned.way[0], spot) - level_distance(start, place)
            delay = (
                min(0.35 + 0.25 * number, 1.5) + float(np.clip(head_start + 0.8, 0, 2.5)) * is_far
            )
            company.send(agent, place, way if detour else None, delay)

    def _light(self, planned: Planned, viewer: Array) -> None:
        """Have crowds go round the speaker, and the viewer and the objects that are near it."""
        spot, spheres = planned.spot, (self._setting.sphere(s.name) for s in planned.stop.shown)
        others = [viewer, *(sphere.centre for sphere in spheres if sphere)]
        near = [(*each[:2], spot[2]) for each in others if level_distance(each, spot) < _SPOTLIGHT]
        self._situation.spotlight = np.array([spot, *near])

    def _facing(self, planned: Planned, fixed: Viewpoint | None) -> Array:
        """A vantage on a speaker who shows nothing."""
        stop, near = planned.stop, feet_under(fixed.eye) if fixed else self._vantage
        if near is None:
            heading = self._situation.bodies.heading[stop.speaker]
            near = planned.spot + 3 * ahead(heading)
        facing = self._setting.facing_at(stop.place)
        return vantage_of(self._setting, planned.spot, facing, near)
