"""The decider that lives by needs and goals: choose one, plan from what is known, act."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from ...actions.action import Action, State
from ...actions.actor import Actor, Thought
from ...actions.registry import verbs
from ...actions.smart_objects.terms import Use
from ...actions.tasks.planning import planner_for, take_up_plan
from ...actions.tasks.walking import POLL
from ...actions.verb import Pin
from ...world.conduct import Need
from ...world.smart import Condition, Test
from .feasibility import obstacle_to
from .intention import Intention

BY = "needs"
_RETHINK = 1.5  # seconds between two tries at a plan, while exploring
_EXPLORING = 45.0  # seconds of searching after which other wants get a turn


class _Want(NamedTuple):
    goal: Condition
    feeling: str
    need: Need | None


class Life(Intention):
    """The intention at the bottom of the stack of an agent that has needs or goals."""

    def __init__(self, actor: Actor, rank: int) -> None:
        super().__init__(actor, rank)
        self._pursued = ""  # the need that it keeps to, until that is met
        actor.objects.journal.on("pursue", lambda _, __, need: self._pursue(need), actor.index)
        self._postponed: dict[Condition, float] = {}  # until when
        self._search_began: dict[Condition, float] = {}
        self._sought: Condition | None = None  # by the action under way
        self._idles = False  # in the action under way
        self._rest: float | None = None  # seconds before it chooses again

    def _pursue(self, need: str = "") -> None:
        if need != self._pursued:
            self._pursued = need
            self.actor.objects.journal.note(self.actor.index, "pursue", -1, need)

    def _wants(self) -> Iterator[_Want]:
        """The most pressing first: needs by how far past their level they are, then goals."""
        disposition, values = self.actor.disposition, self.actor.values

        def excess(need: Need) -> float:
            level = values.get(need.name, 0.0)
            level = 0.0 if isinstance(level, str) else level
            if need.name == self._pursued and level > need.content:
                return inf
            return level - need.pressing if level > need.content else -1.0

        for need in sorted(disposition.needs, key=excess, reverse=True):
            if excess(need) >= 0:
                goal = Condition(need.name, Test.AT_MOST, need.content)
                yield _Want(goal, need.feeling or need.name, need)
        for goal in disposition.goals:
            if not goal.holds(values):
                yield _Want(goal, f"wants {goal}", None)

    def _want(self) -> _Want | None:
        now = self.actor.time
        possible = (each for each in self._wants() if self._postponed.get(each.goal) != inf)
        wants = [w for w in possible if not w.need or w.need.explores or self._plan(w.goal)]
        due = (each for each in wants if self._postponed.get(each.goal, -inf) <= now)
        return next(due, wants[0] if wants else None)

    def give_up_the_impossible(self, verdicts: dict[tuple[object, ...], str | None]) -> None:
        """`verdicts` is shared, so that each kind of agent is checked once."""
        actor, disposition = self.actor, self.actor.disposition
        rising = [need.name for need in disposition.needs]
        values = {**actor.values, **dict.fromkeys(rising, 100.0)}
        needs = [Condition(need.name, Test.AT_MOST, need.content) for need in disposition.needs]
        for goal in (*needs, *(each for each in disposition.goals if not each.holds(values))):
            key = (disposition.name, goal, *sorted(values.items(), key=lambda item: item[0]))
            if key not in verdicts:
                names = actor.situation.names
                verdicts[key] = obstacle_to(goal, values, rising, actor.objects.catalogue, names)
            if cause := verdicts[key]:
                what = f"need '{goal.name}'" if goal in needs else f"goal '{goal}'"
                actor.situation.report(
                    f"Nothing can satisfy the {what} of profile '{disposition.name}': {cause}."
                )
                self._postponed[goal] = inf

    def choose(self) -> Action | float:
        actor, rest = self.actor, self._rest
        self._rest, self._sought, self._idles = None, None, False
        if rest is not None:
            return rest
        if not (want := self._want()):
            self._pursue()
            return self._idle()
        self.take_charge()
        if actor.thought.goal != want.feeling:
            actor.hold_thought(Thought(want.feeling))
        for action in actor.actions.left_off(actor.index):  # A plan from here might be another.
            if action.by == BY and action.parent < 0 and action.subject in actor.objects.smart:
                return action
        if plan := self._plan(want.goal):
            self._pursue(want.need.name if want.need else "")
            self._search_began.pop(want.goal, None)
            return self._first_of(plan)
        self._pursue()
        if want.need and self._want() != want:
            return self.choose()
        self._sought = want.goal
        self._search_began.setdefault(want.goal, actor.time)
        actor.think(reason="knows of nothing that would help", doing="exploring", plan=())
        return Action("EXPLORE", (actor.index,), by=BY)

    def _plan(self, goal: Condition) -> tuple[Use, ...]:
        planner, state = planner_for(self.actor)
        return planner.towards(state, goal)

    def _first_of(self, plan: tuple[Use, ...]) -> Action:
        actor, (thing, offer) = self.actor, plan[0]
        chosen = {"offer": actor.objects.smart[thing].actions.index(offer), "directed": False}
        verb = offer.verb if verbs()[offer.verb].usage else "USE"
        return Action(verb, (actor.index,), thing, None, take_up_plan(actor, plan), chosen, by=BY)

    def _idle(self) -> Action | float:
        actor, idle = self.actor, self.actor.disposition.idle
        if not idle:
            actor.hold_thought(Thought(doing="sitting" if actor.seat else ""))
            self.let_be()
            return actor.about(1.0)
        self.take_charge()
        self._idles = True
        actor.hold_thought(Thought(doing=verbs()[idle].doing))
        return Action(idle, (actor.index,), by=BY)

    def review(self, action: Action) -> float:
        actor, disposition = self.actor, self.actor.disposition
        just_begun = actor.time == action.phases.approach
        if self._sought:
            if not just_begun and self._search_is_over(self._sought):
                actor.actions.stop(action.id)
            return _RETHINK
        lasts = self._idles and verbs()[action.verb].pin == Pin.END
        if not lasts or not (disposition.needs or disposition.goals):
            return inf
        if not just_begun and self._want():
            actor.actions.stop(action.id)
        return POLL

    def _search_is_over(self, goal: Condition) -> bool:
        now = self.actor.time
        if now - self._search_began[goal] > _EXPLORING:
            del self._search_began[goal]
            self._postponed[goal] = now + _EXPLORING
            return True
        return bool(self._plan(goal)) or goal not in (each.goal for each in self._wants())

    def ended(self, action: Action) -> None:
        if action.state != State.INTERRUPTED:
            after_failing, after_doing = (10.0, 1.0) if self._idles else (0.2, 0.0)
            self._rest = after_doing if action.state == State.DONE else after_failing
