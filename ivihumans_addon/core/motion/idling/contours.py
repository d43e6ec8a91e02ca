"""Where the surface of a dressed body is, for hands to rest on and walls to meet."""

from functools import lru_cache

import numpy as np

from ...arrays import Array
from ...geometry import length, unit, vectors
from ..pose import HANDS, LOWER_ARMS, LOWER_LEGS, UPPER_ARMS, UPPER_LEGS, Physique

_MOST_VERTICES = 12_000
_ARM = 0.075  # metres from an adult's arm bones within which skin is taken for the arm's
_PROBE = 0.025  # the radius of the rod with which the skin is felt


def _from_line(points: Array, start: Array, way: Array) -> tuple[Array, Array]:
    """How far each is along a line, and how far from it."""
    along = (points - start) @ way
    return along, length(points - start - along[:, None] * way)


class Contours:
    """Metres, along the axes of the rest pose. A body without a mesh is an average one."""

    def __init__(self, physique: Physique) -> None:
        flesh, self._size = physique.flesh, physique.skeleton.height / 1.75
        self._known: dict[tuple[float, ...], float] = {}
        self.forearm = self.upper_arm = 0.042 * self._size  # radii
        if flesh is None or len(flesh.skin) < 100:
            self._pivots, self._skin = physique.skeleton.joints, self._dummy(physique)
            return
        self._pivots, skin = flesh.pivots, flesh.skin[:: len(flesh.skin) // _MOST_VERTICES + 1]
        of_arms, radii = np.zeros(len(skin), bool), []
        for side in range(2):
            shoulder, elbow, wrist = (
                flesh.pivots[j[side]] for j in (UPPER_ARMS, LOWER_ARMS, HANDS)
            )
            for start, end, first, last in ((shoulder, elbow, 0.45, 1.1), (elbow, wrist, 0, 2)):
                along, off = _from_line(skin, start, unit(end - start))
                share = along / length(end - start)
                of_arms |= (near := (share > first) & (share < last) & (off < _ARM * self._size))
                near &= (share > 0.2) & (share < 0.85)
                radii.append(float(np.percentile(off[near], 60)) if near.any() else self.forearm)
        self._skin, self.upper_arm, self.forearm = skin[~of_arms], radii[0], radii[1]

    def _dummy(self, physique: Physique) -> Array:
        joints, around = physique.skeleton.joints, np.linspace(0, 2 * np.pi, 40)
        ring = self._size * vectors(np.cos(around), np.sin(around), 0.0)
        hip, top = joints[UPPER_LEGS[0]], joints[UPPER_ARMS[0], 2]
        tubes = [(hip * (0, 1, 1), (0, hip[1], top), (0.165, 0.115, 0))]
        tubes += [(joints[UPPER_LEGS[s]], joints[LOWER_LEGS[s]], 0.075) for s in range(2)]
        rings = [np.linspace(a, b, 25)[:, None] + ring * radii for a, b, radii in tubes]
        return np.concatenate(rings).reshape(-1, 3)

    def depth(self, joint: int, offset: Array, way: Array) -> float:
        """From a point inside, at an `offset` from a joint, to the skin of the trunk or a leg."""
        if (key := (joint, *offset.tolist(), *way.tolist())) not in self._known:
            along, off = _from_line(self._skin, self._pivots[joint] + offset, way)
            off[(along < 0.03 * self._size) | (along > 0.4 * self._size)] = np.inf
            # A coarse mesh may have no vertex near the line.
            felt = off <= max(_PROBE * self._size, 1.3 * float(off.min()))
            self._known[key] = float(along[felt].max()) if off.min() < np.inf else 0.1 * self._size
        return self._known[key]


@lru_cache(maxsize=8)
def contours_of(physique: Physique) -> Contours:
    return Contours(physique)
