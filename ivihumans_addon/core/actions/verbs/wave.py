"""Wave a hand."""

import numpy as np

from ...geometry import vectors
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.hands import OPEN
from ...motion.pose import HANDS, LOWER_ARMS, SHOULDERS, UPPER_ARMS, mirrored
from ...motion.skeleton import ARM_PARTS
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb


def _pose(body: Acting) -> None:
    pose, side, weight = body.blank_pose(), body.side, body.fade()
    beat = 2 * np.pi * 2.0 * body.since
    arm = vectors(-0.6, -0.85, 0.95 + 0.16 * np.sin(beat))
    forearm = vectors(-1.8 + 0.2 * np.sin(beat), 0.0, -0.75)
    # The forearm comes up in front before the arm opens out.
    arm[:, 1:] *= weight[:, None] ** 2
    forearm[:, 0] -= 1.2 * (1 - weight)
    pose.angles[SHOULDERS[side]] = mirrored((0.0, -0.15, 0.0), side)
    pose.angles[UPPER_ARMS[side]] = mirrored(arm, side)
    pose.angles[LOWER_ARMS[side]] = mirrored(forearm, side)
    pose.angles[HANDS[side]] = mirrored(vectors(0.22 * np.sin(beat - 0.9), -0.15, -0.3), side)
    body.layer(pose, {ARM_PARTS[side]}, weight)
    body.shape_hand(OPEN, weight)
    body.glance()


VERB = Verb(
    "WAVE",
    "Wave",
    "Wave a hand, looking at the target if there is one",
    parts=BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(HAND, *GESTURE),
    seconds=2.5,
    seen_within=40.0,
    calls=True,
    gesture=Gesture(_pose),
)
