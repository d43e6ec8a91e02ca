"""The rows of all agents' Gestures and Speech lists: their order, times, targets and tags."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.parameters import SOUND, TEXT
from ....core.actions.registry import verb_named
from ....core.actions.verb import Target, Verb
from ....core.behaviour.gestures.timetable import is_gesture
from ....core.motion.speech.line import SpokenLine
from ....core.motion.speech.wording import shown
from ....core.problems import AuthoringError
from ....core.take import Timeline
from ...base.objects import in_scene
from ...base.properties import settings_of
from ...base.properties.verbs import lasts, read_parameters
from ...base.timing import start_of
from ..agents.roster import agent_objects, source_ids
from ..rigs.resting import resting_matrix
from ..rigs.settings import StoredCue, bake_settings
from ..scenery.animated import is_animated
from ..speech.lines import line_of
from ..speech.settings import speech_settings

SAY = "SAY"
_SHORTEST_CLIP = 0.2  # seconds


class Listed(NamedTuple):
    """A gesture or a line, with the agent's or crowd's object that has it."""

    source: Any
    stored: Any

    @property
    def is_line(self) -> bool:
        return not isinstance(self.stored, StoredCue)

    @property
    def verb(self) -> Verb:
        """Raises `AuthoringError` for one that a newer version added."""
        return verb_named(SAY if self.is_line else self.stored.act)

    @property
    def is_blank(self) -> bool:
        return self.is_line and not (self.stored.text or self.stored.sound)

    @property
    def target(self) -> Any:
        aimed = not self.is_line and self.verb.target != Target.NONE and not self.stored.use_point
        return self.stored.target if aimed else None

    @property
    def point(self) -> tuple[float, ...] | None:
        aimed = not self.is_line and self.verb.target != Target.NONE and self.stored.use_point
        return self.stored.point[:] if aimed else None

    @property
    def share_and_spread(self) -> tuple[float, float]:
        """A crowd has one voice, so it says a line together."""
        if settings_of(self.source).kind != "CROWD":
            return 1.0, 0.0
        return self.stored.share, 0.0 if self.is_line else self.stored.spread

    @property
    def words(self) -> str:
        """What a list calls it."""
        stored = self.stored
        if self.is_line:
            return stored.text or (stored.sound.name if stored.sound else "No text")
        if stored.act == "EXPRESSION":
            return stored.expression.title()
        subject = stored.action if stored.act == "CLIP" else self.target
        return f"{self.verb.label} {subject.name}" if subject else self.verb.label

    @property
    def speaks(self) -> bool:
        return bool(self.verb.gesture and self.verb.gesture.speaks)

    @property
    def line(self) -> SpokenLine | None:
        if self.is_line:
            return line_of(self.source, self.stored.text, self.stored.sound)
        given = read_parameters(self.stored, self.verb) if self.speaks else {}
        text, sound = (str(given.get(each.name, "")) for each in (TEXT, SOUND))
        return line_of(self.source, text, sound) if text or sound else None

    def seconds(self, clock: Timeline) -> float:
        """0 where only a run can tell."""
        stored = self.stored
        if line := self.line:
            return line.seconds
        if stored.act == "CLIP" and stored.usual_length and stored.action:
            first, last = stored.action.frame_range
            return max((last - first) / clock.fps, _SHORTEST_CLIP)
        is_set = is_gesture(stored.act) or (lasts(self.verb) and not stored.usual_length)
        return stored.duration if is_set else 0.0

    def follows(self) -> "Listed | None":
        """The row that it waits for, if that is still there."""
        if number := self.stored.after_number:
            source = self.stored.after_agent or self.source
            if source == self.source or in_scene(bpy.context.scene, source):
                return next((row for row in rows_of(source) if row.stored.number == number), None)
        return None

    def chain(self) -> list["Listed"]:
        """Itself, what it follows, what that follows, and so on. Rows in a ring follow nothing."""
        chain: list[Listed] = [self]
        while before := chain[-1].follows():
            if before in chain:
                return chain[: chain.index(before) + 1]
            chain.append(before)
        return chain

    def start(self, clock: Timeline) -> float:
        """Seconds. After a walk or the like, a run may have it later."""
        *later, first = chain = self.chain()
        start = start_of(first.stored, clock)
        for row, before in zip(later, chain[1:], strict=True):
            start += row.stored.wait
            start += before.share_and_spread[1] * (before.source != row.source)
            with suppress(AuthoringError):  # which a run or a bake reports
                start += before.seconds(clock)
        return start

    def describe(self, clock: Timeline) -> str:
        what = f"'{shown(self.words)[:30]}'" if self.is_line else self.verb.label
        frame = clock.frame(self.start(clock))
        return f"Agent '{settings_of(self.source).title}', {what} at frame {frame:.0f}"


def rows_of(source: bpy.types.Object) -> Iterator[Listed]:
    for stored in (*bake_settings(source).cues, *speech_settings(source).lines):
        yield Listed(source, stored)


def all_rows(scene: bpy.types.Scene) -> list[Listed]:
    return [row for source in agent_objects(scene) for row in rows_of(source)]


def start_after(scene: bpy.types.Scene, row: Listed, before: Listed | None) -> None:
    """With none, it starts at its own frame."""
    if before and row in before.chain():
        raise AuthoringError(
            f"Agent '{settings_of(row.source).title}': '{row.words}' cannot wait for "
            f"'{before.words}', which waits for it. Choose another."
        )
    if before and not before.stored.number:
        if before.source.library:
            raise AuthoringError(f"'{before.source.name}' is linked from another file.")
        # Nor the number of a removed row that something still waits for.
        used = (max(each.stored.number, each.stored.after_number) for each in all_rows(scene))
        before.stored.number = 1 + max(used, default=0)
    row.stored.after_number = before.stored.number if before else 0
    row.stored.after_agent = before.source if before and before.source != row.source else None


def tagged_rows(scene: bpy.types.Scene, clock: Timeline) -> dict[str, Listed]:
    """Each after what it follows. A tag changes with all that bears on a row but names."""
    rows = [row for row in all_rows(scene) if not row.is_blank]
    ids, tags, seen = source_ids(scene) if rows else {}, dict[Listed, str](), Counter[str]()
    for row in sorted(rows, key=lambda row: len(row.chain())):
        stored, chain = row.stored, row.chain()
        before = tags.get(chain[1]) if len(chain) > 1 else None
        when = (before, _rounded(stored.wait)) if before else _rounded(row.start(clock))
        digest = repr((ids[row.source], when, row.share_and_spread, _settings(row, ids, clock)))
        seen[digest] += 1
        number = hashlib.sha1(f"{digest} {seen[digest]}".encode()).hexdigest()[:12]
        tags[row] = f"{row.verb.name} {number}"
    return {tag: row for row, tag in tags.items()}


def _settings(row: Listed, ids: dict[Any, int], clock: Timeline) -> object:
    stored, target = row.stored, row.target
    if row.is_line:
        return stored.text, bool(stored.sound)
    place: object = ids.get(target, row.point)
    if target and target not in ids:
        # A run does not know an object by a lasting name, so its place stands for it.
        place = target.name if is_animated(target) else _rounded(resting_matrix(target))
    parameters = read_parameters(stored, row.verb)
    if stored.act == "CLIP":
        parameters = parameters | {"name": "", "moves": str(sorted(stored.parts))}
    seconds = 0.0 if row.speaks else row.seconds(clock)
    return stored.act, _rounded(seconds), place, sorted(parameters.items())


def _rounded(values: Any) -> object:
    """Not at round numbers, which a float may have on either side."""
    return np.floor(np.asarray(values, np.float64) * 500 + 0.371).astype(np.int64).tolist()
