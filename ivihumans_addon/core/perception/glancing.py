"""Glances: at whoever waves or speaks, and along an arm that points."""

import numpy as np

from ..arrays import Array
from ..world.clock import STEPS_PER_SECOND
from .displays import PLACES, Displays
from .memory import Sensed
from .observing import Way
from .property_values import NEVER
from .sensors import CLEAR, Sensors

# Steps.
_GLANCE = round(1.25 * STEPS_PER_SECOND)
_AT_THE_ARM, _ALONG_IT = STEPS_PER_SECOND // 2, 2 * STEPS_PER_SECOND
_USED_TO_IT = 8 * STEPS_PER_SECOND  # after a glance, only what is meant for it draws another

_GLANCING = np.dtype(
    [
        *[(name, np.int64) for name in ("since", "until", "actor", "field")],
        ("eyes", np.float64, 3),  # the actor's, as last perceived
        ("point", np.float64, 3),  # where the arm points, or NaN
        ("target", np.int64),  # the subject that is there, or -1
        ("found", np.bool_),  # whether that has come into view
    ]
)


class Glances:
    def __init__(self, displays: Displays, sensors: Sensors) -> None:
        self._displays, self._sensors, self._roster = displays, sensors, sensors.roster
        willing = np.array([profile.glances for profile in self._roster.profiles], bool)
        self._willing = willing[self._roster.profile]
        self._state = np.zeros(len(self._roster), _GLANCING)
        self._state["until"] = self._last = NEVER

    def begin(self, step: int, new: Array) -> None:
        """For rows of `Observers` that are new. What is meant for an agent comes first."""
        state, subjects = self._state, self._sensors.subjects
        minds, cells = new["mind"], self._displays.cells[new["cell"]]
        mine = cells["at"] == subjects.first_agent + self._roster.agent[minds]
        points = cells["indicates"] & (new["way"] == Way.SEEN) & ~mine
        calls = (cells["calls"] | cells["indicates"]) & (new["way"] != Way.MUFFLED)
        free = step >= state["until"][minds] + np.where(points, 0, _USED_TO_IT)
        # Someone who says "Look!" and points is followed at once.
        free |= points & np.isnan(state["point"][minds, 0])
        drawn = np.flatnonzero(calls & (mine | free) & self._willing[minds])
        drawn = drawn[np.argsort(-(2 * mine + points)[drawn], kind="stable")]
        for row in drawn[np.unique(minds[drawn], return_index=True)[1]].tolist():
            cell = int(new["cell"][row])
            actor, sign = cell // PLACES, self._displays.signs[cell]
            aim = subjects.place_of(sign.at) if sign.at >= 0 else sign.point
            follows = points[row] and aim is not None and not np.isnan(aim[0])
            until = step + (_AT_THE_ARM + _ALONG_IT if follows else _GLANCE)
            state[minds[row]] = (
                *(step, until, subjects.first_agent + actor, new["field"][row]),
                *(subjects.eyes[actor], aim if follows else np.nan, sign.at, False),
            )
            self._last = max(self._last, until)

    def look(self, step: int, sensed: Sensed, target: Array, gaze: Array) -> Sensed | None:
        """Overrule attention. Returns what has just been found by following a point."""
        if step >= self._last:
            return None
        state, subjects = self._state, self._sensors.subjects
        glancing = step < state["until"]
        finds = np.flatnonzero(glancing[sensed.mind])
        finders, seen = sensed.mind[finds], sensed.subject[finds]
        again = finders[state["actor"][finders] == seen]
        state["eyes"][again] = subjects.anchor[state["actor"][again]]
        along = (step >= state["since"] + _AT_THE_ARM) & ~np.isnan(state["point"][:, 0])
        minds = np.flatnonzero(glancing & ~along)
        agents = self._roster.agent[minds]
        target[agents], gaze[agents] = state["actor"][minds], state["eyes"][minds]
        if not len(minds := np.flatnonzero(glancing & along)):
            return None
        seeking = minds[(state["target"][minds] >= 0) & ~state["found"][minds]]
        sought = state["target"][seeking]
        places = np.reshape([subjects.place_of(each) for each in sought.tolist()], (-1, 3))
        stops = self._sensors.first_on_line(seeking, places)
        found = (stops == CLEAR) | (stops == sought)
        found |= np.isin(seeking, finders[self._is_sighting(sensed, finds)])
        state["found"][seeking[found]], state["point"][seeking[found]] = True, places[found]
        agents = self._roster.agent[minds]
        target[agents] = np.where(state["found"][minds], state["target"][minds], -1)
        gaze[agents] = state["point"][minds]
        columns = (seeking, state["field"][seeking], sought, np.zeros(len(seeking)))
        return Sensed(*(column[found].astype(np.int32) for column in columns))

    def _is_sighting(self, sensed: Sensed, finds: Array) -> Array:
        """Which finds are of the thing pointed at, by the sense that saw the arm."""
        state = self._state[sensed.mind[finds]]
        return (state["target"] == sensed.subject[finds]) & (state["field"] == sensed.field[finds])
