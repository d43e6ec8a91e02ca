"""Slap a raised hand against another's."""

from dataclasses import dataclass

import numpy as np

from ...geometry import unit
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.hands import OPEN, hand_turn
from ...motion.pose import SIGNS
from ...motion.rotations import Z
from ...motion.signals import ease
from ...motion.touching import Touch, holding, lean_in, meet_eyes
from ..meeting_spots import Formation, shoulder_height
from ..parameters import HAND
from ..tasks.meeting import MEETING, REFUSED, Meeting, Pair, heights_of
from ..verb import PARTNERS, Pin, Target, Verb

# Seconds. The palms stay together for long enough to be so in a frame of the film.
_RAISING, _STRIKING, _SLAP, _TOUCHING, _LOWERING = 0.55, 0.16, 0.8, 0.1, 0.6
_DRAWN_BACK = 0.34  # of the arm's length


def _pose(body: Acting) -> None:
    cue, since = body.cue, body.since
    if not cue.pair or cue.target is None or not len(since):
        return
    taken = not body.setting(REFUSED) and cue.duration > _SLAP + _TOUCHING + _LOWERING
    weight = ease(since, 0, _RAISING) * ease(since, cue.duration, cue.duration - _LOWERING)
    strike = np.clip((since - _SLAP) / _STRIKING + 1, 0, 1) ** 2
    near = taken * (strike - 0.6 * ease(since, _SLAP + _TOUCHING, _SLAP + 0.4))
    side, ahead, shoulders = lean_in(body, cue.start + min(_SLAP, cue.duration), 0.82)
    # The taller one's palm faces down, and the shorter one's up.
    palm = unit(shoulders + 0.6 * ahead)
    outwards = SIGNS[side] * unit(np.cross(Z, palm))
    away = (1 - near[:, None]) * body.physique.arm
    place = cue.target[0] + away * (0.2 * outwards - _DRAWN_BACK * unit(palm * (1, 1, 0)))
    fingers = Z - palm * palm[2] - 0.3 * outwards
    rotation = hand_turn(body.local_way(fingers), body.local_way(palm), side)
    held = holding(body, _SLAP, _SLAP + _TOUCHING, 0.12) * taken
    Touch(side, body.local(place), rotation, weight, held, twist=0.1).pose(body)
    meet_eyes(body)
    body.shape_hand(OPEN, weight, side)
    body.smile(0.9 * weight * (taken or ease(since, 1.6, 1.0)))


@dataclass(eq=False)
class HighFive(Meeting):
    event = "high-fived"

    def formation(self, pair: Pair) -> Formation:
        height = heights_of(pair).mean()
        return Formation(
            0.47 * height + 0.1 * float(np.ptp(heights_of(pair))), -0.1 * height, stretch=1.4
        )

    def level(self, pair: Pair) -> float:
        """By the head of the lower one, who reaches further up to someone much taller."""
        (low, height), (high, _) = sorted(
            zip(map(shoulder_height, pair), heights_of(pair).tolist(), strict=True)
        )
        return low + min(0.13 * height + 0.1 * (high - low), 0.16 * height)

    def touch_after(self, pair: Pair) -> float:
        return _SLAP

    def step_in(self, pair: Pair) -> float:
        return super().step_in(pair) + 0.25


VERB = Verb(
    "HIGH_FIVE",
    "High Five",
    "Meet another agent, and slap raised hands",
    target=Target.AGENT,
    needs_target=True,
    parameters=(*MEETING, HAND),
    seconds=1.8,
    release=_LOWERING,
    roles=PARTNERS,
    phrase="give a high five",
    link="to",
    seen_within=30.0,
    gesture=Gesture(_pose, paired=True),
    task=HighFive,
    pin=Pin.ARRIVAL,
    doing="giving a high five to",
)
