"""A story made ready to perform: its names found in the scene, and its lines cut and timed."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Protocol

from ..actions.aiming import target_kind
from ..actions.verb import Target
from ..problems import AuthoringError
from ..world.senses import PropertySet
from .directions import Direction
from .markup import REFERRING, Mark, Marked, Sign, clauses_of, read_markup
from .mistakes import Mistakes
from .name_lookup import Register
from .rows import KEYWORDS
from .units import (
    END,
    VIEWER,
    Check,
    Condition,
    ConversationUnit,
    Line,
    Name,
    Precondition,
    Relation,
    SceneUnit,
    Story,
    UnitKey,
)
from .wording import folded, number_in

MOST_LISTENERS = 100
_MIME = 1.5  # seconds of a line that has gestures and no words


class Timing(Protocol):
    @property
    def seconds(self) -> float: ...

    def time_at(self, offset: int, /) -> float:
        """Seconds into the clause at which this character is spoken."""
        ...


Timer = Callable[[str, str, str], Timing]  # from a speaker, a text, and its recording or ""


@dataclass(frozen=True)
class Directory:
    """The names that a story may use."""

    agents: Collection[str] = ()
    crowds: Mapping[str, Sequence[str]] = field(default_factory=dict)  # to their members
    places: Collection[str] = ()
    objects: Collection[str] = ()
    smart: Collection[str] = ()
    cameras: Collection[str] = ()
    curves: Collection[str] = ()
    sets: Sequence[PropertySet] = ()
    viewer: str = ""  # the agent that is the viewer; empty where that is the camera


@dataclass(frozen=True)
class Gesture:
    sign: Sign
    start: float  # seconds into its clause
    end: float
    target: str = ""
    direction: Direction | None = None  # none for a reference


@dataclass(frozen=True)
class Clause:
    """What is spoken without waiting."""

    speaker: str
    text: str
    seconds: float
    gestures: tuple[Gesture, ...] = ()
    place: str = ""  # the key location at which it is spoken
    addressee: str = ""  # empty for the viewer
    approaches: bool = False  # the speaker goes up to the addressee
    pause: float = 0.0  # seconds of silence before it
    sound: str = ""
    opens_line: bool = True
    runs_on: bool = False  # into the next clause, with no break in the sentence

    @property
    def references(self) -> list[Gesture]:
        return [gesture for gesture in self.gestures if gesture.sign in REFERRING]

    @property
    def is_action(self) -> bool:
        """Whether the speaker does something that the story waits for, such as sitting down."""
        return any(each.direction and each.direction.holds_up for each in self.gestures)


@dataclass(frozen=True, eq=False)
class Play:
    story: Story  # with every name as the scene has it, and crowds as their members
    clauses: Mapping[UnitKey, tuple[Clause, ...]]
    targets: frozenset[str]  # all that is pointed at, looked at, come near or avoided
    viewer: str = ""


def rehearse(story: Story, directory: Directory, timer: Timer) -> Play:
    return _Rehearsal(story, directory, timer).play()


class _Rehearsal:
    def __init__(self, story: Story, directory: Directory, timer: Timer) -> None:
        self.story, self.directory, self.timer, self.mistakes = story, directory, timer, Mistakes()
        self.clauses: dict[UnitKey, tuple[Clause, ...]] = {}
        self.used: set[str] = set()
        agents, places = set(directory.agents), set(directory.places)
        add_agent = "Add one in the Agents panel."
        self.people = Register("agent", {*agents, VIEWER}, add_agent)
        self.groups = Register("agent or crowd", {*agents, *directory.crowds}, add_agent)
        self.places = Register("key location", places, "Add one in the Places panel.")
        self.cameras = Register("camera", set(directory.cameras), "Add one to the scene.")
        self.objects = Register(
            "object", {*directory.objects, *agents, *places}, "Use its name in the Outliner."
        )
        self.sets = Register(
            "property", [each.name for each in directory.sets], "See Objects > Property Sets."
        )
        names = dict.fromkeys([*(scene.name.text for scene in story.scenes), END])
        self.scenes = Register("scene", names, f"Add it, or write '{END}'.")

    def play(self) -> Play:
        story, seen = self.story, set()
        for scene in story.scenes:
            with self.mistakes.at(scene.name.origin):
                if folded(scene.name.text) in seen:
                    raise AuthoringError(
                        f"there is a scene '{scene.name.text}' already. Rename it."
                    )
                seen.add(folded(scene.name.text))
        listeners = dict.fromkeys(self._found(self.groups, name).text for name in story.audience)
        crowds = self.directory.crowds
        story = Story(
            audience=tuple(Name(one) for name in listeners for one in crowds.get(name, [name])),
            avoid=tuple(self._found(self.objects, name) for name in story.avoid),
            anytime=tuple(self._unit((-1, n), unit) for n, unit in enumerate(story.anytime)),
            scenes=tuple(self._scene(number, scene) for number, scene in enumerate(story.scenes)),
        )
        with self.mistakes.at("Audience"):
            if len(story.audience) > MOST_LISTENERS:
                raise AuthoringError(
                    f"at most {MOST_LISTENERS} listeners can follow a tour, not "
                    f"{len(story.audience):,}. Give the rest a reaction that watches the speaker."
                )
        self.mistakes.raise_any()
        targets = self.used.union(name.text for name in story.avoid)
        return Play(story, self.clauses, frozenset(targets), self.directory.viewer)

    def _found(self, register: Register, name: Name) -> Name:
        with self.mistakes.at(name.origin):
            return replace(name, text=register.find(name.text)) if name else name
        return name

    def _scene(self, number: int, scene: SceneUnit) -> SceneUnit:
        return replace(
            scene,
            precondition=self._precondition(scene.precondition),
            location=self._found(self.places, scene.location),
            camera=self._found(self.cameras, scene.camera),
            next=self._found(self.scenes, scene.next),
            units=tuple(self._unit((number, n), unit) for n, unit in enumerate(scene.units)),
        )

    def _unit(self, key: UnitKey, unit: ConversationUnit) -> ConversationUnit:
        precondition, lines, clauses = self._precondition(unit.precondition), [], []
        for line in unit.lines:
            with self.mistakes.at(line.speaker.origin):
                clauses.append(self._clauses(line))
                lines.append(Line(replace(line.speaker, text=clauses[-1][0].speaker), line.text))
        self.clauses[key] = _addressed(clauses)
        following = self._found(self.scenes, unit.next)
        return replace(unit, lines=tuple(lines), precondition=precondition, next=following)

    def _person(self, written: str) -> str:
        name = self.people.find(written, KEYWORDS)
        is_viewer = name == VIEWER and VIEWER not in self.directory.agents
        return (self.directory.viewer or VIEWER) if is_viewer else name

    def _target(self, written: str) -> str:
        self.used.add(name := self.objects.find(written))
        return name

    def _kinds(self, name: str) -> Target:
        directory = self.directory
        if name in directory.agents:
            return Target.AGENT | Target.POINT
        kinds = Target.POINT | Target.THING if name in directory.smart else Target.POINT
        return kinds | Target.CURVE if name in directory.curves else kinds

    def _mark(self, mark: Mark) -> Mark:
        if mark.direction and mark.name:
            name = self._target(mark.name)
            target_kind(mark.direction.verb, f"'{name}'", self._kinds(name))
            return replace(mark, name=name)
        if mark.sign in REFERRING:
            return replace(mark, name=self._target(mark.name))
        if mark.sign == Sign.AT:
            return replace(mark, name=self.places.find(mark.name))
        return replace(mark, name=self._person(mark.name)) if mark.sign == Sign.TO else mark

    def _marks(self, marked: Marked, speaker: str) -> Iterator[Mark]:
        for mark in marked.marks:
            if not mark.loose:
                yield self._mark(mark)
                continue
            with suppress(AuthoringError):  # such as "(to herself)"
                if (found := self._mark(mark)).name != speaker:
                    yield found

    def _clauses(self, line: Line) -> list[Clause]:
        if not line.speaker:
            raise AuthoringError("nobody speaks it. Choose a speaker.")
        speaker, marked = self._person(line.speaker.text), read_markup(line.text)
        if speaker not in self.directory.agents:
            raise AuthoringError(
                "the viewer is the camera, which cannot speak. "
                "Make an agent the viewer, or add a timed question."
            )
        marked = Marked(marked.text, tuple(self._marks(marked, speaker)))
        aimed = (*REFERRING, Sign.ACTION, Sign.TO)
        if any(mark.name == speaker for mark in marked.marks if mark.sign in aimed):
            raise AuthoringError(f"'{speaker}' is the speaker. Name somebody or something else.")
        sound = marked.named(Sign.SOUND)
        parts = [marked] if sound else clauses_of(marked)  # A recording cannot wait.
        return [
            replace(
                _clause(speaker, part, self.timer(speaker, part.text, sound)),
                addressee=marked.named(Sign.TO),
                approaches=bool(marked.named(Sign.TO)) and part is parts[0],
                sound=sound,
                opens_line=part is parts[0],
                runs_on=bool(part.text) and part is not parts[-1] and not part.ends_sentence,
            )
            for part in parts
        ]

    def _precondition(self, precondition: Precondition) -> Precondition:
        conditions = []
        for condition in precondition:
            with self.mistakes.at(condition.origin):
                conditions.append(self._condition(condition))
        return tuple(conditions)

    def _condition(self, condition: Condition) -> Condition:
        check, directory = condition.check, self.directory
        if check == Check.SAID and not condition.text.strip():
            raise AuthoringError("the words that the viewer says are missing. Write them.")
        if check in (Check.SAID, Check.AFTER):
            return condition
        if check == Check.PLAYED:
            return replace(condition, text=self.scenes.find(condition.text))
        if not condition.subject:
            raise AuthoringError("a precondition has no object. Choose one.")
        who, subject = (
            condition.who and self._person(condition.who),
            self._target(condition.subject),
        )
        condition = replace(condition, who=who, subject=subject)
        if check == Check.NEAR:
            return condition
        if subject not in directory.smart and subject not in directory.agents:
            raise AuthoringError(f"'{subject}' is no smart object. Tag it in the Objects panel.")
        if who and who not in directory.agents:
            raise AuthoringError("the camera notices nothing. Name an agent, or write 'near'.")
        return self._property(condition) if check == Check.PROPERTY else condition

    def _property(self, condition: Condition) -> Condition:
        name, relation = self.sets.find(condition.text), condition.relation
        is_text = next(each.text for each in self.directory.sets if each.name == name)
        if is_text and relation not in (Relation.HOLDS, Relation.IS):
            raise AuthoringError(f"{name} is text, which is neither above nor below. Write 'is'.")
        if is_text or relation == Relation.HOLDS:
            return replace(condition, text=name)
        return replace(condition, text=name, value=number_in(str(condition.value)))


def _clause(speaker: str, part: Marked, timing: Timing) -> Clause:
    gestures = tuple(
        Gesture(m.sign, timing.time_at(m.first), timing.time_at(m.last), m.name, m.direction)
        for m in part.marks
        if m.sign in (*REFERRING, Sign.ACTION)
    )
    mimes = len(gestures) > sum(mark.holds_up for mark in part.marks)
    seconds = timing.seconds if part.text or part.named(Sign.SOUND) else _MIME * mimes
    pause = sum(mark.seconds for mark in part.marks)
    return Clause(speaker, part.text, seconds, gestures, part.named(Sign.AT), pause=pause)


def _addressed(lines: list[list[Clause]]) -> tuple[Clause, ...]:
    """A question is put to the one who speaks next, and any other line to the one who just has."""
    clauses: list[Clause] = []
    for number, line in enumerate(lines):
        ending = "".join(clause.text for clause in line)[-8:]
        asks = any(mark in ending for mark in "?\uff1f\u061f")
        around = lines[number + 1 : number + 1 + asks] + lines[max(number - 1, 0) : number]
        other = next((each[0].speaker for each in around if each[0].speaker != line[0].speaker), "")
        clauses += [replace(clause, addressee=clause.addressee or other) for clause in line]
    return tuple(clauses)
