"""The director that performs a play: it makes each of the manager's moves in its time."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..problems import AuthoringError
from ..world.clock import STEP
from ..world.stage import Inputs
from .activation import Planning
from .agenda import Agenda
from .company import Company
from .delivery import Delivery
from .facts import Facts
from .journal import MOVE_FIELDS, fields_of, move_of, plan_tables, table
from .manager import Manager, Move, MoveKind
from .pacing import Pacing
from .planner import Planner
from .play import Clause, Play
from .setting import Setting, Target
from .shots import Shots
from .viewer import Viewer, Views

QUESTION_TIME = 6.0  # seconds for which a scene awaits questions, unless it is told otherwise
_BREATH, _TURN = 0.15, 0.35  # seconds before another line, and before another speaker's
_BEAT = 3  # steps between two looks round


class Question(NamedTuple):
    """A message: the viewer says this. An agent takes so many seconds to say it aloud."""

    text: str
    seconds: float = 0.0


class MoveOn(NamedTuple):
    """A message: the conversation is over, so the standing duration is zero."""


@dataclass(frozen=True, eq=False)
class Production:
    play: Play
    targets: Mapping[str, Target]
    planning: Planning = field(default_factory=Planning)
    cuts: bool = False  # an automatic camera goes along
    questions: tuple[tuple[float, Question], ...] = ()  # with the second at which each is asked
    views: Views = field(default_factory=lambda: Views({}))  # until a message says otherwise

    def __call__(self, situation: Situation) -> "StoryDirector":
        return StoryDirector(self, situation)


class StoryDirector:
    def __init__(self, production: Production, situation: Situation) -> None:
        play, planning, self._situation = production.play, production.planning, situation
        self._setting = setting = Setting(situation, production.targets)
        self._story, self._company = play.story, Company(setting)
        shots = Shots(setting, self._company) if production.cuts else None
        self._viewer = Viewer(setting, self._company, setting.agents.get(play.viewer, -1), shots)
        self.manager, self.facts = Manager(play, self._stays()), Facts(setting, self._viewer)
        self._agenda = Agenda(self.manager, self.facts, setting, planning.enabled)
        self.delivery = Delivery(setting, self._company, self._viewer)
        planner = Planner(setting, planning, [name.text for name in play.story.avoid])
        self.pacing = Pacing(self._agenda, planner, self._company, self._viewer, self.delivery)
        clauses = [clause for unit in play.clauses.values() for clause in unit]
        for place in {clause.place for clause in clauses} - {""}:
            setting.place(place)  # One that is off the ground stops the run before it starts.
        self._speakers = sorted({setting.agents[clause.speaker] for clause in clauses})
        self._timed = sorted(production.questions, reverse=True)
        self._moves = situation.logs.declare(
            "story/moves", MOVE_FIELDS, self._apply, self._speakers
        )
        if self._moves.until == np.inf and not self._moves.coming:
            raise AuthoringError("A speaker is locked to a take that has no story. Unlock it.")
        for row in self._moves.coming:
            move_of(row, self.manager)  # A changed one stops the run before it starts.
        self._scenes: list[tuple[float, str, str]] = []
        self._busy_until = self._standing_until = -np.inf
        self.unanswered = ""  # what the viewer said last, if no question matched it
        self._viewer.views = production.views
        if (first := self.manager.choose(self.facts)) and self._agenda.is_cut(first):
            self.pacing.head_for(first)  # before the first frame is recorded

    def _stays(self) -> list[float]:
        stays = []
        for scene in self._story.scenes:
            place = self._setting.place(scene.location.text) if scene.location else None
            usual = (place and place.location.duration) or QUESTION_TIME
            stays.append(usual if scene.stay is None else scene.stay)
        return stays

    def step(self, inputs: Inputs) -> None:
        situation, viewer = self._situation, self._viewer
        self.facts.step()
        viewer.views = next((m for m in inputs.messages if isinstance(m, Views)), viewer.views)
        if situation.time < 0:
            return
        messages = list(inputs.messages)
        while self._timed and self._timed[-1][0] <= situation.time + 1e-9:
            messages.append(self._timed.pop()[1])
        if self._moves.repeats:
            if situation.time >= self._busy_until and (move := self.manager.choose(self.facts)):
                self.pacing.is_ready(move)  # which sends the others on their way
            if any(isinstance(message, Question) for message in inputs.messages):
                situation.report("A speaker repeats the take, and cannot answer. Unlock it.")
        else:
            self._heed(messages)
            self._advance()
        if situation.step % _BEAT == 0 and self._company.members:
            viewer.track(_BEAT * STEP)
            self.pacing.step()
            if viewer.shots and self.delivery.speaker >= 0:
                viewer.shots.step(self.delivery.speaker)
            self.delivery.attend()
        self._company.step()
        self.delivery.step()

    def _heed(self, messages: list[object]) -> None:
        for message in messages:
            if isinstance(message, Question):
                heard = self.manager.hear(message.text, self.facts)
                self._make(heard._replace(seconds=message.seconds))
            elif isinstance(message, MoveOn):
                self._standing_until = -np.inf
        if self.manager.standing and self._situation.time >= self._standing_until:
            self._make(Move(MoveKind.MOVE_ON))

    def _advance(self) -> None:
        for _ in range(4):  # Moves that take no time follow at once, yet a loop of them ends.
            if self._situation.time < self._busy_until or self._company.is_acting:
                return
            move = self.manager.choose(self.facts)
            if move is None or not self.pacing.is_ready(move):
                return
            self._make(move)
            if (clause := self.manager.clause(move)) and clause.speaker == self.manager.play.viewer:
                self._make(Move(MoveKind.HEAR, text=clause.text))

    def _make(self, move: Move) -> None:
        self._moves.add(*fields_of(move, self.manager))

    def _apply(self, *row: Any) -> None:
        time, move = self._situation.time, move_of(row, self.manager)
        if self._moves.repeats:  # and so nobody has been waited for
            self.pacing.head_for(move)
        self.pacing.note(move)
        if clause := self.manager.clause(move):
            self._company.enlist(self._agenda.company_for(move))
            self._speak(clause)
        elif move.kind == MoveKind.ENTER:
            self._enter(move)
        elif move.kind == MoveKind.STAND:
            self._standing_until, self.delivery.addressee = time + move.seconds, -1
        elif move.kind == MoveKind.FINISH:
            self._company.enlist([], only=True)
            self._situation.spotlight = None
            self._log("ended", "the story")
        elif move.kind == MoveKind.HEAR:
            self.unanswered = "" if move.unit >= 0 else move.text
            self._log("was asked" if move.unit >= 0 else "was told", move.text)
            if move.seconds and self._viewer.agent >= 0:
                # The viewer lets the speaker finish the clause.
                start = max(time, self._busy_until)
                self.delivery.ask(move.text, move.seconds, start)
                self._busy_until = start + move.seconds + _TURN
        self.manager.apply(move)

    def _log(self, kind: str, subject: str, scene: int | None = None) -> None:
        if lead := self.manager.lead(self.manager.scene if scene is None else scene):
            self._situation.log(self._setting.agents[lead], kind, subject)

    def _enter(self, move: Move) -> None:
        scene, viewer = self._story.scenes[move.scene], self._viewer
        self._company.enlist(self._agenda.company_for(move), only=True)
        viewer.camera = scene.camera.text or viewer.camera
        if not self.pacing.bound_for:
            self.delivery.shown = []
        self._scenes.append((self._situation.time, scene.name.text, viewer.camera))
        self._log("began", scene.name.text, move.scene)

    def _speak(self, clause: Clause) -> None:
        situation = self._situation
        if not situation.bodies.present[self._setting.agents[clause.speaker]]:
            situation.report(f"Agent '{clause.speaker}' is absent, so its lines are skipped.")
            return
        for gone in (g.target for g in clause.references if not self._setting.sphere(g.target)):
            situation.report(f"'{gone}' has gone, so '{clause.speaker}' cannot point at it.")
        self.delivery.begin(clause)
        self.unanswered = ""
        shows = any(each.speaker == self.delivery.speaker for each in self.delivery.references[-1:])
        self.delivery.note_focus(with_object=shows and not self.pacing.bound_for)
        gap = 0.0 if clause.runs_on else _TURN if clause.addressee else _BREATH
        self._busy_until = self.delivery.ends + gap

    def records(self) -> dict[str, Array]:
        ids, shots = self._situation.bodies.ids, self._viewer.shots
        pointed = [(r.start, r.end, ids[r.speaker], r.name) for r in self.delivery.references]
        tables = {
            "scenes": table("scenes", self._scenes),
            "references": table("references", pointed),
            "focus": table("focus", self.delivery.focus),
            "cuts": table("cuts", shots.cuts if shots else []),
        }
        tables["candidates"], tables["ways"] = plan_tables(self.pacing.blocking.plans)
        return {f"story/{name}": each for name, each in tables.items()}
