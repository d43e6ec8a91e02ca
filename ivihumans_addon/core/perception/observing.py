"""Who sees or hears what others do, say and hold.

A sense must first find the person. A gesture or a held thing then needs a clear line to the hand
or the face, and words must not be lost in a wall.
"""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.bodies import Bodies
from ..world.signs import HOLDING, SPEAKING, Sign
from .displays import PLACES, Displays
from .fields import FRESH, LINGER
from .memory import AGAIN, SMALL_CAST, Memory, Sensed
from .sensors import CLEAR, Sensors


class Way(IntEnum):
    """How a display reaches someone."""

    SEEN = 0
    HEARD = 1
    MUFFLED = 2  # heard through a wall, with no words made out


_SEEN, _HEARD, _MUFFLED = map(int, Way)
_BATCH = 6  # steps whose finds are dealt with together

# A row for each mind, display and way, in the order of `key`. `first` and `last` are steps.
SIGHTING = np.dtype(
    [
        (name, np.int64)
        for name in ("key", "mind", "cell", "serial", "way", "field", "first", "last")
    ]
)


def third_person(phrase: str) -> str:
    """Such as "picks up" for "pick up"."""
    verb, space, rest = phrase.partition(" ")
    verb = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|o)$", r"\1e", verb))
    return f"{verb}s{space}{rest}"


class Observation(NamedTuple):
    """What an agent can tell of something that another does, says or holds."""

    actor: int  # the other's subject index
    verb: str  # `HOLDING` for a held thing
    phrase: str  # "wave"
    link: str  # the word between that and the target
    target: int  # a subject; -1 for none, or for one that the agent knows nothing of
    text: str  # the words, if it can make them out
    way: Way
    sense: str

    def described(self, names: Array | tuple[str, ...]) -> str:
        """Such as: Ana waves at Bo."""
        words = [names[self.actor], third_person(self.phrase)]
        if self.target >= 0:
            words += filter(None, (self.link, names[self.target]))
        return " ".join(words) + (f': "{self.text}"' if self.text else "")


class Observers:
    def __init__(self, displays: Displays, sensors: Sensors, memory: Memory) -> None:
        self._displays, self._sensors, self._memory = displays, sensors, memory
        self._roster, self._fields = sensors.roster, sensors.fields
        self._first_agent = sensors.subjects.first_agent
        self._sees = self._fields.table["sees"] > 0
        self._hears = np.array(["loudness" in sense.sets for sense in self._fields.senses], bool)
        self._step, self._finds = 0, list[Array]()
        self.rows = np.empty(0, SIGHTING)
        self.new = self.ended = self.rows  # in this step

    def step(self, step: int, sensed: Sensed, bodies: Bodies) -> None:
        self._step = step
        self.new = self.ended = self.rows[:0]
        if len(self.rows):
            over = self._displays.cells["serial"][self.rows["cell"]] != self.rows["serial"]
            over |= step - self.rows["last"] > AGAIN
            if np.count_nonzero(over):
                self.ended, self.rows = self.rows[over], self.rows[~over]
        if not self._displays.signs:
            self._finds.clear()
            return
        showing = np.concatenate([np.zeros(self._first_agent, bool), self._displays.showing])
        if len(finds := np.flatnonzero(showing[sensed.subject])):
            self._finds.append(np.array([column[finds] for column in sensed]))
        # Someone is nearly always doing something, so only a call is heeded at once.
        at_once = self._displays.calling and len(self._displays.showing) <= SMALL_CAST
        if not self._finds or (step % _BATCH and not at_once):
            return
        found, self._finds = self._candidates(Sensed(*np.hstack(self._finds))), []
        places = np.searchsorted(self.rows["key"], found["key"])
        known = np.append(self.rows["key"], -1)[places] == found["key"]
        due = ~known | (step - np.append(self.rows["last"], 0)[places] >= FRESH)
        if len(looks := np.flatnonzero(due & (found["way"] == _SEEN))):
            due[looks] = self._shows(found[looks], bodies)
        self.rows["last"][places[due & known]] = step
        if np.count_nonzero(due & ~known):
            self.new = found[due & ~known]
            self.rows = np.insert(self.rows, places[due & ~known], self.new)

    @property
    def current(self) -> Array:
        """The rows of what is still being perceived."""
        return self.rows[self._step - self.rows["last"] <= LINGER]

    def observation(self, row: np.void) -> Observation:
        """Of one of `rows`."""
        mind, cell, way = int(row["mind"]), int(row["cell"]), Way(row["way"])
        sign, clear = self._displays.signs[cell], way != Way.MUFFLED
        return Observation(
            self._first_agent + cell // PLACES,
            sign.verb,
            sign.phrase,
            sign.link,
            sign.at if clear and self._can_name(mind, sign) else -1,
            sign.text if way == Way.HEARD else "",
            way,
            self._fields.senses[row["field"]].name,
        )

    def _can_name(self, mind: int, sign: Sign) -> bool:
        """A wave at someone behind a wall does not give them away."""
        if sign.verb == HOLDING or sign.at in (-1, self._first_agent + self._roster.agent[mind]):
            return True
        return bool((self._memory.subject[mind] == sign.at).any())

    def _candidates(self, sensed: Sensed) -> Array:
        """The displays of those whom a sense has just found, where that sense suits them."""
        cells, eyes = self._displays.cells, self._sensors.subjects.eyes
        actors = sensed.subject.astype(np.int64) - self._first_agent
        finds, place = np.nonzero(cells["serial"].reshape(-1, PLACES)[actors] >= 0)
        actors = actors[finds]
        cell, mind, field = actors * PLACES + place, sensed.mind[finds], sensed.field[finds]
        away = np.linalg.norm(eyes[actors] - self._sensors.eyes[mind], axis=1)
        loudness, muffled = cells["loudness"][cell], sensed.muffled[finds] > 0
        seen = self._sees[field] & (away <= cells["seen_within"][cell])
        heard = self._hears[field] & (loudness > 0)
        # A wall costs words twice the decibels that it costs the voice.
        table = self._fields.table
        words = table["distance"][field] * table["passing"][field] ** 2
        lost = muffled & (away > words * 10 ** ((loudness - SPEAKING) / 20))
        kept = np.concatenate([np.flatnonzero(seen), np.flatnonzero(heard)])
        way = np.concatenate([np.full(seen.sum(), _SEEN), np.where(lost, _MUFFLED, _HEARD)[heard]])
        serial = cells["serial"][cell[kept]]
        key, first = np.unique(
            (serial * len(Way) + way) * len(self._roster) + mind[kept], return_index=True
        )
        found, kept = np.empty(len(key), SIGHTING), kept[first]
        found["key"], found["serial"], found["way"] = key, serial[first], way[first]
        found["mind"], found["cell"], found["field"] = mind[kept], cell[kept], field[kept]
        found["first"] = found["last"] = self._step
        return found

    def _shows(self, rows: Array, bodies: Bodies) -> Array:
        """Whether each has a clear line to its spot. A body hides what it holds, but no gesture."""
        displays, cells = self._displays, rows["cell"]
        spots = displays.spots(cells, bodies, self._sensors.subjects.eyes)
        stops = self._sensors.first_on_line(rows["mind"], spots)
        actors, at = cells // PLACES, displays.cells["at"][cells]
        holds = (at >= 0) & (bodies.held[actors, displays.cells["hand"][cells]] == at)
        return (stops == CLEAR) | (stops == np.where(holds, at, self._first_agent + actors))
