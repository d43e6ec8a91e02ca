"""Where slots are now, who has claimed them, and who waits in line for them."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ...arrays import Array
from ...geometry import ahead, level_distance
from ...world.scenery import transformed
from ...world.smart import Offer, Slot, SmartObject
from ..run_state import RunState
from .journal import Journal
from .terms import TermsOf

WHOLE = -1  # the number under which a thing with no slots, or one that is carried, is claimed
_SAME_PLACE = 0.25  # metres within which two actions' slots are one
_NOTICE = 45.0  # seconds before a locked agent comes for a slot in which others leave it alone

Key = tuple[int, int]  # a thing, and a slot's number


class Slots:
    def __init__(
        self,
        situation: RunState,
        objects: Mapping[int, SmartObject],
        journal: Journal,
        terms_of: TermsOf,
    ) -> None:
        self._situation, self._objects, self._journal = situation, objects, journal
        self._terms_of = terms_of
        self.holders: dict[Key, int] = {}
        self.booked: dict[Key, list[float]] = defaultdict(list)  # when replayed agents will come
        for entry in journal.coming("claim"):
            self.booked[entry.subject, entry.details[0]].append(entry.time)
        journal.on("claim", lambda agent, *key: self.claim(key, agent))
        journal.on("release", lambda agent, *key: self.release(key, agent))
        self.lines: dict[int, list[int]] = defaultdict(list)
        journal.on("queue", self.join_line)
        journal.on("unqueue", self.leave_line)
        self._numbers: dict[Slot, int] = {}
        for smart in objects.values():
            slots = [slot for action in smart.actions for slot in action.slots]
            for slot in slots:
                gaps = (np.linalg.norm(other.position - slot.position) for other in slots)
                self._numbers[slot] = next(n for n, gap in enumerate(gaps) if gap < _SAME_PLACE)

    def key(self, thing: int, slot: Slot | None) -> Key:
        return thing, WHOLE if slot is None else self._numbers[slot]

    def placed(self, thing: int, slot: Slot) -> tuple[Array, float]:
        """Its position and heading, wherever the thing has been moved."""
        stage = self._situation.stage
        if not stage.pieces_of[thing]:
            shift = stage.centres[thing] - stage.scenery.things[thing].centre
            return slot.position + shift, slot.heading
        piece = stage.pieces_of[thing][0]
        first, now = stage.scenery.pieces[piece].matrix, stage.matrix(piece)
        if now is first or now is None:
            return slot.position, slot.heading
        move = now @ np.linalg.pinv(first)
        way = move[:3, :3] @ ahead(slot.heading)
        return transformed(slot.position, move), float(np.arctan2(way[1], way[0]))

    def is_free(self, key: Key, agent: int) -> bool:
        now = self._situation.time
        coming = key in self.booked and any(now <= at < now + _NOTICE for at in self.booked[key])
        return self.holders.get(key, agent) == agent and not coming

    def free(self, thing: int, action: Offer, agent: int) -> list[Slot | None]:
        """None stands for the whole thing."""
        usage, whole_is_free = self._terms_of(action), self.is_free((thing, WHOLE), agent)
        if usage.takes_whole and not whole_is_free:
            return []
        if not (usage.has_places and action.slots):
            return [None] if usage.shared or whole_is_free else []
        return [slot for slot in action.slots if self.is_free(self.key(thing, slot), agent)]

    def claim(self, key: Key, agent: int) -> None:
        """It is taken from anyone who has it, which only a replayed agent does."""
        if (holder := self.holders.get(key)) != agent:
            if holder is not None:
                self.release(key, holder)
            self.holders[key] = agent
            self._journal.note(agent, "claim", *key)

    def release(self, key: Key, agent: int) -> None:
        if self.holders.get(key) == agent:
            del self.holders[key]
            self._journal.note(agent, "release", *key)

    def release_all(self, agent: int, but: tuple[Key, ...] = ()) -> None:
        for key in [key for key, holder in self.holders.items() if holder == agent]:
            if key not in but:
                self.release(key, agent)
        for thing in self.lines:
            self.leave_line(agent, thing)

    def join_line(self, agent: int, thing: int) -> None:
        self.lines[thing].append(agent)
        self._journal.note(agent, "queue", thing)

    def leave_line(self, agent: int, thing: int) -> None:
        if agent in self.lines.get(thing, ()):
            self.lines[thing].remove(agent)
            self._journal.note(agent, "unqueue", thing)

    def place_in_line(self, thing: int, number: int) -> tuple[Array, float]:
        """Past its last slot, a line goes straight on."""
        line = self._objects[thing].offers("WAIT_IN_LINE")
        assert line is not None
        last = len(line.slots) - 1
        position, heading = self.placed(thing, line.slots[min(number, last)])
        spacing = level_distance(line.slots[-1].position, line.slots[-2].position) if last else 0.0
        return position - max(number - last, 0) * max(spacing, 0.7) * ahead(heading), heading

    def has_line(self, thing: int) -> bool:
        line = self._objects[thing].offers("WAIT_IN_LINE")
        return bool(line and line.slots)
