"""Where cloth gathers into creases on a body, for its material to show."""

from dataclasses import replace

import numpy as np

from ..motion.skeleton import INDEX, Skeleton
from .model import Piece

CREASES = "creases"  # a point attribute, from 0 where cloth hangs free to 1
# By limb joint: how strongly, and how far as a share of the height.
_LIMBS = {
    "lower_arm": (1.0, 0.06),
    "hand": (0.9, 0.05),
    "upper_leg": (0.8, 0.07),
    "lower_leg": (0.8, 0.06),
    "foot": (1.0, 0.08),
}
_JOINTS = {f"{side}_{name}": each for side in ("left", "right") for name, each in _LIMBS.items()}
_JOINTS["lower_spine"] = (1.3, 0.1)


def creased(piece: Piece, skeleton: Skeleton) -> Piece:
    strengths, reaches = np.array(list(_JOINTS.values())).T
    apart = piece.points[:, None] - skeleton.joints[[INDEX[name] for name in _JOINTS]]
    near = np.exp(-np.square(apart).sum(2) / np.square(reaches * skeleton.height))
    amounts = (near * strengths).max(1).clip(0, 1).astype(np.float32)
    return replace(piece, attributes={**piece.attributes, CREASES: amounts})
