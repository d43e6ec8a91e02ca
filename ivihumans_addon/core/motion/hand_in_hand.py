"""The arms of two who go hand in hand. They let go while they are too far apart, and join again."""

import numpy as np

from ..arrays import Array
from ..geometry import ahead, length, level_distance, unit, vectors
from ..random_streams import shares_of
from ..world.bodies import Posture
from .acting import Acting
from .hands import HANDSHAKE, OPEN, hand_turn
from .pairs import Person, joint_of
from .pose import EYES, SIGNS, UPPER_ARMS
from .rotations import Z
from .signals import ease, smooth, widen
from .touching import Touch, meet_eyes, reach_of

_SLACK = 0.965  # of the arms' length
_JOINING = 0.5  # seconds
_GLANCES, _GLANCE = 7.0, 1.1  # seconds between two looks at each other, and of one


def _is_free(person: Person, side: int, times: Array) -> Array:
    """(n,) whether it is on its feet with nothing else for this hand to do."""
    free = ~person.holds(side, times)
    for cue in person.performer.cues:
        gesture = cue.gesture
        uses = gesture.hands and (cue.side == side or gesture.paired or gesture.plays_clip)
        if uses or gesture.seats or gesture.low:
            free &= (times < cue.start) | (times > cue.end)
    return free


def _clasp(shoulders: Array, reaches: list[float], lead: Array) -> Array:
    """(n, 3) the lowest place between (2, n, 3) shoulders that both arms reach, `lead` ahead."""
    (tall, short), gap = np.argsort(reaches)[::-1], level_distance(*shoulders)
    # A child's arm goes out to the adult's, which hangs.
    share = 0.5 + 0.15 * ease(reaches[short] / reaches[tall], 0.95, 0.65)
    outs = np.minimum(share * gap, 0.85 * reaches[short])
    place = (
        shoulders[short] + unit((shoulders[tall] - shoulders[short]) * (1, 1, 0)) * outs[:, None]
    )
    place += lead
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
    motions, rate = [each.moving(times) for each in people], 1 / (times[1] - times[0])
    shoulders = np.array([joint_of(each, UPPER_ARMS[1 - n]) for n, each in enumerate(motions)])
    reaches = [reach_of(each.physique, _SLACK) for each in motions]
    forward = unit(ahead(motions[0].yaw - np.pi / 2) + ahead(motions[1].yaw - np.pi / 2))
    taller, own = int(reaches[1] > reaches[0]), 1 - side
    swing = (0.06 - 0.12 * taller) * np.sin(2 * np.pi * motions[taller].phase)
    place = _clasp(shoulders, reaches, min(reaches) * (0.1 + swing[:, None]) * forward)

    arms = (place - shoulders) / np.array(reaches)[:, None, None]
    raised = ease(arms[..., 2], -0.7, 0.1)
    behind = -(arms * ahead(np.array([each.yaw for each in motions]) - np.pi / 2)).sum(axis=-1)
    between = shoulders[1] - shoulders[0]
    joined = ((np.abs(length(arms) - 0.73) < 0.28) & (behind < 0.6 - 0.45 * raised)).all(axis=0)
    joined &= (np.cross(between, forward)[:, 2] > 0) & (
        np.cos(motions[0].yaw - motions[1].yaw) > 0.2
    )
    joined &= np.abs((between * forward).sum(axis=1)) < 0.9 * np.mean(reaches)
    free = _is_free(people[0], 1, times) & _is_free(people[1], 0, times)
    free = 1 - widen(1.0 * ~free, 0.7 * rate)
    for each in people:  # They keep hold through the first and the last frame of the take.
        free *= each.tracks.posture[each.tracks.rows(times), each.column] != Posture.ABSENT
    free *= (times > body.cue.start + _JOINING) & (times < body.cue.end - _JOINING)
    # A moment within reach is not worth it. The arms go out before the hands meet.
    lasting = 1 - widen(1 - joined * free, 0.4 * rate)
    held = smooth(widen(lasting, 0.28 * rate), 0.12 * rate)
    weight = smooth(widen(lasting, 0.6 * rate), 0.3 * rate)

    # The wrists cross. The taller one's hand is in front, with its palm to the back.
    inwards = np.cross(forward, Z) * (-1 if side else 1)
    palm = unit(forward * (-1 if own == taller else 1) + 0.35 * inwards)
    fingers = unit(arms[own]) - 0.2 * inwards + vectors(0.0, 0.0, 1.2 * raised[own])
    rotation = hand_turn(body.local_way(fingers), body.local_way(palm), side)
    twist = (-0.25 if own == taller else 0.3) + 0.8 * raised[own]
    place -= 0.04 * palm * (1 - held[:, None])
    Touch(side, body.local(place), rotation, weight, held, twist).pose(body)
    body.shape_hand(HANDSHAKE, weight)
    mood = float(shares_of(np.array([people[0].performer.id]), 42)[0])
    offset = -_JOINING if body.cue.start > 0 else 8 * mood  # or all who open the take would look
    looks = (body.since + offset) % (_GLANCES + 4 * mood)
    looking = weight * ease(looks, 0, 0.15) * ease(looks, _GLANCE, _GLANCE - 0.15)
    body.glance(looking, body.local(joint_of(motions[side], EYES[0])))
