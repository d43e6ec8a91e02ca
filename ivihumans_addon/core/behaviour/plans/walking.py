"""Getting about: to a point, after someone, and out of the scene."""

from collections.abc import Callable
from math import inf

import numpy as np

from ...arrays import Array
from ...geometry import bearing, level_distance, turn_between
from ...journeys.journeys import Status
from ...navigation.locating import connected, on_ground
from ...world.bodies import EYE_LEVEL
from .actor import Actor, Doing
from .seating import (
    rise,
)

POLL = 0.4  # seconds between two checks of a belief, on the way
GIVE_UP = 20.0  # seconds without getting any nearer
WAIST = np.array([0.0, 0.0, 0.8])  # from the ground to what `ground_near` is given
_TURNING = 2.4  # radians a second, on the spot
_LOST = 4.0  # seconds without perceiving someone, after which they are lost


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
        actor.commons.travelling[agent] = True
        while journeys.is_going(agent):
            yield POLL if go_on else 2.0
            if journeys.status[agent] != Status.ARRIVED and go_on and not go_on():
                return False
            if np.linalg.norm(actor.position - mark) > 0.6:
                mark, since = actor.position.copy(), actor.time
            elif actor.time - since > patience:
                journeys.halt(agent)
    finally:
        actor.commons.travelling[agent] = False
    return bool(journeys.status[agent] == Status.ARRIVED)


def face(actor: Actor, heading: float) -> Doing:
    """Stand, and turn. Someone seated stays as they are."""
    if not actor.seat:
        actor.situation.journeys.halt(actor.index, heading)
        turn = abs(turn_between(actor.situation.bodies.heading[actor.index], heading))
        yield 0.1 + turn / _TURNING
    return True


def ground_near(actor: Actor, point: Array, reach: float) -> Array | None:
    """Under a thing's middle or a person's eyes, as the agent believes the ground to be.

    For something on a stage or behind a counter, it is the nearest ground on the way there.
    """
    surface = actor.situation.obstacles.router(actor.index).surface
    ends = np.array([point - WAIST, actor.position])
    (there, own), spots = on_ground(surface, ends, reach, 1.6)
    if there < 0 or own < 0 or surface.part[there] == surface.part[own]:
        return spots[0] if there >= 0 else None
    regions, spots = on_ground(surface, np.linspace(ends[0], ends[1], 32), 0.3, 1.6)
    joined = connected(surface, regions, own)
    return spots[joined][0] if joined.any() else None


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
    situation, knowledge, agent = actor.situation, actor.commons.knowledge, actor.index
    journeys, aimed, there = situation.journeys, None, False
    yield from rise(actor)
    while actor.time < until:
        if directed:
            knowledge.tell(agent, subject, situation.position_of(subject), "was sent to")
        if not (known := actor.knows(subject)) or (directed and knowledge.age(known) > 0):
            break
        there = level_distance(known.position, actor.position) <= keep + 0.35 * there
        there &= abs(known.position[2] - actor.position[2] - EYE_LEVEL) < 2.0
        if there and knowledge.age(known) > _LOST:
            there = False
            break
        if there and not stays:
            break
        if there:
            aimed = None
            journeys.halt(agent, bearing(actor.position, known.position))
        elif aimed is None or level_distance(aimed, known.position) > 0.4:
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
