"""The parameters of avoidance and spacing, fitted to measurements of people.

The kernels take it as a record, so that fitting it again compiles nothing.
"""

import numpy as np

from ..arrays import Array

_MANNERS = {
    # Pace. `shares` is what someone keeps of it at each half person/m² ahead, from none.
    "shares": (1.0, 0.97, 0.85, 0.42, 0.27, 0.18, 0.09, 0.01),
    "heed": 1.5,  # metres within which people count towards that density
    "strangers": 0.5,  # what one counts for who is not going the same way
    "headway": 0.58,  # seconds kept to a collision
    "trust": 0.3,  # the share of the speed of whoever is in front that is counted on
    # Room.
    "comfort": 0.24,  # metres between two bodies' radii, where there is room
    "squeeze": -0.03,  # the same when pressed
    "elbow_room": 0.8,  # metres within which people drift apart sideways
    "drift": 1.4,  # how sharply they do, as the tangent of an angle
    "wall_room": 0.19,  # metres between body and wall within which they drift from it
    "wall_drift": 0.5,
    "straightening": 1.5,  # metres further along their trail that they aim, for each person/m²
    # Dodging. The costs are shares of the distance that is foreseen.
    "foresight": 2.3,  # seconds
    "caution": 0.6,  # the cost of being stopped short
    "steadiness": 0.35,  # of a change of velocity, so that a choice is kept
    "right_hand": 0.02,  # of going left, so that two who meet pick the same side
    # Streams. These are radians, or radians for each person.
    "shunning": 0.83,  # from those who come the other way
    "keep_right": 0.75,  # metres to the right within which they are still passed on the right
    "crossing": 0.3,  # to pass behind those who cross
    "copying": 0.95,  # the share of the veer of those in front that is copied
    "most_veer": 1.5,
    "blind_veer": 0.89,  # the share of a veer that is made whether there is more room there or not
    "seeking": 1.5,  # and what is added for each person fewer there
    # Counterflow.
    "far_veer": 0.9,  # radians to the right, from a stream that is still far off
    "far_below": 0.8,  # persons/m² before it, over which it cannot see so far
    "own_side": 0.45,  # the share of a street's width from the right at which it veers less
    "side_fade": 0.15,  # and how much further over it veers no more
    "berth": 0.2,  # metres added to the least distance between two
    "parting": 2.4,  # m/s at which they step apart, for each metre that they are within it
    "hemmed": 2.3,  # metres of sight, which holds a dozen people, within which it grows wary
    "passed_back": 0.92,  # the share of the wariness of those in front that is copied
    "forbearance": 1.8,  # seconds without getting on, after which it gives up its berth
    "resigned": 4.0,  # seconds for which it then does without
}


def default_manners() -> Array:
    """(1,) a record with the fields above."""
    kind = np.dtype([(name, np.float64, np.shape(value)) for name, value in _MANNERS.items()])
    return np.array([tuple(_MANNERS.values())], kind)
