"""An earlier take's actions, for agents that repeat it, and carrying on those that it left off.

They are kept for the new take and shown to others. They move nobody and change nothing, as the
take's tracks and logs do that. A decider that starts an action which was under way when its agent
stopped repeating gets that very action, with its times: it needs no code for the purpose.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import inf, nan
from typing import Any

import numpy as np

from ..world.clock import STEP
from .action import FOR_GOOD, PARTNER, Action, Control, Phases, State
from .actor import LAPSE, Actions, Actor, TakenSeat, Thought
from .claims import REPEATS, is_outranked, walks
from .phases import ended
from .registry import gesture_of, verbs
from .scheduler import Scheduler
from .task import Next, Task
from .tasks.seating import hold_body, is_getting_up, occupy

_AT_ONCE = 0.25  # seconds after which whoever asks for a gesture that is playing means another


@dataclass(eq=False)
class _ShowAgain(Task):
    def begin(self, actor: Actor) -> Next:
        actor.actions.announce(actor.run.id)
        return self.hold(actor)

    def hold(self, actor: Actor) -> Next:
        left = actor.action.phases.end - actor.time
        return self.wait(left, self.hold) if left > 1e-9 else True


@dataclass(eq=False)
class _Linger(Task):
    """What is left of an action that has had its effect."""

    until: float

    def begin(self, actor: Actor) -> Next:
        actor.perform()
        actor.release()
        return self.wait(self.until - actor.time)


def _is_same(recorded: Action, asked: Action) -> bool:
    """A take of format 1 does not say who asked for a line."""
    return (
        (recorded.verb, recorded.tag, recorded.parent) == (asked.verb, asked.tag, asked.parent)
        and (recorded.by == asked.by or (recorded.by, recorded.verb) == ("", "SAY"))
        and (recorded.subject == asked.subject or verbs()[asked.verb].urgent)  # which turns away
    )


def _goes_unasked(action: Action) -> bool:
    """Whether no decider of its own waits for it: a glance in passing, or a joint action."""
    passing = not walks(action) and action.seconds < FOR_GOOD
    return passing or len(action.actors) > 1 or action.verb == "GIVE_UP" or action.by == PARTNER


def _spans(action: Action, time: float) -> bool:
    return action.phases.approach < time and not action.phases.end < time


class Repeats:
    def __init__(
        self, actions: Actions, scheduler: Scheduler, start: Callable[[Action, Task | None], int]
    ) -> None:
        self._actions, self._situation = actions, actions.situation
        self._scheduler, self._start = scheduler, start
        self.coming: set[int] = set()  # gestures that have yet to be shown again
        # By agent: all its recorded actions, and once it is free, those that were under way.
        self._recorded: dict[int, list[int]] = defaultdict(list)
        self.left_off: dict[int, list[int]] = {}
        self._asked: dict[int, tuple[Action, Task | None]] = {}  # by action, while it is repeated
        self._due: list[tuple[Action, Task | None]] = []  # to be started again in this step
        self._unclaimed: set[int] = set()  # agents who keep slots for an action that is left off

    def add(self, recorded: Iterable[Action], first: int) -> int:
        """Their ids count from `first`. Returns the next that is free."""
        actions, free = self._actions, first
        for action in recorded:
            links = {name: getattr(action, name) for name in ("id", "parent", "after")}
            again = replace(action, **{n: first + i for n, i in links.items() if i >= 0})
            actions.log[again.id], free = again, max(free, again.id + 1)
            self._recorded[again.agent].append(again.id)
            if again.shown:
                self.coming.add(again.id)
                self._scheduler.remind(again.id, again.phases.approach)
        return free

    def follow_journal(self) -> None:
        """Keep each actor's seat and thought as the take has them, whichever decider chose them."""
        journal = self._actions.objects.journal
        journal.on("sit", self._sit)
        journal.on("rise", self._rise)
        journal.on("thought", self._think)

    def _sit(self, agent: int, thing: int, slot: int, way_in: list[float]) -> None:
        # The gesture begins a few steps later, where a chair is pulled out.
        recorded = map(self._actions.__getitem__, self._recorded.get(agent, ()))
        sittings = (a for a in recorded if a.shown and (a.verb == "SIT" or gesture_of(a).low))
        if coming := [each for each in sittings if each.phases.end > self._situation.time]:
            sitting = min(coming, key=lambda each: each.phases.perform).id
            occupy(self._actions.actor(agent), TakenSeat((thing, slot), np.array(way_in), sitting))
            self._situation.hold(agent, Control.CROWD)

    def _rise(self, agent: int, _subject: int) -> None:
        occupy(self._actions.actor(agent), None)
        self._situation.hold(agent, None)

    def _think(self, agent: int, _subject: int, *parts: Any) -> None:
        goal, reason, doing, plan = parts
        self._actions.actor(agent).thought = Thought(goal, reason, doing, tuple(plan))

    def show(self, number: int) -> None:
        actions = self._actions
        self.coming.remove(number)
        agent = actions.update(number, state=State.PERFORMING).agent
        actions.actor(agent).runs.append(number)
        self._scheduler.add(number, agent, _ShowAgain())

    def stop(self, agent: int) -> None:
        """Its recorded actions end here, but for a gesture under way, which plays out.

        A seat that it took in the past becomes its own, to keep or to get up from.
        """
        actions, now = self._actions, self._situation.time
        if (actor := actions.actors.get(agent)) and actor.seat:
            if not is_getting_up(actor):
                actions.end_at(actor.seat.sitting, now + FOR_GOOD)
            hold_body(actor)
            actions.objects.chairs.note_again(agent, actor.seat.key[0])
        recorded = [actions[number] for number in self._recorded.pop(agent, ())]
        under_way = [action for action in recorded if _spans(action, now)]
        self.left_off[agent] = [action.id for action in under_way]
        self._unclaimed.add(agent)
        for action in recorded:
            if action.id in self._scheduler.runs:
                continue
            if action.phases.approach >= now:
                self.coming.discard(action.id)
                actions.update(action.id, state=State.REFUSED, reason=REPEATS, shown=False)
            elif not action.shown and _spans(action, now) and self._has_more(action):
                times = Phases(*(time if time < now else nan for time in action.phases[:2]))
                cut = replace(action, phases=times)
                actions.log[action.id] = ended(cut, now, State.INTERRUPTED, "")
                if action.id in self._asked:
                    self._due.append(self._asked.pop(action.id))
                elif action.phases.release < now < action.phases.end:
                    self._due.append((action, _Linger(action.phases.end)))
                elif action.parent < 0 and _goes_unasked(action):
                    self._due.append((action, None))

    def begin_step(self) -> None:
        """Start again what no decider will ask for, and give up what none has in time."""
        situation, actions = self._situation, self._actions
        due, self._due = self._due, []
        for action, task in due:
            if action.id not in self.left_off.get(action.agent, ()):
                continue
            if is_outranked(situation, action, action.agent):  # by a mind that has yet to think
                self._due.append((action, task))
                continue
            number = self._start(action.but(at=None, after=-1), task)
            self.left_off[action.agent].append(number)  # for its decider to find it under way
        for agent in list(self.left_off):
            if situation.time >= situation.repeats_until.item(agent) + LAPSE:
                del self.left_off[agent]
                if agent in self._unclaimed and agent in actions.actors:
                    actions.actors[agent].release_slots()
                self._unclaimed.discard(agent)

    def _has_more(self, action: Action) -> bool:
        """One that ends in this very step has yet to have its effect on an object."""
        using = (action.agent, "use") in self._actions.objects.journal.last
        return using or action.id in self._asked or not action.phases.end <= self._situation.time

    def stand_in(self, asked: Action, task: Task | None) -> Action | None:
        """The recorded action that is this one, if that outlasts the take.

        One that is INTERRUPTED is to be begun again. Any other is the answer as it stands.
        """
        situation, agent = self._situation, asked.agent
        actions, until = self._actions, situation.repeats_until.item(agent)
        if agent in self.left_off:
            return self._take_left_off(asked)
        if not situation.time < until < inf or asked.blends:
            return None
        latest = max(asked.at or 0.0, situation.time) + STEP
        for each in map(actions.__getitem__, self._recorded.get(agent, ())):
            outlasts = each.phases.approach <= latest and _spans(each, until) and not each.shown
            if outlasts and _is_same(each, asked):
                self._asked[each.id] = asked.but(id=each.id), task
                return actions.update(each.id, state=State.PERFORMING)
        return None

    def _take_left_off(self, asked: Action) -> Action | None:
        actions, agent = self._actions, asked.agent
        left = [actions[number] for number in reversed(self.left_off[agent])]
        is_timed = asked.at is not None and (asked.blends or asked.at != self._situation.time)
        is_new = is_timed or asked.after >= 0
        if self._situation.time > self._situation.repeats_until.item(agent) + _AT_ONCE:
            left = [each for each in left if each.parent >= 0 or each.state == State.INTERRUPTED]
        found = None if is_new else next((e for e in left if _is_same(e, asked)), None)
        takes_legs = asked.parent < 0 and not asked.blends and verbs()[asked.verb].moves
        if takes_legs and agent in self._unclaimed:
            self._unclaimed.remove(agent)
            if not found or found.state != State.INTERRUPTED:
                actions.actor(agent).release_slots()
        # What a decider starts next is its next action, however like an earlier one.
        passed = [e for e in left if (e.by, e.parent, e.tag) == (asked.by, asked.parent, asked.tag)]
        gone = [found] if asked.blends else [found, *passed]
        self.left_off[agent] = [each.id for each in reversed(left) if each not in gone]
        return found
