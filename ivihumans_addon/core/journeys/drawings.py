"""Track which state of the drawn walls each agent believes in.

Changes are known at once, unless the walls must be seen. Then whoever sees or comes up to any
change since its own version learns the walls as they are.
"""

import numpy as np

from ..arrays import Array
from ..perception.minds import Minds
from ..world.bodies import Bodies
from ..world.scenery import Shape, transformed
from ..world.stage import Drawn, Stage

_MOST_BELIEVED = 4  # versions, each of which is a surface of its own
_TOUCH = 1.0  # metres
_SHORT_OF = 0.5  # metres before a change, up to which the view must be clear
_NEAREST = 6  # changes that an agent looks for, in turn
_LOOK_EVERY = 3  # steps


class Drawings:
    def __init__(self, stage: Stage, omniscient: Array) -> None:
        self._stage, self._numbered, self._steps = stage, 0, 0
        pieces = [stage.scenery.pieces[index] for index in stage.drawings]
        by_sight = any(isinstance(piece, Drawn) and piece.must_be_seen for piece in pieces)
        self._at_once = omniscient | (not by_sight)
        self.versions: dict[int, dict[int, Shape | None]] = {}
        self.truth, self.lasting = self._number("shape"), self._number("lasting")
        self.believed = np.full(len(omniscient), self.truth)
        # For each place that has changed, to the half metre: the last version in which it did.
        self._changes: dict[tuple[float, ...], int] = {}

    def _number(self, part: str) -> int:
        shapes = {index: getattr(each, part) for index, each in self._stage.drawings.items()}
        number = next((n for n, known in self.versions.items() if known == shapes), None)
        if number is None:
            number, self._numbered = self._numbered, self._numbered + 1
            self.versions[number] = shapes
        return number

    def refresh(self) -> bool:
        """Take note of the stage's drawings. Returns whether the true walls changed."""
        stage, before = self._stage, self.truth
        if not stage.redrawn:
            return False
        self.truth, self.lasting = self._number("shape"), self._number("lasting")
        for index, points in stage.redrawn if not self._at_once.all() else ():
            if (matrix := stage.matrix(index)) is not None:
                places = np.round(2 * transformed(points, matrix)) / 2
                self._changes |= dict.fromkeys(map(tuple, places.tolist()), self.truth)
        stage.redrawn.clear()
        held, believers = np.unique(self.believed, return_counts=True)
        if len(held) > _MOST_BELIEVED:
            rarest = believers[:-1].argmin()
            self.believed[self.believed == held[rarest]] = held[rarest + 1]
        for number in self.versions.keys() - {self.truth, self.lasting, *held.tolist()}:
            del self.versions[number]
        return self.truth != before

    def learn(self, minds: Minds, bodies: Bodies) -> list[Array]:
        """Returns the groups of agents that have news."""
        self._steps += 1
        if len(self.versions) == 1:
            return []
        mistaken = self.believed != self.truth
        learns = mistaken & self._at_once
        looking = np.flatnonzero(mistaken & ~self._at_once & bodies.present)
        if len(looking) and self._changes and self._steps % _LOOK_EVERY == 0:
            learns[looking] = self._notice(looking, minds, bodies)
        self.believed[learns] = self.truth
        return [np.flatnonzero(learns)] if learns.any() else []

    def _notice(self, agents: Array, minds: Minds, bodies: Bodies) -> Array:
        places, since = np.array(list(self._changes)), np.array(list(self._changes.values()))
        here = bodies.position[agents]
        away = np.hypot(*(places[:, axis] - here[:, axis, None] for axis in range(2)))
        away[since <= self.believed[agents, None]] = np.inf
        turn = min(self._steps // _LOOK_EVERY % _NEAREST, len(places) - 1)
        sought = np.argpartition(away, turn, axis=1)[:, turn]
        distance = away[np.arange(len(agents)), sought]
        noticed = away.min(axis=1) < _TOUCH
        ask = np.flatnonzero(~noticed & np.isfinite(distance))
        points = places[sought[ask]]
        points[:, :2] += (here[ask] - points)[:, :2] * (_SHORT_OF / distance[ask, None])
        noticed[ask] = minds.sees_empty(agents[ask], points)
        return noticed
