"""How people keep their distance: the one set of parameters, fitted to measurements of people.

The kernels take it as a record, so that fitting it again compiles nothing.
"""

import numpy as np

from ..arrays import Array

_MANNERS = {
    # The share of its pace that someone keeps, at each half person/m² before them from none.
    "shares": (1.0, 1.0, 0.92, 0.76, 0.5, 0.32, 0.24, 0.18, 0.14, 0.12),
    "heed": 1.5,  # metres within which people ahead count towards that density
    "oncoming": 0.7,  # what someone counts for who is not going the same way
    "headway": 0.55,  # seconds kept to a collision
    "trust": 0.4,  # the share of the speed of whoever is in front that is counted on
    "comfort": 0.24,  # metres between two bodies' radii, where there is room
    "squeeze": -0.03,  # the same when pressed
    "elbow_room": 0.8,  # metres within which people drift apart sideways
    "drift": 0.8,  # how sharply they do, as the tangent of an angle
    "wall_room": 0.14,  # metres between body and wall within which they drift from it
    "wall_drift": 0.5,
    "foresight": 2.3,  # seconds ahead for which they go round each other
    "right_hand": 0.06,  # a shared habit, so that two who meet pick the same side
    "steadiness": 0.25,  # the cost of a change of direction, so that a choice is kept
    "straightening": 1.5,  # metres further along their trail that they aim, for each person/m²
}


def default_manners() -> Array:
    """(1,) a record with the fields above."""
    kind = np.dtype([(name, np.float64, np.shape(value)) for name, value in _MANNERS.items()])
    return np.array([tuple(_MANNERS.values())], kind)
