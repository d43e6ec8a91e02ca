"""A low posture as the run knows it: where the eyes are, and the ground that it takes."""

from functools import lru_cache

import numpy as np

from ...arrays import Array
from ...geometry import ahead, interpolated
from ...motion.live.reference import REFERENCE
from ...motion.low.posing import eyes_along
from ...motion.low.ways import Rest
from ...motion.skeleton import REFERENCE_HEIGHT
from ...navigation.footprints import WIDEST, Footprint
from ...world.bodies import Bodies
from ..action import Action
from .places import LINES

_SHARES = np.linspace(0, 1, 25)


def rest_of(action: Action) -> Rest:
    return Rest.of(action.verb, action.parameters)


@lru_cache(maxsize=256)
def _eyes(rest: Rest) -> Array:
    """(k, 3) ahead, to the left and up, on an adult."""
    x, y, z = eyes_along(rest, REFERENCE, _SHARES).T
    return np.column_stack([-y, x, z + rest.slope * np.maximum(y, 0)])


def sink(bodies: Bodies, action: Action, time: float) -> bool:
    """Put the eyes where they are at this time of a shown action. Returns whether they move."""
    _, start, _, end = action.phases
    settled = min(time - start, end - time) > float(action.parameters.get("moving", np.inf))
    if settled and bodies.sunk.item(action.agent, 2):
        return False
    rest = rest_of(action)
    size = bodies.height[action.agent] / REFERENCE_HEIGHT
    share = min(time - start, end - time) / max(min(rest.seconds(size), (end - start) / 2), 1e-6)
    adult = rest._replace(behind=rest.behind / size, above=rest.above / size, moving=0.0)
    bodies.sunk[action.agent] = size * interpolated(share, _SHARES, _eyes(adult))
    return True


def footprint_of(action: Action, height: float) -> Footprint:
    rest, size = rest_of(action), min(height / REFERENCE_HEIGHT, 1.5)
    radius = min((0.34 if rest.verb == "LIE_DOWN" else 0.3) * size, WIDEST)
    behind, (back, front) = min(rest.behind, 2.0), LINES[rest.verb]
    if rest.above and rest.verb == "LIE_DOWN":
        return Footprint((-behind, -0.7 * size), (-behind, 0.7 * size), radius)
    if rest.above:
        return Footprint((-behind, 0.0), (0.0, 0.0), radius)
    return Footprint((back * size, 0.0), (front * size, 0.0), radius)


def line_of(action: Action, bodies: Bodies) -> Array:
    """(2, 3) the ends of its footprint, in the world."""
    agent, footprint = action.agent, footprint_of(action, bodies.height[action.agent])
    axes = ahead(bodies.heading[agent] + np.array([0, np.pi / 2]))
    return bodies.position[agent] + np.array([footprint.start, footprint.end]) @ axes
