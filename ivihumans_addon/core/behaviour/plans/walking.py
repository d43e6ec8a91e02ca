"""Getting about: to a point, to a seat and off it, after someone, and out of the scene."""

from collections.abc import Callable
from math import inf

import numpy as np

from ...arrays import Array
from ...body.cues import FEET_AHEAD, Act, Cue
from ...body.gestures import SITTING_DOWN
from ...body.rotations import wrapped
from ...body.signals import ease
from ...navigation.queries import locate
from ...navigation.surface import Standing
from ...world.bodies import EYE_LEVEL, Posture
from ...world.clock import STEP
from ...world.smart import SEATED
from ..affordances.slots import Key
from ..affordances.stances import ahead, apart, bearing
from ..journeys import Status
from .actor import Actor, Doing, Seat

POLL = 0.4  # seconds between two checks of a belief, on the way
GIVE_UP = 20.0  # seconds without getting any nearer
WAIST = np.array([0.0, 0.0, 0.8])  # from the ground to what `ground_near` is given
_SLIDING = 0.45  # m/s into a seat
_TURNING = 2.4  # radians a second, on the spot
_LOST = 4.0  # seconds without perceiving someone, after which they are lost
_FOR_GOOD = 1e6  # seconds


def walk(
    actor: Actor,
    goal: Array,
    reach: float = 0.05,
    facing: float | None = None,
    *,
    stops: bool = True,
    go_on: Callable[[], bool] | None = None,
    patience: float = GIVE_UP,
) -> Doing:
    """It is left under way if `go_on` says no."""
    yield from rise(actor)
    actor.situation.journeys.send(actor.index, goal, reach, facing, stops)
    return (yield from arrival(actor, go_on, patience))


def arrival(
    actor: Actor, go_on: Callable[[], bool] | None = None, patience: float = GIVE_UP
) -> Doing:
    journeys, agent = actor.situation.journeys, actor.index
    mark, since = actor.position.copy(), actor.time
    try:
        actor.company.travelling[agent] = True
        while journeys.status[agent] in (Status.UNDER_WAY, Status.HELD_UP):
            yield POLL if go_on else 2.0
            if journeys.status[agent] != Status.ARRIVED and go_on and not go_on():
                return False
            if np.linalg.norm(actor.position - mark) > 0.6:
                mark, since = actor.position.copy(), actor.time
            elif actor.time - since > patience:
                journeys.halt(agent)
    finally:
        actor.company.travelling[agent] = False
    return bool(journeys.status[agent] == Status.ARRIVED)


def face(actor: Actor, heading: float) -> Doing:
    """Stand, and turn. Someone seated stays as they are."""
    if not actor.seat:
        actor.situation.journeys.halt(actor.index, heading)
        turn = abs(float(wrapped(heading - actor.situation.bodies.heading[actor.index])))
        yield 0.1 + turn / _TURNING
    return True


def ground_near(actor: Actor, point: Array, reach: float) -> Array | None:
    """Under a thing's middle or a person's eyes, as the agent believes the ground to be.

    For something on a stage or behind a counter, it is the nearest ground on the way there.
    """
    surface = actor.situation.obstacles.router(actor.index).surface
    ends = np.array([point - WAIST, actor.position])
    (there, own), spots = locate(surface, ends, reach, 1.6, int(Standing.KEPT))
    if there < 0 or own < 0 or surface.part[there] == surface.part[own]:
        return spots[0] if there >= 0 else None
    regions, spots = locate(
        surface, np.linspace(ends[0], ends[1], 32), 0.3, 1.6, int(Standing.KEPT)
    )
    joined = (regions >= 0) & (surface.part[regions] == surface.part[own])
    return spots[joined][0] if joined.any() else None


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
    cue = Cue(Act.SIT, since, _FOR_GOOD, seat[None], heading=heading)
    actor.company.slots.claim(key, actor.index)
    occupy(actor, Seat(key, way_in, actor.situation.cue(actor.index, cue)))
    hold_body(actor)


def occupy(actor: Actor, seat: Seat | None) -> None:
    if seat:
        actor.company.journal.note(actor.index, "sit", *seat.key, seat.way_in.tolist())
    else:
        actor.company.journal.note(actor.index, "rise")
    actor.seat = seat
    actor.company.properties.put(actor.subject, SEATED, float(seat is not None))


def hold_body(actor: Actor) -> None:
    """Take a seated body out of the traffic, which still goes round it."""
    situation = actor.situation
    situation.journeys.lift(actor.index, avoided=True)
    situation.bodies.posture[actor.index] = Posture.SEATED


def sit_down(actor: Actor, key: Key, seat: Array, heading: float) -> Doing:
    yield from face(actor, heading)
    _take_seat(actor, key, seat, heading, actor.position.copy(), actor.time)
    actor.company.log(actor.index, "sat", key[0])
    return (yield from _slide(actor, _feet(actor, seat, heading), heading))


def _sliding_time(actor: Actor, goal: Array) -> float:
    return max(SITTING_DOWN, apart(actor.position, goal) / _SLIDING)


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
    actor.company.slots.release(seat.key, agent)
    actor.company.log(agent, "rose from", seat.key[0])
    return True


def pursue(
    actor: Actor,
    subject: int,
    keep: float,
    until: float,
    *,
    stays: bool = False,
    directed: bool = False,
) -> Doing:
    """Go to within `keep` of where a subject is believed to be; and keep there, if it `stays`.

    Returns whether it is there. A `directed` agent is told where the subject is.
    """
    situation, knowledge, agent = actor.situation, actor.company.knowledge, actor.index
    journeys, aimed, there = situation.journeys, None, False
    yield from rise(actor)
    while actor.time < until:
        if directed:
            knowledge.tell(agent, subject, situation.position_of(subject), "was sent to")
        if not (known := actor.knows(subject)) or (directed and knowledge.age(known) > 0):
            break
        there = apart(known.position, actor.position) <= keep + 0.35 * there
        there &= abs(known.position[2] - actor.position[2] - EYE_LEVEL) < 2.0
        if there and knowledge.age(known) > _LOST:
            there = False
            break
        if there and not stays:
            break
        if there:
            aimed = None
            journeys.halt(agent, bearing(actor.position, known.position))
        elif aimed is None or apart(aimed, known.position) > 0.4:
            aimed = known.position
            if (spot := ground_near(actor, aimed, max(keep, 1.0) + 1.5)) is None:
                break
            journeys.send(agent, spot, 0.05, stops=False)
        elif journeys.status[agent] in (Status.ARRIVED, Status.NO_WAY):
            there = journeys.status[agent] == Status.ARRIVED and knowledge.age(known) < _LOST
            if not stays or not (there or directed):
                break
        yield 0.25
    if known := actor.knows(subject):
        journeys.halt(agent, bearing(actor.position, known.position))
    else:
        journeys.halt(agent)
    return bool(there)


def leave(actor: Actor) -> Doing:
    situation = actor.situation
    yield from rise(actor)
    situation.journeys.leave(actor.index)
    yield from arrival(actor, patience=inf)
    if situation.journeys.status[actor.index] == Status.NO_WAY:
        situation.report(
            f"Agent '{actor.name}' is to leave, but can reach no exit. "
            "Add a key location, and make it an exit."
        )
        return False
    # If the exit is in shot, the crowds' director walks it on until it is hidden.
    actor.let_be()
    yield inf
    return True
