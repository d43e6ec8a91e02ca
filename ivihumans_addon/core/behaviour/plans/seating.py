"""Taking a seat, and getting up from it."""

import numpy as np

from ...actions.situation import Control
from ...actions.smart_objects.legroom import Fit
from ...actions.smart_objects.slots import Key
from ...arrays import Array
from ...geometry import ahead, bearing, level_distance, wrapped
from ...motion.cues import FEET_AHEAD, SITTING_DOWN
from ...motion.signals import ease
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.smart import SEATED, OfferKind, Slot
from .actor import Actor, Doing, TakenSeat

_SLIDING = 0.45  # m/s into a seat
_STEPPING = 0.55  # m/s round a chair that is pulled out
_PASSING = 0.45  # metres within which someone is waited for
_ELBOW_ROOM = 0.75  # and within which a chair is not pushed in on them
# Seconds.
_HANDLING, _DRAGGING = 2.2, 0.9  # of the hand's way to a chair and back, and of the chair's own
_SCOOTING = 0.8
_OVERLAP = 0.3  # of the last step and sitting down
FOR_GOOD = 1e6  # for which a sitting lasts, until its end is known
RISING_RANK = -2  # of getting up from a seat that cannot be kept: above every reaction
_SHORT = 1.6  # metres of height, under which people sit further forward for their knees to bend


def fit_of(actor: Actor, thing: int, slot: Slot) -> Fit:
    hips, heading = actor.commons.slots.placed(thing, slot)
    short = max(_SHORT - actor.situation.bodies.height[actor.index], 0.0)
    return actor.commons.legroom.fit(thing, hips + FEET_AHEAD * short * ahead(heading), heading)


def way_to(actor: Actor, thing: int, fit: Fit, others: Array) -> Array | None:
    """The ground from which a seat is taken. `others` are the seats that are in the way."""
    stances, shift = actor.commons.stances, actor.commons.chairs.shift(thing)
    if fit.out > fit.seated:
        return stances.beside_chair(actor.index, fit)
    shift = fit.pulled(fit.seated) if _is_further(fit.pulled(fit.seated), shift) else shift
    swept = fit if fit.seated else None
    return stances.before_seat(actor.index, fit.hips + shift, fit.heading, others + shift, swept)


def _is_further(goal: Array, shift: Array) -> bool:
    return bool(np.linalg.norm(goal) > np.linalg.norm(shift) + 0.02)


def seat_at_once(actor: Actor, key: Key, fit: Fit, way_in: Array) -> None:
    """For someone who is seated when the take opens."""
    chairs, bodies, goal = actor.commons.chairs, actor.situation.bodies, fit.pulled(fit.seated)
    if _is_further(goal, chairs.shift(key[0])):
        chairs.glide(actor.index, key[0], goal, 0.0, 0.0, ridden=False)
    seat = fit.hips + chairs.shift(key[0])
    _take_seat(actor, key, seat, fit.heading, way_in, actor.time - 10.0)
    bodies.position[actor.index] = _feet(actor, seat, fit.heading)
    bodies.heading[actor.index] = fit.heading
    bodies.sit(actor.index, seat[2] - actor.position[2], at_once=True)


def _feet(actor: Actor, seat: Array, heading: float) -> Array:
    feet = seat + FEET_AHEAD * actor.situation.bodies.height[actor.index] * ahead(heading)
    return np.append(feet[:2], actor.position[2])


def _take_seat(
    actor: Actor, key: Key, seat: Array, heading: float, way_in: Array, since: float
) -> None:
    sitting = actor.show("SIT", FOR_GOOD, seat[None], at=since, facing=float(heading))
    actor.commons.slots.claim(key, actor.index)
    occupy(actor, TakenSeat(key, way_in, sitting))
    hold_body(actor)


def occupy(actor: Actor, seat: TakenSeat | None) -> None:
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


def heading_at(stance: Array, fit: Fit) -> float:
    """Of someone who is about to sit: towards a chair that is to be pulled out."""
    if not fit.out:
        return fit.heading
    return bearing(stance, fit.hips + fit.pulled(fit.out / 2 - 0.15))


def finish_move(actor: Actor) -> Doing:
    # Not `yield from`, which would close the move along with whatever is interrupted.
    while actor.move and (seconds := next(actor.move, None)) is not None:
        yield seconds
    actor.move = None
    return True


def sit_down(actor: Actor, key: Key, fit: Fit) -> Doing:
    """From `way_to`. A chair is pulled out, stepped round, sat on, and drawn up to its table."""
    chairs, thing = actor.commons.chairs, key[0]
    while chairs.is_moving(thing):
        yield STEP
    alone = not any(k[0] == thing and k != key for k in _keys_sat_on(actor))
    if alone and _is_further(fit.pulled(fit.out), chairs.shift(thing)):
        yield from _let_pass(actor, fit.hips + fit.pulled(fit.out), _PASSING)
        yield from _move_chair(actor, thing, fit, fit.pulled(fit.out))
    actor.move = _get_in(actor, key, fit)
    return (yield from finish_move(actor))


def _get_in(actor: Actor, key: Key, fit: Fit) -> Doing:
    chairs, thing, way_in = actor.commons.chairs, key[0], actor.position.copy()
    seat = fit.hips + chairs.shift(thing)
    feet = _feet(actor, seat, fit.heading)
    if fit.out <= fit.seated:
        _take_seat(actor, key, seat, fit.heading, way_in, actor.time)
        actor.commons.log(actor.index, "sat", thing)
        actor.situation.bodies.sit(actor.index, seat[2] - feet[2])
        return (yield from _slide(actor, feet, fit.heading, _sliding_time(actor, feet)))
    stepping, goal = _stepping_time(way_in, feet), fit.pulled(fit.seated)
    down = stepping - _OVERLAP + SITTING_DOWN
    _take_seat(actor, key, fit.hips + goal, fit.heading, way_in, actor.time + stepping - _OVERLAP)
    actor.commons.log(actor.index, "sat", thing)
    chairs.glide(actor.index, thing, goal, down, _SCOOTING, ridden=True)
    yield from _slide(actor, feet, fit.heading, stepping, _corner(way_in, feet, fit.heading))
    actor.situation.bodies.sit(actor.index, seat[2] - feet[2])
    while chairs.is_moving(thing):
        yield STEP
    return True


def _anyone_near(actor: Actor, point: Array, distance: float) -> bool:
    """Anyone else who is on foot."""
    bodies = actor.situation.bodies
    near = (level_distance(bodies.position, point) < distance) & (bodies.posture == Posture.ON_FOOT)
    near[actor.index] = False
    return bool((np.abs(bodies.position[near, 2] - actor.position[2]) < 1.0).any())


def _let_pass(actor: Actor, point: Array, distance: float) -> Doing:
    for _ in range(15):
        if not _anyone_near(actor, point, distance):
            break
        yield 0.2
    return True


def _keys_sat_on(actor: Actor) -> list[Key]:
    commons = actor.commons
    seated = commons.situation.bodies.posture == Posture.SEATED
    return [key for key, holder in commons.slots.holders.items() if seated[holder]]


def _move_chair(actor: Actor, thing: int, fit: Fit, goal: Array) -> Doing:
    """With a hand on its back, or on the rim of a stool."""
    chairs, left = actor.commons.chairs, ahead(fit.heading + np.pi / 2)
    aside = float((actor.position - fit.hips) @ left)
    grip = fit.hips + fit.pulled(max(fit.rear - 0.04, 0.0))
    grip += np.clip(aside, 0.7 * fit.sides[0], 0.7 * fit.sides[1]) * left
    grip[2] = min(fit.top, actor.position[2] + 1.1)
    delay, start = (_HANDLING - _DRAGGING) / 2, chairs.shift(thing)
    shares = ease(np.linspace(0, _HANDLING, 23), delay, delay + _DRAGGING)
    way = grip + start + shares[:, None] * (goal - start)
    # The hand that is nearer the back, unless the right one is full.
    side = 0 if actor.held >= 0 else int(aside > 0)
    actor.show("REACH", _HANDLING, way, hand=side)
    chairs.glide(actor.index, thing, goal, delay, _DRAGGING, ridden=False)
    yield delay + _DRAGGING + 0.2
    return True


def _corner(beside: Array, before: Array, heading: float) -> Array:
    """What the way from beside a chair to before it bends round."""
    return beside + max(float((before - beside) @ ahead(heading)), 0.0) * ahead(heading)


def _stepping_time(start: Array, goal: Array) -> float:
    return max(0.9, 1.15 * level_distance(start, goal) / _STEPPING)


def _sliding_time(actor: Actor, goal: Array) -> float:
    return max(SITTING_DOWN, level_distance(actor.position, goal) / _SLIDING)


def _slide(
    actor: Actor, goal: Array, heading: float, seconds: float, corner: Array | None = None
) -> Doing:
    bodies, start, began = actor.situation.bodies, actor.position.copy(), actor.time
    first = bodies.heading[actor.index]
    bend = np.zeros(3) if corner is None else 2 * corner - start - goal
    while actor.time - began < seconds:
        yield STEP
        share = ease(actor.time, began, began + seconds)
        bodies.position[actor.index] = start + (goal - start + bend * (1 - share)) * share
        bodies.heading[actor.index] = first + wrapped(heading - first) * share
    return True


def rise(actor: Actor) -> Doing:
    yield from finish_move(actor)
    if not (seat := actor.seat):
        return True
    commons, agent, thing = actor.commons, actor.index, seat.key[0]
    while commons.chairs.is_moving(thing):
        yield STEP
    fit, way_out = _pulled_chair(actor, seat), seat.way_in
    if fit and commons.stances.standing(agent, way_out, 0.02) is None:
        # A neighbour's chair has been pulled over it.
        beside = commons.stances.beside_chair(agent, fit, way_out)
        way_out = way_out if beside is None else beside
    yield from _let_pass(actor, way_out, _PASSING)
    if fit:
        yield from _let_pass(actor, fit.hips + fit.pulled(fit.out + fit.rear), _PASSING)
    actor.move = _get_out(actor, seat, fit, way_out)
    yield from finish_move(actor)
    if fit and _is_at_leisure(actor) and not _anyone_near(actor, fit.hips, _ELBOW_ROOM):
        commons.slots.claim(seat.key, agent)
        try:
            yield from _move_chair(actor, thing, fit, np.zeros(3))
        finally:
            commons.slots.release(seat.key, agent)
    return True


def _get_out(actor: Actor, seat: TakenSeat, fit: Fit | None, way_out: Array) -> Doing:
    situation, agent = actor.situation, actor.index
    if fit:
        yield from _step_out(actor, seat, fit, way_out)
    else:
        seconds = _sliding_time(actor, way_out)
        actor.situation.actions.end_at(seat.sitting, actor.time + seconds)
        situation.bodies.rise(agent)
        yield from _slide(actor, way_out, situation.bodies.heading[agent], seconds)
    occupy(actor, None)
    situation.journeys.put_back(agent)
    actor.commons.slots.release(seat.key, agent)
    actor.commons.log(agent, "rose from", seat.key[0])
    return True


def _pulled_chair(actor: Actor, seat: TakenSeat) -> Fit | None:
    """The fit of a chair that has to be pushed back for its sitter to get up."""
    commons, thing = actor.commons, seat.key[0]
    sit = commons.conduct.objects[thing].offers(OfferKind.SIT)
    if not sit or not sit.slots or commons.is_gone(thing) or not commons.chairs.shift(thing).any():
        return None
    fit = fit_of(actor, thing, sit.slots[0])
    return fit if fit.out > fit.seated else None


def _step_out(actor: Actor, seat: TakenSeat, fit: Fit, way_out: Array) -> Doing:
    chairs, thing, goal = actor.commons.chairs, seat.key[0], fit.pulled(fit.out)
    if _is_further(goal, chairs.shift(thing)):
        chairs.glide(actor.index, thing, goal, 0.0, _SCOOTING, ridden=True)
        while chairs.is_moving(thing):
            yield STEP
    actor.situation.actions.end_at(seat.sitting, actor.time + SITTING_DOWN)
    actor.situation.bodies.rise(actor.index)
    while actor.time < actor.situation.actions[seat.sitting].phases.end - _OVERLAP:
        yield STEP
    corner = _corner(way_out, actor.position, fit.heading)
    seconds = _stepping_time(actor.position, way_out)
    return (yield from _slide(actor, way_out, heading_at(way_out, fit), seconds, corner))


def _is_at_leisure(actor: Actor) -> bool:
    """Whoever reacts to something, or is called away, leaves the chair out."""
    reacting = bool(actor.stack) and actor.stack[-1].subject >= 0
    return actor.situation.in_charge(actor.index, Control.MIND) and not reacting
