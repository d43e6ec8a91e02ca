"""Taking a seat, and getting up from it."""

from math import inf

import numpy as np

from ...arrays import Array
from ...body.cues import FEET_AHEAD, SITTING_DOWN, Act, Cue
from ...body.signals import ease
from ...geometry import ahead, level_distance, wrapped
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.smart import SEATED
from ..affordances.slots import Key
from .actor import Actor, Doing, Seat

_SLIDING = 0.45  # m/s into a seat
FOR_GOOD = 1e6  # seconds for which a sitting lasts, until its end is known
RISING_RANK = -2  # of getting up from a seat that cannot be kept: above every reaction


def seat_at_once(actor: Actor, key: Key, seat: Array, heading: float, way_in: Array) -> None:
    """For someone who is seated when the take opens."""
    _take_seat(actor, key, seat, heading, way_in, actor.time - 10.0)
    bodies = actor.situation.bodies
    bodies.position[actor.index], bodies.heading[actor.index] = _feet(actor, seat, heading), heading


def _feet(actor: Actor, seat: Array, heading: float) -> Array:
    feet = seat + FEET_AHEAD * actor.situation.bodies.height[actor.index] * ahead(heading)
    return np.append(feet[:2], actor.position[2])


def _take_seat(
    actor: Actor, key: Key, seat: Array, heading: float, way_in: Array, since: float
) -> None:
    cue = Cue(Act.SIT, since, FOR_GOOD, seat[None], heading=heading)
    actor.commons.slots.claim(key, actor.index)
    occupy(actor, Seat(key, way_in, actor.situation.cue(actor.index, cue)))
    hold_body(actor)


def occupy(actor: Actor, seat: Seat | None) -> None:
    if seat:
        actor.commons.journal.note(actor.index, "sit", *seat.key, seat.way_in.tolist())
    else:
        actor.commons.journal.note(actor.index, "rise")
    actor.seat = seat
    actor.commons.properties.put(actor.subject, SEATED, float(seat is not None))


def hold_body(actor: Actor) -> None:
    """Take a seated body out of the traffic, which still goes round it."""
    situation = actor.situation
    situation.journeys.lift(actor.index, avoided=True)
    situation.bodies.posture[actor.index] = Posture.SEATED


def sit_down(actor: Actor, key: Key, seat: Array, heading: float) -> Doing:
    """From before the seat, facing as it does."""
    _take_seat(actor, key, seat, heading, actor.position.copy(), actor.time)
    actor.commons.log(actor.index, "sat", key[0])
    return (yield from _slide(actor, _feet(actor, seat, heading), heading))


def _sliding_time(actor: Actor, goal: Array) -> float:
    return max(SITTING_DOWN, level_distance(actor.position, goal) / _SLIDING)


def _slide(actor: Actor, goal: Array, heading: float) -> Doing:
    bodies, start, began = actor.situation.bodies, actor.position.copy(), actor.time
    first, seconds = bodies.heading[actor.index], _sliding_time(actor, goal)
    while actor.time - began < seconds:
        yield STEP
        share = ease(actor.time, began, began + seconds)
        bodies.position[actor.index] = start + (goal - start) * share
        bodies.heading[actor.index] = first + wrapped(heading - first) * share
    return True


def rise(actor: Actor) -> Doing:
    if not (seat := actor.seat):
        return True
    situation, agent = actor.situation, actor.index
    for _ in range(15):  # for someone who is passing
        gaps = np.linalg.norm(situation.bodies.position - seat.way_in, axis=1)
        gaps[agent] = inf
        if not ((gaps < 0.45) & (situation.bodies.posture == Posture.ON_FOOT)).any():
            break
        yield 0.2
    seat.cue.end_at(actor.time + _sliding_time(actor, seat.way_in))
    yield from _slide(actor, seat.way_in, situation.bodies.heading[agent])
    occupy(actor, None)
    situation.journeys.put_back(agent)
    actor.commons.slots.release(seat.key, agent)
    actor.commons.log(agent, "rose from", seat.key[0])
    return True
