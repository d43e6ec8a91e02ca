"""The bulk of a body, measured from the skin, which a clip must keep off the ground."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..arrays import Array
from .skeleton import BODY_JOINTS, INDEX, JOINTS, PARENTS

_HEAD = INDEX["head"]
_WAYS = np.array([way for way in product((-1, -0.4, 0, 0.4, 1), repeat=3) if 1 in np.abs(way)])
_MOST_VERTICES = 6000


@dataclass(frozen=True, eq=False)
class Flesh:
    """In the rest pose, along the body's axes. Metres."""

    pivots: Array  # (j, 3)
    skin: Array  # (v, 3)

    @cached_property
    def half_a_foot(self) -> float:
        """From the left ankle to the outer side of its shoe."""
        ankle = self.pivots[INDEX["left_foot"]]
        return float((self.skin[self.skin[:, 2] < ankle[2], 0] - ankle[0]).max(initial=0.0))

    @cached_property
    def owned(self) -> tuple[Array, Array]:
        """(k, 3) points of the skin, and (k,) the joint whose bone is nearest to each."""
        skin = self.skin[:: len(self.skin) // _MOST_VERTICES + 1]
        ends = [joint for joint in range(1, BODY_JOINTS) if "eye" not in JOINTS[joint]]
        owners, crown = np.append(PARENTS[ends], _HEAD), self.pivots[_HEAD].copy()
        crown[2] = skin[:, 2].max(initial=crown[2])
        bones = np.vstack([self.pivots[ends], crown]) - self.pivots[owners]
        offsets = skin[:, None] - self.pivots[owners]
        along = ((offsets * bones).sum(axis=2) / ((bones**2).sum(axis=1) + 1e-12)).clip(0, 1)
        return skin, owners[((offsets - along[..., None] * bones) ** 2).sum(axis=2).argmin(axis=1)]

    @cached_property
    def outlines(self) -> dict[int, Array]:
        """By joint from the hips to the head: (k, 3) outermost points of the skin, from it."""
        skin, nearest = self.owned
        parts = {joint: skin[nearest == joint] - self.pivots[joint] for joint in range(_HEAD + 1)}
        return {
            joint: points[np.unique((points @ _WAYS.T).argmax(axis=0))]
            for joint, points in parts.items()
            if len(points)
        }
