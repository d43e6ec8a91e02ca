"""Planning where a speaker stands at each key location ahead."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import level_distance
from .activation import Planning
from .candidates import Candidates, Stop, Surveyor
from .path_search import best_paths
from .setting import Setting
from .vantages import vantage_on
from .viewing import Viewpoint, eyes_at
from .walks import Walks

_BERTH = 1.0  # metres round an avoided object
_TAKEN = 0.55  # metres round a bystander

# The viewer at a stop, or None for one who comes along, and will find a place to watch from.
Viewers = Callable[[Stop], Viewpoint | None]


class Planned(NamedTuple):
    """A key location, as planned."""

    stop: Stop
    candidates: Candidates
    chosen: int
    way: Array  # (n, 3) to it from the one before
    detour: bool  # the way keeps out of an area that a route would cross
    vantage: Array | None  # (3,) the ground from which what it shows is best seen

    @property
    def spot(self) -> Array:
        return self.candidates.points[self.chosen]


class Planner:
    def __init__(self, setting: Setting, planning: Planning, avoided: Sequence[str] = ()) -> None:
        self.setting, self.planning, self._avoided = setting, planning, avoided

    @cached_property
    def surveyor(self) -> Surveyor:
        setting, areas = self.setting, []
        for name in self._avoided:
            low, high = setting.box(name)
            target = setting.targets[name]
            radius = np.hypot(*(high - low)[:2]) / 2 + _BERTH if target.pieces else target.radius
            areas.append([*(low + high) / 2, radius])
        situation = setting.situation
        walks = Walks(situation.obstacles.open, situation.scenario, np.array(areas).reshape(-1, 4))
        return Surveyor(setting, self.planning, walks)

    def plan(
        self,
        here: Array,
        stops: Sequence[Stop],
        viewers: Viewers,
        watched_from: Array | None = None,
        bystanders: Array | None = None,
    ) -> list[Planned]:
        """As many of the stops as can be reached in turn. `watched_from` is the last vantage."""
        if self.surveyor.walks.router.surface is not self.setting.situation.obstacles.open.surface:
            del self.surveyor
        surveyor, walks = self.surveyor, self.surveyor.walks
        before, joined, reachable = here[None], walks.join(here[None]), np.ones(1, bool)
        layers, distances, vantages = [], [], []
        for stop in stops[: self.planning.look_ahead]:
            viewer, vantage = viewers(stop), None
            if stop.shown and (viewer is None or not layers):
                near = before[0] if watched_from is None else watched_from
                vantage = vantage_on(
                    self.setting, stop.shown[0].name, near, watched_from is not None
                )
            if viewer is None and vantage is not None:
                viewer, watched_from = Viewpoint(eyes_at(vantage)), vantage
            found = surveyor.candidates(stop, before, viewer)
            if not layers and bystanders is not None and len(bystanders):
                taken = level_distance(found.points[:, None], bystanders).min(axis=1) < _TAKEN
                found = Candidates(found.points, np.where(taken, -1.0, found.activation))
            onward = walks.join(found.points)
            distance = walks.distances(joined, onward)
            reachable = np.isfinite(distance[reachable]).any(axis=0)
            if not reachable.any():
                break
            # However short the walk, nobody stands where it is forbidden while there is a choice.
            if (allowed := reachable & (found.activation >= 0)).any():
                distance[:, ~allowed], reachable = np.inf, allowed
            layers.append(found)
            distances.append(distance)
            vantages.append(vantage)
            order = np.argsort(-found.activation, kind="stable")
            before, joined = found.points[order[reachable[order]][:4]], onward
        if not layers:
            return []
        (best,) = best_paths([found.activation for found in layers], distances, self.planning)
        planned = []
        for stop, found, chosen, vantage in zip(
            stops, layers, best.positions, vantages, strict=False
        ):
            planned.append(
                Planned(stop, found, chosen, *walks.way(here, found.points[chosen]), vantage)
            )
            here = found.points[chosen]
        return planned
