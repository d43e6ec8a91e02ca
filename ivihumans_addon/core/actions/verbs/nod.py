"""Nod the head."""

import numpy as np

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.gaze import NECK_JOINTS
from ...motion.skeleton import Part
from ..action import BodyPart
from ..parameters import GESTURE
from ..verb import Target, Verb


def _pose(body: Acting) -> None:
    pose, share = body.blank_pose(), body.since / body.cue.duration
    dips = np.sin(np.pi * max(1, round(body.cue.duration / 0.55)) * share) ** 2
    pose.angles[NECK_JOINTS, :, 0] = np.outer([0.05, 0.08, 0.17], dips)
    body.layer(pose, {Part.HEAD}, body.cue.weight * (1 - 0.4 * share), additive=True)
    body.glance()


VERB = Verb(
    "NOD",
    "Nod",
    "Nod the head",
    parts=BodyPart.HEAD,
    target=Target.ANY,
    parameters=GESTURE,
    seconds=1.1,
    seen_within=8.0,
    gesture=Gesture(_pose, hands=False, slight=True),
)
