"""Delivering a clause: its words and gestures, and where speaker and listeners turn."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..actions.action import Action, Control
from ..arrays import Array
from ..geometry import bearing, level_distance, turn_between
from ..world.clock import STEP
from .company import Company
from .markup import REFERRING, Sign
from .play import Clause
from .setting import Setting
from .viewer import Viewer

RAISING = 0.6  # seconds in which an arm comes up to point
_HOLD = (1.3, 2.6)  # seconds for which it stays there, at least and at most
_SECONDS = {Sign.WAVE: 1.8, Sign.NOD: 1.1, Sign.LOOK: 1.8}
_LINGERING = 1.0  # seconds for which listeners still look, once the arm comes down
_NOD_CHANCE = 0.35
_TALKING_DISTANCE = 7.0  # metres to a viewer, beyond which a speaker talks to the listeners


class Reference(NamedTuple):
    """From the first of its words until the arm starts to come down."""

    start: float
    end: float
    speaker: int
    name: str


def _action(agent: int, verb: str, seconds: float, **parameters: float | str) -> Action:
    """One gesture may begin before the last has ended, so they blend."""
    story = Action(verb, (agent,), by="story", rank=Control.STORY, blends=True)
    return replace(story, seconds=seconds, parameters=parameters)


class Delivery:
    def __init__(self, setting: Setting, company: Company, viewer: Viewer) -> None:
        self._setting, self._company, self._viewer = setting, company, viewer
        self._situation, self._bodies = setting.situation, setting.situation.bodies
        self.speaker, self.addressee = -1, -1
        self._clause: Clause | None = None
        self.shown: list[str] = []  # what the company stands round
        self.facing: float | None = None  # that the speaker's key location asks for
        self.ends = self.gestures_end = -np.inf  # when the clause does, and its last gesture
        self.asking_ends = -np.inf  # when the viewer's question does
        self.references: list[Reference] = []
        self.focus: list[tuple[Any, ...]] = []  # rows of the journal
        # Nothing is cued before it starts, since a run may take over from a take at any step.
        self._due: list[tuple[float, Callable[[], object]]] = []
        self._aimed: list[tuple[int, str, list[Array]]] = []
        self._random = cache(lambda agent: self._situation.random(agent, "listening"))

    @property
    def clause(self) -> Clause | None:
        """The one being spoken."""
        return self._clause if self._situation.time < self.ends + _LINGERING else None

    @property
    def pointing_ends(self) -> float:
        return self.references[-1].end if self.references else -np.inf

    def begin(self, clause: Clause) -> None:
        """The words follow as soon as the arm can be up for the first that refer to something."""
        time, agents, self._clause = self._situation.time, self._setting.agents, clause
        self.speaker, self.addressee = agents[clause.speaker], agents.get(clause.addressee, -1)
        references = [each for each in clause.references if self._setting.sphere(each.target)]
        start = time + max(clause.pause, RAISING - references[0].start if references else 0.0)
        self.ends, self.shown = start + clause.seconds, [r.target for r in references] or self.shown
        if clause.text or clause.sound:
            line = _action(
                self.speaker, "SAY", clause.seconds, text=clause.text, sound=clause.sound
            )
            self._due.append((start, partial(self._situation.actions.start, line)))
        for gesture, after in zip(references, [*references[1:], None], strict=False):
            held = float(np.clip(gesture.end - gesture.start + 0.5, *_HOLD))
            if after:
                held = max(min(held, after.start - gesture.start - RAISING / 2), 0.2)
            first = start + gesture.start
            self.references.append(Reference(first, first + held, self.speaker, gesture.target))
            pointing = _action(self.speaker, "POINT", held + 2 * RAISING)
            self._cue(pointing, first - RAISING, gesture.target)
        for gesture in (each for each in clause.gestures if each.sign not in REFERRING):
            begins = max(start + gesture.start - 0.2, time)
            action = _action(self.speaker, gesture.sign.name, _SECONDS[gesture.sign])
            self._cue(action, begins, gesture.target)
        if clause.text and not clause.runs_on:
            self._nod()

    def ask(self, text: str, seconds: float, start: float) -> None:
        """The agent who is the viewer says this to the last speaker."""

        def say() -> None:
            self._situation.actions.start(_action(self._viewer.agent, "SAY", seconds, text=text))
            if self.speaker not in (-1, self._viewer.agent):
                self.speaker, self.addressee = self._viewer.agent, self.speaker
                self.note_focus(with_object=False)

        self._due.append((start, say))
        self.asking_ends = start + seconds

    def note_focus(self, with_object: bool) -> None:
        """What the automatic camera is to show from now on."""
        boxes = np.array([self._setting.box(name) for name in self.shown if with_object])
        corners = (
            (boxes[:, 0].min(0), boxes[:, 1].max(0)) if len(boxes) else np.full((2, 3), np.nan)
        )
        ids = (
            self._bodies.ids[each] if each >= 0 else 0 for each in (self.speaker, self.addressee)
        )
        self.focus.append((self._situation.time, *ids, *corners))
        if self._viewer.shots:
            self._viewer.shots.turn_to(self.speaker)

    def step(self) -> None:
        time = self._situation.time
        due = [act for start, act in self._due if start < time + STEP - 1e-9]
        self._due = [each for each in self._due if each[0] >= time + STEP - 1e-9]
        for act in due:
            act()
        actions = self._situation.actions
        for given, name, points in self._aimed:  # The aim follows what moves.
            sphere = self._setting.sphere(name)
            points.append(sphere.centre if sphere else points[-1])
            if time >= actions[given].phases.end and np.ptp(points, axis=0).any():
                actions.update(given, points=np.array(points))
        self._aimed = [each for each in self._aimed if time < actions[each[0]].phases.end]

    def _cue(self, action: Action, start: float, target: str = "") -> None:
        self._due.append((start, partial(self._give, replace(action, at=start), target)))
        if action.agent == self.speaker:
            self.gestures_end = max(self.gestures_end, start + action.seconds)

    def _give(self, action: Action, target: str) -> None:
        actions, agent = self._situation.actions, action.agent
        if not target:
            actions.start(action)
        elif sphere := self._setting.sphere(target):
            here = self._company.destination(agent)
            audience, heading = self._audience(here), float(self._bodies.heading[agent])
            ahead = heading if audience is None else bearing(here, audience)
            # The hand on the object's side, so that the arm does not cross the chest.
            side = int(turn_between(ahead, bearing(here, sphere.centre)) <= 0)
            given = actions.start(
                replace(action, points=sphere.centre[None], parameters={"hand": side})
            )
            self._aimed.append((given, target, [sphere.centre]))

    def _nod(self) -> None:
        for agent in self._company.members:
            chance, delay = self._random(agent).random(2)
            if agent != self.speaker and chance < _NOD_CHANCE:
                start = max(self.ends - 0.5 * delay, self._situation.time)
                self._cue(_action(agent, "NOD", 0.7, weight=0.6), start)

    def _audience(self, here: Array) -> Array | None:
        """The eyes that the speaker talks to."""
        bodies, viewpoint = self._bodies, self._viewer.viewpoint()
        if self.addressee >= 0 and bodies.present[self.addressee]:
            return bodies.eyes_of(self.addressee)
        others = [a for a in self._company.members if a != self.speaker and bodies.present[a]]
        farthest = _TALKING_DISTANCE if others else np.inf
        if viewpoint and 0.05 < level_distance(viewpoint.eye, here) < farthest:
            return viewpoint.eye
        eyes = map(bodies.eyes_of, others)
        return min(eyes, key=lambda eye: float(level_distance(eye, here)), default=None)

    def attend(self) -> None:
        """Turn bodies and heads."""
        situation, bodies, time = self._situation, self._bodies, self._situation.time
        if self.speaker < 0 or not bodies.present[self.speaker]:
            return
        recent = reversed(self.references[-4:])
        pointed = next((r.name for r in recent if r.start <= time < r.end + _LINGERING), "")
        for agent in self._company.members:
            if situation.repeats(agent) or not bodies.present[agent]:
                continue
            is_speaker = agent == self.speaker
            here = bodies.position[agent]
            other = self._audience(here) if is_speaker else bodies.eyes_of(self.speaker)
            if (heading := self._heading(agent, other)) is not None:
                self._company.face(agent, heading)
            gaze = self._gaze(agent, other, "" if is_speaker else pointed)
            situation.actions.look(agent, gaze, "story", Control.STORY)

    def _heading(self, agent: int, other: Array | None) -> float | None:
        """To the other, and halfway to what is shown unless two are talking to each other."""
        here = self._bodies.position[agent]
        heading = None if other is None else bearing(here, other)
        if self.addressee >= 0 and agent in (self.speaker, self.addressee):
            return heading
        if shown := next(filter(None, map(self._setting.sphere, self.shown)), None):
            towards = bearing(here, shown.centre)
            heading = towards if heading is None else heading
            return heading + float(np.clip(turn_between(heading, towards) / 2, -0.9, 0.9))
        return self.facing if agent == self.speaker and self.facing is not None else heading

    def _gaze(self, agent: int, other: Array | None, pointed: str) -> int | Array | None:
        """A subject, a point, or nothing in particular."""
        situation, setting = self._situation, self._setting
        if pointed and setting.agents.get(pointed) != agent and (sphere := setting.sphere(pointed)):
            subject = setting.targets[pointed].subject
            return subject if subject >= 0 else sphere.centre
        if other is None:
            return None
        if self._company.left(agent) > 0.7:
            # A walker watches the way, and turns to the other only while that is comfortable.
            towards = bearing(self._bodies.position[agent], other)
            aside = abs(turn_between(float(self._bodies.heading[agent]), towards))
            if aside > 1.2 or situation.time > self.ends:
                return None
        if agent != self.speaker:
            return situation.first_agent + self.speaker
        return situation.first_agent + self.addressee if self.addressee >= 0 else other.copy()
