"""Idle poses of the arms on the body, and leaning on walls and rails."""

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ..gaze import NECK_JOINTS
from ..hands import CUPPED, FLAT, GRIP, RELAXED
from ..pose import HANDS, LOWER_ARMS, SHOULDERS, SIGNS, UPPER_ARMS, UPPER_LEGS
from ..rotations import X, Y, Z
from ..signals import mix
from ..skeleton import INDEX
from .arms import Arm
from .idler import Idler
from .sway import glances

Arms = dict[int, Arm]  # by side
SPINE, RIBS, CHEST = INDEX["spine"], INDEX["lower_chest"], INDEX["upper_chest"]
_FOREARMS_FROM = 0.57  # of the height: a lower rail is leant on with the hands
RESTING = CUPPED.copy()  # with the thumb beside the fingers, and not in what they lie on
RESTING[:3, 1] = np.radians([-14, 0, 0])


def front_of(body: Idler, joint: int, heights: tuple[float, ...], x: float = 0.0) -> float:
    """Metres from a joint of the trunk to its furthest front, at these heights above the joint."""
    points = (np.array([side * x, 0.0, z]) for z in heights for side in (1, -1))
    return max(body.contours.depth(joint, point, -Y) for point in points)


def round_shoulders(body: Idler) -> None:
    for side, sign in enumerate(SIGNS):
        body.poses.angles[SHOULDERS[side], :, 2] -= 0.2 * sign


def fold_arms(body: Idler) -> Arms:
    """One hand lies on the other upper arm, and one is tucked under the other elbow."""
    size, thick, arms = body.size, body.contours.forearm, {}
    upper, lower = (body.physique.span(joint[0]) for joint in (LOWER_ARMS, HANDS))
    shoulder = body.joints[UPPER_ARMS[0]] - body.joints[RIBS]
    z = float(shoulder[2] - 0.86 * upper)
    front = front_of(body, RIBS, (z - 0.03, z + 0.02), 0.04 * size) + 0.75 * thick
    flank = front_of(body, RIBS, (z,), 0.7 * shoulder[0]) + 0.1 * thick
    nears = (np.array([sign * (shoulder[0] + 0.01), -flank, z]) for sign in SIGNS)
    elbows = [body.elbow_on(side, body.placed.point(RIBS, at)) for side, at in enumerate(nears)]
    for side, (sign, elbow) in enumerate(zip(SIGNS, elbows, strict=True)):
        over = side == body.side
        middle = np.array([0.0, -front - 0.7 * thick * over, z + thick * (1.0 if over else -0.5)])
        wrist = elbow + lower * unit(body.placed.point(RIBS, middle) - elbow)
        # The hand goes on round the ribs, or round the other arm.
        inside = np.array([-0.5 * sign * shoulder[0], 0.0, z - 1.2 * thick])
        goal = body.skin(RIBS, inside, np.array([-0.5 * sign, -1, 0]), 0.035 * size)
        if over:
            goal = mix(elbows[1 - side], body.placed.position(UPPER_ARMS[1 - side]), 0.36)
            goal += (body.contours.upper_arm + 0.04 * size) * body.way(RIBS, 0.2 * sign, -1, 0.2)
        arms[side] = Arm(wrist, body.way(RIBS, 0, 1, -0.1), elbow, RESTING, goal - wrist, True)
    return arms


def _by_hip(body: Idler, side: int, rise: float, bearing: float, gap: float) -> tuple[Array, Array]:
    """A point of the skin and the way into it, at radians round from straight ahead."""
    sign, hip = SIGNS[side], body.joints[UPPER_LEGS[side]] - body.joints[0]
    way = np.array([sign * np.sin(bearing), -np.cos(bearing), 0.0])
    inside = hip * (0.5, 1, 1) + rise * body.size * Z
    return body.skin(0, inside, way, gap), body.way(0, *-way)


def _sides(body: Idler, both: float) -> tuple[int, ...]:
    return (0, 1) if body.throw < both or body.episode.cue else (body.side,)


def pockets(body: Idler) -> Arms:
    """The wrist is at the pocket's mouth, and the hand goes on into the cloth."""
    arms = {}
    for side in _sides(body, 1.0):
        sign, (wrist, inwards) = SIGNS[side], _by_hip(body, side, 0.02, 1.0, 0.006)
        fingers = body.way(0, -0.12 * sign, -0.1, -1) + 0.42 * inwards
        elbow = wrist + body.way(0, 0.75 * sign, 1, 0.6) * 0.3
        arms[side] = Arm(wrist, inwards, elbow, FLAT, fingers, True)
    return arms


def hand_on_hip(body: Idler) -> Arms:
    arms = {}
    for side in _sides(body, 0.4):
        sign, (place, inwards) = SIGNS[side], _by_hip(body, side, 0.09, 1.25, 0.011)
        elbow = place + body.way(0, sign, 0.55, 0.5) * 0.4
        fingers = body.way(0, -0.3 * sign, -0.75, -0.75)
        arms[side] = Arm(place, inwards, elbow, RESTING, fingers)
    return arms


def clasp(body: Idler) -> Arms:
    """One hand over the other: before the hips, or in the lap."""
    size, arms = body.size, {}
    seated = body.around.seat is not None
    front = front_of(body, 0, (-0.05 * size, 0.0, 0.04 * size), 0.04 * size)
    for side, sign in enumerate(SIGNS):
        over = 0.03 * size * (side == body.side)
        place = body.placed.point(0, np.array([0.012 * sign, -front - 0.01 - over, -0.045 * size]))
        palm = body.way(0, -0.2 * sign, 1, 0.1)
        if seated:
            along = -max(0.22 * size, front + 0.08 * size) * Z
            thighs = (body.skin(j, along, -Y, 0.012 + over) for j in UPPER_LEGS)
            place, palm = np.maximum(*(tops := list(thighs))), np.array([-0.25 * sign, 0.3, -1])
            place[:, 0] = (tops[0] + tops[1])[:, 0] / 2 + 0.012 * sign
        elbow = body.placed.point(SPINE, np.array([0.45 * sign, 0.05, 0.0]) * size)
        arms[side] = Arm(place, palm, elbow, RESTING)
    return arms


def hands_behind(body: Idler) -> Arms:
    size, arms = body.size, {}
    back = max(body.contours.depth(0, vectors(0.05, 0.0, z) * size, Y) for z in (-0.09, -0.03))
    for side, sign in enumerate(SIGNS):
        gap = (0.031 + 0.026 * (side == body.side)) * size
        place = body.placed.point(0, np.array([0.015 * sign, back + gap, -0.06 * size]))
        elbow = body.placed.point(SPINE, np.array([0.3 * sign, 0.4, 0.0]) * size)
        arms[side] = Arm(place, body.way(0, -0.3 * sign, 1, 0), elbow, RELAXED)
    return arms


def _on_forearms(body: Idler) -> bool:
    ledge = body.around.ledge
    return bool(ledge and ledge.top > _FOREARMS_FROM * body.physique.skeleton.height)


def elbow_spots(body: Idler) -> Array:
    """(2, n, 3) on the ledge ahead."""
    assert body.around.ledge
    (edges, depth), lift = body.around.ledge, 0.85 * body.contours.forearm
    return np.array(
        [body.fixed(at - min(depth / 2 - 0.01, 0.05) * Y + lift * Z) for at in edges * (1.15, 1, 1)]
    )


def lean(body: Idler) -> None:
    """On the wall behind, the rail ahead, the rail behind or the wall beside, as there is one."""
    around, size = body.around, body.size
    seat = body.contours.depth(0, vectors(0.06, 0.0, -0.05) * size, Y)
    if around.back:
        wall = body.fixed(np.array([0.0, *around.back]))[:, 1]
        blades = vectors(0.06 * size, body.contours.depth(CHEST, 0.06 * size * X, Y), 0.0)
        room = wall - body.placed.position(0)[:, 1] - seat
        body.bend(0.0 * Z, 0.1 * X, np.outer(np.minimum(0.75 * room, room - 0.01), Y))
        body.tilt_until(CHEST, blades, 1, wall, 0.3)
        skull = min(body.contours.depth(NECK_JOINTS[2], 0.07 * size * Z, Y), 0.15 * size)
        over = body.placed.position(NECK_JOINTS[2])[:, 1] + skull + 0.01 - wall
        body.poses.angles[CHEST, :, 0] += np.clip(over / (0.3 * size), 0, 0.18)
    elif around.ledge:
        spots = elbow_spots(body)
        # The hips go back to make room for the bow, or on to a rail that is far.
        away = spots.mean(axis=0)[:, 1] + (0.44 if _on_forearms(body) else 0.3) * size
        body.bend(0.0 * Z, 0.0, np.outer(np.clip(away, -0.1, 0.12), Y))
        if _on_forearms(body):
            body.bow_to(spots, 0.65)
        else:
            body.bend(0.2 * X, 0.14 * X)
    elif around.rail:
        room = body.fixed(around.rail.edges.mean(axis=0))[:, 1] - body.placed.position(0)[:, 1]
        rise = around.rail.top - body.joints[0, 2]
        body.bend(-0.08 * X, 0.14 * X, np.outer(room - body.contours.depth(0, rise * Z, Y), Y))
    elif around.wall is not None:
        side, wall = int(around.wall < 0), body.fixed(around.wall * X)[:, 0]
        skin = SIGNS[side] * (body.contours.upper_arm + 0.015) * X
        room = wall - body.placed.point(UPPER_ARMS[side], skin)[:, 0]
        body.bend(0.0 * Z, 0.0, np.outer(0.45 * room, X))
        body.tilt_until(UPPER_ARMS[side], skin, 0, wall, 0.25)


def forearms_on(body: Idler, spots: Array, inwards: float, droop: float = 0.0) -> Arms:
    """From elbows near these two places, each turned in by about so many radians."""
    arms, lower, thick = {}, body.physique.span(HANDS[0]), body.contours.forearm
    for side, sign in enumerate(SIGNS):
        elbow = body.elbow_on(side, spots[side])
        turn = inwards + (0.3 if side == body.side else -0.2) + 0.05 * body.drift(side, 2.5)
        way = vectors(-sign * np.sin(turn), -np.cos(turn), 0.0)
        wrist = elbow + lower * unit(way - (0.85 * thick - 0.03 * body.size) / lower * Z)
        palm = np.array([-0.25 * sign, 0.0, -1.0])
        arms[side] = Arm(wrist, palm, elbow, RESTING, way - droop * Z, True)
    return arms


def lean_arms(body: Idler) -> Arms:
    around, arms = body.around, {}
    if around.back or not (ledge := around.ledge or around.rail):
        return arms
    if _on_forearms(body):
        narrow = ledge.depth < 0.25
        return forearms_on(body, elbow_spots(body), 1.0 if narrow else 0.6, 0.5 * narrow)
    for side, sign in enumerate(SIGNS):
        onto = min(ledge.depth / 2 - 0.01, 0.06) * (-1 if around.ledge else 1)
        place = body.fixed(ledge.edges[side] * (1.2, 1, 1) + onto * Y + 0.004 * Z)
        elbow = body.placed.position(UPPER_ARMS[side]) + vectors(0.2 * sign, 0.4, -0.2)
        fingers = np.array([0.1 * sign if around.ledge else 0.5 * sign, -1, -0.15])
        arms[side] = Arm(place, -Z, elbow, GRIP if ledge.depth < 0.15 else FLAT, fingers)
    return arms


def look_about(body: Idler) -> None:
    """Now and then, aside from where the simulation has the head."""
    body.look_aside(glances(np.array([body.id]), body.times)[:, 0])


def nod(body: Idler) -> None:
    """Smaller than the verb's: a listener's two dips."""
    share = (body.times - body.episode.start) / (body.episode.end - body.episode.start)
    dips = np.sin(2 * np.pi * share) ** 2 * (1 - 0.5 * share) * (0.6 + 0.6 * body.throw)
    body.poses.angles[NECK_JOINTS, :, 0] += np.outer([0.03, 0.05, 0.11], dips)
