"""Read the bodies of a take back, at any time."""

from functools import cached_property

import numpy as np

from ..arrays import Array
from ..motion.low.ways import WAYS
from ..take import Take
from ..world.bodies import SITTING_DOWN, USUAL_SEAT, Bodies, Posture
from ..world.records import json_of
from .action import Action
from .appearance import seat_of, seats
from .low.sensed import sink
from .record import DETAILS, actions_of
from .registry import gesture_of


def has_low(take: Take) -> bool:
    """Whether anyone kneels, sits on the ground or lies, without reading every action."""
    kinds = json_of(take.records[DETAILS]) if DETAILS in take.records else ()
    return any(kind["verb"] in WAYS for kind in kinds)


class RecordedBodies:
    def __init__(self, take: Take) -> None:
        self._ids, self._heights, self._tracks = take.ids, take.heights, take.tracks
        sat = (take.tracks.posture == Posture.SEATED).any()
        actions = actions_of(take) if sat else []
        self._sittings = list(filter(seats, actions))
        self._low = [each for each in actions if each.shown and gesture_of(each).low]

    @cached_property
    def _spans(self) -> Array:
        """(n, 4) for each sitting: the agent, the start, the end and the seat's level."""
        rows = [(s.agent, s.phases.perform, s.phases.end, seat_of(s, 0.0)) for s in self._sittings]
        return np.reshape(rows, (-1, 4))

    def low_at(self, time: float) -> list[Action]:
        return [each for each in self._low if each.phases.perform <= time <= each.phases.end]

    def at(self, time: float) -> Bodies:
        """With their places, heads, postures and eyes."""
        tracks, bodies = self._tracks, Bodies.standing(self._ids, self._heights)
        row = int(tracks.rows(np.array(time)))
        bodies.position[:] = tracks.root[row] + tracks.origin
        for name in ("heading", "head", "phase", "posture"):
            getattr(bodies, name)[:] = getattr(tracks, name)[row]
        seated = bodies.posture == Posture.SEATED
        for low in self.low_at(time):
            sink(bodies, low, time)
            seated[low.agent] = False
        agents, starts, ends, levels = self._spans.T
        agents, sunk = agents.astype(np.int64), np.minimum(time - starts, ends - time)
        # Whoever has no sitting on record, as a live performer has not, is on a usual seat.
        unknown = np.setdiff1d(np.flatnonzero(seated), agents)
        bodies.sit(unknown, USUAL_SEAT * bodies.height[unknown], at_once=True)
        now = (sunk > 0) & seated[agents]
        bodies.sit(agents[now], levels[now] - bodies.position[agents[now], 2], at_once=True)
        bodies.trunk[agents[now]] *= np.minimum(sunk[now, None] / SITTING_DOWN, 1.0)
        return bodies
