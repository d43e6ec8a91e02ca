"""Gather what a player's or the referee's own senses find in each step."""

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..perception.memory import slot_of
from ..world.senses import Sense
from .ball import PITCHES
from .court import Court
from .flight import Impact
from .tracking import Track, blurred

SOUND = ("loudness", "frequency")  # the property sets that the ears need
_LEAD = 0.15  # seconds by which the head is aimed ahead of the ball, as it lags by that much


def senses_of(situation: Situation, agent: int) -> tuple[dict[int, Sense], dict[int, Sense]]:
    """Those that see and those that hear, by field."""
    minds = situation.minds
    profile = minds.roster.assigned[agent]
    fields = range(*minds.fields.first[profile : profile + 2]) if profile >= 0 else ()
    senses = {field: minds.fields.senses[field] for field in fields}
    return (
        {field: sense for field, sense in senses.items() if minds.fields.table[field]["sees"]},
        {field: sense for field, sense in senses.items() if set(SOUND) <= set(sense.sets)},
    )


class Watcher:
    """Places are in the court's metres. `ball` and the like are subjects."""

    def __init__(self, situation: Situation, court: Court, agent: int, ball: int) -> None:
        self._situation, self._court, self._agent, self._ball = situation, court, agent, ball
        self._mind = int(situation.minds.roster.mind_of[agent])
        self._eyes, self._ears = senses_of(situation, agent)
        self._random = situation.random(agent, "tennis sight")
        self._pitch = np.nan
        self._heard: set[int] = set()
        self.track, self.time = Track(), situation.time  # and the time that it is of
        self.sound = Impact.NONE  # that began in this step
        self.bounce: Array | None = None  # where, if that was a bounce and the ball was in sight
        self.people: dict[int, Array] = {}  # where each was last seen
        situation.minds.watching[agent] = ball

    def step(self) -> None:
        situation, track = self._situation, self.track
        sensed = situation.minds.sensed
        mine = sensed.mind == self._mind
        found = set(zip(sensed.field[mine].tolist(), sensed.subject[mine].tolist(), strict=True))
        seen = {subject for field, subject in found if field in self._eyes}
        self._heard = {subject for field, subject in found if field in self._ears}
        self.time = situation.time
        track.step()
        self.sound = self._new_sound()
        if self.sound:
            self.bounce = track.bounce_heard() if self.sound == Impact.GROUND else None
            track.hear(self.sound)
        for subject in seen:
            if subject >= situation.first_agent and (place := self._recalled(subject)) is not None:
                self.people[subject] = place
        if self._ball in seen and (place := self._recalled(self._ball)) is not None:
            eyes = self._court.local(situation.bodies.eyes_of(self._agent))
            track.see(blurred(place, eyes, self._random), eyes)

    def hears(self, subject: int) -> bool:
        return subject in self._heard

    def _new_sound(self) -> Impact:
        holdings = self._situation.minds.holdings
        if not self.hears(self._ball):
            return Impact.NONE
        pitch = holdings.values[holdings.index["frequency"], self._ball]
        if pitch == self._pitch or np.isnan(pitch):
            return Impact.NONE
        self._pitch = pitch
        return min(PITCHES, key=lambda impact: abs(PITCHES[impact] - pitch))

    def _recalled(self, subject: int) -> Array | None:
        memory = self._situation.minds.memory
        slot = slot_of(memory.home, memory.subject, self._mind, subject)
        return self._court.local(memory.traces[self._mind, slot]["position"]) if slot >= 0 else None

    def follow_ball(self, otherwise: Array) -> None:
        """Turn the head to where it believes the ball to be, or else to a point."""
        point = otherwise
        if state := self.track.state:
            point = np.array(state[:3]) + _LEAD * self.track.is_sure * np.array(state[3:])
        self._situation.actions.look(self._agent, self._court.world(point), "tennis")
