"""The story manager: which scene unit and which conversation unit come next."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from enum import IntEnum
from typing import NamedTuple

from .answering import answer_to
from .conditions import holds
from .play import Clause, Play
from .units import ANYTHING, Check, Condition, ConversationUnit, Precondition, UnitKey
from .wording import mentions

# Whether a condition on the world holds, given who is meant where it names nobody.
World = Callable[[Condition, str], bool]

_FORESIGHT = 80  # moves


class MoveKind(IntEnum):
    ENTER = 0  # a scene
    SPEAK = 1  # a clause
    STAND = 2  # the standing duration begins
    HEAR = 3  # the viewer says `text`
    MOVE_ON = 4  # the standing duration is over
    FINISH = 5  # nothing more is due


class Move(NamedTuple):
    """The manager's state follows from its moves alone, so a take need store nothing else."""

    kind: MoveKind
    scene: int = -1
    unit: int = -1  # for HEAR, the one that answers, or -1
    clause: int = 0
    seconds: float = 0.0
    text: str = ""

    @property
    def key(self) -> UnitKey:
        return self.scene, self.unit


class Manager:
    def __init__(self, play: Play, stays: Sequence[float]) -> None:
        """`stays` has, for each scene, the seconds for which it awaits questions."""
        self.play, self._story, self._stays = play, play.story, stays
        self._units = dict(play.story.units())
        self._numbers = {scene.name.text: n for n, scene in enumerate(play.story.scenes)}
        self.scene = -1
        self.standing = self.finished = False
        self.opening = False  # nothing has been said in the scene yet
        # Each of these is replaced and never changed, so a shallow copy can look ahead.
        self.said: tuple[str, ...] = ()
        self._played: frozenset[int] = frozenset()
        self._begun: frozenset[UnitKey] = frozenset()
        self._unfinished: tuple[Move, ...] = ()  # the next clause of each unit that has begun
        self._asked: tuple[UnitKey, ...] = ()
        self._cursor = -1  # scenes with no precondition are played from the one after this
        self._leaving_for: str | None = None
        self._ended = False  # by "Next: End", after which no precondition brings a scene in
        self._stay: float | None = None  # set by a conversation unit, in place of the scene's

    def clause(self, move: Move) -> Clause | None:
        clauses = self.play.clauses[move.key] if move.kind == MoveKind.SPEAK else ()
        return clauses[move.clause] if clauses else None

    def questions(self, world: World) -> list[str]:
        """Those that the viewer can ask now, the ones not yet answered first."""
        keys = sorted(self._answers(world), key=lambda key: key in self._begun)
        return [text for key in keys if (text := self._units[key].question.text) != ANYTHING]

    def hear(self, text: str, world: World) -> Move:
        keys = self._answers(world)
        answer = answer_to(text, [self._units[key] for key in keys])
        return Move(MoveKind.HEAR, *(() if answer is None else keys[answer]), text=text)

    def choose(self, world: World) -> Move | None:
        """The move that is due. Nothing changes until it is applied."""
        if self._unfinished:
            move = self._unfinished[-1]
            clause = self.clause(move)
            if not (self._asked and clause and clause.opens_line) or self._units[move.key].question:
                return move
        if self._asked:
            return Move(MoveKind.SPEAK, *self._asked[0])
        if self._leaving_for is not None:
            return self._enter(self._leaving_for)
        due = next(self._due(world), None)
        if due and not (self._units[due].plain and (self.standing or self._stay)):
            return Move(MoveKind.SPEAK, *due)
        if self.standing:
            return None
        stay = self._stays[self.scene] if self._stay is None and self._is_open() else self._stay
        if stay:
            return Move(MoveKind.STAND, seconds=stay)
        return self._next_scene(world)

    def apply(self, move: Move) -> None:
        if move.kind == MoveKind.HEAR:
            self.said += (move.text,)
            if move.unit >= 0 and move.key not in self._asked:
                self._asked += (move.key,)
            return
        self.standing, self.finished = move.kind == MoveKind.STAND, move.kind == MoveKind.FINISH
        self._stay = None if move.kind in (MoveKind.ENTER, MoveKind.SPEAK) else 0.0
        self.opening = move.kind == MoveKind.ENTER
        if move.kind == MoveKind.SPEAK:
            self._speak(move)
        elif move.kind in (MoveKind.ENTER, MoveKind.FINISH):
            self._leave(move.scene)

    def ahead(self, world: World) -> Iterator[Move]:
        """What will happen if the world stays as it is, and nobody asks anything."""
        future = copy(self)
        for _ in range(_FORESIGHT):
            move = future.choose(world) or Move(MoveKind.MOVE_ON)
            if move.kind == MoveKind.FINISH or (future.finished and move.kind == MoveKind.MOVE_ON):
                return
            yield move
            future.apply(move)

    def lead(self, scene: int) -> str:
        """The first speaker of a scene, or else of the story."""
        own = self._story.scenes[scene].speakers if scene >= 0 else []
        lines = (line for unit in self._units.values() for line in unit.lines)
        return own[0] if own else next((line.speaker.text for line in lines), "")

    def _speak(self, move: Move) -> None:
        unit = self._units[move.key]
        self._begun |= {move.key}
        self._asked = tuple(key for key in self._asked if key != move.key)
        self._unfinished = tuple(each for each in self._unfinished if each.key != move.key)
        if move.clause + 1 < len(self.play.clauses[move.key]):
            self._unfinished += (move._replace(clause=move.clause + 1),)
            return
        self._stay = unit.stay
        if unit.next:
            self._leaving_for, self._unfinished = unit.next.text, ()

    def _leave(self, scene: int) -> None:
        """For this scene, or for none."""
        scenes = self._story.scenes
        named = self._leaving_for or (self.scene >= 0 and scenes[self.scene].next.text)
        self._leaving_for, self._unfinished = None, ()
        self._ended = scene < 0 and (self._ended or bool(named))
        if scene < 0:
            self._begun |= {key for key in self._keys() if self._units[key].plain}
            return
        # A scene that its precondition brought in is an aside, after which the story goes on.
        if named == scenes[scene].name.text or not scenes[scene].precondition:
            self._cursor = scene
        self.scene, self._played = scene, self._played | {scene}
        self._begun = frozenset(key for key in self._begun if key[0] != scene)

    def _enter(self, name: str) -> Move:
        return (
            Move(MoveKind.ENTER, self._numbers[name])
            if name in self._numbers
            else Move(MoveKind.FINISH)
        )

    def _next_scene(self, world: World) -> Move | None:
        scenes = self._story.scenes
        if self._ended:
            return None if self.finished else Move(MoveKind.FINISH)
        if self.scene >= 0 and scenes[self.scene].next:
            return self._enter(scenes[self.scene].next.text)
        for number, scene in enumerate(scenes):
            in_turn = bool(scene.precondition) or number > self._cursor
            is_new = number not in self._played
            if in_turn and is_new and self._holds(scene.precondition, number, world):
                return Move(MoveKind.ENTER, number)
        return None if self.finished else Move(MoveKind.FINISH)

    def _keys(self) -> Iterator[UnitKey]:
        yield from ((-1, n) for n in range(len(self._story.anytime)))
        if self.scene >= 0:
            yield from ((self.scene, n) for n in range(len(self._story.scenes[self.scene].units)))

    def _open_units(self, world: World) -> Iterator[tuple[UnitKey, ConversationUnit]]:
        for key in self._keys():
            if self._holds(self._units[key].precondition, self.scene, world):
                yield key, self._units[key]

    def _answers(self, world: World) -> list[UnitKey]:
        """The scene's own come first, and so win a tie."""
        keys = [key for key, unit in self._open_units(world) if unit.question]
        return sorted(keys, key=lambda key: key[0] < 0)

    def _due(self, world: World) -> Iterator[UnitKey]:
        units = self._open_units(world)
        return (key for key, unit in units if not unit.question and key not in self._begun)

    def _is_open(self) -> bool:
        """Whether the scene has a conversation left to wait for. If not, nobody stands about."""
        if self.scene < 0:
            return False
        waits = self._story.scenes[self.scene].stay is not None
        return any(
            (key[0] >= 0 and bool(unit.question)) or waits
            for key in self._keys()
            if key not in self._begun and (unit := self._units[key]).question.text != ANYTHING
        )

    def _holds(self, precondition: Precondition, scene: int, world: World) -> bool:
        def is_true(condition: Condition) -> bool:
            if condition.check == Check.SAID:
                return any(mentions(text, condition.text) for text in self.said)
            if condition.check == Check.PLAYED:
                return self._numbers.get(condition.text) in self._played
            return world(condition, condition.who or self.lead(scene))

        return holds(precondition, is_true)
