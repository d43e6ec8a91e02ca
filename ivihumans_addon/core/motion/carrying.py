"""The arm and hand of someone who carries a thing."""

import numpy as np

from .cues import Grip, Hold
from .gait import arm_clearance
from .hands import GRIP, hand_layer
from .mixer import GRIPPING, LADEN, Layer, rank_of
from .path import Path
from .pose import HANDS, LOWER_ARMS, UPPER_ARMS, Physique, Poses, mirrored
from .signals import ease
from .skeleton import ARM_PARTS


def carry(hold: Hold, path: Path, physique: Physique) -> list[Layer]:
    cue, side = hold.cue, hold.cue.side
    rows, times = path.during(hold.start - 0.5, hold.end + 0.5)
    inside = np.minimum(times - hold.start, hold.end - times)
    pose = Poses.zero(1)
    pose.angles[UPPER_ARMS[side]] = mirrored((0.05, -arm_clearance(physique), -0.1), side)
    pose.angles[LOWER_ARMS[side], :, 0] = -1.6
    pose.angles[HANDS[side]] = mirrored((0.05, -0.15, 0.0), side)
    raised = ease(inside, 0, 0.3) if cue.gesture.grip == Grip.TAKES else ease(inside, -0.5, 0)
    # A little of the walk's swing is left in the arm.
    weight, arm = 0.9 * cue.weight * raised, frozenset({ARM_PARTS[side]})
    return [
        Layer(pose, rows, weight, arm, rank_of(cue.priority, LADEN)),
        hand_layer(side, GRIP, rows, ease(inside, -0.25, 0), rank_of(cue.priority, GRIPPING)),
    ]
