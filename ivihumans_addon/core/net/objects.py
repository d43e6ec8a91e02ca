"""The objects that guests may move, and who holds each."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import atan2, dist

import numpy as np

from ..actions.situation import Situation
from ..actions.smart_objects.slots import WHOLE
from ..arrays import Array
from ..geometry import unit
from ..motion.rotations import IDENTITY, to_matrix
from .protocol import Refusal

FARTHEST = 1000.0  # metres from where it started
_SETTLING = 1.0  # seconds after the host has moved it, for which it is the host's
_A_GUEST = -1  # in place of an agent, as the holder of a slot

# Given before each step the things that are held: each one's (4, 4) move since the start, or None
# to keep it where it is.
Mover = Callable[[Mapping[int, Array | None]], None]


class SharedObjects:
    def __init__(
        self,
        situation: Situation,
        movable: Collection[int],
        mover: Mover,
    ) -> None:
        """Of what agents move, such as doors, guests may move only what can be carried."""
        self._situation, self._objects, self._mover = situation, situation.actions.objects, mover
        scenery = situation.scenario.scenery
        handled = {piece.thing for piece in scenery.pieces if piece.handled}
        self._props = handled.intersection(self._objects.props.portable)
        self.movable = set(movable) - (handled - self._props)
        self._things = {thing.name: index for index, thing in enumerate(scenery.things)}
        self.holders: dict[int, str] = {}
        self._moves: dict[int, Array | None] = {}  # also of those let go since the last step
        self._settled_at: dict[int, float] = {}

    def held_by(self, by: str) -> list[str]:
        return [self._situation.names[t] for t, holder in self.holders.items() if holder == by]

    def grab(self, name: str, by: str) -> None:
        situation, thing = self._situation, self._things.get(name)
        if thing is None or np.isnan(situation.stage.centres[thing, 0]):
            raise Refusal(f"There is no object '{name}'.")
        if thing not in self.movable:
            raise Refusal(f"'{name}' stays put. Only smart objects with no animation can be moved.")
        if self.holders.get(thing, by) != by:
            raise Refusal(f"'{name}' is held by '{self.holders[thing]}'.")
        slots = self._objects.slots.holders
        for (used, _), agent in slots.items():
            if used == thing and agent != _A_GUEST:
                user = situation.name_of(agent)
                raise Refusal(f"'{name}' is in use by agent '{user}'.")
        if situation.time < self._settled_at.get(thing, -np.inf):
            raise Refusal(f"'{name}' is being moved by the host.")
        self.holders[thing] = by
        self._moves.setdefault(thing, None)
        slots.update(dict.fromkeys(self._slots_of(thing), _A_GUEST))

    def _slots_of(self, thing: int) -> set[tuple[int, int]]:
        if thing not in self._objects.smart:
            return set()
        actions = self._objects.smart[thing].actions
        keys = {self._objects.slots.key(thing, slot) for action in actions for slot in action.slots}
        return keys | {(thing, WHOLE)}

    def _held(self, name: str, by: str) -> int:
        thing = self._things.get(name, -1)
        if self.holders.get(thing) != by:
            raise Refusal(f"You do not hold '{name}'.")
        return thing

    def move(
        self, name: str, by: str, position: Sequence[float], rotation: Sequence[float] | None
    ) -> None:
        """Put its middle at `position`, turned by `rotation` from how it stood at the start."""
        thing = self._held(name, by)
        start = self._situation.scenario.scenery.things[thing].centre
        if dist(position, start) > FARTHEST:
            raise Refusal(f"'{name}' goes at most {FARTHEST:g} m from where it started.")
        move = np.eye(4)
        move[:3, :3] = to_matrix(unit(np.array(rotation or IDENTITY, np.float64)))
        move[:3, 3] = position - move[:3, :3] @ start
        self._moves[thing] = move

    def let_go(self, name: str, by: str) -> None:
        thing = self._held(name, by)
        del self.holders[thing]
        slots = self._objects.slots.holders
        for key in self._slots_of(thing):
            if slots.get(key) == _A_GUEST:
                del slots[key]

    def before_step(self) -> None:
        moves = dict(self._moves)
        for thing in self._props.intersection(moves):
            if (move := moves[thing]) is not None:
                start = self._situation.scenario.scenery.things[thing].centre
                middle, turn = move[:3, :3] @ start + move[:3, 3], atan2(move[1, 0], move[0, 0])
                self._objects.placings.place(thing, middle, turn)
            moves[thing] = self._moves[thing] = None
        self._mover(moves)

    def after_step(self, moved: Iterable[int]) -> None:
        for thing in self.movable.intersection(moved).difference(self._moves):
            self._settled_at[thing] = self._situation.time + _SETTLING
        self._moves = {thing: move for thing, move in self._moves.items() if thing in self.holders}
