"""Keep a companion exactly abreast of its leader, as it must be to hold hands."""

import numpy as np

from ..arrays import Array
from ..geometry import turned
from .traffic import Traffic

_MOST = 0.6  # metres by which its place is moved
_TURNING = 0.8  # seconds: the inverse of the rate at which a companion closes on its place


def keep_abreast(traffic: Traffic, followers: Array, lefts: Array) -> None:
    """For this step. Each makes for a place as far past its own as it is short of that.

    So it closes twice as fast, and its leader waits sooner. In a bend the outer one hurries.
    """
    walkers, bodies = traffic.walkers, traffic.bodies
    leaders = walkers["leader"][followers]
    way = bodies.position[followers] - bodies.position[leaders]
    ahead, left, _ = turned(way, -bodies.heading[leaders]).T
    swing = _TURNING * walkers["turn_rate"][leaders] * lefts
    # Getting out of the camera's way comes first.
    free = (walkers["swerving"][followers] == 0) & (walkers["swerving"][leaders] == 0)
    walkers["slot_ahead"][followers] = free * np.clip(-1.3 * ahead - swing, -_MOST, _MOST)
    walkers["slot_left"][followers] = lefts + free * np.clip(lefts - left, -0.15, 0.15)
