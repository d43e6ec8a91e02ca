"""Who stands where: setting off for a key location, gathering round it, and keeping out of view."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..arrays import Array
from ..navigation.routes import length_of
from .agenda import Item
from .candidates import MARGIN, Stop
from .company import Company
from .planner import Planned, Planner
from .shots import Shots
from .vantages import gather, vantage_of
from .viewing import EYE_HEIGHT, Viewpoint, clearance, eyes_at, level_distance

_FORESEEN = (0.0, 0.6, 1.2)  # seconds ahead for which a moving viewer's view is kept clear
_FASTEST_VIEWER = 3.0  # m/s; any faster is a cut
_EARSHOT = 5.0  # metres from a speaker, beyond which listeners catch up


class Blocking:
    def __init__(
        self, planner: Planner, company: Company, viewer: int, shots: Shots | None
    ) -> None:
        """`viewer` is an agent, or -1 for the camera. `shots` is the camera that cuts, if any."""
        self.planner, self.company, self.shots, self.viewer = planner, company, shots, viewer
        self._setting, self._bodies = planner.setting, planner.setting.situation.bodies
        self.views: Mapping[str, Viewpoint] = {}  # by camera's name; "" is the scene's
        self.is_live = False  # the view named "" is the viewport's, and stands for every camera
        self.camera = ""
        self.item: Item | None = None  # the last that was set off for
        self.plans: list[tuple[float, list[Planned]]] = []
        self._vantage: Array | None = None
        self._last_eye: Array | None = None
        self._drift = np.zeros(3)  # m/s of the viewer

    def viewpoint(self, camera: str | None = None) -> Viewpoint | None:
        """The viewer's now, or when this camera is the one that films."""
        if self.viewer >= 0:
            eye = self._bodies.eyes_of(self.viewer)
            return Viewpoint(eye) if np.isfinite(eye).all() else None
        if self.shots and not self.is_live:
            return None if self.shots.eye is None else Viewpoint(self.shots.eye)
        camera = "" if self.is_live else self.camera if camera is None else camera
        return self.views.get(camera)

    def _planned_for(self, stop: Stop) -> Viewpoint | None:
        if self.viewer == stop.speaker:
            return None
        if self.viewer < 0:
            comes_along = bool(self.shots) and not self.is_live
        else:
            comes_along = self.viewer in self.company.members and self.company.obeys(self.viewer)
        return None if comes_along and stop.shown else self.viewpoint(stop.camera)

    def plan(self, items: Sequence[Item], start: Array | None = None) -> list[Planned]:
        """For the speaker of the first."""
        speaker, bodies = items[0].stop.speaker, self._bodies
        stops = [items[0].stop]
        stops += [item.stop for item in items[1:] if item.stop.speaker == speaker and item.waits]
        still = bodies.present & ~bodies.velocity.any(axis=1)
        still[[speaker, *(each for each in self.company.members if self.company.obeys(each))]] = (
            False
        )
        here = bodies.position[speaker].copy() if start is None else start
        bystanders = bodies.position[still & (np.abs(bodies.position[:, 2] - here[2]) < 1.5)]
        return self.planner.plan(here, stops, self._planned_for, self._vantage, bystanders)

    def walking_time(self, items: Sequence[Item]) -> float:
        speed = self._setting.situation.scenario.agents[items[0].stop.speaker].speed
        planned = self.plan(items)
        length = length_of(planned[0].way) if planned else 0.0
        return length / speed + 0.8 if length > 0.3 else 0.0

    def set_off(self, items: Sequence[Item], cut: bool = False) -> bool:
        """Whether there is a way."""
        self.item, company, stop = items[0], self.company, items[0].stop
        if cut:
            self._vantage = None
        planned = self.plan(items, self._setting.place(stop.place).spots[0] if cut else None)
        if not planned:
            return False
        first = planned[0]
        self.plans.append((self._setting.situation.time, planned))
        spot = (
            first.spot
            if company.obeys(stop.speaker) or self.item.waits
            else company.destination(stop.speaker)
        )
        company.send(stop.speaker, spot, first.way if first.detour else None)
        if (
            self.item.waits
            or self._vantage is None
            or level_distance(spot, self._vantage) > _EARSHOT
        ):
            self._gather(first, spot, cut)
        return True

    def _gather(self, planned: Planned, spot: Array, cut: bool) -> None:
        setting, company, stop = self._setting, self.company, planned.stop
        listeners = sorted(
            (each for each in company.members if each not in (stop.speaker, stop.partner)),
            key=lambda each: each != self.viewer,
        )
        listeners = [each for each in listeners if company.obeys(each)]
        positions = self._bodies.position[listeners]
        camera = (
            self._planned_for(stop)
            if self.viewer < 0 and (self.is_live or not self.shots)
            else None
        )
        vantage = planned.vantage
        if vantage is None:
            facing = setting.place(stop.place).location.facing if stop.place else None
            near = self._vantage
            if camera:
                near = camera.eye - (0, 0, EYE_HEIGHT)
            elif near is None:
                near = (
                    positions[0]
                    if listeners and not cut
                    else spot + _ahead(self._bodies.heading[stop.speaker])
                )
            vantage = vantage_of(setting, spot, facing, near)
        self._vantage = vantage
        if self.shots:
            self.shots.prepare(eyes_at(vantage), spot, cut)
        if listeners:
            eye = eyes_at(vantage) if self.shots else camera.eye if camera else None
            names, shunned = [each.name for each in stop.shown], self.planner.surveyor.walks.shunned
            positions = np.tile(vantage, (len(listeners), 1)) if cut else positions
            places = gather(setting, positions, spot, vantage, names, eye, shunned)
            for number, (agent, place) in enumerate(zip(listeners, places, strict=True)):
                if cut:
                    company.put(agent, place, spot)
                    continue
                way, detour = (
                    self.planner.surveyor.walks.way(positions[number], place)
                    if len(shunned)
                    else (None, False)
                )
                company.send(agent, place, way if detour else None, min(0.35 + 0.25 * number, 1.5))
        if cut:
            company.put(stop.speaker, spot, camera.eye if camera else vantage)

    def watch_viewer(self, seconds: float) -> None:
        viewpoint, last = self.viewpoint(), self._last_eye
        self._last_eye = viewpoint.eye.copy() if viewpoint else None
        drift = (viewpoint.eye - last) / seconds if viewpoint and last is not None else np.zeros(3)
        led = self.viewer in self.company.members and self.company.obeys(self.viewer)
        self._drift = drift * (np.linalg.norm(drift) < _FASTEST_VIEWER and not led)

    def _clearance(self, agent: int, feet: Array, names: Sequence[str], speaker: int) -> Array:
        viewpoint, gaps = self.viewpoint(), np.full(feet.shape[:-1], np.inf)
        spheres = [self._setting.sphere(n) for n in names if self._setting.agents.get(n) != agent]
        if viewpoint is None or agent == self.viewer:
            return gaps
        for sphere in filter(None, spheres):
            for seconds in _FORESEEN if self._drift.any() else (0.0,):
                eye = viewpoint.eye + seconds * self._drift
                gaps = np.minimum(gaps, clearance(feet, eye, sphere, agent == speaker))
        return gaps

    def view_is_clear(self, names: Sequence[str], speaker: int) -> bool:
        return all(
            self._clearance(agent, self._bodies.position[agent], names, speaker) >= 0
            for agent in self.company.members
            if self.company.obeys(agent)
        )

    def adjust(self, names: Sequence[str], speaker: int) -> None:
        """The local adjustment: whoever would stand in the view area goes to its edge instead."""
        company = self.company
        if self.viewer >= 0 and company.left(self.viewer) > 0:
            return
        for agent in filter(company.obeys, company.members):
            spot = company.destination(agent)
            if self._clearance(agent, spot, names, speaker) >= 0.03:
                continue
            others = np.array(
                [company.destination(each) for each in company.members if each != agent]
            ).reshape(-1, 3)

            def is_clear(points: Array, agent: int = agent, others: Array = others) -> Array:
                free = (level_distance(points[:, None], others) > 0.65).all(axis=1)
                return free & (self._clearance(agent, points, names, speaker) >= MARGIN + 0.15)

            aside = self.planner.surveyor.step_aside(spot, self._bodies.position[agent], is_clear)
            if aside is not spot:
                company.send(agent, aside)


def _ahead(heading: float) -> Array:
    return 3 * np.array([np.cos(heading), np.sin(heading), 0])
