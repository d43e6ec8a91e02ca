"""Fitting the author's present gestures into a finished take, with the steps that they need."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from ...actions.action import Action, Phases, State
from ...actions.parameters import FACING, HAND
from ...actions.record import actions_of, with_actions
from ...actions.smart_objects.moved_things import handled_objects, with_slides
from ...actions.smart_objects.seat_moves import PULLING, SeatMove
from ...actions.tasks.gesturing import CHEST_BELOW_EYES
from ...arrays import Array
from ...geometry import level_distance
from ...take import Take
from ...world.bodies import EYE_LEVEL, SITTING_DOWN, Posture
from ...world.clock import STEP
from .seat_choice import plan_sit
from .stances import approach, held_out
from .steps import Stay, Steps, as_simulated
from .surroundings import Surroundings
from .targets import GestureTarget, sample_times
from .timetable import (
    CONTACT,
    LINGER,
    Entry,
    Timetable,
    authored,
    is_gesture,
    needs_place,
    releases,
    seats,
    takes,
)
from .walks import Spot, walking_time
from .whereabouts import Whereabouts
from .withdrawal import Performed

_LEAST_SITTING = 1.5  # seconds
_TOO_BRIEF = "it does not stand still long enough to sit. Simulate again, and it will stop for it"


class Fitted(NamedTuple):
    """The first two have the same tracks."""

    take: Take  # with the actions of its run: the one to keep, as it can be fitted afresh
    shown: Take  # with those of the entries in place of the author's former ones: the one to bake
    misses: list[tuple[Action, str]]  # what could not be done, and why


def fit_gestures(
    take: Take,
    entries: Sequence[Entry],
    surroundings: Callable[[], Surroundings],
    homes: Mapping[int, Spot],
) -> Fitted:
    """Entries' agents are columns. `surroundings` is called only if someone may have to move."""
    return _Fitting(as_simulated(take), entries, surroundings).run(homes)


class _Fitting:
    def __init__(
        self, take: Take, entries: Sequence[Entry], surroundings: Callable[[], Surroundings]
    ) -> None:
        self._take, self._read_surroundings, self._steps = take, surroundings, Steps(take)
        self._table, recorded = Timetable(entries, take.ids, take.seed), actions_of(take)
        self._performed = Performed(take, recorded, self._table)
        self._actions, self._records = self._performed.kept(), self._performed.records()
        self._next_id = max((action.id for action in recorded), default=-1) + 1
        self._aims = {entry.action.tag: entry.aim for entry in entries}
        self._misses: list[tuple[Action, str]] = []
        handled = handled_objects(self._records)
        named = (
            (
                each,
                self._aims[each.tag].name
                if each.tag in self._aims
                else handled.get(each.subject, ""),
            )
            for each in self._actions
            if each.shown
        )
        self._things = Whereabouts(self._records, named)

    @cached_property
    def _surroundings(self) -> Surroundings:
        return self._read_surroundings()

    def _at(self, time: float) -> Surroundings:
        self._surroundings.go_to(time, self._steps.tracks, self._records, self._actions)
        return self._surroundings

    def run(self, homes: Mapping[int, Spot]) -> Fitted:
        table, performed, steps = self._table, self._performed, self._steps
        performed.take_out_steps(steps, homes, lambda: self._surroundings.router)
        steps.fix_paths(performed.pinned())
        for turn, (entry, agent) in enumerate(table.turns):
            if performed.stands(key := (entry.action.tag, agent)):
                main, end = performed.main(key), float(table.end[turn])
                if performed.was_interrupted(key):
                    self._misses.append((table.action(turn), "it turns to something else first"))
                if main and not seats(main):
                    end = float(np.nan_to_num(main.phases.end, nan=inf))
                table.settle(turn, float(table.start[turn]), end)
        while (
            len(table.turns)
            and np.isfinite(starts := np.where(table.begun, inf, table.start)).any()
        ):
            self._add(int(starts.argmin()))
        kept = steps.finished()
        records = with_actions(self._records, self._actions)
        return Fitted(kept, replace(kept, records=records), self._misses)

    def _add(self, turn: int) -> None:
        action, aim = self._table.action(turn), self._table.turns[turn][0].aim
        start = float(self._table.start[turn])
        if not is_gesture(action.verb):  # the take is out of date, and says so
            self._table.settle(turn, start, inf)
        elif seats(action):
            self._table.settle(turn, start, self._sit(action, aim, start))
        else:
            if needs_place(action) and start < self._take.seconds:
                start = self._step_up(action, aim, start)
            self._gesture(action, aim, start)
            self._table.settle(turn, start, start + action.seconds)

    def _show(self, action: Action, start: float, end: float, name: str = "") -> None:
        phases = Phases(start, start, end, end)
        done = replace(action, id=self._next_id, state=State.DONE, phases=phases, shown=True)
        self._next_id += 1
        self._actions.append(done)
        self._things.note(done, name)

    # Gestures of the hands and the head.

    def _gesture(self, action: Action, aim: GestureTarget, start: float) -> None:
        end = start + action.seconds
        points = self._points(action, aim, start)
        holder = self._holder(aim, (start + end) / 2) if takes(action) else None
        if holder and points is not None and holder != (action.agent, HAND.of(action)):
            # Whoever has it holds it out, or else just lets go.
            offered = self._offered(holder, action.agent, start, end)
            verb, points = ("DROP", points) if offered is None else ("PUT_DOWN", offered)
            hand = {HAND.name: holder[1]}
            self._show(
                authored(verb, holder[0], "", points=offered, parameters=hand),
                start - STEP,
                end - STEP,
            )
        subject = self._take.first_agent + aim.agent if aim.agent >= 0 else -1
        self._show(replace(action, subject=subject, points=points), start, end, aim.name)

    def _holder(self, aim: GestureTarget, time: float) -> tuple[int, int] | None:
        held = self._things.held(time).items() if aim.name else ()
        return next((hand for hand, name in held if name == aim.name), None)

    def _offered(
        self, holder: tuple[int, int], taker: int, start: float, end: float
    ) -> Array | None:
        steps, middle = self._steps, (start + end) / 2
        first, last = (steps.spot(holder[0], time).position for time in (start, end))
        if level_distance(first, last) > 0.1:
            return None
        palm = self._at(middle).bodies.palm(*holder)
        point = held_out(palm, steps.spot(holder[0], middle), steps.spot(taker, middle).position)
        return None if point is None else point[None]

    def _points(self, action: Action, aim: GestureTarget, start: float) -> Array | None:
        """Where its target is, evenly through it."""
        tracks, middle = self._steps.tracks, start + action.seconds / 2
        times = sample_times(start, action.seconds)
        if aim.agent >= 0:
            roots = tracks.sample(tracks.root[:, aim.agent], times) + tracks.origin
            return roots + self._on_body(action, aim.agent, middle)
        if releases(action):
            top = aim.top_near(self._steps.spot(action.agent, middle).position)
            name = self._things.held(middle).get((action.agent, HAND.of(action)))
            if top is None or name is None:
                return None if top is None else top[None]
            return top[None] + (0, 0, self._half_height(name))
        if holder := self._holder(aim, middle):
            bodies = self._at(middle).bodies
            roots = tracks.sample(tracks.root[:, holder[0]], times) + tracks.origin
            return roots + bodies.palm(*holder) - bodies.position[holder[0]]
        return self._things.lies(aim, times)

    def _on_body(self, action: Action, other: int, time: float) -> Array:
        """From its root to its chest for a hand that is aimed, and otherwise to its eyes."""
        height, up = self._take.heights[other], np.array([0.0, 0.0, 1.0])
        eyes = EYE_LEVEL * height * up
        if (
            self._steps.tracks.posture[self._steps.tracks.rows(np.array(time)), other]
            == Posture.SEATED
        ):
            bodies = self._at(time).bodies
            eyes = bodies.eyes_of(other) - bodies.position[other]
        return eyes - CHEST_BELOW_EYES * height * up * needs_place(action)

    def _half_height(self, name: str) -> float:
        known = next((aim for aim in self._aims.values() if aim.name == name), None)
        return known.half_height if known else self._surroundings.half_height(name)

    def _step_up(self, action: Action, aim: GestureTarget, start: float) -> float:
        """Bring the agent within reach, if it stands. Returns when the gesture can then begin."""
        steps, agent, lead = self._steps, action.agent, (0.5 - CONTACT) * action.seconds
        end, middle = start + action.seconds, start + action.seconds / 2
        stay, points = steps.stay(agent, start, end), self._points(action, aim, start)
        if not stay or points is None or _overlap(stay, start, end) < 0.6 * action.seconds:
            return start
        target, around = points[len(points) // 2], self._at(middle)
        here, free = steps.whence(agent, max(start - LINGER, stay.start))
        around.bodies.position[agent] = here.position
        passers = steps.passers(agent, target, start, end)
        plan = approach(action, target, aim.thing, here, around.stances, around.router, passers)
        way, heading = plan or (np.array([here.position] * 2), here.heading)
        seconds, spot = walking_time(way, here.heading, heading), Spot(way[-1], heading)
        leaves = max(start + lead - seconds, free, stay.start)
        if free > middle or not (plan or steps.is_out(agent, here)):
            return start
        going = steps.way_there(agent, here, spot, leaves, max(free, stay.start, 0), around.router)
        if going is None:
            return start
        # With no time to get there first, it reaches as it arrives.
        delayed = max(start, going.end - CONTACT * action.seconds)
        done = delayed + action.seconds - lead
        if (back := steps.way_back(agent, spot, done, stay, around.router)) is None:
            return start
        steps.stand(agent, spot, steps.set_off(agent, here, going), done)
        steps.go_back(agent, spot, done, back)
        return delayed

    # Sitting.

    def _sit(self, action: Action, aim: GestureTarget, start: float) -> float:
        """Returns when it ends."""
        steps, agent, end = self._steps, action.agent, start + action.seconds
        stay = steps.stay(agent, start, end)
        if start >= self._take.seconds:
            return end
        if not stay or _overlap(stay, start, end) < _LEAST_SITTING:
            return self._miss(action, _TOO_BRIEF)
        here, free = steps.whence(agent, max(start, stay.start))
        leaves, around = max(start, stay.start, free), self._at(max(start, stay.start))
        around.bodies.position[agent], height = here.position, self._take.heights[agent]
        shift, taken = self._things.shift(aim.name, leaves), self._seats_taken(leaves, end)
        plan = plan_sit(aim, agent, here, around.room(aim), taken, shift)
        if plan is None or plan.way is None:
            return self._miss(
                action, "no ground leads to the seat" if plan else "the seat is taken"
            )
        if (out := float(np.linalg.norm(shift))) > 0.02:
            plan = plan.with_chair_out(out, height)
        if leaves <= 0 and stay.start <= 0:  # It is not seen to sit down.
            leaves = steps.tracks.start - plan.walk - plan.move.seconds - 2 * SITTING_DOWN
        seconds = min(end, stay.end - plan.walk / 2) - leaves
        leaves = max(leaves - plan.lead(seconds), stay.start, free)
        # With no time to move the chair, it is out throughout.
        hurried = plan.move.grip and stay.end - leaves < 1.5 * plan.walk + 2 * plan.move.seconds
        plan = plan.with_chair_out(plan.fit.out, height) if hurried else plan
        fit, _, spot, walk, down = plan
        going = steps.way_there(agent, here, spot, leaves, max(stay.start, free, 0), around.router)
        if going is None:
            return self._miss(action, "no ground leads to the seat")
        up, sits = down.backwards(), going.end + down.seconds
        # It is on its feet as the gesture ends, and sooner if its path would go on without it.
        rises = max(min(end - up.sitting, stay.end - up.seconds - walk / 2), sits + 0.3)
        if end >= self._take.seconds - 0.1 and stay.end == inf:
            rises = max(rises, self._take.seconds + 2 * SITTING_DOWN)
        back = steps.way_back(agent, spot, rises + up.seconds, stay, around.router)
        if back is None or sits > stay.end + 1.0:
            return self._miss(action, _TOO_BRIEF)
        if hurried:
            self._slide(aim, agent, np.array([-inf]), down.shifts[:1])
        arrives = steps.set_off(agent, here, going)
        self._move(action, aim, down, arrives, arrives)
        steps.stand(agent, Spot(down.rows[-1, :3], fit.heading), arrives + down.seconds, rises)
        self._move(action, aim, up, rises, rises + up.seconds - PULLING)
        steps.go_back(agent, spot, rises + up.seconds, back)
        first, last = arrives + down.sitting, rises + up.sitting
        steps.set_posture(agent, Posture.SEATED, first, last)
        hips, facing = fit.hips + fit.pulled(fit.seated), {FACING.name: fit.heading}
        self._show(
            replace(action, points=hips[None], parameters={**action.parameters, **facing}),
            first,
            last,
        )
        return end

    def _move(
        self, action: Action, aim: GestureTarget, move: SeatMove, start: float, grips: float
    ) -> None:
        self._steps.write(action.agent, start, move.rows[1:])
        if move.grip:
            times = start + STEP * np.arange(len(move.shifts))
            self._slide(aim, action.agent, times, move.shifts)
            points, side = move.grip
            side = 0 if (action.agent, 1) in self._things.held(start) else side
            reach = authored("REACH", action.agent, "", points=points, parameters={HAND.name: side})
            self._show(reach, grips, grips + PULLING)

    def _slide(self, aim: GestureTarget, agent: int, times: Array, shifts: Array) -> None:
        self._records = self._things.records = with_slides(
            self._records, aim.name, agent, times, shifts
        )

    def _seats_taken(self, start: float, end: float) -> Array:
        sittings = (each for each in self._actions if each.shown and seats(each))
        meanwhile = (e for e in sittings if e.phases.perform < end and e.phases.end > start)
        return np.reshape([e.points[0] for e in meanwhile if e.points is not None], (-1, 3))

    def _miss(self, action: Action, why: str) -> float:
        self._misses.append((action, why))
        return (action.at or 0.0) + action.seconds


def _overlap(stay: Stay, start: float, end: float) -> float:
    return min(stay.end, end) - max(stay.start, start)
