"""Shake hands. Times and heights are from CMU's captures 18_01 and 19_01."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import length, unit, vectors
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.hands import FLAT, HANDSHAKE, hand_turn
from ...motion.pairs import joint_of
from ...motion.pose import SIGNS, UPPER_ARMS
from ...motion.rotations import Z
from ...motion.signals import ease, mix
from ...motion.touching import Touch, holding, lean_in, meet_eyes, reach_of
from ..parameters import HAND
from ..tasks.meeting import MEETING, REFUSED, Meeting, Pair
from ..verb import PARTNERS, Pin, Target, Verb

_RAISING, _CLASPED, _LOWERING = 0.55, 1.15, 0.55  # seconds
_PUMP, _PUMP_SECONDS = 0.08, 0.36  # the first, as a share of the shorter's height
_LATER_PUMPS = 0.2  # of the first


def _pumps(since: Array, clasped: float) -> Array:
    """One large, and then small ones that die away before the hands part."""
    beats = np.maximum(since - 0.12, 0) / _PUMP_SECONDS
    size = np.where(beats < 1, 1.0, _LATER_PUMPS) * ease(since, clasped, clasped - 0.45)
    return size * np.sin(np.pi * beats) ** 2


def _pose(body: Acting) -> None:
    cue, pair, since = body.cue, body.cue.pair, body.since
    if not pair or cue.target is None or not len(since):
        return
    parting, taken = cue.duration - _LOWERING, not body.setting(REFUSED)
    settled, weight = cue.start + min(1.0, cue.duration / 2), body.fade(_RAISING)
    held = holding(body, _RAISING, parting, 0.14) * taken * (parting > _RAISING)
    side, ahead, shoulders = lean_in(body, settled, 0.9)
    height = min(each.performer.physique.skeleton.height for each in (pair.own, pair.other))
    pumps = taken * _pumps(since - _RAISING, parting - _RAISING)
    place = cue.target[0] + np.outer(_PUMP * height * (pumps - 0.2), Z)

    # The palms lie in the upright plane between the two arms.
    along = unit((shoulders + 0.5 * ahead) * (1, 1, 0))
    palm = -SIGNS[side] * np.cross(Z, along)
    slope = 0.4 * shoulders[2] - 0.3 + 0.2 * pumps
    fingers = along + vectors(0.0, 0.0, slope)

    # Until they meet, each hand keeps to its own side and to what its arm can easily reach.
    way = place - joint_of(pair.own.moving(body.times), UPPER_ARMS[side])
    short = np.maximum(length(way) - reach_of(body.physique, 1.1), 0)[:, None] * unit(way)
    place -= (1 - held[:, None]) * (short + 0.03 * palm + 0.07 * along)
    rotation = hand_turn(body.local_way(fingers), body.local_way(palm), side)
    Touch(side, body.local(place), rotation, weight, held, twist=-0.2).pose(body)
    meet_eyes(body)
    clasp = holding(body, _RAISING + 0.12, parting - 0.12, 0.16) * taken
    body.shape_hand(FLAT, weight * (1 - clasp), side)
    body.shape_hand(HANDSHAKE, weight * clasp, side)
    body.smile(mix(ease(since, 1.6, 1.0), 1.0, taken) * 0.55 * weight)


@dataclass(eq=False)
class ShakeHands(Meeting):
    event = "shook hands with"

    def touch_after(self, pair: Pair) -> float:
        return _RAISING


VERB = Verb(
    "SHAKE_HANDS",
    "Shake Hands",
    "Meet another agent, and shake hands",
    target=Target.AGENT,
    needs_target=True,
    parameters=(*MEETING, HAND),
    seconds=_RAISING + _CLASPED + _LOWERING,
    release=_LOWERING,
    roles=PARTNERS,
    link="with",
    gesture=Gesture(_pose, paired=True),
    task=ShakeHands,
    pin=Pin.ARRIVAL,
    doing="shaking hands with",
)
