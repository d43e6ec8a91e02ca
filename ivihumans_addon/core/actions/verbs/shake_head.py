"""Shake the head."""

import numpy as np

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.gaze import NECK_JOINTS
from ...motion.skeleton import Part
from ..action import BodyPart
from ..parameters import GESTURE
from ..verb import Target, Verb


def _pose(body: Acting) -> None:
    pose, weight = body.blank_pose(), body.fade(0.3)
    pose.angles[NECK_JOINTS, :, 2] = np.outer([0.04, 0.07, 0.17], np.sin(13 * body.since))
    body.layer(pose, {Part.HEAD}, weight, additive=True)
    body.shape_face(dict.fromkeys(("mouthPressLeft", "mouthPressRight"), 0.5 * weight))
    body.glance(weight)


VERB = Verb(
    "SHAKE_HEAD",
    "Shake Head",
    "Shake the head, to say no",
    parts=BodyPart.HEAD,
    target=Target.ANY,
    parameters=GESTURE,
    seconds=1.4,
    seen_within=8.0,
    gesture=Gesture(_pose, hands=False, slight=True),
)
