"""The take's record of what agents saw and heard others do, for the mind view and the log."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from ..world.events import Event
from ..world.scenario import Scenario
from .displays import PLACES
from .fields import LINGER
from .memory import SMALL_CAST
from .observing import Observers
from .sensors import Sensors

OBSERVATIONS = "senses/observations"
# `subject` is the one observed, `sense` the sense's place in the agent's profile, and `what` the
# start of the description in UTF-8.
OBSERVATION = np.dtype(
    [
        *[(name, "<f8") for name in ("time", "end")],
        *[(name, "<i4") for name in ("agent", "subject", "sense")],
        ("what", "S160"),
    ]
)

_Row = tuple[float, int, int, int, bytes]  # all but its end


class ObservationLog:
    """In a large cast it leaves out what the members of crowds observe of each other."""

    HISTORY = ("_closed",)

    def __init__(self, scenario: Scenario, sensors: Sensors, observers: Observers) -> None:
        self._names, self._sensors, self._observers = scenario.subjects, sensors, observers
        self._logged = np.full(len(scenario.agents), len(scenario.agents) <= SMALL_CAST)
        self._logged[list(scenario.sensing.principals)] = True
        self._open: dict[int, _Row] = {}  # by the key of its sighting
        self._closed: list[tuple[float, float, int, int, int, bytes]] = []
        self._step, self._time = 0, 0.0

    def step(self, step: int, time: float) -> list[Event]:
        self._step, self._time = step, time
        observers, sensors, events = self._observers, self._sensors, []
        for row in self._kept(observers.ended):
            self._closed.append(self._ended(self._open.pop(int(row["key"])), int(row["last"])))
        for row in self._kept(observers.new):
            seen, agent = observers.observation(row), int(sensors.roster.agent[row["mind"]])
            what, turn = seen.described(self._names), sensors.fields.table["turn"][row["field"]]
            self._open[int(row["key"])] = (time, agent, seen.actor, int(turn), what.encode()[:160])
            kind = f"{sensors.fields.senses[row['field']].event} that"
            events.append(
                Event(time, self._names[sensors.subjects.first_agent + agent], kind, what)
            )
        return events

    def _kept(self, rows: Array) -> Array:
        if not len(rows):
            return rows
        agents = self._sensors.roster.agent[rows["mind"]]
        return rows[self._logged[agents] | self._logged[rows["cell"] // PLACES]]

    def _ended(self, row: _Row, last: int) -> tuple[float, float, int, int, int, bytes]:
        return row[0], self._time + min(last + LINGER - self._step, 1) * STEP, *row[1:]

    def drain(self) -> dict[str, Array]:
        closed, self._closed = self._closed, []
        return {OBSERVATIONS: np.array(closed, OBSERVATION)}

    def records(self) -> dict[str, Array]:
        going_on = self._kept(self._observers.rows)[["key", "last"]].tolist()
        rows = self._closed + [self._ended(self._open[key], last) for key, last in going_on]
        return {OBSERVATIONS: np.array(rows, OBSERVATION)}


def observations_at(records: Mapping[str, Array], agent: int, time: float) -> Array:
    """An agent's rows that are in force, oldest first."""
    rows = records.get(OBSERVATIONS, np.empty(0, OBSERVATION))
    rows = rows[(rows["agent"] == agent) & (rows["time"] <= time + 1e-6) & (time <= rows["end"])]
    return rows[np.argsort(rows["time"], kind="stable")]
