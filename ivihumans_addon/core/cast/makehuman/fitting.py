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
    # The offsets were measured in MakeHuman's pose, so they are scaled there and then turned.
    ties = asset.ties
    turns = unit(np.einsum("nk,nkq->nq", np.abs(ties.shares), shaped.turns[ties.anchors]))
    return carried(asset, shaped.points) + rotate(turns, _offsets(asset, shaped.unposed))


def on_the_base(asset: Asset) -> Array:
    """(n, 3) the asset's points on the unshaped base mesh, in MakeHuman's pose."""
    base = asset.library.base.points
    return carried(asset, base) + _offsets(asset, base)


def _offsets(asset: Asset, body: Array) -> Array:
    scales = np.full(3, np.ptp(body[:, 2]) / np.ptp(asset.library.base.points[:, 2]))
    for axis, (one, other, span) in asset.ties.gauges.items():
        scales[axis] = abs(body[one, axis] - body[other, axis]) / span
    return asset.ties.offsets * scales
