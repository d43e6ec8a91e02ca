"""Living by needs and goals: choose one, plan from what is known, act, and plan again."""

from collections.abc import Iterator
from math import inf

from ...world.conduct import Idle, Need
from ...world.smart import Condition, OfferKind, Test, Values
from .actor import Actor, Doing, Thought
from .feasibility import obstacle_to
from .planner import Outlook, Planner, State, Use
from .roaming import explore, wander
from .seating import rise
from .using import use_object
from .walking import leave

_RETHINK = 1.5  # seconds between two tries at a plan, while exploring
_FRESH = 36  # steps for which it knows whether a thing that it perceived is busy
_BUSY_WAIT = 40.0  # seconds that it expects to wait where there is no line
_EXPLORING = 45.0  # seconds of searching after which other wants get a turn


def planner_for(actor: Actor) -> tuple[Planner, State]:
    commons, now, step = actor.commons, actor.time, actor.situation.step
    positions, steps = commons.knowledge.things(actor.index)

    def delay(use: Use) -> float:
        if actor.shunned.get(use, -inf) > now:
            return inf
        if not fresh(use):
            return _BUSY_WAIT if actor.busy.get(use, -inf) > now else 0.0
        waiting = len(commons.slots.lines.get(use.thing, ()))
        if not waiting and commons.slots.free(*use, actor.index):
            return _BUSY_WAIT / 4 if actor.busy.get(use, -inf) > now else 0.0
        lined = commons.slots.has_line(use.thing)
        return (waiting + 0.5) * (use.action.duration + 2) if lined else _BUSY_WAIT

    def fresh(use: Use) -> bool:
        return step - steps[use.thing] < _FRESH

    def believed(thing: int) -> Values:
        touched = thing == actor.held
        return commons.properties.as_of(thing, step if touched else int(steps[thing]))

    if actor.held >= 0:
        positions = positions.copy()
        positions[actor.held] = actor.position
    planner = Planner(commons.catalogue, Outlook(positions, believed, delay), actor.speed)
    return planner, State(tuple(actor.position.tolist()), actor.values, actor.held)


def begin(actor: Actor, plan: tuple[Use, ...], seconds: float = 0.0) -> Doing:
    """Do the first action of a plan. `seconds` is how long its last is to take, if given."""
    reason = actor.commons.knowledge.source(actor.index, plan[-1].thing)
    # What it set out for stays the reason, however often it has been perceived since.
    same = actor.thought.plan[-1:] == (actor.title(plan[-1]),) and actor.thought.reason
    actor.think(reason=same or reason, plan=tuple(map(actor.title, plan)))
    if len(plan) == 1 and plan[0].action.kind == OfferKind.SIT:
        seconds = seconds or actor.about(plan[0].action.duration)
    return (yield from use_object(actor, plan[0], seconds if len(plan) == 1 else 0.0))


class Life:
    """The activity at the bottom of the stack of an agent that has needs or goals."""

    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._pursued: Need | None = None
        self._postponed: dict[Condition, float] = {}  # until when
        self._search_began: dict[Condition, float] = {}

    def _wants(self) -> Iterator[tuple[Condition, str, Need | None]]:
        """The most pressing first: needs by how far past their level they are, then goals."""
        disposition, values = self._actor.disposition, self._actor.values

        def excess(need: Need) -> float:
            level = values.get(need.name, 0.0)
            level = 0.0 if isinstance(level, str) else level
            if need is self._pursued and level > need.content:
                return inf
            return level - need.pressing if level > need.content else -1.0

        for need in sorted(disposition.needs, key=excess, reverse=True):
            if excess(need) >= 0:
                yield (
                    Condition(need.name, Test.AT_MOST, need.content),
                    need.feeling or need.name,
                    need,
                )
        for goal in disposition.goals:
            if not goal.holds(values):
                yield goal, f"wants {goal}", None

    def _want(self) -> tuple[Condition, str, Need | None] | None:
        now = self._actor.time
        possible = (each for each in self._wants() if self._postponed.get(each[0]) != inf)
        wants = [w for w in possible if not w[2] or w[2].explores or self._plan(w[0])]
        due = (each for each in wants if self._postponed.get(each[0], -inf) <= now)
        return next(due, wants[0] if wants else None)

    def give_up_the_impossible(self, verdicts: dict[tuple[object, ...], str | None]) -> None:
        """`verdicts` is shared, so that each kind of agent is checked once."""
        actor, disposition = self._actor, self._actor.disposition
        rising = [need.name for need in disposition.needs]
        values = {**actor.values, **dict.fromkeys(rising, 100.0)}
        needs = [Condition(need.name, Test.AT_MOST, need.content) for need in disposition.needs]
        for goal in (*needs, *(each for each in disposition.goals if not each.holds(values))):
            key = (disposition.name, goal, *sorted(values.items(), key=lambda item: item[0]))
            if key not in verdicts:
                names = actor.situation.names
                verdicts[key] = obstacle_to(goal, values, rising, actor.commons.catalogue, names)
            if cause := verdicts[key]:
                what = f"need '{goal.name}'" if goal in needs else f"goal '{goal}'"
                actor.situation.report(
                    f"Nothing can satisfy the {what} of profile '{disposition.name}': {cause}."
                )
                self._postponed[goal] = inf

    def live(self) -> Doing:
        actor = self._actor
        while True:
            if not (want := self._want()):
                self._pursued = None
                yield from self._idle()
                continue
            goal, feeling, need = want
            actor.take_charge()
            if actor.thought.goal != feeling:
                actor.hold_thought(Thought(feeling))
            if plan := self._plan(goal):
                self._pursued = need
                self._search_began.pop(goal, None)
                if not (yield from begin(actor, plan)):
                    yield 0.2
                yield 0.0
            else:
                self._pursued = None
                if need is None or self._want() == want:
                    yield from self._search(goal)

    def _plan(self, goal: Condition) -> tuple[Use, ...]:
        planner, state = planner_for(self._actor)
        return planner.towards(state, goal)

    def _search(self, goal: Condition) -> Doing:
        actor = self._actor
        tried = [actor.time]

        def in_vain() -> bool:
            if actor.time - tried[0] < _RETHINK:
                return True
            tried[0] = actor.time
            return not self._plan(goal)

        actor.think(reason="knows of nothing that would help", doing="exploring", plan=())
        yield from explore(actor, in_vain)
        if actor.time - self._search_began.setdefault(goal, actor.time) > _EXPLORING:
            del self._search_began[goal]
            self._postponed[goal] = actor.time + _EXPLORING
        yield 0.0
        return True

    def _idle(self) -> Doing:
        actor, idle = self._actor, self._actor.disposition.idle
        if idle == Idle.ROUTE and not actor.seat:
            actor.hold_thought(Thought())
            actor.let_be()
            yield actor.about(1.0)
            return True
        actor.take_charge()
        if idle == Idle.WANDER:
            actor.hold_thought(Thought(doing="wandering"))
            polls = bool(actor.disposition.needs or actor.disposition.goals)
            return (yield from wander(actor, (lambda: not self._want()) if polls else None))
        if idle == Idle.LEAVE:
            actor.hold_thought(Thought(doing="leaving"))
            if not (yield from leave(actor)):
                yield 10.0
            return True
        return (yield from rest(actor, actor.time + 1.0))


def rest(actor: Actor, until: float) -> Doing:
    """Someone seated gets up to go on with a route, and otherwise stays."""
    agent = actor.situation.scenario.agents[actor.index]
    if actor.seat and (agent.route or agent.any_exit):
        return (yield from rise(actor))
    yield until - actor.time
    return True
