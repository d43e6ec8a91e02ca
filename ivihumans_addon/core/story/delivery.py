"""Delivering a clause: its words and gestures, and where speaker and listeners turn."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..actions.action import FOR_GOOD, Action, Control, State
from ..actions.aiming import aimed
from ..actions.parameters import HAND
from ..actions.registry import verb_named
from ..actions.verb import Target
from ..arrays import Array
from ..geometry import bearing, level_distance, turn_between
from ..world.clock import STEP
from .company import Company
from .directions import Direction
from .play import Clause
from .setting import Setting
from .viewer import Viewer

RAISING = 0.6  # seconds in which an arm comes up to point
_HOLD = (1.3, 2.6)  # seconds for which it stays there, at least and at most
_ENDLESS = 5.0  # seconds of a direction whose verb would go on for good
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
        self._viewer_speaks = np.inf  # when its question begins
        self._aimed: list[tuple[int, str, list[Array]]] = []
        self._randoms: dict[int, np.random.Generator] = {}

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
            self._situation.actions.start(replace(line, at=start))
        for gesture, after in zip(references, [*references[1:], None], strict=False):
            held = float(np.clip(gesture.end - gesture.start + 0.5, *_HOLD))
            if after:
                held = max(min(held, after.start - gesture.start - RAISING / 2), 0.2)
            first = start + gesture.start
            self.references.append(Reference(first, first + held, self.speaker, gesture.target))
            pointing = _action(self.speaker, "POINT", held + 2 * RAISING)
            self._cue(pointing, first - RAISING, gesture.target)
        for gesture in clause.gestures:
            if gesture.direction:
                self._direct(
                    gesture.direction, gesture.target, max(start + gesture.start - 0.2, time)
                )
        if clause.text and not clause.runs_on:
            self._nod()

    def ask(self, text: str, seconds: float, start: float) -> None:
        """The agent who is the viewer says this to the last speaker."""
        question = _action(self._viewer.agent, "SAY", seconds, text=text)
        self._situation.actions.start(replace(question, at=start))
        self._viewer_speaks = start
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
        time, actions, viewer = self._situation.time, self._situation.actions, self._viewer.agent
        if self._viewer_speaks < time + STEP - 1e-9:
            self._viewer_speaks = np.inf
            if self.speaker not in (-1, viewer):
                self.speaker, self.addressee = viewer, self.speaker
                self.note_focus(with_object=False)
        for given, name, points in self._aimed:  # The aim follows what moves, children and all.
            sphere, action = self._setting.sphere(name), actions[given]
            points.append(sphere.centre if sphere else points[-1])
            if action.state == State.WAITING:
                del points[:-1]
                actions.update(given, points=np.array(points))
            elif action.state.is_over and np.ptp(points, axis=0).any():
                actions.update(given, points=np.array(points))
        self._aimed = [each for each in self._aimed if not actions.status(each[0]).is_over]

    def _direct(self, direction: Direction, target: str, start: float) -> None:
        verb = verb_named(direction.verb)
        action = _action(self.speaker, verb.name, direction.seconds, **dict(direction.parameters))
        if (seconds := verb.seconds_of(action)) >= FOR_GOOD:
            action = replace(action, seconds=_ENDLESS)
        if not (verb.task or verb.moves):
            self._cue(replace(action, seconds=action.seconds or seconds), start, target)
            return
        action = replace(action, blends=False, at=start)
        if target:
            action = self._aimed_at(action, target)
        if verb.moves:
            self._company.direct(action)
        else:
            self._situation.actions.start(action)
            self.gestures_end = max(self.gestures_end, start + seconds)

    def _aimed_at(self, action: Action, name: str) -> Action:
        setting, verb = self._setting, verb_named(action.verb)
        target, sphere = setting.targets[name], setting.sphere(name)
        if target.curve is not None and Target.CURVE in verb.target:
            return replace(action, points=target.curve)
        point, kinds = sphere.centre if sphere else target.centre, Target.POINT
        if target.subject >= 0:
            kinds |= Target.AGENT if name in setting.agents else Target.THING
        elif (facing := setting.facing_at(name)) is not None:
            parameters = {**verb.taken_from({"facing": facing}), **action.parameters}
            action = replace(action, parameters=parameters)
        return aimed(action, f"'{name}'", kinds, target.subject, point[None])

    def _cue(self, action: Action, start: float, target: str = "") -> None:
        actions, agent, action = self._situation.actions, action.agent, replace(action, at=start)
        if agent == self.speaker:
            self.gestures_end = max(self.gestures_end, start + action.seconds)
        if not target:
            actions.start(action)
        elif sphere := self._setting.sphere(target):
            here = self._company.destination(agent)
            audience, heading = self._audience(here), float(self._bodies.heading[agent])
            ahead = heading if audience is None else bearing(here, audience)
            # The hand on the object's side, so that the arm does not cross the chest.
            side = int(turn_between(ahead, bearing(here, sphere.centre)) <= 0)
            hand = verb_named(action.verb).taken_from({HAND.name: side})
            action = replace(
                action,
                subject=self._setting.targets[target].subject,
                points=sphere.centre[None],
                parameters={**hand, **action.parameters},
            )
            self._aimed.append((actions.start(action), target, [sphere.centre]))

    def _nod(self) -> None:
        for agent in self._company.members:
            if agent not in self._randoms:
                self._randoms[agent] = self._situation.random(agent, "listening")
            chance, delay = self._randoms[agent].random(2)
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
            is_away = not bodies.present[agent] or self._company.is_directed(agent)
            if is_away or situation.repeats(agent):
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
