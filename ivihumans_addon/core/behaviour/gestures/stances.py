"""Where to stand, and which way to face, to reach for something or to point at it."""

from typing import NamedTuple

import numpy as np

from ...actions.action import Action
from ...actions.parameters import HAND
from ...actions.smart_objects.standing_spots import NOWHERE, Stances
from ...arrays import Array
from ...geometry import ahead, bearing, length_of, level_distance, wrapped
from ...navigation.routes import Router
from .timetable import reaches
from .walks import Spot, way_between

FURTHEST = 4.0  # metres that an agent walks for something that is out of reach
_ARM, _KNEE = 0.31, 0.33  # shares of the height
_WORTH_A_STEP, _WORTH_A_TURN = 0.08, 0.3  # metres and radians
_LEAN, _DETOUR = 0.3, 1.5  # it leans this much further rather than walk that far
_OFFERED = 0.15  # metres that a thing is held out to whoever takes it


class Approach(NamedTuple):
    way: Array  # (n, 3) from where it is
    heading: float

    @property
    def spot(self) -> Spot:
        return Spot(self.way[-1], self.heading)


def approach(
    action: Action,
    target: Array,
    thing: int,
    here: Spot,
    stances: Stances,
    router: Router,
    passers: Array = NOWHERE,
) -> Approach | None:
    """None if the gesture is best made from here. `thing` is what the (3,) target is a part of.

    `passers` are (n, 3) places that others will come by meanwhile, whatever is in their way.
    """
    height, up = stances.bodies.height[action.agent], target[2] - here.position[2]
    way = np.array([here.position, here.position])
    # A thing at table height can be leant towards; one on the floor or a high shelf cannot.
    easy = _ARM * height * (1.1 - min(abs(up / height - 0.66), 0.4))
    if reaches(action) and (far := level_distance(here.position, target)) > easy + _WORTH_A_STEP:
        if far > easy + FURTHEST:
            return None
        if router.ends(here.position, here.position) is None:
            goal = here.position + (far - easy) * ahead(bearing(here.position, target))
        else:
            goal = stances.beside(action.agent, thing, target, easy, passers)
        if goal is not None and level_distance(goal, target) < far - _WORTH_A_STEP:
            found = way_between(router, here.position, goal)
            most = _DETOUR if far < easy + _LEAN else FURTHEST
            way = way if found is None or length_of(found) > most else found
        if len(passers) and not length_of(way):  # it can get to no spot that is out of their way
            return approach(action, target, thing, here, stances, router)
    # A low thing is easiest in front of the shoulder, where the knee is not in the way.
    angles = np.array([0.5 if up < _KNEE * height else 0.1, 0.7]) * (1 - 2 * HAND.of(action))
    towards = bearing(way[-1], target)
    arriving = bearing(way[-2], way[-1]) if length_of(way) > 0.6 else here.heading
    heading = towards - float(np.clip(wrapped(towards - arriving), *sorted(angles)))
    if not length_of(way) and abs(wrapped(heading - here.heading)) < _WORTH_A_TURN:
        return None
    return Approach(way, heading)


def held_out(palm: Array, holder: Spot, taker: Array) -> Array | None:
    """Where a thing is offered to someone who stands before its holder; None if they do not."""
    towards = bearing(holder.position, taker)
    if abs(wrapped(towards - holder.heading)) > 1.4:
        return None
    return palm + min(_OFFERED, level_distance(palm, taker) / 3) * ahead(bearing(palm, taker))
