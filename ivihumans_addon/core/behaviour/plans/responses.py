"""What an agent does about a subject, while a reaction is on top of its stack."""

from collections.abc import Callable
from math import inf

from ...arrays import Array
from ...geometry import bearing, level_distance
from ...world.conduct import Reaction, Response
from .actor import Activity, Actor, Doing, Thought
from .extensions import BEHAVIOURS, run_extension
from .performing import drop
from .roaming import refuge
from .seating import rise
from .walking import face, ground_near, leave, pursue, walk

_TOUCHING = 1.15  # metres between a hunter and whom it catches
_APPROACHING = 30.0  # seconds that it tries for
_DOING = {
    Response.APPROACH: "approaching",
    Response.FLEE: "fleeing from",
    Response.FOLLOW: "following",
    Response.WATCH: "watching",
    Response.CHASE: "chasing",
    Response.LEAVE: "leaving because of",
    Response.BEHAVIOUR: "reacting to",
}


def respond(
    actor: Actor, reaction: Reaction, activity: Activity, catch: Callable[[int], None]
) -> Doing:
    """`activity.subject` may change meanwhile, to a nearer one."""
    commons, response, subject = actor.commons, reaction.response, activity.subject
    doing = f"{_DOING[response]} {actor.situation.names[subject]}"
    reason = commons.knowledge.source(actor.index, subject)
    actor.take_charge()
    actor.hold_thought(Thought(reaction.trigger.name, reason, doing))
    actor.set_pace(reaction.speed)
    flees = response in (Response.FLEE, Response.LEAVE)
    try:
        if flees:
            commons.properties.put(actor.subject, "fleeing", 1.0)
            actor.feared[subject] = reaction.distance
            drop(actor)
        if response == Response.FLEE:
            return (yield from _flee(actor, reaction, activity))
        if response == Response.LEAVE:
            return (yield from leave(actor))
        if response == Response.CHASE:
            return (yield from _chase(actor, reaction, activity, catch))
        if response == Response.BEHAVIOUR:
            return (yield from run_extension(actor, BEHAVIOURS, reaction.text, subject))
        if response == Response.FOLLOW:
            until = actor.time + actor.about(reaction.seconds)
            return (yield from pursue(actor, subject, max(reaction.keep, 0.8), until, stays=True))
        return (yield from _watch(actor, reaction, subject))
    finally:
        actor.look(None)
        if flees:
            commons.properties.put(actor.subject, "fleeing", 0.0)


def _watch(actor: Actor, reaction: Reaction, subject: int) -> Doing:
    keep = reaction.keep
    if reaction.response == Response.WATCH:
        keep *= actor.random.uniform(1.0, 1.7)  # so that onlookers stand several deep
    if keep > 0 or reaction.response == Response.APPROACH:
        there = yield from pursue(actor, subject, max(keep, 0.6), actor.time + _APPROACHING)
        if there and reaction.response == Response.APPROACH:
            actor.commons.log(actor.index, "approached", subject)
    until = actor.time + reaction.seconds * actor.random.uniform(0.6, 1.4)
    while actor.time < until and (known := actor.knows(subject)):
        actor.look(subject if actor.perceives(subject) else known.position)
        yield from face(actor, bearing(actor.position, known.position))
        yield min(1.5, until - actor.time)
    return True


def _flee(actor: Actor, reaction: Reaction, activity: Activity) -> Doing:
    """Until it has gone its time without perceiving the threat nearby."""
    yield from rise(actor)
    while actor.time - activity.since < reaction.seconds:
        known = actor.knows(activity.subject)
        if not known or (goal := refuge(actor, known.position)) is None:
            yield 0.3
            continue

        def go_on(goal: Array = goal, began: float = actor.time) -> bool:
            now = actor.knows(activity.subject)
            cut_off = now and level_distance(now.position, goal) < level_distance(
                actor.position, goal
            )
            fresh = actor.time - activity.since < reaction.seconds
            return fresh and not cut_off and actor.time - began < 2.0

        yield from walk(actor, goal, 1.2, stops=False, go_on=go_on, patience=1.5)
        yield 0.0
    return True


def _chase(
    actor: Actor, reaction: Reaction, activity: Activity, catch: Callable[[int], None]
) -> Doing:
    situation, until = actor.situation, actor.time + (reaction.seconds or inf)
    yield from rise(actor)
    while actor.time < until and (subject := activity.subject) not in actor.commons.caught:
        if not (known := actor.knows(subject)) or actor.time - activity.since > 3.0:
            break
        actor.look(subject if actor.perceives(subject) else None)
        if level_distance(situation.position_of(subject), actor.position) < _TOUCHING:
            actor.commons.log(actor.index, "caught", subject)
            catch(subject)
            back = situation.position_of(subject) - (0, 0, 0.35)
            actor.show("REACH", 1.0, back[None], at=actor.time - 0.4, weight=0.9)
            yield from face(actor, bearing(actor.position, known.position))
            yield 2.0
            return True
        if (spot := ground_near(actor, known.position, 1.5)) is not None:
            situation.journeys.send(actor.index, spot, 0.05, stops=False)
        yield 0.2
    situation.journeys.halt(actor.index)
    yield 1.0
    return False


def be_caught(actor: Actor) -> Doing:
    """It is out of the game: it stops, and then leaves if there is an exit."""
    actor.take_charge()
    actor.hold_thought(Thought(doing="caught"))
    if not actor.seat:
        actor.situation.journeys.halt(actor.index)
    yield 3.0
    if any(place.exit for place in actor.situation.scenario.key_locations):
        yield from leave(actor)
    yield inf
    return True
