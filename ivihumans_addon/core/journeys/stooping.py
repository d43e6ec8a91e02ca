"""Lower the eyes of those who pass under something that is too low for them."""

import numpy as np

from ..navigation.traffic import Traffic
from ..navigation.walkers import PLACED
from ..perception.caster import Caster, solid_distance
from ..world.bodies import Posture
from ..world.clock import STEP
from ..world.overhead import duck_depths
from .obstacles import Obstacles

_EARLY = 0.5  # seconds
_PACE = 0.6  # m/s
_DUCKED = 0.045  # metres: less only keeps a gap over the crown


def stoop(traffic: Traffic, obstacles: Obstacles, caster: Caster) -> list[int]:
    """By one step. Whoever keeps to ground that fits them is not asked.

    Returns those who have just ducked, but for those who repeat a take.
    """
    bodies, headroom = traffic.bodies, obstacles.headroom
    if not (headroom.matters(obstacles.ceilings) or np.count_nonzero(bodies.stoop)):
        return []
    cramped = (headroom.now < headroom.own) | (traffic.modes == PLACED)
    agents, depths = np.flatnonzero(cramped & (bodies.posture == Posture.ON_FOOT)), 0 * bodies.stoop
    if len(agents):
        here = bodies.position[agents]
        soon = here + np.pad(bodies.velocity[agents] * _EARLY, ((0, 0), (0, 1)))
        way = here, soon, bodies.heading[agents], bodies.height[agents]
        depths[agents] = duck_depths(lambda *rays: solid_distance(caster.cast(*rays)), *way)
    upright = (bodies.stoop < _DUCKED) & (traffic.modes != PLACED)
    bodies.stoop[:] += np.clip(depths - bodies.stoop, -_PACE * STEP, _PACE * STEP)
    return np.flatnonzero(upright & (bodies.stoop >= _DUCKED)).tolist()
