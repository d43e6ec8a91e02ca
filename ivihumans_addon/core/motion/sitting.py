"""Sitting down, sitting and getting up, on a seat behind the root."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import vectors
from ..world.bodies import FEET_AHEAD, SITTING_DOWN, USUAL_SEAT
from .acting import Demands
from .clips import Clip
from .cues import UPPER_BODY, Cue
from .feet import Foot
from .gait import bend_spine
from .mixer import SEATED, Layer, rank_of
from .path import Path
from .pose import FEET, UPPER_ARMS, UPPER_LEGS, Physique, Poses
from .reaching import LEANING
from .signals import ease, hump
from .skeleton import Part

HIGHEST_SEAT = 0.68  # of the leg's length, with the feet on the floor


def sit(
    cue: Cue,
    path: Path,
    physique: Physique,
    clip: Clip | None,
    feet: Sequence[Foot],
    demands: Demands,
) -> Array:
    """Returns (n,): 1 while it is on a seat too high for the feet to be down."""
    (rows, times), zero = path.during(cue.start, cue.end), physique.skeleton.joints
    down = np.minimum(times - cue.start, cue.end - times)
    down = np.clip(down / min(SITTING_DOWN, cue.duration / 2), 0, 1)
    if clip:
        pose = clip.looped(times, physique)
    else:
        pose = Poses.zero(len(times))
        pose.angles[0, :, 0] = -0.22
        bend_spine(pose.angles, vectors(0.26 + 0.012 * np.sin(1.6 * times), 0.0, 0.0))
    height = USUAL_SEAT * physique.skeleton.height
    if cue.target is not None:
        height = max(float(path.local(cue.target[0], path.row(max(cue.start, 0)))[2]), 0.15)
    hip = np.array([0.0, FEET_AHEAD * physique.skeleton.height, height + 0.085 * physique.size])
    pose.shift[:] = hip - zero[list(UPPER_LEGS)].mean(axis=0)
    parts = UPPER_BODY if clip else frozenset({Part.TORSO})
    demands.layers.append(Layer(pose, rows, ease(down), parts, rank_of(cue.priority, SEATED)))

    # The chest goes over the feet while the weight is between them and the seat.
    lean = Poses.zero(1)
    lean.angles[0, :, 0] = 0.55
    bend_spine(lean.angles, np.array([0.2, 0, 0]))
    lean.angles[list(UPPER_ARMS), :, 0] = -0.9
    demands.layers.append(Layer(lean, rows, hump(down), LEANING, additive=True))

    # On a high seat the feet leave the floor, as for a rail, or the thighs would cut its edge.
    lift, settled = max(height - HIGHEST_SEAT * physique.leg, 0.0), ease(down, 0.6, 1)
    for foot in feet:
        # They shuffle, where the chair is drawn up, to keep the knees under the table.
        raised = np.maximum(foot.ankle[rows, 2] - zero[FEET[0], 2], 0)
        foot.ankle[rows, 2] -= 0.7 * settled * raised * (foot.swing[rows] > 0)
        foot.ankle[rows] += np.outer(settled, (0, min(lift, 0.16), 1.4 * lift))
    perched = np.zeros(len(path.times))
    perched[rows] = ease(down) * (lift > 0)
    return perched
