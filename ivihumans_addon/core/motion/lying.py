"""Rest a clip's trunk and arms on the floor, on a body of other proportions than its own."""

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors
from .hands import fingers_of
from .limbs import HandGoal, reach_goal
from .pose import HANDS, LOWER_ARMS, SIGNS, UPPER_ARMS, Physique, Placement, Poses
from .rotations import Z, between, inverse, multiply, rotate, to_angles
from .signals import ease
from .skeleton import INDEX, PARENTS

_ELBOW, _WRIST, _FINGER = 0.035, 0.025, 0.01  # metres of flesh round each
_RADII = {0: 0.09, INDEX["upper_chest"]: 0.08, INDEX["head"]: 0.07}
_GIVE = 0.01  # metres by which clothes and hair are pressed flat


def under_the_trunk(physique: Physique, poses: Poses) -> Array:
    """(n,) metres from the ground up to the lowest of the trunk and the head."""
    limited = Poses(poses.angles.copy(), poses.shift)
    limited.limit(slice(1, INDEX["head"] + 1))  # as it will be in the end
    placement = Placement(physique, limited)
    gaps = [placement.position(j)[:, 2] - radius * physique.size for j, radius in _RADII.items()]
    for joint, points in physique.flesh.outlines.items() if physique.flesh else ():
        up = rotate(inverse(placement.rotation(joint)), Z)
        gaps.append(placement.position(joint)[:, 2] + (up @ points.T).min(axis=1) + _GIVE)
    return np.min(gaps, axis=0)


def lift_arm(physique: Physique, poses: Poses, side: int) -> None:
    """An arm that is leant on bends. Whatever is then too low is swung up from the shoulder."""
    upper, hand = UPPER_ARMS[side], HANDS[side]
    joints = [upper, LOWER_ARMS[side], hand]
    placement = Placement(physique, poses)
    depth = -_undersides(physique, placement, side)[1:, :, 2].min(axis=0)
    if (depth > 0).any():
        palm = placement.point(hand, physique.palm(side))
        steep = ease(unit(placement.position(upper) - palm)[:, 2], 0.5, 0.8)
        place, weight = palm + np.outer(np.maximum(depth, 0), Z), steep * ease(depth, 0, 0.03)
        twist = poses.angles[upper, :, 2] * SIGNS[side]
        goal = HandGoal(side, slice(None), weight, place, placement.rotation(hand), True, twist)
        reach_goal(physique, poses, goal)
    for _ in range(4):
        poses.limit(joints)
        placement = Placement(physique, poses)
        points = _undersides(physique, placement, side)
        lowest = points[points[..., 2].argmin(axis=0), np.arange(points.shape[1])]
        if not (sunk := lowest[:, 2] < 0).any():
            return
        shoulder = placement.position(upper)
        way = lowest - shoulder
        rise = np.clip(-shoulder[:, 2] / length(way), -1, 1)
        level = unit(way * (1, 1, 0) + 1e-6) * np.sqrt(1 - rise**2)[:, None]
        swing = between(unit(way), level + np.outer(rise, Z))
        turn = multiply(
            inverse(placement.rotation(PARENTS[upper])), swing, placement.rotation(upper)
        )
        poses.angles[upper, sunk] = to_angles(turn)[sunk]


def _undersides(physique: Physique, placement: Placement, side: int) -> Array:
    """(k, n, 3) of the elbow, the wrist, the fingers' joints and their tips."""
    fingers = range(fingers_of(side).start, fingers_of(side).stop)
    points = [placement.position(joint) for joint in (LOWER_ARMS[side], HANDS[side], *fingers)]
    points += [placement.point(last, physique.bone(last)) for last in fingers[2::3]]
    radii = np.array([_ELBOW, _WRIST, *[_FINGER] * (len(points) - 2)]) * physique.size
    return np.array(points) - vectors(0.0, 0.0, radii)[:, None]
