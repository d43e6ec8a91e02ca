"""The decider that starts the author's gestures and lines at their times, during a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, isnan

import numpy as np

from ...actions.action import Action, Control, State
from ...actions.claims import REPEATS
from ...actions.parameters import HAND
from ...actions.registry import gesture_of
from ...actions.situation import Situation
from ...actions.tasks.gesturing import aim_point
from ...arrays import Array
from ...geometry import level_distance
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.records import json_record
from ...world.stage import Inputs
from .record import PENDING
from .seat_choice import LONGEST_LEAD
from .stances import FURTHEST, Approach, approach, held_out
from .steps import STILL
from .targets import GestureTarget, sample_times
from .tasks import SitUntil, StepTo, plan_in_run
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
from .walks import PACE, Spot, is_at, walking_time

_FORESIGHT = max(
    1.5 + FURTHEST / PACE, LONGEST_LEAD
)  # seconds before a gesture at which steps for it may begin
_SLACK = 0.3  # seconds that a body needs over what `walking_time` says
_MOVED = 0.15  # metres that an agent or its target moves before its steps are planned again


@dataclass(eq=False)
class _Outing:
    """An agent that has left its place for gestures."""

    home: Spot | None  # none if it was on its way somewhere
    tag: str  # of the latest
    legs: int  # the action that has them
    free: float = inf  # from when it may move again
    turn: int = -1  # that it is on its way to


@dataclass(frozen=True, eq=False)
class _Plan:
    start: Array
    target: Array
    approach: Approach | None


class Timetabler:
    """Gestures blend over whatever an agent does. For steps it has a mind's rank: a script waits
    for them, and a reaction cuts them short."""

    def __init__(self, situation: Situation, entries: Sequence[Entry]) -> None:
        self._situation, self._actions = situation, situation.actions
        self._table = table = Timetable(entries, situation.bodies.ids, situation.seed)
        actions = [entry.action for entry, _ in table.turns]
        self._steps = np.array([needs_place(each) for each in actions], bool)
        self._turns = {(e.action.tag, agent): turn for turn, (e, agent) in enumerate(table.turns)}
        self._open: dict[int, int] = {}  # by turn: an action whose end is not known beforehand
        self._outings: dict[int, _Outing] = {}
        self._plans: dict[int, _Plan] = {}
        self._leads: dict[int, float] = {}  # seconds by which each Sit is set off for early
        self._journal = self._actions.objects.journal
        self._journal.on("ended", self._note_end)
        self._journal.on("home", self._note_home)
        self._journal.on("back", lambda agent, _: self._homes.pop(agent, None))
        self._homes: dict[int, tuple[str, Spot]] = {}  # of those who are out in a repeated take
        for entry in entries:
            if seats(entry.action) and entry.aim.thing >= 0 and entry.aim.pulls_out:
                self._actions.objects.let_pull_out(entry.aim.thing, entry.aim.name)
        for turn, (entry, agent) in enumerate(table.turns):
            opens = (seats(entry.action) or gesture_of(entry.action).low) and table.start[
                turn
            ] <= 0 < table.end[turn]
            if opens and not situation.repeats(agent):
                self._begin(turn, at_once=True)

    def records(self) -> dict[str, Array]:
        table = self._table
        begun = {table.turns[turn][0].action.tag for turn in np.flatnonzero(table.begun).tolist()}
        tags = [entry.action.tag for entry in table.entries]
        return {PENDING: json_record([tag for tag in tags if tag not in begun])}

    def step(self, inputs: Inputs) -> None:
        table, now = self._table, self._situation.time
        for turn, number in list(self._open.items()):
            if self._actions.status(number).is_over:
                self._conclude(self._open.pop(turn))
        for agent in [each for each in self._homes if not self._situation.repeats(each)]:
            self._stay_out(agent, *self._homes.pop(agent))
        soon = np.flatnonzero(~table.begun & (table.start - _FORESIGHT * self._steps < now + STEP))
        ahead: set[int] = set()  # agents that have an earlier gesture to step up for
        for turn in soon[np.argsort(table.start[soon], kind="stable")].tolist():
            agent, is_due = table.turns[turn][1], table.start[turn] < now + STEP - 1e-6
            if seats(table.turns[turn][0].action):
                if is_due or (agent not in ahead and self._must_set_off(turn)):
                    self._begin(turn)
                ahead.add(agent)
            elif self._steps[turn] and agent not in ahead and not self._step_up(turn):
                ahead.add(agent)
            elif is_due:
                self._begin(turn)
            elif self._steps[turn]:
                ahead.add(agent)
        for agent in list(self._outings):
            self._bring_back(agent)

    def _begin(self, turn: int, at_once: bool = False) -> None:
        table, situation = self._table, self._situation
        action, (entry, agent) = table.action(turn), table.turns[turn]
        start, aim, end = float(table.start[turn]), entry.aim, float(table.end[turn])
        subject = situation.first_agent + aim.agent if aim.agent >= 0 else aim.thing
        self._plans.pop(turn, None)
        if seats(action):
            home, action = self._home(agent), replace(action, subject=aim.thing, at=None)
            self._open[turn] = number = self._actions.start(action, SitUntil(aim, end, at_once))
            self._go_out(agent, _Outing(home, action.tag, number))
        elif not is_gesture(action.verb):
            self._open[turn] = self._actions.start(replace(action, at=None))
        else:
            # It is later than its time only if it had to wait for its steps.
            start = situation.time if situation.time > max(start, 0) + STEP else start
            end = start + action.seconds
            self._gesture(replace(action, subject=subject, at=start, blends=True), aim)
            if self._steps[turn] and (outing := self._outings.get(agent)) and turn == outing.turn:
                outing.free, outing.turn = end - (0.5 - CONTACT) * action.seconds, -1
        table.settle(turn, start, end)

    def _conclude(self, number: int) -> None:
        action, now = self._actions[number], self._situation.time
        if action.reason == REPEATS:  # The journal has its end.
            return
        if not seats(action):
            if action.state == State.FAILED:
                who = f"Agent '{self._situation.name_of(action.agent)}'"
                self._situation.report(f"{who} fails an entry of its Gestures. {action.reason}")
            self._journal.note(action.agent, "ended", -1, action.tag)
            self._note_end(action.agent, -1, action.tag)
        elif (outing := self._outings.get(action.agent)) and outing.legs == number:
            outing.free = now

    def _note_end(self, agent: int, _subject: int, tag: str) -> None:
        if (turn := self._turns.get((tag, agent))) is not None:
            self._table.settle(turn, float(self._table.start[turn]), self._situation.time)

    # Gestures.

    def _gesture(self, action: Action, aim: GestureTarget) -> None:
        bodies, agent = self._situation.bodies, action.agent
        holder = self._holder(aim)
        hands_over = holder and takes(action) and holder != (agent, HAND.of(action))
        points = self._points(action, aim)
        if holder and hands_over and self._is_still(holder[0]):
            point = held_out(bodies.palm(*holder), self._spot(holder[0]), bodies.position[agent])
            points = None if point is None else point[None]
        number = self._actions.start(replace(action, points=points))
        if holder and hands_over and not self._actions.status(number).is_over:
            # Whoever has it holds it out, or else just lets go.
            verb, hand = "DROP" if points is None else "PUT_DOWN", {HAND.name: holder[1]}
            part = Action(verb, holder[:1], -1, points, action.seconds, hand, at=action.at)
            self._actions.start_part(number, part, blends=True)

    def _holder(self, aim: GestureTarget) -> tuple[int, int] | None:
        if aim.thing < 0 or not len(hands := np.argwhere(self._situation.bodies.held == aim.thing)):
            return None
        return int(hands[0, 0]), int(hands[0, 1])

    def _points(self, action: Action, aim: GestureTarget) -> Array | None:
        """None where the executor is to follow a subject that is about."""
        situation, agent = self._situation, action.agent
        if releases(action):
            top, held = (
                aim.top_near(situation.bodies.position[agent]),
                situation.bodies.held[agent, HAND.of(action)],
            )
            lift = self._actions.objects.props.half_height(held) if held >= 0 else 0.0
            return None if top is None else top[None] + (0, 0, lift)
        if aim.agent >= 0 or self._holder(aim):
            return None
        points, stage = aim.at(sample_times(action.at or 0.0, action.seconds)), situation.stage
        if points is None or aim.thing < 0 or aim.times is not None:
            return points
        moved = stage.seen_centre(aim.thing) - stage.scenery.things[aim.thing].centre
        return points + np.nan_to_num(moved)

    # Steps.

    def _spot(self, agent: int) -> Spot:
        bodies = self._situation.bodies
        return Spot(bodies.position[agent].copy(), float(bodies.heading[agent]))

    def _home(self, agent: int) -> Spot | None:
        if agent in self._outings:
            return self._outings[agent].home
        return self._spot(agent) if self._may_step(agent, -inf) else None

    def _go_out(self, agent: int, outing: _Outing) -> None:
        self._outings[agent] = outing
        if home := outing.home:
            self._journal.note(agent, "home", -1, outing.tag, *home.position, home.heading)

    def _come_in(self, agent: int) -> None:
        del self._outings[agent]
        self._journal.note(agent, "back")

    def _note_home(self, agent: int, _subject: int, tag: str, *spot: float) -> None:
        self._homes[agent] = tag, Spot(np.array(spot[:3], np.float64), spot[3])

    def _stay_out(self, agent: int, tag: str, home: Spot) -> None:
        """It stops repeating a take while away from its place, which it is still to go back to."""
        if agent in self._outings:
            self._outings[agent].home = home
            return
        here = self._spot(agent)
        staying = authored("GO_TO", agent, tag, points=here.position[None])
        legs = self._actions.start(staying, StepTo(here, True))
        self._outings[agent] = _Outing(home, tag, legs, self._situation.time)

    def _is_still(self, agent: int) -> bool:
        return bool(np.hypot(*self._situation.bodies.velocity[agent]) < STILL)

    def _may_step(self, agent: int, until: float) -> bool:
        """Whether it stands, with nothing else to do before then."""
        situation, legs = self._situation, int(self._actions.legs[agent])
        if agent in self._outings and legs in (-1, self._outings[agent].legs):
            return situation.bodies.posture[agent] == Posture.ON_FOOT
        idle = legs < 0 or self._actions[legs].verb == "WAIT"
        stands = situation.bodies.posture[agent] == Posture.ON_FOOT and self._is_still(agent)
        free = idle and not situation.outranked(Control.MIND)[agent]
        return bool(free and stands and situation.journeys.sets_off_at(agent) > until)

    def _must_set_off(self, turn: int) -> bool:
        """For a Sit that is too short to get into the seat in."""
        (entry, agent), start = self._table.turns[turn], self._table.start[turn]
        outing, now = self._outings.get(agent), self._situation.time
        if not self._may_step(agent, start) or (outing and outing.free > now):
            return False
        if turn not in self._leads:
            plan = plan_in_run(self._actions.actor(agent), entry.aim)
            self._leads[turn] = plan.lead(entry.action.seconds) if plan else 0.0
        return now >= start - self._leads[turn]

    def _step_up(self, turn: int) -> bool:
        """Bring the agent within reach in time, if it stands. Returns whether it may begin."""
        situation, (entry, agent) = self._situation, self._table.turns[turn]
        action, outing, now = self._table.action(turn), self._outings.get(agent), situation.time
        start = float(self._table.start[turn])
        if outing and outing.turn == turn:
            going = self._actions.status(outing.legs) == State.APPROACHING
            left = (
                situation.journeys.remaining(agent) / PACE
                if going and situation.journeys.is_going(agent)
                else 0.0
            )
            return left + _SLACK * going <= CONTACT * action.seconds or not going
        if not self._may_step(agent, start + action.seconds / 2):
            return True
        if outing and outing.free > now:
            return outing.free > start + action.seconds / 2
        here, plan = self._spot(agent), self._plan(turn, action, entry.aim)
        if plan is None and not outing:
            return True
        way, heading = plan or (np.array([here.position] * 2), here.heading)
        pace = min(PACE, situation.scenario.agents[agent].speed)
        seconds = walking_time(way, here.heading, heading, pace) + _SLACK
        if now + seconds < start + (0.5 - CONTACT) * action.seconds and now + STEP <= start:
            return True
        going = authored("GO_TO", agent, action.tag, points=way[-1:])
        home, legs = (
            self._home(agent),
            self._actions.start(going, StepTo(Spot(way[-1], heading), True)),
        )
        self._go_out(agent, _Outing(home, action.tag, legs, turn=turn))
        return seconds <= CONTACT * action.seconds + _SLACK

    def _plan(self, turn: int, action: Action, aim: GestureTarget) -> Approach | None:
        situation, here = self._situation, self._spot(action.agent)
        if (points := self._points(action, aim)) is not None:
            target = points[len(points) // 2]
        elif aim.agent >= 0 or aim.thing >= 0:
            subject = situation.first_agent + aim.agent if aim.agent >= 0 else aim.thing
            target = aim_point(situation, subject, by_hand=True)
            holder = aim.agent if aim.agent >= 0 else (self._holder(aim) or (action.agent,))[0]
            if isnan(target[0]) or not self._is_still(holder):
                return None  # there is no telling where it will be
        else:
            return None
        plan = self._plans.get(turn)
        if (
            not plan
            or max(map(level_distance, (plan.start, plan.target), (here.position, target))) > _MOVED
        ):
            stances, router = (
                self._actions.objects.stances,
                situation.obstacles.router(action.agent),
            )
            found = approach(action, target, aim.thing, here, stances, router)
            self._plans[turn] = plan = _Plan(here.position, target, found)
        return plan.approach

    def _bring_back(self, agent: int) -> None:
        situation, outing = self._situation, self._outings[agent]
        state, now = self._actions.status(outing.legs), situation.time
        if state in (State.INTERRUPTED, State.REFUSED) or (state.is_over and outing.free == inf):
            self._come_in(agent)  # it is back, or something else has taken it
        elif outing.free <= now and not self._has_more(agent, now + LINGER):
            goes_on = situation.journeys.sets_off_at(agent) <= now + 1.0
            if goes_on or not outing.home or is_at(outing.home, self._spot(agent)):
                self._actions.stop(outing.legs)
                self._come_in(agent)
            else:
                back = authored("GO_TO", agent, outing.tag, points=outing.home.position[None])
                outing.legs, outing.free = (
                    self._actions.start(back, StepTo(outing.home, False)),
                    inf,
                )

    def _has_more(self, agent: int, until: float) -> bool:
        table = self._table
        soon = np.flatnonzero(~table.begun & (table.start < until)).tolist()
        return any(
            table.turns[t][1] == agent and needs_place(table.turns[t][0].action) for t in soon
        )
