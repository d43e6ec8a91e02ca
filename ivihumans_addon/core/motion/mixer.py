"""Mixing sources of motion by body part, with priorities and weights."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..arrays import Array
from .pose import Poses
from .skeleton import PARTS, Part

# Within one of an author's priorities, a gesture covers carrying, which covers sitting.
SEATED, LADEN, GESTURING, GRIPPING = range(4)


def rank_of(priority: int, kind: int) -> int:
    """A layer's priority. A grip is level with the lowest of the author's next priority."""
    return GRIPPING * priority + kind


@dataclass(frozen=True, eq=False)
class Layer:
    """One source's say over some rows. The hips' place goes with the torso."""

    poses: Poses  # (r rows), or one row that is held
    rows: slice
    weight: Array  # (r,) 0 to 1
    parts: frozenset[Part]
    priority: int = 0
    additive: bool = False  # added to the mix of all the others, instead of replacing any
    in_place: bool = False  # leaves the hips to those below, unless it moves the legs too

    @property
    def moves_hips(self) -> bool:
        return Part.TORSO in self.parts and (not self.in_place or Part.LEFT_LEG in self.parts)


def mix_layers(poses: Poses, layers: Iterable[Layer]) -> Array:
    """Lay the layers over `poses`, in place. Returns (8, n): the share of each part they took.

    A higher priority covers a lower one by its weight. Layers of one priority are averaged by
    weight, and together cover by the sum of their weights, up to 1.
    """
    count = len(poses.shift)
    taken = np.zeros((len(Part), count))

    def rank(layer: Layer) -> tuple[bool, int]:
        return layer.additive, layer.priority

    for (additive, _), group in groupby(sorted(layers, key=rank), rank):
        peers = list(group)
        movers = [layer for layer in peers if layer.moves_hips]
        kept, shares = _shares(movers, count, additive)
        poses.shift[:] *= kept
        poses.angles[0] *= kept
        for layer, share in zip(movers, shares, strict=True):
            poses.shift[layer.rows] += layer.poses.shift * share
            poses.angles[0, layer.rows] += layer.poses.angles[0] * share
        for part in {part for layer in peers for part in layer.parts}:
            joints = 1 + np.flatnonzero(part == PARTS[1:])
            sources = [layer for layer in peers if part in layer.parts]
            kept, shares = _shares(sources, count, additive)
            taken[part] = 1 - (1 - taken[part]) * kept[:, 0]
            poses.angles[joints] *= kept
            for layer, share in zip(sources, shares, strict=True):
                poses.angles[joints, layer.rows] += layer.poses.angles[joints] * share
    return taken


def _shares(peers: list[Layer], count: int, additive: bool) -> tuple[Array, list[Array]]:
    """(n, 1) what is kept of the pose below, and (r, 1) what each of the peers adds."""
    total = np.zeros(count)
    for layer in peers:
        total[layer.rows] += layer.weight * (not additive)
    shares = [(layer.weight / np.maximum(total[layer.rows], 1))[:, None] for layer in peers]
    return 1 - np.minimum(total, 1)[:, None], shares
