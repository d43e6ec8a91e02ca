"""A story as its author wrote it: scene units, which hold conversation units, which hold lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

END = "End"  # in place of the next scene
VIEWER = "Viewer"  # in place of an agent
ANYTHING = "*"  # the question that takes whatever matches no other


@dataclass(frozen=True)
class Name:
    """Of something in the scene. It is false where the author gave none."""

    text: str = ""
    origin: str = field(default="", compare=False)  # where it was written: "Line 12"

    def __bool__(self) -> bool:
        return bool(self.text)


class Check(IntEnum):
    SAID = 0  # the viewer has said `text`
    NOTICED = 1  # `who` has noticed `subject`
    KNOWS = 2  # `who` remembers `subject` now
    PROPERTY = 3  # the property `text` of `subject` stands in `relation` to `value`
    NEAR = 4  # `who` is near `subject`
    PLAYED = 5  # the scene `text` has begun
    AFTER = 6  # `value` seconds have passed


class Relation(IntEnum):
    HOLDS = 0  # any value
    IS = 1
    ABOVE = 2
    BELOW = 3
    AT_LEAST = 4
    AT_MOST = 5


@dataclass(frozen=True)
class Condition:
    check: Check
    who: str = ""  # empty for the scene's first speaker
    subject: str = ""
    text: str = ""
    relation: Relation = Relation.HOLDS
    value: str | float = ""
    negated: bool = False
    alternative: bool = False  # joined to the one before by "or", which binds less than "and"
    origin: str = field(default="", compare=False)


Precondition = tuple[Condition, ...]


@dataclass(frozen=True)
class Line:
    speaker: Name
    text: str  # with its markup


@dataclass(frozen=True)
class ConversationUnit:
    lines: tuple[Line, ...] = ()
    question: Name = field(default_factory=Name)  # it answers this, and is not spoken otherwise
    keywords: tuple[str, ...] = ()  # that also ask it
    precondition: Precondition = ()
    stay: float | None = None  # the standing duration that it sets as it ends, in seconds
    next: Name = field(default_factory=Name)  # the scene that it leaves for

    @property
    def plain(self) -> bool:
        """Whether it is simply spoken in its turn."""
        return not (self.question or self.precondition)


@dataclass(frozen=True)
class SceneUnit:
    name: Name
    units: tuple[ConversationUnit, ...] = ()
    precondition: Precondition = ()
    location: Name = field(default_factory=Name)  # a key location
    cut: bool = False  # the company is put there, and does not walk
    camera: Name = field(default_factory=Name)
    stay: float | None = None  # seconds for which questions are awaited at its end
    next: Name = field(default_factory=Name)

    @property
    def speakers(self) -> list[str]:
        """In the order in which they first speak."""
        return list(dict.fromkeys(line.speaker.text for unit in self.units for line in unit.lines))


@dataclass(frozen=True)
class Story:
    scenes: tuple[SceneUnit, ...] = ()
    anytime: tuple[ConversationUnit, ...] = ()  # open in every scene
    audience: tuple[Name, ...] = ()  # agents and crowds that follow and listen
    avoid: tuple[Name, ...] = ()  # objects and key locations with negative activation

    def units(self) -> Iterator[tuple["UnitKey", ConversationUnit]]:
        groups = [(-1, self.anytime), *enumerate(scene.units for scene in self.scenes)]
        for scene, units in groups:
            for number, unit in enumerate(units):
                yield (scene, number), unit


UnitKey = tuple[int, int]  # the scene, or -1 for any; and the unit's place in it
