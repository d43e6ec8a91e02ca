"""Hold a handrail."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...geometry import ahead, bearing, length, turn_between, unit
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.handrail import hold_rail
from ...world.clock import STEP
from ..action import Action
from ..actor import Actor
from ..parameters import DIRECTED, HAND, SPEED, Parameter
from ..rail_holding import (
    BESIDE,
    EVERY,
    FURTHEST,
    RailHolder,
    free_sides,
    heights_under,
    rails_around,
)
from ..task import Next, Task
from ..tasks.seating import Rise
from ..tasks.walking import NO_WAY, Face, Walk
from ..verb import Target, Verb

REGRIPS = Parameter("regrips", False, "Regrip", "Hold on and take hold again, and do not slide")
_WIDEST = 0.34  # metres across a parapet: anything wider is furniture
_SECONDS = 4.0


def _pose(body: Acting) -> None:
    hold_rail(body, body.setting(REGRIPS))


def _nearest_rail(actor: Actor) -> tuple[Array, Array] | None:
    """Where to stand beside it, and the level way along it that has it on the right."""
    actions, here = actor.actions, actor.position
    sides = ahead(actor.heading + np.arange(36) * np.pi / 18)
    tops, widths = rails_around(actions, np.tile(here, (len(sides), 1)), sides, FURTHEST)
    ways = unit((np.roll(tops, -1, 0) - np.roll(tops, 1, 0)) * (1, 1, 0))
    found = np.flatnonzero((widths < _WIDEST) & ~np.isnan(ways + tops)[:, 0])
    for n in found[np.argsort(length(tops[found] - here))].tolist():
        out, gap = np.cross(ways[n], (0, 0, 1)), BESIDE * actor.situation.bodies.height[actor.index]
        floors = tops[n] - gap * out + np.outer((0, -0.35, 0.35), ways[n])
        floors[:, 2] = np.nan_to_num(heights_under(actions, floors, 1.8), nan=here[2])
        again, _ = rails_around(actions, floors, np.tile(out, (3, 1)), gap + 0.1)
        if np.isnan(again[:, 0]).sum() < 2:  # A post has no length.
            return floors[0], ways[n]
    return None


@dataclass(eq=False)
class HoldRail(Task):
    holder: RailHolder | None = None
    walk: int = -1  # the Go To that is a part of it
    heading: float = 0.0

    def begin(self, actor: Actor) -> Next:
        action = actor.action
        own = {REGRIPS.name: REGRIPS.of(action)}
        asked = Action(action.verb, (actor.index,), parameters=own, by=action.by, rank=action.rank)
        self.holder = RailHolder(asked.but(parent=action.id), FURTHEST)
        if action.target is None:
            return self.call(Rise(), self.go_to_rail)
        own = {each.name: each.of(action) for each in (SPEED, DIRECTED)}
        going = Action("GO_TO", (actor.index,), action.subject, action.points, parameters=own)
        self.walk = actor.actions.start_part(action.id, going)
        return self.go_along(actor)

    def go_along(self, actor: Actor) -> Next:
        assert self.holder
        if (walk := actor.actions[self.walk]).state.is_over:
            if walk.subject >= 0 and not walk.reason:
                self.holder.let_go(actor.actions)
                return self.go_to_rail(actor)
            actor.perform()
            return not walk.reason or actor.fail(walk.reason)
        if actor.situation.step % EVERY == 0:
            self.holder.look(actor.actions)
        self.holder.steer(actor.actions)
        return self.wait(STEP, self.go_along)

    def go_to_rail(self, actor: Actor) -> Next:
        """The nearest, to stand along it."""
        assert self.holder
        hands = np.flatnonzero(free_sides(actor.actions, actor.index)).tolist()
        if not (hands and (found := _nearest_rail(actor))):
            why = f"There is no handrail within {FURTHEST:g} m." if hands else "No hand is free."
            return self.walk >= 0 or actor.fail(why)
        beside, way = found
        headings = [bearing(way, np.zeros(3)), bearing(np.zeros(3), way)]
        side = min(hands, key=lambda hand: abs(turn_between(actor.heading, headings[hand])))
        self.holder.side, self.heading = side, headings[side]
        if (spot := actor.objects.stances.standing(actor.index, beside, 0.2)) is None:
            return actor.fail(NO_WAY)
        return self.call(Walk(spot, 0.05, self.heading, patience=6.0), self.turn)

    def turn(self, actor: Actor) -> Next:
        return self.call(Face(self.heading), self.hold) if self.ok else actor.fail(NO_WAY)

    def hold(self, actor: Actor) -> Next:
        assert self.holder
        actor.perform()
        self.holder.take_hold(actor.actions)
        return self.wait(actor.until - actor.time)

    def close(self, actor: Actor) -> None:
        if self.holder:
            self.holder.let_go(actor.actions)
        if self.walk >= 0 and not actor.actions.status(self.walk).is_over:
            actor.actions.stop(self.walk)
            actor.situation.journeys.halt(actor.index)


VERB = Verb(
    "HOLD_HANDRAIL",
    "Hold Handrail",
    "Walk to a key location with a hand on the rails of stairs and ramps. At an object, or with no "
    "target, stand and hold the nearest rail",
    target=Target.ANY,
    parameters=(REGRIPS, SPEED, DIRECTED, replace(HAND, internal=True)),
    seconds=_SECONDS,
    phrase="hold a handrail",
    link="",
    seen_within=8.0,
    gesture=Gesture(_pose, lasts=True, slight=True),
    aims=False,
    task=HoldRail,
    doing="holding the handrail to",
)
