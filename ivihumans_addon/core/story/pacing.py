"""Keeping walking and talking in step: when to set off, and when a move's place is reached."""

import numpy as np

from .adjustment import Adjustment
from .agenda import Agenda, Item
from .blocking import Blocking
from .company import Company
from .delivery import Delivery
from .manager import Move, MoveKind
from .planner import Planner
from .play import Clause
from .viewer import Viewer

_PATIENCE = 20.0  # seconds without headway, after which a place is given up
_STRAGGLING = 5.0  # seconds for which the viewer and a clear view are waited for
_TURNING = 2.0  # seconds, at most, between arriving with the back to an object and pointing at it
_THERE, _PASSING = 0.15, 0.5  # metres from a place: to speak at it, and to begin a scene


class Pacing:
    def __init__(
        self, agenda: Agenda, planner: Planner, company: Company, viewer: Viewer, delivery: Delivery
    ) -> None:
        self._agenda, self._company, self._viewer = agenda, company, viewer
        self._delivery, self._setting = delivery, planner.setting
        self._situation, self._look_ahead = planner.setting.situation, planner.planning.look_ahead
        self.blocking = Blocking(planner, company, viewer)
        self._adjustment = Adjustment(planner, company, viewer)
        self.bound_for: Item | None = None
        self._arrived = np.inf
        self._held = False  # the clause being spoken keeps its speaker in place
        self._estimate: tuple[Move, float] | None = None  # of the seconds to a move's place

    def is_ready(self, move: Move) -> bool:
        """Whether the move that is due may be made. If it has a place, they set off for it."""
        time, delivery = self._situation.time, self._delivery
        if self._agenda.is_cut(move) or move.kind == MoveKind.FINISH:
            if time < delivery.gestures_end:
                return False
        elif time < delivery.pointing_ends and self._agenda.stop_for(move, ""):
            return False
        item = self.head_for(move)
        if item and item.stop.waits:
            return self._has_arrived(item)
        clause = self._agenda.manager.clause(move)
        return not (clause and clause.runs_on and self._would_break_off(clause))

    def head_for(self, move: Move) -> Item | None:
        """Set off for the place of the move that is due, if it has one and they have not yet."""
        if self.bound_for and self.bound_for.move == move:
            return self.bound_for
        if not self._agenda.stop_for(move, ""):
            return None
        items = self._items(self._look_ahead)
        if not items or items[0].move != move:  # as when a take is repeated in a changed world
            return None
        self._set_off(items)
        return self.bound_for

    def note(self, move: Move) -> None:
        """Call just before the manager applies it."""
        if self.bound_for and self.bound_for.move == move:
            if self._viewer.shots and self.bound_for.stop.shown:
                self._viewer.shots.settle()
            self.bound_for = None
        if move.kind == MoveKind.SPEAK:
            self._held = self._agenda.holds(move, self._agenda.manager.opening)
        self._estimate = None

    def step(self) -> None:
        bound, delivery = self.bound_for, self._delivery
        if bound and not self._is_still_next(bound):
            self.blocking.call_off()
            self.bound_for, delivery.shown = None, []
        self._set_off_early()
        speaker = self.bound_for.stop.speaker if self.bound_for else delivery.speaker
        viewer, is_due = self._viewer, bool(self.bound_for and self.bound_for.stop.shown)
        # A viewer who comes along is not yet where the view will be from.
        is_settled = not viewer.comes_along or self._arrived < np.inf or not is_due
        if (is_due or self._situation.time < delivery.pointing_ends) and is_settled:
            self._adjustment.adjust(delivery.shown, speaker)

    def _items(self, most: int) -> list[Item]:
        return self._agenda.items(self._viewer.camera, most)

    def _is_still_next(self, bound: Item) -> bool:
        """A question, or a change in the world, may have put something else first."""
        return any(
            item.move == bound.move and (item.talk is not None or item.is_due)
            for item in self._items(1)
        )

    def _set_off(self, items: list[Item]) -> None:
        self.bound_for, self._arrived, delivery = items[0], np.inf, self._delivery
        move, stop = items[0].move, items[0].stop
        self._company.enlist(self._agenda.company_for(move))
        if not self.blocking.set_off([item.stop for item in items], self._agenda.is_cut(move)):
            self._give_up(items[0])
        is_far = self._company.left(stop.speaker) > 1
        if stop.waits or is_far:
            delivery.shown = [each.name for each in stop.shown]
            delivery.facing = self._setting.facing_at(stop.place)
        if self._situation.time >= max(delivery.ends, delivery.asking_ends):
            delivery.speaker, delivery.addressee = stop.speaker, -1
        if is_far or not delivery.focus or self._agenda.is_cut(move):
            delivery.note_focus(with_object=False)

    def _set_off_early(self) -> None:
        """Walking and talking overlap: leave so as to arrive when the words that wait are due."""
        time, delivery = self._situation.time, self._delivery
        is_talking = time < delivery.ends
        if time < delivery.asking_ends or self._company.is_acting:
            return
        if self.bound_for or (self._held and is_talking) or time < delivery.pointing_ends:
            return
        for move, stop, talk, _ in self._items(1):
            if talk is None or not stop.waits or (is_talking and delivery.speaker != stop.speaker):
                return
            if not self._estimate or self._estimate[0] != move:
                stops = [item.stop for item in self._items(self._look_ahead)]
                self._estimate = move, self.blocking.walking_time(stops)
            if self._estimate[1] >= talk + max(delivery.ends - time, 0.0) > 0:
                self._set_off(self._items(self._look_ahead))

    def _would_break_off(self, clause: Clause) -> bool:
        """Whether the first half of a sentence would end long before its second can begin."""
        self._set_off_early()
        speaker, company = self._setting.agents[clause.speaker], self._company
        is_walking = bool(self.bound_for) and company.stalled(speaker) < 2
        speed = self._situation.scenario.agents[speaker].speed
        return is_walking and company.left(speaker) / speed > clause.seconds

    def _has_arrived(self, item: Item) -> bool:
        time, company, viewer = self._situation.time, self._company, self._viewer
        speaker, names = item.stop.speaker, [each.name for each in item.stop.shown]
        if self._situation.repeats(speaker):
            return False
        if company.left(speaker) and company.stalled(speaker) > _PATIENCE:
            self._give_up(item)
        if company.left(speaker) > (_PASSING if item.move.kind == MoveKind.ENTER else _THERE):
            return False
        behind = company.left(viewer.agent) > (_THERE if names else 3.0)
        if behind and company.stalled(viewer.agent) < _STRAGGLING:
            return False
        self._arrived = min(self._arrived, time)
        if viewer.shots and names:
            viewer.shots.settle()
        clause = self._agenda.manager.clause(item.move)
        lead_in = clause.references[0].start if clause and names else 0.0
        if names and company.is_turning(speaker) and time < self._arrived + _TURNING - lead_in:
            return False
        is_clear = self._adjustment.is_clear(names, speaker, lead_in)
        return is_clear or time > self._arrived + _STRAGGLING

    def _give_up(self, item: Item) -> None:
        stop = item.stop
        self._company.halt(stop.speaker)
        if stop.waits:
            self._situation.report(
                f"Agent '{self._situation.name_of(stop.speaker)}' cannot reach "
                f"'{stop.place or stop.shown[0].name}', and speaks from where it is. "
                "Paint a way there, or begin the scene with 'Cut to:'."
            )
