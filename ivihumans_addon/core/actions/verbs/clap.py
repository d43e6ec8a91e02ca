"""Clap."""

import numpy as np

from ...geometry import unit, vectors
from ...motion.acting import Acting
from ...motion.clapping import RAISING, clap_times, palms_apart
from ...motion.cues import Gesture
from ...motion.hands import CUPPED, FLAT, PALM_DEPTH, hand_turn
from ...motion.pose import SIGNS, UPPER_ARMS
from ...motion.signals import mix
from ...motion.skeleton import ARM_PARTS, INDEX, REFERENCE_HEIGHT, Part
from ...random_streams import random_stream
from ..action import BodyPart
from ..parameters import GESTURE, Parameter
from ..verb import Target, Verb

_TEMPO = Parameter(
    "tempo", 0.0, "Tempo", "Claps a minute, all in time. At 0 each has a tempo of their own", 0, 300
)


def _pose(body: Acting) -> None:
    physique, draw = body.physique, random_stream(body.id, "clapping").uniform
    arm, weight = physique.arm, body.fade(RAISING)
    apart = palms_apart(body.times, clap_times(body.cue, body.id))
    shoulder = physique.skeleton.joints[UPPER_ARMS[0]]
    ahead = max(draw(0.54, 0.63) * arm, physique.girth + 0.2 * arm)
    meeting = shoulder * (0, 1, 1) + (0, -ahead, -draw(0.2, 0.42) * arm)
    # One hand strikes, from a little above and across the other.
    striker, tilt, crossed = int(draw() < 0.88), draw(0.1, 0.6), draw(0.2, 0.5)
    across = vectors(SIGNS[striker] * np.cos(tilt), 0.0, np.sin(tilt))
    width, rise = draw(0.2, 0.34) * arm, draw(0.45, 0.8)
    skin = PALM_DEPTH * physique.skeleton.height / REFERENCE_HEIGHT
    for side in range(2):
        out, share = (across, 0.62) if side == striker else (-across, 0.38)
        pitch = rise + crossed * (0.5 - (side == striker))
        along = np.cos(pitch) * vectors(0.0, -1.0, 0.0)
        along += np.sin(pitch) * unit(vectors(0.0, 0.0, 1.0) - across * across[2])
        place = meeting + np.outer(share * width * apart - skin, out)
        turn = hand_turn(along + np.outer(0.3 * apart, out), -out, side)
        body.hand_goal(place, turn, weight, side, on=INDEX["chest"], twist=-0.8)
        body.shape_hand(mix(FLAT, CUPPED, 0.25), weight, side)
    pose = body.blank_pose()
    pose.angles[INDEX["chest"], :, 0] = 0.012 * (1 - apart)
    body.layer(pose, {Part.TORSO, *ARM_PARTS}, weight, additive=True)
    body.shape_face(dict.fromkeys(("mouthSmileLeft", "mouthSmileRight"), draw(0.1, 0.6) * weight))
    body.glance(weight)


VERB = Verb(
    "CLAP",
    "Clap",
    "Applaud, looking at the target if there is one",
    parts=BodyPart.LEFT_ARM | BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(_TEMPO, *GESTURE),
    seconds=4.0,
    link="for",
    seen_within=25.0,
    calls=True,
    loudness=75.0,
    gesture=Gesture(_pose, lasts=True),
)
