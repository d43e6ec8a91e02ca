"""The set and the bodies of a finished take at any moment, for planning steps in it."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...actions.action import Action
from ...actions.low.sensed import sink
from ...actions.registry import gesture_of
from ...actions.smart_objects.legroom import Legroom
from ...actions.smart_objects.moved_things import handled_objects, moved_pieces, placed_at
from ...actions.smart_objects.standing_spots import Stances
from ...arrays import Array
from ...journeys.obstacles import Obstacles
from ...navigation.building.ground import Ground
from ...navigation.routes import Router
from ...perception.embree import EmbreeCaster
from ...take import Take
from ...world.bodies import Bodies
from ...world.scenario import Scenario
from ...world.smart import SmartObject
from ...world.stage import Inputs, Stage
from ...world.tracks import Tracks
from .targets import GestureTarget
from .timetable import seats


class Surroundings:
    """Rays meet the set as the author left it. The ground goes round things where they are."""

    def __init__(
        self,
        scenario: Scenario,
        ground: Ground,
        take: Take,
        animation: Callable[[float], Inputs] | None = None,
    ) -> None:
        """`animation` gives what the author's keys have moved, from its last call to a time."""
        self._authored, self._stage = Stage(scenario.scenery), Stage(scenario.scenery)
        self._obstacles, self._animation = Obstacles(scenario, self._stage, ground), animation
        self._things = {thing.name: index for index, thing in enumerate(scenario.scenery.things)}
        self._caster, self._time = EmbreeCaster(self._authored), np.nan
        self.bodies = Bodies.standing(take.ids, take.heights)
        self.stances = Stances(self._obstacles, self._caster, self._authored, self.bodies)

    @property
    def router(self) -> Router:
        return self._obstacles.true

    def go_to(
        self, time: float, tracks: Tracks, records: Mapping[str, Array], actions: Sequence[Action]
    ) -> None:
        bodies, row = self.bodies, tracks.rows(np.array(time))
        bodies.position[:] = tracks.root[row] + tracks.origin
        bodies.heading[:], bodies.posture[:] = tracks.heading[row], tracks.posture[row]
        bodies.seat[:], bodies.trunk[:], bodies.sunk[:] = 0.0, 0.0, 0.0
        for each in actions:
            during = each.shown and each.phases.perform < time < each.phases.end
            if during and each.points is not None and seats(each):
                height = each.points[0, 2] - bodies.position[each.agent, 2]
                bodies.sit(each.agent, height, at_once=True)
            elif during and gesture_of(each).low:
                sink(bodies, each, time)
        if time != self._time:
            self._time = time
            self._move_things(time, records)

    def _move_things(self, time: float, records: Mapping[str, Array]) -> None:
        if self._animation:
            self._stage.apply(self._animation(time))
        for number, name in handled_objects(records).items():
            if (thing := self._things.get(name)) is not None:
                (shift,), (turn,), _ = placed_at(records, number, np.array([time]))
                home, pieces = self._authored.centres[thing], self._authored.pieces_of[thing]
                matrices = {piece: self._authored.matrix(piece) for piece in pieces}
                self._stage.apply(Inputs(moved_pieces(matrices, home, home + shift, turn)))
        self._obstacles.refresh()

    def half_height(self, name: str) -> float:
        corners = self._authored.corners(self._things[name]) if name in self._things else ()
        return float(np.ptp(np.asarray(corners)[:, 2])) / 2 if len(corners) else 0.0

    def room(self, aim: GestureTarget) -> tuple[Legroom, Stances, Router]:
        """What `plan_sit` measures a seat with."""
        objects = {aim.thing: SmartObject((), pulls_out=aim.pulls_out)}
        return Legroom(self._caster, self._authored, objects), self.stances, self.router
