"""Things that are carried, put down, dropped and eaten up."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Array
from ...geometry import ahead
from ...motion.cues import grip_of
from ...world.bodies import RIGHT
from ...world.smart import CARRYING, PORTIONS, TAKEN, Offer, SmartObject, Whose
from ..run_state import RunState
from .journal import Journal
from .moved_things import GONE, Placings
from .properties import Properties
from .slots import WHOLE, Slots

_GRAVITY = 9.81
_CRASH, _CRASH_SECONDS = 85.0, 0.7  # decibels at one metre
_ELBOW = 0.2  # metres between the middles of two things on a surface


class Props:
    def __init__(
        self,
        situation: RunState,
        objects: Mapping[int, SmartObject],
        properties: Properties,
        slots: Slots,
        placings: Placings,
        journal: Journal,
    ) -> None:
        self._situation, self._objects, self._journal = situation, objects, journal
        self._properties, self._slots, self._placings = properties, slots, placings
        self.portable = [thing for thing, each in objects.items() if each.offers("PICK_UP")]
        self.held: dict[int, int] = {}  # by agent: what it has claimed, and has in its right hand
        self.eaten: set[int] = set()
        self._grips: dict[int, float] = {}  # a thing's turn, less its carrier's heading
        self._falling: dict[int, tuple[int, float, Array, Array, float]] = {}
        self._ringing: dict[int, float] = {}
        self._servings = {thing: properties.of(thing).get(PORTIONS, 0.0) for thing in objects}
        for what, handler in (("hold", self.hold), ("rest", self._rest), ("drop", self._drop)):
            journal.on(what, handler)

    def half_height(self, thing: int) -> float:
        heights = self._situation.stage.corners(thing)[:, 2]
        return float(np.ptp(heights)) / 2 if len(heights) else 0.0

    def grip(self, thing: int, heading: float) -> Array:
        """From the middle of a thing to the palm that holds it."""
        corners = self._situation.stage.corners(thing)
        back, down = grip_of(np.ptp(corners, axis=0) if len(corners) else np.zeros(3))
        return -back * ahead(heading) - np.array([0, 0, down])

    def has_room(self, point: Array, but: int = -1) -> bool:
        """Whether nothing portable lies on this point of a surface."""
        others = [t for t in self.portable if t != but and t not in self.held.values()]
        offsets = self._situation.stage.centres[others] - point
        return not ((np.hypot(*offsets[:, :2].T) < _ELBOW) & (abs(offsets[:, 2]) < 0.4)).any()

    def hold(self, agent: int, thing: int) -> None:
        """It is taken from anyone who has it, which only a replayed agent does."""
        if np.isnan(self._situation.stage.centres[thing, 0]):
            return
        for other in [other for other, held in self.held.items() if held == thing]:
            self.let_go(other)
        self._journal.note(agent, "hold", thing)
        self.held[agent] = self._situation.bodies.held[agent, RIGHT] = thing
        self._grips[thing] = self._placings.turn_of(thing) - self._situation.bodies.heading[agent]
        self._slots.claim((thing, WHOLE), agent)
        self._mark(agent, thing, 1.0)

    def rest(self, agent: int, middle: Array, turn: float | None = None) -> None:
        thing = self.held[agent]
        turn = self._placings.turn_of(thing) if turn is None else turn
        self._rest(agent, thing, middle.tolist(), turn)

    def _rest(self, agent: int, thing: int, middle: list[float], turn: float) -> None:
        if self.held.get(agent) == thing:
            self._journal.note(agent, "rest", self.let_go(agent), middle, turn)
            self._placings.place(thing, np.array(middle), turn, agent)

    def drop(self, agent: int) -> None:
        self._drop(agent, self.held[agent])

    def _drop(self, agent: int, thing: int) -> None:
        if self.held.get(agent) != thing:
            return
        bodies = self._situation.bodies
        self._journal.note(agent, "drop", self.let_go(agent))
        floor = bodies.position[agent, 2] + self.half_height(thing)
        velocity = np.append(0.6 * bodies.velocity[agent], 0) + 0.4 * ahead(bodies.heading[agent])
        self._falling[thing] = (
            agent,
            self._situation.time,
            bodies.palm(agent, RIGHT),
            velocity,
            floor,
        )

    def let_go(self, agent: int) -> int:
        thing, self._situation.bodies.held[agent, RIGHT] = self.held.pop(agent), -1
        self._slots.release((thing, WHOLE), agent)
        self._mark(agent, thing, 0.0)
        return thing

    def _mark(self, agent: int, thing: int, value: float) -> None:
        self._properties.put(self._situation.first_agent + agent, CARRYING, value)
        self._properties.put(thing, TAKEN, value)

    def note_portions(self, thing: int, agent: int) -> None:
        served, left = self._servings.get(thing), self._properties.of(thing).get(PORTIONS, 0.0)
        if not served or isinstance(served, str) or isinstance(left, str):
            return
        self._placings.resize(thing, min(max(left / served, 0.0), 1.0), agent)
        if left <= 0 and not self._objects[thing].has_dish:
            self._remove(thing)

    def nibble(self, thing: int, agent: int, action: Offer, share: float) -> None:
        """Show a share of the portions that an action is using up as gone already."""
        served, left = self._servings.get(thing), self._properties.of(thing).get(PORTIONS, 0.0)
        for effect in action.effects:
            if (effect.name, effect.whose) == (PORTIONS, Whose.OBJECT) and served:
                now = float(left) + share * (max(float(effect.after(left)), 0.0) - float(left))
                self._placings.resize(thing, min(now / float(served), 1.0), agent)

    def _remove(self, thing: int) -> None:
        self.eaten.add(thing)
        for piece in self._situation.stage.pieces_of[thing]:
            self._situation.move(piece, None)
        for agent in [agent for agent, held in self.held.items() if held == thing]:
            self.let_go(agent)

    def step(self) -> None:
        situation, placings = self._situation, self._placings
        for agent, thing in list(self.held.items()):
            if np.isnan(situation.stage.centres[thing, 0]):
                carrier = situation.name_of(agent)
                situation.report(
                    f"'{situation.names[thing]}' was deleted while '{carrier}' was carrying it."
                )
                self.let_go(agent)
            elif not situation.bodies.posture[agent]:
                placings.resize(thing, GONE, agent)
                self._remove(thing)
            else:
                turn = self._grips[thing] + situation.bodies.heading[agent]
                placings.place(
                    thing, situation.bodies.palm(agent, RIGHT), turn, agent, carried=True
                )
        for thing, (agent, since, start, velocity, floor) in list(self._falling.items()):
            seconds = situation.time - since
            middle = start + velocity * seconds
            middle[2] = max(start[2] - _GRAVITY * seconds**2 / 2, floor)
            placings.place(thing, middle, placings.turn_of(thing) + 0.08, agent)
            if middle[2] == floor:
                del self._falling[thing]
                self._ringing[thing] = situation.time + _CRASH_SECONDS
                situation.tag(thing, "loudness", _CRASH)
                self._properties.flash(thing, "dropped")
        for thing in [thing for thing, end in self._ringing.items() if end <= situation.time]:
            del self._ringing[thing]
            own = situation.scenario.sensing.values.get((thing, "loudness"))
            situation.tag(thing, "loudness", own)
