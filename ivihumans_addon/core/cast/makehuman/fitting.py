"""Fit an asset to a shaped body."""

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ...motion.rotations import rotate
from .library import Asset
from .shape import Shaped


def carried(asset: Asset, values: Array) -> Array:
    """(n, ...) at an asset's points, from (base points, ...) values."""
    return np.einsum("nk,nk...->n...", asset.ties.shares, values[asset.ties.anchors])


def fitted(asset: Asset, shaped: Shaped) -> Array:
    """(n, 3) the asset's points on this body, in the bind pose."""
    ties = asset.ties
    # The offsets were measured in MakeHuman's pose, so they are scaled there and then turned.
    scales = np.full(3, shaped.skeleton.height / 1.67)
    for axis, (one, other, span) in ties.gauges.items():
        scales[axis] = abs(shaped.unposed[one, axis] - shaped.unposed[other, axis]) / span
    turns = unit(np.einsum("nk,nkq->nq", np.abs(ties.shares), shaped.turns[ties.anchors]))
    return carried(asset, shaped.points) + rotate(turns, ties.offsets * scales)
