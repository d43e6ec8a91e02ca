"""Cheer."""

import numpy as np

from ...geometry import vectors
from ...motion.acting import Acting
from ...motion.arm_poses import Arm, swing_arm
from ...motion.cues import Gesture
from ...motion.gait import bend_spine
from ...motion.hands import FIST, OPEN
from ...motion.pose import SIGNS
from ...motion.signals import mix
from ...motion.skeleton import Part
from ...random_streams import random_stream
from ..action import BodyPart
from ..parameters import GESTURE, Parameter
from ..verb import Target, Verb

_WAYS = ("BOTH_ARMS", "ONE_FIST", "FISTS", "WAVING")
_WAY = Parameter("way", "ANY", "Way", "How. With Any, each has their own", choices=("ANY", *_WAYS))


def _pose(body: Acting) -> None:
    chance, weight = random_stream(body.id, "cheer"), body.fade(0.55)
    way, lead = _WAYS[chance.integers(len(_WAYS))], int(chance.random() < 0.85)
    way = way if body.setting(_WAY) == "ANY" else body.setting(_WAY)
    beat = 2 * np.pi * chance.uniform(1.4, 2.1) * (body.since - 0.55)
    beat += 0.5 * np.sin(chance.uniform(1, 2) * body.since)
    vigour = chance.uniform(0.6, 1.0) * (0.8 + 0.2 * np.cos(chance.uniform(0.8, 1.6) * body.since))
    for side, sign in enumerate(SIGNS):
        down = vigour * (1 - np.cos(beat - 0.3 * (side != lead))) / 2
        if way == "WAVING":
            swing = sign * vigour * np.sin(beat / 2)
            arm = Arm(2.65, 0.45, 0.42 + 0.2 * swing, 0.3 * swing, 1.3, -0.1)
        elif way == "FISTS" or (way == "ONE_FIST" and side != lead):
            arm = Arm(mix(0.85, 0.4, down), mix(1.95, 2.15, down), 0.3, 0.1, -0.2)
            arm = arm if way == "FISTS" else Arm(0.1 - 0.1 * down, 1.5 + 0.2 * down, 0.2, -0.2)
        else:
            arm = Arm(mix(2.75, 2.0, down), mix(0.25, 1.3, down), 0.45, 0.0, 0.6)
        swing_arm(body, side, arm, weight)
        body.shape_hand(OPEN if way == "WAVING" else FIST, weight, side)
    dip, standing = vigour * (1 - np.cos(beat + 0.4)) / 2, weight * body.standing()
    lean = 0.07 * np.sin(beat / 2) if way == "WAVING" else -0.08 * SIGNS[lead] * (way == "ONE_FIST")
    pose = body.blank_pose()
    bend_spine(pose.angles, vectors(0.14 * dip - 0.12 * (way != "FISTS"), lean, 0.0))
    body.layer(pose, {Part.TORSO}, weight, additive=True)
    body.move_hips(body.physique.size * vectors(0.0, 0.015 * dip, -0.04 * dip), (0, 0, 0), standing)
    body.express("LAUGH")
    body.shape_face({"jawOpen": weight * 0.3 * vigour, "browInnerUp": 0.4 * weight})
    body.glance(weight)


VERB = Verb(
    "CHEER",
    "Cheer",
    "Throw up the arms and shout, looking at the target if there is one",
    parts=BodyPart.LEFT_ARM | BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(_WAY, *GESTURE),
    seconds=3.5,
    link="for",
    seen_within=60.0,
    calls=True,
    loudness=85.0,
    gesture=Gesture(_pose, lasts=True),
)
