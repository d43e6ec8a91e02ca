"""Chaining the actions of known objects, backwards from what is wanted.

To meet a condition, try each action with an effect that helps, on the nearest objects that offer
it, having met that action's own preconditions in the same way. The cheapest chain wins.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, permutations
from math import dist
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...world.smart import (
    SEATED,
    TAKEN,
    Condition,
    Effect,
    Offer,
    SmartObject,
    Values,
    Whose,
)
from .terms import SEATED_REACH, TermsOf, Use

LONGEST_CHAIN = 8
_NEAREST = 2  # objects tried for each rule
_REPEATS = 6  # of one action, to meet one precondition
_EFFORT = 300  # actions tried for one plan

Point = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Rule:
    """All that a planner needs of an offer, with what goes without saying. Many share one."""

    verb: str
    conditions: tuple[Condition, ...]
    effects: tuple[Effect, ...]


class Catalogue:
    """Every action in the scene, by its rule and by the property that it changes."""

    def __init__(self, objects: Mapping[int, SmartObject], terms_of: TermsOf) -> None:
        self.objects = objects
        self.uses: dict[Rule, list[Use]] = defaultdict(list)
        self.rules: dict[Offer, Rule] = {}
        equal: dict[tuple[object, ...], Rule] = {}  # so that rules are compared by identity
        for thing, smart in objects.items():
            for offer in smart.actions:
                usage = terms_of(offer)
                key = offer.verb, offer.conditions + usage.conditions, offer.effects + usage.effects
                self.rules[offer] = rule = equal.setdefault(key, Rule(*key))
                if usage.planned or offer.effects:
                    self.uses[rule].append(Use(thing, offer))
        self.things = {rule: np.array([u.thing for u in uses]) for rule, uses in self.uses.items()}
        self.changing: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.uses:
            for name in dict.fromkeys(e.name for e in rule.effects if e.whose == Whose.AGENT):
                self.changing[name].append(rule)


class Outlook(NamedTuple):
    """The world as one agent believes it to be."""

    positions: Array  # (things, 3); NaN for what it does not know of
    values: Callable[[int], Values]
    delay: Callable[[Use], float]  # the seconds of waiting that it expects; inf for never


class PlanState(NamedTuple):
    position: Point
    values: Values  # the agent's
    held: int = -1
    changed: Mapping[int, Values] = {}  # by thing
    seconds: float = 0.0
    uses: tuple[Use, ...] = ()


class Planner:
    """For one plan of one agent."""

    def __init__(self, catalogue: Catalogue, outlook: Outlook, speed: float) -> None:
        self._catalogue, self._outlook, self._speed = catalogue, outlook, max(speed, 0.1)
        self._effort = _EFFORT
        self._found: dict[tuple[object, ...], list[Use]] = {}

    def towards(self, state: PlanState, goal: Condition) -> tuple[Use, ...]:
        """The cheapest chain whose last action brings the agent nearer to the goal; or none."""
        found = self._improve(state, goal, None, ())
        return found.uses if found else ()

    def leading_to(self, state: PlanState, use: Use) -> tuple[Use, ...]:
        found = self._perform(state, use, ())
        return found.uses if found else ()

    def _values(self, state: PlanState, whose: Whose, thing: int) -> Values:
        if whose == Whose.AGENT:
            return state.values
        thing = thing if whose == Whose.OBJECT else state.held
        return {} if thing < 0 else state.changed.get(thing) or self._outlook.values(thing)

    def _holds(self, state: PlanState, condition: Condition, thing: int) -> bool:
        return condition.holds(self._values(state, condition.whose, thing))

    def _improve(
        self, state: PlanState, want: Condition, aim: Use | None, chain: tuple[Rule, ...]
    ) -> PlanState | None:
        thing = aim.thing if aim else -1

        def shortfall(of: PlanState) -> float:
            return want.shortfall(self._values(of, want.whose, thing).get(want.name, 0.0))

        tried = (self._perform(state, use, chain) for use in self._helpers(state, want, thing))
        better = [after for after in tried if after and shortfall(after) < shortfall(state)]
        return min(better, key=lambda after: after.seconds, default=None)

    def _helpers(self, state: PlanState, want: Condition, thing: int) -> Iterator[Use]:
        held = self._values(state, want.whose, thing).get(want.name, 0.0)

        rules = self._catalogue.rules

        def helps(rule: Rule, whose: Whose) -> bool:
            effects = (e for e in rule.effects if (e.name, e.whose) == (want.name, whose))
            return any(want.shortfall(e.after(held)) < want.shortfall(held) for e in effects)

        if want.whose == Whose.OBJECT:
            actions = self._catalogue.objects[thing].actions
            yield from (Use(thing, each) for each in actions if helps(rules[each], Whose.OBJECT))
            return
        # A seat is wanted for the sake of a thing, so it must be by that, unless that is in hand.
        by_thing = want.name == SEATED and thing not in (-1, state.held)
        near = self._outlook.positions[thing] if by_thing else state.position
        for rule in self._catalogue.uses if want.whose == Whose.CARRIED else ():
            if helps(rule, Whose.CARRIED):
                yield from self._nearest(state, rule, near, ())
            elif rule.verb == "PICK_UP":
                yield from self._nearest(state, rule, near, (want,))
        for rule in self._catalogue.changing[want.name] if want.whose == Whose.AGENT else ():
            if helps(rule, Whose.AGENT):
                yield from self._nearest(state, rule, near, ())

    def _nearest(
        self, state: PlanState, rule: Rule, near: Array | Point, wanted: tuple[Condition, ...]
    ) -> list[Use]:
        """The few that seem soonest, of those whose own state does not rule them out."""
        key = (rule, tuple(near), wanted, state.held, *state.changed)
        if key not in self._found:
            self._found[key] = self._rank(state, rule, near, wanted)
        return self._found[key]

    def _rank(
        self, state: PlanState, rule: Rule, near: Array | Point, wanted: tuple[Condition, ...]
    ) -> list[Use]:
        offsets = self._outlook.positions[self._catalogue.things[rule]] - near
        walks = np.sqrt((offsets * offsets).sum(axis=1)) / self._speed
        known = np.flatnonzero(walks == walks)
        uses, best = self._catalogue.uses[rule], list[tuple[float, int]]()
        own = [each for each in rule.conditions if each.whose == Whose.OBJECT]
        for row in known[np.argsort(walks[known], kind="stable")].tolist():
            if len(best) >= _NEAREST and walks[row] >= best[_NEAREST - 1][0]:
                break
            use = uses[row]
            values = self._values(state, Whose.OBJECT, use.thing)
            if values.get(TAKEN) and use.thing != state.held:
                continue
            unmet = (each for each in own if not each.holds(values))
            if all(each.holds(values) for each in wanted) and all(
                next(self._helpers(state, each, use.thing), None) for each in unmet
            ):
                seconds = walks[row] + self._outlook.delay(use)
                best = sorted([*best, (seconds, row)]) if seconds < np.inf else best
        return [uses[row] for _, row in best[:_NEAREST]]

    def _perform(self, state: PlanState, use: Use, chain: tuple[Rule, ...]) -> PlanState | None:
        rule = self._catalogue.rules[use.action]
        self._effort -= 1
        if self._effort < 0 or len(chain) >= LONGEST_CHAIN or rule in chain:
            return None
        chain += (rule,)
        starts: list[PlanState | None] = [state]
        if use.thing != state.held and _needs_seat(rule):
            ways = self._catalogue.objects[use.thing].actions
            takes = (Use(use.thing, each) for each in ways if each.verb == "PICK_UP")
            starts += [self._perform(state, take, chain) for take in takes]
        ends = [self._ready(start, use, chain) for start in starts if start]
        ready = min(filter(None, ends), key=lambda each: each.seconds, default=None)
        return ready and self._done(ready, use)

    def _ready(self, start: PlanState, use: Use, chain: tuple[Rule, ...]) -> PlanState | None:
        """At the object, with every precondition met. Meeting one may undo another."""
        conditions = self._catalogue.rules[use.action].conditions
        for order in islice(permutations(conditions), 6):
            state = start
            for condition in order:
                state = self._meet(state, condition, use, chain)
            state = state and self._arrived(state, use)
            if state and all(self._holds(state, each, use.thing) for each in conditions):
                return state
        return None

    def _meet(
        self, state: PlanState | None, want: Condition, use: Use, chain: tuple[Rule, ...]
    ) -> PlanState | None:
        for _ in range(_REPEATS):
            if state is None or self._holds(state, want, use.thing):
                return state
            state = self._improve(state, want, use, chain)
        return None

    def _arrived(self, state: PlanState, use: Use) -> PlanState:
        if use.thing == state.held:
            return state
        there = tuple(self._outlook.positions[use.thing].tolist())
        away = dist(there, state.position)
        if state.values.get(SEATED) and away <= SEATED_REACH and use.action.verb != "SIT":
            return state
        seconds = state.seconds + away / self._speed + self._outlook.delay(use)
        return state._replace(position=there, values={**state.values, SEATED: 0.0}, seconds=seconds)

    def _done(self, state: PlanState, use: Use) -> PlanState:
        kind, values, changed = use.action.verb, dict(state.values), dict(state.changed)
        for effect in self._catalogue.rules[use.action].effects:
            if effect.whose == Whose.AGENT:
                values[effect.name] = effect.after(values.get(effect.name, 0.0))
            elif (thing := use.thing if effect.whose == Whose.OBJECT else state.held) >= 0:
                old = changed.get(thing) or self._outlook.values(thing)
                changed[thing] = {**old, effect.name: effect.after(old.get(effect.name, 0.0))}
        held = use.thing if kind == "PICK_UP" else -1 if kind == "PUT_DOWN" else state.held
        seconds = state.seconds + (2.0 if kind == "SIT" else use.action.duration)
        return PlanState(state.position, values, held, changed, seconds, (*state.uses, use))


def _needs_seat(rule: Rule) -> bool:
    return any(each.name == SEATED and not each.holds({}) for each in rule.conditions)
