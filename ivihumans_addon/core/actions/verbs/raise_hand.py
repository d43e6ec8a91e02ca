"""Raise a hand."""

import numpy as np

from ...geometry import vectors
from ...motion.acting import Acting
from ...motion.arm_poses import Arm, swing_arm
from ...motion.cues import Gesture
from ...motion.gait import bend_spine
from ...motion.hands import FLAT, OPEN, POINTING
from ...motion.pose import SIGNS
from ...motion.signals import ease, mix
from ...motion.skeleton import Part
from ...random_streams import random_stream
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb


def _pose(body: Acting) -> None:
    chance, side, weight = random_stream(body.id, "raised hand"), body.side, body.fade(0.7)
    # Some are keener than others, and every arm tires.
    keen = chance.uniform(0.25, 1.0) * (1 - 0.3 * ease(body.since, 1, 12))
    waver = 0.02 * np.sin(chance.uniform(1.5, 2.5) * body.since)
    arm = Arm(mix(1.6, 2.8, keen) + waver, mix(1.4, 0.2, keen), 0.3, 0.1, 1.25, -0.1 - waver)
    swing_arm(body, side, arm, weight)
    body.shape_hand((FLAT, OPEN, OPEN, POINTING)[chance.integers(4)], weight)
    pose = body.blank_pose()
    bend_spine(pose.angles, vectors(-0.06 * keen, -0.1 * SIGNS[side] * keen, 0.0))
    body.layer(pose, {Part.TORSO}, weight, additive=True)
    body.glance(weight)


VERB = Verb(
    "RAISE_HAND",
    "Raise Hand",
    "Hold a hand up, as to ask or to vote, looking at the target if there is one",
    parts=BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(HAND, *GESTURE),
    seconds=3.5,
    release=0.7,
    phrase="raise a hand",
    link="to",
    seen_within=40.0,
    calls=True,
    gesture=Gesture(_pose, lasts=True),
)
