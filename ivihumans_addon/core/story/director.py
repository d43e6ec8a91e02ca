"""The director that performs a play: it lets each move happen once its place is reached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..behaviour.situation import Situation
from ..problems import AuthoringError
from ..world.clock import STEP
from ..world.stage import Inputs
from .activation import Planning
from .agenda import Agenda, Item
from .blocking import Blocking
from .company import Company
from .delivery import Delivery
from .facts import Facts
from .journal import plan_tables, table, table_of
from .manager import Kind, Manager, Move
from .planner import Planner
from .play import Clause, Play
from .setting import Setting, Target
from .shots import Shots
from .viewing import EYE_HEIGHT, Viewpoint

QUESTION_TIME = 6.0  # seconds for which a scene awaits questions, unless it is told otherwise
_BREATH, _TURN = 0.15, 0.35  # seconds before another line, and before another speaker's
_PATIENCE = 20.0  # seconds without headway, after which a place is given up
_STRAGGLING = 5.0  # seconds for which the viewer and a clear view are waited for
_BEAT = 3  # steps between two looks round


class Question(NamedTuple):
    """A message: the viewer says this. An agent takes so many seconds to say it aloud."""

    text: str
    seconds: float = 0.0


class MoveOn(NamedTuple):
    """A message: the conversation is over, so the standing duration is zero."""


class Views(NamedTuple):
    """A message: where the cameras are, by name. "" is the scene's, or the viewport if `live`."""

    cameras: Mapping[str, Viewpoint]
    live: bool = False


@dataclass(frozen=True, eq=False)
class Production:
    play: Play
    targets: Mapping[str, Target]
    planning: Planning = field(default_factory=Planning)
    cuts: bool = False  # an automatic camera goes along
    questions: tuple[tuple[float, Question], ...] = ()  # with the second at which each is asked

    def __call__(self, situation: Situation) -> "StoryDirector":
        return StoryDirector(self, situation)


class StoryDirector:
    def __init__(self, production: Production, situation: Situation) -> None:
        play, self._situation = production.play, situation
        self._story, self._planning = play.story, production.planning
        self._setting = setting = Setting(situation, production.targets)
        self.manager, self.facts = Manager(play, self._stays()), Facts(setting)
        self._agenda = Agenda(self.manager, setting, self._planning)
        self._company, self._viewer = Company(setting), setting.agents.get(play.viewer, -1)
        self._shots = Shots(setting) if production.cuts else None
        planner = Planner(setting, self._planning, [name.text for name in self._story.avoid])
        self.blocking = Blocking(planner, self._company, self._viewer, self._shots)
        self.delivery = Delivery(setting, self._company, self.blocking.viewpoint)
        clauses = [clause for unit in play.clauses.values() for clause in unit]
        self._speakers = sorted({setting.agents[clause.speaker] for clause in clauses})
        for place in {clause.place for clause in clauses} - {""}:
            setting.place(place)  # One that is off the ground stops the run before it starts.
        self._timed = sorted(production.questions, reverse=True)
        self._earlier = self._past_moves()[::-1]
        self._rows: dict[str, list[Any]] = {"moves": [], "scenes": [], "focus": []}
        self._busy_until = self._standing_until = self._arrived = self._asking_until = -np.inf
        self._held = False  # the clause being spoken keeps its speaker in place
        self._estimate: tuple[Move, float] | None = None  # of the seconds to the next stop

    def _stays(self) -> list[float]:
        stays = []
        for scene in self._story.scenes:
            place = self._setting.place(scene.location.text) if scene.location else None
            usual = (place and place.location.duration) or QUESTION_TIME
            stays.append(usual if scene.stay is None else scene.stay)
        return stays

    def _past_moves(self) -> list[tuple[float, Move]]:
        """Those made while a speaker repeats an earlier take, which the story must keep to."""
        past = self._situation.past
        if past is None or not self._speakers:
            return []
        rows, until = table_of(past.take, "moves"), past.until[self._speakers].max()
        numbers = {scene.name.text: n for n, scene in enumerate(self._story.scenes)} | {"": -1}
        if until == np.inf and not len(rows):
            raise AuthoringError("A speaker is locked to a take that has no story. Unlock it.")
        moves = []
        for time, kind, unit, clause, seconds, title, text in rows[rows["time"] < until].tolist():
            move = Move(Kind(kind), numbers.get(title, -2), unit, clause, seconds)
            clauses = self.manager.play.clauses.get(move.key)
            said = [each.text for each in (clauses or ())[clause : clause + 1]] or [""]
            is_lost = move.scene == -2 or (unit >= 0 and clauses is None)
            if is_lost or (move.kind == Kind.SPEAK and said != [text]):
                raise AuthoringError(
                    f"The story has changed at {time:.1f} s, where a speaker repeats the take. "
                    "Unlock the speakers, and simulate from before then."
                )
            moves.append((time, move._replace(text=text) if move.kind == Kind.HEAR else move))
        return moves

    def step(self, inputs: Inputs) -> None:
        situation, blocking = self._situation, self.blocking
        self.facts.step()
        for message in inputs.messages:
            if isinstance(message, Views):
                blocking.views, blocking.is_live = message
        if situation.time < 0:
            return
        viewpoint = blocking.viewpoint()
        self.facts.viewer_feet = viewpoint.eye - (0, 0, EYE_HEIGHT) if viewpoint else None
        if any(map(situation.repeats, self._speakers)):
            self._repeat(inputs)
        else:
            self._listen(inputs)
            self._advance()
        if situation.step % _BEAT == 0 and self._company.members:
            self._look_round()
        self._company.step()
        self.delivery.speak()

    def _repeat(self, inputs: Inputs) -> None:
        time = self._situation.time
        if any(isinstance(message, Question) for message in inputs.messages):
            self._situation.report("A speaker repeats the take, and cannot answer. Unlock it.")
        self._timed = [each for each in self._timed if each[0] > time + 1e-9]
        while self._earlier and self._earlier[-1][0] <= time + 1e-9:
            move = self._earlier.pop()[1]
            self._head_for(move)
            self._perform(move)
        if time >= self._busy_until and (move := self.manager.choose(self.facts)):
            if self._earlier and self._earlier[-1][1] == move:
                self._head_for(move)

    def _listen(self, inputs: Inputs) -> None:
        time, messages = self._situation.time, list(inputs.messages)
        while self._timed and self._timed[-1][0] <= time + 1e-9:
            messages.append(self._timed.pop()[1])
        for message in messages:
            if isinstance(message, Question):
                self._perform(
                    self.manager.hear(message.text, self.facts)._replace(seconds=message.seconds)
                )
            elif isinstance(message, MoveOn):
                self._standing_until = time
        if self.manager.standing and time >= self._standing_until:
            self._perform(Move(Kind.MOVE_ON))

    def _advance(self) -> None:
        for _ in range(4):  # Moves that take no time follow at once, yet a loop of them ends.
            if self._situation.time < max(self._busy_until, self._asking_until):
                return
            move = self.manager.choose(self.facts)
            if move is None or not self._is_ready(move):
                return
            self._perform(move)
            if (clause := self.manager.clause(move)) and clause.speaker == self.manager.play.viewer:
                self._perform(Move(Kind.HEAR, text=clause.text))

    def _items(self) -> list[Item]:
        return self._agenda.items(self.facts, self.blocking.camera, self._planning.look_ahead)

    def _head_for(self, move: Move) -> Item | None:
        """Set off for the move's key location, if it has one and they have not yet."""
        blocking = self.blocking
        if move.kind not in (Kind.ENTER, Kind.SPEAK):
            return None
        if blocking.item and blocking.item.move == move:
            return blocking.item
        items = self._items()
        if not items or items[0].move != move:
            if blocking.item and self._answers_now(move):
                self._company.halt(blocking.item.stop.speaker)
                blocking.item = None
            return None
        self._set_off(items)
        return items[0]

    def _answers_now(self, move: Move) -> bool:
        return self._agenda.holds(move, self.manager.opening) and move.kind == Kind.SPEAK

    def _set_off(self, items: list[Item]) -> None:
        move, stop, _ = items[0]
        self._enlist(move)
        cut = move.kind == Kind.ENTER and self._story.scenes[move.scene].cut
        if not self.blocking.set_off(items, cut):
            self._give_up(items[0])
        delivery, self._arrived = self.delivery, np.inf
        if items[0].waits or self._company.left(stop.speaker) > 1:
            delivery.shown = [each.name for each in stop.shown]
            delivery.facing = (
                self._setting.place(stop.place).location.facing if stop.place else None
            )
        if self._situation.time >= delivery.ends:
            delivery.speaker, delivery.addressee = stop.speaker, -1
        self._note_focus(arrived=self._company.left(stop.speaker) < 1)

    def _give_up(self, item: Item) -> None:
        self._company.halt(item.stop.speaker)
        if item.waits:
            where = item.stop.place or item.stop.shown[0].name
            name = self._situation.scenario.agents[item.stop.speaker].name
            self._situation.report(
                f"Agent '{name}' cannot reach '{where}', and speaks from where it is. "
                "Paint a way there, or begin the scene with 'Cut to:'."
            )

    def _is_ready(self, move: Move) -> bool:
        time, company, clause = self._situation.time, self._company, self.manager.clause(move)
        is_new = not self.blocking.item or self.blocking.item.move != move
        if is_new and move.kind != Kind.STAND and time < self.delivery.pointing_ends:
            if move.kind != Kind.SPEAK or self._agenda.stop_for(move, ""):
                return False
        item = self._head_for(move)
        if item is None or not item.waits:
            return not (clause and clause.runs_on and self._is_early(clause))
        speaker, names = item.stop.speaker, [each.name for each in item.stop.shown]
        if company.stalled(speaker) > _PATIENCE and company.left(speaker):
            self._give_up(item)
        if company.left(speaker) > (0.5 if move.kind == Kind.ENTER else 0.15):
            return False
        self._arrived = min(self._arrived, time)
        if self._shots and names:
            self._shots.settle()
        if self._viewer in company.members and company.left(self._viewer) > (0.15 if names else 3):
            return company.stalled(self._viewer) > _STRAGGLING
        is_clear = not self._planning.enabled or self.blocking.view_is_clear(names, speaker)
        return is_clear or time > self._arrived + _STRAGGLING

    def _is_early(self, clause: Clause) -> bool:
        """Whether the first half of a sentence would end long before its second can begin."""
        speaker, item = self._setting.agents[clause.speaker], self.blocking.item
        if not item or item.stop.speaker != speaker or self._company.stalled(speaker) > 2:
            self._set_off_early()
            item = self.blocking.item
        speed = self._situation.scenario.agents[speaker].speed
        walking = bool(item) and self._company.stalled(speaker) <= 2
        return walking and self._company.left(speaker) / speed > clause.seconds

    def _set_off_early(self) -> None:
        """Walking and talking overlap: leave so as to arrive when the words that wait are due."""
        time = self._situation.time
        if (self._held and time < self.delivery.ends) or time < self.delivery.pointing_ends:
            return
        items = self._items()
        if not items or items[0].talk is None or not items[0].waits:
            return
        move, stop, talk = items[0]
        is_talking = time < self.delivery.ends
        if (self.blocking.item and self.blocking.item.move == move) or (
            is_talking and self.delivery.speaker != stop.speaker
        ):
            return
        if not self._estimate or self._estimate[0] != move:
            self._estimate = move, self.blocking.walking_time(items)
        if self._estimate[1] >= (talk or 0.0) + max(self._busy_until - time, 0.0) > 0:
            self._set_off(items)

    def _look_round(self) -> None:
        delivery, blocking, time = self.delivery, self.blocking, self._situation.time
        blocking.watch_viewer(_BEAT * STEP)
        if not self.manager.standing:
            self._set_off_early()
        if self._shots and delivery.speaker >= 0:
            self._shots.step(delivery.speaker)
        pending = blocking.item and blocking.item.stop.shown
        if self._planning.enabled and (pending or time < delivery.pointing_ends):
            speaker = blocking.item.stop.speaker if blocking.item else delivery.speaker
            if not (self._shots and self._company.left(speaker) > 0.15 and pending):
                blocking.adjust(delivery.shown, speaker)
        delivery.attend()

    def _enlist(self, move: Move, only: bool = False) -> None:
        agents, scene = self._setting.agents, move.scene if move.scene >= 0 else self.manager.scene
        clause = self.manager.clause(move)
        names = [clause.speaker] if clause else [self.manager.lead(scene)]
        names += self._story.scenes[scene].speakers if scene >= 0 else []
        names += [name.text for name in self._story.audience]
        if self._viewer >= 0 and not self._situation.scenario.agents[self._viewer].route:
            names.append(self.manager.play.viewer)
        self._company.enlist([agents[name] for name in names if name], only)

    def _perform(self, move: Move) -> None:
        situation, time, clause = self._situation, self._situation.time, self.manager.clause(move)
        title = self._story.scenes[move.scene].name.text if move.scene >= 0 else ""
        text = clause.text if clause else move.text
        self._rows["moves"].append(
            (time, move.kind, move.unit, move.clause, move.seconds, title, text)
        )
        if self.blocking.item and self.blocking.item.move == move:
            self.blocking.item = None
        self._estimate = None
        if clause:
            self._speak(move, clause)
        elif move.kind == Kind.ENTER:
            self._enter(move, title)
        elif move.kind == Kind.STAND:
            self._standing_until, self.delivery.addressee = time + move.seconds, -1
        elif move.kind == Kind.FINISH:
            self._company.enlist([], only=True)
            if self.delivery.speaker >= 0:
                situation.log(self.delivery.speaker, "ended", "the story")
        elif move.kind == Kind.HEAR and move.seconds and self._viewer >= 0:
            situation.say(self._viewer, move.text, move.seconds)
            self._asking_until = time + move.seconds + _TURN
        if move.kind == Kind.HEAR and self._speakers:
            hearer = self._setting.agents[self.manager.lead(self.manager.scene)]
            situation.log(hearer, "was asked" if move.unit >= 0 else "was told", move.text)
        self.manager.apply(move)

    def _enter(self, move: Move, title: str) -> None:
        self._enlist(move, only=True)
        self.blocking.camera = self._story.scenes[move.scene].camera.text or self.blocking.camera
        self._rows["scenes"].append((self._situation.time, title, self.blocking.camera))
        if lead := self.manager.lead(move.scene):
            self._situation.log(self._setting.agents[lead], "began", title)

    def _speak(self, move: Move, clause: Clause) -> None:
        self._enlist(move)
        speaker = self._setting.agents[clause.speaker]
        if not self._situation.bodies.present[speaker]:
            self._situation.report(f"Agent '{clause.speaker}' has left, so its lines are skipped.")
            return
        for gone in (g.target for g in clause.references if not self._setting.sphere(g.target)):
            self._situation.report(f"'{gone}' has gone, so '{clause.speaker}' cannot point at it.")
        self._held = self._agenda.holds(move, self.manager.opening)
        self.delivery.begin(clause)
        gap = 0.0 if clause.runs_on else _TURN if clause.addressee else _BREATH
        self._busy_until = self.delivery.ends + gap
        self._note_focus(arrived=not self.blocking.item)

    def _note_focus(self, arrived: bool) -> None:
        delivery, ids = self.delivery, self._situation.bodies.ids
        boxes = np.array([self._setting.box(name) for name in delivery.shown if arrived])
        low, high = (
            (boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0))
            if len(boxes)
            else np.full((2, 3), np.nan)
        )
        people = [
            ids[agent] if agent >= 0 else 0 for agent in (delivery.speaker, delivery.addressee)
        ]
        sphere = ((low + high) / 2, np.linalg.norm(high - low) / 2)
        self._rows["focus"].append((self._situation.time, *people, *sphere))

    def records(self) -> dict[str, Array]:
        ids, pointed = self._situation.bodies.ids, self.delivery.references
        rows = self._rows | {
            "references": [
                (each.start, each.end, ids[each.speaker], each.name) for each in pointed
            ],
            "cuts": self._shots.cuts if self._shots else [],
        }
        tables = {name: table(name, each) for name, each in rows.items()}
        tables["candidates"], tables["ways"] = plan_tables(self.blocking.plans)
        return {f"story/{name}": each for name, each in tables.items()}
