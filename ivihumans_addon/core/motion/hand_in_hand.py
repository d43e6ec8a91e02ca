"""The arms of two who go hand in hand. They let go while they are too far apart, and join again."""

import numpy as np

from ..arrays import Array
from ..geometry import ahead, length, level_distance, unit, vectors
from .acting import Acting
from .hands import HANDSHAKE, OPEN, hand_turn
from .pairs import Person
from .pose import SIGNS, UPPER_ARMS
from .rotations import Z
from .signals import ease, smooth, widen
from .touching import Touch, joint_of, meet_eyes, reach_of

_SLACK = 0.93  # of the arms' length
_JOINING = 0.45  # seconds
_GLANCES, _GLANCE = 7.0, 1.1  # seconds between two looks at each other, and of one


def _is_free(person: Person, side: int, times: Array) -> Array:
    """(n,) whether it is on its feet with nothing else for this hand to do."""
    free = ~person.holds(side, times)
    for cue in person.cues:
        gesture = cue.gesture
        uses = gesture.hands and (cue.side == side or gesture.paired or gesture.plays_clip)
        if uses or gesture.seats or gesture.low:
            free &= (times < cue.start) | (times > cue.end)
    return free


def _clasp(shoulders: Array, reaches: list[float], heading: Array) -> Array:
    """(n, 3) the lowest place between (2, n, 3) shoulders that both arms reach."""
    (tall, short), gap = np.argsort(reaches)[::-1], level_distance(*shoulders)
    # A child's arm goes out to the adult's, which hangs.
    share = 0.5 + 0.3 * ease(reaches[short] / reaches[tall], 0.95, 0.65)
    outs = np.minimum(share * gap, 0.85 * reaches[short])
    place = (
        shoulders[short] + unit((shoulders[tall] - shoulders[short]) * (1, 1, 0)) * outs[:, None]
    )
    place += 0.1 * reaches[short] * ahead(heading)
    lowest = (
        top[:, 2] - np.sqrt(np.maximum(reach**2 - level_distance(top, place) ** 2, 0.2 * reach**2))
        for top, reach in zip(shoulders, reaches, strict=True)
    )
    place[:, 2] = np.maximum(*lowest)
    return place


def _offer(body: Acting) -> None:
    """It holds out a hand, which nobody takes."""
    shoulder, arm = body.physique.skeleton.joints[UPPER_ARMS[body.side]], body.physique.arm
    turn = hand_turn((0, -1, -0.3), (-0.4 * SIGNS[body.side], 0, 1), body.side)
    body.hand_goal(shoulder + arm * np.array([0, -0.65, -0.7]), turn, body.fade(), twist=0.1)
    body.shape_hand(OPEN, body.fade())
    meet_eyes(body)


def hold_hands(body: Acting) -> None:
    pair, times, side = body.cue.pair, body.times, body.side
    if not pair or len(times) < 2:
        return
    if body.cue.settings.get("refused"):
        _offer(body)
        return
    # Both work it out in the same order: the one on the left, whose right hand is held, first.
    people = (pair.own, pair.other)[:: 1 if side else -1]
    shoulders = np.array([joint_of(p, UPPER_ARMS[1 - n], times) for n, p in enumerate(people)])
    reaches = [reach_of(each.physique, _SLACK) for each in people]
    headings = [each.facing(times) - np.pi / 2 for each in people]
    forward = unit(ahead(headings[0]) + ahead(headings[1]))
    heading = np.arctan2(forward[:, 1], forward[:, 0])
    leader = people[int(reaches[1] > reaches[0])]
    phase = leader.sample(leader.tracks.phase, times)
    swing = 0.06 * min(reaches) * np.sin(2 * np.pi * phase) * (1 if leader is people[0] else -1)
    place = _clasp(shoulders, reaches, heading) + swing[:, None] * forward

    between = shoulders[1] - shoulders[0]
    joined = np.all(length(place - shoulders) < 1.04 * np.array(reaches)[:, None], axis=0)
    joined &= (np.cross(between, forward)[:, 2] > 0) & (np.cos(headings[0] - headings[1]) > 0.2)
    joined &= np.abs((between * forward).sum(axis=1)) < 0.9 * np.mean(reaches)
    joined &= _is_free(people[0], 1, times) & _is_free(people[1], 0, times)
    for each in people:
        joined &= each.tracks.posture[each.tracks.rows(times), each.column] > 0
    samples = _JOINING / (times[1] - times[0])
    weight = smooth(1 - widen(1.0 * ~joined, samples), samples) * body.fade(2 * _JOINING)

    # The taller one's hand is in front, with its palm to the back.
    own = 1 - side
    palm = forward * (-1 if leader is pair.own else 1)
    aside = np.cross(forward, Z)
    fingers = unit(place - shoulders[own]) + 0.35 * aside * (1 if side else -1)
    fingers += vectors(0.0, 0.0, 2 * ease(place[:, 2] - shoulders[own][:, 2], -0.2, 0.1))
    rotation = hand_turn(body.local_way(fingers), body.local_way(palm), side)
    place -= 0.04 * palm * (1 - ease(weight, 0.8, 1))[:, None]
    twist = -0.7 if leader is pair.own else 0.35
    Touch(
        side, body.local(place), rotation, ease(weight, 0, 0.9), ease(weight, 0.8, 1), twist
    ).pose(body)
    body.shape_hand(HANDSHAKE, weight)
    looks = body.since % (_GLANCES + (pair.own.column + pair.other.column) % 4)
    meet_eyes(body, weight=ease(looks, 0, 0.15) * ease(looks, _GLANCE, _GLANCE - 0.15))
