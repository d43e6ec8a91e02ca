"""Getting down, staying there and getting up: what Kneel, Sit on Ground and Lie Down share."""

from dataclasses import dataclass
from math import inf, isnan
from typing import Any, ClassVar

import numpy as np

from ...arrays import Array
from ...geometry import level_distance, turn_between
from ...motion.low.posing import LOW_GESTURES
from ...motion.low.ways import WAYS, Rest
from ...random_streams import random_stream
from ...world.clock import STEP
from ..action import FOR_GOOD, Action, Control
from ..actor import LOW, Actor, TakenSeat
from ..parameters import FACING, PRIORITY, Parameter
from ..task import Next, Task
from ..tasks.seating import Rise, hold_body, is_getting_up, is_low, occupy
from ..tasks.walking import NO_WAY, Face, Walk
from ..verb import Target, Verb
from .places import FURTHEST, Place, Places
from .sensed import rest_of

_A_WHILE = 3.0  # seconds that it stays down before its next action, if it is given none
_SETTLING = 0.5  # seconds for the feet to come to rest
_TIMED = "timetable"  # who asks for the rows of a Gestures list
_USUAL_SPEED = 1.34  # m/s
# Metres, for an adult: under these the knees are drawn up, and the elbows kept in.
_SHORT_BED, _NARROW_BED = 1.72, 0.85
# How the run has fitted it, as in `Rest`.
_FITTED = (
    Parameter("flips", False, "Left", "It favours the left", internal=True),
    Parameter("behind", 0.0, "Behind", "From the feet to the seat", 0, 100, "m", internal=True),
    Parameter("above", 0.0, "Above", "From the feet up to the seat", 0, 100, "m", internal=True),
    Parameter("slope", 0.0, "Slope", "Of the ground behind it", -1, 1, internal=True),
    Parameter("moving", 0.0, "Moving", "The time to get down", 0, 100, "s", internal=True),
)


def low_verb(name: str, label: str, tooltip: str, **more: Any) -> Verb:
    how = "How. With Any, each has their own"
    return Verb(
        name,
        label,
        f"{tooltip}. With no Seconds, it stays down until there is somewhere to go",
        parameters=(
            Parameter("way", "ANY", "Way", how, choices=("ANY", *WAYS[name])),
            FACING,
            *_FITTED,
        ),
        release=inf,
        seen_within=30.0,
        gesture=LOW_GESTURES[name],
        aims=False,
        task=GetDown,
        hindrance=in_wheelchair,
        **{"target": Target.ANY, **more},
    )


def in_wheelchair(actor: Actor, _action: Action) -> str:
    aid = actor.situation.scenario.agents[actor.index].aid
    return f"'{actor.name}' stays in the wheelchair." if aid and aid.seated else ""


@dataclass(eq=False)
class GetDown(Task):
    place: Place | None = None
    tries: int = 3  # as others may take the place meanwhile

    def begin(self, actor: Actor) -> Next:
        if _is_down_for(actor, actor.action):
            return self.stay(actor)
        carried_on = not isnan(actor.action.phases.perform)  # from a take, in which it got up
        return self.call(Rise(), None if carried_on else self.find_room)

    def find_room(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        if action.subject >= 0 and np.isnan(situation.position_of(action.subject)[0]):
            return actor.fail(f"'{situation.names[action.subject]}' is gone.")
        if isinstance(place := _place_for(actor, action), str):
            return actor.fail(place)
        self.place, self.tries = place, self.tries - 1
        situation.bodies.berth[actor.index] = place.line
        # A crowd begins once the first frame is recorded, so only a pre-roll hides a jump.
        is_there = (
            level_distance(actor.position, place.root) < 0.01 and place.heading == actor.heading
        )
        unseen = action.rank == Control.CROWD and (is_there or actor.time < -STEP)
        if actor.time < 1.5 * STEP and (action.by == _TIMED or unseen):
            situation.bodies.position[actor.index] = place.root  # The take opens with it down.
            situation.bodies.heading[actor.index] = place.heading
            actor.perform()
            _go_down(actor, place, opens=True)
            return self.stay(actor)
        if level_distance(actor.position, place.root) < 0.04:
            return self.turn(actor)
        return self.call(Walk(place.root, 0.03, place.heading, patience=6.0), self.turn)

    def turn(self, actor: Actor) -> Next:
        assert self.place
        return self.call(Face(self.place.heading), self.settle)

    def settle(self, actor: Actor) -> Next:
        return self.wait(_SETTLING, self.go_down)

    def go_down(self, actor: Actor) -> Next:
        place = self.place
        assert place
        there = level_distance(actor.position, place.root) < 0.1
        there &= abs(turn_between(actor.heading, place.heading)) < 0.2
        if not (there and Places(actor).are_free(place.line[None])[0]):
            return self.find_room(actor) if self.tries else actor.fail(NO_WAY)
        actor.perform()
        return self.call(_Sinking(_go_down(actor, place)), self.stay)

    def stay(self, actor: Actor) -> Next:
        assert actor.seat
        actor.perform()
        shown = actor.actions[actor.seat.sitting]
        moving = rest_of(shown).moving
        down = max(shown.phases.perform + moving, actor.action.phases.perform)
        if not actor.action.seconds:
            return self.wait(down + _A_WHILE - actor.time)
        return self.wait(max(actor.until - moving, down + 0.3) - actor.time, self.get_up)

    def get_up(self, actor: Actor) -> Next:
        return self.call(Rise())

    def close(self, actor: Actor) -> None:
        if not actor.seat:
            actor.situation.bodies.berth[actor.index] = np.nan


@dataclass(eq=False)
class _Sinking(Task):
    atomic: ClassVar[bool] = True

    seconds: float

    def begin(self, actor: Actor) -> Next:
        return self.wait(self.seconds)


def _is_down_for(actor: Actor, action: Action) -> bool:
    """Whether it is in this posture already, as and where it is asked to be."""
    if not (actor.seat and is_low(actor)) or is_getting_up(actor):
        return False
    shown = actor.actions[actor.seat.sitting]
    asked = actor.actions.log.get(shown.parent, shown)
    same_place = asked.subject == action.subject and np.array_equal(asked.points, action.points)  # pyright: ignore[reportArgumentType]
    way = action.parameters.get("way", "ANY")
    fits = shown.verb == action.verb and way in ("ANY", shown.parameters["way"])
    return fits and (same_place or action.target is None)


def _place_for(actor: Actor, action: Action) -> Place | str:
    """Or why there is none."""
    situation, places, thing = actor.situation, Places(actor), action.subject
    goal: Array = actor.position.copy()
    faced, is_thing = thing >= situation.first_agent, 0 <= thing < situation.first_agent
    if faced:
        goal = situation.bodies.position[thing - situation.first_agent]
    elif is_thing:
        form, name = places.form_of(thing), situation.names[thing]
        if (ground := form and places.ground_of(form)) is not None:
            goal = ground
        elif form and action.verb == "LIE_DOWN":
            holders = actor.objects.slots.holders.items()
            if any(key[0] == thing and by != actor.index for key, by in holders):
                return f"'{name}' is busy."
            return places.on_bed(form) or f"'{name}' has no free side long enough to lie on."
        else:
            goal, faced = actor.objects.stances.nearest_point(thing, goal), form is not None
    elif action.points is not None:
        goal = action.points[np.argmin(level_distance(action.points, goal))]
    facing = None if isnan(FACING.of(action)) else FACING.of(action)
    place = places.on_ground(action.verb, goal, facing, faced)
    if action.verb == "SIT_ON_GROUND" and (step := places.on_step(goal, is_thing)):
        # Nobody sits on the ground just beside a step.
        far = level_distance(place.root, goal) + 0.9 if place else inf
        place = step if level_distance(step.root, goal) < far else place
    return place or f"There is no even ground with room for it within {FURTHEST:g} m."


def _go_down(actor: Actor, place: Place, opens: bool = False) -> float:
    """Returns the seconds that it takes."""
    situation, action, size = actor.situation, actor.action, Places(actor).size
    chance = random_stream(int(situation.bodies.ids[actor.index]), action.verb)
    ways = list(WAYS[action.verb])
    if place.room[0] < _SHORT_BED * size:
        ways = ["KNEES_UP", "SIDE"]
    elif place.room[1] < _NARROW_BED * size and action.parameters.get("way") not in ways:
        ways = ["KNEES_UP", "SIDE", "BACK"]
    way, flips = ways[chance.integers(len(ways))], chance.random() < 0.25
    way = str(action.parameters["way"]) if action.parameters.get("way") in ways else way
    rest = Rest(action.verb, way, flips if place.flips is None else place.flips, slope=place.slope)
    if place.seat is not None:
        above = max(float(place.seat[2] - actor.position[2]), 0.01)
        rest = rest._replace(behind=float(level_distance(place.seat, actor.position)), above=above)
    # Slow walkers get down slowly, and small bodies quickly.
    slowness = np.clip(_USUAL_SPEED / max(actor.speed, 0.1), 0.8, 2.0) ** 0.6 * size**0.5
    moving = round(rest.seconds(size) * float(slowness) * chance.uniform(0.88, 1.08), 2)
    fitted: dict[str, Any] = rest._replace(moving=moving)._asdict()
    fitted[PRIORITY.name] = -1  # under other gestures
    since = actor.time - (moving + 5.0) * opens
    shown = actor.show(fitted.pop("verb"), FOR_GOOD, subject=action.subject, at=since, **fitted)
    thing = (
        action.subject if place.seat is not None and action.subject < situation.first_agent else -1
    )
    occupy(actor, TakenSeat((thing, LOW), actor.position.copy(), shown))
    hold_body(actor)
    offer = thing in actor.objects.smart and actor.objects.smart[thing].offers("SIT")
    for slot in offer.slots if offer and place.flips is not None else ():
        actor.objects.slots.claim(actor.objects.slots.key(thing, slot), actor.index)
    return moving
