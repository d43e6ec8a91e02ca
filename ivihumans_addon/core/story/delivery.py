"""Delivering a clause: its words and gestures, and where speaker and listeners turn."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..body.cues import Act, Cue
from ..body.rotations import wrapped
from .company import Company, bearing
from .markup import REFERRING, Sign
from .play import Clause, Gesture
from .setting import Setting
from .viewing import Viewpoint, level_distance

RAISING = 0.6  # seconds in which an arm comes up to point
_HOLD = (1.3, 2.6)  # seconds for which it stays there, at least and at most
_SECONDS = {Sign.WAVE: 1.8, Sign.NOD: 1.1, Sign.LOOK: 1.8}
_REACTION = 0.25  # seconds before a listener follows a pointing arm
_NOD_CHANCE = 0.35
_TALKING_DISTANCE = 7.0  # metres


class Reference(NamedTuple):
    """From the first of its words until the arm comes down."""

    start: float
    end: float
    speaker: int
    name: str


class Delivery:
    def __init__(
        self, setting: Setting, company: Company, viewer: Callable[[], Viewpoint | None]
    ) -> None:
        self._setting, self._company, self._viewer = setting, company, viewer
        self._situation, self._bodies = setting.situation, setting.situation.bodies
        self.speaker, self.addressee = -1, -1
        self.shown: list[str] = []  # what the company stands round
        self.facing: float | None = None  # that the speaker's key location asks for
        self.ends = -np.inf  # when the clause does
        self.references: list[Reference] = []
        self._waiting: tuple[float, Clause] | None = None
        self._random = self._situation.random(0, "story")

    @property
    def pointing_ends(self) -> float:
        return self.references[-1].end if self.references else -np.inf

    def begin(self, clause: Clause) -> None:
        """The words follow as soon as the arm can be up for the first that refer to something."""
        situation, agents = self._situation, self._setting.agents
        self.speaker, self.addressee = agents[clause.speaker], agents.get(clause.addressee, -1)
        references = [each for each in clause.references if self._setting.sphere(each.target)]
        lead = RAISING - references[0].start if references else 0.0
        start = situation.time + max(clause.pause, lead)
        self.ends, self._waiting = start + clause.seconds, (start, clause)
        self.shown = [each.target for each in references] or self.shown
        for gesture, after in zip(references, [*references[1:], None], strict=False):
            held = np.clip(gesture.end - gesture.start + 0.5, *_HOLD)
            end = gesture.start + float(held)
            self._point(gesture, start, min(end, after.start - 0.3) if after else end)
        for gesture in clause.gestures:
            if gesture.sign not in REFERRING:
                self._gesture(gesture, start)
        if clause.text and not clause.runs_on:
            self._nod()

    def _point(self, gesture: Gesture, start: float, end: float) -> None:
        speaker, sphere = self.speaker, self._setting.sphere(gesture.target)
        assert sphere
        first, last = start + gesture.start, start + max(end, gesture.start + 0.2)
        here = self._company.destination(speaker)
        to_object = bearing(here, sphere.centre)
        # The hand on the object's side, so that the arm does not cross the chest.
        is_right = wrapped(np.array(to_object - self._towards_audience(here, to_object))) <= 0
        span = (first - RAISING, last - first + 2 * RAISING)
        self._situation.cue(speaker, Cue(Act.POINT, *span, sphere.centre[None], side=int(is_right)))
        self.references.append(Reference(first, last, speaker, gesture.target))

    def _gesture(self, gesture: Gesture, start: float) -> None:
        sphere = self._setting.sphere(gesture.target) if gesture.target else None
        if sphere or gesture.sign != Sign.LOOK:
            target = sphere.centre[None] if sphere else None
            begins = max(start + gesture.start - 0.2, self._situation.time)
            cue = Cue(Act[gesture.sign.name], begins, _SECONDS[gesture.sign], target)
            self._situation.cue(self.speaker, cue)

    def _nod(self) -> None:
        for agent in self._company.members:
            chance, delay = self._random.random(2)
            if agent != self.speaker and chance < _NOD_CHANCE and self._company.obeys(agent):
                self._situation.cue(agent, Cue(Act.NOD, self.ends - 0.5 * delay, 0.7, weight=0.6))

    def speak(self) -> None:
        if self._waiting and self._situation.time >= self._waiting[0] - 1e-9:
            clause, self._waiting = self._waiting[1], None
            if clause.text or clause.sound:
                self._situation.say(self.speaker, clause.text, clause.seconds, clause.sound)

    def _audience(self, here: Array) -> Array | None:
        """The eyes that the speaker talks to."""
        if self.addressee >= 0 and self._bodies.present[self.addressee]:
            return self._bodies.eyes_of(self.addressee)
        viewer, company = self._viewer(), self._company
        others = [self._bodies.eyes_of(each) for each in company.members if each != self.speaker]
        others = [eye for eye in others if np.isfinite(eye[0])]
        if viewer and 0.05 < level_distance(viewer.eye, here) < (
            _TALKING_DISTANCE if others else np.inf
        ):
            return viewer.eye
        return min(others, key=lambda eye: float(level_distance(eye, here)), default=None)

    def _towards_audience(self, here: Array, otherwise: float) -> float:
        audience = self._audience(here)
        return otherwise if audience is None else bearing(here, audience)

    def attend(self) -> None:
        """Turn bodies and heads, for this step."""
        situation, company, speaker = self._situation, self._company, self.speaker
        if speaker < 0 or not self._bodies.present[speaker]:
            return
        position, time = self._bodies.position, situation.time
        shown = next(filter(None, map(self._setting.sphere, self.shown[:1])), None)
        pointed = [
            r.name
            for r in self.references[-4:]
            if r.start + _REACTION <= time + RAISING / 2 < r.end + 1
        ]
        for agent in company.members:
            if situation.repeats(agent) or not self._bodies.present[agent]:
                continue
            here = position[agent]
            other = self._audience(here) if agent == speaker else self._bodies.eyes_of(speaker)
            if other is not None or shown:
                heading = bearing(here, shown.centre if shown and other is None else other)
                if shown and self.addressee < 0:
                    turn = wrapped(np.array(bearing(here, shown.centre) - heading))
                    heading += float(np.clip(0.5 * turn, -0.9, 0.9))
                elif agent == speaker and self.facing is not None and self.addressee < 0:
                    heading = self.facing
                company.face(agent, heading)
            situation.look(agent, self._gaze(agent, other, pointed[-1] if pointed else ""))

    def _gaze(self, agent: int, other: Array | None, pointed: str) -> int | Array | None:
        """A subject, a point, or nothing in particular."""
        situation, here = self._situation, self._bodies.position[agent]
        sphere = self._setting.sphere(pointed) if pointed and agent != self.speaker else None
        if sphere and self._setting.agents.get(pointed) != agent:
            subject = self._setting.targets[pointed].subject
            return subject if subject >= 0 else sphere.centre
        if other is None:
            return None
        if self._company.left(agent) > 0.7:
            # A walker watches the way, and turns to the other only while that is comfortable.
            aside = wrapped(np.array(bearing(here, other) - self._bodies.heading[agent]))
            if abs(aside) > 1.2 or situation.time > self.ends:
                return None
        if agent != self.speaker:
            return situation.first_agent + self.speaker
        return situation.first_agent + self.addressee if self.addressee >= 0 else other.copy()
