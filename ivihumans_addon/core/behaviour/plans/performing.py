"""Carrying out an action at its slot: the motion, the time that it takes, and its effects."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ...actions.smart_objects.doors import SWING_SECONDS
from ...actions.smart_objects.legroom import Fit
from ...actions.smart_objects.slots import WHOLE
from ...arrays import Array
from ...geometry import ahead, bearing
from ...motion.cues import BITE
from ...world.smart import TAKEN, OfferKind, OfferMotion, Slot
from .actor import Actor, Doing
from .extensions import ACTIONS, run_extension
from .planner import Use
from .seating import rise, sit_down
from .walking import POLL, face

_HANDLING = 1.8  # seconds to take or to put down
_EVENTS = {
    OfferKind.USE: "used",
    OfferKind.EAT: "ate",
    OfferKind.LOOK_AT: "viewed",
    OfferKind.OPEN: "opened",
}
_GESTURES = {OfferMotion.NOD: "NOD", OfferMotion.WAVE: "WAVE", OfferMotion.POINT: "POINT"}


class Berth(NamedTuple):
    slot: Slot | None
    stance: Array
    point: Array  # the seat, the place on a surface, or what the hand goes to
    heading: float
    fit: Fit | None = None  # on a seat


def perform(actor: Actor, use: Use, berth: Berth, seconds: float) -> Doing:
    commons, (thing, action) = actor.commons, use
    actor.think(doing=actor.title(use))
    if action.again_after:
        actor.shunned[use] = actor.time + action.again_after
    duration = seconds or actor.about(action.duration)
    if action.kind == OfferKind.SIT:
        return (yield from _sit(actor, use, berth, seconds))
    if action.kind == OfferKind.PICK_UP:
        return (yield from _pick_up(actor, use, berth.point, max(duration, 1.0)))
    if action.kind == OfferKind.PUT_DOWN:
        commons.apply(actor.index, thing, action)
        yield from put_down(actor, berth.point, max(duration, 1.0))
        commons.log(actor.index, "put down on", thing)
        return True
    if action.kind == OfferKind.OPEN and thing in commons.doors.doors:
        actor.show("REACH", 1.4, berth.point[None], hand=0)
        yield 0.7
        commons.doors.open(commons.doors.doors[thing], actor.index)
        yield SWING_SECONDS
    elif action.script:
        if not (yield from run_extension(actor, ACTIONS, action.script, thing)):
            actor.shunned[use] = actor.time + 60.0
            return False
    else:
        if action.kind == OfferKind.EAT and thing == actor.held and actor.seat:
            berth = yield from _lay_table(actor, berth)
        if not (yield from _act_out(actor, use, berth, duration)):
            return False
    commons.apply(actor.index, thing, action)
    commons.log(actor.index, _EVENTS[action.kind], thing)
    return True


def stay_at(actor: Actor, thing: int, until: float) -> Doing:
    """Returns False as soon as the thing is deleted."""
    while not actor.commons.is_gone(thing):
        if actor.time >= until:
            return True
        yield min(POLL, until - actor.time)
    report_deleted(actor, thing)
    return False


def report_deleted(actor: Actor, thing: int) -> None:
    actor.commons.knowledge.forget(actor.index, thing)
    if thing not in actor.commons.props.eaten:
        name = actor.situation.names[thing]
        actor.situation.report(f"'{name}' was deleted while '{actor.name}' was using it.")


def _sit(actor: Actor, use: Use, berth: Berth, seconds: float) -> Doing:
    """It stays seated until it has somewhere to go."""
    commons = actor.commons
    yield from face(actor, berth.heading)
    assert berth.fit
    yield from sit_down(actor, commons.slots.key(use.thing, berth.slot), berth.fit)
    if not (yield from stay_at(actor, use.thing, actor.time + seconds)):
        yield from rise(actor)
        return False
    commons.apply(actor.index, use.thing, use.action)
    return True


def _pick_up(actor: Actor, use: Use, point: Array, seconds: float) -> Doing:
    commons, agent = actor.commons, actor.index
    palm = point + commons.props.grip(use.thing, bearing(actor.position, point))
    began, reach = actor.time, actor.show("REACH", seconds, palm[None], subject=use.thing)
    if not (yield from stay_at(actor, use.thing, actor.time + seconds / 2)):
        return False
    # Only now is it more than a reach, since it might have been interrupted.
    actor.situation.actions.withdraw(reach)
    actor.show("PICK_UP", seconds, palm[None], subject=use.thing, at=began)
    commons.props.hold(agent, use.thing)
    commons.apply(agent, use.thing, use.action)
    commons.log(agent, "picked up", use.thing)
    yield seconds / 2
    return True


def put_down(actor: Actor, surface: Array, seconds: float = _HANDLING) -> Doing:
    props = actor.commons.props
    middle = surface + np.array([0, 0, props.half_height(actor.held)])
    palm = middle + props.grip(actor.held, actor.situation.bodies.heading[actor.index])
    began, reach = actor.time, actor.show("REACH", seconds, palm[None])
    yield seconds / 2
    if actor.held >= 0:
        actor.situation.actions.withdraw(reach)
        actor.show("PUT_DOWN", seconds, palm[None], at=began)
        props.rest(actor.index, middle)
    yield seconds / 2
    return True


def drop(actor: Actor) -> None:
    if (thing := actor.held) >= 0:
        actor.show("DROP", 0.2, at=actor.time - 0.1)
        actor.commons.props.drop(actor.index)
        actor.situation.log(actor.index, "dropped", actor.situation.names[thing])


def _lay_table(actor: Actor, berth: Berth) -> Generator[float, None, Berth]:
    """Someone seated eats from the table, if there is one before them with room on it."""
    commons, thing = actor.commons, actor.held
    forward, right = ahead(berth.heading), ahead(berth.heading - np.pi / 2)
    reaches = [(f, r) for r in (0.03, 0.2, -0.15) for f in (0.02, 0.1, 0.2)]
    points = actor.position + np.array([f * forward + r * right + (0, 0, 1.3) for f, r in reaches])
    # Under the middle and under the near edge, so that it does not hang over.
    tops = [commons.stances.surface_under(at, 0.75) for at in (points, points - 0.1 * forward)]
    points[:, 2] = tops[0]
    level = np.abs(tops[0] - tops[1]) < 0.015
    for point in points[level]:
        if commons.props.has_room(point, thing):
            yield from put_down(actor, point)
            commons.slots.claim((thing, WHOLE), actor.index)
            return berth._replace(point=point + np.array([0, 0, commons.props.half_height(thing)]))
    return berth


def _act_out(actor: Actor, use: Use, berth: Berth, seconds: float) -> Doing:
    situation, (thing, action), agent = actor.situation, use, actor.index
    target, given = None if thing == actor.held else berth.point[None], list[int]()
    side = int(actor.held < 0 or target is None)  # the left hand, if the right is full

    def cue(act: str, duration: float, at: Array | None = None, name: str = "") -> None:
        given.append(actor.show(act, duration, at, hand=side, name=name))

    if action.motion == OfferMotion.TALK:
        given.append(actor.show("SAY", 0.6 * seconds))
    elif action.motion == OfferMotion.EAT:
        cue("EAT", seconds, target)
    elif action.motion == OfferMotion.CLIP:
        cue("CLIP", seconds, name=action.clip)
    elif action.motion == OfferMotion.REACH and target is not None:
        cue("REACH", min(seconds, 2.5), target)
    elif action.motion in _GESTURES and (target is not None or action.motion != OfferMotion.POINT):
        cue(_GESTURES[action.motion], min(seconds, 2.5), target)
    if action.kind == OfferKind.LOOK_AT:
        actor.look(thing)
    began = actor.time
    own_dish = action.kind == OfferKind.EAT and thing in actor.commons.props.portable
    try:
        if own_dish:
            actor.commons.properties.put(thing, TAKEN, 1.0)
        bites = max(1, round(seconds / BITE)) if action.kind == OfferKind.EAT else 1
        for bite in range(1, bites + 1):
            if not (yield from stay_at(actor, thing, began + seconds * bite / bites)):
                return False
            if bite < bites:
                actor.commons.props.nibble(thing, agent, action, bite / bites)
        return True
    finally:
        if own_dish and thing != actor.held:
            actor.commons.properties.put(thing, TAKEN, 0.0)
        for each in given:
            situation.actions.stop(each)
