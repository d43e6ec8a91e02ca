"""Shoes, as outlines stacked from the sole to the ankle."""

from functools import cache

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...motion.signals import ease
from ...motion.skeleton import INDEX
from ..look import Shoes
from ..palettes import Paint
from .surface import (
    SkinnedMesh,
    along_chain,
    blend,
    both_sides,
    bound_to,
    finished,
    joined,
    swept,
    tube,
)
from .trunk import Trunk

# From the toe to the heel: the share of the length, and of the width, along one side.
_LENGTH = np.array([0.0, 0.07, 0.2, 0.35, 0.58, 0.8, 0.95, 1.0])
_SOLE = np.array([0.3, 0.74, 0.98, 1.0, 0.8, 0.78, 0.66, 0.26])
_ANKLE = np.array([0.24, 0.6, 0.86, 1.0, 1.02, 0.88, 0.56, 0.22])

# Height, toe, heel and half width in metres, and the paint of the band below.
_TRAINER = (
    (0.0, -0.196, 0.058, 0.042, Paint.SOLES),
    (0.0, -0.208, 0.068, 0.051, Paint.SOLES),
    (0.019, -0.211, 0.069, 0.053, Paint.SOLES),
    (0.023, -0.207, 0.066, 0.050, Paint.SOLES),
    (0.026, -0.205, 0.065, 0.049, Paint.SHOES),
    (0.050, -0.192, 0.066, 0.047, Paint.SHOES),
    (0.066, -0.112, 0.063, 0.042, Paint.SHOES),
    (0.094, -0.058, 0.058, 0.039, Paint.SHOES),
    (0.100, -0.048, 0.054, 0.036, Paint.SHOES),
    (0.085, -0.020, 0.030, 0.020, Paint.SHOES),
)
_SMART = (
    (0.0, -0.198, 0.056, 0.040, Paint.SOLES),
    (0.0, -0.212, 0.064, 0.047, Paint.SOLES),
    (0.010, -0.214, 0.065, 0.048, Paint.SOLES),
    (0.012, -0.210, 0.063, 0.046, Paint.SOLES),
    (0.015, -0.209, 0.062, 0.045, Paint.SHOES),
    (0.040, -0.196, 0.063, 0.044, Paint.SHOES),
    (0.056, -0.110, 0.059, 0.039, Paint.SHOES),
    (0.082, -0.055, 0.053, 0.036, Paint.SHOES),
    (0.087, -0.044, 0.050, 0.034, Paint.SHOES),
    (0.075, -0.020, 0.030, 0.020, Paint.SHOES),
)
_BOOT = (
    *_TRAINER[:7],
    (0.095, -0.052, 0.054, 0.038, Paint.SHOES),
    (0.130, -0.037, 0.049, 0.037, Paint.SHOES),
    (0.185, -0.036, 0.053, 0.040, Paint.SHOES),
    (0.192, -0.035, 0.052, 0.039, Paint.SHOES),
    (0.180, -0.015, 0.030, 0.020, Paint.SHOES),
)
# A woman's smart shoe is cut low, and shows the instep.
_PUMP = (
    *_SMART[:5],
    (0.032, -0.196, 0.061, 0.043, Paint.SHOES),
    (0.044, -0.135, 0.058, 0.040, Paint.SHOES),
    (0.046, -0.128, 0.055, 0.037, Paint.SHOES),
    (0.048, -0.120, 0.052, 0.035, Paint.SKIN),
    (0.074, -0.058, 0.044, 0.032, Paint.SKIN),
    (0.100, -0.030, 0.040, 0.030, Paint.SKIN),
    (0.160, -0.024, 0.035, 0.027, Paint.SKIN),
)


def _weights(points: Array) -> Array:
    weights = along_chain(-points[..., 1], ("left_foot", "left_toes"), ((0.115, 0.155),))
    return blend(weights, bound_to("left_lower_leg"), ease(points[..., 2], 0.075, 0.14))


@cache
def _shoe(style: Shoes, dainty: bool, light: bool) -> SkinnedMesh:
    smart = _PUMP if dainty else _SMART
    table = np.array({Shoes.TRAINERS: _TRAINER, Shoes.SMART: smart, Shoes.BOOTS: _BOOT}[style])
    if light:
        table = np.delete(table, [2, 4], 0)
    z, toe, heel, width, paints = table.T[..., None]
    width = width * blend(_SOLE, _ANKLE, ease(z[:, 0], 0.05, 0.095)) * (1 - 0.08 * dainty)
    y = toe * (1 - 0.04 * dainty) * (1 - _LENGTH) + heel * _LENGTH
    if style != Shoes.BOOTS and not (dainty and style == Shoes.SMART):
        z = z - 0.016 * ease(z, 0.06, 0.09) * np.sin(np.pi * _LENGTH)  # under the ankle bone
    rings = np.concatenate([vectors(width, y, z), vectors(-width, y, z)[:, ::-1]], 1)
    cage = tube(rings, paints[1:].astype(int), _weights(rings), caps=(True, True))
    parts = [finished(cage, light)]
    if style == Shoes.TRAINERS and not light:
        parts += [_lace(parts[0], y * (1 - 0.04 * dainty)) for y in (-0.118, -0.1, -0.083, -0.067)]
    return joined(parts)


def _lace(shoe: SkinnedMesh, y: float) -> SkinnedMesh:
    x, along, z = shoe.points.T
    ridge = (np.abs(x) < 1e-4) & (z > 0.04) & (z < 0.094) & (along < -0.045)
    order = np.argsort(along[ridge])
    across = np.linspace(-1, 1, 5)
    top = np.interp(y, along[ridge][order], z[ridge][order])
    path = vectors(0.019 * across, y + 0.004 * across**2, top + 0.001 - 0.004 * across**2)
    return swept(path, 0.003, 0.002, (0, -0.4, 1), Paint.SOLES, bound_to("left_foot"), sides=4)


def shoes(trunk: Trunk) -> SkinnedMesh:
    look = trunk.look
    left = _shoe(look.shoes, look.bust > 0.5, look.light)
    track = trunk.skeleton.joints[INDEX["left_foot"], 0]
    return both_sides(left.at(left.points + vectors(track, 0, 0)))
