"""Idle poses on a seat: the lap, the back rest, the table, the arm rests and the legs."""

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...world.bodies import FEET_AHEAD
from ..pose import FEET, HANDS, LOWER_LEGS, SIGNS, UPPER_ARMS, UPPER_LEGS, Physique
from ..rotations import X, Y, Z, about, multiply
from ..signals import ease, hump, mix
from ..surroundings import Surroundings
from .arms import Arm
from .idler import Idler
from .standing import RESTING, RIBS, Arms, elbow_spots, forearms_on


def lap(body: Idler) -> Arms:
    """Each hand lies on its thigh, as far along as the arm reaches with ease."""
    arms, thigh = {}, body.physique.span(LOWER_LEGS[0])
    near, far = -0.4 * thigh * Z, -0.68 * thigh * Z
    knees = [body.placed.position(joint) for joint in LOWER_LEGS]
    for side, sign in enumerate(SIGNS):
        joint, way = UPPER_LEGS[side], np.array([0.35 * sign, -1.0, 0.0])
        shoulder = body.placed.position(UPPER_ARMS[side])
        ahead = ease((shoulder - body.placed.position(joint))[:, 1], 0.35, -0.05)
        along = (ahead * (0.75 + 0.25 * body.throw * sign) + 0.06 * body.drift(side, 5.0))[:, None]
        own, other = (
            mix(body.skin(j, near, way, 0.012), body.skin(j, far, way, 0.012), along)
            for j in (joint, UPPER_LEGS[1 - side])
        )
        # It goes on top of a leg that is crossed over its own.
        covered = ease(knees[1 - side][:, 2:] - knees[side][:, 2:], 0.02, 0.08)
        place = mix(own, other + 0.035 * sign * X, covered)
        elbow = shoulder + vectors(0.22 * sign, 0.25, -0.3)
        fingers = body.way(joint, -0.4 * sign, 0.1, -1)
        arms[side] = Arm(place, body.way(joint, *-way), elbow, RESTING, fingers)
    return arms


def slide_room(around: Surroundings, physique: Physique) -> float:
    """Metres by which the hips can go back before the calves meet the seat's edge."""
    knees = FEET_AHEAD * physique.skeleton.height - physique.span(LOWER_LEGS[0])
    return float(np.clip(around.front - knees - 0.05, 0, 0.15))


def reaches_back(around: Surroundings, physique: Physique) -> bool:
    """Whether there is a back rest that it can lean on without lying down."""
    if not (around.back and around.seat):
        return False
    gap = around.back[0] - FEET_AHEAD * physique.skeleton.height - slide_room(around, physique)
    return gap < 0.14 + 0.65 * (around.back[1] - around.seat)


def lean_back(body: Idler) -> None:
    """Until the back meets the back rest. In a deep seat the hips slide back too."""
    if not (back := body.around.back):
        body.bend(-0.1 * X, 0.05 * X)
        return
    gap = back[0] - FEET_AHEAD * body.physique.skeleton.height - 0.24 * body.size
    slide = np.clip(gap, 0, slide_room(body.around, body.physique))
    # The shoulders come forward again, or the face would be to the ceiling.
    body.bend(0.0 * Z, np.clip(1.5 * (gap - slide), 0, 0.25) * X, slide * Y)
    hips = (body.around.seat or 0.0) + 0.085 * body.physique.size
    rise = back[1] - hips + body.joints[UPPER_LEGS[0], 2] - body.joints[RIBS, 2]
    inside, rest = vectors(0.04 * body.size, 0.0, rise), body.fixed(np.array([0.0, *back]))
    body.tilt_until(RIBS, inside + body.contours.depth(RIBS, inside, Y) * Y, 1, rest[:, 1], 0.7)


def _knees(body: Idler) -> Array:
    along, lift = -0.72 * body.physique.span(LOWER_LEGS[0]) * Z, 0.8 * body.contours.forearm
    ways = (np.array([0.45 * sign, -1.0, 0.0]) for sign in SIGNS)
    return np.array(
        [body.skin(j, along, way, lift) for j, way in zip(UPPER_LEGS, ways, strict=True)]
    )


def lean_on_elbows(body: Idler) -> None:
    """On the table, or else on the knees, which are not yet in place."""
    if body.around.ledge:
        body.bow_to(elbow_spots(body))
        return
    hips, thigh = body.placed.position(UPPER_LEGS[0]) * (0, 1, 1), body.physique.span(LOWER_LEGS[0])
    knee = body.physique.span(FEET[0]) + body.foot(0)[:, 2]
    rise = 0.72 * (knee - hips[:, 2]) + 0.06 * body.size + 0.8 * body.contours.forearm
    spots = [hips + vectors(0.14 * sign * body.size, -0.7 * thigh, rise) for sign in SIGNS]
    body.bow_to(np.array(spots), 0.5)


def elbows(body: Idler) -> Arms:
    if body.around.ledge:
        return forearms_on(body, elbow_spots(body), 0.55 + 0.35 * body.throw)
    return forearms_on(body, _knees(body), 0.55, 0.45)


def hands_on_table(body: Idler) -> Arms:
    """Or on the laptop or the book that lies there."""
    arms, ledge, lift = {}, body.around.ledge, 0.016 if body.episode.spot is None else 0.032
    for side, sign in enumerate(SIGNS if ledge else ()):
        assert ledge
        onto = (0.1 + 0.04 * sign * (2 * body.throw - 1)) * body.size
        place = body.fixed(ledge.edges[side] * (0.7, 1, 1) - onto * Y + lift * Z)
        elbow = body.placed.position(UPPER_ARMS[side]) + vectors(0.35 * sign, 0.1, -0.25)
        arms[side] = Arm(place, np.array([-0.15 * sign, 0.0, -1.0]), elbow, RESTING)
    return arms


def arm_rests(body: Idler) -> Arms:
    arms = {}
    for side, rest in enumerate(body.around.arm_rests):
        if rest is not None:
            place = body.fixed(rest + 0.014 * Z)
            shoulder = body.placed.position(UPPER_ARMS[side])
            elbow = body.elbow_on(side, place * (1, 0, 1) + shoulder * Y + (0, -0.03, 0.03))
            place[:, 1] = elbow[:, 1] - 1.25 * body.physique.span(HANDS[0])
            arms[side] = Arm(place, -Z, elbow, RESTING)
    return arms


def knees_together(body: Idler) -> None:
    """For someone in a skirt."""
    for side, joint in enumerate(UPPER_LEGS):
        hip = body.placed.position(joint)
        knee = hip * (1 - 0.45 * body.weight[:, None] * X) - body.physique.span(LOWER_LEGS[0]) * Y
        body.put_foot(side, body.foot(side), None, knee)


def cross_legs(body: Idler) -> None:
    """One knee over the other; or the ankles, under a table or with short or heavy legs."""
    over, sign, size, share = body.side, body.sign, body.physique.size, body.weight[:, None]
    thigh, shin = (body.physique.span(joint[0]) for joint in (LOWER_LEGS, FEET))
    hip, home = body.placed.position(UPPER_LEGS[over]), body.foot(over)
    other, middle = body.foot(1 - over), hip * (0, 1, 1)
    thick = body.contours.depth(UPPER_LEGS[0], -0.75 * thigh * Z, -Y)
    if body.around.knee_room and thick < 0.125 * size:
        under = np.clip(shin + other[:, 2] - hip[:, 2], -0.6 * thigh, 0.6 * thigh)
        # The lower knee comes to the middle, over a foot that stays where it is.
        body.put_foot(1 - over, other, None, middle + vectors(0.02 * sign, -thigh, under))
        knee = hip + thigh * unit(
            vectors(-0.1 * sign * size, -0.9 * thigh, under + 0.07 * size + 0.8 * thick)
        )
        swing = 0.06 * body.drift(2, 1.1)
        ankle = knee + shin * unit(vectors(-0.5 * sign, -0.42 + swing, -0.85))
        turn = multiply(about(Z, -0.35 * sign), about(X, 0.3 + 2 * swing))
        # Up and forward first, so that the shin passes over the other knee.
        onward = vectors(
            ease(body.weight, 0.35, 1), ease(body.weight, 0, 0.6), ease(body.weight, 0, 0.6)
        )
        ankle = mix(home, ankle, onward) + hump(share, 3, 2) * (0, -0.1, 0.09) * size
        body.put_foot(over, ankle, turn, mix(hip - thigh * Y + 0.1 * Z, knee + 0.1 * Z, share))
        return
    ankle = other + np.array([0.01 * sign, 0.14, 0.06]) * size
    onward = vectors(
        ease(body.weight, 0.3, 1), ease(body.weight, 0, 0.7), ease(body.weight, 0, 0.5)
    )
    turn = multiply(about(Z, -0.15 * sign), about(X, 0.62))
    body.put_foot(over, mix(home, ankle, onward), turn, hip + vectors(-0.02 * sign, -thigh, 0.0))
