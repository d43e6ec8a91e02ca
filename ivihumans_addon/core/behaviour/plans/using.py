"""Going to a smart object, getting a slot at it, and being ready to act."""

from collections.abc import Generator
from math import dist, inf

import numpy as np

from ...actions.smart_objects.legroom import no_room
from ...actions.smart_objects.slots import WHOLE
from ...actions.smart_objects.standing_spots import FARTHEST
from ...arrays import Array
from ...geometry import bearing, level_distance
from ...journeys.journeys import Status
from ...world.smart import OfferKind, Slot
from .actor import Actor, Doing
from .performing import Berth, perform
from .planner import SEATED_REACH, Use
from .seating import fit_of, heading_at, rise, way_to
from .walking import POLL, WAIST, face, ground_near, walk

_MOVED = 0.3  # metres between belief and truth at which an agent is mistaken
_CLAIM_FROM = 5.0  # metres within which a slot that is in sight is claimed
_CLOSE = 2.0  # and within which it is known to be free or not, in sight or not
_BUSY, _SHUNNED = 12.0, 60.0  # seconds for which an action is avoided after failing


def use_object(actor: Actor, use: Use, seconds: float = 0.0) -> Doing:
    """`seconds` replaces the action's own duration."""
    commons, thing = actor.commons, use.thing
    try:
        if thing != actor.held:
            actor.think(doing=f"going to {actor.situation.names[thing]}")
            if not (yield from _come_near(actor, use)):
                return False
        if use.action.kind == OfferKind.WAIT_IN_LINE:
            return (yield from _wait_in_line(actor, use, actor.time + (seconds or inf)))
        if not (berth := (yield from _get_berth(actor, use))):
            return False
        if not (yield from _take_up(actor, use, berth)):
            return False
        if not commons.permits(actor.index, thing, use.action):
            commons.knowledge.tell(actor.index, thing, actor.situation.position_of(thing), "felt")
            actor.shunned[use] = actor.time + 3.0
            return False
        actor.settled = True
        actor.situation.minds.using[actor.index] = thing
        return (yield from perform(actor, use, berth, seconds))
    finally:
        actor.settled, actor.situation.minds.using[actor.index] = False, -1
        if actor.index in commons.slots.lines.get(thing, ()):
            commons.slots.lines[thing].remove(actor.index)
        actor.release_slots()
        actor.look(None)


def _is_right(actor: Actor, thing: int) -> bool:
    """Whether the thing is where the agent believes it to be."""
    known = actor.knows(thing)
    truth = actor.situation.stage.seen_centre(thing)
    return bool(known and np.linalg.norm(known.position - truth) < _MOVED)


def _come_near(actor: Actor, use: Use) -> Doing:
    """To where the thing is believed to be, until its slots can be made out or it proves gone."""
    commons, thing = actor.commons, use.thing
    size = float(actor.situation.minds.subjects.size[thing])

    def is_near() -> bool:
        if not _is_right(actor, thing):
            return False
        gap = dist(actor.situation.stage.centres[thing], actor.position) - size / 2
        if waiting := len(commons.slots.lines.get(thing, ())):
            gap = min(
                gap, level_distance(commons.slots.place_in_line(thing, waiting)[0], actor.position)
            )
        return gap < _CLOSE or (gap < _CLAIM_FROM and actor.perceives(thing))

    while not is_near():
        if not (known := actor.knows(thing)):
            actor.think(reason=f"{actor.situation.names[thing]} has gone")
            return False
        spot = ground_near(actor, known.position, size / 2 + 3.0)

        def go_on(believed: Array = known.position) -> bool:
            now = actor.knows(thing)
            return bool(now and level_distance(now.position, believed) < _MOVED and not is_near())

        if spot is None or not (yield from walk(actor, spot, 0.8, go_on=go_on)):
            if spot is None or go_on():
                actor.shunned[use] = actor.time + _SHUNNED
                return False
        elif _is_right(actor, thing):
            return True
        else:
            yield from face(actor, bearing(actor.position, known.position))
            actor.look(known.position)
            yield 1.2
            actor.look(None)
            if go_on():
                commons.knowledge.forget(actor.index, thing)
                actor.situation.log(actor.index, "missed", actor.situation.names[thing])
    return True


def _get_berth(actor: Actor, use: Use) -> Generator[float, None, Berth | None]:
    commons, (thing, action) = actor.commons, use
    if thing == actor.held:
        heading = actor.situation.bodies.heading[actor.index]
        return Berth(None, actor.position.copy(), actor.situation.position_of(thing), heading)
    slots = commons.slots
    if slots.has_line(thing) and (slots.lines[thing] or not slots.free(thing, action, actor.index)):
        yield from _wait_in_line(actor, use, actor.time + actor.about(actor.disposition.patience))
    ahead_in_line = slots.lines.get(thing, [])[:1] not in ([], [actor.index])
    free = [] if ahead_in_line or commons.is_gone(thing) else slots.free(thing, action, actor.index)
    free.sort(
        key=lambda slot: level_distance(slots.placed(thing, slot)[0], actor.position) if slot else 0
    )
    if action.kind == OfferKind.PUT_DOWN:
        points = (slots.placed(thing, slot)[0] if slot else None for slot in free)
        roomy = [at is None or commons.props.has_room(at) for at in points]
        free = [slot for slot, fits in zip(free, roomy, strict=True) if fits]
    berth = next(filter(None, (berth_for(actor, use, slot) for slot in free)), None)
    if berth is None:
        again, actor.busy[use] = actor.busy.get(use, -inf) > actor.time, actor.time + _BUSY
        if free:
            actor.shunned[use] = actor.time + (_BUSY if action.kind == OfferKind.SIT else _SHUNNED)
        actor.think(doing=f"waiting, as {actor.situation.names[thing]} is busy")
        if not actor.seat:
            actor.situation.journeys.halt(actor.index)
        yield actor.about(1.5 if again else 0.3)
        return None
    if berth.slot or action.kind != OfferKind.LOOK_AT:
        slots.claim(slots.key(thing, berth.slot), actor.index)
    if action.kind in (OfferKind.PICK_UP, OfferKind.EAT):
        slots.claim((thing, WHOLE), actor.index)
    if actor.index in slots.lines.get(thing, ()):
        slots.lines[thing].remove(actor.index)
    actor.think(doing=f"going to {actor.situation.names[thing]}")
    return berth


def berth_for(actor: Actor, use: Use, slot: Slot | None) -> Berth | None:
    commons, (thing, action), agent = actor.commons, use, actor.index
    stances, name = commons.stances, actor.situation.names[thing]
    chest = np.array([0, 0, 0.65 * actor.situation.bodies.height[agent]])
    point, heading = commons.slots.placed(thing, slot) if slot else (None, 0.0)
    if slot and action.kind == OfferKind.SIT:
        return _berth_at_seat(actor, use, slot)
    if point is not None and action.kind != OfferKind.PUT_DOWN:
        if (stance := stances.standing(agent, point)) is None:
            _report_off_ground(actor, use, slot)
            return None
        return Berth(slot, stance, _touch(actor, use, stance + chest), heading)
    if action.kind == OfferKind.SIT:
        actor.situation.report(f"'{action.name}' of '{name}' has no slot to sit on. Add one.")
        return None
    point = _touch(actor, use, actor.position + chest) if point is None else point
    seated = actor.seat and level_distance(point, actor.position) <= SEATED_REACH
    if seated or (action.kind == OfferKind.LOOK_AT and actor.perceives(thing)):
        return Berth(slot, actor.position.copy(), point, bearing(actor.position, point))
    if (stance := stances.beside(agent, thing, point)) is None:
        actor.situation.report(
            f"Nobody can reach '{name}' to {action.name.lower()}: no ground is within "
            f"{FARTHEST} m of it. Move it, or give the action a slot."
        )
        return None
    return Berth(slot, stance, point, bearing(stance, point))


def _berth_at_seat(actor: Actor, use: Use, slot: Slot) -> Berth | None:
    (thing, action), names = use, actor.situation.names
    if (fit := fit_of(actor, thing, slot)).cut_by >= 0:
        actor.situation.report(no_room(names[thing], names[fit.cut_by]))
        return None
    slots = actor.commons.slots
    others = [slots.placed(thing, each)[0] for each in action.slots if each is not slot]
    if (stance := way_to(actor, thing, fit, np.reshape(others, (-1, 3)))) is not None:
        return Berth(slot, stance, fit.hips, heading_at(stance, fit), fit)
    if way_to(actor, thing, fit, np.empty((0, 3))) is None:
        _report_off_ground(actor, use, slot)
    return None


def _touch(actor: Actor, use: Use, chest: Array) -> Array:
    """Where the hand or the eye goes."""
    commons, (thing, action) = actor.commons, use
    if action.kind == OfferKind.OPEN and thing in commons.doors.doors:
        top = actor.situation.stage.corners(thing)[:, 2].max()
        return commons.doors.doors[thing].handle(actor.position[2], top)
    if action.kind == OfferKind.PUT_DOWN:
        nearest, middle = (
            commons.stances.nearest_point(thing, chest),
            commons.situation.stage.centres[thing],
        )
        inward = (middle - nearest) * (1, 1, 0)
        point = nearest + inward * min(0.18 / (np.linalg.norm(inward) + 1e-9), 1.0)
        point[2] = middle[2] + commons.props.half_height(thing)
        return point
    if action.kind in (OfferKind.PICK_UP, OfferKind.LOOK_AT):
        return actor.situation.position_of(thing).copy()
    return commons.stances.nearest_point(thing, chest)


def _report_off_ground(actor: Actor, use: Use, slot: Slot | None) -> None:
    number = use.action.slots.index(slot) + 1 if slot else 1
    actor.situation.report(
        f"Slot {number} of '{use.action.name}' on '{actor.situation.names[use.thing]}' is off the "
        "ground, or cannot be walked to. Move it, or paint ground to it."
    )


def _take_up(actor: Actor, use: Use, berth: Berth) -> Doing:
    commons, thing = actor.commons, use.thing
    key, centre = commons.slots.key(thing, berth.slot), actor.situation.position_of(thing).copy()

    def unchanged() -> bool:
        moved = not np.linalg.norm(actor.situation.position_of(thing) - centre) < _MOVED
        return not moved and commons.slots.holders.get(key, actor.index) == actor.index

    if thing == actor.held:
        return True
    if use.action.kind == OfferKind.SIT or level_distance(berth.stance, actor.position) > 0.05:
        yield from rise(actor)
        # It finds out about a change only as far as it can perceive one.
        arrived = yield from walk(
            actor,
            berth.stance,
            facing=berth.heading,
            go_on=lambda: (
                unchanged() or (actor.knows(thing) is not None and not actor.perceives(thing))
            ),
            patience=10.0,
        )
        if not unchanged():
            return False
        if not arrived or level_distance(berth.stance, actor.position) > 0.3:
            actor.busy[use] = actor.time + _BUSY
            return False
    return (yield from face(actor, berth.heading))


def _wait_in_line(actor: Actor, use: Use, until: float) -> Doing:
    """Until it is at the head with a slot free, or for as long as its patience lasts."""
    commons, (thing, action), agent = actor.commons, use, actor.index
    slots, journeys = commons.slots, actor.situation.journeys
    if not slots.has_line(thing):
        return False
    line, number = slots.lines[thing], -1
    line.append(agent)
    commons.log(agent, "queued at", thing)
    actor.think(doing=f"waiting in line at {actor.situation.names[thing]}")
    yield from rise(actor)
    while actor.time < until and not commons.is_gone(thing):
        if action.kind == OfferKind.WAIT_IN_LINE:
            until = min(until, actor.time + action.duration) if line[0] == agent else until
        elif line[0] == agent and slots.free(thing, action, agent):
            return True
        if line.index(agent) != number or journeys.status[agent] == Status.NO_WAY:
            number = line.index(agent)
            place, heading = slots.place_in_line(thing, number)
            spot = ground_near(actor, place + WAIST, 3.0)
            journeys.send(agent, actor.position.copy() if spot is None else spot, 0.1, heading)
        actor.settled = True
        yield actor.about(POLL)
    actor.settled = False
    line.remove(agent)
    if action.kind != OfferKind.WAIT_IN_LINE:
        actor.shunned[use] = actor.time + _SHUNNED
        commons.log(agent, "gave up on", thing)
    return action.kind == OfferKind.WAIT_IN_LINE
